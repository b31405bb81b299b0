import { nearestName } from "../../salt/nearest.js";
import { maskSecrets } from "../../salt/secrets.js";
import { argumentOf } from "../../salt/sls/declarations.js";
import { withDescendants } from "../../salt/sls/outline.js";
import { canRenderTo, type JinjaTag, openAt, variablesOf } from "../../salt/sls/template.js";
import { reactorFiles } from "../reactors/configured.js";
import type { Examination, Examiner, Located } from "./examiner.js";
import { type FoundState, stateOf } from "./find-state.js";
import { missingPillarKey, pillarKeysAt, pillarPathsIn } from "./pillar-keys.js";
import { placeIn, type Sls } from "./sls-files.js";

/** What the files add to a marked line. With `isFirst`, their place is the one to edit. */
type Explained = Partial<Located> & { isFirst?: boolean };

const GLOBALS = ["pillar", "grains", "salt", "opts", "saltenv", "sls", "slspath", "tpldir", "tplfile"];

export const isOfPillar = ({ scene, occurrence }: Examination): boolean =>
  scene.error?.cause === "pillar-error" || occurrence.reason?.name === "pillar-render-error";

/** The SLS that did not render, if the files have it by name. */
export function renderedSls(examination: Examination): Sls | undefined {
  const { error, facts } = examination.scene;
  const { reason } = examination.occurrence;
  if (reason?.name === "reactor-failed" && reason.facts.path)
    return reactorFiles(examination.context, reason.facts.path)[0];
  const name = error?.cause === "state-failed" ? undefined : (error?.sls ?? facts.sls);
  return name === undefined ? undefined : examination.files.named(name, isOfPillar(examination));
}

/** The templates that a failed state's `source` can name. */
function sourcesOf({ files, tree }: Examination, { sls, state }: FoundState): Sls[] {
  const source = argumentOf(state, "source");
  const patterns = withDescendants(source ? [source] : []).flatMap(
    ({ value }) => /^salt:\/\/([^?]+)/.exec(value)?.[1] ?? [],
  );
  const served = tree
    .stateFiles(sls.file.saltenv)
    .filter(({ name = "" }) => patterns.some((pattern) => canRenderTo(pattern, name)));
  return served.slice(0, 20).map((file) => files.read(file));
}

const squeezed = (text: string): string => text.replace(/\s+|…$/g, "");

/** The line that Salt marks. Its number is trusted only if the text there is the same, since the file may have changed. */
function markedIn(all: Sls[], source: string, line: number | undefined): { sls: Sls; index: number } | undefined {
  const wanted = squeezed(source);
  const isSame = (text: string): boolean =>
    squeezed(text) === wanted || (/\*\*\*|…/.test(source) && squeezed(maskSecrets(text)).startsWith(wanted));
  const found = all.flatMap((sls) => sls.file.lines().flatMap((text, index) => (isSame(text) ? { sls, index } : [])));
  return found.find(({ index }) => index + 1 === line) ?? (found.length === 1 ? found[0] : undefined);
}

function faultyLine(examination: Examination, state: FoundState | undefined): { sls: Sls; index: number } | undefined {
  const { files, tree, scene } = examination;
  const { source, excerpt, file, line } = scene.error ?? {};
  const own = state ? sourcesOf(examination, state) : [renderedSls(examination) ?? []].flat();
  const imported = file && files.at(file.path, isOfPillar(examination), scene.facts.saltenv);
  if (imported && file.line <= imported.file.lines().length && !file.path.match(/\.(?:jinja|j2|sls)$/))
    return { sls: imported, index: file.line - 1 };
  const candidates = imported ? [imported] : [...own.flatMap((sls) => files.withImports(sls)), ...files.unnamed];
  if (source) return markedIn(candidates, source, excerpt?.line);
  if (own[0] && line !== undefined && tree.isWhole && line <= own[0].file.lines().length)
    return { sls: own[0], index: line - 1 };
  // Old releases give no line, but a name that is used on only one shows it.
  const name = scene.facts.variable ?? scene.facts.key ?? scene.facts.method;
  const uses = candidates.flatMap((sls) =>
    [
      ...new Set(
        sls.template.tags.filter(({ code }) => code.split(/[^\w-]+/).includes(name ?? " ")).map(({ index }) => index),
      ),
    ].map((index) => ({ sls, index })),
  );
  return uses.length === 1 ? uses[0] : undefined;
}

function misspelt(name: string, candidates: string[], isSure: boolean): Explained {
  const meant = nearestName(name, candidates);
  const fix = [{ note: `change ${name} to ${meant}` }];
  return meant === undefined || meant === name
    ? {}
    : { cause: { name: "name-misspelt", title: `${meant} is misspelt as ${name}`, fix, isSure } };
}

/** Of two near spellings, the one that the file uses less often is the slip. */
function unsetVariable(name: string, sls: Sls, given: string[]): Explained {
  const set = variablesOf(sls.template);
  const meant = nearestName(name, [...set, ...given, ...GLOBALS]);
  const usesOf = (word = ""): JinjaTag[] =>
    sls.template.tags.filter(({ code }) => code.split(/[^\w./]+|\.(?=\w)/).includes(word));
  const [setting, use] = usesOf(meant);
  if (!meant || !setting || use || !set.includes(meant) || usesOf(name).length < 2)
    return misspelt(name, meant ? [meant] : [], true);
  return { ...misspelt(meant, [name], true), places: [placeIn(sls, setting.index, `sets ${meant}`)], isFirst: true };
}

/** A block that is never closed is marked where Jinja gives up, and mended where it begins. */
function unclosedBlock({ scene }: Examination, sls: Sls, index: number): number | undefined {
  const wanted = /innermost block that needs to be closed is '(\w+)'/.exec(scene.error?.words ?? "")?.[1];
  const end = scene.error?.words.includes("Unexpected end of template") ? Number.POSITIVE_INFINITY : index;
  return openAt(sls.template, end).findLast(({ code }) => wanted && code.startsWith(wanted))?.index;
}

function whyUndefined(examination: Examination, sls: Sls, index: number, state: FoundState | undefined): Explained {
  const { variable, key } = examination.scene.facts;
  if (variable) {
    const given = ["context", "defaults"].flatMap((name) => (state && argumentOf(state.state, name)?.children) ?? []);
    return unsetVariable(
      variable,
      sls,
      given.flatMap((each) => each.key ?? []),
    );
  }
  if (!key) return {};
  const path = pillarPathsIn(sls.file.lines()[index] ?? "").find((each) => each.includes(key));
  const inPillar = path && missingPillarKey(examination, path.slice(0, path.indexOf(key) + 1));
  if (inPillar)
    return { ...inPillar, isFirst: /^pillar-(?:not-in-top|key-shadowed)$/.test(inPillar.cause?.name ?? "") };
  // A formula's map has its keys in the files that it imports: as YAML, or in Jinja's own dictionaries.
  // A loop's variable may hold any part of the pillar that the file reads.
  const maps = examination.files.withImports(sls);
  const roots = sls.template.tags.flatMap(({ code }) => pillarPathsIn(code));
  const data = [
    ...maps.slice(1).flatMap(({ outline }) => outline),
    ...roots.flatMap((root) => pillarKeysAt(examination, root).map(({ entry }) => entry)),
  ];
  const inYaml = withDescendants(data).flatMap((entry) => entry.key ?? []);
  const inJinja = maps.flatMap(({ template }) =>
    template.tags.flatMap(({ code }) => code.match(/(?<=['"])[\w-]+(?=['"]\s*:)/g) ?? []),
  );
  return misspelt(key, [...inYaml, ...inJinja], false);
}

/** The true file and line of an error of Jinja's: in an SLS, an imported file, a template or a pillar file. */
export const jinjaError: Examiner = (examination) => {
  const { error } = examination.scene;
  if (!/Jinja (?:variable|syntax error|error)|in Jinja template/.test(error?.words ?? "")) return undefined;
  const [state] = error?.cause === "state-failed" ? stateOf(examination) : [];
  const found = faultyLine(examination, state);
  if (!found) return undefined;
  const { places = [], cause, isFirst } = whyUndefined(examination, found.sls, found.index, state);
  const opening = unclosedBlock(examination, found.sls, found.index);
  const own = placeIn(found.sls, opening ?? found.index, opening === undefined ? "does not render" : "is never closed");
  const user = state ? [placeIn(state.sls, state.state.idEntry.index, "renders that template")] : [];
  return {
    places: isFirst ? [...places, { ...own, note: "reads it" }] : [own, ...places, ...user],
    cause,
  };
};

/** A state that names a pillar key itself, as `contents_pillar` does. */
export const missingPillarArgument: Examiner = (examination) => {
  const { name, facts } = examination.occurrence.reason ?? {};
  if (name !== "pillar-key-missing" || !facts?.key) return undefined;
  const [state] = stateOf(examination);
  const entry = state && withDescendants(state.state.arguments).find(({ value }) => value === facts.key);
  const { places = [], cause } = missingPillarKey(examination, facts.key.split(":"));
  return (
    state &&
    entry && { places: [placeIn(state.sls, entry.index, `reads the pillar key ${facts.key}`), ...places], cause }
  );
};

/** A minion is not told why its pillar file fails. A name that the file uses and never sets may show it. */
export function withheldJinjaError(sls: Sls): Located | undefined {
  const known = [...variablesOf(sls.template), ...GLOBALS, "loop"];
  const [slip] = sls.template.tags.flatMap(({ index, isStatement, code }) => {
    const name = isStatement ? undefined : /^[a-z_]\w{2,}(?![\w(])/i.exec(code)?.[0];
    const { cause } = name === undefined || known.includes(name) ? {} : misspelt(name, known, false);
    return cause ? { places: [placeIn(sls, index, `uses ${name}, which nothing sets`)], cause } : [];
  });
  return slip;
}
