import { TRACEBACK } from "../../../salt/errors/traceback.js";
import { EXCEPTION, LANDMARKS } from "../../text/landmarks.js";
import type { Kind } from "../kind.js";
import { errorText } from "./error-text.js";
import { beginsOutput } from "./output-layout.js";

const FRAME = new RegExp(`^${LANDMARKS.frame}`);
const RAISED = new RegExp(`^\`?${EXCEPTION}`);
const CHAINED = /^(?:During handling of|The above exception|; line \d)/;

/** A traceback outside any log or return, with the exceptions that are chained to it. Its top may be lost. */
export const traceback: Kind = (first, { looseErrors }) => {
  // One whose line breaks are spelt out is a single line of plain text.
  if (first.words.includes(`${TRACEBACK}:\\n`)) return undefined;
  if (!first.words.slice(0, 4000).includes(TRACEBACK) && !FRAME.test(first.words)) return undefined;
  let hasRaised = false;
  const fits = errorText(first, (line) => {
    const { words, indent, next } = line;
    if (words.includes(TRACEBACK) && !hasRaised) return false;
    if (CHAINED.test(words) || FRAME.test(words)) hasRaised = false;
    // An exception's message may go on, as YAML's does, in lines that say where.
    else if (hasRaised) return indent <= first.indent && ![words, next?.words].some((each) => each?.startsWith('in "'));
    else hasRaised = RAISED.test(words);
    return beginsOutput(line);
  });
  return { kind: "traceback", fits, read: (lines) => looseErrors.readTraceback(lines) };
};
