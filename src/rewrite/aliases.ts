import { hasWildcard } from "../salt/glob.js";
import { detach } from "../salt/values.js";
import { ownerOf } from "./host-names.js";
import { ALIAS_KINDS, type AliasKind, type Mapping } from "./mapping.js";

export const ADDRESS = /^(?:\d{1,3}(?:\.\d{1,3}){3}|[0-9a-f:]*:[0-9a-f:]*)$/i;
const MAC = /^(?:[0-9a-f]{2}:){5}[0-9a-f]{2}$/i;

/** The ranges are reserved: for benchmarks, for documentation, and for local use. */
function madeUpAddress(number: number, real: string): string {
  if (MAC.test(real)) return `02:00${number.toString(16).padStart(8, "0").replace(/../g, ":$&")}`;
  if (real.includes(":")) return `2001:db8::${number.toString(16)}`;
  return `198.${18 + (number >> 16)}.${(number >> 8) & 255}.${number & 255}`;
}

const MAKERS: Record<AliasKind, (number: number, name: string) => string> = {
  minions: (number, name) => `minion-${number}${hasWildcard(name) ? "*" : ""}`,
  users: (number) => `user-${number}`,
  hosts: (number) => `host-${number}.invalid`,
  addresses: madeUpAddress,
};

/** `Pay_Gw`, `PAY-GW` and `pay.gw` are one name. */
const spellingOf = (name: string): string => name.toLowerCase().replace(/[._]/g, "-");

/** Gives each name one alias, and knows it again in its other spellings. */
export class Aliases {
  private readonly tables: Record<AliasKind, Map<string, string>>;
  private readonly spellings = new Map<string, string>();
  /** The minions' domains, and the parts of them that name their owner. */
  readonly domains = new Set<string>();
  readonly owners = new Set<string>();

  constructor(earlier?: Partial<Mapping>) {
    const tableOf = (kind: AliasKind): Map<string, string> => new Map(Object.entries(earlier?.[kind] ?? {}));
    this.tables = {
      minions: tableOf("minions"),
      users: tableOf("users"),
      hosts: tableOf("hosts"),
      addresses: tableOf("addresses"),
    };
    for (const kind of ALIAS_KINDS) for (const [name, alias] of this.tables[kind]) this.learn(kind, name, alias);
  }

  get mapping(): Mapping {
    return Object.fromEntries(ALIAS_KINDS.map((kind) => [kind, Object.fromEntries(this.tables[kind])])) as Mapping;
  }

  get minions(): string[] {
    return [...this.tables.minions.keys()];
  }

  get size(): number {
    return ALIAS_KINDS.reduce((sum, kind) => sum + this.tables[kind].size, 0);
  }

  of(kind: AliasKind, name: string): string {
    if ((kind === "users" && name === "root") || (kind === "minions" && name === "local")) return name;
    const table = this.tables[kind];
    const known = table.get(name);
    if (known !== undefined) return known;
    const [kept, alias] = [detach(name), MAKERS[kind](table.size + 1, name)];
    table.set(kept, alias);
    this.learn(kind, kept, alias);
    return alias;
  }

  minion(id: string): string | undefined {
    return this.tables.minions.get(id);
  }

  /** The alias of a name that has one already, however it is spelled. */
  find(name: string): string | undefined {
    const { minions, users, hosts, addresses } = this.tables;
    const exact = minions.get(name) ?? users.get(name) ?? hosts.get(name) ?? addresses.get(name);
    return exact ?? this.spellings.get(spellingOf(name));
  }

  private learn(kind: AliasKind, name: string, alias: string): void {
    const spell = (spelling: string): void => {
      if (kind === "minions" || !this.spellings.has(spelling)) this.spellings.set(spelling, alias);
    };
    spell(spellingOf(name));
    if (kind === "users" && name.startsWith("sudo_")) this.of(kind, name.slice("sudo_".length));
    // The master's id is its host's name with this ending.
    if (kind === "hosts" && name.endsWith("_master")) this.learn("minions", name.slice(0, -"_master".length), alias);
    const dot = ADDRESS.test(name) ? -1 : name.indexOf(".");
    // A host's first label may be any word, such as `api`. With a number in it, it is a name.
    if (dot > 0 && kind === "hosts" && /^[a-z][a-z-]+\d+$/i.test(name.slice(0, dot)))
      spell(spellingOf(name.slice(0, dot)));
    if (dot <= 0 || kind !== "minions") return;
    spell(spellingOf(name.slice(0, dot)));
    this.domains.add(name.slice(dot + 1).toLowerCase());
    const owner = ownerOf(name);
    if (owner) this.owners.add(owner);
  }
}
