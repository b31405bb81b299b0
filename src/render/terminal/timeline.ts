import { count, someOf } from "../../diagnose/phrases.js";
import type { Job, Report, TimelineEntry } from "../../report/types.js";
import { duration, positionText } from "../wording.js";
import type { Style } from "./style.js";
import { type Column, table } from "./table.js";

const MOST_ROWS = 40;
const COLUMNS: Column[] = [
  { head: "TIME", align: "right" },
  { head: "EVENT" },
  { head: "MINION", least: 12 },
  { head: "", least: 20 },
  { head: "", dropped: 1 },
];

/** Between one publish or probe and the next, makes one row of all the steps that are alike. */
function condense(entries: TimelineEntry[]): TimelineEntry[] {
  const groups: TimelineEntry[][] = [];
  let open = new Map<string, TimelineEntry[]>();
  for (const entry of entries) {
    if (entry.minion === null) open = new Map();
    const key = `${entry.kind} ${entry.outcome}`;
    const group = open.get(key) ?? [];
    if (group.length === 0) groups.push(group);
    if (entry.minion !== null) open.set(key, group);
    group.push(entry);
  }
  return groups.map((group) => {
    const [first, last] = [group[0] as TimelineEntry, group.at(-1) as TimelineEntry];
    if (group.length === 1) return first;
    const minions = [...new Set(group.map(({ minion }) => minion ?? ""))];
    const what =
      first.kind === "progress" ? count(group.length, "state") : (first.outcome?.replace("-", " ") ?? first.text);
    return {
      ...first,
      minion: minions.length > 2 ? count(minions.length, "minion") : someOf(minions),
      text: last.seconds === null ? `${what}` : `${what}, until +${duration(last.seconds)}`,
    };
  });
}

export function timelineLines(style: Style, report: Report, { timeline = [] }: Job): string[] {
  const room = style.most(MOST_ROWS);
  const entries = timeline.length > room ? condense(timeline) : timeline;
  const shown = entries.length > room ? [...entries.slice(0, room / 2), ...entries.slice(-room / 2)] : entries;
  const paint = ({ kind, text, outcome }: TimelineEntry): string =>
    outcome === "failed"
      ? style.color.red(text)
      : kind === "gave-up" || kind === "start" || outcome === "unanswered"
        ? style.color.magenta(text)
        : text;
  const rows = shown.map((entry) => [
    entry.seconds === null ? "" : `+${duration(entry.seconds)}`,
    entry.kind,
    entry.minion ?? "",
    paint(entry),
    entry.line === null ? "" : style.color.dim(positionText(entry, report.input)),
  ]);
  if (shown.length < entries.length)
    rows.splice(room / 2, 0, ["", "…", "", style.color.dim(count(entries.length - shown.length, "more row")), ""]);
  const hint =
    entries === timeline
      ? []
      : style.aside(
          `${count(timeline.length, "step")}, grouped; --all shows each, and --minion ID one minion's.`,
          "  ",
        );
  return [...table(style, COLUMNS, rows, "  "), ...hint];
}
