import { quotedLine } from "../../../salt/errors/identity.js";
import { isCommandLog } from "../../../salt/errors/loose.js";
import { TRACEBACK } from "../../../salt/errors/traceback.js";
import { hasKnownFault } from "../../../salt/known-faults/catalog.js";
import { detach } from "../../../salt/values.js";
import { wholeText } from "../../messages/loose-errors.js";
import { journalOf } from "../../messages/speaker.js";
import { RULE } from "../../terminal/nested.js";
import type { LogLine } from "../../text/log-line.js";
import type { Kind, Readers, Rows } from "../kind.js";
import type { Row } from "../row.js";
import { errorText } from "./error-text.js";
import { beginsOutput } from "./output-layout.js";

/** A line that a record cannot hold, since it is of what a command printed. */
const OUTPUT = /^(?:ID: |Summary(?: for \S+)?$|Succeeded: |Minion |True$|False$|'\S+' is not available)/;
const ANNOUNCES_TRACEBACK = /:\s*$|fail|error|exception|import|could not|unable|traceback/i;
const REQUEST_ID = /^Timeout encountered while sending \{.{0,300}?['"]id['"]: u?['"]([^'"\s]{1,255})['"]/;
const JID = /\b(?:jid|job)['"]?[ =:]{1,3}u?['"]?(\d{20}(?:_\d+)?)/;

/** Salt logs the streams and the status of a failed command as records of their own. */
export const isCommandPart = ({ message }: LogLine): boolean => /^(?:stdout|stderr|output|retcode): ?/.test(message);

function readRecord(rows: Rows, log: LogLine, { source, speaker, clock, errors }: Readers): void {
  const [first] = rows;
  const side = speaker.noteLog(first, log);
  if (log.level === "quiet") return;
  source.usedLines += rows.filter((row) => !row.log).length;
  const text = wholeText(rows.map((row) => row.log?.message ?? row.text));
  // The pillar's renderer words its errors just as that of the states does.
  const isOfPillar = log.fields.includes("[salt.pillar") && text.startsWith("Rendering SLS");
  const error = errors.read(isOfPillar ? `Pillar render error: ${text}` : text);
  if (log.level === "warning" && !error.reason && !hasKnownFault(error)) return;
  const from = error.reason?.from;
  speaker.minion = REQUEST_ID.exec(text)?.[1] ?? speaker.minion;
  if (from === "minion" || from === "master") speaker.side = from;
  const own = side ?? speaker.side;
  const jid = JID.exec(text.slice(0, 4000))?.[1];
  source.emit(own ? `${own}-log` : "log", {
    kind: "message",
    provenance: clock.provenance(first, log, quotedLine(error)),
    shape: log.level === "warning" ? "warning" : isCommandLog(text) ? "command-log" : "error",
    side: own,
    host: speaker.hostOf(first),
    minion: own === "minion" ? speaker.minion : undefined,
    jid: jid && detach(jid),
    ...error,
  });
}

/** One record of a log, with the lines that continue it. */
export const logRecord: Kind = (first) => {
  const { log } = first;
  if (!log) return undefined;
  let isInTraceback = false;
  const isOther = (row: Row): boolean => {
    const { words } = row;
    if (words === RULE || OUTPUT.test(words) || beginsOutput(row)) return true;
    // A console shows a command's own output between its records, and there a bare word heads a minion's part.
    if (!log.time && row.indent <= first.indent && /^(?!errors:|changes:)[^\s:(]+:$|^\{$/.test(words)) return true;
    if (log.level !== "quiet" || isInTraceback) return false;
    isInTraceback = words.startsWith(TRACEBACK);
    if (isInTraceback) return !ANNOUNCES_TRACEBACK.test(log.message);
    return !log.time && row.indent <= first.indent && !log.message.trimEnd().endsWith(":");
  };
  const fitsError = errorText(first, isOther);
  return {
    kind: "log",
    fits(row) {
      if (row.log) return isCommandLog(log.message) ? "yes" : "no";
      const isOtherWriter = !row.prefix !== !first.prefix || journalOf(row)?.program !== journalOf(first)?.program;
      return isOtherWriter ? "no" : fitsError(row);
    },
    read: (rows, readers) => readRecord(rows, log, readers),
  };
};
