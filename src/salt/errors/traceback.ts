import { indentOf } from "../values.js";
export const TRACEBACK = "Traceback (most recent call last)";

export interface Frame {
  file: string;
  line: number;
  function?: string;
}

export interface PythonException {
  /** Its line, as in `KeyError: 'id'`. Absent if the traceback is cut short before it. */
  line?: string;
  /** From the outermost call to the one that raised it. */
  frames: Frame[];
  /** The code caught it and then raised another, so it is not what went wrong. */
  isHandled: boolean;
}

const FRAME = /^\s*File "([^"]{1,500})", line (\d{1,7})(?:, in (.{1,100}))?/;
const NAMED = /^(?:\w+\.){0,10}\w*(?:Error|Exception|Exit|Interrupt|Timeout)\w*(?::|$)/;
const CLASS = /^(?:(?:\w+\.){1,10}\w+|[A-Z][a-z]+[A-Z]\w+|error)(?:: |$)/;
const POINTER = /^[\s^~]*$|^\s*(?:\.\.\.<\d+ lines>|\[Previous line repeated)/;
const HANDLING = "During handling of the above exception";
const CAUSING = "The above exception was the direct cause";

/** Whether Salt's own code, or a library that came with it, is in this file. */
export const isSaltsFile = (file: string): boolean =>
  /(?:-packages|pymodules[/\\][^/\\]+|pyall|py[23])[/\\]salt[/\\]|^salt[/\\]|saltstack[/\\]salt|Salt Project|[/\\]bin[/\\]salt(?:-\w+)?$/.test(
    file,
  );

/**
 * Takes the tracebacks out of a text. What is left are its own words: the lines around them, and the message of each
 * exception that was not handled. A paste may have lost the first line of a traceback, its last, or its indentation.
 */
export function splitTracebacks(lines: string[]): { words: string[]; exceptions: PythonException[] } {
  const exceptions: PythonException[] = [];
  const words: { text: string; of?: PythonException }[] = [];
  let frame = { indent: 0, hasSource: true };
  const begin = (): PythonException =>
    exceptions[exceptions.push({ frames: [], isHandled: false }) - 1] as PythonException;
  for (const text of lines) {
    const last = exceptions.at(-1);
    const open = last?.line === undefined ? last : undefined;
    const [header, found, bare] = [text.indexOf(TRACEBACK), FRAME.exec(text), text.trim()];
    if (header >= 0) {
      if (text.slice(0, header).trim()) words.push({ text: text.slice(0, header), of: last });
      begin();
    } else if (found) {
      (open ?? begin()).frames.push({ file: found[1] as string, line: Number(found[2]), function: found[3]?.trim() });
      frame = { indent: indentOf(text), hasSource: false };
    } else if (bare.startsWith(HANDLING) || bare.startsWith(CAUSING)) {
      if (last) last.isHandled = bare.startsWith(HANDLING);
    } else if (!open) words.push({ text, of: last });
    else if (!POINTER.test(text)) {
      const indent = indentOf(text);
      const mayBeSource = !frame.hasSource && indent >= frame.indent;
      if (NAMED.test(bare) || (CLASS.test(bare) && !mayBeSource && indent <= frame.indent)) open.line = bare;
      if (open.line !== undefined || (!mayBeSource && indent <= frame.indent)) words.push({ text, of: open });
      frame.hasSource = true;
    }
  }
  // Where the last exception is cut off, the one before it is all that there is to go by.
  const lastWhole = exceptions.findLast(({ line }) => line !== undefined);
  if (lastWhole) lastWhole.isHandled = false;
  return { words: words.filter(({ of }) => !of?.isHandled).map(({ text }) => text), exceptions };
}
