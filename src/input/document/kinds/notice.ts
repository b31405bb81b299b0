import { namesOf } from "../../../salt/values.js";
import { type Printout, statedEntry } from "../../terminal/entry.js";
import { type Line, RULE } from "../../text/line.js";
import { parseLiteral } from "../../text/literal.js";
import type { Kind } from "../kind.js";

const JID = /^(?:jid: |Executing job with jid |Executed command with job ID: |This job's jid is: )([\w#*-]{8,64})$/;
const MISSED_PING = /^Minion '?(\S+?)'? (?:did not respond\. No job will be sent|failed to respond to job sent)/;
const WAVE = "Executing run on ";
const FAILED = "Minions with failures: ";
const REMARK =
  /^(?:\S+ Detected for this batch run|ERROR: No return received|# of minions [a-z ]+: \d+|Minions which did not return: .*|Exiting gracefully on Ctrl-c)$/;

export function parseNotice(line: Line): Printout | undefined {
  const { words } = line;
  const [jid, minion] = [JID.exec(words)?.[1], MISSED_PING.exec(words)?.[1]];
  if (jid) return { jid };
  if (minion) return { entries: [statedEntry(minion, line, { silence: "missed-ping" })] };
  if (words.startsWith(`${WAVE}[`)) return { waves: [namesOf(parseLiteral(words, WAVE.length).value) ?? []] };
  if (words.startsWith(FAILED)) return { failed: words.slice(FAILED.length).split(" ") };
  if (words.startsWith("ERROR: Minions returned with non-zero exit")) return { errorExit: line };
  if (words.startsWith("No minions matched the target.")) return { matchedNobody: true };
  return REMARK.test(words) ? {} : undefined;
}

/** A line that the `salt` command prints about the job as a whole, or the rules and the heading around such lines. */
export const notice: Kind = (first, { follows }) => {
  const found = parseNotice(first);
  if (found) return { kind: "output", parse: () => found };
  const isFrame = (first.words === RULE || first.words === "Summary") && follows === "output";
  return isFrame && !/^(?:ID: |Succeeded: )/.test(first.next?.words ?? "") ? { kind: "output" } : undefined;
};
