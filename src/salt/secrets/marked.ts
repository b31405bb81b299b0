import { maskNamedValues } from "./named-values.js";
import { ANY_SECRET_NAME, isSecretName, looksLikePassword, MASK, type SecretListener } from "./names.js";

const QUOTED = String.raw`\\?"[^"\n]{0,500}"|'[^'\n]{0,500}'`;
const WORD = String.raw`${QUOTED}|[^\s'"]+`;
/** Not a port, a path or the next flag. */
const FLAG_VALUE = String.raw`(?![-/.~$…]|[\d:]+(?!\S))(?:${QUOTED}|[^\s'"]{4,})`;

/** Where any program's command line holds a password, for one that a message repeats without saying so. */
const IN_COMMAND = [
  String.raw`( -[a-z]{0,4}[uU] ?['"]?[\w.@\\-]{1,100}[:%]|--(?:proxy-)?user[ =]['"]?[\w.@\\-]{1,100}:)(?!\d+\b|\$)[^\s'"]+`,
  // After a user or a login, these flags give the password. Elsewhere, only a value that is no plain word counts.
  String.raw`((?: -[uUD]|--user|login|pass)[^\n]{0,200}? -[pPw] {0,9})${FLAG_VALUE}`,
  String.raw`( -[pPwa] {0,9})(?=[^\s/]{0,99}[A-Za-z])(?=[^\s/]{0,99}[\d!@#])(?![^\s'"]{0,99}[/=.])${FLAG_VALUE}`,
  String.raw`(\b(?:echo|printf) (?:-\w{1,2} )?\\?["']?(?:[\w.-]{1,60}:)?)(?!…)[^\n|]{4,200}?(?=\\?["']? ?\| ?\w)`,
  `(<<< ?)(?!…|<)(?:${WORD})`,
].map((source) => new RegExp(source, "g"));

/** The few words after one such as `password`, `htpasswd` or `add_user`. */
const NEAR_NAME = /(passw(?:or)?d|_user|SecureString)((?: {1,9}\S{1,200}){1,4})/gi;

function maskNearName(text: string, found?: SecretListener): string {
  const maskWord = (word: string): string => {
    if (!looksLikePassword(word)) return word;
    found?.(word, "");
    return MASK;
  };
  return text.replace(NEAR_NAME, (_, name: string, words: string) => name + words.replace(/[^\s'"(),]+/g, maskWord));
}

const NAME_HINT = /pass|pw|secret|token|key|credential|unseal|psk|_auth|_user|SecureString/i;

const TOKENS = [
  "A[KS]IA[0-9A-Z]{16}",
  String.raw`gh[pousr]_\w{20,}|github_pat_\w{20,}|gl(?:pat|rt|dt|ptt|cbt)-[\w-]{16,}`,
  String.raw`xox[abeprs]-[\w-]{10,}|xapp-\d-[\w-]{10,}`,
  String.raw`hv[sbr]\.[\w-]{20,}|eyJ[\w-]{8,2000}\.[\w-]{8,}\.[\w-]*`,
  String.raw`[sr]k_(?:live|test)_\w{16,}|whsec_\w{16,}|sk-(?:proj|ant|svcacct)-[\w-]{20,}|shp(?:at|ca|pa|ss)_\w{32,}`,
  String.raw`AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}|SG\.[\w-]{16,100}\.[\w-]{16,}`,
  String.raw`(?:npm|hf|lin_api|dckr_pat|glsa|glc)_(?=[a-z_]{0,40}[A-Z\d])[A-Za-z\d]{20}[\w-]*|pypi-AgE[\w-]{20,}`,
  String.raw`do[opr]_v1_[\da-f]{40,}|dapi[\da-f]{32}|key-[\da-f]{32}\b|SK[\da-f]{32}\b|tskey-[\w-]{20,}|AGE-SECRET-KEY-\w{20,}`,
];

/** Each keeps its first group, and the rest of its match is a secret. It is tried only where its hint is found. */
const RULES: [hint: RegExp, patterns: RegExp[]][] = [
  [/-----BEGIN /, [/(-----BEGIN [A-Z ]{0,30}KEY[A-Z ]{0,10}-----)[\s\S]*?(?:-----END [A-Z ]{0,40}-----|$)/g]],
  [
    /:\/\//,
    [
      /(:\/\/[^\s:/@]{0,100}:)[^\s/]{1,300}(?=@)/g,
      // A password may hold a slash. After a port, the `@` belongs to the path.
      /(:\/\/[^\s:/@[]{0,100}:)(?!\d{1,5}\/|\*{3}@)[^\s@]{1,300}(?=@[\w[])/g,
      // A token may stand in the user's place.
      /(:\/\/)(?:[\w-]{20,200}|(?<=https?:\/\/)[^\s:/@'"]{1,200})(?=@)/g,
      /(hooks\.slack\.com\/\w{1,20}\/|discord(?:app)?\.com\/api\/webhooks\/|\.office\.com\/webhook\w{0,2}\/)[\w/@-]+/g,
    ],
  ],
  [/[?&]/, [/([?&](?:(?:x-\w{1,10}-)?sig(?:nature)?=|(?:key|code|auth)=(?=[\w%-]{16})))[^\s&"')]+/gi]],
  [
    /auth|cookie|bearer/i,
    [
      /((?:authorization|cookie)["']?\s{0,3}[:=]\s{0,3}["']?(?:(?:bearer|basic|token|digest) )?)[^"'\n]+/gi,
      /(\bbearer )[\w.~+/=-]{8,}/gi,
    ],
  ],
  [
    NAME_HINT,
    [
      String.raw`((?:--[\w-]{0,20}| -[a-z]{0,10})(?:${ANY_SECRET_NAME})[ \t]{1,40})(?![-…])(?:${WORD})`,
      // A name and a value side by side, as in a container's environment.
      String.raw`((?:${ANY_SECRET_NAME})\\{0,7}["']?,?\s{1,40}\\{0,7}["']?value\\{0,7}["']? ?[:=] ?)(?:\\{1,7}"[^"\n]{0,500}"|${WORD})`,
      // A flag and its value in Python's list, a pair of an OrderedDict, or the default of a look-up.
      String.raw`((?:\(\s?u?['"]|['"]--?)[\w:.-]{0,60}?(?:${ANY_SECRET_NAME})['"], ?(?:default=)?u?)(?!['"]-)(?:${QUOTED})`,
      String.raw`(<(?:[\w:-]{0,30})(?:${ANY_SECRET_NAME})>\s{0,80})[^<\n]{1,500}(?=\s{0,80}<\/)`,
      String.raw`(\b(?:(?:with|encrypted|login|user \S{1,100}|role \S{1,100}) password |password ?\())'[^'\n]{1,500}'`,
      // Elsewhere such digits are a commit or a checksum.
      String.raw`((?:token|secret|password|passphrase|credentials?|(?:api|access|license)[ _-]?key)(?: (?:is|was|provided|given))?:? ['"]?)[\da-f]{8}[\da-f-]{12,}\b`,
    ].map((source) => new RegExp(source, "gi")),
  ],
  [/ -[-a-zA-Z]|\||<<</, IN_COMMAND],
  [/identified/i, [/(\bidentified (?:with \w{1,40} )?by )(?:'[^']{0,500}'|"[^"\n]{0,500}")/gi]],
  [/[\w-]{14}|eyJ/, [new RegExp(String.raw`()(?<![\w-]-(?=eyJ))\b(?:${TOKENS.join("|")})`, "g")]],
  [/\$/, [/()\$(?:1|2[aby]|5|6|y|apr1|argon2(?:id?|d)|pbkdf2[\w-]{0,10})\$(?:[\w./$=+]|,[tp]=){12,}/g]],
];

const FALLBACK = /(\| ?d(?:efault)?\(\s?|\b(?:or|else) )(?:'[^'\n]{1,500}'|"[^"\n]{1,500}")/g;

/** In a template's line about a secret, the value to fall back on is one too. */
const maskFallbacks = (text: string): string =>
  text.replace(/^.+$/gm, (line) =>
    /\{[{%]/.test(line) && isSecretName(line) ? line.replace(FALLBACK, `$1${MASK}`) : line,
  );

/** Masks what a name, a flag or a well-known form marks as a secret. `found` hears of each, and of what marked it. */
export function maskMarked(text: string, found?: SecretListener): string {
  const replace = (match: string, kept: string): string => {
    found?.(match.slice(kept.length), kept);
    return kept + MASK;
  };
  let masked = /\{[{%]/.test(text) ? maskFallbacks(text) : text;
  for (const [hint, patterns] of RULES)
    if (hint.test(masked)) for (const pattern of patterns) masked = masked.replace(pattern, replace);
  return NAME_HINT.test(masked) ? maskNearName(maskNamedValues(masked, found), found) : masked;
}
