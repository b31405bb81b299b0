import { PROBE_FUNCTION, runsStates } from "../../salt/functions.js";
import { hasWildcard, matchesGlob } from "../../salt/glob.js";
import { GivenSecrets } from "../../salt/secrets/given.js";
import { isStateRun, statesOf } from "../../salt/states.js";
import { jidTime } from "../../salt/time.js";
import { type Data, isData, nameOf } from "../../salt/values.js";
import type { Row } from "../document/row.js";
import type { LooseErrors } from "../messages/loose-errors.js";
import { UNNAMED_MINION } from "../observation.js";
import { type FoundEvent, quoteOf, type Source } from "../source.js";
import type { Line } from "../text/clean.js";
import { HOST_NAME } from "../text/landmarks.js";
import { type Command, outlineOf } from "./command.js";
import { entriesOf, type Item, unwrapResults } from "./entry.js";
import { recordsOf } from "./records.js";
import { type Answer, isJobRecord, jidOf, pingOf, runOf, type Sight } from "./reported-job.js";

const MOST_FRAGMENTS = 1000;
const SILENCE_IN_PROSE = new RegExp(
  String.raw`(?<![\w.-])(${HOST_NAME})[\s:"'\`–—-]{1,6}(Minion did not return\. \[[\w ]+\])`,
);

interface Typed {
  command: Command;
  line: Line;
  /** The jid, where only the command's own debug lines show it. */
  jid?: string;
}

/** The output of one command, as far as it has come. */
interface OpenRun {
  items: Item[];
  ids: Set<string>;
  lines: Line[][];
  jid?: string;
  isBatch: boolean;
  followsCommand: boolean;
  beginsInput: boolean;
  isExpected: boolean;
}

const isUnmistakable = (items: Item[]): boolean =>
  items.some((item) => (item.kind === "entry" ? item.isUnmistakable : item.kind !== "remark")) || isJobRecord(items);

/** What tells one failure from another: the ids of failed states, or the start of an error that kept them from running. */
const errorsIn = (items: Item[]): string[] =>
  entriesOf(items).flatMap(({ id, value }) => {
    if (isStateRun(value)) return statesOf(value, (data) => data.result === false).map((state) => state.id);
    if (Array.isArray(value)) return String(value[0]).slice(0, 60);
    return typeof value === "string" && value.startsWith("Minion did not") ? `silent ${id}` : [];
  });

const childReturns = ({ changes }: Data): boolean =>
  isData(changes) && isData(changes.ret) && Object.keys(changes.ret).length > 0;

/** Whether an item is of another command's output: a minion or a jid comes round again, or the last line has been printed. */
function beginsAnother({ items, ids, jid, isBatch }: OpenRun, item: Item): boolean {
  if (items.at(-1)?.kind === "error-exit" && item.kind !== "remark" && items.length > 1) return true;
  if (item.kind === "jid") return !isBatch && jid !== undefined && jid !== item.jid;
  return item.kind === "entry" && item.isUnmistakable && ids.has(item.id);
}

/** Makes jobs of the blocks of output, and joins each to the command that printed it. */
export class Runs {
  private typed: Typed | undefined;
  private open: OpenRun | undefined;
  private latestRun = 0;
  /** Output that names no minion, or that prose retells. It is often a second quotation, so it is judged last. */
  private readonly fragments: Item[][] = [];
  private readonly knownErrors = new Set<string>();
  private readonly knownMinions = new Set<string>();

  constructor(
    private readonly source: Source,
    private readonly looseErrors: LooseErrors,
    private readonly given: GivenSecrets,
  ) {}

  /** No outputter prints `id: value` after a state run's summary. */
  get followsStates(): boolean {
    return /^\s*Total /.test(this.open?.lines.at(-1)?.at(-1)?.text ?? "");
  }

  /** Is told of every command. `command` is absent if it is not one of Salt's. */
  begin(command: Command | undefined, line: Line, text: string): void {
    this.endRun();
    this.typed = command && { command, line };
    if (command) this.given.readArguments(command.args, command.fun);
    this.given.readMessage(text);
  }

  /** Adds what one block holds. */
  add(items: Item[], lines: Line[], scene: { follows: string; isExpected: boolean }): void {
    if (this.open && items[0] && beginsAnother(this.open, items[0])) this.endRun();
    const { follows, isExpected } = scene;
    this.open ??= {
      items: [],
      ids: new Set(),
      lines: [],
      isBatch: false,
      followsCommand: follows === "command",
      beginsInput: follows === "nothing",
      isExpected,
    };
    const { open } = this;
    open.lines.push(lines);
    for (const item of items) {
      open.items.push(item);
      open.isBatch ||= item.kind === "wave";
      if (item.kind === "entry") open.ids.add(item.id);
      if (item.kind === "jid") open.jid = item.jid;
    }
  }

  addRollCall(answers: Answer[], lineCount: number): void {
    const { typed } = this;
    if (!typed || answers.length === 0) return;
    const at = this.guessAfter(typed.line);
    const sight = this.sightAt(at + 1);
    [this.latestRun, this.typed] = [at, undefined];
    this.source.emit(
      "terminal",
      pingOf(answers, { ...sight(typed.line), at, quote: quoteOf(outlineOf(typed.command)) }, sight),
    );
    this.source.usedLines += 1 + lineCount;
  }

  /** Returns whether a line of plain text says of a named minion that it did not return. */
  takesSilence(line: Line): boolean {
    const [text, id, value] =
      (line.text.includes("did not return") && SILENCE_IN_PROSE.exec(line.text.slice(0, 4000))) || [];
    if (!text || !id || this.fragments.length >= MOST_FRAGMENTS) return false;
    this.fragments.push([{ kind: "entry", id, value, line: { ...line, text }, lines: [], isUnmistakable: true }]);
    this.source.usedLines++;
    return true;
  }

  /** The password with which a command signs in is no argument of its job, so nothing later would know it. */
  withoutLogins<T extends Row[]>(rows: T): T {
    const logins = this.typed?.command.logins;
    if (!logins?.length) return rows;
    const secrets = new GivenSecrets().readMessage(logins.join("\n"));
    return rows.map((row) => ({ ...row, text: secrets.mask(row.text), words: secrets.mask(row.words) })) as T;
  }

  /** A command run with `-l debug` or `-l trace` names its jid among its own log lines. */
  noteLog(message: string): void {
    // Salt logs a command before it runs it, and what it then prints may repeat a password.
    if (message.startsWith("Executing ")) this.given.readMessage(message);
    if (this.typed) this.typed.jid ??= /^get_iter_returns for jid (\d{20}\S*) sent to/.exec(message)?.[1];
  }

  noteEvent({ tag, data }: FoundEvent): void {
    const isOwn = tag.endsWith("/new") && data.fun === this.typed?.command.fun && data.fun !== PROBE_FUNCTION;
    if (this.typed && isOwn && !this.open) this.typed.jid ??= nameOf(data.jid);
  }

  /** Whether an id is known to be a minion's, or known not to be one that the command reached. */
  isMinion(id: string): boolean | undefined {
    return this.knownMinions.has(id) || id === "retcode" || id === "jid" || this.matchesTarget(id);
  }

  /** Makes a job of the output so far. A command that has printed nothing yet goes on waiting. */
  endRun(): void {
    const { open, typed } = this;
    if (!open) return;
    this.open = undefined;
    const hasOutputter = open.ids.has("outputter");
    const items = open.items.flatMap((item): Item[] =>
      item.kind === "entry" ? unwrapResults(item, hasOutputter) : [item],
    );
    const isSure = isUnmistakable(items);
    const ids = [...open.ids];
    // Plain answers that stand apart from their command are its own if it names them, or if several hosts give them.
    const isOfTarget =
      ids.some((id) => this.matchesTarget(id)) ||
      (ids.length > 1 && ids.every((id) => /\d/.test(id) && this.matchesTarget(id) !== false));
    const isOwn = isSure ? typed?.command.hasPrompt || this.fits(items) : open.followsCommand || isOfTarget;
    const owner = isOwn && items.length > 0 ? typed : undefined;
    if (owner) this.typed = undefined;
    // A success that the writer only wished for must not pass for a recovery.
    if (open.isExpected && errorsIn(items).length === 0 && !items.some(({ kind }) => kind === "error-exit")) return;
    const isFragment = !owner && open.ids.has(UNNAMED_MINION) && this.fragments.length < MOST_FRAGMENTS;
    if (isFragment) this.fragments.push(items);
    // An input that begins with an id and an indented answer is output, though any text could look so.
    const isBare = open.beginsInput && /^ {4}(?!.*:(?: |$))/.test(open.lines[0]?.[1]?.text ?? "");
    const lines = open.lines.flat();
    if (isFragment || this.emit(owner, items, isSure || isBare)) this.source.usedLines += lines.length;
    else this.looseErrors.read(lines);
  }

  finish(): void {
    this.endRun();
    for (const items of this.fragments.splice(0)) {
      const errors = errorsIn(items);
      const isNew =
        errors.length > 0 ? errors.some((error) => !this.knownErrors.has(error)) : this.knownMinions.size === 0;
      if (isNew) this.emit(undefined, items, true);
    }
  }

  private guessAfter({ after }: Line): number {
    return Math.max(after, this.latestRun) + 10;
  }

  private sightAt(at: number): Sight {
    return (line) => ({ ...this.source.cite({ ...line, text: this.given.mask(line.text) }), at });
  }

  /** A command that prose only mentions owns output that it could have printed. */
  private fits(items: Item[]): boolean {
    const fun = this.typed?.command.fun;
    return entriesOf(items).every(
      ({ id, value }) =>
        (id === UNNAMED_MINION || this.matchesTarget(id) !== false) &&
        (!isStateRun(value) || runsStates(fun) || /^(?:state|jobs)\./.test(fun ?? "")),
    );
  }

  private matchesTarget(id: string): boolean | undefined {
    const { program, tgt, tgtType = "glob" } = this.typed?.command ?? {};
    if (program === "salt-call") return id === "local";
    if (tgt === undefined || tgt === "*") return undefined;
    if (tgtType === "list") return tgt.split(",").includes(id);
    return tgtType === "glob" ? (hasWildcard(tgt) ? matchesGlob(tgt, id) : tgt === id) : undefined;
  }

  private readInside(value: unknown, lines: Line[]): void {
    if (!isStateRun(value)) this.looseErrors.readOutput(lines);
    else {
      const failed = statesOf(value, (data) => data.result === false);
      const isUnread = failed.every(({ fun, data }) => fun.startsWith("salt.") && !childReturns(data));
      if (isUnread) this.looseErrors.readStates(lines, failed.length > 0);
    }
  }

  /** Returns whether the items were Salt's output. Without a command, `isSure` must say that they are. */
  private emit(typed: Typed | undefined, found: Item[], isSure: boolean): boolean {
    const command = typed?.command;
    // `salt-call` has one result, so a heading beside it is somebody's text.
    const isLocal = !typed && entriesOf(found).some(({ id, isUnmistakable }) => id === "local" && isUnmistakable);
    const items = isLocal ? found.filter((item) => item.kind !== "entry" || item.isUnmistakable) : found;
    const entries = entriesOf(items);
    const first = typed?.line ?? items[0]?.line;
    if (!first) return false;
    const jid = jidOf(command, items) ?? typed?.jid;
    const isLookup = command?.program === "salt-run";
    const at = (isLookup ? undefined : jidTime(jid)) ?? this.guessAfter(first);
    const sight = this.sightAt(at + 1);
    const records = recordsOf(command, entries, (entry) => sight(entry.line));
    if (records) for (const record of records) this.source.emit("context", record);
    else if (command ? command.program !== "salt-key" : isSure) {
      const quote = command && quoteOf(outlineOf(command));
      const run = runOf(command, items, { ...sight(first), at, quote }, jid, sight);
      if (!command && !run.jid && run.results.length === 0 && !run.matchedNobody) return false;
      for (const { minion } of run.results) this.knownMinions.add(minion);
      this.latestRun = Math.max(this.latestRun, at);
      for (const error of errorsIn(items)) this.knownErrors.add(error);
      this.source.emit("terminal", run);
      for (const { value, lines } of entries) if (entries.length < MOST_FRAGMENTS) this.readInside(value, lines);
    } else return false;
    if (typed) this.source.usedLines++;
    return true;
  }
}
