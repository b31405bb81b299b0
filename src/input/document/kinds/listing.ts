import type { KeyState } from "../../observation.js";
import type { Source } from "../../source.js";
import type { Line } from "../../text/line.js";
import type { Kind } from "../kind.js";

const KEY_HEADINGS = new Map<string, KeyState>([
  ["Accepted Keys:", "accepted"],
  ["Denied Keys:", "denied"],
  ["Unaccepted Keys:", "pending"],
  ["Rejected Keys:", "rejected"],
]);
const KEY = /^(?=.*\w)[\w.@-]{1,255}$/;
const ELISION = /^\W{0,9}\.\.\./;
const PATH = /^(?:[│├└|`][─│├└|`\s-]{2}|[-dl][-rwxsStT]{9}[.+@]? |total \d|\d+ director(?:y|ies), \d)/;

const isOfKeys = ({ words }: Line): boolean => KEY_HEADINGS.has(words) || KEY.test(words) || ELISION.test(words);

function readKeys(lines: Line[], source: Source): void {
  let state: KeyState | undefined;
  let isWhole = false;
  for (const line of lines.filter(({ words }) => words !== "")) {
    const heading = KEY_HEADINGS.get(line.words);
    const provenance = source.cite(line);
    if (heading && isWhole) source.emit("context", { kind: "context", about: "all-keys", provenance });
    if (heading) [state, isWhole] = [heading, heading === "accepted"];
    else if (ELISION.test(line.words)) isWhole = false;
    else if (state) source.emit("context", { kind: "context", about: "key", minion: line.words, state, provenance });
    source.usedLines++;
  }
}

/** What `salt-key -L` prints. */
export const keyListing: Kind = (first, { source }) =>
  KEY_HEADINGS.has(first.words)
    ? { kind: "listing", fits: isOfKeys, read: (lines) => readKeys(lines, source) }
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
    fits: ({ words, isAfterPause }) => (isAfterPause ? PATH.test(words) || /^[./]\S*:$/.test(words) : isPath(words)),
  };
};
