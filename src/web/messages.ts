import type { PageData } from "../render/page-data.js";

/** What the worker tells the page about the files that it was sent. */
export type WorkerMessage =
  { kind: "progress"; share: number } | { kind: "report"; data: PageData } | { kind: "failure"; reason: string };
