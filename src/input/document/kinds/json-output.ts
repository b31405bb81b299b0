import { isData } from "../../../salt/values.js";
import { entriesIn } from "../../terminal/entry.js";
import { OpenLiteral } from "../../text/open-literal.js";
import type { Kind } from "../kind.js";
import type { Row } from "../row.js";
import { beginsOutput } from "./output-layout.js";

const OPENING = /^(?:\[\s?)?\{(?:$|u?["'}])/;

/** Results as JSON or as a Python literal: by minion, or in a list as salt-api gives them. */
export const jsonOutput: Kind = (first, { caption, follows }) => {
  if (!OPENING.test(first.words === "[" ? `[${first.next?.words}` : first.words)) return undefined;
  const literal = new OpenLiteral(first, first.words);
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
      const masked = new OpenLiteral(first, rows[0].words);
      if (rows !== written) for (const row of rows.slice(1)) masked.add(row, row.text);
      const { value } = (rows === written ? literal : masked).close();
      runs.add(entriesIn(rows, isData(value) ? value : { return: value }), rows, scene);
    },
  };
};
