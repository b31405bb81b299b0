import { detach } from "../../salt/values.js";
import { ErrorReader } from "../messages/describe.js";
import { LooseErrors } from "../messages/loose-errors.js";
import { Speaker } from "../messages/speaker.js";
import type { Source } from "../source.js";
import type { Printout } from "../terminal/entry.js";
import { Runs } from "../terminal/runs.js";
import { withoutMarkup } from "../text/clean.js";
import { type Damage, isFence, type Line } from "../text/line.js";
import { LogClock } from "../text/log-clock.js";
import type { BlockKind } from "./block.js";
import type { Opening, Scene } from "./kind.js";
import { isCommandPart } from "./kinds/log-record.js";
import { Layout } from "./relayout.js";
import { blockAt } from "./splitter.js";

/** A passage is cut at a fair place once it is this long, and anywhere at the limit, so that it cannot fill the memory. */
const [LONG_PASSAGE, LONGEST_PASSAGE] = [10_000, 1_000_000];
/** Past this line a text is a log rather than a paste, and its records below warning level are not kept as blocks. */
const LAST_PASTED_LINE = 1000;
const [MOST_KEPT_RECORDS, MOST_KEPT_LINES] = [1000, 50_000];
/** What a command prints. Logs and tracebacks stand between its results, and do not end them. */
const OUTPUTS: BlockKind[] = ["output", "log", "traceback"];

const isChatter = (line: Line): boolean => line.log?.level === "quiet" && line.number > LAST_PASTED_LINE;

function damageOf(lines: Line[]): Damage[] | undefined {
  const all = new Set<Damage>();
  for (const { wasQuoted, prefix, damage } of lines) {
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
  scene: Scene;
  private passage: Line[] = [];
  private hasLayout = false;
  private keptRecords = 0;
  private readonly layout = new Layout();

  constructor(source: Source) {
    const [speaker, errors] = [new Speaker(source.name), new ErrorReader()];
    const looseErrors = new LooseErrors(source, speaker, errors);
    const runs = new Runs(source, looseErrors, errors.given);
    const readers = { source, speaker, errors, looseErrors, runs, clock: new LogClock(source) };
    this.scene = { ...readers, follows: "nothing", isApart: false, caption: "", isExpected: false };
  }

  /** Whether more records below warning level would change nothing. */
  get isInQuietLog(): boolean {
    return this.passage[0]?.log?.level === "quiet" && this.scene.source.lines > LAST_PASTED_LINE;
  }

  push(marked: Line): void {
    const line = marked.log?.level === "quiet" ? marked : marked.with(withoutMarkup(marked.written));
    const [first, last] = [this.passage[0], this.passage.at(-1)];
    if (line.log ? !isCommandPart(line.log) || !first?.log : line.isBoundary || this.isFull(line)) {
      this.read();
      if (line.isBoundary && !isFence(line.text)) this.scene.runs.endRun();
    } else if (last && line.number > last.number + 1 && !last.damage) this.passage.push(line.with(""));
    this.hasLayout ||= line.text.endsWith(":") || line.text.endsWith("{");
    this.passage.push(line);
  }

  /** Gives back the latest lines that have a prefix which has only now been recognised. */
  takeBack(prefix: RegExp): Line[] {
    return this.passage.splice(this.passage.findLastIndex(({ text }) => text !== "" && !prefix.test(text)) + 1);
  }

  end(): void {
    this.read();
    this.scene.runs.finish();
  }

  private isFull({ text }: Line): boolean {
    const { length } = this.passage;
    if (length < LONG_PASSAGE) return false;
    const beginsReturn = /^[^\s:]+:$/.test(text) && /^(?:\s|Total )/.test(this.passage.at(-1)?.text ?? "");
    return beginsReturn || !this.hasLayout || length >= LONGEST_PASSAGE;
  }

  private read(): void {
    const { passage } = this;
    [this.passage, this.hasLayout] = [[], false];
    if (passage.length === 1 && passage.every(isChatter)) return;
    const lines = this.layout.restore(passage);
    for (let start = 0, end = 0; start < lines.length; start = end) {
      const { opening, next, after } = blockAt(lines[start] as Line, this.scene);
      end = next ? lines.indexOf(next, start) : lines.length;
      this.readBlock(opening, lines.slice(start, end));
      this.scene = after;
    }
  }

  /** `all` ends with the empty lines after the block. */
  private readBlock(opening: Opening, all: Line[]): void {
    const { runs } = this.scene;
    const lines = all.slice(0, all.findLastIndex(({ words }) => words !== "") + 1);
    if (lines.length === 0) return;
    if (opening.isPlain ? lines.some(({ words }) => /\w/.test(words)) : !OUTPUTS.includes(opening.kind)) runs.endRun();
    const masked = opening.parse ? runs.withoutLogins(lines) : lines;
    const printout = opening.parse?.(masked);
    if (printout) runs.add(printout, masked, this.scene);
    opening.read?.(lines);
    this.keep(opening, all, printout);
  }

  private keep({ kind, name, command }: Opening, lines: Line[], printout: Printout | undefined): void {
    const [first, { scene }] = [lines[0] as Line, this];
    if (lines.length > MOST_KEPT_LINES || isChatter(first)) return;
    if (kind === "log" && this.keptRecords++ >= MOST_KEPT_RECORDS) return;
    const isRightAfter = scene.follows === "command" && !scene.isApart && !first.isAfterPause;
    const isPrinted = OUTPUTS.includes(kind) || (kind !== "prose" && isRightAfter);
    scene.source.host.keep({
      kind,
      provenance: { at: first.after, timing: "guess", place: scene.source.firstPlace + first.number },
      lines: lines.map(({ number, text }) => ({ number, text })),
      host: scene.speaker.hostOf(first),
      name: name && detach(name),
      command: command ?? (isPrinted ? scene.command : undefined),
      answers: printout?.entries?.map(({ id, value, line }) => ({ id, value, number: line.number })),
      damage: damageOf(lines),
      isExpected: scene.isExpected && kind !== "prose",
    });
  }
}
