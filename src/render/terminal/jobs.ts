import { count } from "../../diagnose/phrases.js";
import type { BriefReport } from "../../report/options.js";
import { isHealthy } from "../../report/rows.js";
import type { Batch, Job, Report, Status, StatusCounts } from "../../report/types.js";
import { groupBy } from "../../salt/values.js";
import { noCounts } from "../../store/minion.js";
import { countParts, duration, jobTitle, targetText } from "../wording.js";
import { footerLines, verdictLines } from "./footer.js";
import { type Style, sections } from "./style.js";
import { type Column, table } from "./table.js";

const COLUMNS: Column[] = [
  { head: "JID" },
  { head: "START", dropped: 2 },
  { head: "FUNCTION", least: 18 },
  { head: "TARGET", least: 10, most: 40, dropped: 5 },
  { head: "USER", dropped: 1 },
  { head: "TOOK", align: "right", dropped: 4 },
  { head: "PROBES", dropped: 3 },
  { head: "MINIONS", least: 18 },
];
const MOST_WAVES = 4;
/** No view lists more, unless it is asked for all. */
export const MOST_JOBS = 100;

export function countsText(style: Style, counts: StatusCounts): string {
  return countParts(counts)
    .map(([status, text]) => style.status(status)(text))
    .join(", ");
}

/** A minion's status in a job, with its cause or another detail. */
export const statusText = (style: Style, status: Status, detail: string | null | undefined): string =>
  style.status(status)(status) + (detail ? ` (${detail})` : "");

export function outcomeText(style: Style, job: Job): string {
  return (
    countsText(style, job.counts) ||
    style.status(job.status)(job.status === "returned" && job.kind === "minion" ? "none matched" : job.status)
  );
}

/** How many probes there were, and how many of them somebody left unanswered. */
function probesText({ probes }: Job): string {
  const unanswered = probes.filter((probe) => probe.unanswered > 0).length;
  return probes.length === 0 ? "" : unanswered > 0 ? `${probes.length} (${unanswered} unanswered)` : `${probes.length}`;
}

function batchRow(style: Style, batch: Batch, members: Job[]): string[] {
  const counts = noCounts();
  const ping = members.find((job) => job.key === batch.ping);
  for (const job of members)
    for (const [status] of countParts(job.counts))
      if (job !== ping || status === "silent") counts[status] += job.counts[status];
  return [
    `batch of ${count(batch.waves.length, "wave")}`,
    "",
    batch.fun ?? "",
    ping ? targetText(ping) : "",
    "",
    "",
    "",
    countsText(style, counts),
  ];
}

/** A row for each job. The jobs of a batch or an orchestration stand under it. */
export function jobsTable(style: Style, report: Report, jobs: Job[], showsProbes: boolean): string[] {
  const clock = style.clockFor(jobs.map(({ start }) => start));
  const keys = new Set(jobs.map(({ key }) => key));
  const children = groupBy(jobs, ({ parent }) => (parent !== null && keys.has(parent) ? parent : null));
  const members = groupBy(jobs, ({ batch }) => batch);
  // A batch's row also counts the waves that there is no room to list.
  const allMembers = groupBy(report.batches.length > 0 ? report.jobs : [], ({ batch }) => batch);
  const batches = new Map(report.batches.map((batch) => [batch.key, batch]));
  const hasUsers = new Set(jobs.flatMap(({ user }) => user ?? [])).size > 1;
  const drawn = new Set<Job>();
  const rowsOf = (job: Job, branch: string): string[][] => {
    if (drawn.has(job)) return [];
    drawn.add(job);
    const own = [
      job.jid ?? style.color.dim(job.key),
      clock(job.start),
      branch + jobTitle(job),
      targetText(job),
      hasUsers ? (job.user ?? "") : "",
      duration(job.seconds),
      showsProbes ? probesText(job) : "",
      outcomeText(style, job),
    ];
    return [own, ...branches(children.get(job.key) ?? [], branch.length)];
  };
  const branches = (family: Job[], depth: number): string[][] =>
    depth > 20
      ? []
      : family.flatMap((job, index) => rowsOf(job, `${" ".repeat(depth)}${index === family.length - 1 ? "└" : "├"} `));
  const rows = [...(children.get(null) ?? []), ...jobs].flatMap((job) => {
    const [batch, family = []] = [batches.get(job.batch ?? ""), members.get(job.batch)];
    if (!batch || drawn.has(job)) return rowsOf(job, "");
    const listed = family.filter((each, index) => index <= style.most(MOST_WAVES) || each.status !== "succeeded");
    const lines = [batchRow(style, batch, allMembers.get(batch.key) ?? family), ...branches(listed, 0)];
    for (const each of family) drawn.add(each);
    return lines;
  });
  return table(style, COLUMNS, rows);
}

/** The latest jobs, and those with problems before the others. */
export function someJobs(style: Style, report: BriefReport, most: number, showsProbes: boolean): string[] {
  const { jobs, unlistedRuns = 0 } = report;
  const room = style.most(most);
  const troubled = jobs.filter(({ status }) => !isHealthy(status)).slice(-room);
  const healthy =
    troubled.length < room ? jobs.filter(({ status }) => isHealthy(status)).slice(troubled.length - room) : [];
  const chosen = new Set([...troubled, ...healthy]);
  const hidden = jobs.length + unlistedRuns - chosen.size;
  const hint = `${count(hidden, "more job")} not shown: "saltscope jobs --all" lists them; --fun, --minion and --since narrow them.`;
  return [
    ...jobsTable(
      style,
      report,
      jobs.filter((job) => chosen.has(job)),
      showsProbes,
    ),
    ...(hidden > 0 ? style.aside(hint) : []),
  ];
}

export function renderJobs(style: Style, report: Report): string[] {
  return sections(verdictLines(style, report), someJobs(style, report, MOST_JOBS, true), footerLines(style, report));
}
