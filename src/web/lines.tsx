import type { JSX } from "preact";
import { printable } from "../render/printable.js";
import type { NumberedLine } from "../report/excerpts.js";

/** A tab is the very mistake in some files, so it must not pass for spaces. */
const visible = (text: string): string => printable(text.replaceAll("\t", "⇥ "));

interface Props {
  lines: NumberedLine[];
  /** The lines to mark, by number, each with what is said of it. */
  marks: ReadonlyMap<number, string[]>;
  /** The line to which a link has led. */
  target?: number;
}

/** Numbered lines. Where line breaks had been lost, several have one number, and the first takes the notes. */
export function Lines({ lines, marks, target }: Props): JSX.Element {
  return (
    <div class="lines">
      {lines.map(({ number, text }, at) => {
        const isFirst = lines[at - 1]?.number !== number;
        const notes = isFirst ? marks.get(number) : undefined;
        return (
          <div
            key={at}
            class={notes ? "line marked" : "line"}
            aria-current={(isFirst && number === target) || undefined}
          >
            <span class="faint">{isFirst && number}</span>
            <div>
              {notes ? <mark>{visible(text)}</mark> : visible(text)}
              {notes?.map((note) => (
                <p key={note}>{printable(note)}</p>
              ))}
            </div>
          </div>
        );
      })}
    </div>
  );
}
