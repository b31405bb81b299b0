import { TRIMMED } from "../../salt/states.js";
import type { Routine } from "../observation.js";
import { returnIdentity } from "../repeats.js";
import type { Source } from "../source.js";
import { asciiOf, patternOf, sameBytes, skipValue } from "./bytes.js";
import { ListParser } from "./lists.js";
import type { NameTable } from "./names.js";
import { STAMP_LENGTH, StampReader } from "./stamps.js";
import { type Template, templateOf } from "./template.js";

/** Finds `needle` in `bytes` from an offset, or gives -1. */
export type ByteSearch = (bytes: Uint8Array, needle: Uint8Array, from: number) => number;

export interface FastPathOptions {
  /** No view shows the details of healthy state runs, so their bodies need not be parsed. */
  takesStates: boolean;
  search?: ByteSearch;
}

const TAB = 9;
const NEWLINE = 10;
const QUOTE = 34;
const SLASH = 47;
const OPEN = 123;
const CLOSE = 125;
const JOB_TAG = patternOf("salt/job/");
const BEACON_TAG = patternOf("salt/beacon/");
const PUBLISH_TAG = /^(\d{20}|salt\/job\/\d{20}\/new)\t\{/;
const STAMP_KEY = patternOf(', "_stamp": "');
/** 3008 writes its stamps with a zone. */
const ZONED_END = patternOf('+00:00"}');
const TRIMMED_BODY = patternOf(`"${TRIMMED}"`);
const RESULT_KEY = patternOf('"result"');
const UNDERSCORE = 95;
const STATE_KEY = new TextEncoder().encode("_|-");
const FALSE = new TextEncoder().encode("false");
/** Up to here a body is walked byte by byte; a longer one is only searched. */
const SMALL_BODY = 1024;
const SHORTEST_LINE = 64;
const MOST_TEMPLATES = 4096;

function portableSearch(bytes: Uint8Array, needle: Uint8Array, from: number): number {
  for (let at = bytes.indexOf(needle[0] as number, from); at >= 0; at = bytes.indexOf(needle[0] as number, at + 1)) {
    let matched = 1;
    while (matched < needle.length && bytes[at + matched] === needle[matched]) matched++;
    if (matched === needle.length) return at;
  }
  return -1;
}

/** Reads routine returns, beacons and lists of minions straight from the bytes, and declines every line that it is not sure of. */
export class FastPath {
  private readonly templates = new Map<number, Template>();
  private readonly lists: ListParser;
  private readonly routine: Routine = {
    jid: "",
    minion: "",
    minionNumber: 0,
    says: "beacon",
    at: Number.NaN,
    place: Number.NaN,
    identity: 0,
  };
  private readonly stamps = new StampReader();
  private readonly search: ByteSearch;
  private bytes: Uint8Array = new Uint8Array();
  private view: DataView = new DataView(this.bytes.buffer);
  private end = 0;
  private lastTemplate: Template | undefined;

  constructor(
    private readonly source: Source,
    private readonly names: NameTable,
    private readonly options: FastPathOptions,
  ) {
    this.lists = new ListParser(names);
    this.search = options.search ?? portableSearch;
  }

  /** `end` is just past a newline. */
  use(bytes: Uint8Array, end: number): void {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.end = end;
  }

  /** Reads as many lines as it can, and gives the start of the first that it declines. */
  readFrom(start: number): number {
    const { source, view, end } = this;
    let at = start;
    while (at + SHORTEST_LINE < end) {
      let next = this.readReturn(at);
      if (next < 0 && BEACON_TAG.standsAt(view, at, end)) next = this.readBeacon(at);
      if (next < 0) next = this.readPublish(at);
      if (next < 0) break;
      source.usedLines++;
      at = next;
    }
    if (at > start) source.forms.add(source.declaredForm ?? "events");
    if (source.firstPlace + source.lines === this.routine.place) source.latest = this.routine.at;
    return at;
  }

  /** Takes a line that the plain parser found intact as the model for its job's returns, if it is fit to be one. */
  learn(start: number, lineEnd: number): void {
    if (lineEnd - start < SHORTEST_LINE || !JOB_TAG.standsAt(this.view, start, lineEnd)) return;
    const key = this.keyAt(start);
    const template = this.templates.has(key)
      ? undefined
      : templateOf(this.bytes, start, lineEnd, this.options.takesStates);
    if (template && this.templates.size >= MOST_TEMPLATES) this.templates.clear();
    if (template) this.templates.set(key, template);
  }

  private keyAt(start: number): number {
    let key = 0;
    for (let at = start + JOB_TAG.length; at < start + JOB_TAG.length + 20; at += 4)
      key = Math.imul(key ^ this.view.getInt32(at, true), 0x9e3779b1) ^ (key >>> 15);
    return key >>> 2;
  }

  private readReturn(start: number): number {
    const { bytes, view, end, names } = this;
    // Returns come in runs of one job, so the last template is tried first.
    let template = this.lastTemplate;
    if (!template?.beforeTagId.standsAt(view, start, end)) {
      template = JOB_TAG.standsAt(view, start, end) ? this.templates.get(this.keyAt(start)) : undefined;
      if (!template?.beforeTagId.standsAt(view, start, end)) return -1;
      this.lastTemplate = template;
    }
    let at = start + template.beforeTagId.length;
    const tagId = at;
    const minion = names.read(view, tagId, end);
    if (minion === undefined) return -1;
    at += names.length;
    if (!template.beforeId.standsAt(view, at, end)) return -1;
    at += template.beforeId.length;
    if (at + names.length > end || !sameBytes(view, tagId, view, at, names.length)) return -1;
    at += names.length;
    if (!template.beforeBody.standsAt(view, at, end)) return -1;
    const body = at + template.beforeBody.length;
    const bodyEnd = this.endOfBody(template, body);
    if (bodyEnd <= body || !template.beforeStamp.standsAt(view, bodyEnd, end)) return -1;
    at = bodyEnd + template.beforeStamp.length;
    if (!template.afterStamp.standsAt(view, at + STAMP_LENGTH, end)) return -1;
    const stamp = this.stamps.read(bytes, view, at);
    at += STAMP_LENGTH + template.afterStamp.length;
    for (const digitsEnd = at + template.digits; at < digitsEnd; at++)
      if (!((bytes[at] as number) >= 48 && (bytes[at] as number) <= 57)) return -1;
    if (!template.ending.standsAt(view, at, end)) return -1;
    const answer = this.answerOf(template, body, bodyEnd);
    if (Number.isNaN(stamp) || !answer) return -1;
    // "Running" is the job's own record, which may be all that the input has of it, so the first is parsed in full.
    if (answer === "running" && !template.hasShownItsJob) {
      template.hasShownItsJob = true;
      return -1;
    }
    this.emit(template.jid, minion, answer, stamp, returnIdentity(template.jidHash, names.hash));
    return at + template.ending.length;
  }

  private endOfBody(template: Template, body: number): number {
    const { bytes } = this;
    const end = skipValue(bytes, body, Math.min(this.end, body + SMALL_BODY));
    if (end >= 0 || bytes[body] !== OPEN) return end >= 0 ? end : skipValue(bytes, body, this.end);
    const lineEnd = bytes.indexOf(NEWLINE, body) + 1;
    const bodyEnd = lineEnd - template.tailLength;
    // A tab would be a second event, written on after the first was cut short.
    const isWhole =
      bodyEnd >= body + SMALL_BODY && bytes[bodyEnd - 1] === CLOSE && !bytes.subarray(body, bodyEnd).includes(TAB);
    return isWhole ? bodyEnd : -1;
  }

  private answerOf({ role }: Template, body: number, bodyEnd: number): Routine["says"] | undefined {
    const first = this.bytes[body] as number;
    if (role === "probe") {
      if (first !== OPEN) return undefined;
      return bodyEnd - body === 2 ? "not-running" : this.bytes[body + 1] === QUOTE ? "running" : undefined;
    }
    if (first === OPEN) {
      // A disabled highstate and salt-ssh's errors are objects too, and may come with retcode 0.
      const start = this.bytes.subarray(body, Math.min(bodyEnd, body + 100));
      const isOdd = role === "states" ? this.search(start, STATE_KEY, 0) < 0 : this.bytes[body + 2] === UNDERSCORE;
      return isOdd || this.mayHoldFalseResult(body, bodyEnd) ? undefined : "succeeded";
    }
    // A state run that returns a list or text did not compile, whatever its retcode says.
    if (role === "states" || first === 32 || TRIMMED_BODY.standsAt(this.view, body, bodyEnd)) return undefined;
    return "succeeded";
  }

  private mayHoldFalseResult(start: number, end: number): boolean {
    const { bytes } = this;
    const body = bytes.subarray(start, end);
    for (let at = this.search(body, FALSE, 0); at >= 0; at = this.search(body, FALSE, at + FALSE.length)) {
      let keyEnd = start + at;
      while (bytes[keyEnd - 1] === 32 || bytes[keyEnd - 1] === 58) keyEnd--;
      if (bytes[keyEnd - 1] !== QUOTE) continue;
      // A key may also spell `result` with escapes, of six bytes each.
      if (
        RESULT_KEY.standsAt(this.view, keyEnd - RESULT_KEY.length, end) ||
        bytes.subarray(keyEnd - 13, keyEnd).includes(92)
      )
        return true;
    }
    return false;
  }

  private readBeacon(start: number): number {
    const { bytes, view, end } = this;
    let identity = 0;
    let idEnd = 0;
    let tab = start;
    for (let byte = bytes[tab] as number; byte !== TAB; byte = bytes[++tab] as number) {
      if (byte < 45 || byte > 122) return -1;
      if (byte === SLASH && idEnd === 0 && tab >= start + BEACON_TAG.length) idEnd = tab;
      identity = (Math.imul(identity, 16777619) + byte) | 0;
    }
    const minion = idEnd === 0 ? undefined : this.names.read(view, start + BEACON_TAG.length, idEnd);
    const dataEnd = bytes[tab + 1] === OPEN ? skipValue(bytes, tab + 1, end) : -1;
    const hasZone = dataEnd > 0 && ZONED_END.standsAt(view, dataEnd - ZONED_END.length, end);
    const stampAt = dataEnd - (hasZone ? ZONED_END.length : 2) - STAMP_LENGTH;
    if (minion === undefined || stampAt - STAMP_KEY.length <= tab || bytes[dataEnd] !== NEWLINE) return -1;
    const stamp = STAMP_KEY.standsAt(view, stampAt - STAMP_KEY.length, end)
      ? this.stamps.read(bytes, view, stampAt)
      : Number.NaN;
    if (Number.isNaN(stamp)) return -1;
    this.emit("", minion, "beacon", stamp, identity);
    return dataEnd + 1;
  }

  private readPublish(start: number): number {
    const { bytes, view, source } = this;
    const lineEnd = bytes.indexOf(NEWLINE, start);
    const tag = lineEnd - start > SMALL_BODY ? PUBLISH_TAG.exec(asciiOf(bytes, start, start + 36))?.[1] : undefined;
    const data = tag ? this.lists.parse(bytes, view, start + tag.length + 1, lineEnd) : undefined;
    if (!tag || !data) return -1;
    source.emitEvent(++source.lines, { form: "events", tag, data });
    return lineEnd + 1;
  }

  private emit(jid: string, minion: string, says: Routine["says"], at: number, identity: number): void {
    const { routine, source } = this;
    routine.jid = jid;
    routine.minion = minion;
    routine.minionNumber = this.names.number;
    routine.says = says;
    routine.at = at;
    routine.place = source.firstPlace + ++source.lines;
    routine.identity = identity;
    source.host.observeRoutine(routine);
  }
}
