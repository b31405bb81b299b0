import { count, someOf } from "../../diagnose/phrases.js";
import type { Job, OrchestrationStep, Report } from "../../report/types.js";
import { printableJson } from "../printable.js";
import { duration, jobHeading, jobTitle, triggerText } from "../wording.js";
import { barLines } from "./bars.js";
import { findingsSection } from "./findings.js";
import { caveatLines, footerLines } from "./footer.js";
import { jobsTable, outcomeText } from "./jobs.js";
import { changesSection } from "./state-changes.js";
import { statesLines } from "./states.js";
import { type Style, sections } from "./style.js";
import { table } from "./table.js";
import { timelineLines } from "./timeline.js";

const MOST_WAVES = 20;
const MOST_BODIES = 20;

function headerLines(style: Style, job: Job): string[] {
  const took = `${job.kind === "minion" ? "; the last return came" : ""} after ${duration(job.seconds)}`;
  const facts = [
    job.jid ? `job ${job.jid}` : "no jid",
    job.user && `by ${job.user}`,
    job.start && `${style.dateTime(job.start)} ${style.zoneName}`,
    job.parent && `started by orchestration ${job.parent}`,
  ];
  return [
    ...style.hang(
      "",
      jobHeading(job, (target) => style.cut(target, 120)),
      style.color.bold,
    ),
    ...style.aside(facts.filter(Boolean).join(" · ")),
    style.cut(outcomeText(style, job) + (job.seconds === null ? "" : took), style.width),
    ...(job.missing.length > 0
      ? style.hang("", `In the target, but with no accepted key: ${someOf(job.missing, style.most(10))}`)
      : []),
    ...(job.trigger ? style.hang("", triggerText(job.trigger)) : []),
    ...(job.trigger?.during ? style.aside(`That event came during job ${job.trigger.during}.`) : []),
    ...job.notes.flatMap((note) => style.aside(note)),
  ];
}

function stepRows(style: Style, report: Report, job: Job, prefix: string): string[][] {
  const { red, green, dim, cyan } = style.color;
  const words: Record<OrchestrationStep["status"], string> = {
    succeeded: green("succeeded"),
    failed: red("failed"),
    skipped: dim("never ran"),
    started: cyan("started"),
  };
  return (job.steps ?? []).flatMap((step, index, steps) => {
    const [branch, stem] = index === steps.length - 1 ? ["└ ", "  "] : ["├ ", "│ "];
    const child = prefix.length < 20 ? report.jobs.find(({ key }) => key === step.job) : undefined;
    const own = [prefix + branch + step.id, words[step.status], duration(step.seconds), step.error ?? ""];
    if (!child) return [own];
    return [
      own,
      [`${prefix}${stem}└ ${jobTitle(child)}`, dim(child.key), duration(child.seconds), outcomeText(style, child)],
      ...stepRows(style, report, child, `${prefix}${stem}  `),
    ];
  });
}

function batchLines(style: Style, report: Report, job: Job): string[] {
  const batch = report.batches.find(({ key }) => key === job.batch);
  if (!batch) return [];
  const waves = batch.waves
    .slice(0, style.most(MOST_WAVES))
    .map(({ size, seconds }) => (seconds === null ? `${size}` : `${size} at +${duration(seconds)}`));
  const members = report.jobs.filter((each) => each.batch === batch.key);
  return [
    ...style.hang(
      `${style.color.bold("Batch:")} `,
      `${count(batch.waves.length, "wave")}, with this many minions: ${waves.join(", ")}${waves.length < batch.waves.length ? ", …" : ""}`,
    ),
    ...(batch.missed.length > 0
      ? style.hang(
          "",
          `Missed the batch's opening ping, and never got the job: ${someOf(batch.missed, style.most(10))}`,
          style.color.magenta,
        )
      : []),
    ...(members.length > 1 ? jobsTable(style, report, members, true) : []),
  ];
}

/** Arguments and bodies, which the report has only with `--show-data`. */
export function dataLines(style: Style, items: [label: string, data: unknown][]): string[] {
  const present = items.filter(([, data]) => data !== undefined);
  const shown = present.slice(0, style.most(MOST_BODIES));
  const lines = shown.flatMap(([label, data]) =>
    style.hang("", `${label}: ${printableJson(JSON.stringify(data))}`, undefined, 2),
  );
  return [...lines, ...style.more(present.length - shown.length, "return")];
}

export function renderJob(style: Style, report: Report, job: Job): string[] {
  const stepColumns = [
    { head: "STEP", least: 20 },
    { head: "" },
    { head: "TOOK", align: "right" as const, dropped: 1 },
    { head: "", least: 16 },
  ];
  return sections(
    headerLines(style, job),
    caveatLines(style, report),
    table(style, stepColumns, stepRows(style, report, job, ""), "  "),
    batchLines(style, report, job),
    timelineLines(style, report, job),
    barLines(style, job),
    statesLines(style, job.states),
    changesSection(style, report.changes),
    dataLines(style, [
      ["arguments", job.args],
      ["return", job.data],
      ...job.minions.map(({ id, data }): [string, unknown] => [id, data]),
    ]),
    findingsSection(style, report),
    footerLines(style, report),
  );
}
