import { count, grouped } from "../diagnose/phrases.js";
import type { Finding, Input, Job, Position, StateCounts, StatusCounts } from "../report/types.js";
import { formatDuration } from "../salt/time.js";

export const FORM_NAMES: Record<string, string> = {
  events: "state.event lines",
  "pretty-events": "pretty-printed events",
  "event-stream": "salt-api's event stream",
  "json-lines": "JSON lines",
  eventlisten: "eventlisten.py output",
  "master-log": "a master's log",
  "minion-log": "a minion's log",
  terminal: "printed output",
  context: "keys, versions or configuration",
  "job-cache": "the job cache",
  "master-records": "the master's records",
};

export const duration = (seconds: number | null | undefined): string =>
  seconds === null || seconds === undefined ? "" : formatDuration(seconds);

export function jobTitle({ fun, sls }: Job): string {
  return [fun ?? "(unknown function)", sls].filter(Boolean).join(" ");
}

const TARGET_FLAGS: Record<string, string> = {
  grain: "G@",
  grain_pcre: "P@",
  pillar: "I@",
  pillar_pcre: "J@",
  ipcidr: "S@",
  list: "L@",
  pcre: "E@",
  nodegroup: "N@",
};

export function targetText({ target, targetType, origin, kind }: Job): string {
  if (target !== null) return (TARGET_FLAGS[targetType ?? ""] ?? "") + target;
  return kind !== "minion" ? `(${kind})` : origin === "publish" || origin === "unknown" ? "" : `(${origin})`;
}

/** The counts that are not zero, worst first. */
export function countParts(counts: StatusCounts): [keyof StatusCounts, string][] {
  const order = ["failed", "silent", "running", "pending", "returned", "succeeded"] as const;
  return order
    .filter((status) => counts[status] > 0)
    .map((status) => [status, `${grouped(counts[status])} ${status === "succeeded" ? "ok" : status}`]);
}

export function statesText({ succeeded, changed, failed, wouldChange }: StateCounts): string {
  return [
    `${succeeded} succeeded`,
    `${changed} changed`,
    `${failed} failed`,
    ...(wouldChange > 0 ? [`${wouldChange} would change`] : []),
  ].join(", ");
}

/** `line 12`, with the file's name where there are several. */
export function positionText({ file, line }: Position, { files }: Input): string {
  return line === null ? file : files.length > 1 ? `${file}:${line}` : `line ${line}`;
}

export function frequencyText({ count: strikes, chances, minions, jobs }: Finding): string | undefined {
  if (jobs.length === 0 && strikes <= minions.length) return undefined;
  if (minions.length === 0) return strikes > 1 ? count(strikes, "time") : undefined;
  return chances > 1 ? `struck ${grouped(strikes)} of ${count(chances, "time")}` : undefined;
}

export function recoveryText({ recovered, error }: Finding): string | undefined {
  return recovered
    ? error
      ? "has worked since"
      : "recovered since"
    : recovered === false && !error
      ? "not recovered"
      : undefined;
}

export function inputText({ events, lines, skippedLines, repeatedEvents, forms, files }: Input): string {
  const read = [...(events > 0 ? [count(events, "event")] : []), ...(lines > 0 ? [count(lines, "line")] : [])].join(
    " in ",
  );
  const extras = [
    ...(skippedLines > 0 ? [`${count(skippedLines, "line")} passed over`] : []),
    ...(repeatedEvents > 0 ? [`${count(repeatedEvents, "repeated event")} counted once`] : []),
  ];
  const names = forms.map((form) => FORM_NAMES[form] ?? form).join(", ");
  return `${[read ? `Read ${read}${files.length > 1 ? ` of ${count(files.length, "file")}` : ""} (${names})` : `Read ${names}`, ...extras].join("; ")}.`;
}

/** Whether the finding's title already says which minion it is about. */
export const namesItsMinion = ({ minions, error, code }: Finding): boolean =>
  minions.length === 1 && !error && code !== "mass-silence";
