import { ANY_SECRET_NAME, isSecretName, MASK, OTHER_SECRET_NAME, SECRET_WORD } from "./names.js";

const QUOTED = String.raw`\\?"[^"\n]{0,500}"|'[^'\n]{0,500}'`;
const PLAIN = String.raw`[^\s,;&"'})\]]+`;
/** Punctuation ends a value only before a space or the next `name=`, since passwords hold punctuation too. */
const VALUE = String.raw`${QUOTED}|[ub]'[^'\n]{0,500}'|\\?["']?${PLAIN}(?:[,;&})\]]{1,3}(?![\w -]{1,40}[=:])(?=[\w!@#$%^*+~])${PLAIN}){0,8}`;
const ASSIGNED = String.raw`\\?["']?\s{0,3}[:=]>?[ \t]{0,3}(?!\\?["']?\{[{%]|salt[[.]|pillar[[.]|(?:YES|NO)\))`;
/** What parts the words of a command: a space, or the comma of Python's list. */
const NEXT = `(?: |['"], u?['"])`;
const WORD = String.raw`${QUOTED}|[^\s'"]+`;

/** Programs that take a password after a flag whose name does not say so. */
const FLAGS: [program: string, flag: string][] = [
  [String.raw`mysql\w{0,8}|mariadb(?:-\w{1,8})?|7za?`, "-p"],
  [
    String.raw`(?:docker|podman|helm|az|oc|cf|skopeo|buildah)\b[^\n]{0,20}?login|mongo(?:sh|dump|restore)?|useradd|usermod`,
    `-p${NEXT}`,
  ],
  ["sshpass", `-p${NEXT}?`],
  ["redis-cli", `-a${NEXT}`],
  ["ldap(?:add|modify|search|delete|passwd|whoami)", `-w${NEXT}`],
  ["ipmitool|sqlcmd|bcp|mosquitto_[ps]ub|zip|unzip", `-P${NEXT}`],
  ["curl", String.raw`(?:-u|--user|-U|--proxy-user)${NEXT}?['"]?[^\s:]{1,100}:`],
  ["smbclient|rpcclient|net", String.raw`-U${NEXT}?[^\s%]{1,100}%`],
  ["keytool|jarsigner", `-(?:src|dest)?(?:store|key)pass${NEXT}`],
];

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
      /(:\/\/)[\w-]{20,200}(?=@)/g,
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
    /pass|pw|secret|token|key|credential|unseal|psk|_auth/i,
    [
      String.raw`((?:${ANY_SECRET_NAME}|passwords|secrets)${ASSIGNED})(?:\[u?['"][^\]\n]{1,500}\]|\{u?['"][^}\n]{1,500}\})`,
      String.raw`((?:(?:${SECRET_WORD})(?:[_-]\w{1,20})?|${OTHER_SECRET_NAME})${ASSIGNED})(?:${VALUE})`,
      String.raw`(--[\w-]{0,20}(?:${ANY_SECRET_NAME}) )(?!-)(?:${VALUE})`,
      // A flag and its value in Python's list, a pair of an OrderedDict, or the default of a look-up.
      String.raw`((?:\(\s?u?['"]|['"]--?)[\w:.-]{0,60}?(?:${ANY_SECRET_NAME})['"], ?(?:default=)?u?)(?!['"]-)(?:${QUOTED})`,
      String.raw`(<(?:[\w:-]{0,30})(?:${ANY_SECRET_NAME})>)[^<\n]{1,500}(?=<\/)`,
      String.raw`(\b(?:(?:with|encrypted|login|user \S{1,100}|role \S{1,100}) password |password ?\())'[^'\n]{1,500}'`,
      // Elsewhere such digits are a commit or a checksum.
      String.raw`((?:token|secret|password|api[ _-]?key)(?: (?:is|was|provided|given))?:? ['"]?)[\da-f]{8}[\da-f-]{12,}\b`,
    ].map((source) => new RegExp(source, "gi")),
  ],
  [
    /[ '"]-[-a-zA-Z]/,
    FLAGS.map(
      ([program, flag]) => new RegExp(String.raw`(\b(?:${program})\b[^\n]{0,200}?${NEXT}${flag})(?:${WORD})`, "g"),
    ),
  ],
  [
    /passw/,
    [
      /(\b(?:echo|printf) (?:-\w{1,2} )?\\?["']?[\w.-]{1,60}:)[^\n|]{1,200}?(?=\\?["']? ?\| ?(?:sudo )?chpasswd)/g,
      /(\b(?:echo|printf) (?:-\w{1,2} )?)[^\n|]{1,200}?(?= ?\| ?(?:sudo )?(?:smb)?passwd\b)/g,
      /(\b(?:htpasswd -\w{0,4}b\w{0,4} \S{1,200}|rabbitmqctl change_password) \S{1,100} )\S+/g,
    ],
  ],
  [/add_user/, [/(\brabbitmqctl add_user \S{1,100} )\S+/g]],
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
export function maskMarked(text: string, found?: (secret: string, mark: string) => void): string {
  const replace = (match: string, kept: string): string => {
    found?.(match.slice(kept.length), kept);
    return kept + MASK;
  };
  let masked = /\{[{%]/.test(text) ? maskFallbacks(text) : text;
  for (const [hint, patterns] of RULES)
    if (hint.test(masked)) for (const pattern of patterns) masked = masked.replace(pattern, replace);
  return masked;
}
