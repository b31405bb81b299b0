import type { Side } from "../../observation.js";
import type { Kind, Scene } from "../kind.js";

const RELEASE =
  /^(?:Salt: |salt(?:-master|-minion|-call|-run|-key)? |Salt [Mm]aster version: )(\d{4}(?:\.\d+){0,3}|0\.\d+\.\d+)(?:[\s+~-]\S{0,30})?$/;
const HEADING =
  /^(?:(?:Salt|Python) Version|Dependency Versions|System Versions|Salt Extensions|Salt Package Information):$/;
const ENTRY = /^[\w.-]{1,40}(?: \w+)?: .*[^:]$/;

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
  const [{ source, speaker }, side] = [scene, sideOf(scene, first.words)];
  return {
    kind: "versions",
    fits({ words, isAfterPause }) {
      if (HEADING.test(words)) return words !== "Salt Version:";
      return words === "dist:" || (first.words.includes(":") && ENTRY.test(words) && !isAfterPause);
    },
    read(lines) {
      speaker.hasMentionedSalt = true;
      const line = lines.find(({ words }) => RELEASE.test(words));
      const version = line && RELEASE.exec(line.words)?.[1];
      if (!line || !version) return;
      source.usedLines++;
      const [host, provenance] = [speaker.hostOf(line), source.cite(line)];
      source.emit("context", { kind: "context", about: "version", version, side, host, provenance });
    },
  };
};
