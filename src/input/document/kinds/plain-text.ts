import { statedEntry } from "../../terminal/entry.js";
import { HOST_NAME } from "../../text/landmarks.js";
import type { Line } from "../../text/line.js";
import type { Opening, Scene } from "../kind.js";

const RETOLD_SILENCE = new RegExp(
  String.raw`(?<![\w.-])(${HOST_NAME})[\s:"'\`–—-]{1,6}(Minion did not return\. \[[\w ]+\])`,
);

/** Returns whether a line says of a named minion that it did not return. */
function readSilence(line: Line, { runs, source }: Scene): boolean {
  const [text, id, value] =
    (line.text.includes("did not return") && RETOLD_SILENCE.exec(line.text.slice(0, 4000))) || [];
  if (!text || !id || !runs.addFragment({ entries: [statedEntry(id, line.with(text), { value })] }, line)) return false;
  source.usedLines++;
  return true;
}

/** Text in no layout that a kind knows: what some program printed, if a fence or a command shows that, and else prose. */
export function plainText(first: Line, scene: Scene): Opening {
  const { fence, command, follows, isApart, looseErrors } = scene;
  const isPrinted =
    fence !== undefined || (command?.hasPrompt === true && !first.isAfterPause && !isApart && follows !== "output");
  return {
    kind: isPrinted ? "output" : "prose",
    isPlain: true,
    fits: ({ isAfterPause }) => !isPrinted || fence !== undefined || !isAfterPause,
    read(lines) {
      const rest = lines.filter((line) => !readSilence(line, scene));
      looseErrors.read(rest, !isPrinted);
    },
  };
}
