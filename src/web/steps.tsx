import type { JSX } from "preact";
import { printable } from "../render/printable.js";
import type { Suggestion } from "../report/types.js";
import { CopyButton } from "./parts.js";

export function Steps({ heading, steps }: { heading: string; steps: Omit<Suggestion, "argv">[] }): JSX.Element | null {
  if (steps.length === 0) return null;
  return (
    <div>
      <h4>{heading}</h4>
      {steps.map(({ command, note }) => (
        <div class="step" key={note}>
          {command !== null && (
            <div class="command">
              <code>{command}</code>
              <CopyButton text={() => command} label="Copy" />
            </div>
          )}
          <p class={command === null ? undefined : "faint note"}>{printable(note)}</p>
        </div>
      ))}
    </div>
  );
}
