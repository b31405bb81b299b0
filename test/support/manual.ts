import { createProgram } from "../../src/cli/program.js";
import { optionsOf, sharedOptionsNote, topicOf } from "../../src/cli/usage/topic.js";
import { RULE_GROUPS } from "../../src/diagnose/catalog.js";
import { explanationOf } from "../../src/diagnose/explanation.js";
import { codeBlock, escapeMarkdown } from "../../src/render/markdown.js";
import { FAULTS } from "../../src/render/wording.js";
import { KNOWN_FAULT_GROUPS, KNOWN_FAULTS } from "../../src/salt/known-faults/catalog.js";
import { issueAddress, releasesOf } from "../../src/salt/known-faults/known-fault.js";
import { REASON_GROUPS } from "../../src/salt/reasons/catalog.js";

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

function reasonSection(reason) {
  const step = ({ command, note }) => `- ${command ? `\`${command}\`: ` : ""}${escapeMarkdown(note)}`;
  const list = (heading, steps) => (steps.length > 0 ? [`${heading}:\n\n${steps.map(step).join("\n")}`] : []);
  const { fault, summary, releases, why, example, suspects, check, fix } = explanationOf(reason);
  const facts = [FAULTS[fault], releases && `releases: ${releases}`].filter(Boolean).join("; ");
  return [
    `## ${reason.name}`,
    `${escapeMarkdown(`${summary} ${why}`)}${facts ? ` (${facts})` : ""}`,
    ...(example ? [codeBlock(example.split("\n"), "text")] : []),
    ...list("Check", check),
    ...suspects.flatMap((each) => list(`If ${escapeMarkdown(each.title)}`, [...each.check, ...each.fix])),
    ...list(suspects.length > 0 ? "Afterwards" : "Fix", fix),
  ].join("\n\n");
}

const pageOf = (...parts) => `${parts.join("\n\n")}\n`;

function knownFaultsPage() {
  const row = (fault) => [
    `\`${fault.name}\``,
    escapeMarkdown(fault.title),
    releasesOf(fault),
    escapeMarkdown(fault.workaround ?? ""),
    `[${fault.issue}](${issueAddress(fault)})`,
  ];
  return pageOf(
    "# Known faults",
    "<!-- Made from src/salt/known-faults by `npm run docs`. -->",
    `These are the ${KNOWN_FAULTS.length} faults of Salt that saltscope knows. [Faults in Salt](../releases.md#faults-in-salt) says how they are weighed, and where they come from. \`saltscope explain NAME\` also shows how one reads.`,
    ...KNOWN_FAULT_GROUPS.flatMap(({ subject, faults }) => [
      `## ${subject}`,
      table(["name", "what goes wrong", "releases", "way around", "issue"], faults.map(row)),
    ]),
  );
}

/** The index of reasons, a page for each subject and one for known faults, by their paths under `docs/`. */
export function reasonPages() {
  const made = "<!-- Made from src/salt/reasons by `npm run docs`. -->";
  const pathOf = (subject) => `reasons/${subject.toLowerCase().replaceAll("'", "").replace(/\W+/g, "-")}.md`;
  const index = pageOf(
    "# Reasons",
    made,
    "A finding's [code](findings.md) says what happened, and its reason says why. `saltscope explain REASON` prints the same texts. In a report, the words in capitals are filled in where the input shows them. The tests [try the advice](contributing.md#trying-the-advice) on real Salt: most of the Salt commands, and the fixes of the common reasons. The other remedies follow from Salt's source and manuals.",
    "Bugs in particular releases of Salt are listed under [Known faults](reasons/known-faults.md).",
    table(
      ["subject", "reasons"],
      REASON_GROUPS.map(({ subject, reasons }) => [
        `[${subject}](${pathOf(subject)})`,
        reasons.map(({ name }) => `[${name}](${pathOf(subject)}#${name})`).join(", "),
      ]),
    ),
  );
  const pages = REASON_GROUPS.map(({ subject, reasons }) => [
    pathOf(subject),
    pageOf(`# ${subject}`, made, "One subject of the [reasons](../reasons.md).", ...reasons.map(reasonSection)),
  ]);
  return new Map([["reasons.md", index], ["reasons/known-faults.md", knownFaultsPage()], ...pages]);
}

export function commandsPage() {
  const program = topicOf(createProgram("", () => {}));
  const optionTable = (options) =>
    table(
      ["option", "does"],
      options.map(({ term, text }) => [`\`${term}\``, escapeMarkdown(text)]),
    );
  const exampleBlock = ({ examples }) =>
    codeBlock(
      examples.flatMap(({ line, purpose }) => [`# ${purpose}`, line]),
      "sh",
    );
  const section = (command) => {
    const own = optionsOf(command).filter(({ isShared }) => !isShared);
    return [
      `## ${command.name}`,
      `\`${command.usage}\``,
      escapeMarkdown(command.about),
      exampleBlock(command),
      own.length > 0 && optionTable(own),
      escapeMarkdown(sharedOptionsNote(program, command) ?? ""),
    ].filter(Boolean);
  };
  return `${[
    "# Commands",
    "<!-- Made from src/cli by `npm run docs`. -->",
    table(
      ["command", "use it to"],
      [["none", program.summary], ...program.commands.map(({ name, summary }) => [`[\`${name}\`](#${name})`, summary])],
    ),
    `\`${program.usage}\``,
    `The files are ${program.arguments[0].text}. \`saltscope help COMMAND\` and the man page say the same as this page. [Reports](reports.md) explains the formats and the exit status.`,
    exampleBlock(program),
    ...program.commands.flatMap(section),
    "## Shared options",
    "An option that takes a list may be repeated, or given values with commas between them.",
    ...program.groups.flatMap(({ heading, note, options }) => [
      `### ${heading}`,
      ...(note ? [note] : []),
      optionTable(options),
    ]),
  ].join("\n\n")}\n`;
}
