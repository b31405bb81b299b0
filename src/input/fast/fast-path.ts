import { mayBeError, routineAnswersOf } from "../../salt/routine.js";
import { parseStamp } from "../../salt/time.js";
import { hashText } from "../../salt/values.js";
import type { Form } from "../forms.js";
import type { Routine } from "../observation.js";
import { returnIdentity, signIdentity } from "../repeats.js";
import type { Source } from "../source.js";
import { needsCleaning } from "../text/clean.js";
import { isPlainTag, isSaltTag } from "../text/event-head.js";
import { Abridger } from "./abridge.js";
import * as at from "./layout.js";
import { type Scanner, sharedScanner } from "./scanner.js";

export interface FastPathOptions {
  /** What the view shows of a state run that went well: nothing, its counts and changes, or also its slowest states. */
  detail: "none" | "changes" | "times";
}

/** By the scanner's `FRAMING`. */
const FORMS: Form[] = ["events", "pretty-events", "event-stream", "json-lines"];
const DETAILS = { none: at.FAILURES, changes: at.CHANGES, times: at.TIMES };
const HEALTHY = at.HAS_CMD | at.HAS_RETCODE_0 | at.HAS_SUCCESS;

/** Reads the events that the scanner finds whole, with no string or object made for a routine one. */
export class FastPath {
  /** The event at which `readFrom` stopped looks whole so far, and goes on past the end. */
  isUnfinished = false;
  private readonly routine: Routine = {
    says: "beacon",
    subject: "",
    fun: "",
    scheduledArgs: undefined,
    minionNumber: 0,
    names: [],
    hasUser: false,
    hasLongerTag: false,
    form: "events",
    at: Number.NaN,
    place: Number.NaN,
    identity: 0,
  };
  private abridger: Abridger | undefined;
  /** The part of the caller's bytes that the scanner holds. */
  private windowStart = 0;
  private windowEnd = 0;
  private answers = routineAnswersOf("");
  private lastArguments: { json: string; args?: unknown } = { json: "" };
  private minuteText = "";
  private minute = Number.NaN;
  private readonly detail: number;

  constructor(
    private readonly source: Source,
    options: FastPathOptions,
  ) {
    this.detail = DETAILS[options.detail];
  }

  /** Call before reading from other bytes. */
  reset(): void {
    this.windowStart = this.windowEnd = 0;
  }

  /** Reads as many events as it can, and gives the start of the first that it declines. `end` is just past a newline. */
  readFrom(bytes: Uint8Array, start: number, end: number): number {
    const scanner = sharedScanner();
    this.isUnfinished = false;
    if (!scanner) return start;
    scanner.exports.setDetail(this.detail);
    for (let from = start; from < end; ) {
      if (from >= this.windowEnd || this.isUnfinished) {
        const had = Math.max(0, this.windowEnd - from);
        [this.windowStart, this.windowEnd] = [from, scanner.load(bytes, from, end, had)];
        this.isUnfinished = false;
        if (this.windowEnd - from <= had) return from;
      }
      const shift = at.INPUT - this.windowStart;
      from = this.readWindow(scanner, from + shift, this.windowEnd + shift) - shift;
      if (from < this.windowEnd && (!this.isUnfinished || this.windowEnd === end)) return from;
    }
    return end;
  }

  private readWindow(scanner: Scanner, start: number, end: number): number {
    const { source } = this;
    const { record } = scanner;
    const { scan } = scanner.exports;
    for (let from = start; from < end; ) {
      const next = scan(from, end);
      this.isUnfinished = next === at.UNFINISHED;
      if (next <= at.UNFINISHED) return from;
      const line = source.lines + (record[at.LINES_BEFORE] as number) + 1;
      const isRoutine = record[at.TOPIC] !== at.OTHER && this.readRoutine(scanner, line);
      if (!isRoutine && !this.readEvent(scanner, line)) return from;
      source.lines += record[at.LINES] as number;
      source.usedLines += (record[at.LINES] as number) - (record[at.BLANK_LINES] as number);
      from = next;
    }
    return end;
  }

  private readEvent(scanner: Scanner, line: number): boolean {
    const { record } = scanner;
    const tag = scanner.text(record[at.TAG_START] as number, record[at.TAG_END] as number);
    const form = FORMS[record[at.FRAMING] as number] as Form;
    const isPlain = form === "events" && isPlainTag(tag);
    this.abridger ??= new Abridger(scanner, this.detail);
    const data = isPlain || isSaltTag(tag) ? this.abridger.parse(!isPlain) : undefined;
    if (data) this.source.emitEvent(line, { form, tag, data });
    return data !== undefined;
  }

  private readRoutine(scanner: Scanner, line: number): boolean {
    const { routine, source } = this;
    const { record } = scanner;
    scanner.learn();
    const minion = record[at.MINION] as number;
    const minute = scanner.texts[record[at.STAMP_MINUTE] as number] as string;
    // Most stamps share their minute with the one before.
    if (minute !== this.minuteText) this.noteMinute(minute);
    if (!scanner.isName[minion] || Number.isNaN(this.minute)) return false;
    if (record[at.TOPIC] !== at.RETURN) this.describeSign(scanner);
    else if (!this.describeReturn(scanner)) return false;
    routine.minionNumber = minion;
    routine.names = scanner.texts;
    routine.form = source.declaredForm ?? (FORMS[record[at.FRAMING] as number] as Form);
    routine.at = this.minute + (record[at.STAMP_MICROS] as number);
    routine.place = source.firstPlace + line;
    return source.emitRoutine(routine);
  }

  private describeSign({ record, texts, hashes }: Scanner): void {
    const { routine } = this;
    const isBeacon = record[at.TOPIC] === at.BEACON;
    const tagLength = (record[at.TAG_END] as number) - (record[at.TAG_START] as number);
    routine.says = isBeacon ? "beacon" : "refresh";
    routine.subject = isBeacon ? (texts[record[at.BEACON_NAME] as number] as string) : "";
    routine.hasLongerTag = ((record[at.TRAITS] as number) & at.HAS_LONGER_TAG) !== 0;
    routine.identity = signIdentity(hashes[record[at.MINION] as number] as number, tagLength);
  }

  /** Says whether the return is routine, as far as its own bytes show. */
  private describeReturn(scanner: Scanner): boolean {
    const { routine } = this;
    const { record, hashes } = scanner;
    const traits = record[at.TRAITS] as number;
    const says = (traits & HEALTHY) === HEALTHY ? this.answerOf(scanner) : undefined;
    if (!says) return false;
    const minionHash = hashes[record[at.MINION] as number] as number;
    routine.says = says;
    routine.hasUser = (traits & at.HAS_USER) !== 0;
    if ((traits & at.IS_SCHEDULED) !== 0) {
      routine.scheduledArgs = this.argumentsOf(scanner.texts[record[at.ARGUMENTS] as number] as string);
      routine.subject = scanner.text(
        (record[at.TAG_START] as number) + "salt/job/".length,
        record[at.JID_END] as number,
      );
      routine.identity = returnIdentity(hashText(routine.subject), minionHash);
      return routine.scheduledArgs !== undefined;
    }
    const jid = record[at.JID] as number;
    routine.scheduledArgs = undefined;
    routine.subject = scanner.texts[jid] as string;
    routine.identity = returnIdentity(hashes[jid] as number, minionHash);
    return (traits & at.HAS_TARGET) === 0;
  }

  /** A fleet has few schedules, so the arguments are mostly those of the run before. */
  private argumentsOf(json: string): unknown {
    if (json !== this.lastArguments.json)
      this.lastArguments = { json, args: json === "" || needsCleaning(json) ? undefined : JSON.parse(json) };
    return this.lastArguments.args;
  }

  private answerOf({ record, texts, isName, bytes }: Scanner): Routine["says"] | undefined {
    const fun = isName[record[at.FUNCTION] as number] ? (texts[record[at.FUNCTION] as number] as string) : undefined;
    if (fun === undefined) return undefined;
    if (fun !== this.routine.fun) [this.routine.fun, this.answers] = [fun, routineAnswersOf(fun)];
    const { answers } = this;
    switch (record[at.BODY]) {
      case at.SIMPLE:
        return answers.simple;
      case at.TEXT:
        return mayBeError(bytes, (record[at.BODY_START] as number) + 1) ? undefined : answers.simple;
      case at.EMPTY:
        return answers.empty;
      case at.RECORD:
        return answers.record;
      case at.QUIET_STATES:
        return this.detail === at.FAILURES ? answers.quietStates : undefined;
    }
    return undefined;
  }

  private noteMinute(text: string): void {
    [this.minuteText, this.minute] = [text, parseStamp(`${text}:00`) ?? Number.NaN];
  }
}
