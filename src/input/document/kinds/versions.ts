import type { Kind, Scene } from "../kind.js";

const RELEASE =
  /^(?:Salt: |salt(?:-master|-minion|-call|-run|-key)? |Salt [Mm]aster version: )(\d{4}(?:\.\d+){0,3}|0\.\d+\.\d+)(?:[\s+~-]\S{0,30})?$/;
const HEADING =
  /^(?:(?:Salt|Python) Version|Dependency Versions|System Versions|Salt Extensions|Salt Package Information):$/;
const ENTRY = /^[\w.-]{1,40}(?: \w+)?:(?: |$)/;

/** A report is the master's, unless its command or its caption says that it is a minion's. */
function isOfMinion({ command, caption }: Scene): boolean {
  const [program = "", ...words] = command?.words ?? [];
  if (program.includes("salt"))
    return /salt-(?:call|minion)/.test(program) || words.some((word) => word.startsWith("test."));
  return /minion|salt-call/i.test(caption) && !/master/i.test(caption);
}

/** A versions report, or the one line of `--version`. */
export const versions: Kind = (first, scene) => {
  if (!HEADING.test(first.words) && !RELEASE.test(first.words)) return undefined;
  const isMasters = !isOfMinion(scene) && !/^salt-(?:minion|call)/.test(first.words);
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
      if (row && version && isMasters)
        source.emit("context", { kind: "context", about: "version", version, provenance: source.cite(row) });
    },
  };
};
