import { PROBE_FUNCTION } from "../../salt/functions.js";
import { hasWildcard, matchesGlob } from "../../salt/glob.js";
import { jidTime } from "../../salt/time.js";
import { nameOf } from "../../salt/values.js";
import { type Sighting, UNNAMED_MINION } from "../observation.js";
import { type FoundEvent, quoteOf, type Source } from "../source.js";
import { isFence, type Line } from "../text/clean.js";
import { type Command, isPrompt, parseCommand } from "./command.js";
import { type Entry, type Item, ItemScanner } from "./items.js";
import { recordsOf } from "./records.js";
import { isJobRecord, jidOf, runOf } from "./reported-job.js";
import { type PrintedLine, unwrapLines } from "./unwrap.js";

/** Text that is not Salt's output is dropped in batches of this many lines, so that it cannot fill the memory. */
const MOST_PROSE_LINES = 10_000;
const MIGHT_BE_OUTPUT = /^\s{0,12}(?:[^\s:]{1,255}:(?: |$)|\{|Minion |Execut|No minions|Data failed)/;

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

/** Reads a terminal session: it gathers what follows each command, and makes a job of it. */
export class Transcript {
  private typed: Typed | undefined;
  private lines: PrintedLine[] = [];
  private mightHoldOutput = false;
  private latestRun = 0;
  private scrap: Item[] | undefined;
  private readonly knownMinions = new Set<string>();

  constructor(private readonly source: Source) {}

  push(line: PrintedLine): void {
    const previous = this.lines.at(-1);
    // Salt's hint under "Minion did not return" is a command too, but nobody typed it.
    const isHint = line.text.includes("jobs.lookup_jid") && !/^\s*\S*[#$%] |@/.test(line.text) && this.followsHint();
    const command = isHint ? undefined : parseCommand(line.text);
    const wrapped = !command && previous && this.lines.length === 1 ? this.parseWrapped(previous, line) : undefined;
    if (wrapped) {
      this.lines = [];
      this.typed = wrapped;
    } else if (command && (command.hasPrompt || !this.isInsideOutput(line))) {
      this.end();
      this.typed = { command, line };
    } else if (isPrompt(line.text) || /^\s{0,8}[#$] (?:sudo )?salt/.test(line.text)) {
      this.end();
      this.lines.push(line);
    } else if (isFence(line.text)) {
      if (this.mightHoldOutput) this.end();
    } else this.keep(line);
  }

  /** A command run with `-l debug` or `-l trace` names its jid among its own log lines. */
  noteLog(message: string): void {
    if (this.typed) this.typed.jid ??= /^get_iter_returns for jid (\d{20}\S*) sent to/.exec(message)?.[1];
  }

  noteEvent({ tag, data }: FoundEvent): void {
    const isOwn = tag.endsWith("/new") && data.fun === this.typed?.command.fun && data.fun !== PROBE_FUNCTION;
    if (this.typed && isOwn && !this.mightHoldOutput) this.typed.jid ??= nameOf(data.jid);
  }

  private end(): void {
    const { typed, lines, mightHoldOutput } = this;
    [this.typed, this.lines, this.mightHoldOutput] = [undefined, [], false];
    if (!mightHoldOutput) return;
    const command = typed?.command;
    const expectation = {
      followsCommand: command !== undefined,
      isYaml: command?.output === "yaml",
      isMinion: (id: string) => this.isMinion(command, id),
    };
    const stretches = stretchesOf(new ItemScanner(unwrapLines(lines), expectation).scan());
    // Output that comes after prose still belongs to a prompt that has printed nothing else.
    const own = command?.hasPrompt && stretches[0]?.length === 0 ? stretches.findIndex(isUnmistakable) : 0;
    const isWholeInput =
      stretches.length === 1 &&
      lines[0]?.number === 1 &&
      lines[1]?.text.startsWith("    ") &&
      !/:(?: |$)/.test(lines[1].text);
    for (const [index, items] of stretches.entries()) {
      const owner = index === own ? typed : undefined;
      const isScrap = !owner && items.some((item) => item.kind === "entry" && item.id === UNNAMED_MINION);
      if (isScrap) this.scrap ??= items;
      else if (items.length > 0) this.emit(owner, items, isWholeInput === true);
    }
  }

  /** Output that names no minion is mostly a second quotation, so it counts only where there is nothing better. */
  finish(): void {
    this.end();
    if (this.scrap && !this.source.forms.has("terminal")) this.emit(undefined, this.scrap, false);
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
    if (this.knownMinions.has(id) || id === "retcode" || id === "jid") return true;
    if (command?.program === "salt-call") return id === "local";
    const { tgt, tgtType = "glob" } = command ?? {};
    if (tgt === undefined || tgt === "*") return undefined;
    if (tgtType === "list") return tgt.split(",").includes(id);
    return tgtType === "glob" ? (hasWildcard(tgt) ? matchesGlob(tgt, id) : tgt === id) : undefined;
  }

  private emit(typed: Typed | undefined, items: Item[], isWholeInput: boolean): void {
    const command = typed?.command;
    const entries = items.filter((item): item is Entry => item.kind === "entry");
    const first = typed?.line ?? items.find((item) => item.kind !== "prose")?.line;
    if (!first) return;
    const jid = jidOf(command, items) ?? typed?.jid;
    const isLookup = command?.program === "salt-run";
    const at = (isLookup ? undefined : jidTime(jid)) ?? Math.max(first.after, this.latestRun) + 10;
    const sight = (line: Line): Sighting => ({
      at: at + 1,
      timing: "guess",
      place: this.source.firstPlace + line.number,
      quote: quoteOf(line.text),
    });
    const records = recordsOf(command, entries, (entry) => sight(entry.line));
    if (records) for (const record of records) this.source.emit("context", record);
    else if (command ? command.program !== "salt-key" : isUnmistakable(items) || isWholeInput) {
      // The typed line may hold any secret in its arguments.
      const quote = command
        ? quoteOf([command.program, command.tgt, command.fun].filter(Boolean).join(" "))
        : undefined;
      const run = runOf(command, items, { ...sight(first), at, quote }, jid, sight);
      if (!command && !run.jid && run.results.length === 0 && !run.matchedNobody) return;
      for (const { minion } of run.results) this.knownMinions.add(minion);
      this.latestRun = Math.max(this.latestRun, at);
      this.source.emit("terminal", run);
    } else return;
    this.source.usedLines += items.reduce(
      (count, item) => count + (item.kind === "entry" ? item.size : 1),
      typed ? 1 : 0,
    );
  }
}
