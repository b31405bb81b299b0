import { count, grouped } from "../diagnose/phrases.js";
import { traitsOf } from "../input/forms.js";
import type {
  Finding,
  Input,
  Job,
  Place,
  Position,
  StateCounts,
  StatusCounts,
  Suspect,
  Trigger,
} from "../report/types.js";
import { asCompound } from "../salt/targets.js";
import { formatDuration } from "../salt/time.js";

export const duration = (seconds: number | null | undefined): string =>
  seconds === null || seconds === undefined ? "" : formatDuration(seconds);

export function jobTitle({ fun, sls, dryRun }: Job): string {
  return [fun ?? "(unknown function)", sls, dryRun && "(dry run)"].filter(Boolean).join(" ");
}

export function targetText({ target, targetType, origin, kind }: Job): string {
  if (target !== null) return asCompound({ type: targetType ?? "glob", expression: target });
  return kind !== "minion" ? `(${kind})` : origin === "publish" || origin === "unknown" ? "" : `(${origin})`;
}

/** As in `state.apply nginx on web*`, or `test.ping (schedule)` for a job that has no target. */
export function jobHeading(job: Job, shorten = (target: string): string => target): string {
  const target = targetText(job);
  return [jobTitle(job), job.target !== null && "on", shorten(target)].filter(Boolean).join(" ");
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

export function frequencyText({ count: times, chances, minions, jobs, scope }: Finding): string | undefined {
  if (jobs.length === 0 && times <= minions.length) return undefined;
  if (minions.length === 0 || chances === 1 || (jobs.length === 0 && chances === times))
    return times > 1 ? count(times, "time") : undefined;
  return `in ${grouped(times)} of ${count(chances, scope === "minion" ? "job" : "expected return")}`;
}

export const FAULTS: Partial<Record<string, string>> = {
  minion: "the minion's fault",
  master: "the master's fault",
  host: "the host's fault",
  link: "a fault between minion and master",
  caller: "the caller's fault",
  states: "a fault in the states",
  pillar: "a fault in the pillar",
  salt: "a fault in Salt itself",
};

export const reasonText = ({ reason, fault }: Finding): string | undefined =>
  [reason, FAULTS[fault ?? ""]].filter(Boolean).join(": ") || undefined;

/** The error in its own words, where the title has put it in others. */
export function errorText({ error, title, evidence }: Finding): string | undefined {
  const isShown = (text: string): boolean => title.includes(text) || evidence.some(({ note }) => note.includes(text));
  const parts = [error?.message, error?.detail].filter((text) => text !== undefined);
  return parts.every(isShown) ? undefined : parts.join(" ");
}

/** The suspects that are still open, but for the one that the title names. */
export const otherSuspects = ({ suspects = [], confidence }: Finding): Suspect[] =>
  suspects.filter(({ standing }, at) => standing !== "ruled-out" && (at > 0 || confidence === "low"));

export const ruledOutText = ({ suspects = [] }: Finding): string =>
  suspects.flatMap(({ standing, title }) => (standing === "ruled-out" ? title : [])).join("; ");

export const placeText = ({ file, line }: Place): string => (line === undefined ? file : `${file}:${line}`);

export function recoveryText({ recovered, recoveredMinions, error }: Finding): string | undefined {
  if (recoveredMinions) return `${count(recoveredMinions.length, "other minion")} recovered`;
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
  const names = forms.map((form) => traitsOf(form).name).join(", ");
  return `${[read ? `Read ${read}${files.length > 1 ? ` of ${count(files.length, "file")}` : ""} (${names})` : `Read ${names}`, ...extras].join("; ")}.`;
}

/** Whether the finding's title already says which minion it is about. */
export const namesItsMinion = ({ scope }: Finding): boolean => scope === "minion";

/** A finding's minions, less those that have recovered while it goes on. */
export function affectedBy({ minions, recoveredMinions }: Finding): string[] {
  const well = new Set(recoveredMinions);
  return minions.filter((id) => !well.has(id));
}

export const triggerText = ({ tag, minion, reactor, seconds }: Trigger): string =>
  `Set off by the event ${tag}${minion ? ` of ${minion}` : ""}, ${duration(seconds)} earlier, through ${reactor} (inferred from the time and the call).`;
