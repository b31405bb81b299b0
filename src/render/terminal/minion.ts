import { count } from "../../diagnose/phrases.js";
import type { Minion, Report, StateCounts, Time } from "../../report/types.js";
import { duration, jobTitle } from "../wording.js";
import { caveatLines, footerLines } from "./footer.js";
import { dataLines } from "./job.js";
import { countsText, statusText } from "./jobs.js";
import { highstateText } from "./minions.js";
import { openFirstSection } from "./recovered.js";
import { changesSection } from "./state-changes.js";
import { statesLines } from "./states.js";
import { type Style, sections } from "./style.js";
import { type Column, table } from "./table.js";

const MOST_ROWS = 50;
const COLUMNS: Column[] = [
  { head: "TIME" },
  { head: "WHAT", least: 20 },
  { head: "JID", dropped: 2 },
  { head: "TOOK", align: "right", dropped: 1 },
  { head: "RESULT", least: 20 },
];

function changedText(states: StateCounts | undefined): string {
  if (!states) return "";
  return states.wouldChange > 0 ? `${states.wouldChange} would change` : `${states.changed} changed`;
}

export function renderMinion(style: Style, report: Report, minion: Minion, tellsRecovered: boolean): string[] {
  const runs = report.jobs.flatMap((job) =>
    job.minions.filter(({ id }) => id === minion.id).map((row) => ({ job, row })),
  );
  const entries: { time: Time | null; cells: string[] }[] = [
    ...runs.map(({ job, row: { status, cause, seconds, states } }) => ({
      time: job.start,
      cells: [jobTitle(job), job.jid ?? "", duration(seconds), statusText(style, status, cause ?? changedText(states))],
    })),
    ...(minion.history ?? []).map(({ time, text }) => ({ time, cells: [style.color.dim(text)] })),
  ];
  if (entries.every(({ time }) => time !== null))
    entries.sort((a, b) => ((a.time as string) < (b.time as string) ? -1 : 1));
  const shown = entries.slice(-style.most(MOST_ROWS));
  const clock = style.clockFor(shown.map(({ time }) => time));
  const lastSeen = minion.lastSeen
    ? `last sign of life ${style.dateTime(minion.lastSeen)} ${style.zoneName}`
    : "the input does not show when it was last alive";
  const { highstate } = minion;
  const facts = [
    ...(minion.release ? [`Salt ${minion.release}`] : []),
    lastSeen,
    count(minion.starts, "start"),
    count(minion.signIns, "sign-in"),
    count(minion.refreshes, "cache refresh", "cache refreshes"),
  ];
  return sections(
    [
      ...style.hang("", minion.id, style.color.bold),
      ...style.aside(facts.join(" · ")),
      countsText(style, minion.counts) || "no jobs",
      ...(highstate
        ? [
            style.cut(
              `last highstate ${[style.dateTime(highstate.time), highstateText(style, highstate)].join(" ").trim()}`,
              style.width,
            ),
          ]
        : []),
      ...caveatLines(style, report),
    ],
    [
      ...(shown.length < entries.length
        ? style.aside(
            `${count(entries.length - shown.length, "earlier row")}; --all shows them, and --since narrows them.`,
            "  ",
          )
        : []),
      ...table(
        style,
        COLUMNS,
        shown.map(({ time, cells }) => [clock(time), ...cells]),
        "  ",
      ),
    ],
    statesLines(style, minion.states),
    changesSection(style, report.changes, false),
    dataLines(
      style,
      runs.map(({ job, row }) => [job.key, row.data]),
    ),
    openFirstSection(style, report, tellsRecovered),
    footerLines(style, report),
  );
}
