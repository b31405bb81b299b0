import type { TreeFile } from "../intake/entry.js";
import { settingsIn } from "../salt/config.js";
import { isData, namesOf, splitLines } from "../salt/values.js";
import type { Reading } from "./reading.js";
import { SecretLines } from "./secret-finder.js";
import type { Source } from "./source.js";
import { expressionOf, readDefinitions } from "./text/definitions.js";
import { Line } from "./text/line.js";

/** A bundle of a whole fleet has a configuration for each host. Beyond this many, they only help to name lines. */
const MOST_READ = 200;

function readNodegroups(path: string, lines: string[], source: Source): void {
  const setting = settingsIn({ path, lines: () => lines }).get("nodegroups");
  for (const [name, { index }] of setting?.keys ?? []) {
    const value = isData(setting?.value) ? setting.value[name] : undefined;
    const words = typeof value === "string" ? value : namesOf(value);
    if (!words) continue;
    const provenance = source.cite({ after: 0, number: index + 1, text: lines[index] ?? "" });
    source.emit("context", { kind: "context", about: "nodegroup", name, expression: expressionOf(words), provenance });
  }
}

/** Says what the file defines, and lets clues see it as they would see it in a paste. */
function readAtOnce({ path, isConfig, read }: TreeFile, reading: Reading): void {
  const texts = splitLines(read());
  const lines = texts.flatMap((text, index) => (/^\s*(?:#|$)/.test(text) ? [] : { number: index + 1, text }));
  if (!lines[0]) return;
  const secrets = new SecretLines(reading.secrets);
  for (const text of texts) secrets.read(text);
  const source = reading.addSource(path);
  source.lines = texts.length;
  source.isTreeFile = true;
  if (!isConfig)
    readDefinitions(
      lines.map(({ number, text }) => new Line(text, number, 0)),
      source,
    );
  else if (lines.some(({ text }) => text.startsWith("nodegroups"))) readNodegroups(path, texts, source);
  source.usedLines = source.lines;
  const provenance = source.guess(lines[0].number);
  reading.keep({ kind: isConfig ? "config" : "sls", name: path, lines, provenance });
}

/** Hands on the files of trees. Only configurations and files that came alone are read before a finding needs them. */
export function keepTree(files: TreeFile[], reading: Reading): void {
  if (files.length === 0) return;
  reading.hasTree = true;
  reading.keepFiles(() => files);
  const wanted = files.filter(({ folder, isConfig }) => isConfig || folder === undefined);
  for (const file of wanted.slice(0, MOST_READ)) readAtOnce(file, reading);
}
