import { isFence, type Line } from "../text/line.js";
import type { Kind, Opening, Scene } from "./kind.js";
import { command } from "./kinds/command.js";
import { file, namedFile } from "./kinds/file.js";
import { jsonOutput } from "./kinds/json-output.js";
import { keyListing, pathListing } from "./kinds/listing.js";
import { logRecord } from "./kinds/log-record.js";
import { looseStates } from "./kinds/loose-states.js";
import { notice } from "./kinds/notice.js";
import { plainText } from "./kinds/plain-text.js";
import { minionReturn, unnamedReturn } from "./kinds/returns.js";
import { rollCall } from "./kinds/roll-call.js";
import { traceback } from "./kinds/traceback.js";
import { versions } from "./kinds/versions.js";

/** The first kind that opens at a line has it. Lines at which none opens are plain text. */
const KINDS: Kind[] = [
  (line) => (isFence(line.text) ? { kind: "prose" } : undefined),
  logRecord,
  command,
  namedFile,
  rollCall,
  notice,
  keyListing,
  versions,
  jsonOutput,
  looseStates,
  minionReturn,
  unnamedReturn,
  traceback,
  pathListing,
  file,
];

/** A block ends before this many lines in a row that only may belong to it. */
const MOST_DOUBTS = 40;
const EXPECTED =
  /^\W*expected\b|\b(?:I|we)(?:'d| would| was| were)? expect(?:ed|ing)?\b|\bshould (?:look like|see|get|give|print|have been)/i;
const ACTUAL = /\b(?:actual|instead|but|however|got|observed)\b|^#+ |^(?:Screenshots|Versions|Additional|Steps|Setup)/i;

function openingAt(line: Line, scene: Scene): Opening | undefined {
  for (const kind of line.words === "" ? [] : KINDS) {
    const opening = kind(line, scene);
    if (opening) return opening;
  }
  return undefined;
}

/**
 * The one place that decides where a block ends. Gives the block that begins at a line, the next block's first line,
 * and the scene there.
 */
export function blockAt(first: Line, scene: Scene): { opening: Opening; next: Line | undefined; after: Scene } {
  const opening = openingAt(first, scene) ?? plainText(first, scene);
  let [last, after, doubts] = [first, sceneAfter(scene, opening, first), 0];
  for (let line = first.next; line && doubts < MOST_DOUBTS; line = line.next) {
    const isOver = opening.isPlain ? openingAt(line, after) : line.isBoundary || (line.log && opening.kind !== "log");
    const fit = !isOver && opening.fits?.(line);
    if (!fit) break;
    if (fit === "maybe") doubts++;
    else [last, doubts] = [line, 0];
    if (opening.isPlain) after = sceneAfter(after, opening, line);
  }
  return { opening, next: last.next, after };
}

function sceneAfter(scene: Scene, { kind, command, isPlain }: Opening, { text, words }: Line): Scene {
  const { follows } = scene;
  if (words === "" || kind === "log" || kind === "traceback") return scene;
  // People put prose and files between one of Salt's commands and its output, so such a command waits.
  const waits = follows !== "output" && scene.command?.call !== undefined;
  if (isFence(text)) {
    const fence = scene.fence === undefined ? (/^(?:`+|~+) ?(\w*)/.exec(words)?.[1] ?? "").toLowerCase() : undefined;
    const isOver = follows === "output" || (follows === "other" && !waits);
    return { ...scene, fence, isApart: true, ...(isOver && { follows: "other", command: undefined }) };
  }
  const caption = kind === "prose" ? words.slice(-300) : "";
  // A heading holds for all the prose under it, up to the first prose after a block.
  const goesOn = scene.isExpected && scene.caption !== "";
  const isExpected = caption ? !ACTUAL.test(caption) && (goesOn || EXPECTED.test(caption)) : scene.isExpected;
  const after: Scene = { ...scene, caption, isExpected, follows: "other" };
  if (command) return { ...after, command, follows: "command", isApart: false };
  if (kind === "output") return { ...after, follows: isPlain ? "other" : "output", isApart: false };
  return waits || (follows !== "output" && kind !== "prose") ? after : { ...after, command: undefined };
}
