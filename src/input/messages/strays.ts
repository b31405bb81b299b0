import { quotedLine } from "../../salt/errors/identity.js";
import { keepError } from "../../salt/errors/keep.js";
import type { ParsedError } from "../../salt/errors/parsed-error.js";
import { TRACEBACK } from "../../salt/errors/traceback.js";
import { mayHoldReason } from "../../salt/reasons/match.js";
import { maskSecrets } from "../../salt/secrets.js";
import type { Message } from "../observation.js";
import type { Source } from "../source.js";
import type { PrintedLine } from "../terminal/unwrap.js";
import type { ErrorReader } from "./describe.js";
import { looseFailures } from "./loose-states.js";
import { journalOf, type Speaker } from "./speaker.js";

/** The lines after one that reads as trouble in which its cause is looked for. */
const NEARBY_LINES = 8;
const LONGEST_TRACEBACK = 200;
const EXCEPTION = /^\s*`?[\w.]*(?:Error|Exception|Exit|Interrupt|Timeout)\w*(?::|$)/;

/** What reads as trouble whatever the layout around it. */
const SHAPES: [Message["shape"], RegExp][] = [
  [
    "failure",
    /\b[Rr]esult['"]?: {1,8}(?:False|false|Failed)\b|^\s*Failed: +[1-9]\d*$|ERROR: Minions returned with non-zero/,
  ],
  ["silence", /Minion did not return\. ?\[|^\s*Minion did not return\.?$/],
  [
    "printed",
    /^\s*`?(?:ERROR(?: executing '\S+')?: |Error running '\S+': |salt(?:-\w+)?: error: |Passed invalid arguments|Exception occurred in |The minion function caused an exception|Comment: .{0,200}(?:[Ff]ail|[Ee]rror|[Uu]nable|not (?:found|present|available|exist)|exception))|Rendering SLS \S+ failed|No matching sls found for |Detected conflicting IDs|No Top file or |Data failed to compile:|\S {2,8}<={20,}$|'\w+\.\w+' is not available\./,
  ],
];
const GAVE_UP = /^\s*Comment: (?:Error |Failed to |Unable to |Could not )/;
const QUOTED_ERROR = /^\s*(?:Rendering SLS \S+ failed|No matching sls found for |Detected conflicting IDs)/;

function tracebackEnd(lines: PrintedLine[], start: number): number {
  const last = Math.min(lines.length, start + LONGEST_TRACEBACK);
  for (let at = start + 1; at < last; at++) {
    const { text, number } = lines[at] as PrintedLine;
    if (EXCEPTION.test(text)) return at + 1;
    if (number > (lines[at - 1] as PrintedLine).number + 2) return at;
  }
  return last;
}

function paragraphEnd(lines: PrintedLine[], start: number): number {
  let end = start + 1;
  const follows = (line: PrintedLine | undefined): boolean =>
    line !== undefined && line.text !== "" && line.number <= (lines[end - 1] as PrintedLine).number + 1;
  while (end <= start + NEARBY_LINES && follows(lines[end]) && !lines[end]?.text.includes(TRACEBACK)) end++;
  return end;
}

/** The safety net: it finds trouble in the lines that no job and no log's record has accounted for. */
export class Strays {
  constructor(
    private readonly source: Source,
    private readonly speaker: Speaker,
    private readonly troubles: ErrorReader,
  ) {}

  read(all: PrintedLine[]): void {
    const lines = all.filter((line) => !line.isQuiet && this.mayConcernSalt(line));
    const { failures, used } = looseFailures(lines);
    for (const [line, found] of failures) {
      const failure = keepError(found, maskSecrets);
      // The cited line is the state's key, which holds its name, and that may be a command with a secret in it.
      this.emit(line, "printed", failure, false);
    }
    const rest = used.size > 0 ? lines.filter((line) => !used.has(line)) : lines;
    for (let at = 0; at < rest.length; ) at = this.readAt(rest, at);
  }

  /** A function's own output may say anything. Only a state run in it that failed counts. */
  readOutput(lines: PrintedLine[]): void {
    const failed = lines.find(
      ({ text }, at) =>
        /^\s*Result: False$/.test(text) ||
        (/^\s*Failed: +[1-9]/.test(text) && /^\s*Succeeded: /.test(lines[at - 1]?.text ?? "")),
    );
    if (failed) this.emit(failed, "failure", this.troubles.read(failed.text));
  }

  /**
   * A state may give up and yet not count as failed, and a step may quote its minion's error in a layout that was not read.
   * What the run's own failures account for is dropped later.
   */
  readStates(lines: PrintedLine[], hasFailed: boolean): void {
    const at = lines.findIndex(({ text }, index) =>
      hasFailed ? QUOTED_ERROR.test(text) : GAVE_UP.test(text) && /Result: None$/.test(lines[index - 1]?.text ?? ""),
    );
    if (at < 0) return;
    const text = lines.slice(at, hasFailed ? at + NEARBY_LINES : at + 1).map((line) => line.text.slice(0, 4000).trim());
    this.emit(lines[at] as PrintedLine, "printed", this.troubles.read(text.join("\n")));
  }

  private mayConcernSalt(line: PrintedLine): boolean {
    const program = journalOf(line)?.program;
    return program === undefined || /salt|cloud-init/.test(program) || /salt-(?:minion|master)/.test(line.text);
  }

  /** Gives the index of the next line to look at. */
  private readAt(lines: PrintedLine[], start: number): number {
    const first = lines[start] as PrintedLine;
    const head = first.text.slice(0, 4000);
    const isTraceback = head.includes(TRACEBACK);
    const shape = isTraceback ? "printed" : SHAPES.find(([, pattern]) => pattern.test(head))?.[0];
    if (!shape && !mayHoldReason(head)) return start + 1;
    const unit = lines.slice(start, isTraceback ? tracebackEnd(lines, start) : paragraphEnd(lines, start));
    const trouble = this.troubles.read(
      unit
        .map(({ text }) => text.slice(0, 4000))
        .join("\n")
        .trim(),
    );
    const { reason, cause: failure } = trouble;
    const cited = reason
      ? Math.max(
          0,
          unit.findIndex(({ text }) => text.includes(reason.literal)),
        )
      : 0;
    const isSaltsOwn =
      reason?.from !== undefined ||
      /salt-(?:minion|master|api)/.test(reason?.literal ?? "") ||
      failure !== undefined ||
      shape === "silence";
    const mayCount =
      isSaltsOwn ||
      this.speaker.hasMentionedSalt ||
      (shape === "failure" && /_\|-|Succeeded: |Function: /.test(unit.map(({ text }) => text).join()));
    // A program that ran Salt often ends in a traceback of its own, which only follows from Salt's error.
    const isForeign = isTraceback && !isSaltsOwn && !unit.some(({ text }) => /File ".{0,300}salt/i.test(text));
    const known = reason || failure ? (shape || isSaltsOwn ? "printed" : "mention") : shape;
    if (known && mayCount) this.emit(unit[cited] as PrintedLine, isForeign && !reason ? "mention" : known, trouble);
    return start + (isTraceback || failure ? unit.length : cited + 1);
  }

  private emit(line: PrintedLine, shape: Message["shape"], trouble: ParsedError, isQuoted = true): void {
    const from = trouble.reason?.from;
    this.source.usedLines++;
    this.source.emit("terminal", {
      kind: "message",
      provenance: {
        at: line.after,
        timing: "guess",
        place: this.source.firstPlace + line.number,
        quote: isQuoted ? quotedLine(trouble) : undefined,
      },
      shape,
      side: from === "minion" || from === "master" ? from : line.side,
      host: line.host,
      ...trouble,
    });
  }
}
