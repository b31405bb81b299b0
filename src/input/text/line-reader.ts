import { detach, indentOf, isData, textOf } from "../../salt/values.js";
import { isApiRefusal } from "../api-refusal.js";
import type { Damage } from "../document/block.js";
import { Document } from "../document/document.js";
import type { Readers } from "../document/kind.js";
import { LogChatter } from "../fast/log-chatter.js";
import type { Form } from "../forms.js";
import { MAX_EVENT_SIZE, TOO_DEEP, TOO_LARGE } from "../limits.js";
import { MARKER, parseMarker } from "../markers.js";
import type { Source } from "../source.js";
import { holdsResults } from "../terminal/entry.js";
import { isPrompt } from "../terminal/prompt.js";
import { cleanLine, isFence, type Line, partFences, stripControls, unbold } from "./clean.js";
import { FoldedString, outputIn, unescapeLine } from "./escaped.js";
import { eventOf, findHead, type Head, isPlainTag, isSaltTag } from "./event-head.js";
import { unflatten } from "./flattened.js";
import { outdent } from "./indentation.js";
import { type Literal, parseLiteral } from "./literal.js";
import { type LogLine, parseLogLine } from "./log-line.js";
import { LogReader } from "./log-reader.js";
import { OpenLiteral, parseJson } from "./open-literal.js";
import { PrefixLearner } from "./prefixes.js";
import { type Shipped, shippedLine, shippedRecord } from "./shipped.js";
import { TableReader } from "./table-reader.js";

const ANNOUNCED_TAG = /^\s{0,8}([Tt])ag: (.{1,1000})$/;
const BETWEEN_EVENTS = /^\s{0,8}(?:retry: \d+|Event fired at .{0,40}|\*{25}|Data:)\s*$/;
/** An event that follows one which was cut short, with no line break between them. */
const GLUED_EVENT = /(?=(?:salt\/(?:job|run|auth|beacon|minion)|minion\/refresh)[^\s"]{0,400}\t\{")/;
const NARROWEST_TERMINAL = 30;

function damageOf({ fault, hasHoles }: Literal): string | undefined {
  if (fault === "depth") return TOO_DEEP;
  if (fault)
    return `the event ${fault === "cut" ? "is cut short" : "is not valid JSON"}; the fields before the break were read`;
  return hasHoles ? "part of the event is masked or elided; the rest was read" : undefined;
}

/** Finds the events in lines of any form, and hands the other lines, unwrapped and cleaned, to the document. */
export class LineReader {
  private open: { literal: OpenLiteral; head: Head; first: Line } | undefined;
  /** A tag on a line of its own, before its data. */
  private announced: { tag: string; form: Form; line: number } | undefined;
  /** The start of a log line or a tag, in case a terminal wrapped it before it said anything. */
  private unfinished: Line | undefined;
  private isInRecord = false;
  private lastLineWithText = 0;
  private eventEndedAt = -1;
  private readonly tables: TableReader;
  private readonly logs: LogReader;
  private readonly document: Document;
  private readonly readers: Readers;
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
    this.readers = this.document.readers;
    this.logs = new LogReader(source, this.readers.speaker, this.readers.clock);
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
    if (this.readPlainEvent(raw, number)) return;
    this.source.hasBinaryBytes ||= raw.includes("\0");
    const plain = stripControls(raw);
    if (!plain.startsWith(MARKER)) this.source.noteText(plain);
    this.source.hasApiRefusal ||= isApiRefusal(plain, number);
    if (this.tables.read(plain, number)) return;
    const shipped = shippedLine(plain);
    if (shipped) this.readShipped(shipped, number);
    else this.readUnglued(plain, number);
  }

  /** Reads whole lines of a log, and passes over its chatter. */
  pushLog(text: string): void {
    const chatter = new LogChatter(text);
    for (let at = 0; at < text.length; ) {
      if (this.isInQuietLog && !this.open && this.folded.isIdle && this.tables.isIdle) {
        at = chatter.skip(at, this.readers.speaker.side);
        this.source.lines += chatter.lines;
      }
      const end = text.indexOf("\n", at);
      this.push(detach(text.slice(at, end)));
      at = end + 1;
    }
  }

  private readUnglued(plain: string, number: number): void {
    const isGlued = plain.indexOf('\t{"') !== plain.lastIndexOf('\t{"');
    for (const part of isGlued ? plain.split(GLUED_EVENT) : partFences(plain)) this.read(part, number);
  }

  private readShipped({ lines, origin }: Shipped, number: number): void {
    for (const text of lines) {
      if (!this.readPlainEvent(text, number)) this.read(stripControls(text), number, parseLogLine(text) ? origin : "");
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

  private read(plain: string, number: number, origin = ""): void {
    const written = cleanLine(plain, number, this.source.latest);
    written.prefix ||= origin;
    const cleaned = this.open ? this.prefixes.strip(written) : written;
    if (this.open && !this.startsRecord(cleaned, this.open.literal)) {
      const { literal, first } = this.open;
      const { text } = cleaned === written ? cleanLine(plain, number, cleaned.after, first) : cleaned;
      literal.add(written, outdent(text, indentOf(first.text)));
      if (literal.size > MAX_EVENT_SIZE) this.source.complain(first.number, TOO_LARGE);
      if (!literal.isOpen || literal.size > MAX_EVENT_SIZE) this.close();
      return;
    }
    this.close();
    const line = this.withoutPrefix(written);
    if (!this.folded.takes(line)) this.readLine(line);
  }

  private withoutPrefix(line: Line): Line {
    const learnt = this.prefixes.learn(line);
    for (const earlier of learnt ? this.document.takeBack(learnt) : []) this.readText(this.prefixes.strip(earlier));
    return this.prefixes.strip(line);
  }

  private readLine(line: Line): void {
    // Output inside an event is that event's own, so a line with a dictionary is first tried as one.
    const log = parseLogLine(line.text);
    if (!findHead(line.text) && this.readWrapped(line, log)) return;
    const { unfinished } = this;
    this.unfinished = undefined;
    const isContinuation = unfinished !== undefined && line.text !== "" && !log && !this.startsRecord(line);
    const joined = isContinuation ? { ...unfinished, text: unfinished.text + line.text } : undefined;
    if (joined && this.readRecord(joined, parseLogLine(joined.text), true)) return;
    if (this.readRecord(line, log, false)) return;
    if (!log) this.readText(line);
    const candidate = joined && joined.text.length < 600 && line.text.length >= NARROWEST_TERMINAL ? joined : line;
    if (this.mayBeWrapped(candidate)) this.unfinished = candidate;
  }

  private mayBeWrapped({ text, prefix }: Line): boolean {
    if (isSaltTag(unbold(text).trim())) return true;
    return (
      text.length + prefix.length >= NARROWEST_TERMINAL &&
      (prefix !== "" || /^\s{0,8}(?:\d{4}-\d\d-\d\d |\[[A-Z]+ *\])/.test(text))
    );
  }

  private startsRecord({ text, prefix }: Line, within?: OpenLiteral): boolean {
    // Nearly every line of a pretty-printed event is a member, and needs none of the tests below.
    if (within && /^\s+["\]}]/.test(text)) return false;
    const start = text.slice(0, 1200);
    if (/^\{["']/.test(start))
      return (
        within !== undefined &&
        (/_stamp.{0,200}\}$/.test(text.slice(-210)) || (/^\{["'](?:tag|data)["']/.test(start) && !within.expectsValue))
      );
    if (!within && (prefix !== "" || /^(?:salt|minion|syndic)\/|^\d{4}-\d\d-\d\d /.test(start))) return true;
    if (start.startsWith(MARKER) || isFence(start) || isPrompt(start) || parseLogLine(start)) return true;
    if (ANNOUNCED_TAG.test(start) || BETWEEN_EVENTS.test(start) || start.startsWith("data: {")) return true;
    const head = findHead(start)?.head;
    if (!within) return head?.tag !== undefined && isSaltTag(head.tag);
    // Inside a wrapped event, a piece may look like a tag and a dictionary, but never without a quote before it.
    return head?.tag !== undefined && !/["'“‘]/.test(head.tag) && (head.isCertain || /^[\w#*/.-]+$/.test(head.tag));
  }

  /** Reads a line that begins an event or states a fact. A joined line must leave no doubt that it does. */
  private readRecord(line: Line, log: LogLine | undefined, isJoined: boolean): boolean {
    const found = findHead(line.text);
    if (log && !isJoined) this.beginLogRecord(line, log);
    if (found && (!isJoined || found.head.isCertain || found.head.logged)) {
      const { announced } = this;
      const head = announced && found.head.tag === undefined && !log ? { ...announced, isCertain: true } : found.head;
      const first = head.form === "eventlisten" && announced ? { ...line, number: announced.line } : line;
      this.announced = undefined;
      this.open = { literal: new OpenLiteral(line, line.text.slice(found.start)), head, first };
      if (!this.open.literal.isOpen) this.close();
      return true;
    }
    const isUsed = this.logs.read(line, log) || (!isJoined && this.readFraming(line));
    if (isUsed || (log && log.level !== "quiet" && !isJoined)) this.source.usedLines++;
    if (log && !isUsed && !isJoined) this.readers.runs.noteLog(log.message);
    return isUsed;
  }

  private beginLogRecord(line: Line, log: LogLine): void {
    const { speaker } = this.readers;
    // A log's first records seldom show whose they are, so the one that is still open learns it from this one.
    if (!speaker.side) speaker.noteLog(line, log);
    this.document.push(line, log);
    speaker.noteLog(line, log);
    this.source.hasLogLines = true;
  }

  /** Returns whether the line held several lines of output, whose breaks were spelt out or lost. */
  private readWrapped(line: Line, log?: LogLine): boolean {
    const { text } = line;
    // The fast path passes over a quiet record unless it has these words, and both paths must agree.
    if (line.damage || (log?.level === "quiet" && !/Function: |Data failed/.test(text))) return false;
    const flattened = unflatten(text);
    const escaped = flattened && !/\\n {4}|#012|<br/.test(text) ? undefined : unescapeLine(text);
    const texts = escaped ?? flattened;
    if (texts) this.readInner(line, texts, escaped ? "escaped" : "flattened");
    return texts !== undefined;
  }

  /** Output that stood inside one line or one value is a document again, all of whose lines are cited as that one. */
  private readInner(outer: Line, texts: string[], damage: Damage): void {
    for (const text of texts) {
      const inner = cleanLine(stripControls(text), outer.number, outer.after);
      const line = this.withoutPrefix({ ...inner, prefix: inner.prefix || outer.prefix, damage });
      const log = parseLogLine(line.text);
      if (this.logs.read(line, log) && !log) continue;
      this.readText(line);
    }
    this.document.push({ ...outer, text: "", damage });
  }

  private readFraming({ text, number }: Line): boolean {
    const [, letter, tag] = ANNOUNCED_TAG.exec(text) ?? [];
    if (tag)
      this.announced = { tag: unbold(tag).trim(), form: letter === "T" ? "eventlisten" : "event-stream", line: number };
    if (tag || BETWEEN_EVENTS.test(text)) return true;
    const marker = parseMarker(text);
    if (marker?.kind === "form") this.source.declaredForm = marker.form;
    else if (marker?.kind === "gap") this.source.host.observe({ kind: "gap", provenance: this.source.guess(number) });
    else if (marker) this.source.host.observe(marker);
    // The rest of a long tag that was wrapped, or else proof that no data follows.
    else if (this.announced?.form === "eventlisten" && /^\S+$/.test(text)) this.announced.tag += text;
    else if (text.trim() !== "") this.announced = undefined;
    return marker !== undefined;
  }

  private readText(line: Line): void {
    const { text, number } = line;
    const log = parseLogLine(text);
    if (log) {
      this.beginLogRecord(line, log);
      return;
    }
    const tab = text.indexOf("\t");
    if (tab > 0 && isSaltTag(text.slice(0, tab)) && !text.slice(0, tab).includes(" ")) {
      this.source.complain(number, "the event's data is not a JSON object; only its tag was read");
      this.source.usedLines++;
      this.source.emitEvent(number, { form: "events", tag: text.slice(0, tab), data: {}, isDamaged: true });
      return;
    }
    if (/"_stamp": "[^"]{19,32}"\}$/.test(text.slice(-60)))
      this.source.complain(number, "the line holds only the end of an event");
    this.document.push(line);
  }

  private close(): void {
    if (!this.open) return;
    const { literal, head, first } = this.open;
    this.open = undefined;
    const closed = literal.close();
    const isPretty =
      head.form === "events" && closed.lineCount > 1 && /\{\s*$/.test(literal.lines[0]?.text.slice(-8) ?? "");
    const isUsed = this.readLiteral(isPretty ? { ...head, form: "pretty-events" } : head, first, closed);
    if (isUsed) this.source.usedLines += closed.lineCount;
    if (isUsed && !head.log && !closed.fault && first.prefix === "" && !first.wasQuoted)
      this.eventEndedAt = literal.lines[closed.lineCount - 1]?.number ?? -1;
    // Several events on one line, as in a JSON array.
    for (let previous: Literal = closed; isUsed && !previous.fault; ) {
      const gap = /^\s?,?\s?(?=\{)/.exec(closed.text.slice(previous.end, previous.end + 4));
      if (!gap) break;
      previous = parseLiteral(closed.text, previous.end + gap[0].length);
      this.readLiteral({ form: "json-lines", isCertain: false }, first, previous);
    }
    const isResults = !isUsed && holdsResults(closed.value);
    const output = isUsed || isResults ? undefined : outputIn(closed.value);
    if (output) this.readInner(first, output, "escaped");
    for (const [at, written] of literal.lines.entries()) {
      if (((isUsed || output) && at < closed.lineCount) || (at === 0 && head.log)) continue;
      const line = at === 0 ? written : this.withoutPrefix(written);
      if (this.logs.read(line, undefined)) this.source.usedLines++;
      else if (isResults || !this.readWrapped(line)) this.readText(line);
    }
  }

  private readLiteral(head: Head, first: Line, literal: Literal): boolean {
    const value = isData(literal.value) ? literal.value : {};
    if (head.logged) this.readers.errors.given.readArguments(value.arg ?? value.fun_args, textOf(value.fun));
    if (head.logged) this.logs.readData(first, head.log, head.logged, value);
    if (head.logged || (head.log && this.readers.speaker.side === "minion")) return true;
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
    const damage = damageOf(literal);
    if (damage) this.source.complain(first.number, damage);
    if (head.log) this.logs.noteEvent(first, head.log, event.data);
    if (head.isReceived) this.readers.runs.noteEvent(event);
    this.source.emitEvent(first.number, { ...event, isDamaged: damage !== undefined });
    return true;
  }
}
