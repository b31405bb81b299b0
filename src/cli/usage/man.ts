import { RULE_GROUPS } from "../../diagnose/catalog.js";
import { EXIT } from "../errors.js";
import type { Example } from "./definition.js";
import { type OptionTopic, optionsOf, sharedOptionsNote, type Topic } from "./topic.js";

const ENVIRONMENT: [name: string, meaning: string][] = [
  ["NO_COLOR", "If set, there is no colour, unless --color always is given."],
  ["FORCE_COLOR", "If set to anything but 0, there is colour in a pipe too."],
  ["COLUMNS", "The width at which to wrap a report that does not go to a terminal."],
];

/** roff would print its own quotes, hyphens and tilde as typographic ones, which a shell does not take. */
const ESCAPES: Record<string, string> = {
  "\\": "\\e",
  "-": "\\-",
  "'": "\\(aq",
  '"': "\\(dq",
  "~": "\\(ti",
  "^": "\\(ha",
};

const text = (plain: string): string =>
  plain.replace(/[\\\-'"~^]/g, (char) => ESCAPES[char] ?? char).replace(/^\./, "\\&.");
const sentence = (plain: string): string => `${plain.charAt(0).toUpperCase()}${plain.slice(1)}.`;

/** What is typed as it stands is bold, and what stands for a value is italic. */
const syntax = (plain: string): string =>
  plain.replace(/<([^>]+)>|\[([^\]]+)\]|[^\s,]+/g, (word, needed?: string, optional?: string) =>
    needed ? `\\fI${text(needed)}\\fR` : optional ? `[\\fI${text(optional)}\\fR]` : `\\fB${text(word)}\\fR`,
  );

const item = (term: string, meaning: string): string[] => [".TP", term, text(meaning)];
const optionItem = (option: OptionTopic): string[] => item(syntax(option.term), sentence(option.text));
const argumentItems = (args: Topic["arguments"]): string[] =>
  args.flatMap(({ name, text: meaning }) => item(syntax(`<${name}>`), sentence(meaning)));
const exitItems = ({ exits }: Topic): string[] =>
  exits.flatMap(([status, meaning]) => [".TP 4", `${status}`, text(meaning)]);

const exampleLines = (examples: Example[]): string[] =>
  examples.flatMap(({ line, purpose }) => [".PP", ".nf", text(`# ${purpose}`), `\\fB${text(line)}\\fR`, ".fi"]);

function commandLines(program: Topic, command: Topic): string[] {
  const own = optionsOf(command).filter(({ isShared }) => !isShared);
  const note = sharedOptionsNote(program, command);
  const isGate = command.exits.some(([status]) => status === EXIT.unfinished);
  return [
    `.SS "${text(command.usage)}"`,
    text(command.about),
    ...argumentItems(command.arguments.filter(({ name }) => name !== program.arguments[0]?.name)),
    ...own.flatMap(optionItem),
    ...(note ? [".PP", text(note)] : []),
    ...(isGate ? [".PP", "Exit status:", ...exitItems(command)] : []),
    ...exampleLines(command.examples),
  ];
}

export function renderMan(program: Topic, version: string): string[] {
  return [
    `.TH SALTSCOPE 1 "" "saltscope ${text(version)}" "User Commands"`,
    // An option that is hyphenated at the end of a line cannot be searched for.
    ".nr HY 0",
    ".nh",
    ".ds AD l",
    ".ad l",
    ".SH NAME",
    "saltscope \\- say which Salt minions stayed silent or failed, and why",
    ".SH SYNOPSIS",
    syntax(program.usage),
    ".SH DESCRIPTION",
    text(program.about),
    ".PP",
    "With no command it prints a headline, then the findings, worst first, and then the jobs.",
    ...argumentItems(program.arguments),
    ".SH EXAMPLES",
    ...exampleLines(program.examples).slice(1),
    ".SH COMMANDS",
    ...program.commands.flatMap((command) => commandLines(program, command)),
    ".SH OPTIONS",
    "The commands share these. One that takes a list may be repeated, or given values with commas between them.",
    ...program.groups.flatMap(({ heading, note, options }) => [
      `.SS "${text(heading)} options"`,
      ...(note ? [text(note)] : []),
      ...options.flatMap(optionItem),
    ]),
    ".SH FINDINGS",
    `Each finding has one of these codes. ${syntax("saltscope explain <code>")} tells more.`,
    ...RULE_GROUPS.flatMap(({ heading, rules }) => [
      `.SS "${text(heading)}"`,
      ...rules.flatMap(({ code, summary }) => item(syntax(code), summary)),
    ]),
    '.SH "EXIT STATUS"',
    ...exitItems(program),
    ".SH ENVIRONMENT",
    ...ENVIRONMENT.flatMap(([name, meaning]) => item(syntax(name), meaning)),
    '.SH "SEE ALSO"',
    "\\fBsalt\\fR(1), \\fBsalt\\-run\\fR(1), \\fBsalt\\-key\\fR(1)",
    ".PP",
    "The whole manual is in the folder \\fIdocs\\fR of the package.",
  ];
}
