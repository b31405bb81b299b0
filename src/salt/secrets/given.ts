import { detach, isData } from "../values.js";
import { withSafeCommands } from "./command-line.js";
import { maskMarked } from "./marked.js";
import { isSecretName, MASK } from "./names.js";

/** A shorter one would blot out ordinary words. */
const SHORTEST = 6;
const MOST_SPELLINGS = 1000;
const LONGEST_SEARCHED = 64_000;
const SETS_PASSWORD = /\.\w*(?:passw(?:or)?d|chpass)$/;
/** A variable or a path only says where the secret is. */
const REFERENCE = /^(?:\$[{(]?[A-Za-z_]+[})]?$|\/[a-z]+\/|salt:\/\/|\*+$)/;
const ABOUT_SECRET = /[_-](?:name|file|path|dir|type|url|ttl|user|version|length|policy|timeout)\W+$/i;
/** A quoted value, as opposed to a key, in a list or a dictionary. */
const ITEM = /(?<=[[,:] ?u?)(?:"[^"]*"|'[^']*')(?!:)/g;
/** In a message, what follows `password:` is often the next word of the sentence. */
const PROSE = /^[A-Za-z][a-z]*(?:[ _.-][A-Za-z][a-z]*)*[.:]?$|^(?:[A-Z][a-z]+){2,}:?$|^[A-Z_]+:?$|^[\d.]+$/;

/** A typed `pillar={…}` is data by the time that it reaches the bus. */
function typedData(text: string): unknown {
  if (!/^[{[]/.test(text)) return undefined;
  try {
    return JSON.parse(text.includes('"') ? text : text.replaceAll("'", '"'));
  } catch {
    return undefined;
  }
}

/** The values that were given under a secret's name, to be masked wherever a message repeats them. */
export class GivenSecrets {
  /** How many it has learned, of which it keeps the latest. */
  count = 0;
  private readonly values = new Set<string>();
  private readonly commands: string[] = [];
  /** One may hold another. */
  private longestFirst: string[] | undefined;

  include(other: GivenSecrets | undefined): this {
    for (const value of other?.values ?? []) this.keep(value);
    return this;
  }

  /** Learns from a job's arguments, be they data or text as it was typed. */
  readArguments(args: unknown, fun?: string): this {
    this.readValue(args, false, 0);
    if (Array.isArray(args) && SETS_PASSWORD.test(fun ?? "")) {
      const last = args.slice(1).findLast((arg) => typeof arg === "string" && !/^\w+=/.test(arg));
      this.readValue(last, true, 0);
    }
    return this;
  }

  /** Learns from an error, which may quote the command that had the secret and then repeat it. */
  readMessage(text: string): this {
    this.readText(text, (value) => !PROSE.test(value) && !/\s/.test(value));
    return this;
  }

  /** Learns a command line, which is from then on shown only in its safe form. */
  readCommand(line: string): this {
    this.commands.push(line);
    return this;
  }

  mask(text: string): string {
    this.longestFirst ??= [...this.values].sort((a, b) => b.length - a.length);
    return this.longestFirst.reduce(
      (masked, value) => masked.replaceAll(value, MASK),
      withSafeCommands(text, this.commands),
    );
  }

  private readValue(value: unknown, isSecret: boolean, depth: number): void {
    if (depth > 20) return;
    if (isSecret && (typeof value === "string" || typeof value === "number")) this.add(String(value));
    else if (typeof value === "string") {
      const [, name = "", assigned = ""] = /^(\w{1,60})=(.+)$/s.exec(value) ?? [];
      if (isSecretName(name)) this.add(assigned);
      this.readValue(typedData(assigned), isSecretName(name), depth + 1);
      this.readText(value, () => true);
    } else if (Array.isArray(value)) {
      for (const item of value) this.readValue(item, isSecret, depth + 1);
    } else if (isData(value)) {
      for (const [key, item] of Object.entries(value)) this.readValue(item, isSecret || isSecretName(key), depth + 1);
    }
  }

  private readText(text: string, isLikely: (value: string) => boolean): void {
    maskMarked(text.slice(0, LONGEST_SEARCHED), (found, mark) => {
      if (ABOUT_SECRET.test(mark)) return;
      for (const item of /^[{[]/.test(found) ? (found.match(ITEM) ?? []) : [found]) {
        const value = item.replace(/^[ub]?\\?["']|\\?["']$/g, "");
        if (REFERENCE.test(value) || !isLikely(value)) continue;
        this.add(value);
        this.add(value.replace(/\\(["'\\/])/g, "$1").replaceAll("\\n", "\n"));
      }
    });
  }

  /** A message may hold one line of it, or spell it as JSON or a URL does. */
  private add(secret: string): void {
    if (secret.length < SHORTEST) return;
    const lines = secret.includes("\n") ? secret.split("\n", 100).map((line) => line.trim()) : [];
    const inUrl = /[\ud800-\udfff]/.test(secret) ? secret : encodeURIComponent(secret);
    for (const value of [secret, JSON.stringify(secret).slice(1, -1), inUrl, ...lines])
      if (value.length >= SHORTEST && !/^-----(?:BEGIN|END) [A-Z ]+-----$/.test(value)) this.keep(value);
  }

  private keep(value: string): void {
    if (this.values.has(value)) return;
    this.values.add(detach(value));
    if (this.values.size > MOST_SPELLINGS) this.values.delete(this.values.values().next().value ?? "");
    this.longestFirst = undefined;
    this.count++;
  }
}
