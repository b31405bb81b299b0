import { detach, isData, textOf } from "../../salt/values.js";
import { isApiRefusal } from "../api-refusal.js";
import { LogChatter } from "../fast/log-chatter.js";
import type { Form } from "../forms.js";
import { MAX_EVENT_SIZE, TOO_DEEP, TOO_LARGE } from "../limits.js";
import { MARKER, parseMarker } from "../markers.js";
import { ErrorReader } from "../messages/describe.js";
import { LogRecords } from "../messages/log-records.js";
import { Speaker } from "../messages/speaker.js";
import { Strays } from "../messages/strays.js";
import type { Source } from "../source.js";
import { isPrompt, isSaltPrompt } from "../terminal/command.js";
import { Transcript } from "../terminal/transcript.js";
import {
  cleanLine,
  indentOf,
  isFence,
  type Line,
  partFences,
  straightenQuotes,
  stripControls,
  unbold,
} from "./clean.js";
import { ContextReader } from "./context-reader.js";
import { eventOf, findHead, type Head, isPlainTag, isSaltTag } from "./event-head.js";
import { type Literal, parseLiteral } from "./literal.js";
import { LogClock } from "./log-clock.js";
import { type LogLine, parseLogLine } from "./log-line.js";
import { LogReader } from "./log-reader.js";
import { OpenLiteral, parseJson } from "./open-literal.js";
import { type Shipped, shippedLine, shippedRecord } from "./shipped.js";
import { TableReader } from "./table-reader.js";
import { PrefixLearner, unflatten } from "./wrappers.js";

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

/** Finds the events in lines of any form, and hands the other lines to the readers of logs, output and context. */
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
  private readonly context: ContextReader;
  private readonly transcript: Transcript;

  private readonly speaker: Speaker;
  private readonly troubles: ErrorReader;
  private readonly records: LogRecords;
  private readonly prefixes: PrefixLearner;

  constructor(private readonly source: Source) {
    const parts = { speaker: new Speaker(source.name), clock: new LogClock(source), troubles: new ErrorReader() };
    this.speaker = parts.speaker;
    this.troubles = parts.troubles;
    this.logs = new LogReader(source, parts.speaker, parts.clock);
    this.records = new LogRecords(source, parts, (line) => this.readPrinted(line, false));
    this.tables = new TableReader(source, () => this.close());
    this.context = new ContextReader(source);
    this.transcript = new Transcript(source, new Strays(source, parts.speaker, parts.troubles), parts.troubles.given);
    this.prefixes = new PrefixLearner((shape) => this.transcript.stripPrefix(shape));
  }

  /** Whether nothing but empty lines has come since an event, so that no reader waits for the next line. */
  get isAmongEvents(): boolean {
    return this.eventEndedAt === this.lastLineWithText && this.open === undefined;
  }

  get isInQuietLog(): boolean {
    return this.records.isInQuietRecord;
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
      if (this.records.isInQuietRecord && !this.open && this.tables.isIdle) {
        at = chatter.skip(at, this.speaker.side);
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
    this.close();
    this.tables.end();
    this.records.close();
    this.context.end();
    this.transcript.finish();
    // A log with nothing to tell was still read.
    if (this.source.hasLogLines && this.source.forms.size === 0) this.source.forms.add("log");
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
    const cleaned = cleanLine(plain, number, this.source.latest);
    cleaned.prefix ||= origin;
    if (this.open && !this.startsRecord(cleaned, this.open.literal)) {
      const { literal, first } = this.open;
      const { text } = cleanLine(plain, number, cleaned.after, first);
      literal.add(cleaned, text.slice(Math.min(indentOf(first.text), indentOf(text))));
      if (literal.size > MAX_EVENT_SIZE) this.source.complain(first.number, TOO_LARGE);
      if (!literal.isOpen || literal.size > MAX_EVENT_SIZE) this.close();
      return;
    }
    this.close();
    // State output inside an event is that event's own, so a line with a dictionary is first tried as one.
    if (!findHead(cleaned.text) && this.readFlattened(cleaned)) return;
    const line = this.prefixes.strip(cleaned, parseLogLine(cleaned.text) !== undefined);
    const { unfinished } = this;
    this.unfinished = undefined;
    const isContinuation = unfinished !== undefined && line.text !== "" && !this.startsRecord(line);
    const joined = isContinuation ? { ...unfinished, text: unfinished.text + line.text } : undefined;
    if (joined && this.readRecord(joined, true)) return;
    if (this.readRecord(line, false)) return;
    this.readText(line);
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
  private readRecord(line: Line, isJoined: boolean): boolean {
    const log = parseLogLine(line.text);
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
    if (log && !isUsed && !isJoined) this.transcript.noteLog(log.message);
    return isUsed;
  }

  private beginLogRecord(line: Line, log: LogLine): void {
    this.records.begin(line, log, this.speaker.noteLog(line, log));
    this.source.hasLogLines = true;
  }

  private readFlattened(line: Line): boolean {
    const texts = unflatten(line.text);
    for (const text of texts ?? []) {
      const log = parseLogLine(text);
      if (log) this.beginLogRecord({ ...line, text }, log);
      else this.readText({ ...line, text });
    }
    return texts !== undefined;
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
    if (parseLogLine(text)) return;
    const tab = text.indexOf("\t");
    if (tab > 0 && isSaltTag(text.slice(0, tab)) && !text.slice(0, tab).includes(" ")) {
      this.source.complain(number, "the event's data is not a JSON object; only its tag was read");
      this.source.usedLines++;
      this.source.emitEvent(number, { form: "events", tag: text.slice(0, tab), data: {}, isDamaged: true });
      return;
    }
    if (/"_stamp": "[^"]{19,32}"\}$/.test(text.slice(-60)))
      this.source.complain(number, "the line holds only the end of an event");
    const readable = { ...line, text: unbold(straightenQuotes(text)).trimEnd(), width: text.length };
    const isTyped = isPrompt(readable.text);
    if (!this.records.takes(readable, isTyped || isSaltPrompt(readable.text))) this.readPrinted(readable, isTyped);
  }

  private readPrinted(line: Line, isTyped: boolean): void {
    const { speaker } = this;
    speaker.noteText(line, isTyped);
    const readable = {
      width: line.text.length,
      ...line,
      isQuiet: this.records.isQuiet(line),
      side: speaker.side,
      host: speaker.hostOf(line),
    };
    if (this.context.read(readable)) this.source.usedLines++;
    this.transcript.push(readable);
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
    for (const line of literal.lines.slice(isUsed ? closed.lineCount : 0)) {
      if (this.logs.read(line, undefined)) this.source.usedLines++;
      else if (!this.readFlattened(line)) this.readText(line);
    }
  }

  private readLiteral(head: Head, first: Line, literal: Literal): boolean {
    const value = isData(literal.value) ? literal.value : {};
    if (head.logged) this.troubles.given.readArguments(value.arg ?? value.fun_args, textOf(value.fun));
    if (head.logged) this.logs.readData(first, head.log, head.logged, value);
    if (head.logged || (head.log && this.speaker.side === "minion")) return true;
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
    if (head.isReceived) this.transcript.noteEvent(event);
    this.source.emitEvent(first.number, { ...event, isDamaged: damage !== undefined });
    return true;
  }
}
