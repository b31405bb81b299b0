import { hasWildcard } from "../salt/glob.js";

export const ALIAS_KINDS = ["minions", "users", "hosts", "addresses"] as const;
export type AliasKind = (typeof ALIAS_KINDS)[number];
/** For each kind, the real names and what stands for them. */
export type Mapping = Record<AliasKind, Record<string, string>>;

const TOKEN =
  /(?:[0-9a-f]{1,4}:){7}[0-9a-f]{1,4}|(?<![\w:])(?:[0-9a-f]{1,4}:){1,6}(?::[0-9a-f]{1,4}){1,6}(?![\w:])|[\p{L}\p{N}_]+(?:[.-][\p{L}\p{N}_]+){0,15}/giu;
const ADDRESS = /^(?:\d{1,3}(?:\.\d{1,3}){3}|[0-9a-f:]*:[0-9a-f:]*)$/i;
const HOST =
  /^[a-z\d-]+(?:\.[a-z\d-]+)*\.(?:com|net|org|edu|gov|io|dev|cloud|local|localdomain|lan|internal|intra|corp|home|example|test|eu|uk|de|fr|nl|ch|at|es|it|se|no|fi|dk|cz|ru|jp|cn|au|nz|ca|br|us)$/i;
/** Names that say nothing about a fleet, or that Salt's own messages hold: replacing them there would change a cause. */
const LEFT_IN_TEXT =
  /^(?:root|salt|minion|master|local|localhost|test|base|state|states|pillar|function|job|top|file|127\.0\.0\.1|0\.0\.0\.0)$/i;

const MAKERS: Record<AliasKind, (number: number, name: string) => string> = {
  minions: (number, name) => `minion-${number}${hasWildcard(name) ? "*" : ""}`,
  users: (number) => `user-${number}`,
  hosts: (number) => `host-${number}.invalid`,
  // Both ranges are reserved, for benchmarks and for documentation.
  addresses: (number, name) =>
    name.includes(":")
      ? `2001:db8::${number.toString(16)}`
      : `198.${18 + (number >> 16)}.${(number >> 8) & 255}.${number & 255}`,
};

/** Gives each name one alias, and finds the names in free text. */
export class Aliases {
  private readonly tables: Record<AliasKind, Map<string, string>>;
  /** Each minion's host name without its domain, and the domains. */
  private readonly shortNames = new Map<string, string>();
  private readonly domains = new Set<string>();

  constructor(earlier?: Partial<Mapping>) {
    const tableOf = (kind: AliasKind): Map<string, string> => new Map(Object.entries(earlier?.[kind] ?? {}));
    this.tables = {
      minions: tableOf("minions"),
      users: tableOf("users"),
      hosts: tableOf("hosts"),
      addresses: tableOf("addresses"),
    };
    for (const id of this.minions) this.of("minions", id);
  }

  get mapping(): Mapping {
    return Object.fromEntries(ALIAS_KINDS.map((kind) => [kind, Object.fromEntries(this.tables[kind])])) as Mapping;
  }

  get minions(): string[] {
    return [...this.tables.minions.keys()];
  }

  of(kind: AliasKind, name: string): string {
    if ((kind === "users" && name === "root") || (kind === "minions" && name === "local")) return name;
    const table = this.tables[kind];
    const alias = table.get(name) ?? MAKERS[kind](table.size + 1, name);
    table.set(name, alias);
    const dot = kind === "minions" && !ADDRESS.test(name) ? name.indexOf(".") : -1;
    if (dot > 0) {
      this.shortNames.set(name.slice(0, dot).toLowerCase(), alias);
      this.domains.add(name.slice(dot + 1).toLowerCase());
    }
    if (kind === "users" && name.startsWith("sudo_")) this.of(kind, name.slice("sudo_".length));
    return alias;
  }

  minion(id: string): string | undefined {
    return this.tables.minions.get(id);
  }

  inText(text: string): string {
    const withoutMail = text.replace(/(?<![\w.+-])[\w.+-]{2,64}(?=@[a-z\d-]+\.[a-z])/gi, (name) =>
      this.of("users", name),
    );
    return withoutMail.replace(TOKEN, (token) => this.inToken(token));
  }

  private known(name: string): string | undefined {
    if (LEFT_IN_TEXT.test(name)) return undefined;
    const { minions, users, hosts } = this.tables;
    const lower = name.toLowerCase();
    const alias =
      minions.get(name) ?? minions.get(lower) ?? users.get(name) ?? hosts.get(name) ?? this.shortNames.get(lower);
    if (alias) return /^\d+$/.test(name) ? undefined : alias;
    if (ADDRESS.test(name)) return this.of("addresses", name);
    const isInDomain = this.domains.has(lower) || this.domains.has(lower.slice(lower.indexOf(".") + 1));
    return name.includes(".") && (HOST.test(name) || isInDomain) ? this.of("hosts", name) : undefined;
  }

  /** A name may be part of a longer word, as in `web1.conf` or `backup_web1`. The longest part that is one wins. */
  private inToken(token: string): string {
    const parts = token.split(/([._-])/, 63);
    if (parts.length === 1 || parts.length === 63) return this.known(token) ?? token;
    let replaced = "";
    for (let from = 0; from < parts.length; from += 2) {
      let alias: string | undefined;
      let to = parts.length;
      for (; to > from && alias === undefined; to -= 2) alias = this.known(parts.slice(from, to).join(""));
      if (alias !== undefined) from = to + 1;
      replaced += (alias ?? parts[from] ?? "") + (parts[from + 1] ?? "");
    }
    return replaced;
  }
}
