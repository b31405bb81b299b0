import { SLOWEST_KEPT } from "../../salt/states.js";
import { parseStamp } from "../../salt/time.js";
import { FastEvents, MOST_FAST_EVENTS } from "../fast-events.js";
import { returnIdentity, signIdentity } from "../repeats.js";
import type { Source } from "../source.js";
import { isPlainTag, isSaltTag } from "../text/event-head.js";
import { Abridger } from "./abridge.js";
import { Kinds } from "./kinds.js";
import * as at from "./layout.js";
import { ScannedEvent } from "./scanned-event.js";
import { Scans } from "./scans.js";

export interface FastPathOptions {
  /** What the view shows of a state run that went well: nothing, its counts and changes, or also its slowest states. */
  detail: "none" | "changes" | "times";
}

const DETAILS = { none: at.FAILURES, changes: at.CHANGES, times: at.TIMES };

export const scansFor = ({ detail }: FastPathOptions): Scans =>
  new Scans({ level: DETAILS[detail], slowestKept: SLOWEST_KEPT });

/** It is filed before `readFrom` returns, so all sources can share it. */
let shared: FastEvents | undefined;

/** Reads the events that the scanner finds whole, with no string or object made for one that holds no news. */
export class FastPath {
  /** The event at which `readFrom` stopped looks whole so far, and goes on past the end. */
  isUnfinished = false;
  private readonly abridger = new Abridger();
  private readonly kinds: Kinds;
  private event: ScannedEvent | undefined;
  private minuteText = "";
  private minute = Number.NaN;

  constructor(
    private readonly source: Source,
    private readonly scans: Scans,
  ) {
    this.kinds = new Kinds(source, this.abridger, scans.detail.level === at.FAILURES);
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
        const scan = this.scans.at(bytes, from, end);
        this.isUnfinished = scan?.end === from;
        if (!scan || this.isUnfinished) return from;
        this.event = new ScannedEvent(bytes, scan);
      }
      const { event } = this;
      if (!event.seek(from)) return from;
      const next = this.readFast(event, from);
      if (next === from && !this.readEvent(event)) return from;
      from = next === from ? event.end : next;
    }
    return end;
  }

  private readEvent(event: ScannedEvent): boolean {
    const { source } = this;
    const { form } = event;
    const tag = event.text(at.TAG_START, at.TAG_END);
    const isPlain = form === "events" && isPlainTag(tag);
    const data = isPlain || isSaltTag(tag) ? this.abridger.parse(event, !isPlain) : undefined;
    if (!data) return false;
    source.emitEvent(source.lines + event.get(at.LINES_BEFORE) + 1, { form, tag, data });
    this.countLines(event);
    return true;
  }

  /** Files the events without news that begin there, and gives their end. */
  private readFast(event: ScannedEvent, start: number): number {
    if (event.get(at.TOPIC) === at.OTHER) return start;
    shared ??= new FastEvents();
    shared.kinds = this.kinds.begin();
    shared.names = event.words.texts;
    const end = this.fill(shared, Math.min(MOST_FAST_EVENTS, this.source.host.fastRoom), event, start);
    if (shared.count > 0) this.source.emitFast(shared);
    return end;
  }

  private fill(events: FastEvents, room: number, event: ScannedEvent, start: number): number {
    const { kinds, source } = this;
    const { hashes, isName } = event.words;
    let from = start;
    let count = 0;
    for (; count < room && event.seek(from) && event.get(at.TOPIC) !== at.OTHER; count++, from = event.end) {
      const minion = event.get(at.MINION);
      const minute = event.word(at.STAMP_MINUTE);
      // Most stamps share their minute with the one before.
      if (minute !== this.minuteText) this.noteMinute(minute);
      const time = this.minute + event.get(at.STAMP_MICROS);
      const kind = isName[minion] ? kinds.of(event) : undefined;
      if (!kind || !(time >= kind.acceptedFrom)) break;
      events.kindNumbers[count] = kind.number;
      events.minions[count] = minion;
      events.times[count] = time;
      events.places[count] = source.firstPlace + source.lines + event.get(at.LINES_BEFORE) + 1;
      events.identities[count] =
        event.get(at.TOPIC) === at.RETURN
          ? returnIdentity(kind.subjectHash, hashes[minion] as number)
          : signIdentity(hashes[minion] as number, event.get(at.TAG_END) - event.get(at.TAG_START));
      this.countLines(event);
    }
    events.count = count;
    return from;
  }

  private countLines(event: ScannedEvent): void {
    this.source.lines += event.get(at.LINES);
    this.source.usedLines += event.get(at.LINES) - event.get(at.BLANK_LINES);
  }

  private noteMinute(text: string): void {
    this.minuteText = text;
    this.minute = parseStamp(`${text}:00`) ?? Number.NaN;
  }
}
