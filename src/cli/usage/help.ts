import { type Style, sections } from "../../render/terminal/style.js";
import type { Example } from "./definition.js";
import { optionsOf, type Topic } from "./topic.js";

type Row = [term: string, text: string];

const widestOf = (terms: string[]): number => Math.max(...terms.map(({ length }) => length));

function rowLines(style: Style, rows: Row[], width = widestOf(rows.map(([term]) => term))): string[] {
  return rows.flatMap(([term, text]) => style.hang(`  ${term.padEnd(width)}  `, text));
}

/** An example is never broken, and its purpose is a comment, so that it can be pasted as it stands. */
function exampleLines(style: Style, examples: Example[]): string[] {
  return examples.flatMap(({ line, purpose }) => [...style.hang("  # ", purpose, style.color.dim), `  ${line}`]);
}

function commandLines(style: Style, { summary, commands }: Topic): string[] {
  const rows = commands.map(({ name, arguments: args, summary: text }): Row => {
    const needed = args.filter(({ term }) => term.startsWith("<"));
    return [[name, ...needed.map(({ term, offer }) => (offer.isCommandLine ? `-- ${term}` : term))].join(" "), text];
  });
  return rows.length > 0 ? rowLines(style, [["(no command)", summary], ...rows]) : [];
}

export function renderHelp(style: Style, topic: Topic): string[] {
  const part = (heading: string, lines: string[]): string[] =>
    lines.length > 0 ? [style.color.bold(`${heading}:`), ...lines] : [];
  const width = widestOf(optionsOf(topic).map(({ term }) => term));
  const groups = topic.groups.map(({ heading, note, options }) =>
    part(topic.groups.length > 1 ? `${heading} options` : "Options", [
      ...(note ? style.aside(note, "  ") : []),
      ...rowLines(
        style,
        options.map(({ term, text }) => [term, text]),
        width,
      ),
    ]),
  );
  return sections(
    style.hang(`${style.color.bold("Usage:")} `, topic.usage),
    style.hang("", topic.about),
    part("Commands", commandLines(style, topic)),
    part("Examples", exampleLines(style, topic.examples)),
    part(
      "Arguments",
      rowLines(
        style,
        topic.arguments.map(({ name, text }) => [name, text]),
      ),
    ),
    ...groups,
    part(
      "Exit status",
      rowLines(
        style,
        topic.exits.map(([status, meaning]) => [`${status}`, meaning]),
      ),
    ),
    topic.commands.length > 0
      ? style.hang("", `"saltscope help COMMAND" shows a command's own options and examples.`)
      : [],
  );
}
