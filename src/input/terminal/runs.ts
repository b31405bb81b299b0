import { PROBE_FUNCTION, runsStates } from "../../salt/functions.js";
import { hasWildcard, matchesGlob } from "../../salt/glob.js";
import { GivenSecrets } from "../../salt/secrets/given.js";
import { isStateRun, statesOf } from "../../salt/states.js";
import { jidTime } from "../../salt/time.js";
import { nameOf } from "../../salt/values.js";
import type { LooseErrors } from "../messages/loose-errors.js";
import { UNNAMED_MINION } from "../observation.js";
import { type FoundEvent, quoteOf, type Source } from "../source.js";
import type { Line } from "../text/line.js";
import { type Call, outlineOf, type TypedCommand } from "./command.js";
import { type Entry, type Printout, unwrapResults } from "./entry.js";
import { recordsOf } from "./records.js";
import { type Cite, jidOf, jobRecordOf, runOf } from "./reported-job.js";

const MOST_FRAGMENTS = 1000;

/** One of Salt's commands, which waits for its output. */
interface Typed {
  call: Call;
  hasPrompt: boolean;
  line: Line;
  /** The jid, where only the command's own debug lines show it. */
  jid?: string;
}

/** What the text before a command's output says about it. */
export interface Setting {
  /** What came last, other than logs, tracebacks and fences. */
  follows: "nothing" | "command" | "output" | "other";
  /** The writer is showing what should have happened. */
  isExpected: boolean;
}

/** The output of one command, as far as it has come. */
interface OpenRun {
  entries: Entry[];
  notices: Printout;
  ids: Set<string>;
  lines: Line[];
  setting: Setting;
}

/** What tells one failure from another: the ids of failed states, or the start of an error that kept them from running. */
const errorsIn = ({ entries = [] }: Printout): string[] =>
  entries.flatMap(({ id, value }) => {
    if (isStateRun(value)) return statesOf(value, (data) => data.result === false).map((state) => state.id);
    if (Array.isArray(value)) return String(value[0]).slice(0, 60);
    return typeof value === "string" && value.startsWith("Minion did not") ? `silent ${id}` : [];
  });

/** Whether a block is of another command's output, because a minion or a jid comes round again. */
function beginsAnother({ notices, ids }: OpenRun, { entries: [entry] = [], jid }: Printout): boolean {
  if (jid) return !notices.waves && notices.jid !== undefined && notices.jid !== jid;
  return entry?.isUnmistakable === true && !entry.silence && ids.has(entry.id);
}

/** Makes jobs of the blocks of output, and joins each to the command that printed it. */
export class Runs {
  private typed: Typed | undefined;
  private open: OpenRun | undefined;
  private latestRun = 0;
  private readonly fragments: [Printout, Line][] = [];
  private readonly knownErrors = new Set<string>();
  private readonly knownMinions = new Set<string>();

  constructor(
    private readonly source: Source,
    private readonly looseErrors: LooseErrors,
    private readonly given: GivenSecrets,
  ) {}

  /** No outputter prints `id: value` after a state run's summary. */
  get followsStates(): boolean {
    return this.open?.lines.at(-1)?.words.startsWith("Total ") === true;
  }

  /** Is told of every command, also those that are not Salt's. */
  begin({ call, hasPrompt, text }: TypedCommand, line: Line): void {
    this.typed = call && { call, hasPrompt, line };
    if (call) this.given.readArguments(call.args, call.fun);
    this.given.readMessage(text);
  }

  /** Adds what one block holds. */
  add(block: Printout, lines: Line[], setting: Setting): void {
    const { entries = [], waves, ...notices } = block;
    // The command's last line is its error, unless the terminal showed that first.
    const isOver = this.open?.notices.errorExit && this.open.notices.errorExit !== this.open.lines[0];
    if (this.open && (isOver ? Object.keys(block).length > 0 : beginsAnother(this.open, block))) this.endRun();
    this.open ??= { entries: [], notices: {}, ids: new Set(), lines: [], setting };
    const { open } = this;
    Object.assign(open.notices, notices, waves && { waves: open.notices.waves ?? [] });
    open.notices.waves?.push(...(waves ?? []));
    for (const line of lines) open.lines.push(line);
    for (const entry of entries) open.entries.push(entry);
    for (const { id, silence } of entries) if (!silence) open.ids.add(id);
  }

  /** Output that names no minion, or that prose retells, is often a second quotation. So it is judged last. */
  addFragment(printout: Printout, first: Line): boolean {
    return this.fragments.length < MOST_FRAGMENTS && this.fragments.push([printout, first]) > 0;
  }

  /** The password with which a command signs in is no argument of its job, so nothing later would know it. */
  withoutLogins(lines: Line[]): Line[] {
    const logins = this.typed?.call.logins;
    if (!logins?.length) return lines;
    const secrets = new GivenSecrets().readMessage(logins.join("\n"));
    return lines.map((line) => line.with(secrets.mask(line.written)));
  }

  /** A command run with `-l debug` or `-l trace` names its jid among its own log lines. */
  noteLog(message: string): void {
    // Salt logs a command before it runs it, and what it then prints may repeat a password.
    if (message.startsWith("Executing ")) this.given.readMessage(message);
    if (this.typed) this.typed.jid ??= /^get_iter_returns for jid (\d{20}\S*) sent to/.exec(message)?.[1];
  }

  noteEvent({ tag, data }: FoundEvent): void {
    const isOwn = tag.endsWith("/new") && data.fun === this.typed?.call.fun && data.fun !== PROBE_FUNCTION;
    if (this.typed && isOwn && !this.open) this.typed.jid ??= nameOf(data.jid);
  }

  /** Whether an id is known to be a minion's, or known not to be one that the command reached. */
  isMinion(id: string): boolean | undefined {
    return this.knownMinions.has(id) || id === "retcode" || id === "jid" || this.matchesTarget(id);
  }

  /** Makes a job of the output so far. A command that has printed nothing yet goes on waiting. */
  endRun(): void {
    if (!this.open) return;
    const { notices, ids, lines, setting } = this.open;
    const entries = this.open.entries.flatMap((entry) => unwrapResults(entry, ids.has("outputter")));
    const [printout, first] = [{ ...notices, entries }, lines[0] as Line];
    const isSure =
      Object.keys(notices).length > 0 || entries.some((entry) => entry.isUnmistakable) || !!jobRecordOf(entries);
    const isOwn = isSure
      ? this.typed?.hasPrompt || this.fits(entries)
      : setting.follows === "command" || this.isTarget([...ids]);
    const owner = isOwn ? this.typed : undefined;
    this.open = undefined;
    if (owner) this.typed = undefined;
    // A success that the writer only wished for must not pass for a recovery.
    if (setting.isExpected && errorsIn(printout).length === 0 && !notices.errorExit) return;
    const isFragment = !owner && ids.has(UNNAMED_MINION) && this.addFragment(printout, first);
    // An input that begins with an id and an indented answer is output, though any text could look so.
    const isBare = setting.follows === "nothing" && /^ {4}(?!.*:(?: |$))/.test(lines[1]?.text ?? "");
    if (isFragment || this.emit(owner, printout, first, isSure || isBare)) this.source.usedLines += lines.length;
    else this.looseErrors.read(lines);
  }

  finish(): void {
    this.endRun();
    for (const [printout, first] of this.fragments.splice(0)) {
      const errors = errorsIn(printout);
      const isNew =
        errors.length > 0 ? errors.some((error) => !this.knownErrors.has(error)) : this.knownMinions.size === 0;
      if (isNew) this.emit(undefined, printout, first, true);
    }
  }

  /** A command that prose only mentions owns output that it could have printed. */
  private fits(entries: Entry[]): boolean {
    const fun = this.typed?.call.fun;
    return entries.every(
      ({ id, value }) =>
        (id === UNNAMED_MINION || this.matchesTarget(id) !== false) &&
        (!isStateRun(value) || runsStates(fun) || /^(?:state|jobs)\./.test(fun ?? "")),
    );
  }

  /** Plain answers that stand apart from their command are its own if it names them, or if several hosts give them. */
  private isTarget(ids: string[]): boolean {
    const mayBeHost = (id: string): boolean => /\d/.test(id) && this.matchesTarget(id) !== false;
    return ids.some((id) => this.matchesTarget(id)) || (ids.length > 1 && ids.every(mayBeHost));
  }

  private matchesTarget(id: string): boolean | undefined {
    const { program, tgt, tgtType = "glob" } = this.typed?.call ?? {};
    if (program === "salt-call") return id === "local";
    if (tgt === undefined || tgt === "*") return undefined;
    if (tgtType === "list") return tgt.split(",").includes(id);
    return tgtType === "glob" ? (hasWildcard(tgt) ? matchesGlob(tgt, id) : tgt === id) : undefined;
  }

  /** Returns whether it was Salt's output. Without a command, `isSure` must say that it is. */
  private emit(typed: Typed | undefined, printout: Printout, ownFirst: Line, isSure: boolean): boolean {
    const { call, line: first = ownFirst } = typed ?? {};
    const { entries: all = [] } = printout;
    // `salt-call` has one result, so a heading beside it is somebody's text.
    const isLocal = !call && all.some(({ id, isUnmistakable }) => id === "local" && isUnmistakable);
    const entries = isLocal ? all.filter(({ isUnmistakable }) => isUnmistakable) : all;
    const jid = jidOf(call, printout) ?? typed?.jid;
    const at = (call?.program === "salt-run" ? undefined : jidTime(jid)) ?? Math.max(first.after, this.latestRun) + 10;
    const cite: Cite = (line) => ({ ...this.source.cite(line.with(this.given.mask(line.text))), at: at + 1 });
    const records = recordsOf(call, entries, cite);
    if (records) for (const record of records) this.source.emit("context", record);
    else if (call ? call.program !== "salt-key" : isSure) {
      const provenance = { ...cite(first), at, quote: call && quoteOf(outlineOf(call)) };
      const run = runOf(call, { ...printout, entries, jid }, provenance, cite);
      if (!call && !run.jid && run.results.length === 0 && !run.matchedNobody) return false;
      for (const { minion } of run.results) this.knownMinions.add(minion);
      for (const error of errorsIn({ entries })) this.knownErrors.add(error);
      this.latestRun = Math.max(this.latestRun, at);
      this.source.emit("terminal", run);
      if (entries.length < MOST_FRAGMENTS)
        for (const { value, lines } of entries) this.looseErrors.readAnswer(value, lines);
    } else return false;
    if (call) this.source.usedLines++;
    return true;
  }
}
