/** How much a line says of what went wrong. */
export const TELLS = { nothing: 0, plain: 1, warning: 2, outcome: 3, complaint: 4, error: 5, exception: 6 } as const;

/** A shell's trace under `set -x`, a rule, a progress bar, a lone bracket. */
const NOTHING = /^\++ |^[^A-Za-z]*$|^[-=*#]{4}/;
const WARNING = /^(?:\[?warn(?:ing)?\b|notice\b|note\b|hint\b|info\b|debug\b|deprecat|npm warn)|^\S*\s?\w*Warning: /i;
/** Programs end on such a line whatever the cause, which stands above it. */
const OUTCOME =
  /^g?make(?:\[\d+\])?: \*\*\* \[|exit(?:ed|ing)? (?:with )?(?:status|code|now|failure)|Sub-process \S+ returned an error|Errors were encountered while|connection unexpectedly closed|^rsync error: |complete log of this run|^(?:build|installation|command) failed\W*$|^(?:usage|try|see|run)\b.*(?:help|details|more information)/i;
const ERROR = /^(?:[\w./-]{1,60}: )?(?:- )?\[?(?:E: |(?:fatal|error|panic|critical|emerg)\b[\]:!]?)|^Reason: /i;
const COMPLAINT =
  /error|fatal|fail|denied|refused|cannot|can't|could not|unable|not found|no such|timed out|invalid|unknown|unrecogni[sz]ed|missing|required/i;
const NO_COMPLAINT = /\b(?:0|no|without) (?:errors?|fail\w*)\b|\b(?:errors?|fail\w*)[=:] ?0\b/gi;

export function tellingOf(line: string): number {
  const text = line.trim().slice(0, 1000);
  if (NOTHING.test(text)) return TELLS.nothing;
  if (WARNING.test(text)) return TELLS.warning;
  if (OUTCOME.test(text)) return TELLS.outcome;
  const rest = text.replace(NO_COMPLAINT, "");
  return ERROR.test(rest) ? TELLS.error : COMPLAINT.test(rest) ? TELLS.complaint : TELLS.plain;
}

export interface DecidingLine {
  text: string;
  tells: number;
}

/** The line that best says what went wrong. Of several that say as much, it is the last. */
export function decidingLine(lines: string[]): DecidingLine {
  let best: DecidingLine = { text: "", tells: -1 };
  for (const line of lines) {
    const tells = line.trim() === "" ? -2 : tellingOf(line);
    if (tells >= best.tells) best = { text: line.trim(), tells };
  }
  return best;
}
