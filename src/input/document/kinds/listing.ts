import type { KeyState } from "../../observation.js";
import type { Kind, Readers, Rows } from "../kind.js";

const KEY_HEADINGS = new Map<string, KeyState>([
  ["Accepted Keys:", "accepted"],
  ["Denied Keys:", "denied"],
  ["Unaccepted Keys:", "pending"],
  ["Rejected Keys:", "rejected"],
]);
const KEY = /^(?=.*\w)[\w.@-]{1,255}$/;
const ELISION = /^\W{0,9}\.\.\./;
const PATH = /^(?:[│├└|`][─│├└|`\s-]{2}|[-dl][-rwxsStT]{9}[.+@]? |total \d|\d+ director(?:y|ies), \d)/;

function readKeys(rows: Rows, { source }: Readers): void {
  let state: KeyState | undefined;
  let isWhole = false;
  for (const row of rows.filter(({ words }) => words !== "")) {
    const heading = KEY_HEADINGS.get(row.words);
    const provenance = source.cite(row);
    if (heading && isWhole) source.emit("context", { kind: "context", about: "all-keys", provenance });
    if (heading) [state, isWhole] = [heading, heading === "accepted"];
    else if (ELISION.test(row.words)) isWhole = false;
    else if (state) source.emit("context", { kind: "context", about: "key", minion: row.words, state, provenance });
    source.usedLines++;
  }
}

/** What `salt-key -L` prints. */
export const keyListing: Kind = (first) =>
  KEY_HEADINGS.has(first.words)
    ? {
        kind: "listing",
        fits: ({ words }) => (KEY_HEADINGS.has(words) || KEY.test(words) || ELISION.test(words) ? "yes" : "no"),
        read: readKeys,
      }
    : undefined;

/** What `ls`, `tree` or `find` prints. */
export const pathListing: Kind = (first, { command, follows }) => {
  const isAsked = follows === "command" && /^(?:ls|ll|tree|find|dir)$/.test(command?.words[0] ?? "");
  const isPath = (words: string): boolean => PATH.test(words) || (isAsked && !/: | [a-z]+ [a-z]+ /.test(words));
  // `systemctl status` draws its processes as a tree too.
  const isRoot = !first.words.includes(" ") && /^[├└]──/.test(first.next?.words ?? "");
  if (!isRoot && !(isPath(first.words) && (isAsked || /^[-dlt]|^[├└]──/.test(first.words)))) return undefined;
  return {
    kind: "listing",
    fits: ({ words, isAfterPause }) =>
      (isAfterPause ? PATH.test(words) || /^[./]\S*:$/.test(words) : isPath(words)) ? "yes" : "no",
  };
};
