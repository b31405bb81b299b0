import { count, someOf } from "../../diagnose/phrases.js";
import { stalenessIn } from "../../report/summary.js";
import type { Report } from "../../report/types.js";
import { groupBy } from "../../salt/values.js";
import { inputText } from "../wording.js";
import type { Style } from "./style.js";

const MOST_PROBLEMS = 5;

export function verdictLines(style: Style, { summary }: Report): string[] {
  const { bold, green } = style.color;
  const { verdict, extent, headline, from, to } = summary;
  const text = from && to ? `${extent} (${style.span(from, to)} ${style.zoneName}): ${headline}` : verdict;
  return style.hang("", text, summary.assessment === "healthy" ? (line) => bold(green(line)) : bold);
}

/** What a headline would warn of, for the views that have none. */
export function caveatLines(style: Style, { summary, findings }: Report): string[] {
  // The summary counts the recovered findings whether they are listed or --open leaves them out.
  const leftOut = findings.some(({ recovered }) => recovered) ? 0 : (summary.recovered ?? 0);
  return [
    ...stalenessIn(summary).map((text) => `Note that ${text}.`),
    ...(leftOut > 0
      ? [
          `--open leaves out ${count(leftOut, "recovered finding")}, and the rows that belong to ${leftOut > 1 ? "them" : "it"}.`,
        ]
      : []),
  ].flatMap((text) => style.hang("", text, style.color.yellow));
}

/** What was hidden, what could not be read, and what was. */
export function footerLines(style: Style, { input, ignored, notes, summary }: Report): string[] {
  const problems = input.problems.slice(0, style.most(MOST_PROBLEMS));
  const unlisted = input.problemCount - problems.length;
  // The headline may only count these.
  const unread = (input.omissions ?? []).filter(
    ({ file }) => !summary.verdict.includes(file) && !problems.some((each) => each.file === file),
  );
  const unreadLines = [...groupBy(unread, ({ why }) => why)].map(
    ([why, files]) =>
      `Not read (${why}): ${someOf(
        files.map(({ file }) => file),
        style.most(MOST_PROBLEMS),
      )}`,
  );
  const ignoredLines = ignored.flatMap(({ entry, reason, until, count: hidden, expired }) => {
    const what = `${entry}${reason ? ` (${reason})` : ""}`;
    return expired
      ? [
          `The entry that ignored ${what} ended on ${until}${hidden > 0 ? `; until then it applied ${count(hidden, "time")}` : ""}.`,
        ]
      : hidden > 0
        ? [`Ignored ${what}: ${count(hidden, "time")}${until ? `, until ${until}` : ""}.`]
        : [];
  });
  return [
    ...problems.flatMap(({ file, line, message }) =>
      style.hang("", `${file}${line === null ? "" : `:${line}`}: ${message}`, style.color.yellow, 2),
    ),
    ...unreadLines.flatMap((line) => style.hang("", line, style.color.yellow, 2)),
    ...(unlisted > 0
      ? style.aside(`And ${count(unlisted, "more place")} that could not be read; --all lists up to 1,000.`)
      : []),
    ...[...ignoredLines, ...notes].flatMap((note) => style.aside(note)),
    ...style.aside(`${inputText(input)}${input.from === null ? "" : ` Times are ${style.zoneName}.`}`),
  ];
}
