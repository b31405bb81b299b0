import type { AnalysisOptions } from "../../analysis.js";
import { renderGithub } from "../../render/github.js";
import { renderIds } from "../../render/ids.js";
import { jsonLine, renderJson } from "../../render/json.js";
import type { Style } from "../../render/terminal/style.js";
import type { Change } from "../../report/changes.js";
import type { Report } from "../../report/types.js";
import { EXIT } from "../errors.js";
import { print, printView } from "../output.js";
import type { Settings } from "../settings.js";
import { inWorkspace } from "../workspace.js";

export type View = (style: Style, report: Report) => string[];

/** What the analysis must keep for this format. `listsHealthy` is whether the command's own view shows healthy rows. */
export function needsOf(
  { format = "text", status, showData, onlyProblems }: Settings,
  listsHealthy: boolean,
): AnalysisOptions {
  const include: AnalysisOptions["include"] =
    (format === "json" || format === "html") && !onlyProblems ? ["changes"] : [];
  if (format === "html") return { showsProgress: true, include };
  const asksForHealthy = status?.some((each) => each === "succeeded" || each === "returned") === true;
  return {
    include,
    countsHealthy: !(format === "json" || listsHealthy || asksForHealthy || (showData && format === "ndjson")),
  };
}

async function emptyPage(): Promise<string> {
  const [{ brotliDecompressSync }, packed] = await Promise.all([import("node:zlib"), import("saltscope:page")]);
  return brotliDecompressSync(Buffer.from(packed.default, "base64")).toString();
}

export async function printReport(
  settings: Settings,
  report: Report,
  lastChanges: () => Change[],
  view: View,
): Promise<void> {
  switch (settings.format ?? "text") {
    case "json":
      return print(renderJson(report));
    case "ndjson":
      return print([...lastChanges(), { type: "summary", summary: report.summary, input: report.input }].map(jsonLine));
    case "ids":
      return print([renderIds(report, Boolean(settings.status ?? settings.cause))]);
    case "markdown":
      return print([(await import("../../render/triage.js")).renderTriage(report)]);
    case "github":
      return print([renderGithub(report, inWorkspace)]);
    case "html":
      return print((await import("../../render/html.js")).renderHtml(report, await emptyPage(), settings.tz));
    case "text":
      return printView(settings, report, view);
  }
}

export function exitStatusOf({ summary, ruleErrors }: Report, { failOn }: Settings): number {
  const counted = { error: summary.errors, warning: summary.errors + summary.warnings, never: 0 }[failOn];
  if (counted > 0) return EXIT.findings;
  return ruleErrors ? EXIT.trouble : EXIT.fine;
}
