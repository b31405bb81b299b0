import { COMPILE_HEADING } from "../../../salt/errors/returned.js";
import { isUnmistakableValue, NO_RETURN } from "../../terminal/entry.js";
import { beginsStates, beginsYamlStates, isTerse } from "../../terminal/state-output.js";
import { type Line, RULE } from "../../text/line.js";
import { parseNotice } from "./notice.js";

const HEADER = /^([^\s:'"`]{1,255}|'[^\s']{1,255}'):(?: +(\S.*))?$/;
const NOT_AN_ID =
  /^(?:Changes|Comment|Warnings|Name|ID|Reason|Started|Duration|Succeeded|Failed|std(?:out|err)(?:_lines)?|ret|_?errors?|ERROR|usage|output|results?|returns|gives|msg|WARNING|[\w.]*(?:Error|Exception|Warning))$/;

export type Header = { id: string; inline: string | undefined };

/** The id with which a line may head a minion's part, and what follows it on the line. */
export function headerOf({ words }: Line): Header | undefined {
  const [, id, inline] = HEADER.exec(words) ?? [];
  if (id === undefined || NOT_AN_ID.test(id) || (id.startsWith("salt") && inline?.startsWith("error:")))
    return undefined;
  return { id: id.replace(/^'|'$/g, ""), inline };
}

/** The layout that begins at a line, if it is one that only Salt prints under a minion's id. */
export function layoutAt(line: Line | undefined): "compile" | "states" | "message" | undefined {
  const [first, second] = [line?.words ?? "", line?.next?.words ?? ""];
  if (first === COMPILE_HEADING) return "compile";
  if (beginsStates(first, second)) return "states";
  const isMessage =
    beginsYamlStates(first) ||
    (first === RULE ? /^_errors?:$|_\|-/.test(second) : /^_errors?:$/.test(first)) ||
    isUnmistakableValue(first) ||
    (first.startsWith("- ") && isUnmistakableValue([first.replace(/^- ['"]?/, "").replaceAll("''", "'")]));
  return isMessage ? "message" : undefined;
}

export function isUnmistakableHeader(line: Line): boolean {
  const header = headerOf(line);
  return header !== undefined && (header.inline ? NO_RETURN.test(header.inline) : layoutAt(line.next) !== undefined);
}

/** Whether a line surely begins the next part of a command's output. */
export const beginsNextPart = (line: Line): boolean => isUnmistakableHeader(line) || parseNotice(line) !== undefined;

/** The same, for a line outside any output, where a part may also have lost its id. */
export const beginsOutput = (line: Line): boolean =>
  beginsNextPart(line) || line.words === COMPILE_HEADING || isTerse(line.words);
