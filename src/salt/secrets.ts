import { isData } from "./values.js";

export const MASK = "***";
export type Mask = (text: string) => string;

const SECRET_WORD =
  "pass(?:word|wd|phrase)?|pwd|secret|token|api[_-]?key|(?:access|private|auth|license|ssh)[_-]?key|credentials?|unseal";
const SECRET_NAME = new RegExp(`(?:${SECRET_WORD})(?![a-z])`, "i");
const VALUE = String.raw`\\?"[^"\n]{0,500}"|'[^'\n]{0,500}'|[^\s,;&"'})\]]+`;

/** Each keeps its first group and masks the rest of its match. */
const PATTERNS = [
  /(-----BEGIN [A-Z ]{0,30}KEY[A-Z ]{0,10}-----)[\s\S]*?(?:-----END [A-Z ]{0,40}-----|$)/g,
  /(:\/\/[^\s:/@]{0,100}:)[^\s/]{1,300}(?=@)/g,
  /(:\/\/)[\w-]{20,200}(?=@)/g,
  /((?:authorization|cookie)["']?\s{0,3}[:=]\s{0,3}["']?(?:(?:bearer|basic|token|digest) )?)[^"'\n]+/gi,
  /(\bbearer )[\w.~+/=-]{8,}/gi,
  new RegExp(
    String.raw`((?:${SECRET_WORD})(?:[_-]\w{1,20})?\\?["']?\s{0,3}[:=]>?[ \t]{0,3})(?!\{[{%]|salt[[.]|pillar[[.]|(?:YES|NO)\))(?:${VALUE})`,
    "gi",
  ),
  new RegExp(String.raw`(--[\w-]{0,20}(?:${SECRET_WORD}) )(?!-)(?:${VALUE})`, "gi"),
  /(\b(?:mysql\w{0,8}|mariadb)\b[^\n]{0,200}? -p|\bsshpass -p ?|\bredis-cli\b[^\n]{0,200}? -a |\bcurl\b[^\n]{0,200}? (?:-u|--user) ?[^\s:]{1,100}:)\S+/g,
  /(\bidentified by )'[^']*'/gi,
  /()\b(?:AKIA[0-9A-Z]{16}|gh[pousr]_\w{20,}|glpat-[\w-]{16,}|xox[abprs]-[\w-]{10,}|hv[sb]\.[\w-]{20,}|eyJ[\w-]{8,2000}\.[\w-]{8,}\.[\w-]*)/g,
  /()\$(?:1|2[aby]|5|6|y)\$[\w./$=]{12,}/g,
];

/** Each pattern needs one of these, and most text has none. */
const ANY_HINT =
  /pass|pwd|secret|token|key|credential|unseal|:\/\/|auth|cookie|bearer|mysql|maria|redis|curl|identified|AKIA|gh._|glpat|xox|hv.\.|eyJ|\$/i;

/** Masks what looks like a password, token or key. It cannot know a secret that nothing marks as one. */
export function maskSecrets(text: string): string {
  if (!ANY_HINT.test(text)) return text;
  return PATTERNS.reduce((masked, pattern) => masked.replace(pattern, `$1${MASK}`), text);
}

function secretValues(value: unknown, isSecret: boolean, found: string[], depth: number): string[] {
  if (depth > 20 || found.length > 200) return found;
  if (typeof value === "string") {
    const [, name = "", assigned] = /^(\w{1,60})=(.+)$/s.exec(value) ?? [];
    const secret = isSecret ? value : SECRET_NAME.test(name) ? assigned : undefined;
    // A shorter one would blot out ordinary words.
    if (secret && secret.length >= 6) found.push(secret);
  } else if (Array.isArray(value)) {
    for (const item of value) secretValues(item, isSecret, found, depth + 1);
  } else if (isData(value)) {
    for (const [key, item] of Object.entries(value))
      secretValues(item, isSecret || SECRET_NAME.test(key), found, depth + 1);
  }
  return found;
}

/** Also masks the secrets that the job was given by name, wherever an error message repeats them. */
export function maskFor(args: unknown): Mask {
  let known: string[] | undefined;
  return (text) => {
    known ??= secretValues(args, false, [], 0);
    return maskSecrets(known.reduce((masked, secret) => masked.replaceAll(secret, MASK), text));
  };
}
