import { count, someOf } from "../../diagnose/phrases.js";
import type { Job, Report } from "../../report/types.js";
import { compareText } from "../../salt/values.js";
import { affectedBy, duration, jobTitle, namesItsMinion, targetText } from "../wording.js";
import { outcomeText } from "./jobs.js";
import { type Style, sections } from "./style.js";

export interface ScreenState {
  height: number;
  eventsPerSecond: number;
  /** The master's clock, in milliseconds. */
  now: number;
  /** Where the events come from, or what is wrong with that. */
  source: string;
  /** The key that ends the watch. */
  quitKey: string;
}

const BAR_WIDTH = 20;

function inFlightLines(style: Style, job: Job, now: number): string[] {
  const waiting = job.minions.filter(({ status }) => status === "running" || status === "pending");
  const size = Object.values(job.counts).reduce((sum, each) => sum + each, 0);
  const partly = waiting.reduce(
    (sum, { progress }) => sum + (progress?.of ? Math.min(1, progress.done / progress.of) : 0),
    0,
  );
  const filled = size === 0 ? 0 : Math.floor((BAR_WIDTH * (size - waiting.length + partly)) / size);
  const bar = style.color.cyan("█".repeat(filled)) + style.color.dim("░".repeat(BAR_WIDTH - filled));
  const age = job.start ? duration(Math.max(1, (now - Date.parse(job.start)) / 1000)) : "";
  const names = waiting
    .slice(0, 9)
    .map(({ id, progress }) => (progress?.of ? `${id} (${progress.done}/${progress.of})` : id));
  const who =
    names.length < waiting.length ? `${count(waiting.length, "minion")}: ${names.join(", ")}, …` : names.join(", ");
  return [
    `${bar} ${size > 0 ? `${size - waiting.length}/${size} ` : ""}${style.color.bold(jobTitle(job))} ${targetText(job)} ${style.color.dim(`${age} ${job.jid ?? ""}`)}`,
    style.color.dim(
      `${" ".repeat(BAR_WIDTH)} ${who ? `waiting for ${who}` : job.steps?.length ? `at step ${job.steps.at(-1)?.id}` : "running on the master"}`,
    ),
  ];
}

/** One frame of `watch`. Its lines may be wider than the screen, and there are never more than fit. */
export function renderScreen(style: Style, report: Report, state: ScreenState): string[] {
  const { bold, dim } = style.color;
  const inFlight = report.jobs.filter((job) => !job.settled).reverse();
  const settled = report.jobs.filter((job) => job.settled).reverse();
  const findings = report.findings.toSorted((a, b) => compareText(b.last ?? "", a.last ?? ""));
  const room = Math.max(4, state.height - 10);
  const findingRows = Math.min(
    Math.max(1, findings.length),
    Math.max(Math.floor(room / 3), room - 2 * inFlight.length - 3),
  );
  const jobs = inFlight.slice(0, Math.floor((room - findingRows) / 2));
  const recent = settled.slice(0, Math.max(0, room - findingRows - Math.max(1, 2 * jobs.length)));
  const heading = (text: string, shown: number, all: number): string =>
    bold(text) + dim(shown < all ? ` (${shown} of ${all})` : "");
  const findingLines = findings.slice(0, findingRows).map((finding) => {
    const who = namesItsMinion(finding) || finding.minions.length === 0 ? "" : ` on ${someOf(affectedBy(finding))}`;
    return `${dim(style.dateTime(finding.last).slice(11))} ${style.severity(finding.severity)(`[${finding.code}]`)} ${finding.title}${who}${finding.recovered ? dim(" (recovered)") : ""}`;
  });
  const rate = `${state.eventsPerSecond.toFixed(1)} events/s · ${count(report.input.events, "event")} · ${state.quitKey} ends and prints the report`;
  return sections(
    [`${bold("saltscope")} ${dim(`${rate} · ${state.source}`)}`, report.summary.verdict],
    [
      heading("In flight", jobs.length, inFlight.length),
      ...(jobs.length > 0 ? jobs.flatMap((job) => inFlightLines(style, job, state.now)) : [dim("no job is running")]),
    ],
    [
      heading("Findings", findingLines.length, findings.length),
      ...(findingLines.length > 0 ? findingLines : [dim("none")]),
    ],
    recent.length > 0
      ? [
          heading("Settled", recent.length, settled.length),
          ...recent.map(
            (job) =>
              `${dim(style.dateTime(job.start).slice(11))} ${jobTitle(job)} ${style.cut(targetText(job), 30)}  ${outcomeText(style, job)}`,
          ),
        ]
      : [],
  ).slice(0, Math.max(1, state.height - 1));
}
