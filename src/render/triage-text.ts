import { someOf } from "../diagnose/phrases.js";
import type { Finding } from "../report/types.js";
import { codeSpan, escapeMarkdown } from "./markdown.js";

const MOST_NAMES = 5;

/** Text that begins with any other word may begin with a minion's id, an SLS or a program, whose case must stay. */
const PLAIN_START = /^(?:a|access|an|another|it|its|no|none|packages|several|some|state|the|there|this|two) /;

export const capitalized = (text: string): string =>
  PLAIN_START.test(text) ? text.charAt(0).toUpperCase() + text.slice(1) : text;
/** A step that has no command begins with an ordinary word. */
export const imperative = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** A title may begin with the id of one of its minions, even one that is an ordinary word. */
export const titleOf = ({ title, minions }: Finding): string =>
  minions.includes(title.split(" ", 1)[0] ?? "") ? title : capitalized(title);

export const sentence = (text: string): string => escapeMarkdown(/[.?!…]$/.test(text) ? text : `${text}.`);

export function names(ids: string[]): string {
  const spans = ids.map(codeSpan);
  return ids.length > 1 && ids.length <= MOST_NAMES + 1
    ? `${spans.slice(0, -1).join(", ")} and ${spans.at(-1)}`
    : someOf(spans, MOST_NAMES);
}
