import { quotedLine } from "../../../salt/errors/identity.js";
import { isCommandLog } from "../../../salt/errors/loose.js";
import { TRACEBACK } from "../../../salt/errors/traceback.js";
import { hasKnownFault } from "../../../salt/known-faults/catalog.js";
import { detach } from "../../../salt/values.js";
import { wholeText } from "../../messages/loose-errors.js";
import { journalOf } from "../../messages/speaker.js";
import { type Line, RULE } from "../../text/line.js";
import type { LogLine } from "../../text/log-line.js";
import type { Kind, Scene } from "../kind.js";
import { errorText } from "./error-text.js";
import { beginsOutput } from "./output-layout.js";

/** A line that a record cannot hold, since it is of what a command printed. */
const OUTPUT = /^(?:ID: |Summary(?: for \S+)?$|Succeeded: |Minion |True$|False$|'\S+' is not available)/;
const ANNOUNCES_TRACEBACK = /:\s*$|fail|error|exception|import|could not|unable|traceback/i;
const REQUEST_ID = /^Timeout encountered while sending \{.{0,300}?['"]id['"]: u?['"]([^'"\s]{1,255})['"]/;
const JID = /\b(?:jid|job)['"]?[ =:]{1,3}u?['"]?(\d{20}(?:_\d+)?)/;

/** Salt logs the streams and the status of a failed command as records of their own. */
export const isCommandPart = ({ message }: LogLine): boolean => /^(?:stdout|stderr|output|retcode): ?/.test(message);

function readRecord(lines: Line[], log: LogLine, { source, speaker, clock, errors }: Scene): void {
  const first = lines[0] as Line;
  const side = speaker.noteLog(first);
  if (log.level === "quiet") return;
  source.usedLines += lines.filter((line) => !line.log).length;
  const text = wholeText(lines.map((line) => line.log?.message ?? line.text));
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
    provenance: clock.provenance(first, quotedLine(error)),
    shape: log.level === "warning" ? "warning" : isCommandLog(text) ? "command-log" : "error",
    side: own,
    host: speaker.hostOf(first),
    minion: own === "minion" ? speaker.minion : undefined,
    jid: jid && detach(jid),
    pid: /[,.]/.test(log.time ?? "") ? Number(/\[ *(\d+) *\]/.exec(log.fields)?.[1]) || undefined : undefined,
    ...error,
  });
}

/** One record of a log, with the lines that continue it. */
export const logRecord: Kind = (first, scene) => {
  const { log } = first;
  if (!log) return undefined;
  let isInTraceback = false;
  const isOther = (line: Line): boolean => {
    const { words } = line;
    if (words === RULE || OUTPUT.test(words) || beginsOutput(line)) return true;
    // A console shows a command's own output between its records, and there a bare word heads a minion's part.
    if (!log.time && line.indent <= first.indent && /^(?!errors:|changes:)[^\s:(]+:$|^\{$/.test(words)) return true;
    if (log.level !== "quiet" || isInTraceback) return false;
    isInTraceback = words.startsWith(TRACEBACK);
    if (isInTraceback) return !ANNOUNCES_TRACEBACK.test(log.message);
    return !log.time && line.indent <= first.indent && !log.message.trimEnd().endsWith(":");
  };
  const fitsError = errorText(first, isOther);
  return {
    kind: "log",
    fits(line) {
      if (line.log) return isCommandLog(log.message);
      const isOtherWriter = !line.prefix !== !first.prefix || journalOf(line)?.program !== journalOf(first)?.program;
      return !isOtherWriter && fitsError(line);
    },
    read: (lines) => readRecord(lines, log, scene),
  };
};
