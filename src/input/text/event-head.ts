import { inferTag } from "../../salt/tags.js";
import { type Data, isData, textOf } from "../../salt/values.js";
import type { Form } from "../forms.js";
import type { FoundEvent } from "../source.js";
import { unbold } from "./clean.js";
import type { Line } from "./line.js";
import { LOGGED_DATA, type LoggedData } from "./log-reader.js";
import { parseJson } from "./open-literal.js";

/** What the text before a dictionary says about it. */
export interface Head {
  form: Form;
  tag?: string;
  /** The head alone proves that an event follows, however little of it is left. */
  isCertain: boolean;
  /** Where the dictionary opens. */
  start: number;
  /** The line of the tag, where that is cited and is not the line of the data. */
  tagLine?: number;
  /** The dictionary is not an event, but something else that a log shows. */
  logged?: LoggedData;
  /** A client printed it while it waited for its own job. */
  isReceived?: boolean;
}

const LONGEST_HEAD = 1000;
const SALT_TAG = String.raw`(?:syndic/[^\s"']+|salt/[a-z_]+(?:/[^"'\t]*)?|minion/refresh/[^\s"']+|\d{20}(?:_\d+)?|new_job|minion_start|_salt_error)`;
const STARTS_WITH_TAG = new RegExp(`^${SALT_TAG}$`);
/** A tag after text that no rule knows: a file name from grep, a time from `ts`, or prose. */
const ENDS_WITH_TAG = new RegExp(`[\\s:|\\]>\`](?=\\S+$)(${SALT_TAG})$`);
const OPENING = /^\{(?:\s*$|\s*(?:\*\*)?[ub]?["'“‘}]|\s*[ub]$|\s*\.\.\.)/;

/** The commonest tags. A line of one, a tab and JSON is read as it stands. */
export const isPlainTag = (text: string): boolean => /^(?:salt\/|minion\/)[\w./@:-]+$|^\d{20}$/.test(text);

export const isSaltTag = (text: string): boolean => text.length < LONGEST_HEAD && STARTS_WITH_TAG.test(text);

/** Finds where a dictionary opens on a line, and what stands before it. */
export function findHead({ text, log }: Line): Head | undefined {
  const start = text.indexOf("{");
  if (start < 0 || start > LONGEST_HEAD || !OPENING.test(text.slice(start, start + 100))) return undefined;
  const written = text.slice(log ? text.length - log.message.length : 0, start);
  const before = unbold(written)
    .trim()
    .replace(/^`+|`+$/g, "");
  const sent = /Sending event(?:: tag = (.*);| -) data =$/.exec(before);
  const isReceived = before.endsWith("get_event() received =");
  if (sent || isReceived) return { form: "master-log", tag: sent?.[1], isCertain: true, isReceived, start };
  const logged = LOGGED_DATA.find((message) => message === before);
  if (logged || log) return logged && { form: "master-log", isCertain: false, logged, start };
  if (/^(?:[[,]|Data:)?$/.test(before)) return { form: "json-lines", isCertain: false, start };
  if (before === "data:") return { form: "event-stream", isCertain: false, start };
  const known = isSaltTag(before) ? before : ENDS_WITH_TAG.exec(before)?.[1];
  return {
    form: "events",
    tag: known ?? before,
    isCertain: known !== undefined || /^\S[^"\t]*\t$/.test(written),
    start,
  };
}

/** `{tag, data}` around an event, as opposed to a minion's event, which has those keys among its own. */
function unwrap(value: Data): { tag: string | undefined; data: Data } | undefined {
  const data = typeof value.data === "string" && value.data.startsWith("{") ? parseJson(value.data) : value.data;
  if (!isData(data) || "cmd" in value) return undefined;
  return typeof value.tag === "string" ||
    (Object.keys(value).length === 1 && ("jid" in data || "id" in data || "_stamp" in data))
    ? { tag: textOf(value.tag), data }
    : undefined;
}

/** The event that a head and its dictionary make, if they make one. */
export function eventOf(head: Head, value: Data): FoundEvent | undefined {
  const isBareTag = head.isCertain && head.tag !== undefined && head.form !== "event-stream";
  const wrapped = isBareTag || ("_stamp" in value && head.form === "events") ? undefined : unwrap(value);
  const data = wrapped?.data ?? value;
  const isWholeReturn = "jid" in data && "id" in data && "return" in data;
  const isList = head.tag !== undefined && /^\S+$/.test(head.tag) && Array.isArray(data.minions);
  if (!head.isCertain && !wrapped?.tag && !("_stamp" in data) && !isWholeReturn && !isList) return undefined;
  // Prose before a dictionary is no tag.
  const isOwnTag = head.isCertain || (!wrapped && !isWholeReturn && !/[:,]$/.test(head.tag ?? ""));
  const tag = wrapped?.tag ?? (isOwnTag ? head.tag : undefined);
  const form = wrapped && head.form === "events" ? "json-lines" : head.form;
  return { form, tag: tag ?? inferTag(data), data, isTagInferred: tag === undefined };
}
