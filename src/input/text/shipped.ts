import { type Data, isData } from "../../salt/values.js";
import { isSaltTag } from "./event-head.js";
import { parseLogLine } from "./log-line.js";
import { parseJson } from "./open-literal.js";

/** The original log's lines in a shipper's record. `prefix` gives the host and the program as a journal's does. */
export type Shipped = { text: string; prefix: string }[];

/** Docker, journald, Beats, Logstash, Fluentd, Vector, Loki, Splunk, Graylog, Cloud Logging and OpenTelemetry. */
const LINE_FIELDS =
  "event.original _raw full_message message MESSAGE log line msg short_message textPayload body".split(" ");
const HOST_FIELDS = "_HOSTNAME host.name host.hostname hostname host labels.host".split(" ");
const ORIGIN_FIELDS = "SYSLOG_IDENTIFIER _SYSTEMD_UNIT ident log.file.path source file path labels.filename".split(" ");
/** Fields that a shipper adds. Without one, `message` may as well be a key of something that Salt printed. */
const ENVELOPE = /^(?:@?timestamp|_?time|ts|date|stream|host|hostname|source|_HOSTNAME|MESSAGE|__REALTIME_TIMESTAMP)$/;
const MAY_BE_RECORD = /^\{\s?"[\w@.-]+":/;
/** Salt's own events are left to their reader, so that they are parsed once. */
const OWN_EVENT = /"_stamp": ?"|^\{"(?:tag|data)": ?["{].{0,300}"(?:jid|data)":/;

/** journald writes a message that is not printable UTF-8 as a list of bytes. */
const isBytes = (value: unknown): value is number[] =>
  Array.isArray(value) && value.length > 0 && value.every(Number.isInteger);

function fieldOf(record: Data, paths: string[]): string | undefined {
  const at = (path: string): unknown =>
    record[path] ?? path.split(".").reduce<unknown>((value, key) => (isData(value) ? value[key] : undefined), record);
  const found = paths.map(at).find((value): value is string | number[] => typeof value === "string" || isBytes(value));
  return isBytes(found) ? new TextDecoder().decode(Uint8Array.from(found)) : found;
}

function isSaltLine(value: unknown): value is string {
  const start = typeof value === "string" ? value.slice(0, 1200) : "";
  return parseLogLine(start) !== undefined || (start.includes("\t{") && isSaltTag(start.slice(0, start.indexOf("\t"))));
}

export function shippedRecord(value: Data): Shipped | undefined {
  // Elasticsearch and Splunk export each record inside another.
  const record =
    [value._source, value.result].find(
      (inner): inner is Data => isData(inner) && fieldOf(inner, LINE_FIELDS) !== undefined,
    ) ?? value;
  if (["_stamp", "jid", "return"].some((key) => key in record) || ("tag" in record && isData(record.data)))
    return undefined;
  const hasEnvelope = Object.keys(record).some((key) => ENVELOPE.test(key));
  const named = fieldOf(record, LINE_FIELDS);
  const text = isSaltLine(named) ? named : hasEnvelope ? (Object.values(record).find(isSaltLine) ?? named) : undefined;
  if (text === undefined) return undefined;
  const host = /^[\w.-]{1,255}$/.exec(fieldOf(record, HOST_FIELDS) ?? "")?.[0];
  const side = /\b(minion|master)\b[^/]*$/.exec(fieldOf(record, ORIGIN_FIELDS)?.slice(-200) ?? "")?.[1];
  const origin = host ? ` ${host} salt${side ? `-${side}` : ""}: ` : "";
  return text
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => ({ text: line, prefix: parseLogLine(line) ? origin : "" }));
}

export function shippedLine(line: string): Shipped | undefined {
  if (!MAY_BE_RECORD.test(line) || OWN_EVENT.test(line)) return undefined;
  const value = parseJson(line);
  return isData(value) ? shippedRecord(value) : undefined;
}
