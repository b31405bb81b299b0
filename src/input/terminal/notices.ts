import { namesOf } from "../../salt/values.js";
import type { Line } from "../text/clean.js";
import { parseLiteral } from "../text/literal.js";

/** A line that the `salt` command prints about the job as a whole. */
export type Notice = { line: Line } & (
  | { kind: "jid"; jid: string }
  | { kind: "missed-ping"; minion: string }
  | { kind: "wave" | "failed"; minions: string[] }
  | { kind: "error-exit" | "no-match" | "remark" }
);

const JID = /^(?:jid: |Executing job with jid |Executed command with job ID: |This job's jid is: )([\w#*-]{8,64})$/;
const MISSED_PING = /^Minion '?(\S+?)'? (?:did not respond\. No job will be sent|failed to respond to job sent)/;
const WAVE = "Executing run on ";
const FAILED = "Minions with failures: ";
const REMARK =
  /^(?:\S+ Detected for this batch run|ERROR: No return received|# of minions [a-z ]+: \d+|Minions which did not return: .*|Exiting gracefully on Ctrl-c)$/;

export function parseNotice(line: Line): Notice | undefined {
  const text = line.text.trim();
  const jid = JID.exec(text)?.[1];
  if (jid) return { kind: "jid", jid, line };
  const minion = MISSED_PING.exec(text)?.[1];
  if (minion) return { kind: "missed-ping", minion, line };
  if (text.startsWith(`${WAVE}[`))
    return { kind: "wave", minions: namesOf(parseLiteral(text, WAVE.length).value) ?? [], line };
  if (text.startsWith(FAILED)) return { kind: "failed", minions: text.slice(FAILED.length).split(" "), line };
  if (text.startsWith("ERROR: Minions returned with non-zero exit")) return { kind: "error-exit", line };
  if (text.startsWith("No minions matched the target.")) return { kind: "no-match", line };
  return REMARK.test(text) ? { kind: "remark", line } : undefined;
}
