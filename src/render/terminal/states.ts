import type { StateCounts } from "../../report/types.js";
import { duration, statesText } from "../wording.js";
import type { Style } from "./style.js";
import { table } from "./table.js";

export function statesLines(style: Style, states: StateCounts | undefined): string[] {
  if (!states || states.succeeded + states.failed + states.wouldChange === 0) return [];
  const rows = states.slowest.map(({ id, sls, seconds }) => [duration(seconds), id, sls ?? ""]);
  const columns = [
    { head: "TOOK", align: "right" as const },
    { head: "SLOWEST STATES", least: 16 },
    { head: "SLS", least: 10 },
  ];
  return [...style.hang(`${style.color.bold("States:")} `, statesText(states)), ...table(style, columns, rows, "  ")];
}
