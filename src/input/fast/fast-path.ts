import { mayBeError, routineAnswersOf } from "../../salt/routine.js";
import { parseStamp } from "../../salt/time.js";
import type { Form } from "../forms.js";
import type { Routine } from "../observation.js";
import { beaconIdentity, returnIdentity } from "../repeats.js";
import type { Source } from "../source.js";
import { isSaltTag } from "../text/event-head.js";
import { Abridger } from "./abridge.js";
import * as at from "./layout.js";
import { type Scanner, sharedScanner, type Word } from "./scanner.js";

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
    minion: "",
    minionNumber: 0,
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
  private minuteWord: Word | undefined;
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
    this.abridger ??= new Abridger(scanner, this.detail);
    const data = isSaltTag(tag) ? this.abridger.parse() : undefined;
    if (data) this.source.emitEvent(line, { form: FORMS[record[at.FRAMING] as number] as Form, tag, data });
    return data !== undefined;
  }

  private readRoutine(scanner: Scanner, line: number): boolean {
    const { routine, source } = this;
    const { record } = scanner;
    const traits = record[at.TRAITS] as number;
    const isBeacon = record[at.TOPIC] === at.BEACON;
    const says = isBeacon ? "beacon" : (traits & (HEALTHY | at.IS_OWN_RUN)) === HEALTHY && this.answerOf(scanner);
    if (!says) return false;
    const minion = scanner.word(record[at.MINION] as number);
    const subject = scanner.word(record[at.SUBJECT] as number);
    const stamp = this.minuteOf(scanner.word(record[at.STAMP_MINUTE] as number)) + (record[at.STAMP_MICROS] as number);
    if (!minion.isName || Number.isNaN(stamp)) return false;
    routine.says = says;
    routine.subject = subject.text;
    routine.minion = minion.text;
    routine.minionNumber = record[at.MINION] as number;
    routine.hasUser = (traits & at.HAS_USER) !== 0;
    routine.hasLongerTag = (traits & at.HAS_LONGER_TAG) !== 0;
    routine.form = source.declaredForm ?? (FORMS[record[at.FRAMING] as number] as Form);
    routine.at = stamp;
    routine.place = source.firstPlace + line;
    routine.identity = isBeacon
      ? beaconIdentity(minion.hash, (record[at.TAG_END] as number) - (record[at.TAG_START] as number))
      : returnIdentity(subject.hash, minion.hash);
    return source.emitRoutine(routine);
  }

  private answerOf(scanner: Scanner): Routine["says"] | undefined {
    const { record } = scanner;
    const fun = scanner.word(record[at.FUNCTION] as number);
    fun.answers ??= fun.isName ? routineAnswersOf(fun.text) : {};
    this.routine.fun = fun.text;
    switch (record[at.BODY]) {
      case at.SIMPLE:
        return fun.answers.simple;
      case at.TEXT:
        return mayBeError(scanner.bytes[(record[at.BODY_START] as number) + 1] as number)
          ? undefined
          : fun.answers.simple;
      case at.EMPTY:
        return fun.answers.empty;
      case at.RECORD:
        return fun.answers.record;
      case at.QUIET_STATES:
        return this.detail === at.FAILURES ? fun.answers.quietStates : undefined;
    }
    return undefined;
  }

  /** Most stamps share their minute with the one before. */
  private minuteOf(word: Word): number {
    if (word !== this.minuteWord) [this.minuteWord, this.minute] = [word, parseStamp(`${word.text}:00`) ?? Number.NaN];
    return this.minute;
  }
}
