import { findReason } from "../../../salt/reasons/match.js";
import { maskSecrets } from "../../../salt/secrets.js";
import { splitCommand } from "../../../salt/shell.js";
import { parseCommand } from "../../terminal/command.js";
import { beginsWithProgram, promptOf, typedCommand } from "../../terminal/prompt.js";
import type { Kind } from "../kind.js";
import type { Row } from "../row.js";

const LONGEST_COMMAND = 100_000;
const MOST_LINES = 30;
const IN_PROSE = /`((?:sudo )?salt[^`]{1,1000})`/;

/** A command goes on after a backslash, and inside a quote that a later line closes. */
function wholeCommand(first: Row, start: string): { text: string; last: Row } {
  let [text, last] = [start, first];
  for (let count = 0; count < MOST_LINES && (text.endsWith("\\") || !splitCommand(text)); count++) {
    if (!last.next || last.next.isBoundary || last.next.isAfterPause) break;
    last = last.next;
    text = text.endsWith("\\") ? text.slice(0, -1) + last.words : `${text} ${last.words}`;
  }
  return splitCommand(text) ? { text, last } : { text: start, last: first };
}

/** A typed command, or a line of prose that names one of Salt's. */
export const command: Kind = (row, { fence }) => {
  const isBare = beginsWithProgram(row.words) && (fence !== undefined || /^(?:sudo )?cat \S+$/.test(row.words));
  if (row.text.length > LONGEST_COMMAND || !(row.isBoundary || isBare || row.text.includes("salt"))) return undefined;
  const prompt = promptOf(row.text) ?? "";
  const mentioned = prompt || row.indent >= 4 ? undefined : IN_PROSE.exec(row.text)?.[1];
  const start = mentioned ?? row.text.slice(prompt.length);
  const { text, last } = prompt || start.endsWith("\\") ? wholeCommand(row, start) : { text: start, last: row };
  const typed = typedCommand(prompt, text);
  const call = parseCommand(typed);
  if (!call && !row.isBoundary && !isBare) return undefined;
  // Some of Salt's errors name a command, which nobody typed.
  if (!prompt && findReason({ words: row.text, message: row.text }, maskSecrets)?.from) return undefined;
  let isOpen = last !== row;
  return {
    kind: mentioned ? "prose" : "command",
    command: typed,
    call,
    fits(next) {
      const wasOpen = isOpen;
      isOpen &&= next !== last;
      return wasOpen ? "yes" : "no";
    },
    read(rows, { source, speaker, runs, looseErrors }) {
      if (call && !mentioned) source.asksAboutSalt = true;
      speaker.noteText(row, prompt !== "");
      runs.begin(call, row, text);
      if (mentioned) looseErrors.read(rows, true);
    },
  };
};
