import { quotedLine } from "../../salt/errors/identity.js";
import { isCommandLog } from "../../salt/errors/loose.js";
import { TRACEBACK } from "../../salt/errors/traceback.js";
import { detach } from "../../salt/values.js";
import type { Side } from "../observation.js";
import type { Source } from "../source.js";
import { isFence, type Line } from "../text/clean.js";
import type { LogClock } from "../text/log-clock.js";
import type { LogLine } from "../text/log-line.js";
import type { ErrorReader } from "./describe.js";
import type { Speaker } from "./speaker.js";

const MOST_LINES = 300;
const LONGEST_LINE = 4000;
/** A line that a log's record cannot hold, since it begins what a command printed. */
const OUTPUT =
  /^\s*(?:-{10,}$|Data failed to compile:|ID: |Name: .{1,2000} - Function: |Summary(?: for \S+)?$|Succeeded: |Minion |No minions |ERROR: (?:Minions|No return)|True$|False$|Executing (?:job|run) |jid: |'\S+' is not available)/;
const HEADER = /^\s*[^\s:]{1,255}:$/;
/** What may follow an empty line within one record: a template's excerpt, a traceback, a package manager's errors. */
const GOES_ON =
  /^(?:\s|---$|; line |errors:|changes:|Traceback |During handling |The above exception|\w+(?:Error|Exception)\b|Reason: )/;
const COMMAND_PART = /^(?:stdout|stderr|output|retcode): ?/;
const RENDERED = /^\w*Dict\(/;
const REQUEST_ID = /^Timeout encountered while sending \{.{0,300}?['"]id['"]: u?['"]([^'"\s]{1,255})['"]/;
const JID = /\b(?:jid|job)['"]?[ =:]{1,3}u?['"]?(\d{20}(?:_\d+)?)/;

interface OpenRecord {
  first: Line;
  log: LogLine;
  side: Side | undefined;
  lines: string[];
  lastNumber: number;
  /** Lines that belong to it only if more of it follows: empty ones, and one that may be a minion's id. */
  doubtful: Line[];
  isInExcerpt: boolean;
}

/** Gathers each warning or error of a log with its continued lines, and tells of those that mean trouble. */
export class LogRecords {
  private open: OpenRecord | undefined;
  /** The last line of a record below warning level, whose continued lines are no trouble either. */
  private quiet: { number: number; isTimed: boolean; isInTraceback: boolean } | undefined;

  /** The line on which a debug log shows what it has rendered, which is no output of a command. */
  private renderedAt = 0;

  constructor(
    private readonly source: Source,
    private readonly parts: { speaker: Speaker; clock: LogClock; troubles: ErrorReader },
    private readonly release: (line: Line) => void,
  ) {}

  /** Whether the latest record is below warning level, and so holds nothing back. */
  get isInQuietRecord(): boolean {
    return this.quiet !== undefined;
  }

  begin(line: Line, log: LogLine, side: Side | undefined): void {
    const { open } = this;
    const isPart = open && COMMAND_PART.test(log.message) && isCommandLog(open.lines[0] ?? "");
    if (open && isPart) {
      this.add(open, { ...line, text: log.message });
      return;
    }
    this.close();
    const { level } = log;
    if (level === "quiet" && log.message.startsWith("Results of YAML rendering:")) this.renderedAt = line.number + 1;
    if (level === "quiet") this.quiet = { number: line.number, isTimed: log.time !== undefined, isInTraceback: false };
    else
      this.open = {
        first: line,
        log,
        side,
        lines: [log.message],
        lastNumber: line.number,
        doubtful: [],
        isInExcerpt: false,
      };
  }

  /** Returns whether the line was taken as more of the open record. */
  takes(line: Line, isPrompt: boolean): boolean {
    const { open } = this;
    if (!open) return this.renderedAt === line.number && RENDERED.test(line.text);
    const { text } = line;
    const isAfterPause = open.doubtful.at(-1)?.text === "";
    const isNext = line.number <= open.lastNumber + 1 && line.prefix.length > 0 === open.first.prefix.length > 0;
    const isOver =
      !isNext ||
      isPrompt ||
      isFence(text) ||
      open.doubtful.length > 3 ||
      (open.isInExcerpt ? open.lines.length > MOST_LINES : OUTPUT.test(text));
    const isDoubtful = !open.isInExcerpt && (text === "" || HEADER.test(text));
    // A console shows a command's own output between its log lines, and there a bare word heads a minion's part.
    const isOutput =
      open.log.time === undefined &&
      /^\S+:$/.test(open.doubtful.at(-1)?.text ?? "") &&
      !/^(?:errors|changes):$/.test(open.doubtful.at(-1)?.text ?? "") &&
      !isDoubtful;
    if (isOver || isOutput || (isAfterPause && !isDoubtful && !GOES_ON.test(text))) {
      this.close();
      return false;
    }
    open.lastNumber = line.number;
    if (isDoubtful) open.doubtful.push(line);
    else this.add(open, line);
    return true;
  }

  /** Whether the line continues a record that is no trouble, as the traceback of a module that did not load does. */
  isQuiet({ text, number }: Line): boolean {
    const { quiet } = this;
    if (!quiet || number > quiet.number + 1 || text === "" || isFence(text)) return false;
    const isContinued = quiet.isTimed || quiet.isInTraceback || /^\s/.test(text) || text.startsWith(TRACEBACK);
    quiet.isInTraceback = text.startsWith(TRACEBACK) || (quiet.isInTraceback && /^\s/.test(text));
    if (isContinued) quiet.number = number;
    return isContinued;
  }

  close(): void {
    const { open } = this;
    [this.open, this.quiet] = [undefined, undefined];
    if (!open) return;
    this.emit(open);
    for (const line of open.doubtful) this.release(line);
  }

  private add(open: OpenRecord, line: Line): void {
    for (const { text } of [...open.doubtful.splice(0), line]) {
      // The end of a long traceback says most, so its middle goes.
      if (open.lines.length > MOST_LINES) open.lines.splice(MOST_LINES / 2, 1);
      open.lines.push(text.slice(0, LONGEST_LINE));
      this.source.usedLines++;
    }
    if (line.text.trim() === "---") open.isInExcerpt = !open.isInExcerpt;
    open.lastNumber = line.number;
  }

  private emit({ first, log, side, lines }: OpenRecord): void {
    const { speaker, clock, troubles } = this.parts;
    const text = lines.join("\n").trim();
    // The pillar's renderer words its errors just as that of the states does.
    const isOfPillar = log.fields.includes("[salt.pillar") && text.startsWith("Rendering SLS");
    const trouble = troubles.read(isOfPillar ? `Pillar render error: ${text}` : text);
    if (log.level === "warning" && !trouble.reason) return;
    const from = trouble.reason?.from;
    speaker.minion = REQUEST_ID.exec(text)?.[1] ?? speaker.minion;
    if (from === "minion" || from === "master") speaker.side = from;
    const own = side ?? speaker.side;
    const jid = JID.exec(text.slice(0, LONGEST_LINE))?.[1];
    this.source.emit(own ? `${own}-log` : "log", {
      kind: "message",
      provenance: clock.provenance(first, log, quotedLine(trouble)),
      shape: log.level === "warning" ? "warning" : isCommandLog(text) ? "command-log" : "error",
      side: own,
      host: speaker.hostOf(first),
      minion: own === "minion" ? speaker.minion : undefined,
      jid: jid && detach(jid),
      ...trouble,
    });
  }
}
