import type { JSX } from "preact";
import { count, grouped } from "../diagnose/phrases.js";
import { printable } from "../render/printable.js";
import { renderUnrecognised } from "../render/triage-request.js";
import type { Desk } from "./desk.js";
import { chosenItems } from "./given-files.js";
import { CopyButton } from "./parts.js";
import { hasText, namesIn, PASTED, sizeOf, type Ticket } from "./ticket.js";

const sizeText = (bytes: number): string =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1000)} kB` : `${grouped(Math.round(bytes / 1e6))} MB`;

function State({ desk }: { desk: Desk }): JSX.Element | null {
  const { state } = desk;
  if (!state) return null;
  if (state.kind === "failure")
    return (
      <div class="card state failure">
        <p role="alert">{printable(state.reason)}</p>
        {state.isUnrecognised && (
          <CopyButton text={() => renderUnrecognised(printable(state.reason))} label="Copy a request for more" />
        )}
      </div>
    );
  return (
    <div class="card state">
      <label>
        Reading {printable(state.name)}
        <progress value={state.share} />
      </label>
      <button type="button" onClick={() => desk.cancel()}>
        Cancel
      </button>
    </div>
  );
}

function Contents({ desk }: { desk: Desk }): JSX.Element | null {
  const { ticket } = desk;
  const entry = (name: string, facts: string, without: () => Ticket): JSX.Element => (
    <li key={name}>
      {printable(name)} <span class="faint">{facts}</span>
      <button type="button" aria-label={`Remove ${name}`} onClick={() => desk.edit(without())}>
        ✕
      </button>
    </li>
  );
  if (namesIn(ticket).length === 0) return null;
  return (
    <ul class="contents" aria-label="This ticket">
      {hasText(ticket) && entry(PASTED, sizeText(ticket.text.length), () => ({ ...ticket, text: "" }))}
      {ticket.items.map((item) =>
        entry(
          item.isFolder ? `${item.name}/` : item.name,
          `${item.isFolder ? `${count(item.files.length, "file")}, ` : ""}${sizeText(sizeOf(item))}`,
          () => ({ ...ticket, items: ticket.items.filter((other) => other !== item) }),
        ),
      )}
    </ul>
  );
}

/** The empty page, on which pasted text, files and folders add up to one ticket. */
export function Loader({ desk }: { desk: Desk }): JSX.Element {
  const { ticket } = desk;
  const takeChosen = (input: HTMLInputElement): void => {
    const files = [...(input.files ?? [])];
    // Otherwise choosing the same file again would be no change.
    input.value = "";
    if (files.length > 0) desk.add(chosenItems(files));
  };
  const chooseFolder = (): void => {
    const input = Object.assign(document.createElement("input"), { type: "file", webkitdirectory: true });
    input.onchange = () => takeChosen(input);
    input.click();
  };
  return (
    <div class="loader">
      <h1>Why did that minion not return?</h1>
      <p class="faint">
        Give it events, logs, or whatever the salt command printed. It is analysed in this page, and nothing leaves your
        machine.
      </p>
      <State desk={desk} />
      <label class="card drop">
        <strong>Drop files or folders here, or choose files</strong>
        <span class="faint">plain or compressed, tar or zip, or a saved report</span>
        <input type="file" multiple onChange={({ currentTarget }) => takeChosen(currentTarget)} />
      </label>
      <textarea
        aria-label="Text to analyse"
        placeholder="Paste the ticket's text here. It is read together with the files."
        spellcheck={false}
        value={ticket.text}
        onInput={({ currentTarget }) => desk.edit({ ...ticket, text: currentTarget.value })}
        onKeyDown={({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && desk.analyse()}
      />
      <Contents desk={desk} />
      <div class="actions">
        <button type="button" class="primary" disabled={namesIn(ticket).length === 0} onClick={() => desk.analyse()}>
          Analyse
        </button>
        <button type="button" onClick={chooseFolder}>
          Choose a folder
        </button>
        {desk.last && (
          <button type="button" onClick={() => desk.showLast()}>
            Back to the last report
          </button>
        )}
      </div>
    </div>
  );
}
