import { type FastAnswers, mayBeError } from "../../salt/fast-answers.js";
import { SLOWEST_KEPT } from "../../salt/states.js";
import { parseStamp } from "../../salt/time.js";
import { hashText } from "../../salt/values.js";
import type { Form } from "../forms.js";
import type { FastEvent } from "../observation.js";
import { returnIdentity, signIdentity } from "../repeats.js";
import type { Source } from "../source.js";
import { needsCleaning } from "../text/clean.js";
import { isPlainTag, isSaltTag } from "../text/event-head.js";
import { Abridger } from "./abridge.js";
import * as at from "./layout.js";
import { ScannedEvent } from "./scanned-event.js";
import { type Detail, sharedScanner } from "./scanner.js";

export interface FastPathOptions {
  /** What the view shows of a state run that went well: nothing, its counts and changes, or also its slowest states. */
  detail: "none" | "changes" | "times";
}

/** By the scanner's `FRAMING`. */
const FORMS: Form[] = ["events", "pretty-events", "event-stream", "json-lines"];
const DETAILS = { none: at.FAILURES, changes: at.CHANGES, times: at.TIMES };
const HEALTHY = at.HAS_CMD | at.HAS_RETCODE_0 | at.HAS_SUCCESS;

/** Reads the events that the scanner finds whole, with no string or object made for one that holds no news. */
export class FastPath {
  /** The event at which `readFrom` stopped looks whole so far, and goes on past the end. */
  isUnfinished = false;
  private readonly fastEvent: FastEvent = {
    says: "beacon",
    subject: "",
    fun: "",
    slsList: "",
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
  private readonly abridger = new Abridger();
  private event: ScannedEvent | undefined;
  private lastArguments: { json: string; args?: unknown } = { json: "" };
  private minuteText = "";
  private minute = Number.NaN;
  private readonly detail: Detail;

  constructor(
    private readonly source: Source,
    { detail }: FastPathOptions,
  ) {
    this.detail = { level: DETAILS[detail], slowestKept: SLOWEST_KEPT };
  }

  /** Call before reading from other bytes. */
  reset(): void {
    this.event = undefined;
  }

  /** Reads as many events as it can, and gives the start of the first that it declines. `end` is just past a newline. */
  readFrom(bytes: Uint8Array, start: number, end: number): number {
    this.isUnfinished = false;
    for (let from = start; from < end; ) {
      if (!this.event || from >= this.event.limit) {
        const scan = sharedScanner()?.scan(bytes, from, end, this.detail);
        this.isUnfinished = scan?.end === from;
        if (!scan || this.isUnfinished) return from;
        this.event = new ScannedEvent(bytes, scan);
      }
      from = this.readScan(this.event, from);
      if (from < this.event.limit) return from;
    }
    return end;
  }

  private readScan(event: ScannedEvent, start: number): number {
    const { source } = this;
    let from = start;
    for (; event.seek(from); from = event.end) {
      const line = source.lines + event.get(at.LINES_BEFORE) + 1;
      const acceptsFast = event.get(at.TOPIC) !== at.OTHER && this.readFast(event, line);
      if (!acceptsFast && !this.readEvent(event, line)) break;
      source.lines += event.get(at.LINES);
      source.usedLines += event.get(at.LINES) - event.get(at.BLANK_LINES);
    }
    return from;
  }

  private readEvent(event: ScannedEvent, line: number): boolean {
    const tag = event.text(at.TAG_START, at.TAG_END);
    const form = FORMS[event.get(at.FRAMING)] as Form;
    const isPlain = form === "events" && isPlainTag(tag);
    const data = isPlain || isSaltTag(tag) ? this.abridger.parse(event, !isPlain) : undefined;
    if (data) this.source.emitEvent(line, { form, tag, data });
    return data !== undefined;
  }

  private readFast(event: ScannedEvent, line: number): boolean {
    const { fastEvent, source } = this;
    const { texts, isName } = event.words;
    const minion = event.get(at.MINION);
    const minute = event.word(at.STAMP_MINUTE);
    // Most stamps share their minute with the one before.
    if (minute !== this.minuteText) this.noteMinute(minute);
    if (!isName[minion] || Number.isNaN(this.minute)) return false;
    if (event.get(at.TOPIC) !== at.RETURN) this.describeSign(event);
    else if (!this.describeReturn(event)) return false;
    fastEvent.minionNumber = minion;
    fastEvent.names = texts;
    fastEvent.form = source.declaredForm ?? (FORMS[event.get(at.FRAMING)] as Form);
    fastEvent.at = this.minute + event.get(at.STAMP_MICROS);
    fastEvent.place = source.firstPlace + line;
    return source.emitFast(fastEvent);
  }

  private describeSign(event: ScannedEvent): void {
    const { fastEvent } = this;
    const isBeacon = event.get(at.TOPIC) === at.BEACON;
    const tagLength = event.get(at.TAG_END) - event.get(at.TAG_START);
    fastEvent.says = isBeacon ? "beacon" : "refresh";
    fastEvent.subject = isBeacon ? event.word(at.BEACON_NAME) : "";
    fastEvent.hasLongerTag = (event.get(at.TRAITS) & at.HAS_LONGER_TAG) !== 0;
    fastEvent.identity = signIdentity(event.words.hashes[event.get(at.MINION)] as number, tagLength);
  }

  /** Says whether the return holds no news, as far as its own bytes show. */
  private describeReturn(event: ScannedEvent): boolean {
    const { fastEvent } = this;
    const { hashes } = event.words;
    const traits = event.get(at.TRAITS);
    const says = (traits & HEALTHY) === HEALTHY ? this.answerOf(event) : undefined;
    if (!says) return false;
    const minionHash = hashes[event.get(at.MINION)] as number;
    fastEvent.says = says;
    fastEvent.slsList = event.get(at.BODY) === at.QUIET_STATES ? this.abridger.slsListOf(event) : "";
    fastEvent.hasUser = (traits & at.HAS_USER) !== 0;
    if ((traits & at.IS_SCHEDULED) !== 0) {
      fastEvent.scheduledArgs = this.argumentsOf(event.word(at.ARGUMENTS));
      fastEvent.subject = event.text(at.JID_START, at.JID_END);
      fastEvent.identity = returnIdentity(hashText(fastEvent.subject), minionHash);
      return fastEvent.scheduledArgs !== undefined;
    }
    fastEvent.scheduledArgs = undefined;
    fastEvent.subject = event.word(at.JID);
    fastEvent.identity = returnIdentity(hashes[event.get(at.JID)] as number, minionHash);
    return (traits & at.HAS_TARGET) === 0;
  }

  /** A fleet has few schedules, so the arguments are mostly those of the run before. */
  private argumentsOf(json: string): unknown {
    if (json !== this.lastArguments.json)
      this.lastArguments = { json, args: json === "" || needsCleaning(json) ? undefined : JSON.parse(json) };
    return this.lastArguments.args;
  }

  private answerOf(event: ScannedEvent): FastEvent["says"] | undefined {
    const { isName, answers: known } = event.words;
    const fun = event.get(at.FUNCTION);
    if (!isName[fun]) return undefined;
    this.fastEvent.fun = event.word(at.FUNCTION);
    const answers = known[fun] as FastAnswers;
    switch (event.get(at.BODY)) {
      case at.SIMPLE:
        return answers.simple;
      case at.TEXT:
        return mayBeError(event.get(at.TEXT_HEAD)) ? undefined : answers.simple;
      case at.EMPTY:
        return answers.empty;
      case at.RECORD:
        return answers.record;
      case at.QUIET_STATES:
        return this.detail.level === at.FAILURES ? answers.quietStates : undefined;
    }
    return undefined;
  }

  private noteMinute(text: string): void {
    [this.minuteText, this.minute] = [text, parseStamp(`${text}:00`) ?? Number.NaN];
  }
}
