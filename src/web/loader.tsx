import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { PageData } from "../render/page-data.js";
import type { WorkerMessage } from "./messages.js";

/** The bundled worker, filled in by the build. */
declare const WORKER_SOURCE: string;

/** The empty page: it takes files or pasted text, and analyses them in a worker so that it can show progress. */
export function Loader({ onReport }: { onReport: (data: PageData) => void }): JSX.Element {
  const [state, setState] = useState<WorkerMessage>();
  const [text, setText] = useState("");
  const worker = useRef<Worker | undefined>(undefined);

  const analyse = (files: File[]): void => {
    if (files.length === 0) return;
    worker.current?.terminate();
    const url = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
    worker.current = new Worker(url);
    worker.current.onmessage = ({ data }: MessageEvent<WorkerMessage>) =>
      data.kind === "report" ? onReport(data.data) : setState(data);
    worker.current.onerror = ({ message }) =>
      setState({ kind: "failure", reason: message || "the analysis stopped, perhaps for lack of memory" });
    worker.current.postMessage(files);
    setState({ kind: "progress", share: 0 });
  };
  const analyseText = (pasted: string): void => analyse([new File([pasted], "pasted text")]);

  useEffect(() => {
    const stop = new AbortController();
    const take = (event: Event, transfer: DataTransfer | null): void => {
      const files = [...(transfer?.files ?? [])];
      if (files.length === 0 && event.target instanceof HTMLTextAreaElement) return;
      event.preventDefault();
      if (files.length > 0) analyse(files);
      else analyseText(transfer?.getData("text") ?? "");
    };
    addEventListener("dragover", (event) => event.preventDefault(), stop);
    addEventListener("drop", (event) => take(event, event.dataTransfer), stop);
    addEventListener("paste", (event) => take(event, event.clipboardData), stop);
    return () => {
      stop.abort();
      worker.current?.terminate();
    };
  }, []);

  return (
    <div class="loader">
      <h1>Why did that minion not return?</h1>
      <p class="faint">
        Give it events, a master's log, or whatever the salt command printed. It is analysed in this page, and nothing
        leaves your machine.
      </p>
      <label class="card drop">
        <strong>Drop files here, or choose them</strong>
        <span class="faint">plain or compressed, tar or zip</span>
        <input type="file" multiple onChange={({ currentTarget }) => analyse([...(currentTarget.files ?? [])])} />
      </label>
      <textarea
        aria-label="Text to analyse"
        placeholder="Or paste the ticket here"
        spellcheck={false}
        value={text}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
      />
      <button type="button" class="primary" disabled={text.trim() === ""} onClick={() => analyseText(text)}>
        Analyse
      </button>
      {state?.kind === "progress" && <progress aria-label="Reading" value={state.share} />}
      {state?.kind === "failure" && (
        <p role="alert" class="card failure">
          {state.reason}
        </p>
      )}
    </div>
  );
}
