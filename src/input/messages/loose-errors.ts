import { quotedLine } from "../../salt/errors/identity.js";
import { keepError } from "../../salt/errors/keep.js";
import type { ParsedError } from "../../salt/errors/parsed-error.js";
import { TRACEBACK } from "../../salt/errors/traceback.js";
import { hasKnownFault, mayHoldKnownFault } from "../../salt/known-faults/catalog.js";
import { mayHoldReason } from "../../salt/reasons/match.js";
import { maskBlocks } from "../../salt/secrets/blocks.js";
import { maskSecrets } from "../../salt/secrets.js";
import { isStateRun, type StateResult, statesOf } from "../../salt/states.js";
import { isData } from "../../salt/values.js";
import type { Message } from "../observation.js";
import type { Source } from "../source.js";
import type { Line } from "../text/line.js";
import { parseYaml } from "../text/yaml.js";
import type { ErrorReader } from "./describe.js";
import { looseFailures } from "./loose-states.js";
import { journalOf, type Speaker } from "./speaker.js";

/** The lines after one that reads as an error in which its cause is looked for. */
const NEARBY_LINES = 8;
const [MOST_LINES, LONGEST_LINE] = [300, 4000];

/** What reads as an error whatever the layout around it. */
const SHAPES: [Message["shape"], RegExp][] = [
  [
    "failure",
    /\b[Rr]esult['"]?: {1,8}(?:False|false|Failed)\b|^\s*Failed: +[1-9]\d*$|ERROR: Minions returned with non-zero/,
  ],
  ["silence", /Minion did not return\. ?\[|^\s*Minion did not return\.?$/],
  [
    "printed",
    /^\s*`?(?:ERROR(?: executing '\S+')?: |Error running '\S+': |salt(?:-\w+)?: error: |Passed invalid arguments|'[\w.-]{1,100}' (?:__virtual__ returned False|is not available\.)|Function \w+\.\w+ is not available|Exception occurred in |The minion function caused an exception|Comment: .{0,200}(?:[Ff]ail|[Ee]rror|[Uu]nable|not (?:found|present|available|exist)|exception))|Rendering SLS \S+ failed|No matching sls found for |Detected conflicting IDs|No Top file or |Data failed to compile:|\S {2,8}<={20,}$|'\w+\.\w+' is not available\./,
  ],
];
/** The last line of a traceback, which is often all that an asker quotes. */
const BARE_EXCEPTION = /^\s*(?:\[\w{1,10}\]:? )?[\w.]{0,100}[a-zS](?:Error|Exception): \S/;
const GAVE_UP = /^Comment: (?:Error |Failed to |Unable to |Could not )/;
const QUOTED_ERROR = /^(?:Rendering SLS \S+ failed|No matching sls found for |Detected conflicting IDs)/;
/** A quotation that the words just before it deny: "it is not the usual …", "I never get …", "there is no …". */
const DENIED =
  /(?:(?:\b(?:is|was|it's|'s) not|\b(?:is|was)n't)(?: (?:the|an?|that|this|usual|same|old|common|about|due|to|because|of|caused|by))*|(?:\bnot|n't|\bnever|\bno longer) (?:see|get|show|say|find|have|hit)\w*(?: \w+){0,3}|\b(?:no|without(?: any)?|rather than|ruled out|unlike|nor)(?: (?:the|an?|sign|trace|of))*) (["'`])(?:(?!\1).){1,300}\1/gi;

/** The text of one error. The end of a long traceback says most, so its middle goes. */
export function wholeText(lines: string[]): string {
  const kept = lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES / 2), ...lines.slice(-MOST_LINES / 2)] : lines;
  return kept
    .map((line) => line.slice(0, LONGEST_LINE))
    .join("\n")
    .trim();
}

/** A YAML dumper folds a message and doubles its quotes, and JSON spells out the line breaks of a traceback. */
function unfolded(texts: string[]): string[] {
  const [first = ""] = texts;
  if (first.includes(`${TRACEBACK}:\\n`))
    return first
      .replace(/^\s*"|",?$/g, "")
      .replaceAll('\\"', '"')
      .split("\\n");
  const value = /^\s*(?:- |\w+: )'.*''/.test(first) ? parseYaml(texts) : undefined;
  const [message] = Object.values(value ?? {});
  return typeof message === "string" ? [message] : texts;
}

const isUnreadStep = ({ fun, data: { changes } }: StateResult): boolean =>
  fun.startsWith("salt.") && !(isData(changes) && isData(changes.ret) && Object.keys(changes.ret).length > 0);

function mayConcernSalt(line: Line): boolean {
  const program = journalOf(line)?.program;
  return program === undefined || /salt|cloud-init/.test(program) || /salt-(?:minion|master)/.test(line.text);
}

const namesSalt = (frames: Line[]): boolean => frames.some(({ text }) => /File \\?".{0,300}salt/i.test(text));

const readsAsError = (text: string): boolean =>
  SHAPES.some(([, pattern]) => pattern.test(text)) || BARE_EXCEPTION.test(text) || mayHoldReason(text);

/** What a line of prose says did happen: the errors that it quotes as code, or else all but what it denies. */
function claimsOf(line: Line): Line[] {
  if (!/["'`]/.test(line.text)) return [line];
  const text = line.text.slice(0, LONGEST_LINE).replace(DENIED, "");
  const spans = text.split("`");
  const isQuoting = spans.length % 2 === 1 && !spans.some((span, at) => at % 2 === 0 && readsAsError(span));
  const quoted = isQuoting ? spans.filter((span, at) => at % 2 === 1 && readsAsError(span)) : [];
  return (quoted.length > 0 ? quoted.flatMap((span) => [span, ""]) : [text]).map((each) => line.with(each));
}

/** The safety net: it finds errors in the text that is no minion's answer, no log's record and no file. */
export class LooseErrors {
  constructor(
    private readonly source: Source,
    private readonly speaker: Speaker,
    private readonly errors: ErrorReader,
  ) {}

  read(all: Line[], isProse = false): void {
    const lines = this.masked(all.filter(mayConcernSalt));
    const { failures, used } = looseFailures(lines);
    // The cited line is the state's key, which holds its name, and that may be a command with a secret in it.
    for (const [line, failure] of failures) this.emit(line, "printed", keepError(failure, maskSecrets), false);
    const rest = lines.filter((line) => !used.has(line)).flatMap((line) => (isProse ? claimsOf(line) : line));
    // A paste may name Salt only after its error.
    this.speaker.hasMentionedSalt ||= lines.some(({ text }) => /salt|minion/i.test(text.slice(0, 300)));
    // A text that only denies an error was still understood.
    const denies =
      isProse &&
      this.speaker.hasMentionedSalt &&
      lines.some(({ text }) => text.slice(0, LONGEST_LINE).match(DENIED)?.some(mayHoldReason));
    if (denies) this.source.asksAboutSalt = true;
    for (let at = 0; at < rest.length; ) at = this.readAt(rest, at);
  }

  readTraceback(all: Line[]): void {
    const lines = this.masked(all.filter(mayConcernSalt));
    for (const line of lines) this.speaker.noteText(line, false);
    if (lines.length > 0) this.readError(lines, "printed", !namesSalt(lines));
  }

  /** Looks for a failure that the lines of a minion's answer show, and its value does not. */
  readAnswer(value: unknown, lines: Line[]): void {
    const failed = isStateRun(value) ? statesOf(value, (data) => data.result === false) : undefined;
    if (failed && !failed.every(isUnreadStep)) return;
    const at = lines.findIndex(({ words }, index) => {
      const before = lines[index - 1]?.words ?? "";
      // A function's own output may say anything. Only a state run in it that failed counts.
      if (!failed)
        return words === "Result: False" || (before.startsWith("Succeeded: ") && /^Failed: +[1-9]/.test(words));
      // A step may quote its minion's error in a layout that was not read. A state may give up, and not count as failed.
      return failed.length > 0 ? QUOTED_ERROR.test(words) : before === "Result: None" && GAVE_UP.test(words);
    });
    if (at < 0) return;
    const texts = lines.slice(at, at + (failed?.length ? NEARBY_LINES : 1)).map(({ words }) => words);
    this.emit(lines[at] as Line, failed ? "printed" : "failure", this.errors.read(wholeText(texts)));
  }

  /** Lines are read a few at a time, when neither their command nor the start of a key is in sight. */
  private masked(lines: Line[]): Line[] {
    const { given } = this.errors;
    const whole = lines.map(({ text }) => text).join("\n");
    const masked = maskBlocks(whole);
    if (masked === whole && given.count === 0) return lines;
    const texts = masked.split("\n");
    return lines.map((line, at) => line.with(given.mask(texts[at] ?? "")));
  }

  /** Gives the index of the next line to look at. */
  private readAt(lines: Line[], start: number): number {
    const first = lines[start] as Line;
    this.speaker.noteText(first, false);
    const head = first.text.slice(0, LONGEST_LINE);
    const isTraceback = head.includes(TRACEBACK);
    const shape = isTraceback ? "printed" : SHAPES.find(([, pattern]) => pattern.test(head))?.[0];
    const alone = !shape && mayHoldKnownFault(head) && this.errors.read(head.trim());
    const isKnownFault = alone && !alone.reason && hasKnownFault(alone);
    if (isKnownFault) this.emit(first, "printed", alone);
    if (isKnownFault || !(shape || readsAsError(head))) return start + 1;
    const nearby = lines.slice(start, start + (isTraceback ? MOST_LINES : NEARBY_LINES + 1));
    const end = nearby.findIndex(({ text }) => text === "");
    const own = end < 0 ? nearby : nearby.slice(0, end);
    const length = this.readError(own, shape, isTraceback && !namesSalt(own));
    return start + (isTraceback ? own.length : length);
  }

  /** `isForeign` says that the lines are a traceback with no frame of Salt's. Gives how many lines the error took. */
  private readError(lines: Line[], shape: Message["shape"] | undefined, isForeign: boolean): number {
    const texts = lines.map(({ text }) => text);
    const error = this.errors.read(wholeText(unfolded(texts)));
    const { reason, cause: failure } = error;
    const literalAt = reason ? texts.findIndex((text) => text.includes(reason.literal)) : 0;
    const cited = Math.max(0, literalAt);
    const isSaltsOwn =
      reason?.from !== undefined ||
      /salt-(?:minion|master|api)/.test(reason?.literal ?? "") ||
      failure !== undefined ||
      shape === "silence";
    const mayCount =
      isSaltsOwn ||
      this.speaker.hasMentionedSalt ||
      this.source.asksAboutSalt ||
      (shape === "failure" && /_\|-|Succeeded: |Function: /.test(texts.join()));
    const unknown = shape ?? (BARE_EXCEPTION.test(texts[0] ?? "") ? "mention" : undefined);
    const known = reason || failure ? (shape || isSaltsOwn ? "printed" : "mention") : unknown;
    // A program that ran Salt often ends in a traceback of its own, which only follows from Salt's error.
    const isEffect = isForeign && !isSaltsOwn && !reason;
    if (known && mayCount) this.emit(lines[cited] as Line, isEffect ? "mention" : known, error);
    return failure ? lines.length : cited + 1;
  }

  private emit(line: Line, shape: Message["shape"], error: ParsedError, isQuoted = true): void {
    const from = error.reason?.from;
    this.source.usedLines++;
    this.source.emit("terminal", {
      kind: "message",
      provenance: { ...this.source.cite(line), quote: isQuoted ? quotedLine(error) : undefined },
      shape,
      side: from === "minion" || from === "master" ? from : this.speaker.side,
      host: this.speaker.hostOf(line),
      ...error,
    });
  }
}
