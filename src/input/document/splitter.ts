import { isFence } from "../text/clean.js";
import type { Kind, Opening, Rows, Scene } from "./kind.js";
import { command } from "./kinds/command.js";
import { file, namedFile } from "./kinds/file.js";
import { jsonOutput } from "./kinds/json-output.js";
import { keyListing, pathListing } from "./kinds/listing.js";
import { isCommandPart, logRecord } from "./kinds/log-record.js";
import { looseStates } from "./kinds/loose-states.js";
import { notice } from "./kinds/notice.js";
import { plainText } from "./kinds/plain-text.js";
import { minionReturn, unnamedReturn } from "./kinds/returns.js";
import { rollCall } from "./kinds/roll-call.js";
import { traceback } from "./kinds/traceback.js";
import { versions } from "./kinds/versions.js";
import type { Row } from "./row.js";

/** The first kind that opens at a row has it. Rows at which none opens are plain text. */
const KINDS: Kind[] = [
  (row) => (isFence(row.text) ? { kind: "prose" } : undefined),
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

/** A block ends before this many rows in a row that only may belong to it. */
const MOST_DOUBTS = 40;
const EXPECTED =
  /^\W*expected\b|\b(?:I|we)(?:'d| would| was| were)? expect(?:ed|ing)?\b|\bshould (?:look like|see|get|give|print|have been)/i;
const ACTUAL = /\b(?:actual|instead|but|however|got|observed)\b|^#+ |^(?:Screenshots|Versions|Additional|Steps|Setup)/i;

export interface Part {
  opening: Opening;
  /** With the empty rows after the block. */
  rows: Rows;
}

/** The one place that decides where blocks begin and end. Every row that it is given goes into exactly one. */
export class Splitter {
  readonly scene: Scene;

  constructor(known: Pick<Scene, "isMinion" | "followsStates">) {
    this.scene = { follows: "nothing", isApart: false, caption: "", isExpected: false, ...known };
  }

  /** The scene is that before a block for as long as the caller has the block. */
  *split(rows: Row[]): Generator<Part> {
    let found: Opening | undefined;
    for (let start = 0, end = 0; start < rows.length; start = end) {
      let opening = found ?? this.openingAt(rows[start] as Row, this.scene);
      found = undefined;
      if (opening) end = this.endOf(opening, rows, start);
      else {
        opening = plainText(rows[start] as Row, this.scene);
        const ahead = { ...this.scene };
        for (end = start + 1; end < rows.length; end++) {
          advance(ahead, opening, rows[end - 1] as Row);
          const row = rows[end] as Row;
          found = this.openingAt(row, ahead);
          if (
            found ||
            (opening.kind === "output" && plainText(row, ahead).kind === "prose" && row.isAfterPause && row.words)
          )
            break;
        }
      }
      const own = rows.slice(start, end) as Rows;
      yield { opening, rows: own };
      for (const row of opening.kind === "prose" ? own : [own[0]]) advance(this.scene, opening, row);
    }
  }

  private openingAt(row: Row, scene: Scene): Opening | undefined {
    if (row.words === "") return undefined;
    for (const kind of KINDS) {
      const opening = kind(row, scene);
      if (opening) return opening;
    }
    return undefined;
  }

  private endOf({ kind, fits }: Opening, rows: Row[], start: number): number {
    let end = start + 1;
    for (let at = end, doubts = 0; fits && at < rows.length && doubts < MOST_DOUBTS; at++) {
      const row = rows[at] as Row;
      if (row.words === "") continue;
      const isOver = row.isBoundary || (row.log && !(kind === "log" && isCommandPart(row.log)));
      const fit = isOver ? "no" : fits(row);
      if (fit === "no") break;
      if (fit === "yes") [end, doubts] = [at + 1, 0];
      else doubts++;
    }
    while (rows[end]?.words === "") end++;
    return end;
  }
}

/** Moves the scene past one row of a block. */
function advance(scene: Scene, opening: Opening, { text, words }: Row): void {
  const { kind, command, call } = opening;
  if (words === "" || kind === "log" || kind === "traceback") return;
  if (isFence(text)) {
    scene.fence = scene.fence === undefined ? (/^(?:`+|~+) ?(\w*)/.exec(words)?.[1] ?? "").toLowerCase() : undefined;
    scene.isApart = true;
    if (scene.follows !== "output" && !(scene.follows === "other" && scene.command && !scene.call)) return;
    Object.assign(scene, { follows: "other", command: undefined, call: undefined });
  } else if (command) Object.assign(scene, { command, call, follows: "command", isApart: false });
  else if (kind === "output") Object.assign(scene, { follows: opening.isPlain ? "other" : "output", isApart: false });
  else {
    // People put prose and files between one of Salt's commands and its output, so such a command waits.
    if (scene.follows === "output" || (!scene.call && kind === "prose")) scene.command = scene.call = undefined;
    scene.follows = "other";
  }
  if (isFence(text)) return;
  const caption = kind === "prose" ? words.slice(-300) : "";
  // A heading holds for all the prose under it, up to the first prose after a block.
  const goesOn = scene.isExpected && scene.caption !== "";
  if (caption) scene.isExpected = !ACTUAL.test(caption) && (goesOn || EXPECTED.test(caption));
  scene.caption = caption;
}
