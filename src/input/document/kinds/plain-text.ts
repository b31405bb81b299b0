import type { Opening, Scene } from "../kind.js";
import type { Row } from "../row.js";

/** Text in no layout that a kind knows: what some program printed, if a fence or a command shows that, and else prose. */
export function plainText(first: Row, { fence, command, follows, isApart }: Scene): Opening {
  const isPrinted =
    fence !== undefined || (command?.hasPrompt === true && !first.isAfterPause && !isApart && follows !== "output");
  return {
    kind: isPrinted ? "output" : "prose",
    isPlain: true,
    read(rows, { looseErrors, runs }) {
      looseErrors.read(
        rows.filter((row) => !runs.takesSilence(row)),
        !isPrinted,
      );
    },
  };
}
