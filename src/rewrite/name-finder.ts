import { REASONS } from "../salt/reasons/catalog.js";
import { detach } from "../salt/values.js";
import { ADDRESS, type Aliases } from "./aliases.js";
import { isLikelyHost, isSurelyHost } from "./host-names.js";

const TOKEN = new RegExp(
  [
    "(?:[0-9a-f]{1,4}:){7}[0-9a-f]{1,4}",
    String.raw`(?<![\w:])(?:[0-9a-f]{2}:){5}[0-9a-f]{2}(?![\w:])`,
    String.raw`(?<![\w:])(?:[0-9a-f]{1,4}:){1,6}(?::[0-9a-f]{1,4}){1,6}(?!\w)`,
    String.raw`(?<![\w:])(?:[0-9a-f]{1,4}:){2,7}:(?![\w:])`,
    // A regular expression escapes the dots of a name.
    String.raw`[\p{L}\p{N}_]+(?:(?:\\{0,2}[.-]|\[\.\])[\p{L}\p{N}_]+){0,15}`,
  ].join("|"),
  "giu",
);
const MAILBOX = /(?<![\w.+%-])[\w.+-]{2,64}(?=(?:@|%40)[a-z\d-]+\.[a-z])/gi;
const HOME = /(?<=\/home\/|\/Users\/|:\\{1,2}Users\\{1,2})[a-z][\w.-]{1,63}/gi;
const USER = String.raw`([A-Za-z_][\w.-]{0,62}\w)`;
/** Here a name is a user's: in the words of Salt, sudo, ssh and the databases, and in the parts of a tag. */
const USER_PLACE = new RegExp(
  [
    String.raw`\b(?:[Uu]ser(?:name)?|USER|runas|owner|role)(?::? \\?['"‘]|=\\?['"]?|\\?['"]: u?\\?['"])(?:\w+\\+)?${USER}`,
    String.raw`\b(?:(?:for|as|by|of|[Ii]nvalid|[Uu]nknown|such) user:?|(?:password|publickey) for(?! user| invalid)|[Uu]ser(?:name)?:) (?:\w+\\+)?${USER}`,
    String.raw`\b[Uu]ser ${USER} (?:Published|Executing|is |does |has |was |not |may |cannot |already )`,
    String.raw`\bsudo_(?!user\b)${USER}|\bsudo: +${USER} :|\buid=\d+\(${USER}\)|\b${USER} is not in the sudoers`,
    String.raw`(?<![\w.@/-])${USER}@[\w.-]+(?:: Permission denied|'s password|:[~/])`,
    `(?:^|/)(?:users?|logins?|by)/${USER}(?=/|$)`,
  ].join("|"),
  "g",
);
/** Here a name is a host's, whatever its domain. */
const HOST_PLACE =
  /(?<=\b(?:https?|ftps?|sftp|ssh|git|ldaps?|tcp|amqps?|redis|mysql|postgres(?:ql)?|mongodb):\/\/(?:[^\s/@]{1,200}@)?)[a-z][\w.-]{1,253}(?![^\s/]{0,200}@)|(?<=\bgit@|\bresolve host(?:name)?:? |\bconnect to host |\(host=')[a-z][\w.-]{1,253}/gi;
const NETWORK = /(?<![\w.])\d{1,3}(?:\\?\.\d{1,3}){1,2}(?=\\?\.+\*)/g;
const DASHED_ADDRESS = /^(?:(?:ip|ec2)-\d{1,3}|10|172|192)(?:-\d{1,3}){3}$/i;
/** A name may run on from an escape, as in `%2Fweb1` and `\nweb1`. */
const ESCAPE_REST: Record<string, RegExp> = { "%": /^[0-7][0-9a-f]/i, "\\": /^(?:[nrt]|x[0-9a-f]{2}|u[0-9a-f]{4})/ };
const FILE_ENDING = /\.(?:conf|cfg|crt|pem|key|csr|log|sls|ya?ml|json|zone|list|repo)$/;
/** Names that say nothing about a fleet, or that Salt's own messages hold: replacing them there would change a cause. */
const LEFT_IN_TEXT =
  /^(?:root|salt|minion|master|local|localhost|test|base|state|states|pillar|function|job|top|file|redacted|127\.0\.0\.1|0\.0\.0\.0)$/i;
/** Salt's own repositories are nobody's secret, and one reason is known by them. */
const SALT_HOST = /^(?:[a-z]+\.){0,2}(?:saltproject\.io|saltstack\.com)$|^packages\.broadcom\.com$/;
const [MOST_REMEMBERED, LONGEST_REMEMBERED] = [20_000, 200];

/** The words by which reasons are known, in which no guess at a name may change anything. */
const REASON_WORDS = new Set(
  REASONS.flatMap(({ patterns }) => patterns.flatMap(({ literal }) => literal.match(/\w+(?:[.-]\w+)*/g) ?? [])),
);

/** Finds the names in free text, and puts their aliases in their place. */
export class NameFinder {
  /** SLS names and functions, many of which end in a word that is also a public suffix. */
  private readonly saltNames = new Set<string>();
  private readonly remembered = new Map<string, string>();
  private namesKnown = 0;

  constructor(private readonly aliases: Aliases) {}

  noteSaltName(name: string): void {
    if (!name.includes(".") || this.saltNames.has(name)) return;
    this.saltNames.add(detach(name));
    this.remembered.clear();
  }

  inText(text: string): string {
    if (text.length > LONGEST_REMEMBERED) return this.replace(text);
    const { size } = this.aliases;
    if (size !== this.namesKnown || this.remembered.size >= MOST_REMEMBERED) this.remembered.clear();
    this.namesKnown = size;
    const known = this.remembered.get(text);
    if (known !== undefined) return known;
    const replaced = detach(this.replace(text));
    this.remembered.set(detach(text), replaced);
    return replaced;
  }

  /** Learns the users that a text names, so that they are known wherever else they stand. */
  noteUsers(text: string): void {
    const placed = [...text.matchAll(USER_PLACE)].map((match) => match.slice(1).find(Boolean) ?? "");
    for (const name of [...(text.match(HOME) ?? []), ...placed]) this.noteUser(name);
  }

  noteUser(name: string): void {
    if (name !== "git" && !/^user-\d+$/.test(name) && this.isUnknown(name)) this.aliases.of("users", name);
  }

  private replace(text: string): string {
    const { aliases } = this;
    this.noteUsers(text);
    for (const [place] of text.matchAll(HOST_PLACE)) {
      const name = place.replace(/[.-]+$/, "");
      if (this.isUnknown(name)) aliases.of("hosts", name);
    }
    return text
      .replace(TOKEN, (token: string, at: number) => this.inToken(token, text.charAt(at - 1)))
      .replace(MAILBOX, (name) => (name === "git" || /^user-\d+$/.test(name) ? name : aliases.of("users", name)))
      .replace(NETWORK, (start) => aliases.of("addresses", `${start.replaceAll("\\", "")}.*`).replace(/\.\d+$/, ""));
  }

  private isUnknown(name: string): boolean {
    const isLeft = LEFT_IN_TEXT.test(name) || SALT_HOST.test(name) || REASON_WORDS.has(name);
    return !isLeft && this.aliases.find(name) === undefined;
  }

  private known(name: string): string | undefined {
    const { aliases } = this;
    if (LEFT_IN_TEXT.test(name) || /^\d+$/.test(name)) return undefined;
    if (SALT_HOST.test(name)) return aliases.minion(name) ?? name;
    if (REASON_WORDS.has(name)) return aliases.minion(name);
    const isSaltName = this.saltNames.has(name) && !isSurelyHost(name);
    const alias = isSaltName ? aliases.minion(name) : aliases.find(name);
    if (alias) return alias;
    if (ADDRESS.test(name)) return aliases.of("addresses", name);
    if (DASHED_ADDRESS.test(name)) {
      const real = name.split("-").slice(-4).join(".");
      return name.slice(0, -real.length) + aliases.of("addresses", real).replaceAll(".", "-");
    }
    const lower = name.toLowerCase();
    const { domains, owners } = aliases;
    const isInDomain = name.includes(".") && (domains.has(lower) || domains.has(lower.slice(lower.indexOf(".") + 1)));
    const isOwner = lower.length >= 4 && owners.has(lower);
    return isInDomain || isOwner || isSurelyHost(name) ? aliases.of("hosts", name) : undefined;
  }

  /** Most suffixes are words too, so only a whole token is taken for a host by its suffix. */
  private whole(token: string): string | undefined {
    const name = token.replace(FILE_ENDING, "");
    const isHost = (): boolean => !this.saltNames.has(name) && !REASON_WORDS.has(name) && isLikelyHost(name);
    const alias = this.known(name) ?? (isHost() ? this.aliases.of("hosts", name) : undefined);
    return alias && alias + token.slice(name.length);
  }

  private inToken(token: string, before: string): string {
    const plain = token.replace(/[\\[\]]/g, "");
    const lead = ESCAPE_REST[before]?.exec(plain)?.[0] ?? "";
    // In `CORP\tom` the backslash escapes nothing.
    const name = lead && this.aliases.find(plain) === undefined ? plain.slice(lead.length) : plain;
    const replaced = this.whole(name) ?? this.inParts(name);
    return replaced === name ? token : plain.slice(0, plain.length - name.length) + replaced;
  }

  /** A name may be part of a longer word, as in `web1.conf` or `backup_web1`. The longest part that is one wins. */
  private inParts(token: string): string {
    const parts = token.split(/([._-])/);
    let replaced = "";
    for (let from = 0; from < parts.length; from += 2) {
      let alias: string | undefined;
      let to = Math.min(parts.length, from + 31);
      for (; to > from && alias === undefined; to -= 2) alias = this.known(parts.slice(from, to).join(""));
      if (alias !== undefined) from = to + 1;
      replaced += (alias ?? parts[from] ?? "") + (parts[from + 1] ?? "");
    }
    return replaced;
  }
}
