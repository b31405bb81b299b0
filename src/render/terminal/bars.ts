import { count } from "../../diagnose/phrases.js";
import { byStatus, isHealthy } from "../../report/rows.js";
import type { Job, JobMinion } from "../../report/types.js";
import { duration } from "../wording.js";
import { statusText } from "./jobs.js";
import type { Style } from "./style.js";
import { table } from "./table.js";

const MOST_BARS = 25;

function barOf(style: Style, { status, seconds, sent = 0, progress }: JobMinion, span: number, width: number): string {
  const before = Math.min(width - 1, Math.max(0, Math.round((sent / span) * width)));
  const cellsUntil = (time: number): number => Math.max(1, Math.min(width, Math.round((time / span) * width)) - before);
  const draw = (bar: string): string => " ".repeat(before) + style.status(status)(bar);
  if (seconds !== null) return draw("█".repeat(cellsUntil(sent + seconds)));
  if (status !== "silent" && status !== "running" && status !== "pending") return "";
  const worked = progress?.seconds.at(-1);
  const done = worked === undefined ? 0 : cellsUntil(worked);
  return draw("▒".repeat(done) + (status === "running" ? "░" : "·").repeat(width - before - done));
}

function resultOf(style: Style, { status, cause, progress, states, trimmed }: JobMinion): string {
  const detail =
    cause ??
    (states
      ? `${states.changed} changed`
      : progress && status !== "succeeded"
        ? `${progress.done}/${progress.of ?? "?"}`
        : trimmed
          ? "trimmed"
          : "");
  return statusText(style, status, detail);
}

/** A bar for each minion: those in trouble first, then the slowest. */
export function barLines(style: Style, job: Job): string[] {
  const sorted = job.minions.toSorted((a, b) => byStatus(a, b) || (b.seconds ?? 0) - (a.seconds ?? 0));
  const room = style.most(MOST_BARS);
  // However many are in trouble, the slowest of the others keep some rows.
  const healthy = sorted.filter(({ status }) => isHealthy(status));
  const troubled = sorted.slice(0, Math.min(sorted.length - healthy.length, room - Math.min(healthy.length, 5)));
  const shown = [...troubled, ...healthy.slice(0, room - troubled.length)];
  const span = job.minions.reduce(
    (latest, { sent = 0, progress }) => Math.max(latest, sent, progress?.seconds.at(-1) ?? 0),
    Math.max(job.seconds ?? 0, job.probes.at(-1)?.seconds ?? 0, 0.001),
  );
  const idWidth = shown.reduce((widest, { id }) => Math.max(widest, Math.min(id.length, 40)), 6);
  const width = Math.max(8, Math.min(40, style.width - idWidth - 40));
  const isTimed = job.seconds !== null || job.probes.some(({ seconds }) => seconds !== null);
  const rows = shown.map((row) => [
    row.id,
    isTimed ? barOf(style, row, span, width) : "",
    duration(row.seconds),
    resultOf(style, row),
  ]);
  const columns = [
    { head: "MINION", least: 16 },
    { head: `0${duration(span).padStart(width - 1)}`, dropped: 1 },
    { head: "TOOK", align: "right" as const },
    { head: "RESULT", least: 12 },
  ];
  const median = healthy[healthy.length >> 1]?.seconds;
  const hint = `${count(sorted.length - shown.length, "more minion")}${median ? `; the median return took ${duration(median)}` : ""}. --all shows each; --minion GLOB and --status narrow them.`;
  return [...table(style, columns, rows, "  "), ...(sorted.length > shown.length ? style.aside(hint, "  ") : [])];
}
