import type { GuidedCommand } from "./definition.js";

const sharedStart = (a: string, b: string): number => [...`${a} `].findIndex((char, at) => char !== b[at]);

/** The name that a mistyped word was meant to be, if one begins as it does. */
export function nearestTo(word: string, names: string[]): string | undefined {
  return names
    .filter((name) => sharedStart(word, name) >= 3)
    .sort((a, b) => sharedStart(word, b) - sharedStart(word, a))[0];
}

function adviceOn(message: string, command: GuidedCommand): string | undefined {
  const stranger = /^unknown option '([^'=]*)/.exec(message)?.[1];
  const owners = (command.parent ?? command).commands.filter(({ options }) =>
    options.some(({ long }) => long === stranger),
  );
  if (owners.length > 0) return `it belongs after ${owners.map((owner) => `"saltscope ${owner.name()}"`).join(" or ")}`;
  const example = command.guide.examples[0].line;
  const runsAnother = command.registeredArguments.some(({ offer }) => offer?.isCommandLine);
  if (stranger && runsAnother && !process.argv.includes("--")) return `put -- before the command, as in: ${example}`;
  if (message.startsWith("missing required argument")) return `for example: ${example}`;
  return undefined;
}

/** Turns a complaint of commander's into one line that says what to do. */
export function mendMistake(complaint: string, command: GuidedCommand): string {
  const [message = "", suggestion] = complaint
    .replace(/^error: /, "")
    .trimEnd()
    .split(/\n\(Did (.*)\)$/);
  // A parser of values has given its own advice.
  if (/ is invalid\b/.test(message)) return message.replace(/^command-argument /, "");
  const help = `see "saltscope ${command.parent ? `help ${command.name()}` : "--help"}"`;
  return `${message.replace(/\.$/, "").replace(". Expected", ": expected")}; ${adviceOn(message, command) ?? (suggestion ? `did ${suggestion}` : help)}`;
}
