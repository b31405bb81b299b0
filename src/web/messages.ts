import type { Rejection } from "../input/unrecognised.js";
import type { PageData } from "../render/page-data.js";
import type { Excerpts } from "../report/excerpts.js";

/** A file that the page sends to the worker. */
export interface TicketFile {
  /** With the folders that lead to it. */
  name: string;
  /** The folder that was given, if the file was only found in it. */
  folder?: string;
  /** Null if the browser could not open it. */
  file: File | null;
}

export interface Progress {
  kind: "progress";
  name: string;
  /** Absent until it is known how much there is. */
  share?: number;
}

/** With `rejections` the files were read and hold nothing of Salt's, so the customer can be asked for more. */
export type Failure = { kind: "failure" } & ({ reason: string } | { rejections: Rejection[] });

/** What the worker tells the page about the files that it was sent. */
export type WorkerMessage =
  Progress | Failure | { kind: "report"; data: PageData; excerpts?: Excerpts; isSaved?: true };
