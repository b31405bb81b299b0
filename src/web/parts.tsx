import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { count, grouped } from "../diagnose/phrases.js";
import { printable } from "../render/printable.js";
import { countParts } from "../render/wording.js";
import { isNarrowing, type Query } from "../report/search.js";
import type { Job, Status, StatusCounts } from "../report/types.js";
import { useModel } from "./model.js";
import { tabStopsIn, useKept } from "./place.js";
import { currentRoute, linkTo } from "./route.js";

/** Each status has a shape as well as a colour. */
export const GLYPHS: Record<Status, string> = {
  succeeded: "✓",
  returned: "↩",
  failed: "✕",
  silent: "?",
  running: "▸",
  pending: "·",
};

export function Badge({ status, children }: { status: Status; children?: ComponentChildren }): JSX.Element {
  return (
    <span class={`badge ${status}`}>
      <span aria-hidden="true">{GLYPHS[status]}</span> {children ?? status}
    </span>
  );
}

export function Counts({ counts, otherwise }: { counts: StatusCounts; otherwise?: Job["status"] }): JSX.Element {
  const parts = countParts(counts);
  return (
    <span class="counts">
      {parts.map(([status, text]) => (
        <Badge key={status} status={status}>
          {text}
        </Badge>
      ))}
      {parts.length === 0 && otherwise && <Badge status={otherwise} />}
    </span>
  );
}

/** A report may name a minion or a job that it does not hold. That one gets no link. */
export function MinionLink({ id }: { id: string }): JSX.Element {
  return useModel().findMinion(id) ? (
    <a href={linkTo({ minion: id })}>{printable(id)}</a>
  ) : (
    <span>{printable(id)}</span>
  );
}

export function JobLink({ jobKey, children }: { jobKey: string; children: ComponentChildren }): JSX.Element {
  return useModel().jobsByKey.has(jobKey) ? (
    <a href={linkTo({ job: jobKey })} title={jobKey}>
      {children}
    </a>
  ) : (
    <span>{children}</span>
  );
}

/** Says how much a search lets through, so that what it hides is not taken for absent. */
export function Matches({
  query,
  parts,
}: {
  query: Query;
  parts: [shown: number, all: number, noun: string][];
}): JSX.Element | null {
  if (!isNarrowing(query)) return null;
  const counted = parts
    .filter(([, all]) => all > 0)
    .map(([shown, all, noun]) => `${grouped(shown)} of ${count(all, noun)}`);
  return (
    <p class="card matches" role="status">
      {parts.some(([shown]) => shown > 0) ? `Showing ${counted.join(", ")}.` : "Nothing matches the search."}{" "}
      <a href={linkTo({ ...currentRoute(), query: undefined })}>Show all</a>
    </p>
  );
}

/** Shows a long list a part at a time. Gives the part, and the button that shows more. `list` tells a view's lists apart. */
export function usePaged<T>(items: T[], step: number, noun: string, list = ""): [T[], JSX.Element | null] {
  const [limit, setLimit] = useKept(`${noun}s of ${list}`, step);
  const moveFocus = useRef<(() => void) | undefined>(undefined);
  useLayoutEffect(() => {
    moveFocus.current?.();
    moveFocus.current = undefined;
  }, [limit]);
  const left = items.length - limit;
  const added = Math.min(left, 4 * step);
  const showMore = (button: HTMLElement): void => {
    const section = button.parentElement;
    const known = new Set(tabStopsIn(section));
    // The reader goes on at the first new item, and the button may be gone.
    moveFocus.current = () => {
      const next = tabStopsIn(section).find((stop) => !known.has(stop)) ?? (button.isConnected ? button : section);
      if (section && next === section) section.tabIndex = -1;
      next?.focus({ preventScroll: true });
    };
    setLimit(limit + added);
  };
  const more = (
    <button type="button" class="more" onClick={({ currentTarget }) => showMore(currentTarget)}>
      {added < left && `${grouped(added)} of `}
      {count(left, `more ${noun}`)}
    </button>
  );
  return [items.slice(0, limit), items.length > limit ? more : null];
}

/** A page that is served over plain HTTP has no clipboard API, and one in a frame may be refused it. */
async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const supply = (event: ClipboardEvent): void => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    addEventListener("copy", supply);
    const isCopied = document.execCommand("copy");
    removeEventListener("copy", supply);
    return isCopied;
  }
}

export function CopyButton({ text, label }: { text: () => string; label: string }): JSX.Element {
  const [result, setResult] = useState<string>();
  const onClick = async (): Promise<void> => {
    setResult((await copy(text())) ? "Copied" : "Not allowed");
    setTimeout(() => setResult(undefined), 1500);
  };
  return (
    <button type="button" class="copy" onClick={onClick} aria-live="polite">
      {result ?? label}
    </button>
  );
}

interface TableSectionProps {
  title: string;
  total: number;
  /** From `usePaged`. */
  more: JSX.Element | null;
  children: JSX.Element;
}

export function TableSection({ title, total, more, children }: TableSectionProps): JSX.Element {
  return (
    <section aria-label={title}>
      <h2>
        {title} <span class="faint">{total}</span>
      </h2>
      <div class="card scrolls">{children}</div>
      {more}
    </section>
  );
}
