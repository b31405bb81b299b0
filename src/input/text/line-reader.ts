import { detach, indentOf, isData, textOf } from "../../salt/values.js";
import { isApiRefusal } from "../api-refusal.js";
import { Document } from "../document/document.js";
import { LogChatter } from "../fast/log-chatter.js";
import type { Form } from "../forms.js";
import { MAX_EVENT_SIZE, TOO_DEEP, TOO_LARGE } from "../limits.js";
import { MARKER, parseMarker } from "../markers.js";
import type { Source } from "../source.js";
import { holdsResults } from "../terminal/entry.js";
import { cleanLike, cleanLine, partFences, stripControls, unbold } from "./clean.js";
import { FoldedString, outputIn, unescapeLine } from "./escaped.js";
import { eventOf, findHead, type Head, isPlainTag, isSaltTag } from "./event-head.js";
import { unflatten } from "./flattened.js";
import { outdent } from "./indentation.js";
import type { Damage, Line } from "./line.js";
import { type Literal, parseLiteral } from "./literal.js";
import { LogReader } from "./log-reader.js";
import { OpenLiteral, parseJson } from "./open-literal.js";
import { PrefixLearner } from "./prefixes.js";
import { type Shipped, shippedLine, shippedRecord } from "./shipped.js";
import { TableReader } from "./table-reader.js";

const ANNOUNCED_TAG = /^\s{0,8}([Tt])ag: (.{1,1000})$/;
const BETWEEN_EVENTS = /^\s{0,8}(?:retry: \d+|Event fired at .{0,40}|\*{25}|Data:)$/;
/** An event that follows one which was cut short, with no line break between them. */
const GLUED_EVENT = /(?=(?:salt\/(?:job|run|auth|beacon|minion)|minion\/refresh)[^\s"]{0,400}\t\{")/;
const END_OF_EVENT = /"_stamp": "[^"]{19,32}"\}$/;
const ONLY_END = "the line holds only the end of an event";
const ONLY_TAG = "the event's data is not a JSON object; only its tag was read";
const NARROWEST_TERMINAL = 30;

function damageOf({ fault, hasHoles }: Literal): string | undefined {
  if (fault === "depth") return TOO_DEEP;
  if (fault)
    return `the event ${fault === "cut" ? "is cut short" : "is not valid JSON"}; the fields before the break were read`;
  return hasHoles ? "part of the event is masked or elided; the rest was read" : undefined;
}

function mayBeWrapped({ written, words, prefix }: Line): boolean {
  const isFull = written.length + prefix.length >= NARROWEST_TERMINAL;
  return isSaltTag(unbold(words)) || (isFull && (prefix !== "" || /^(?:\d{4}-\d\d-\d\d |\[[A-Z]+ *\])/.test(words)));
}

/** Whether a line begins something new, and so continues neither the line before it nor the dictionary `within`. */
function startsRecord(line: Line, within?: OpenLiteral): boolean {
  const { text, prefix } = line;
  // Nearly every line of a pretty-printed event is a member, and needs none of the tests below.
  if (within && /^\s+["\]}]/.test(text)) return false;
  if (/^\{["']/.test(text))
    return (
      within !== undefined &&
      (/_stamp.{0,200}\}$/.test(text.slice(-210)) || (/^\{["'](?:tag|data)["']/.test(text) && !within.expectsValue))
    );
  if (!within && (prefix !== "" || /^(?:salt|minion|syndic)\/|^\d{4}-\d\d-\d\d /.test(text))) return true;
  if (line.isBoundary || line.log || text.startsWith(MARKER) || text.startsWith("data: {")) return true;
  if (ANNOUNCED_TAG.test(text) || BETWEEN_EVENTS.test(text)) return true;
  const { tag, isCertain = false } = findHead(line) ?? {};
  if (tag === undefined) return false;
  // Inside a wrapped event, a piece may look like a tag and a dictionary, but never without a quote before it.
  return within ? !/["'“‘]/.test(tag) && (isCertain || /^[\w#*/.-]+$/.test(tag)) : isSaltTag(tag);
}

/** Finds the events in lines of any form, and hands the other lines, unwrapped and cleaned, to the document. */
export class LineReader {
  private open: { literal: OpenLiteral; head: Head; first: Line } | undefined;
  /** A tag on a line of its own, before its data. */
  private announced: { tag: string; form: Form; tagLine?: number } | undefined;
  /** The start of a log line or a tag, in case a terminal wrapped it before it said anything. */
  private unfinished: Line | undefined;
  private isInRecord = false;
  /** A line that ends in NULs, until text follows it. */
  private nulsLine: number | undefined;
  private lastLineWithText = 0;
  private eventEndedAt = -1;
  private readonly tables: TableReader;
  private readonly logs: LogReader;
  private readonly document: Document;
  private readonly prefixes = new PrefixLearner();
  private readonly folded = new FoldedString((held, output) => {
    if (output) this.readInner(held[0] as Line, output, "escaped");
    for (const line of output ? [] : held) {
      this.readLine(line);
      this.close();
    }
  });

  constructor(private readonly source: Source) {
    this.document = new Document(source);
    this.logs = new LogReader(source, this.document.scene.speaker, this.document.scene.clock);
    this.tables = new TableReader(source, () => this.close());
  }

  /** Whether nothing but empty lines has come since an event, so that no reader waits for the next line. */
  get isAmongEvents(): boolean {
    return this.eventEndedAt === this.lastLineWithText && this.open === undefined;
  }

  get isInQuietLog(): boolean {
    return this.document.isInQuietLog;
  }

  push(raw: string): void {
    const number = ++this.source.lines;
    if (raw !== "" && raw !== "\r") this.lastLineWithText = number;
    if (this.nulsLine !== undefined && this.lastLineWithText === number) this.tellOfNuls(this.nulsLine);
    if (this.readPlainEvent(raw, number)) return;
    if (raw.includes("\0")) this.noteNuls(raw, number);
    const plain = stripControls(raw);
    if (!plain.startsWith(MARKER)) this.source.noteText(plain);
    this.source.hasApiRefusal ||= isApiRefusal(plain, number);
    if (this.tables.read(plain, number) || this.readShipped(shippedLine(plain), number)) return;
    const isGlued = plain.indexOf('\t{"') !== plain.lastIndexOf('\t{"');
    for (const part of isGlued ? plain.split(GLUED_EVENT) : partFences(plain)) this.read(part, number);
  }

  /** NULs before the first record are what `copytruncate` leaves, and those at the very end are told as damage. */
  private noteNuls(raw: string, number: number): void {
    this.source.hasBinaryBytes = true;
    if ((this.source.forms.size === 0 && !this.source.hasLogLines) || !raw.includes("\0\0\0\0")) return;
    if (raw.trimEnd().endsWith("\0")) this.nulsLine = number;
    else this.tellOfNuls(number);
  }

  private tellOfNuls(line: number): void {
    this.nulsLine = undefined;
    this.source.complain(line, "there are NUL bytes here, as after a crash, so some lines may be lost");
  }

  /** Reads whole lines of a log, and passes over its chatter. */
  pushLog(text: string): void {
    const chatter = new LogChatter(text);
    for (let at = 0; at < text.length; ) {
      if (this.isInQuietLog && !this.open && this.folded.isIdle && this.tables.isIdle) {
        at = chatter.skip(at, this.document.scene.speaker.side);
        this.source.lines += chatter.lines;
      }
      const end = text.indexOf("\n", at);
      this.push(detach(text.slice(at, end)));
      at = end + 1;
    }
  }

  end(): void {
    this.folded.end();
    this.close();
    this.tables.end();
    this.document.end();
    // A log with nothing to tell was still read.
    if (this.source.hasLogLines && this.source.forms.size === 0) this.source.forms.add("log");
    if (this.source.asksAboutSalt && this.source.forms.size === 0) this.source.forms.add("question");
  }

  private readPlainEvent(raw: string, number: number): boolean {
    const tab = raw.indexOf("\t");
    if (tab < 1 || raw[tab + 1] !== "{" || !(raw.endsWith("}") || raw.endsWith("}\r"))) return false;
    const tag = raw.slice(0, tab);
    const data = isPlainTag(tag) ? parseJson(raw.slice(tab + 1)) : undefined;
    if (!isData(data)) return false;
    this.close();
    this.announced = this.unfinished = undefined;
    this.source.usedLines++;
    this.source.emitEvent(number, { form: "events", tag, data });
    this.eventEndedAt = number;
    return true;
  }

  private readShipped(shipped: Shipped | undefined, number: number): boolean {
    for (const { text, prefix } of shipped ?? [])
      if (!this.readPlainEvent(text, number)) this.read(stripControls(text), number, { prefix });
    return shipped !== undefined;
  }

  private read(plain: string, number: number, outer: Partial<Line> = {}): void {
    const written = cleanLine(plain, number, this.source.latest, outer);
    const cleaned = this.open ? this.prefixes.strip(written) : written;
    if (this.open && !startsRecord(cleaned, this.open.literal)) {
      const { literal, first } = this.open;
      const piece = cleaned === written ? cleanLike(plain, first) : cleaned.written;
      literal.add(written, outdent(piece, indentOf(first.text)));
      if (literal.size > MAX_EVENT_SIZE) this.source.complain(first.number, TOO_LARGE);
      if (!literal.isOpen || literal.size > MAX_EVENT_SIZE) this.close();
      return;
    }
    this.close();
    const line = this.withoutPrefix(written);
    if (line.damage || !this.folded.takes(line)) this.readLine(line);
  }

  private withoutPrefix(line: Line): Line {
    const learnt = this.prefixes.learn(line);
    for (const earlier of learnt ? this.document.takeBack(learnt) : []) this.readText(this.prefixes.strip(earlier));
    return this.prefixes.strip(line);
  }

  private readLine(line: Line): void {
    // Output inside an event is that event's own, so a line with a dictionary is first tried as one.
    const head = findHead(line);
    if (!head && this.readWrapped(line)) return;
    const { unfinished } = this;
    this.unfinished = undefined;
    const isContinuation = unfinished && line.written !== "" && !line.damage && !startsRecord(line);
    const joined = isContinuation ? unfinished.with(unfinished.written + line.written) : undefined;
    if (joined && this.readJoined(joined)) return;
    if (head && line.log) this.beginLogRecord(line);
    if (head) this.openLiteral(line, head);
    else if (!this.readText(line)) {
      const isStillOpen = joined && joined.text.length < 600 && line.written.length >= NARROWEST_TERMINAL;
      if (mayBeWrapped(isStillOpen ? joined : line)) this.unfinished = isStillOpen ? joined : line;
    }
  }

  /** Two lines that were put together must leave no doubt that they begin an event or state a fact. */
  private readJoined(line: Line): boolean {
    const head = findHead(line);
    if (!head?.isCertain && !head?.logged) return this.logs.read(line);
    this.openLiteral(line, head);
    return true;
  }

  /** Returns whether the line held several lines of output, whose breaks were spelt out or lost. */
  private readWrapped(line: Line): boolean {
    const { text, log } = line;
    // The fast path passes over a quiet record unless it has these words, and both paths must agree.
    if (line.damage || (log?.level === "quiet" && !/Function: |Data failed/.test(text))) return false;
    const flattened = unflatten(text);
    // Flattened output may quote a string with `\n` in it. These marks show that the whole is escaped.
    const escaped = flattened && !/\\n {4}|#012|<br|<\/div>|^\[u?["']/.test(text) ? undefined : unescapeLine(text);
    const texts = escaped ?? flattened;
    if (texts) this.readInner(line, texts, escaped ? "escaped" : "flattened");
    return texts !== undefined;
  }

  /** Output that stood inside one line or one value is read like any other, and all its lines are cited as that one. */
  private readInner(outer: Line, texts: string[], damage: Damage): void {
    for (const text of [...texts, ""]) this.read(stripControls(text), outer.number, { ...outer, damage });
    this.close();
  }

  /** Reads a line that begins no dictionary. Returns whether it stated a fact, or framed an event. */
  private readText(line: Line): boolean {
    const { log } = line;
    if (log) this.beginLogRecord(line);
    if (this.logs.read(line) || this.readFraming(line)) return true;
    if (log) {
      if (log.level !== "quiet") this.source.usedLines++;
      this.document.scene.runs.noteLog(log.message);
    } else if (!this.readBrokenEvent(line)) this.document.push(line);
    return false;
  }

  private readBrokenEvent({ written, text, number }: Line): boolean {
    const { source } = this;
    const tag = written.slice(0, Math.max(0, written.indexOf("\t")));
    const hasTag = isSaltTag(tag) && !tag.includes(" ");
    if (hasTag || END_OF_EVENT.test(text.slice(-60))) source.complain(number, hasTag ? ONLY_TAG : ONLY_END);
    if (!hasTag) return false;
    source.usedLines++;
    source.emitEvent(number, { form: "events", tag, data: {}, isDamaged: true });
    return true;
  }

  private beginLogRecord(line: Line): void {
    const { speaker } = this.document.scene;
    // A log's first records seldom show whose they are, so the one that is still open learns it from this one.
    if (!speaker.side) speaker.noteLog(line);
    this.document.push(line);
    speaker.noteLog(line);
    this.source.hasLogLines = true;
  }

  /** Reads what stands between events. */
  private readFraming({ text, number }: Line): boolean {
    const { source, announced } = this;
    const [, letter, tag] = ANNOUNCED_TAG.exec(text) ?? [];
    const marker = parseMarker(text);
    if (tag && letter === "T") this.announced = { tag: unbold(tag).trim(), form: "eventlisten", tagLine: number };
    else if (tag) this.announced = { tag: unbold(tag).trim(), form: "event-stream" };
    else if (marker?.kind === "form") source.declaredForm = marker.form;
    else if (marker)
      source.host.observe(marker.kind === "gap" ? { kind: "gap", provenance: source.guess(number) } : marker);
    else if (!BETWEEN_EVENTS.test(text)) {
      // The rest of a long tag that was wrapped, or else proof that no data follows.
      if (announced?.form === "eventlisten" && /^\S+$/.test(text)) announced.tag += text;
      else if (text !== "") this.announced = undefined;
      return false;
    }
    source.usedLines++;
    return true;
  }

  private openLiteral(line: Line, own: Head): void {
    const { announced } = this;
    const head = announced && own.tag === undefined && !line.log ? { ...own, ...announced, isCertain: true } : own;
    const literal = new OpenLiteral(line, line.written.slice(head.start));
    [this.open, this.announced] = [{ literal, head, first: line }, undefined];
    if (!literal.isOpen) this.close();
  }

  private close(): void {
    if (!this.open) return;
    const { literal, head, first } = this.open;
    this.open = undefined;
    const closed = literal.close();
    const isPretty = head.form === "events" && closed.lineCount > 1 && first.text.endsWith("{");
    const isUsed = this.readLiteral(isPretty ? { ...head, form: "pretty-events" } : head, first, closed);
    if (isUsed) this.source.usedLines += closed.lineCount;
    if (isUsed && !first.log && !closed.fault && first.prefix === "" && !first.wasQuoted && !first.damage)
      this.eventEndedAt = literal.lines[closed.lineCount - 1]?.number ?? -1;
    // Several events on one line, as in a JSON array.
    for (let previous: Literal = closed; isUsed && !previous.fault; ) {
      const gap = /^\s?,?\s?(?=\{)/.exec(closed.text.slice(previous.end, previous.end + 4));
      if (!gap) break;
      previous = parseLiteral(closed.text, previous.end + gap[0].length);
      this.readLiteral({ form: "json-lines", isCertain: false, start: 0 }, first, previous);
    }
    const isResults = !isUsed && holdsResults(closed.value);
    const output = isUsed || isResults || first.damage ? undefined : outputIn(closed.value);
    if (output) this.readInner(first, output, "escaped");
    for (const written of literal.lines.slice(isUsed || output ? closed.lineCount : first.log ? 1 : 0)) {
      const line = written === first ? written : this.withoutPrefix(written);
      if (isResults || !this.readWrapped(line)) this.readText(line);
    }
  }

  private readLiteral(head: Head, first: Line, literal: Literal): boolean {
    const { errors, speaker, clock, runs } = this.document.scene;
    const value = isData(literal.value) ? literal.value : {};
    if (head.logged) errors.given.readArguments(value.arg ?? value.fun_args, textOf(value.fun));
    if (head.logged) this.logs.readData(first, head.logged, value);
    if (head.logged || (first.log && speaker.side === "minion")) return true;
    // A shipper's record that is pretty-printed, quoted or in an array.
    const shipped = head.tag === undefined && !this.isInRecord ? shippedRecord(value) : undefined;
    if (shipped) {
      this.isInRecord = true;
      this.readShipped(shipped, first.number);
      this.close();
      this.isInRecord = false;
      return true;
    }
    const event = eventOf(head, value);
    if (!event) return false;
    const [damage, number] = [damageOf(literal), head.tagLine ?? first.number];
    if (damage) this.source.complain(number, damage);
    if (first.log) clock.calibrate(first, event.data);
    if (head.isReceived) runs.noteEvent(event);
    this.source.emitEvent(number, { ...event, isDamaged: damage !== undefined });
    return true;
  }
}
