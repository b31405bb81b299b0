import type { JSX } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { PageData } from "../render/page-data.js";
import { JobPage } from "./job-page.js";
import { Loader } from "./loader.js";
import { MinionPage } from "./minion-page.js";
import { type Filter, Model, NO_FILTER } from "./model.js";
import { Overview } from "./overview.js";
import { type Route, useRoute } from "./route.js";

const STATUS_FILTERS: Filter["status"][] = ["all", "problems", "silent", "failed", "unfinished"];

function toggleTheme(): void {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

function Page({ model, route, filter }: { model: Model; route: Route; filter: Filter }): JSX.Element {
  if (route.job === null && route.minion === null) return <Overview model={model} filter={filter} />;
  const job = model.jobsByKey.get(route.job ?? "");
  const minion = model.data.minions[model.places.get(route.minion ?? "") ?? -1];
  return (
    <>
      <a href="#overview">← Overview</a>
      {job && <JobPage key={job.key} model={model} packed={job} filter={filter} />}
      {minion && <MinionPage key={minion.id} model={model} minion={minion} />}
      {!job && !minion && <h1>{route.job ?? route.minion} is not in this report</h1>}
    </>
  );
}

export function App({ embedded }: { embedded: PageData | null }): JSX.Element {
  const [data, setData] = useState(embedded);
  const [filter, setFilter] = useState(NO_FILTER);
  const model = useMemo(() => data && new Model(data), [data]);
  const route = useRoute();
  const search = useRef<HTMLInputElement>(null);

  useEffect(() => setFilter(NO_FILTER), [route.job, route.minion, data]);
  useEffect(() => {
    document.title = data ? `saltscope: ${data.summary.verdict}` : "saltscope";
    const onKey = (event: KeyboardEvent): void => {
      if (event.key === "Escape" && event.target !== search.current) location.hash = "overview";
      if (event.key !== "/" || event.target === search.current || !search.current) return;
      event.preventDefault();
      search.current.focus();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [data]);

  return (
    <>
      <header>
        <a class="brand" href="#overview">
          saltscope
        </a>
        {model && route.minion === null && (
          <>
            <input
              ref={search}
              type="search"
              aria-label="Search"
              placeholder="Search minions, jobs, causes ( / )"
              value={filter.text}
              onInput={({ currentTarget }) => setFilter({ ...filter, text: currentTarget.value })}
            />
            <div class="chips">
              {STATUS_FILTERS.map((status) => (
                <button
                  key={status}
                  type="button"
                  aria-pressed={status === filter.status}
                  onClick={() => setFilter({ ...filter, status })}
                >
                  {status}
                </button>
              ))}
            </div>
          </>
        )}
        <span class="spacer" />
        {model && !embedded && (
          <button type="button" onClick={() => setData(null)}>
            Open another
          </button>
        )}
        <button type="button" onClick={toggleTheme} aria-label="Switch between light and dark">
          ◐
        </button>
      </header>
      <main tabIndex={-1}>
        {model ? <Page model={model} route={route} filter={filter} /> : <Loader onReport={setData} />}
      </main>
    </>
  );
}
