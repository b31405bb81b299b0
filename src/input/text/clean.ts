import { Line } from "./line.js";

/** What is left of the escape character before a colour, where a program could not show it. A `?` must begin the line too. */
const LOST_ESCAPE = String.raw`ESC|[←\ufffd]|\?(?<=^\?(?:\[.{0,2000})?)|\\{1,8}(?:033|x1b|u001b|e)`;
const BARE_COLOUR = String.raw`\[(?:[01](?:;\d\d?)?|3[1-7])m`;
const ESCAPE_CODES = new RegExp(
  String.raw`\x1b\[[0-?]{0,40}[ -/]{0,4}[@-~]|\x1b\][^\x07\x1b]{0,500}(?:\x07|\x1b\\)|\x1b[(=>]B?|(?:\^\[|#033|␛)\[[\d;]{0,20}[mK]|(?:${LOST_ESCAPE})?${BARE_COLOUR}|\^M$`,
  "g",
);
const NEEDS_CLEANING = new RegExp(
  String.raw`[\0\r\x1b\u00a0\u2007\u202f\u200b\ufeff␛]|\^\[\[|\^M$|#033\[|${BARE_COLOUR}`,
);
const MAIL_QUOTE = /^ {0,2}(?: ?(?:>|&gt;)){1,21} ?/;
const ISO_TIME = String.raw`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{1,9})?(?:Z|[+-]\d\d:?\d\d)`;
const SYSLOG_TIME = String.raw`[A-Z][a-z]{2} [ \d]?\d \d\d:\d\d:\d\d(?:\.\d{1,6})?`;
const PROGRAM = String.raw`(?!\d+:)[\w./@-]{1,60}(?:\[\d{1,10}\])?: ?`;
const PREFIX = new RegExp(
  `^(?:${[
    String.raw`(?:${SYSLOG_TIME}|${ISO_TIME}) [\w.-]{1,255} ${PROGRAM}`,
    String.raw`salt-[a-z]{3,8}\[\d{1,10}\]: ?`,
    // Kubernetes, GitLab, GitHub Actions, Jenkins and `docker logs -t`.
    String.raw`\[?${ISO_TIME}\]?(?: std(?:out|err) [FP]| \d\d[OE]\+?)?(?: |$)`,
    String.raw`\[\d\d:\d\d:\d\d\] |\d\d:\d\d:\d\d  ?(?!\[salt)`,
    // kubectl, and Maven, whose level is not padded as Salt's is.
    String.raw`\[(?:pod/[\w./-]{1,200}|INFO)\](?: |$)`,
    String.raw`[\w.-]{1,80} {1,40}\|(?: |$)`,
  ].join("|")}){1,3}`,
);

export function straightenQuotes(text: string): string {
  return text.replace(/[“”]/g, '"').replace(/[‘’]/g, "'");
}

/** Drops Markdown's bold markers. A longer run of stars is a mask, and stays. */
export function unbold(text: string): string {
  return text.includes("**") ? text.replace(/(?<!\*)\*\*(?!\*)/g, "") : text;
}

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: " " };
const ENTITY = /&(?:amp;)?(?:(amp|lt|gt|quot|apos|nbsp)|#(\d{2,3}|x[\da-f]{2}));/gi;
const BOLD = /(?<!\*)\*\*(?![*\s])([^*]{1,300})\*\*(?!\*)/g;
/** A line that is all code, or the first or the last line of code that runs over several. */
const CODE = /^`(?!`|[^`\s][^`]*` )(.+)`$|^`([^`]+)$|^([^`]+)`$/;
const TAG = /<\/?(?:b|i|p|em|strong|span|font|div)(?: [^<>]{0,200})?>|<br ?\/?>$/g;

/** The text as it was before a web page, Markdown or a word processor had it. */
export function withoutMarkup(text: string): string {
  if (!/[<&*`“”‘’]/.test(text)) return text;
  const decoded = text
    .replace(TAG, "")
    .replace(ENTITY, (_, name?: string, code?: string) =>
      name ? (ENTITIES[name.toLowerCase()] ?? "") : String.fromCharCode(Number(`0${code}`)).replace(/\s/, " "),
    );
  return straightenQuotes(decoded).replace(BOLD, "$1").replace(CODE, "$1$2$3");
}

/** Whether `stripControls` would change more than the ends of its lines. */
export const needsCleaning = (text: string): boolean =>
  NEEDS_CLEANING.test(text.includes("\r") ? text.replaceAll("\r", "") : text);

export function stripControls(raw: string): string {
  if (!NEEDS_CLEANING.test(raw)) return raw;
  return raw
    .replace(ESCAPE_CODES, "")
    .replace(/[\0\r\u200b\ufeff]+/g, "")
    .replace(/[\u00a0\u2007\u202f]/g, " ");
}

/** Takes the mail quote and the prefix off a line. One that stood inside another has what was undone to that, too. */
export function cleanLine(plain: string, number: number, after: number, outer: Partial<Line>): Line {
  const quote = MAIL_QUOTE.exec(plain)?.[0] ?? "";
  const prefix = PREFIX.exec(plain.slice(quote.length))?.[0] ?? "";
  const text = plain.slice(quote.length + prefix.length);
  return new Line(text, number, after, prefix || outer.prefix, quote !== "" || outer.wasQuoted, outer.damage);
}

/** A line that continues another loses only what that one lost. */
export function cleanLike(plain: string, { wasQuoted, prefix }: Line): string {
  const unquoted = wasQuoted ? plain.replace(MAIL_QUOTE, "") : plain;
  return prefix ? unquoted.replace(PREFIX, "") : unquoted;
}

/** A lone word after the backticks names a language. */
const GLUED_OPENING =
  /^\s{0,8}(?:`{3,}(?![\w+-]*\s*$|`)|(?:<pre>|<code>){1,2}|\[code\]|\{(?:code|noformat)(?::[^}]{0,80})?\}) ?(?=.*\S)/;
const GLUED_CLOSING = /(?<=[^\s`])(?:```|(?:<\/code>|<\/pre>){1,2}|\[\/code\]|\{(?:code|noformat)\})$/;

/** People begin and end a paste on the lines of its fences. An end is only dropped, since a minion may print one too. */
export function partFences(text: string): string[] {
  const opening = GLUED_OPENING.exec(text)?.[0] ?? "";
  const closing = "`>}]".includes(text.slice(-1)) ? (GLUED_CLOSING.exec(text.slice(-20))?.[0] ?? "") : "";
  const rest = text.slice(opening.length, text.length - closing.length);
  return opening ? [opening, rest] : [rest];
}
