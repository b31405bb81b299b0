import { quoteCommand } from "../shell.js";
import { isStateRun, stateResult } from "../states.js";
import { type Data, detach, isData, setField } from "../values.js";
import { commandsOfState } from "./command-line.js";
import { GivenSecrets } from "./given.js";
import { isSecretName } from "./names.js";
import { SHORTEST } from "./spellings.js";

const MOST_SPELLINGS = 200_000;
const [MOST_SEEN, LONGEST_SEEN] = [5000, 4000];
/** A text without any of these holds nothing that could be recognised, and most texts have none. */
const HINT =
  /pass|pw|secret|token|key|credential|unseal|psk|auth|cookie|bearer|identified|:\/\/|ommand|\| |<<<|[$#>+] | -[a-z]|(?:ID|name|unless|onlyif|cmd|failed): /i;
/** The fields that hold our own words, times and references. A program reads them, and no secret gets into them. */
const OWN_FIELDS = new Set([
  ...["code", "reason", "fault", "severity", "scope", "confidence", "assessment", "alsoFits", "cause", "change"],
  ...["kind", "status", "answer", "outcome", "origin", "standing", "targetType", "form", "forms", "file", "fun"],
  ...["key", "jid", "job", "parent", "batch", "time", "first", "last", "start", "lastSeen", "from", "to", "_stamp"],
  ...["timing", "shape", "side", "says", "client", "about", "act", "state", "silence"],
]);

/** Whether the function's answer is pillar or a secret, and so is worth reading though nothing failed. */
export const returnsSecrets = (fun: string | undefined): boolean => /^(runner\.)?(pillar|sdb|vault)\./.test(fun ?? "");

function wordAround(text: string, from: number, to: number): string {
  const before = /[\w.-]*$/.exec(text.slice(Math.max(0, from - 100), from))?.[0] ?? "";
  return (before + text.slice(from, to) + /^[\w.-]*/.exec(text.slice(to, to + 100))?.[0]).replace(/\.$/, "");
}

/**
 * Every secret that was recognised anywhere in one analysis. Nothing is masked by it until the output is finished, so
 * the findings do not depend on whether a secret was recognised before or after the place that repeats it.
 */
export class SecretStore extends GivenSecrets {
  /** A fleet repeats the same few texts, and each is read once. */
  private readonly seen = new Set<string>();

  constructor() {
    super(MOST_SPELLINGS);
  }

  override readMessage(text: string): this {
    return text.length > SHORTEST && HINT.test(text) && this.isNew(text) ? super.readMessage(text) : this;
  }

  /** The line itself is not kept, since the report's own advice may be the same command. */
  override readCommand(line: string): this {
    if (this.isNew(`$ ${line}`)) this.readPasswordsOf(line);
    return this;
  }

  /** Learns from the whole of a return that failed or holds pillar, and from the names of any run's states. */
  readReturn(fun: string | undefined, args: unknown, { return: body, retcode, success }: Data): void {
    if (isStateRun(body)) for (const key in body) this.readState(key, body[key]);
    else if (returnsSecrets(fun)) this.readValue(body, Array.isArray(args) && isSecretName(String(args[0])));
    else if (success === false || retcode !== 0) this.readData(body);
  }

  /** Learns from data of any shape: from the values under a secret's name, and from every text in it. */
  readData(data: unknown, depth = 0): void {
    if (typeof data === "string") this.readMessage(data);
    else if (typeof data !== "object" || data === null || depth > 20) return;
    else if (isStateRun(data)) for (const key in data) this.readState(key, data[key], depth);
    else {
      for (const [key, item] of Object.entries(data)) {
        // Only a single value counts here, since a minion or a state may have such a name too.
        if (typeof item === "string" && isSecretName(key)) this.readMessage(`${key}: ${item}`);
        else this.readData(item, depth + 1);
      }
    }
  }

  /**
   * The last pass over a finished report, or over an observation that is about to be written. It copies only what it
   * changes. A minion's id stays, even where somebody has also used it as a password.
   */
  maskAll<T>(output: T, isMinion: (word: string) => boolean): T {
    if (this.spellings.size === 0) return output;
    const maskText = (text: string): string =>
      text.length < SHORTEST ? text : this.spellings.mask(text, (from, to) => isMinion(wordAround(text, from, to)));
    const maskAny = (value: unknown): unknown => {
      if (typeof value === "string") return maskText(value);
      if (typeof value !== "object" || value === null) return value;
      if (!Array.isArray(value)) return maskFields(value as Data);
      let copy: unknown[] | undefined;
      for (let at = 0; at < value.length; at++) {
        const item = maskAny(value[at]);
        if (Object.is(item, value[at])) continue;
        copy ??= [...value];
        copy[at] = item;
      }
      return copy ?? value;
    };
    const maskFields = (data: Data): Data => {
      let copy: Data | undefined;
      for (const key in data) {
        const value = data[key];
        // A finding's id must stay what a baseline and an ignore file know.
        const isOwn = typeof value === "string" && (OWN_FIELDS.has(key) || (key === "id" && "code" in data));
        // Of all keys, only a state's holds text from the capture.
        const [name, masked] = [key.includes("_|-") ? maskText(key) : key, isOwn ? value : maskAny(value)];
        if (name === key && Object.is(masked, value)) continue;
        copy ??= { ...data };
        if (name !== key) delete copy[key];
        setField(copy, name, masked);
      }
      // A mask is a glob to a shell, so a suggested command is quoted again.
      if (copy && Array.isArray(copy.argv) && "command" in copy) copy.command = quoteCommand(copy.argv);
      return copy ?? data;
    };
    return maskAny(output) as T;
  }

  protected override readString(text: string, depth: number): void {
    if (text.length > SHORTEST && HINT.test(text) && this.isNew(`=${text}`)) super.readString(text, depth);
  }

  private readState(key: string, data: unknown, depth = 0): void {
    if (!isData(data)) return;
    if (this.isNew(key)) {
      const { id, fun, name } = stateResult(key, data);
      for (const line of commandsOfState(fun, id, name)) this.readCommand(line);
      this.readMessage(id).readMessage(name);
    }
    if (data.result === false) this.readData([data.comment, data.changes], depth + 1);
  }

  private isNew(text: string): boolean {
    if (text.length > LONGEST_SEEN) return true;
    if (this.seen.has(text)) return false;
    if (this.seen.size >= MOST_SEEN) this.seen.clear();
    this.seen.add(detach(text));
    return true;
  }
}
