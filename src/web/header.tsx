import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Query } from "../report/search.js";
import { STATUS_FILTERS } from "./route.js";
import { toggleTheme } from "./theme.js";

export function Filters({ query, onQuery }: { query: Query; onQuery: (query: Query) => void }): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== "/" || event.target === field.current) return;
      event.preventDefault();
      field.current?.focus();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  return (
    <div class="filters">
      <input
        ref={field}
        type="search"
        aria-label="Search"
        placeholder="Minions, jobs, causes ( / )"
        title="All words must match. Globs work, and so do minion:web1, fun:, jid:, sls:, user:, cause: and status:"
        autocapitalize="off"
        spellcheck={false}
        value={query.text}
        onInput={({ currentTarget }) => onQuery({ ...query, text: currentTarget.value })}
      />
      <div class="chips">
        {STATUS_FILTERS.map((status) => (
          <button
            key={status}
            type="button"
            aria-pressed={status === query.status}
            onClick={() => onQuery({ ...query, status })}
          >
            {status}
          </button>
        ))}
      </div>
    </div>
  );
}

export function Header({ filters, children }: { filters?: JSX.Element; children?: ComponentChildren }): JSX.Element {
  return (
    <header>
      <a class="brand" href="#overview">
        saltscope
      </a>
      {filters}
      <div class="actions">
        {children}
        <button type="button" onClick={toggleTheme} aria-label="Switch between light and dark">
          ◐
        </button>
      </div>
    </header>
  );
}
