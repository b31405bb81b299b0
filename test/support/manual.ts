import { createProgram } from "../../src/cli/program.js";
import { RULE_GROUPS } from "../../src/diagnose/catalog.js";
import { explanationOf } from "../../src/diagnose/reason-advice.js";
import { codeBlock, escapeMarkdown } from "../../src/render/markdown.js";
import { FAULTS } from "../../src/render/wording.js";
import { REASON_GROUPS } from "../../src/salt/reasons/catalog.js";
import { groupBy } from "../../src/salt/values.js";

const table = (head, rows) =>
  [head, head.map(() => "---"), ...rows]
    .map((row) => `| ${row.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");

export function findingsPage() {
  const rules = RULE_GROUPS.flatMap((group) => group.rules);
  const section = ({ code, summary, meaning, detection, remedy }) =>
    `### ${code}\n\n${summary} ${meaning}\n\n**Detected when.** ${detection}\n\n**What to do.** ${remedy}`;
  return `${[
    "# Findings",
    "<!-- Made from src/diagnose/rules by `npm run docs`. -->",
    "`saltscope explain CODE` prints the same texts. [Verdicts](verdicts.md) says when a minion counts as silent, and in which order the causes are tried.",
    table(
      ["code", "severity", "means"],
      rules.map(({ code, severity, summary }) => [`[\`${code}\`](#${code})`, severity, summary]),
    ),
    ...RULE_GROUPS.flatMap(({ heading, rules: group }) => [`## ${heading}`, ...group.map(section)]),
  ].join("\n\n")}\n`;
}

export function reasonsPage() {
  const step = ({ command, note }) => `- ${command ? `\`${command}\`: ` : ""}${escapeMarkdown(note)}`;
  const section = (each) => {
    const { reason, fault, summary, releases, why, example, check, fix } = explanationOf(each);
    const facts = [FAULTS[fault], releases && `releases: ${releases}`].filter(Boolean).join("; ");
    return [
      `### ${reason}`,
      `${escapeMarkdown(`${summary} ${why}`)}${facts ? ` (${facts})` : ""}`,
      ...(example ? [codeBlock(example.split("\n"), "text")] : []),
      `Check:\n\n${check.map(step).join("\n")}`,
      `Fix:\n\n${fix.map(step).join("\n")}`,
    ].join("\n\n");
  };
  const links = (reasons) => reasons.map(({ name }) => `[${name}](#${name})`).join(", ");
  return `${[
    "# Reasons",
    "<!-- Made from src/salt/reasons by `npm run docs`. -->",
    "A finding's [code](findings.md) says what happened, and its reason says why. `saltscope explain REASON` prints the same texts. In a report, the words in capitals are filled in where the input shows them. The remedies follow from Salt's source and manuals, and few have been tried on a broken host.",
    table(
      ["subject", "reasons"],
      REASON_GROUPS.map(({ subject, reasons }) => [subject, links(reasons)]),
    ),
    ...REASON_GROUPS.flatMap(({ subject, reasons }) => [`## ${subject}`, ...reasons.map(section)]),
  ].join("\n\n")}\n`;
}

function optionRows(options) {
  const extra = ({ argChoices, defaultValue, defaultValueDescription, presetArg }) =>
    [
      argChoices && `: ${argChoices.map((choice) => `\`${choice}\``).join(", ")}`,
      (defaultValue ?? presetArg) && ` (default: ${defaultValueDescription ?? defaultValue ?? presetArg})`,
    ]
      .filter(Boolean)
      .join("");
  return options.map((option) => [`\`${option.flags}\``, option.description + extra(option)]);
}

export function commandsPage() {
  const program = createProgram("", () => {});
  const usage = (command) => `\`saltscope ${command.name()} ${command.usage().replace("[options] ", "")}\``;
  const shared = groupBy(
    program.options.filter((option) => option.helpGroupHeading),
    (option) => option.helpGroupHeading,
  );
  return `${[
    "# Commands",
    "<!-- Made from src/cli by `npm run docs`. -->",
    table(
      ["command", "shows"],
      [
        ["`saltscope [files...]`", "the verdict in a line, then findings, worst first, then the jobs"],
        ...program.commands.map((command) => [usage(command), command.description()]),
      ],
    ),
    "Files may be captures, logs, pastes, folders or a job cache. With `-`, or with none, standard input is read. An option that takes several values may be repeated, or given a list with commas. [Reports](reports.md) explains the formats and the exit status.",
    "## Options of every command",
    ...[...shared].flatMap(([heading, options]) => [heading, table(["option", "does"], optionRows(options))]),
    ...program.commands
      .filter(({ options }) => options.length > 0)
      .flatMap((command) => [
        `## Options of \`${command.name()}\``,
        table(["option", "does"], optionRows(command.options)),
      ]),
  ].join("\n\n")}\n`;
}
