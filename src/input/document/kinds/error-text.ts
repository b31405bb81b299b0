import { EXCEPTION } from "../../text/landmarks.js";
import type { Line } from "../../text/line.js";
import type { Fits } from "../kind.js";

/** What may follow an empty line within one error: a traceback and its chain, or a package manager's errors. */
const GOES_ON = new RegExp(
  `^(?:; line |errors:|changes:|Traceback |File "|During handling |The above exception|Reason: |${EXCEPTION})`,
);
const ANNOUNCES_EXCERPT = /(?:; line \d+|\(\d+\):)$/;
const MARKED = /<={10,}$|^\[\.\.\.\]$/;

/**
 * Tells which lines go on with the error that `first` begins. Errors run to the left margin, and a template's excerpt
 * between two lines of `---` may hold anything. `isOther` tells the lines, outside an excerpt, that begin something else.
 */
export function errorText(first: Line, isOther: (line: Line) => boolean): Fits {
  let excerpt: "none" | "announced" | "open" = ANNOUNCES_EXCERPT.test(first.words) ? "announced" : "none";
  let wasExcerpt = false;
  return (line) => {
    const { words } = line;
    if (words === "---" || MARKED.test(words)) {
      wasExcerpt = words === "---" && excerpt === "open";
      excerpt = wasExcerpt ? "none" : "open";
      return true;
    }
    if (excerpt === "open" || (excerpt === "announced" && line.isAfterPause)) return "maybe";
    const isApart = line.isAfterPause || wasExcerpt;
    if (isOther(line) || (isApart && line.indent <= first.indent && !GOES_ON.test(words))) return false;
    [excerpt, wasExcerpt] = [ANNOUNCES_EXCERPT.test(words) ? "announced" : "none", false];
    return true;
  };
}
