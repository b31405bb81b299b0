import { isData } from "../../../salt/values.js";
import { entriesIn } from "../../terminal/entry.js";
import { OpenLiteral } from "../../text/open-literal.js";
import type { Kind } from "../kind.js";
import type { Row } from "../row.js";
import { beginsOutput } from "./output-layout.js";

const OPENING = /^(?:\[\s?)?\{(?:$|u?["'}])/;
/** Some releases print a return after these words, where they cannot lay it out. */
const UNPRINTABLE = /^(?:\[ERROR +\] )?Data passed to highstate outputter is not a valid highstate return: /;

/** Results as JSON or as a Python literal: by minion, or in a list as salt-api gives them. */
export const jsonOutput: Kind = (first, { caption, follows }) => {
  const opening = first.words.replace(UNPRINTABLE, "");
  if (!OPENING.test(opening === "[" ? `[${first.next?.words}` : opening)) return undefined;
  const literal = new OpenLiteral(first, opening);
  const isPillar = follows === "other" && /pillar/i.test(caption) && !/output|items|get|return/.test(caption);
  return {
    kind: isPillar ? "sls" : "output",
    fits(row: Row) {
      // People shorten data and leave its braces open.
      const isOver =
        !literal.isOpen ||
        (!/["']/.test(row.words) &&
          (beginsOutput(row) || (row.indent <= first.indent && /^\S+:$|^\w+ \w+ .*:$/.test(row.words))));
      if (!isOver) literal.add(row, row.text);
      return isOver ? "no" : "yes";
    },
    read(written, { runs }, scene) {
      if (isPillar) return;
      const rows = runs.withoutLogins(written);
      const masked = new OpenLiteral(first, rows[0].words.replace(UNPRINTABLE, ""));
      if (rows !== written) for (const row of rows.slice(1)) masked.add(row, row.text);
      const { value } = (rows === written ? literal : masked).close();
      runs.add(entriesIn(rows, isData(value) ? value : { return: value }), rows, scene);
    },
  };
};
