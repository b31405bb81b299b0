import { mayHoldReason } from "../salt/reasons/match.js";

/** A longer text may hide anything, so it is never taken for a note. */
export const LONGEST_NOTE = 10_000;

const DATA_NAME =
  /\.(?:log|out|err|jsonl?|[ct]sv|ya?ml|sls|conf|xml)(?:[.-][^/]*)?$|(?:^|\/)log\/(?!.*\.(?:txt|md|eml)$)/i;
/** How a line of code, of a table, of settings or of some program's log begins. */
const DATA_LINE =
  /^[\s>]*(?:```|~~~|[<{[]|[$#] [a-z]|[a-z_][\w.-]*(?::\s| ?=)|\d{2,4}[-/:]\d\d[-/:]\d\d|\w{3} +\d+ \d\d:)|\S\t+\S/m;
const WORD = /^\p{P}*\p{L}[\p{L}\p{M}'’，。、-]{0,60}\d{0,4}\p{P}*$/u;
const LEAST_SHARE_OF_WORDS = 0.6;
/** A sentence's end, or a word that people write and programs seldom do. */
const WRITTEN_BY_HAND = /\p{L}[.,?!](?:\s|$)|[。？！]|\b(?:I|we|our|my|you|hi|hello|dear|please|thanks|attached)\b/iu;

/** An error in a program's words. A complaint in the writer's own, such as "the highstate failed", is none. */
const QUOTED_ERRORS = [
  /[a-z](?:Error|Exception)\b|\b(?:ERROR|FATAL|CRITICAL|FAILED|Traceback|Errno|E[A-Z]{4,})\b/,
  /\b(?:errors?|fatal|exception|panic|warning|says|said|prints|printed|message|gets?|got|getting)\b[^.\n]{0,30}(?::\s|["“`])/i,
  /(?:^|[:"“`'])[ >]*(?:error|failed|unable to|could not|couldn't|cannot|can't|invalid|no such)\b/im,
  /\b(?:denied|refused|timed out|not found|no space left|out of memory|segmentation fault|segfault|core dumped|(?:exit|return|error) (?:code|status)|retcode)\b/i,
];

/** Whether a text with nothing of Salt's in it is only somebody's words, so that no evidence is lost with it. */
export function isCoveringNote(name: string, text: string): boolean {
  if (text.length > LONGEST_NOTE || DATA_NAME.test(name) || DATA_LINE.test(text)) return false;
  const tokens = text.split(/\s+/).filter((token) => /[\p{L}\d]/u.test(token));
  return (
    tokens.filter((token) => WORD.test(token)).length >= LEAST_SHARE_OF_WORDS * tokens.length &&
    WRITTEN_BY_HAND.test(text) &&
    !QUOTED_ERRORS.some((error) => error.test(text)) &&
    !mayHoldReason(text)
  );
}
