import { count } from "../../diagnose/phrases.js";
import type { Report } from "../../report/types.js";
import { findingsSection } from "./findings.js";
import { footerLines, verdictLines } from "./footer.js";
import { bounded } from "./stats.js";
import { type Style, sections } from "./style.js";

const isOfReactor = ({ code, reason }: Report["findings"][number]): boolean =>
  code === "reaction-missing" || code === "job-loop" || reason?.startsWith("reactor-") === true;

export function renderReactors(style: Style, report: Report): string[] {
  const { configured = [], unmatched = [], dropped = 0 } = report.reactors ?? {};
  const numbers = ["MATCHED", "RAN", "FAILED", "ERRORS"].map((head) => ({ head, align: "right" as const }));
  const legend =
    configured.length > 0
      ? "RAN and FAILED count jobs, whose link to an event is inferred. ERRORS are those in the master's log. A ? needs the reactor's file, or more of a tag than is kept."
      : "The input configures no reactor. Add the master's /etc/salt and its reactor files, or use --master-root.";
  return sections(
    verdictLines(style, report),
    [
      ...bounded(
        style,
        [{ head: "TAG", least: 16 }, { head: "FILE", least: 16 }, ...numbers],
        configured.map(({ tag, file, matched, ran, failed, errors }) => [
          tag,
          file,
          ...[matched, ran, failed, errors].map((each) => `${each ?? "?"}`),
        ]),
      ),
      ...style.aside(legend),
    ],
    bounded(
      style,
      [
        { head: configured.length > 0 ? "NOTHING REACTS TO" : "CUSTOM TAG", least: 20 },
        { head: "EVENTS", align: "right" },
        { head: "KEYS", least: 16 },
      ],
      unmatched.map(({ tag, events, keys }) => [tag, `${events}`, keys.join(", ")]),
    ),
    dropped > 0 ? style.aside(`These counts leave out the oldest ${count(dropped, "custom event")}.`) : [],
    findingsSection(style, { ...report, findings: report.findings.filter(isOfReactor) }),
    footerLines(style, report),
  );
}
