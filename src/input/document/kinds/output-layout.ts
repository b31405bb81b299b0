import { COMPILE_HEADING } from "../../../salt/errors/returned.js";
import { isUnmistakableValue, NO_RETURN } from "../../terminal/entry.js";
import { RULE } from "../../terminal/nested.js";
import { parseNotice } from "../../terminal/notices.js";
import { beginsStates, isTerse } from "../../terminal/state-output.js";
import { beginsYamlStates } from "../../terminal/values.js";
import type { Row } from "../row.js";

const HEADER = /^([^\s:'"]{1,255}|'[^\s']{1,255}'):(?: +(\S.*))?$/;
const NOT_AN_ID =
  /^(?:Changes|Comment|Warnings|Name|ID|Reason|Started|Duration|Succeeded|Failed|std(?:out|err)(?:_lines)?|ret|errors?|ERROR|usage|output|results?|returns|gives|msg|WARNING|[\w.]*(?:Error|Exception|Warning))$/;

export type Layout = "compile" | "states" | "message";

/** The id with which a row may head a minion's part, and what follows it on the row. */
export function headerOf({ words }: Row): { id: string; inline: string | undefined } | undefined {
  const [, id, inline] = HEADER.exec(words) ?? [];
  if (id === undefined || NOT_AN_ID.test(id) || (id.startsWith("salt") && inline?.startsWith("error:")))
    return undefined;
  return { id: id.replace(/^'|'$/g, ""), inline };
}

/** The layout that begins at a row, if it is one that only Salt prints under a minion's id. */
export function layoutAt(row: Row | undefined): Layout | undefined {
  const [first, second] = [row?.words ?? "", row?.next?.words ?? ""];
  if (first === COMPILE_HEADING) return "compile";
  if (beginsStates(first, second)) return "states";
  const isMessage =
    beginsYamlStates(first) ||
    (first === RULE ? /^_errors?:$|_\|-/.test(second) : /^_errors?:$/.test(first)) ||
    isUnmistakableValue(first) ||
    (first.startsWith("- ") && isUnmistakableValue([first.replace(/^- ['"]?/, "").replaceAll("''", "'")]));
  return isMessage ? "message" : undefined;
}

export function isUnmistakableHeader(row: Row): boolean {
  const header = headerOf(row);
  return header !== undefined && (header.inline ? NO_RETURN.test(header.inline) : layoutAt(row.next) !== undefined);
}

/** Whether a row surely begins the next part of a command's output. */
export const beginsNextPart = (row: Row): boolean => isUnmistakableHeader(row) || parseNotice(row) !== undefined;

/** The same, for a row outside any output, where a part may also have lost its id. */
export const beginsOutput = (row: Row): boolean =>
  beginsNextPart(row) || row.words === COMPILE_HEADING || isTerse(row.words);
