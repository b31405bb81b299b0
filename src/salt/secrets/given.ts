import { runsShell } from "../functions.js";
import { isData } from "../values.js";
import { maskBlocks } from "./blocks.js";
import { safeCommandLine, withSafeCommands } from "./command-line.js";
import { maskMarked } from "./marked.js";
import { valuesIn } from "./named-values.js";
import { isSecretName, looksLikePassword } from "./names.js";
import { commandsIn, possibleCommandsIn } from "./quoted-commands.js";
import { SHORTEST, Spellings } from "./spellings.js";

const MOST_SPELLINGS = 2000;
const MOST_COMMANDS = 50;
const LONGEST_SEARCHED = 64_000;
const SETS_PASSWORD = /\.\w*(?:passw(?:or)?d|chpass)$/;
/** A variable, a path or a placeholder only says where the secret is, or that there is one. */
const NO_SECRET =
  /^(?:\$[{(]?[A-Za-z_]+[})]?$|\/[a-z]+\/|(?:salt|sdb):\/\/|\W+$|<[\w -]+>$|\{[{%]|(?:X+-)?REDACTED|VALUE_TRIMMED$|(?:[Pp]assword|secret|required)$)|\*{3}/;
const ABOUT_SECRET = /[_-](?:name|file|path|dir|type|url|ttl|user|version|length|policy|timeout)\W*$/i;
/** In a message, what follows `password:` is often the next word of the sentence. */
const PROSE = /^[A-Za-z][a-z]*(?:[ _.-][A-Za-z][a-z]*)*[.:,]?$|^(?:[A-Z][a-z]+){2,}:?$|^[A-Z_]+:?$|^[\d.]+$/;
/** No sentence goes on like this: `password=word`, `--password word`, or the `user:word` of a URL. */
const SURE_MARK = /\w=$|^--|^:\/\/.*:$/;
/** The values of such a command are packages and services, which its error must be able to name. */
const NAMES_SOFTWARE = /\s(?:install|remove|upgrade|(?:re)?start|stop|reload|enable|status)\s/;

/** A typed `pillar={…}` is data by the time that it reaches the bus. */
function typedData(text: string): unknown {
  if (!/^[{[]/.test(text)) return undefined;
  try {
    return JSON.parse(text.includes('"') ? text : text.replaceAll("'", '"'));
  } catch {
    return undefined;
  }
}

function spellingsOf(secret: string): string[] {
  const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
  const lines = secret.includes("\n") ? secret.split("\n", 100).map((line) => line.trim()) : [];
  const unescaped = secret.replace(/\\+(["'\\/])/g, "$1").replaceAll("\\n", "\n");
  const decoded = secret.replace(/%([2-7][\dA-F])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  const encoded = /^[ -~]+$/.test(secret) ? [btoa(secret).replace(/=+$/, "")] : [];
  const inUrl = /[\ud800-\udfff]/.test(secret) ? secret : encodeURIComponent(secret);
  return [
    secret,
    secret.trim(),
    inJson(secret),
    inJson(inJson(secret)),
    unescaped,
    decoded,
    inUrl,
    ...encoded,
    ...lines,
  ];
}

/** The secrets and command lines that one job or one error gave away, to be hidden wherever its text repeats them. */
export class GivenSecrets {
  /** How many it has learned, of which it keeps the latest. */
  count = 0;
  protected readonly spellings: Spellings;
  private commands: string[] = [];

  constructor(mostSpellings: number = MOST_SPELLINGS) {
    this.spellings = new Spellings(mostSpellings);
  }

  include(other: GivenSecrets): this {
    for (const value of other.spellings.values()) this.keep(value);
    for (const line of other.commands) this.keepCommand(line);
    return this;
  }

  /** Learns from a job's arguments, be they data or text as it was typed. */
  readArguments(args: unknown, fun?: string): this {
    this.readValue(args, false);
    if (!Array.isArray(args)) return this;
    if (SETS_PASSWORD.test(fun ?? "")) {
      const last = args.slice(1).findLast((arg) => typeof arg === "string" && !/^\w+=/.test(arg));
      this.readValue(last, true);
    }
    if (runsShell(fun) || (fun === "state.single" && runsShell(String(args[0])))) {
      for (const arg of args) {
        const lines = isData(arg) ? [arg.cmd, arg.name, arg.args] : [arg];
        for (const line of lines) if (typeof line === "string") this.readCommand(line.replace(/^(?:cmd|name)=/, ""));
        if (isData(arg)) this.readValue(arg.stdin, true);
      }
    }
    return this;
  }

  /** Learns from an error, which may quote the command that had the secret and then repeat it. */
  readMessage(whole: string): this {
    const text = whole.slice(0, LONGEST_SEARCHED);
    for (const line of commandsIn(text)) this.readCommand(line);
    for (const line of possibleCommandsIn(text)) this.readPasswordsOf(line);
    this.readText(text, false);
    return this;
  }

  /** Learns a command line, which is from then on shown only in its safe form. */
  readCommand(line: string): this {
    this.keepCommand(line);
    // An error's deciding line may be one line of a script.
    const [, ...later] = line.split("\n", 100).map((each) => each.trim());
    const safe = later.length > 0 ? safeCommandLine(line) : "";
    for (const each of later) if (!safe.includes(each)) this.keep(each);
    // An error may repeat any value. One such as `summer2024` may be a password, though it may as well be a name.
    const isDoubtful = (word: string): boolean => /^(?=.*[g-z])(?=.*\d)[a-z\d]{7,}$/.test(word);
    this.readPasswordsOf(line, NAMES_SOFTWARE.test(line) ? undefined : isDoubtful);
    return this;
  }

  /** Learns a value that its place marks as a secret, unless it reads as words. */
  readMarked(value: string): void {
    const words = value.split(/\s+/);
    if (words.length === 1 ? !PROSE.test(value) : words.some(looksLikePassword)) this.add(value);
  }

  mask(text: string): string {
    return this.spellings.mask(this.hideCommands(text));
  }

  hideCommands(text: string): string {
    return withSafeCommands(text, this.commands);
  }

  protected readPasswordsOf(line: string, isDoubtful?: (word: string) => boolean): void {
    safeCommandLine(line, (value, isInSecretPlace) => {
      if (isInSecretPlace) this.readMarked(value);
      for (const word of value.split(/\s+|\\n|["'()]/)) {
        // A user's or a variable's name may stand before it.
        const own = word.replace(/^[\w./\\-]{1,60}[:=](?=[^=]{6})/, "").replace(/[,;]$/, "");
        const parts = word.includes("://") ? [] : [own, ...own.split(/[/@;&,]/)];
        for (const part of parts) if (looksLikePassword(part) || isDoubtful?.(part)) this.add(part);
      }
    });
  }

  protected readValue(value: unknown, isSecret: boolean, depth = 0): void {
    if (depth > 20) return;
    if (isSecret && (typeof value === "string" || typeof value === "number")) this.add(String(value));
    else if (typeof value === "string") this.readString(value, depth);
    else if (Array.isArray(value)) for (const item of value) this.readValue(item, isSecret, depth + 1);
    else if (isData(value)) {
      for (const [key, item] of Object.entries(value))
        this.readValue(item, isSecret || (isSecretName(key) && !ABOUT_SECRET.test(key)), depth + 1);
    }
  }

  protected readString(text: string, depth: number): void {
    const [, name = "", assigned = ""] = /^(\w{1,60})=(.+)$/s.exec(text) ?? [];
    const isSecret = isSecretName(name) && !ABOUT_SECRET.test(name);
    if (isSecret) this.add(assigned);
    this.readValue(typedData(assigned), isSecret, depth + 1);
    this.readText(text.slice(0, LONGEST_SEARCHED), true);
  }

  /** An argument holds no sentences, so in one a plain word after a secret's name is the secret. */
  private readText(text: string, isArgument: boolean): void {
    const lines = maskBlocks(text, (value) => this.readMarked(value));
    maskMarked(lines, (found, mark) => {
      if (ABOUT_SECRET.test(mark)) return;
      for (const { value, isQuoted } of valuesIn(found)) {
        const isWord = SURE_MARK.test(mark) && /^[A-Za-z]{8,}$/.test(value);
        if ((isSecretName(mark) && (isArgument || isQuoted)) || isWord) this.add(value);
        else this.readMarked(value);
      }
    });
  }

  private add(secret: string): void {
    if (secret.length < SHORTEST || NO_SECRET.test(secret)) return;
    const words = /\s/.test(secret) ? secret.split(/\s+/, 100).filter(looksLikePassword) : [];
    for (const value of [...spellingsOf(secret), ...words])
      if (!/^-----(?:BEGIN|END) [A-Z ]+-----$/.test(value)) this.keep(value);
  }

  private keep(value: string): void {
    if (this.spellings.add(value)) this.count++;
  }

  private keepCommand(line: string): void {
    if (!/\s/.test(line) || this.commands.includes(line)) return;
    // One may hold another, so the longest goes first.
    this.commands = [...this.commands.slice(0, MOST_COMMANDS), line].sort((a, b) => b.length - a.length);
    this.count++;
  }
}
