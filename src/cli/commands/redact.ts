import { existsSync } from "node:fs";
import { count } from "../../diagnose/phrases.js";
import type { Reading } from "../../input/reading.js";
import type { Aliases } from "../../rewrite/aliases.js";
import type { Anonymizer } from "../../rewrite/anonymizer.js";
import { ALIAS_KINDS, type Mapping } from "../../rewrite/mapping.js";
import { Redactor } from "../../rewrite/redactor.js";
import { CaptureWriter, eventLine } from "../../rewrite/writer.js";
import { isData } from "../../salt/values.js";
import { EXIT, UserError } from "../errors.js";
import { print } from "../output.js";
import { replaceFile } from "../replace-file.js";
import { readJson } from "../stored-options.js";
import type { Invocation } from "./reports.js";
import { outputLine, rewriteInputs, tell } from "./rewriting.js";

const ALIAS_NOUNS = {
  minions: ["minion id", "minion ids"],
  users: ["user", "users"],
  hosts: ["host name", "host names"],
  addresses: ["address", "addresses"],
} as const;

function readMapping(path: string | undefined): Mapping | undefined {
  if (path === undefined || !existsSync(path)) return undefined;
  const what = "a mapping that saltscope wrote, so it is left as it is";
  const stored = readJson(path, what);
  if (!isData(stored) || stored.schemaVersion !== 1 || !ALIAS_KINDS.every((kind) => isData(stored[kind])))
    throw new UserError(`${path}: not ${what}`);
  return stored as Mapping;
}

/** The public suffix list is large, so it is loaded only here. */
async function loadAnonymizer(earlier: Mapping | undefined): Promise<{ aliases: Aliases; anonymizer: Anonymizer }> {
  const aliases = new (await import("../../rewrite/aliases.js")).Aliases(earlier);
  return { aliases, anonymizer: new (await import("../../rewrite/anonymizer.js")).Anonymizer(aliases) };
}

function saveMapping(path: string | undefined, aliases: Aliases | undefined): void {
  if (aliases && path !== undefined)
    replaceFile(path, `${JSON.stringify({ schemaVersion: 1, ...aliases.mapping }, null, 2)}\n`, 0o600);
}

/** The amounts that are not zero, each with its noun and that noun's plural. */
const amountsOf = (amounts: [number, string, string?][]): string =>
  amounts.flatMap(([amount, noun, plural]) => (amount > 0 ? count(amount, noun, plural) : [])).join(", ") || "nothing";

function account({ removed }: Redactor, { sources }: Reading, mapping: Mapping | undefined): void {
  const otherLines = sources.reduce((sum, { lines, usedLines }) => sum + Math.max(0, lines - usedLines), 0);
  const amounts = amountsOf([
    [removed.arguments, "argument"],
    [removed.returns, "return"],
    [removed.changes, "state's changes", "states' changes"],
    [removed.keys, "key"],
    [removed.other, "other value"],
    [otherLines, "line of other text", "lines of other text"],
  ]);
  tell(`removed ${amounts}${removed.masked > 0 ? `; masked secrets in ${count(removed.masked, "message")}` : ""}`);
  if (mapping) {
    const replaced = ALIAS_KINDS.map((kind): [number, string, string] => [
      Object.keys(mapping[kind]).length,
      ...ALIAS_NOUNS[kind],
    ]);
    tell(`replaced ${amountsOf(replaced)}; other names, such as a grain's value, stay`);
  } else tell("kept minion ids, users, host names and addresses; --anonymize replaces them");
  tell(
    "kept error lines, state IDs, SLS names, targets and tags, where a secret that looks like an ordinary word can be missed. Read the copy before you share it",
  );
}

export async function redact(invocation: Invocation): Promise<number> {
  const { anonymize, mapping: mappingPath, showData, format = "text" } = invocation.settings;
  if (showData || format !== "text")
    throw new UserError("redact prints only a capture without its data, so leave out --show-data and --format");
  const { aliases, anonymizer } = anonymize ? await loadAnonymizer(readMapping(mappingPath)) : {};
  const [redactor, writer] = [new Redactor(), new CaptureWriter()];
  let isSaved = false;
  const reading = await rewriteInputs(invocation, {
    waitsForPipe: true,
    clean: (observation) => redactor.observation(observation),
    // A message may name a minion before any event does, so nothing is anonymized until every name is known.
    survey: anonymizer && ((observation) => anonymizer.observation(observation)),
    write(observation) {
      // Nothing goes out whose mapping cannot be saved, and a reader may close the pipe early.
      if (!isSaved) saveMapping(mappingPath, aliases);
      isSaved = true;
      return writer.linesOf(anonymizer?.observation(observation) ?? observation);
    },
    writeLoss: eventLine,
    tellsOfLines: true,
  });
  saveMapping(mappingPath, aliases);
  await print(writer.lastLines().map(outputLine));
  account(redactor, reading, aliases?.mapping);
  return EXIT.fine;
}
