import type { Reading } from "./reading.js";

/** An input that gave nothing to analyse. */
export interface Rejection {
  file: string;
  line?: number;
  why: string;
  /** It could not be opened, or not to its end, so another copy may hold more. */
  isUnreadable?: boolean;
}

const EMPTY = "the input is empty";
const ONLY_FILES =
  "state files and configuration are read only to explain a run. Give its output, a log or a capture as well";
const TOKEN_REFUSED =
  "salt-api refused the token (401 Unauthorized): it has expired, or the login failed. To get a new one, log in again";
const NOT_SALT = "found no Salt events, log lines or output. To capture events: salt-run state.event > events.log";

export const rejectionText = ({ file, line, why }: Rejection): string => `${file}${line ? `:${line}` : ""}: ${why}`;

/** Says of each file why it gave nothing to analyse, the most telling first. Nothing if any of them gave something. */
export function whyUnrecognised({ sources, problems, hasTree }: Reading, names: string[]): Rejection[] | undefined {
  if (sources.some(({ forms, isTreeFile }) => forms.size > 0 && !isTreeFile && !forms.has("master-records")))
    return undefined;
  const byFile = new Map<string, Rejection>();
  const reject = (rejection: Rejection): void => {
    if (!byFile.has(rejection.file)) byFile.set(rejection.file, rejection);
  };
  for (const { name, hasApiRefusal } of sources) if (hasApiRefusal) reject({ file: name, why: TOKEN_REFUSED });
  for (const { file, line, message } of problems)
    reject({ file, line: line ?? undefined, why: message.split(";")[0] ?? message, isUnreadable: true });
  for (const { name, lines, hasBinaryBytes, isTreeFile } of sources) {
    const why = hasBinaryBytes ? "this is binary data, not a capture, a log or printed output" : NOT_SALT;
    if (lines > 0 && !isTreeFile) reject({ file: name, why });
  }
  const files = [...byFile.keys()];
  for (const name of names) {
    const folder = name.replace(/\/*$/, "/");
    if (!files.some((file) => file.startsWith(folder))) reject({ file: name, why: hasTree ? ONLY_FILES : EMPTY });
  }
  return [...byFile.values()];
}
