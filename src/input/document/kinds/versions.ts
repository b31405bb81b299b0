import type { Side } from "../../observation.js";
import type { Kind, Scene } from "../kind.js";

const RELEASE =
  /^(?:Salt: |salt(?:-master|-minion|-call|-run|-key)? |Salt [Mm]aster version: )(\d{4}(?:\.\d+){0,3}|0\.\d+\.\d+)(?:[\s+~-]\S{0,30})?$/;
const HEADING =
  /^(?:(?:Salt|Python) Version|Dependency Versions|System Versions|Salt Extensions|Salt Package Information):$/;
const ENTRY = /^[\w.-]{1,40}(?: \w+)?:(?: |$)/;

/** Whose report it is, by the program that printed it or by its caption. */
function sideOf({ command, caption }: Scene, firstLine: string): Side | undefined {
  const [program = "", ...words] = firstLine.startsWith("salt") ? firstLine.split(" ") : (command?.words ?? []);
  if (program.includes("salt"))
    return /salt-(?:call|minion)/.test(program) || words.some((word) => word.startsWith("test.")) ? "minion" : "master";
  const [isMinions, isMasters] = [/minion|salt-call|client/i.test(caption), /master/i.test(caption + firstLine)];
  return isMinions === isMasters ? undefined : isMinions ? "minion" : "master";
}

/** A versions report, or the one line of `--version`. */
export const versions: Kind = (first, scene) => {
  if (!HEADING.test(first.words) && !RELEASE.test(first.words)) return undefined;
  const side = sideOf(scene, first.words);
  return {
    kind: "versions",
    fits({ words, isAfterPause }) {
      if (HEADING.test(words)) return words === "Salt Version:" ? "no" : "yes";
      return first.words.includes(":") && ENTRY.test(words) && !isAfterPause && !words.endsWith(":")
        ? "yes"
        : words === "dist:"
          ? "yes"
          : "no";
    },
    read(rows, { source, speaker }) {
      speaker.hasMentionedSalt = true;
      const row = rows.find(({ words }) => RELEASE.test(words));
      const version = row && RELEASE.exec(row.words)?.[1];
      if (row) source.usedLines++;
      if (!row || !version) return;
      const [host, provenance] = [speaker.hostOf(row), source.cite(row)];
      source.emit("context", { kind: "context", about: "version", version, side, host, provenance });
    },
  };
};
