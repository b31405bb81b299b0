import { count } from "../../diagnose/phrases.js";
import type { Report } from "../../report/types.js";
import { footerLines, verdictLines } from "./footer.js";
import { someJobs } from "./jobs.js";
import { groupsTable } from "./minions.js";
import { openFirstSection } from "./recovered.js";
import { type Style, sections } from "./style.js";

const MOST_JOBS = 20;
const MOST_FIXED = 10;

function baselineLines(style: Style, { findings, fixed }: Report): string[] {
  if (!fixed) return [];
  const fresh = findings.filter(({ change }) => change === "new").length;
  // What has recovered is not ongoing, and counts as fixed only once the input no longer holds it.
  const recovered = findings.filter(({ change, recovered }) => change !== "new" && recovered).length;
  const counts = [
    `${fresh} new`,
    `${findings.length - fresh - recovered} ongoing`,
    ...(recovered > 0 ? [`${recovered} recovered`] : []),
    `${fixed.length} fixed`,
  ];
  const shown = fixed.slice(0, style.most(MOST_FIXED));
  return [
    ...style.hang("", `Since the baseline: ${counts.join(", ")}`),
    ...shown.flatMap(({ code, title, verified }) =>
      style.hang(
        `${style.color.green(`fixed[${code}]`)} `,
        verified ? title : `${title} (it has not come back, but nothing shows that it works now)`,
        undefined,
        2,
      ),
    ),
    ...(fixed.length > shown.length
      ? style.aside(`${count(fixed.length - shown.length, "more", "more")} fixed; --all lists them.`)
      : []),
  ];
}

/** The verdict in a line, then the open findings, worst first, then those that are over, then the jobs. */
export function renderOverview(style: Style, report: Report, tellsRecovered = false): string[] {
  return sections(
    verdictLines(style, report),
    baselineLines(style, report),
    openFirstSection(style, report, tellsRecovered),
    groupsTable(style, report),
    someJobs(style, report, MOST_JOBS, false),
    footerLines(style, report),
  );
}
