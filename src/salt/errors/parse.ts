import { maskBlocks } from "../secrets/blocks.js";
import { type DecidingLine, decidingLine, TELLS, tellingOf } from "./deciding-line.js";
import { readsOf, splitExcerpts } from "./excerpt.js";
import type { ParsedError } from "./parsed-error.js";
import { isSaltsFile, type PythonException, splitTracebacks } from "./traceback.js";

export const CUT_TRACEBACK = "the traceback is cut short before its error";

/** Salt's own words come first in an error and a program's last, so of a longer text only the two ends are read. */
const ENDS = 16_000;
const UNDEFINED = /Jinja variable|Undefined|is undefined|has no (?:attribute|element)/;
/** Salt names an imported template by its copy in the cache. */
const IMPORTED = /(?:[/\\]files[/\\][^/\\\s]+[/\\]|^\s*)(\S{1,300}\.\w{1,8})\((\d{1,6})\):\s*$/m;
const IMPORTED_DATA = /import_(?:yaml|json)\s+["']([^"']{1,300})["']/;
const LIBRARY = /^<|[/\\](?:site|dist)-packages[/\\]|[/\\]lib(?:64)?[/\\]python|\.pyx$/i;
/** The minion runs a custom module from its copy in the cache, and the one to edit lies in the state tree. */
const SYNCED = /^.*[/\\]cache[/\\].*[/\\]extmods[/\\]/;

type Parts = Pick<ParsedError, "exceptions" | "excerpt"> & { lines: string[] };

function partsOf(whole: string): Parts {
  const text = maskBlocks(whole.length > 2 * ENDS ? `${whole.slice(0, ENDS)}\n${whole.slice(-ENDS)}` : whole);
  const { words: rest, excerpt } = splitExcerpts(text.split("\n"));
  const { words, exceptions } = splitTracebacks(rest);
  const lines = words.filter((line) => line.trim() !== "");
  return { lines, excerpt, exceptions: exceptions.length > 0 ? exceptions : undefined };
}

const lastRaised = (exceptions: PythonException[] | undefined): PythonException | undefined =>
  exceptions?.findLast(({ line }) => line !== undefined) ?? exceptions?.at(-1);

function raisedLine({ exceptions }: Parts): DecidingLine | undefined {
  const raised = lastRaised(exceptions);
  if (!raised) return undefined;
  if (raised.line !== undefined) return { text: raised.line, tells: TELLS.exception };
  const file = /[\w.-]{1,100}$/.exec(raised.frames.at(-1)?.file ?? "")?.[0];
  return { text: `${CUT_TRACEBACK}${file ? `, in ${file}` : ""}`, tells: TELLS.outcome };
}

function fileOf(words: string, { excerpt, exceptions }: Parts): ParsedError["file"] {
  const [, imported, importedLine] = (words.includes("):") && IMPORTED.exec(words)) || [];
  const data = IMPORTED_DATA.exec(excerpt?.lines[excerpt.marked] ?? "")?.[1];
  const dataLine = data && /Encountered error[\s\S]{0,500}, line (\d+), column/.exec(words)?.[1];
  if (data && dataLine) return { path: data, line: Number(dataLine) };
  if (imported) return { path: imported.replace(/^.*?[/\\]files[/\\][^/\\]+[/\\]/, ""), line: Number(importedLine) };
  const own = lastRaised(exceptions)?.frames.findLast(({ file }) => !LIBRARY.test(file) && !isSaltsFile(file));
  return own?.file.endsWith(".py") ? { path: own.file.replace(SYNCED, "_"), line: own.line } : undefined;
}

function errorOf(parts: Parts, message: string, lines = parts.lines): ParsedError {
  const { excerpt, exceptions } = parts;
  const words = lines.join("\n");
  const frames = exceptions?.flatMap((each) => each.frames) ?? [];
  const error: ParsedError = { message, words, exceptions, file: fileOf(words, parts) };
  if (frames.length > 0) error.isForeign = !frames.some(({ file }) => isSaltsFile(file) || /salt/i.test(file));
  if (!excerpt) return error;
  const line = error.file?.line ?? Number(/; line (\d+)/.exec(words)?.[1]);
  return {
    ...error,
    excerpt: { ...excerpt, line: line || undefined },
    source: excerpt.lines[excerpt.marked]?.trim(),
    reads: UNDEFINED.test(words) ? readsOf(excerpt) : undefined,
  };
}

/** Parses what Salt says: a state's comment, a function's error, a log's record. Its first line says what failed. */
export function parseMessage(text: string): ParsedError {
  const parts = partsOf(text);
  const [first = "", ...later] = parts.lines;
  const head = first.trim();
  const raised = raisedLine(parts);
  if (raised) return errorOf(parts, raised.text);
  const best = decidingLine(later);
  if (best.text && tellingOf(head) === TELLS.nothing) return errorOf(parts, best.text);
  // A first line such as "Problem encountered installing package(s). Additional info follows:" only announces the error.
  if (best.text && head.endsWith(":"))
    return best.tells > TELLS.warning || tellingOf(head) < TELLS.complaint
      ? errorOf(parts, `${head} ${best.text}`)
      : { ...errorOf(parts, head), detail: later.map((line) => line.trim()).join(" ") };
  const error = errorOf(parts, head || (parts.excerpt?.lines[parts.excerpt.marked]?.trim() ?? ""));
  return best.tells >= TELLS.error ? { ...error, detail: best.text } : error;
}

export interface CommandOutput {
  stdout?: string;
  stderr?: string;
  exitCode?: number;
  command?: string;
}

/** Parses what a command printed. A program's last complaint says most, and on which stream it stands says little. */
export function parseOutput({ stdout = "", stderr = "", exitCode, command }: CommandOutput): ParsedError {
  const [out, err] = [stdout, stderr].map((text) => {
    const parts = partsOf(text);
    const [raised, line] = [raisedLine(parts), decidingLine(parts.lines)];
    return { parts, best: raised && raised.tells >= line.tells ? raised : line };
  }) as [Stream, Stream];
  // Programs write their errors to stderr, so there even plain words outweigh a complaint on stdout.
  const needed = err.best.tells === TELLS.plain ? TELLS.complaint : err.best.tells;
  const [own, other] = out.best.tells > needed ? [out, err] : [err, out];
  const isAside = (line: string): boolean =>
    line.startsWith("+") || (own.best.tells > TELLS.outcome && tellingOf(line) === TELLS.warning);
  const lines = [
    ...other.parts.lines.filter((line) => tellingOf(line) > TELLS.warning),
    ...own.parts.lines.filter((line) => !isAside(line)),
  ];
  const error = errorOf(own.parts, own.best.text, lines);
  const isForeign = error.isForeign ?? !/\bsalt(?:-\w+)?\b/.test(command ?? "");
  return { ...error, isForeign, exitCode, command, streams: [stdout, stderr], lacksOutput: error.message === "" };
}

interface Stream {
  parts: Parts;
  best: DecidingLine;
}
