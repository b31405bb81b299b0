import { nearestName } from "../../salt/nearest.js";
import { type Entry, withDescendants } from "../../salt/sls/outline.js";
import { BLANK, canRenderTo, importsOf } from "../../salt/sls/template.js";
import type { Examination, Examiner, FileCause, Located } from "./examiner.js";
import { stateOf } from "./find-state.js";
import { placeIn, type Sls, slsNameOf, splitSls } from "./sls-files.js";

/** The name that was meant: one that is a slip away, or the only one that differs just in its folder or its ending. */
export function meantOf(name: string, names: string[], separator: string): string | undefined {
  const end = separator + name.split(separator).at(-1);
  const [moved, another] = names.filter((each) => (separator + each).endsWith(end));
  const stem = separator === "/" ? name.replace(/(?<=[^/])\.[^./]+$/, "") : name;
  const [retyped, second] =
    separator === "/" ? names.filter((each) => each === stem || each.startsWith(`${stem}.`)) : [];
  return nearestName(name, names) ?? (another ? undefined : moved) ?? (second ? undefined : retyped);
}

export function misnamed(name: string, meant: string | undefined, isSure: boolean): FileCause | undefined {
  const fix = [{ note: `change ${name} to ${meant}` }];
  return meant === undefined || meant === name
    ? undefined
    : { name: "file-misnamed", title: `it is called ${meant}`, fix, isSure };
}

const pathsOf = ({ tree, scene }: Examination, isPillar = false): string[] =>
  (isPillar ? tree.pillarFiles() : tree.stateFiles(scene.facts.saltenv)).flatMap(({ name }) => name ?? []);

/** An SLS that an include or the command names, and that is not there. The top file's have an examiner of their own. */
export const missingSls: Examiner = ({ files, tree, scene: { error }, occurrence: { reason } }) => {
  const isPillar = reason?.name === "pillar-sls-missing";
  const [name] = splitSls(
    (isPillar || error?.cause === "sls-not-found" ? (reason?.facts.sls ?? error?.sls) : undefined) ?? "",
  );
  if (!name || files.named(name, isPillar)) return undefined;
  const [use] = files
    .holding(name.split(".").at(-1) ?? "", isPillar)
    .flatMap((sls) =>
      files.includes(sls).flatMap(({ entry, sls: included }) => (included === name ? { sls, entry } : [])),
    );
  const places = use ? [placeIn(use.sls, use.entry.index, `includes ${name}`)] : [];
  const sibling = [...(use?.sls.file.name?.split("/").slice(0, -1) ?? []), name].join(".");
  if (files.named(sibling, isPillar)) {
    const fix = [{ note: `write .${name}, with the dot, or ${sibling}` }];
    return {
      places,
      cause: {
        name: "include-from-root",
        title: "an include counts from the root, and not from the including file",
        fix,
        isSure: true,
      },
    };
  }
  const cause = misnamed(name, meantOf(name, files.slsFiles(isPillar).map(slsNameOf), "."), tree.isWhole);
  return use || cause ? { places, cause } : undefined;
};

export const missingTemplate: Examiner = (examination) => {
  const {
    files,
    tree,
    scene,
    occurrence: { reason },
  } = examination;
  const match = reason?.inner ?? reason;
  const name = match?.name === "template-not-found" ? match.facts.template : undefined;
  if (name === undefined) return undefined;
  const isPillar = reason?.name === "pillar-render-error";
  const own = files.named(scene.error?.sls ?? scene.facts.sls ?? "", isPillar);
  const [use] = (own ? files.withImports(own) : files.unnamed).flatMap((sls) =>
    importsOf(sls.template).flatMap((each) =>
      canRenderTo(each.name, name) ? placeIn(sls, each.index, `imports ${name}`) : [],
    ),
  );
  const paths = pathsOf(examination, isPillar);
  const beside = own?.file.name?.replace(/[^/]*$/, name);
  return (
    use && {
      places: [use],
      cause: misnamed(name, paths.find((path) => path === beside) ?? meantOf(name, paths, "/"), tree.isWhole),
    }
  );
};

const NOT_TEXT: Record<string, RegExp> = {
  False: /^(?:no|off|false)$/i,
  True: /^(?:yes|on|true)$/i,
  None: /^(?:null|~)$/,
};

/** A word such as `no`, which YAML has made False on its way into the name. */
function unquotedValue({ files }: Examination, sls: Sls, entry: Entry, source: string): Located | undefined {
  const became = Object.keys(NOT_TEXT).find((word) => source.includes(word) && !entry.value.includes(word));
  const keys = sls.template.tags
    .filter(({ index }) => index === entry.index)
    .flatMap(({ code }) => code.match(/\w+/g)?.at(-1) ?? []);
  const [origin] = keys.flatMap((key) =>
    [...files.holding(`${key}:`, true), ...files.withImports(sls)].flatMap((other) =>
      withDescendants(other.outline)
        .filter((each) => each.key === key && !each.isQuoted && NOT_TEXT[became ?? ""]?.test(each.value))
        .map(({ index }) => ({ key, place: placeIn(other, index, `has no quotes, so YAML reads it as ${became}`) })),
    ),
  );
  if (!origin) return undefined;
  const title = `YAML reads the value of ${origin.key} as ${became}`;
  return {
    places: [origin.place, placeIn(sls, entry.index, "puts it into the name")],
    cause: { name: "value-unquoted", title, fix: [{ note: `put the value of ${origin.key} in quotes` }], isSure: true },
  };
}

export const missingSource: Examiner = (examination) => {
  const { tree, scene, occurrence } = examination;
  const source =
    occurrence.reason?.name === "source-not-found"
      ? /salt:\/\/[^\s'",?]+/.exec(scene.error?.words ?? "")?.[0]
      : undefined;
  const [found, other] = source ? stateOf(examination) : [];
  if (!source || !found || other) return undefined;
  const { sls, state } = found;
  const entry = withDescendants(state.arguments).find(({ value }) => value !== BLANK && canRenderTo(value, source));
  if (!entry) return undefined;
  const path = source.slice("salt://".length);
  const cause = misnamed(path, meantOf(path, pathsOf(examination), "/"), tree.isWhole);
  return (
    unquotedValue(examination, sls, entry, source) ?? { places: [placeIn(sls, entry.index, `names ${source}`)], cause }
  );
};
