import { UNNAMED_MINION } from "../input/observation.js";
import { isProblem } from "../report/rows.js";
import type { Report } from "../report/types.js";
import { compareText } from "../salt/values.js";
import { printable } from "./printable.js";

/** The minions to retry, joined by commas for `salt -L`. Where the user chose rows by a filter, it is those instead. */
export function renderIds(report: Report, isChosen: boolean): string {
  const rows = report.jobs
    .flatMap((job) => job.minions)
    .filter(({ status, ignored }) => !ignored && (isChosen || isProblem(status)));
  // A comma or a space in an id would smuggle another minion, or another word, into the command.
  const ids = [...new Set(rows.map(({ id }) => id))].filter((id) => id !== UNNAMED_MINION && !/[,\s]|^-/.test(id));
  return ids.length === 0 ? "" : `${printable(ids.sort(compareText).join(","))}\n`;
}
