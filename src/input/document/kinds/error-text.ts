import { EXCEPTION } from "../../text/landmarks.js";
import type { Fit } from "../kind.js";
import type { Row } from "../row.js";

/** What may follow an empty line within one error: a traceback and its chain, or a package manager's errors. */
const GOES_ON = new RegExp(
  `^(?:; line |errors:|changes:|Traceback |File "|During handling |The above exception|Reason: |${EXCEPTION})`,
);
const ANNOUNCES_EXCERPT = /(?:; line \d+|\(\d+\):)$/;
const MARKED = /<={10,}$|^\[\.\.\.\]$/;

/**
 * Tells which rows go on with the error that `first` begins. Errors run to the left margin, and a template's excerpt
 * between two lines of `---` may hold anything. `isOther` tells the rows, outside an excerpt, that begin something else.
 */
export function errorText(first: Row, isOther: (row: Row) => boolean): (row: Row) => Fit {
  let excerpt: "none" | "announced" | "open" = ANNOUNCES_EXCERPT.test(first.words) ? "announced" : "none";
  let wasExcerpt = false;
  return (row) => {
    const { words } = row;
    if (words === "---" || MARKED.test(words)) {
      wasExcerpt = words === "---" && excerpt === "open";
      excerpt = wasExcerpt ? "none" : "open";
      return "yes";
    }
    if (excerpt === "open" || (excerpt === "announced" && row.isAfterPause)) return "maybe";
    const isApart = row.isAfterPause || wasExcerpt;
    if (isOther(row) || (isApart && row.indent <= first.indent && !GOES_ON.test(words))) return "no";
    [excerpt, wasExcerpt] = [ANNOUNCES_EXCERPT.test(words) ? "announced" : "none", false];
    return "yes";
  };
}
