import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { count } from "../diagnose/phrases.js";
import { countParts } from "../render/wording.js";
import type { Job, Status, StatusCounts, Time } from "../report/types.js";
import { minionLink } from "./route.js";

/** Each status has a shape as well as a colour. */
export const GLYPHS: Record<Status, string> = {
  succeeded: "✓",
  returned: "↩",
  failed: "✕",
  silent: "?",
  running: "▸",
  pending: "·",
};

export const timeText = (time: Time | null): string => time?.slice(0, 19).replace("T", " ") ?? "";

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

export function MinionLink({ id }: { id: string }): JSX.Element {
  return <a href={minionLink(id)}>{id}</a>;
}

/** Shows a long list a part at a time. Gives the part, and the button that shows more. */
export function usePaged<T>(items: T[], step: number, noun: string): [T[], JSX.Element | null] {
  const [limit, setLimit] = useState(step);
  const more = (
    <button type="button" class="more" onClick={() => setLimit(limit + 4 * step)}>
      {count(items.length - limit, `more ${noun}`)}
    </button>
  );
  return [items.slice(0, limit), items.length > limit ? more : null];
}

export function CopyButton({ text, label }: { text: () => string; label: string }): JSX.Element {
  const [result, setResult] = useState<string>();
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text());
      setResult("Copied");
    } catch {
      setResult("Not allowed");
    }
    setTimeout(() => setResult(undefined), 1500);
  };
  return (
    <button type="button" class="copy" onClick={copy} aria-live="polite">
      {result ?? label}
    </button>
  );
}
