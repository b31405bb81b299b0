import { useLayoutEffect, useState } from "preact/hooks";
import type { Query, StatusFilter } from "../report/search.js";
import type { Position } from "../report/types.js";

export interface Route {
  job: string | null;
  minion: string | null;
  /** A line of a pasted text. */
  text: Position | null;
  query: Query;
}

export const STATUS_FILTERS: StatusFilter[] = ["all", "problems", "silent", "failed", "unfinished"];

export function linkTo({ job, minion, text, query }: Partial<Route>): string {
  const parts = Object.entries({
    job,
    minion,
    text: text?.file,
    line: text?.line?.toString(),
    q: query?.text,
    status: query?.status === "all" ? "" : query?.status,
  });
  return `#${new URLSearchParams(parts.filter((part): part is [string, string] => Boolean(part[1]))).toString() || "overview"}`;
}

export function currentRoute(): Route {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const status = STATUS_FILTERS.find((each) => each === parameters.get("status")) ?? "all";
  const file = parameters.get("text");
  return {
    job: parameters.get("job"),
    minion: parameters.get("minion"),
    text: file ? { file, line: Number(parameters.get("line")) || null } : null,
    query: { text: parameters.get("q") ?? "", status },
  };
}

/** Leaves nothing of the last report in the address. */
export const clearAddress = (): void => history.replaceState(null, "", location.href.replace(/#.*/s, ""));

/** An entry of the history that was made for another report leads to this one's overview. */
function routeIn(reportId: string): Route {
  const isForeign = history.state !== null && history.state !== reportId;
  history.replaceState(reportId, "", isForeign ? linkTo({}) : undefined);
  return currentRoute();
}

/** The job or minion, the search and the status, which all live in the address, and a way to change the last two. */
export function useRoute(reportId: string): [Route, (query: Query) => void] {
  const [route, setRoute] = useState(() => routeIn(reportId));
  useLayoutEffect(() => {
    const follow = (): void => setRoute(routeIn(reportId));
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, [reportId]);
  const setQuery = (query: Query): void => {
    setRoute({ ...route, query });
    history.replaceState(reportId, "", linkTo({ ...route, query }));
  };
  return [route, setQuery];
}
