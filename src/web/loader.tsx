import type { JSX } from "preact";
import { count, grouped } from "../diagnose/phrases.js";
import { rejectionText } from "../input/unrecognised.js";
import { printable } from "../render/printable.js";
import { renderUnrecognised } from "../render/triage-request.js";
import type { AppState } from "./app-state.js";
import { chosenItems } from "./given-files.js";
import type { Failure } from "./messages.js";
import { CopyButton } from "./parts.js";
import { hasText, isEmpty, PASTED, sizeOf, type Ticket } from "./ticket.js";

const sizeText = (bytes: number): string =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1000)} kB` : `${grouped(Math.round(bytes / 1e6))} MB`;

const MOST_REJECTIONS = 8;

function messagesOf(failure: Failure): string[] {
  if ("reason" in failure) return [failure.reason];
  const more = failure.rejections.length - MOST_REJECTIONS;
  const listed = failure.rejections.slice(0, MOST_REJECTIONS).map(rejectionText);
  return more > 0 ? [...listed, `And ${count(more, "more file")}.`] : listed;
}

function Status({ app }: { app: AppState }): JSX.Element | null {
  const { status, setAside } = app;
  if (!status) return null;
  if (status.kind === "progress")
    return (
      <div class="card state">
        <label>
          Reading {printable(status.name)}
          <progress value={status.share} />
        </label>
        <button type="button" onClick={() => app.abandon()}>
          Cancel
        </button>
      </div>
    );
  return (
    <div class={`card state ${status.kind}`}>
      <div role={status.kind === "failure" ? "alert" : "status"}>
        {status.kind === "failure" && messagesOf(status).map((message) => <p key={message}>{printable(message)}</p>)}
        <span class="faint">That ticket is set aside. What you give next starts a new one.</span>
      </div>
      <div class="actions">
        {"rejections" in status && (
          <CopyButton text={() => renderUnrecognised(status.rejections)} label="Copy a request for more" />
        )}
        {!isEmpty(setAside) && (
          <button type="button" onClick={() => app.edit(setAside)}>
            Put it back
          </button>
        )}
      </div>
    </div>
  );
}

function Contents({ app }: { app: AppState }): JSX.Element | null {
  const { ticket } = app;
  const entry = (name: string, facts: string, without: () => Ticket): JSX.Element => (
    <li key={name}>
      {printable(name)} <span class="faint">{facts}</span>
      <button type="button" aria-label={`Remove ${name}`} onClick={() => app.edit(without())}>
        ✕
      </button>
    </li>
  );
  if (isEmpty(ticket)) return null;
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
export function Loader({ app }: { app: AppState }): JSX.Element {
  const { ticket } = app;
  const takeChosen = (input: HTMLInputElement): void => {
    const files = [...(input.files ?? [])];
    // Otherwise choosing the same file again would be no change.
    input.value = "";
    if (files.length > 0) app.add({ text: "", items: chosenItems(files) });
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
      <Status app={app} />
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
        onInput={({ currentTarget }) => app.edit({ ...ticket, text: currentTarget.value })}
        onKeyDown={({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && app.analyse()}
      />
      <Contents app={app} />
      <div class="actions">
        <button type="button" class="primary" disabled={isEmpty(ticket)} onClick={() => app.analyse()}>
          Analyse
        </button>
        <button type="button" onClick={chooseFolder}>
          Choose a folder
        </button>
        {!isEmpty(ticket) && (
          <button type="button" onClick={() => app.abandon()}>
            Start over
          </button>
        )}
        {app.reports.length > 0 && (
          <button type="button" onClick={() => app.showLast()}>
            Back to the last report
          </button>
        )}
      </div>
    </div>
  );
}
