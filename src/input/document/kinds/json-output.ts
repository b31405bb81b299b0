import { isData } from "../../../salt/values.js";
import { entriesIn } from "../../terminal/entry.js";
import type { Line } from "../../text/line.js";
import { OpenLiteral } from "../../text/open-literal.js";
import type { Fits, Kind } from "../kind.js";
import { beginsOutput } from "./output-layout.js";

const OPENING = /^(?:\[\s?)?\{(?:$|u?["'}])/;
/** Some releases print a return after these words, where they cannot lay it out. */
const UNPRINTABLE = /^(?:\[ERROR +\] )?Data passed to highstate outputter is not a valid highstate return: /;

const literalAt = (line: Line): OpenLiteral => new OpenLiteral(line, line.words.replace(UNPRINTABLE, ""));

/** Results as JSON or as a Python literal: by minion, or in a list as salt-api gives them. */
export const jsonOutput: Kind = (first, { caption, follows, looseErrors }) => {
  if (!OPENING.test(first.words === "[" ? `[${first.next?.words}` : first.words.replace(UNPRINTABLE, "")))
    return undefined;
  const literal = literalAt(first);
  const fits: Fits = (line) => {
    const { words, indent } = line;
    // People shorten data and leave its braces open.
    const isOther = () => beginsOutput(line) || (indent <= first.indent && /^\S+:$|^\w+ \w+ .*:$/.test(words));
    if (!literal.isOpen || (!/["']/.test(words) && isOther())) return false;
    literal.add(line, line.text);
    return true;
  };
  if (follows === "other" && /pillar/i.test(caption) && !/output|items|get|return/.test(caption))
    return { kind: "sls", fits };
  return {
    kind: "output",
    fits,
    parse(lines) {
      // The lines may have been masked since they were fitted.
      const whole = literalAt(lines[0] as Line);
      for (const line of lines.slice(1)) whole.add(line, line.text);
      const { value } = whole.close();
      const entries = entriesIn(lines, isData(value) ? value : { return: value });
      if (entries.length === 0) looseErrors.read(lines);
      return entries.length > 0 ? { entries } : undefined;
    },
  };
};
