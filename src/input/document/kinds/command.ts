import { findReason } from "../../../salt/reasons/match.js";
import { maskSecrets } from "../../../salt/secrets.js";
import { splitCommand } from "../../../salt/shell.js";
import { typedCommand } from "../../terminal/command.js";
import { beginsWithProgram, promptOf } from "../../terminal/prompt.js";
import type { Line } from "../../text/line.js";
import type { Kind } from "../kind.js";

const LONGEST_COMMAND = 100_000;
const MOST_LINES = 30;
const IN_PROSE = /`((?:sudo )?salt[^`]{1,1000})`/;

/** A command goes on after a backslash, and inside a quote that a later line closes. */
function wholeCommand(first: Line, start: string): { text: string; more: Line[] } {
  let text = start;
  const more: Line[] = [];
  for (let line = first.next; line && !line.isAfterPause && more.length < MOST_LINES; line = line.next) {
    if (!text.endsWith("\\") && splitCommand(text)) break;
    text = text.endsWith("\\") ? text.slice(0, -1) + line.words : `${text} ${line.words}`;
    more.push(line);
  }
  return splitCommand(text) ? { text, more } : { text: start, more: [] };
}

/** A typed command, or a line of prose that names one of Salt's. */
export const command: Kind = (first, { fence, source, speaker, runs, looseErrors }) => {
  const isBare = beginsWithProgram(first.words) && (fence !== undefined || /^(?:sudo )?cat \S+$/.test(first.words));
  const isSurely = first.isBoundary || isBare;
  if (first.text.length > LONGEST_COMMAND || !(isSurely || first.text.includes("salt"))) return undefined;
  const prompt = promptOf(first.text) ?? "";
  const mentioned = prompt || first.indent >= 4 ? undefined : IN_PROSE.exec(first.text)?.[1];
  const start = mentioned ?? first.text.slice(prompt.length);
  const { text, more } = prompt || start.endsWith("\\") ? wholeCommand(first, start) : { text: start, more: [] };
  const typed = typedCommand(prompt, text);
  if (!typed.call && !isSurely) return undefined;
  // Some of Salt's errors name a command, which nobody typed.
  if (!prompt && findReason({ words: first.text, message: first.text }, maskSecrets)?.from) return undefined;
  return {
    kind: mentioned ? "prose" : "command",
    command: typed,
    fits: (line) => more.some((each) => each === line),
    read(lines) {
      if (typed.call && !mentioned) source.asksAboutSalt = true;
      speaker.noteText(first, prompt !== "");
      runs.begin(typed, first);
      if (mentioned) looseErrors.read(lines, true);
    },
  };
};
