import { detach } from "../../salt/values.js";
import { ErrorReader } from "../messages/describe.js";
import { LooseErrors } from "../messages/loose-errors.js";
import { Speaker } from "../messages/speaker.js";
import type { Source } from "../source.js";
import { isPrompt } from "../terminal/prompt.js";
import { Runs } from "../terminal/runs.js";
import { isFence, type Line, withoutMarkup } from "../text/clean.js";
import { LogClock } from "../text/log-clock.js";
import type { LogLine } from "../text/log-line.js";
import type { Block, BlockKind, Damage } from "./block.js";
import type { Readers, Rows } from "./kind.js";
import { isCommandPart } from "./kinds/log-record.js";
import { Unwrapper, undouble } from "./relayout.js";
import { rowsOf } from "./row.js";
import { type Part, Splitter } from "./splitter.js";

/** A passage is cut at a fair place once it is this long, and anywhere at the limit, so that it cannot fill the memory. */
const [LONG_PASSAGE, LONGEST_PASSAGE] = [10_000, 1_000_000];
/** Past this line a text is a log rather than a paste, and its records below warning level are not kept as blocks. */
const LAST_PASTED_LINE = 1000;
const [MOST_KEPT_RECORDS, MOST_KEPT_LINES] = [1000, 50_000];
/** What a command prints. Logs and tracebacks stand between its results, and do not end them. */
const OUTPUTS: BlockKind[] = ["output", "log", "traceback"];

function damageOf(rows: Rows): Damage[] | undefined {
  const all = new Set<Damage>();
  for (const { wasQuoted, prefix, damage } of rows) {
    if (wasQuoted) all.add("quoted");
    if (prefix) all.add("prefixed");
    if (damage) all.add(damage);
  }
  return all.size > 0 ? [...all] : undefined;
}

/**
 * All the lines of a source that are no events. They are read a passage at a time: up to the next prompt, fence or
 * line of a log, which no block can run past. So a live log gives each record as soon as the next begins.
 */
export class Document {
  readonly readers: Readers;
  private passage: Line[] = [];
  /** The record with which the passage begins. */
  private record: LogLine | undefined;
  private hasLayout = false;
  private keptRecords = 0;
  private readonly unwrapper = new Unwrapper();
  private readonly splitter: Splitter;

  constructor(private readonly source: Source) {
    const [speaker, errors] = [new Speaker(source.name), new ErrorReader()];
    const looseErrors = new LooseErrors(source, speaker, errors);
    const runs = new Runs(source, looseErrors, errors.given);
    this.readers = { source, speaker, errors, looseErrors, runs, clock: new LogClock(source) };
    this.splitter = new Splitter({ isMinion: (id) => runs.isMinion(id), followsStates: () => runs.followsStates });
  }

  /** Whether more records below warning level would change nothing. */
  get isInQuietLog(): boolean {
    return this.record?.level === "quiet" && this.source.lines > LAST_PASTED_LINE;
  }

  push(written: Line, log?: LogLine): void {
    const text = log?.level === "quiet" ? written.text : withoutMarkup(written.text);
    const { number, wasQuoted, prefix, after, damage } = written;
    // Spelt out, since a spread takes several times as long, and this is done for every line.
    const line: Line = { text: text.trimEnd(), number, wasQuoted, prefix, after, width: text.length, damage };
    const last = this.passage.at(-1);
    if (log ? !isCommandPart(log) || !this.record : isFence(text) || isPrompt(text) || this.isFull(text)) {
      this.read();
      this.record = log;
      if (!log && isPrompt(text)) this.readers.runs.endRun();
    } else if (last && line.number > last.number + 1 && !last.damage)
      this.passage.push({ ...line, text: "", width: 0 });
    this.hasLayout ||= line.text.endsWith(":") || line.text.endsWith("{");
    this.passage.push(line);
  }

  /** Gives back the latest lines that have a prefix which has only now been recognised. */
  takeBack(prefix: RegExp): Line[] {
    const kept = this.passage.findLastIndex(({ text }) => text !== "" && !prefix.test(text));
    if (kept < 0) this.record = undefined;
    return this.passage.splice(kept + 1);
  }

  end(): void {
    this.read();
    this.readers.runs.finish();
  }

  private isFull(text: string): boolean {
    const { length } = this.passage;
    if (length < LONG_PASSAGE) return false;
    const beginsReturn = /^[^\s:]+:$/.test(text) && /^(?:\s|Total )/.test(this.passage.at(-1)?.text ?? "");
    return beginsReturn || !this.hasLayout || length >= LONGEST_PASSAGE;
  }

  private read(): void {
    const { passage, readers, splitter } = this;
    const isChatter =
      passage.length === 1 && this.record?.level === "quiet" && (passage[0]?.number ?? 0) > LAST_PASTED_LINE;
    [this.passage, this.hasLayout] = [[], false];
    if (isChatter || passage.length === 0) return;
    for (const part of splitter.split(rowsOf(this.unwrapper.unwrap(undouble(passage))))) {
      const { opening, rows } = part;
      const own = rows.slice(0, rows.findLastIndex(({ words }) => words !== "") + 1) as Rows;
      if (own.length === 0) continue;
      const interrupts = opening.isPlain ? own.some(({ words }) => /\w/.test(words)) : !OUTPUTS.includes(opening.kind);
      if (interrupts) readers.runs.endRun();
      opening.read?.(own, readers, splitter.scene);
      this.keep(part);
    }
  }

  private keep({ opening: { kind, name, command }, rows }: Part): void {
    const [first] = rows;
    const isBulk = first.log?.level === "quiet" && first.number > LAST_PASTED_LINE;
    if (rows.length > MOST_KEPT_LINES || (kind === "log" && (isBulk || this.keptRecords++ >= MOST_KEPT_RECORDS)))
      return;
    const { scene } = this.splitter;
    const isPrinted =
      OUTPUTS.includes(kind) ||
      (kind !== "prose" && scene.follows === "command" && !scene.isApart && !first.isAfterPause);
    const block: Block = {
      kind,
      provenance: { at: first.after, timing: "guess", place: this.source.firstPlace + first.number },
      lines: rows.map(({ number, text }) => ({ number, text })),
      host: this.readers.speaker.hostOf(first),
      name: name && detach(name),
      command: command ?? (isPrinted ? scene.command : undefined),
      damage: damageOf(rows),
      isExpected: scene.isExpected && kind !== "prose",
    };
    this.source.host.keep(block);
  }
}
