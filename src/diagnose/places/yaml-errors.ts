import { type Entry, isBlockText, outlineOf, withDescendants } from "../../salt/sls/outline.js";
import { BLANK, canRenderTo, isLiteral, openAt } from "../../salt/sls/template.js";
import { type YamlFault, yamlFaultIn } from "../../salt/sls/yaml-fault.js";
import { groupBy, indentOf } from "../../salt/values.js";
import type { Examination, Examiner, FileCause, Located } from "./examiner.js";
import { isOfPillar, renderedSls, withheldJinjaError } from "./jinja-errors.js";
import { pillarKeysAt, pillarPathsIn } from "./pillar-keys.js";
import { placeIn, type Sls } from "./sls-files.js";

/** These make any value safe to stand in YAML. */
const ENCODES = /\|\s*(?:json|tojson|yaml\w*|indent|int|float|bool|length)\b/;

const reasonOf = ({ occurrence: { reason } }: Examination): string => (reason?.inner ?? reason)?.name ?? "";

const causeOf = (where: string, { fault, fix }: YamlFault, isSure: boolean): FileCause => ({
  name: "yaml-slip",
  title: `${where} ${fault}`,
  fix: [{ note: fix }],
  isSure,
});

const isUnsafe = (entry: Entry): boolean => isBlockText(entry) || /: |^[@%`*]/.test(entry.value);

/** The file is valid as it stands, so a value that Jinja fills in breaks it. */
function filledValue(examination: Examination, sls: Sls): Located | undefined {
  const { excerpt } = examination.scene.error ?? {};
  const { lines, tags } = sls.template;
  const isPrinted = (index: number): boolean =>
    !excerpt ||
    excerpt.lines.slice(0, excerpt.marked + 1).some((line) => canRenderTo(lines[index]?.trim() ?? "", line.trim()));
  const unsafe = tags.filter(({ index, isStatement, code }) => !isStatement && !ENCODES.test(code) && isPrinted(index));
  const [known] = unsafe.flatMap(({ index, code }) =>
    pillarPathsIn(code).flatMap((path) =>
      pillarKeysAt(examination, path).flatMap((key) => (isUnsafe(key.entry) ? { index, path, key } : [])),
    ),
  );
  const whole = unsafe.filter(({ index }) => lines[index]?.endsWith(`: ${BLANK}`));
  const index = known?.index ?? (whole.length === 1 ? whole[0]?.index : undefined);
  if (index === undefined) return undefined;
  const trait =
    known && isBlockText(known.key.entry) ? "has several lines" : "has a character that means something in YAML";
  const origin = known ? [placeIn(known.key.sls, known.key.entry.index, trait)] : [];
  const title = known
    ? `the pillar's ${known.path.join(":")} ${trait}, and is put into YAML as it is`
    : "a value that Jinja fills in has several lines, a colon or quotes";
  const fix = [
    {
      note: "pass the value through the json filter, as in {{ value | json }}; a file's text can come by contents_pillar",
    },
  ];
  return {
    places: [placeIn(sls, index, "fills in a value without quoting it"), ...origin],
    cause: { name: "value-not-encoded", title, fix, isSure: known !== undefined },
  };
}

function slipIn(sls: Sls, isNamed: boolean): Located | undefined {
  const fault = yamlFaultIn(sls.template.lines);
  if (fault?.fault === undefined) {
    // With Jinja in the file, a break that no repair mends may come of taking both branches of a condition.
    const isPlain = fault && isNamed && sls.template.tags.length === 0;
    return isPlain ? { places: [placeIn(sls, fault.index, "YAML breaks at this line, or just above it")] } : undefined;
  }
  const place = placeIn(sls, fault.index, fault.fault);
  // Pasting often changes the indents of a file.
  return {
    places: [place],
    cause: causeOf(`line ${place.line}`, fault, isNamed || !fault.fault.includes("indented by")),
  };
}

/** With no file, the lines that Salt prints around the break must do. They start anywhere in the rendered text. */
function slipInExcerpt(examination: Examination): Located | undefined {
  const { lines = [], marked = 0 } = examination.scene.error?.excerpt ?? {};
  const indents = lines.map((line) => (line.trim() ? indentOf(line) : Number.POSITIVE_INFINITY));
  const least = Math.min(...indents);
  const start = indents.indexOf(least);
  const fault = start <= marked ? yamlFaultIn(lines.slice(start).map((line) => line.slice(least))) : undefined;
  if (fault?.fault === undefined) return undefined;
  const [entry] = outlineOf([lines[start + fault.index] ?? ""]);
  const words = entry?.key ?? (isOfPillar(examination) || entry?.isItem ? undefined : entry?.value);
  return {
    places: [],
    cause: causeOf(
      words ? `the line with ${words}` : "a line of the excerpt",
      fault,
      !fault.fault.includes("indented by"),
    ),
  };
}

/** The line that is at fault in an SLS that is not valid YAML. Salt's own number counts in the rendered text. */
export const yamlError: Examiner = (examination) => {
  if (!/^yaml-(?:syntax|bad-character)$/.test(reasonOf(examination)) || examination.scene.error?.file) return undefined;
  const named = renderedSls(examination);
  const candidates = named ? [named] : examination.files.unnamed;
  const [slip] = candidates.flatMap((sls) => slipIn(sls, sls === named) ?? []);
  const [filled] = slip ? [] : candidates.flatMap((sls) => filledValue(examination, sls) ?? []);
  return (
    slip ??
    filled ??
    slipInExcerpt(examination) ??
    (named && { places: [placeIn(named, undefined, "does not render")] })
  );
};

/** A data file that a template imports. Some releases crash while they report its mistake, so the marked line must do. */
export const importedYamlError: Examiner = (examination) => {
  const [, name] = /\bimport_yaml\s+["']([^"']+)/.exec(examination.scene.error?.source ?? "") ?? [];
  const data = name === undefined ? undefined : examination.files.at(name, isOfPillar(examination));
  return data && slipIn(data, true);
};

/** With Jinja in the file, the two may stand in different branches of a condition. */
function anyRepeatedKey(sls: Sls): Located | undefined {
  if (sls.template.tags.length > 0) return undefined;
  const key = [sls.outline, ...withDescendants(sls.outline).map(({ children }) => children)]
    .map((entries) => {
      const keys = entries.flatMap((entry) => (entry.isItem ? [] : (entry.key ?? [])));
      return [...groupBy(keys, (each) => each)].find(([, all]) => all.length > 1)?.[0];
    })
    .find((each) => each !== undefined && each !== "<<");
  const found = key === undefined ? undefined : repeatedKey(sls, key);
  const fix = [{ note: "keep one of the two, or merge them" }];
  return (
    found && { ...found, cause: { name: "key-repeated", title: `it has the key ${key} twice`, fix, isSure: true } }
  );
}

/** A pillar file of which the minion is told only that it does not render. */
export const withheldPillarError: Examiner = (examination) => {
  const sls =
    examination.scene.error?.words.includes("Please see master log") &&
    isOfPillar(examination) &&
    renderedSls(examination);
  return sls
    ? (slipIn(sls, true) ??
        anyRepeatedKey(sls) ??
        withheldJinjaError(sls) ?? { places: [placeIn(sls, undefined, "does not render")] })
    : undefined;
};

function repeatedKey(sls: Sls, key: string): Located | undefined {
  const isIt = (entry: Entry): boolean =>
    !entry.isItem && entry.key !== undefined && entry.key !== BLANK && canRenderTo(entry.key, key);
  const groups = [sls.outline, ...withDescendants(sls.outline).map(({ children }) => children)].map((entries) =>
    entries.filter(isIt),
  );
  const [first, second] =
    groups.map((group) => group.filter((entry) => entry.key === key)).find(({ length }) => length > 1) ?? [];
  if (first && second)
    return { places: [placeIn(sls, second.index, `has ${key} again`), placeIn(sls, first.index, "has it first")] };
  const [looped] = (groups[0] ?? []).filter(({ index }) =>
    openAt(sls.template, index).some(({ code }) => code.startsWith("for")),
  );
  if (!looped) return undefined;
  const title = isLiteral(looped.key ?? "")
    ? "it stands in a loop, and is the same in every turn"
    : "two turns of a loop give it the same value";
  const fix = [{ note: "put a variable that differs in each turn into it, or loop.index" }];
  return {
    places: [placeIn(sls, looped.index, "stands in a loop")],
    cause: { name: "id-in-loop", title, fix, isSure: true },
  };
}

export const duplicateKey: Examiner = (examination) => {
  const { key } = examination.scene.facts;
  if (reasonOf(examination) !== "yaml-duplicate-key" || key === undefined) return undefined;
  const named = renderedSls(examination);
  return (named ? [named] : examination.files.unnamed).flatMap((sls) => repeatedKey(sls, key) ?? [])[0];
};
