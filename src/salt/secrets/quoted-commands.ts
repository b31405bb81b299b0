/** The ways in which Salt, Python and the shells quote a command line in a message. Each has it as its last group. */
const QUOTATIONS = [
  /\b[Cc]ommand:? u?(['"`])([^\0]{1,4000}?)\1(?= (?:run\b|failed|returned|timed out|would have|with the context|in directory|as user))/g,
  /\b[Cc]ommand:? (?:u?['"](?=\[))?(\[u?['"][^\n]{1,4000}?['"]\])/g,
  /\b[Cc]ommand:? u?(['"`])(?!\[)((?:(?!\1)[^\n]){1,4000})\1(?=[.,:;)]|$)/gm,
  /\bExecuting command (?!['"[])([^\n]{1,4000}?) (?:in directory|as user) /g,
  /^(?:.{0,200}?(?:stdout|stderr|output|ERROR): )?\s{0,40}(.{1,4000}) : Timed out after /gm,
  /: line \d{1,6}: `(.{1,4000})'$/gm,
  // The compiler calls a state by its name, which for a command is its command line.
  /\] in state \[([^\n]{1,4000}?)\] in SLS \[/g,
  /'NAME': '([^\n]{1,4000}?)'\}/g,
  // A shell's trace, or PowerShell's copy of the line that failed.
  /^(?:\s{0,40}|.{0,200}?\bstderr: )\+{1,4} (?![A-Za-z]+ +: |[ ~]+$)(.{1,4000})$/gm,
];
const QUOTES_COMMAND = /ommand|in state \[|'NAME'|Timed out after|: `|\+ /;

/** The command lines that a message quotes. */
export function commandsIn(text: string): string[] {
  if (!QUOTES_COMMAND.test(text)) return [];
  const quotations = QUOTATIONS.filter(({ source }) => !source.includes("Timed") || text.includes(" : Timed out"));
  const commands = quotations.flatMap((pattern) => [...text.matchAll(pattern)].map((match) => match.at(-1) ?? ""));
  return [...new Set(commands)].filter((command) => /[\s=]/.test(command));
}

/** A state's ID or name, which may be a title or a command, and a line of an SLS or after a prompt. */
const POSSIBLE =
  /(?:requisite failed: |[Cc]onflicting ID (?:is )?|\b(?:[Ss]tate|ID) ['[]|\b(?:ID|[Nn]ame|unless|onlyif|check_cmd|cmd): |^\S{0,100}[$#] |^PS \S{1,200}> )(.{1,2000})/gm;

/** The stretches of a text that may be command lines. Only what looks like a password is taken out of them. */
export const possibleCommandsIn = (text: string): string[] =>
  [...text.matchAll(POSSIBLE)].flatMap(([, line = ""]) => (/\s/.test(line) ? line : []));
