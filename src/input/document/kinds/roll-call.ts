import type { Kind } from "../kind.js";

const HEADING = /^"?(up|down)"?:(?: \[\]?,?)?$/;
/** An item of a list, in nested output, YAML or JSON. */
const MEMBER = /^(?:- ([\w.@-]+)|"([\w.@-]+)",?)$/;
const isOwn = (words: string): boolean => HEADING.test(words) || MEMBER.test(words) || /^[[\]{},]+$/.test(words);

/** What `manage.status` or `manage.down` printed. The runner succeeds, however many minions it lists as down. */
export const rollCall: Kind = (first, { call, follows }) => {
  const isAsked = call?.program === "salt-run" && /^manage\.(?:status|down)$/.test(call.fun ?? "");
  if (!isAsked || follows === "output" || !isOwn(first.words)) return undefined;
  return {
    kind: "output",
    fits: ({ words, isAfterPause }) => (isOwn(words) && !isAfterPause ? "yes" : "no"),
    read(rows, { runs }) {
      let list = call.fun === "manage.down" ? "down" : undefined;
      const answers = rows.flatMap((line) => {
        list = HEADING.exec(line.words)?.[1] ?? list;
        const [, plain, quoted] = MEMBER.exec(line.words) ?? [];
        const minion = plain ?? quoted;
        return minion && list ? { minion, isUp: list === "up", line } : [];
      });
      runs.addRollCall(answers, rows.length);
    },
  };
};
