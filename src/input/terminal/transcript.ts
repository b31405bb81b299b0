import { PROBE_FUNCTION, runsStates } from "../../salt/functions.js";
import { hasWildcard, matchesGlob } from "../../salt/glob.js";
import { findReason } from "../../salt/reasons/match.js";
import { maskBlocks } from "../../salt/secrets/blocks.js";
import { GivenSecrets } from "../../salt/secrets/given.js";
import { maskSecrets } from "../../salt/secrets.js";
import { isStateRun, statesOf } from "../../salt/states.js";
import { jidTime } from "../../salt/time.js";
import { type Data, isData, nameOf } from "../../salt/values.js";
import type { Strays } from "../messages/strays.js";
import { UNNAMED_MINION } from "../observation.js";
import { type FoundEvent, quoteOf, type Source } from "../source.js";
import { isFence, type Line } from "../text/clean.js";
import { withoutPrefix } from "../text/wrappers.js";
import { type Command, isPrompt, isSaltPrompt, outlineOf, parseCommand } from "./command.js";
import { entriesOf, type Item } from "./entry.js";
import { ItemScanner } from "./items.js";
import { recordsOf } from "./records.js";
import { isJobRecord, jidOf, runOf, type Sight } from "./reported-job.js";
import { pingOf, readRollCall } from "./roll-call.js";
import { type PrintedLine, unwrapLines } from "./unwrap.js";

/** Text that is not Salt's output is dropped in batches of this many lines, so that it cannot fill the memory. */
const MOST_PROSE_LINES = 10_000;
const MOST_LINES_BACK = 20;
const MOST_SCRAPS = 1000;
const MIGHT_BE_OUTPUT = /^\s{0,40}(?:[^\s:]{1,255}:(?: |$)|\{|Minion |Execut|No minions|Data failed)| Name: /;

interface Typed {
  command: Command;
  line: Line;
  /** The jid, where only the command's own debug lines show it. */
  jid?: string;
}

/** Splits items where prose interrupts them, or where a minion comes round again in another command's output. */
function stretchesOf(items: Item[]): Item[][] {
  const stretches: Item[][] = [[]];
  let ids = new Set<string>();
  let isOver = false;
  let isBatch = false;
  let jid: string | undefined;
  for (const item of items) {
    isBatch ||= item.kind === "wave";
    const isSecondJid = item.kind === "jid" && !isBatch && jid !== undefined && jid !== item.jid;
    const isRepeat = isSecondJid || (item.kind === "entry" && item.isUnmistakable && ids.has(item.id));
    if (item.kind === "prose" || isRepeat || (isOver && item.kind !== "remark")) {
      stretches.push([]);
      [ids, isBatch, jid] = [new Set(), item.kind === "wave", undefined];
    }
    if (item.kind === "entry") ids.add(item.id);
    if (item.kind === "jid") jid = item.jid;
    if (item.kind !== "prose") stretches.at(-1)?.push(item);
    isOver = item.kind === "error-exit";
  }
  return stretches;
}

const isUnmistakable = (items: Item[]): boolean =>
  items.some((item) => (item.kind === "entry" ? item.isUnmistakable : item.kind !== "remark")) || isJobRecord(items);

/** The entries of one JSON object share their lines. */
const linesOf = (items: Item[]): Set<PrintedLine[]> =>
  new Set(items.map((item) => (item.kind === "entry" ? item.lines : item.kind === "prose" ? [] : [item.line])));

/** What tells one failure from another: the ids of failed states, or the start of an error that kept them from running. */
const errorsIn = (items: Item[]): string[] =>
  entriesOf(items).flatMap(({ value }) =>
    isStateRun(value)
      ? statesOf(value, (data) => data.result === false).map(({ id }) => id)
      : Array.isArray(value)
        ? String(value[0]).slice(0, 60)
        : [],
  );

/** The password with which a command signs in is no argument of its job, so nothing later would know it. */
function withoutLogins(lines: PrintedLine[], command: Command | undefined): PrintedLine[] {
  if (!command?.logins.length) return lines;
  const logins = new GivenSecrets().readMessage(command.logins.join("\n"));
  return lines.map((line) => ({ ...line, text: logins.mask(line.text) }));
}

const childReturns = ({ changes }: Data): boolean =>
  isData(changes) && isData(changes.ret) && Object.keys(changes.ret).length > 0;

/** Reads a terminal session: it gathers what follows each command, and makes a job of it. */
export class Transcript {
  private typed: Typed | undefined;
  private lines: PrintedLine[] = [];
  private mightHoldOutput = false;
  private latestRun = 0;
  private readonly scraps: Item[][] = [];
  private readonly knownErrors = new Set<string>();
  private readonly knownMinions = new Set<string>();

  constructor(
    private readonly source: Source,
    private readonly strays: Strays,
    private readonly given: GivenSecrets = new GivenSecrets(),
  ) {}

  push(line: PrintedLine): void {
    const previous = this.lines.at(-1);
    // Salt's hint under "Minion did not return" is a command too, but nobody typed it.
    const isHint = line.text.includes("jobs.lookup_jid") && !/^\s*\S*[#$%] |@/.test(line.text) && this.followsHint();
    const named = isHint ? undefined : parseCommand(line.text);
    // So do some of Salt's errors name one.
    const command =
      named && !named.hasPrompt && findReason({ words: line.text, message: line.text }, maskSecrets)?.from
        ? undefined
        : named;
    const wrapped = !command && previous && this.lines.length === 1 ? this.parseWrapped(previous, line) : undefined;
    if (wrapped) {
      this.lines = [];
      this.begin(wrapped);
    } else if (command && (command.hasPrompt || !this.isInsideOutput(line))) {
      this.end();
      this.begin({ command, line });
    } else if (isPrompt(line.text) || isSaltPrompt(line.text)) {
      this.end();
      this.given.readMessage(line.text);
      this.lines.push({ ...line, isQuiet: true });
    } else if (isFence(line.text)) {
      // People put prose between a command and its output, so one that has printed nothing yet waits.
      if (this.mightHoldOutput) this.typed = this.end();
      else this.keep({ ...line, text: "" });
    } else this.keep(line);
  }

  /** Takes a prefix that has only now been recognised off the lines before. */
  stripPrefix(shape: RegExp): void {
    const latest = this.lines.splice(-MOST_LINES_BACK);
    this.mightHoldOutput = this.lines.length > 0 && this.mightHoldOutput;
    for (const line of latest) {
      const stripped = withoutPrefix(line, shape);
      this.push({ ...stripped, width: stripped.text.length });
    }
  }

  /** A command run with `-l debug` or `-l trace` names its jid among its own log lines. */
  noteLog(message: string): void {
    // Salt logs a command before it runs it, and what it then prints may repeat a password.
    if (message.startsWith("Executing ")) this.given.readMessage(message);
    if (this.typed) this.typed.jid ??= /^get_iter_returns for jid (\d{20}\S*) sent to/.exec(message)?.[1];
  }

  noteEvent({ tag, data }: FoundEvent): void {
    const isOwn = tag.endsWith("/new") && data.fun === this.typed?.command.fun && data.fun !== PROBE_FUNCTION;
    if (this.typed && isOwn && !this.mightHoldOutput) this.typed.jid ??= nameOf(data.jid);
  }

  private begin(typed: Typed): void {
    this.typed = typed;
    this.given.readArguments(typed.command.args, typed.command.fun).readMessage(typed.line.text);
  }

  /** Loose lines are read a few at a time, when neither their command nor the start of a key is in sight. */
  private masked(lines: PrintedLine[]): PrintedLine[] {
    const whole = lines.map(({ text }) => text).join("\n");
    const masked = maskBlocks(whole);
    if (masked === whole && this.given.count === 0) return lines;
    const texts = masked.split("\n");
    return lines.map((line, at) => ({ ...line, text: this.given.mask(texts[at] ?? "") }));
  }

  /** Reads what has been gathered. Gives the command back if none of it was that command's output. */
  private end(): Typed | undefined {
    const { typed, mightHoldOutput } = this;
    const lines = withoutLogins(unwrapLines(this.lines), typed?.command);
    [this.typed, this.lines, this.mightHoldOutput] = [undefined, [], false];
    const command = typed?.command;
    if (typed && this.emitRollCall(typed, lines)) return undefined;
    const expectation = {
      followsCommand: command !== undefined,
      isYaml: command?.output === "yaml",
      isMinion: (id: string) => this.isMinion(command, id),
    };
    const stretches = mightHoldOutput ? stretchesOf(new ItemScanner(lines, expectation).scan()) : [[]];
    const isOwn = (items: Item[]): boolean =>
      isUnmistakable(items) && (command?.hasPrompt || this.fits(command, items));
    const own =
      stretches[0]?.length === 0 || (!command?.hasPrompt && isUnmistakable(stretches[0] ?? []))
        ? stretches.findIndex(isOwn)
        : 0;
    const isWholeInput =
      stretches.length === 1 &&
      lines[0]?.number === 1 &&
      lines[1]?.text.startsWith("    ") &&
      !/:(?: |$)/.test(lines[1].text);
    const used = new Set<PrintedLine>();
    for (const [index, items] of stretches.entries()) {
      const owner = index === own ? typed : undefined;
      const isScrap = !owner && entriesOf(items).some(({ id }) => id === UNNAMED_MINION);
      if (isScrap && this.scraps.length < MOST_SCRAPS) this.scraps.push(items);
      else if (items.length === 0 || !this.emit(owner, items, isWholeInput === true)) continue;
      for (const group of linesOf(items)) for (const line of group) used.add(line);
    }
    this.source.usedLines += used.size;
    this.strays.read(this.masked(lines.filter((line) => !used.has(line))));
    return own < 0 ? typed : undefined;
  }

  /** Returns whether the command was one that lists who is down. The lines after its list are then read afresh. */
  private emitRollCall({ command, line }: Typed, lines: PrintedLine[]): boolean {
    const call = readRollCall(command, lines);
    if (!call) return false;
    const at = this.guessAfter(line);
    const sight = this.sightAt(at + 1);
    this.latestRun = at;
    this.source.emit("terminal", pingOf(call, { ...sight(line), at, quote: quoteOf(outlineOf(command)) }, sight));
    this.source.usedLines += 1 + call.length;
    for (const rest of lines.slice(call.length)) this.keep(rest);
    this.end();
    return true;
  }

  private guessAfter({ after }: Line): number {
    return Math.max(after, this.latestRun) + 10;
  }

  private sightAt(at: number): Sight {
    return ({ number, text }) => ({
      at,
      timing: "guess",
      place: this.source.firstPlace + number,
      quote: quoteOf(this.given.mask(text)),
    });
  }

  /** Output that names no minion is often a second quotation, so it counts only if it says something new. */
  finish(): void {
    this.end();
    for (const items of this.scraps.splice(0)) {
      const errors = errorsIn(items);
      const isNew =
        errors.length > 0 ? errors.some((error) => !this.knownErrors.has(error)) : this.knownMinions.size === 0;
      if (isNew) this.emit(undefined, items, false);
    }
  }

  /** A command that prose only mentions owns output that it could have printed. */
  private fits(command: Command | undefined, items: Item[]): boolean {
    return entriesOf(items).every(
      ({ id, value }) =>
        (id === UNNAMED_MINION || this.matchesTarget(command, id) !== false) &&
        (!isStateRun(value) || runsStates(command?.fun) || /^(?:state|jobs)\./.test(command?.fun ?? "")),
    );
  }

  private keep(line: PrintedLine): void {
    this.mightHoldOutput ||= MIGHT_BE_OUTPUT.test(line.text);
    if (line.text === "" && this.lines.slice(-3).every((each) => each.text === "")) return;
    this.lines.push(line);
    const isGoodPlaceToStop = !this.mightHoldOutput || (!this.typed && this.lines.length > 100 * MOST_PROSE_LINES);
    if (this.lines.length > MOST_PROSE_LINES && isGoodPlaceToStop) this.end();
  }

  private followsHint(): boolean {
    return this.lines.slice(-8).some((line) => line.text.includes("Minion did not return"));
  }

  /** A minion's output may quote a command, and is indented further than the id above it. */
  private isInsideOutput(line: Line): boolean {
    return this.mightHoldOutput && /^\s/.test(line.text) && /^\s|:$/.test(this.lines.at(-1)?.text ?? "");
  }

  private parseWrapped(first: PrintedLine, rest: Line): Typed | undefined {
    const start = first.text.endsWith("\\") ? first.text.slice(0, -1) : first.text.padEnd(first.width);
    const command = this.typed || !first.text.includes("salt") ? undefined : parseCommand(start + rest.text);
    return command?.hasPrompt ? { command, line: first } : undefined;
  }

  private isMinion(command: Command | undefined, id: string): boolean | undefined {
    return this.knownMinions.has(id) || id === "retcode" || id === "jid" || this.matchesTarget(command, id);
  }

  private matchesTarget(command: Command | undefined, id: string): boolean | undefined {
    if (command?.program === "salt-call") return id === "local";
    const { tgt, tgtType = "glob" } = command ?? {};
    if (tgt === undefined || tgt === "*") return undefined;
    if (tgtType === "list") return tgt.split(",").includes(id);
    return tgtType === "glob" ? (hasWildcard(tgt) ? matchesGlob(tgt, id) : tgt === id) : undefined;
  }

  private readInside(value: unknown, lines: PrintedLine[]): void {
    if (!isStateRun(value)) this.strays.readOutput(lines);
    else {
      const failed = statesOf(value, (data) => data.result === false);
      const isUnread = failed.every(({ fun, data }) => fun.startsWith("salt.") && !childReturns(data));
      if (isUnread) this.strays.readStates(lines, failed.length > 0);
    }
  }

  /** Returns whether the items were Salt's output. */
  private emit(typed: Typed | undefined, found: Item[], isWholeInput: boolean): boolean {
    const command = typed?.command;
    // `salt-call` has one result, so a heading beside it is somebody's text.
    const isLocal = !typed && entriesOf(found).some(({ id, isUnmistakable }) => id === "local" && isUnmistakable);
    const items = isLocal ? found.filter((item) => item.kind !== "entry" || item.isUnmistakable) : found;
    const entries = entriesOf(items);
    const first = typed?.line ?? items.find((item) => item.kind !== "prose")?.line;
    if (!first) return false;
    const jid = jidOf(command, items) ?? typed?.jid;
    const isLookup = command?.program === "salt-run";
    const at = (isLookup ? undefined : jidTime(jid)) ?? this.guessAfter(first);
    const sight = this.sightAt(at + 1);
    const records = recordsOf(command, entries, (entry) => sight(entry.line));
    if (records) for (const record of records) this.source.emit("context", record);
    else if (command ? command.program !== "salt-key" : isUnmistakable(items) || isWholeInput) {
      const quote = command && quoteOf(outlineOf(command));
      const run = runOf(command, items, { ...sight(first), at, quote }, jid, sight);
      if (!command && !run.jid && run.results.length === 0 && !run.matchedNobody) return false;
      for (const { minion } of run.results) this.knownMinions.add(minion);
      this.latestRun = Math.max(this.latestRun, at);
      for (const error of errorsIn(items)) this.knownErrors.add(error);
      this.source.emit("terminal", run);
      for (const { value, lines } of entries) if (entries.length < MOST_SCRAPS) this.readInside(value, lines);
    } else return false;
    if (typed) this.source.usedLines++;
    return true;
  }
}
