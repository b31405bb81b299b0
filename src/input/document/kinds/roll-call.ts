import { statedEntry } from "../../terminal/entry.js";
import { isRollCall } from "../../terminal/reported-job.js";
import type { Kind } from "../kind.js";

const HEADING = /^"?(up|down)"?:(?: \[\]?,?)?$/;
/** An item of a list, in nested output, YAML or JSON. */
const MEMBER = /^(?:- ([\w.@-]+)|"([\w.@-]+)",?)$/;
const isOwn = (words: string): boolean => HEADING.test(words) || MEMBER.test(words) || /^[[\]{},]+$/.test(words);

/** What `manage.status` or `manage.down` printed. */
export const rollCall: Kind = (first, { command, follows, runs }) => {
  if (!isRollCall(command?.call) || follows === "output" || !isOwn(first.words)) return undefined;
  return {
    kind: "output",
    fits: ({ words, isAfterPause }) => isOwn(words) && !isAfterPause,
    parse(lines) {
      let list = command?.call?.fun === "manage.down" ? "down" : undefined;
      const entries = lines.flatMap((line) => {
        list = HEADING.exec(line.words)?.[1] ?? list;
        const minion = MEMBER.exec(line.words)?.slice(1).find(Boolean);
        return minion && list
          ? statedEntry(minion, line, list === "up" ? { value: true } : { silence: "no-response" })
          : [];
      });
      return entries.length > 0 ? { entries } : undefined;
    },
    read: () => runs.endRun(),
  };
};
