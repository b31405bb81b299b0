import { nearestName } from "../../salt/nearest.js";
import { type Entry, withDescendants } from "../../salt/sls/outline.js";
import { canRenderTo } from "../../salt/sls/template.js";
import type { Examination, Located } from "./examiner.js";
import { hiddenInit, outsideRoots } from "./roots.js";
import { placeIn, type Sls, slsNameOf } from "./sls-files.js";
import { type TopEntry, topEntries } from "./top-entries.js";
import { faultyTarget } from "./top-targets.js";

export interface PillarKey {
  sls: Sls;
  entry: Entry;
}

const READ = /\bpillar(?:\.get['"]?\]?\(\s*['"]([^'"]+)['"]|((?:\[\s*['"][^'"]+['"]\s*\]|\.\w+\b(?!\())+))/g;

/** The paths of the pillar keys that a piece of Jinja reads. */
export const pillarPathsIn = (code: string): string[][] =>
  [...code.matchAll(READ)].map(([, joined, chain = ""]) => joined?.split(":") ?? chain.match(/[^.[\]'"\s]+/g) ?? []);

function pillarsOf({ files }: Examination): Sls[] {
  const pillars = files.holding(":", true).filter(({ file, states }) => file.name !== "top.sls" && states.length === 0);
  return pillars.filter(({ file, template }) => file.isPillar || template.tags.length === 0);
}

/** The keys that stand directly under this path, in all pillar files. */
function keysUnder(examination: Examination, path: string[]): PillarKey[] {
  return pillarsOf(examination).flatMap((sls) =>
    path
      .reduce(
        (entries, key) =>
          entries.filter((each) => canRenderTo(each.key ?? "", key)).flatMap(({ children }) => children),
        sls.outline,
      )
      .map((entry) => ({ sls, entry })),
  );
}

export const pillarKeysAt = (examination: Examination, path: string[]): PillarKey[] =>
  keysUnder(examination, path.slice(0, -1)).filter(({ entry }) => entry.key === path.at(-1));

/** The key is defined, so the minion is not given its file. */
function notGiven(examination: Examination, defined: PillarKey[], name: string): Partial<Located> {
  const { files } = examination;
  const places = defined.slice(0, 2).map(({ sls, entry }) => placeIn(sls, entry.index, `defines ${name}`));
  const before = (found: Located | undefined): Partial<Located> => ({
    ...found,
    places: [...(found?.places ?? []), ...places],
  });
  const top = files.at("top.sls", true);
  const [first] = defined;
  const outside = outsideRoots(examination, ["top.sls"], true);
  if (outside || !top?.outline.length || first?.sls.file.name === undefined) return before(outside);
  const entries = topEntries(top);
  const givenBy = ({ sls }: TopEntry): Sls[] =>
    files.withIncludes(sls.flatMap((each) => files.named(each.name, true) ?? []));
  const giving = entries.filter((entry) => givenBy(entry).some((each) => defined.some(({ sls }) => sls === each)));
  const fault = giving[0]
    ? faultyTarget(examination, top, giving)
    : hiddenInit(examination, first.sls, entries.flatMap(givenBy));
  if (fault) return before(fault);
  if (giving[0])
    return {
      places: [...places, placeIn(top, giving[0].index, "gives that file only to the minions that match this")],
    };
  if (entries.some(({ sls }) => sls.some((each) => !/^[\w./-]+$/.test(each.name)))) return { places };
  const file = slsNameOf(first.sls.file);
  return {
    places: [placeIn(top, undefined, `does not list ${file}`), ...places],
    cause: {
      name: "pillar-not-in-top",
      title: `the pillar's top.sls gives ${file}, which defines ${name}, to no minion`,
      fix: [{ note: `add - ${file} to the pillar's top.sls, under a target that matches this minion` }],
      isSure: true,
    },
  };
}

/** What the pillar files say of a key that a minion's pillar lacks. The last of `path` is the one that is missing. */
export function missingPillarKey(examination: Examination, path: string[]): Partial<Located> {
  const [name, key = ""] = [path.join(":"), path.at(-1)];
  const defined = pillarKeysAt(examination, path);
  if (defined.length > 0) return notGiven(examination, defined, name);
  const siblings = keysUnder(examination, path.slice(0, -1));
  const meant = nearestName(
    key,
    siblings.flatMap(({ entry }) => entry.key ?? []),
  );
  const near = siblings.find(({ entry }) => meant !== undefined && entry.key === meant);
  if (near) {
    const right = [...path.slice(0, -1), meant].join(":");
    return {
      places: [placeIn(near.sls, near.entry.index, `defines ${right}`)],
      cause: {
        name: "pillar-key-misspelt",
        title: `the pillar has ${right}, and not ${name}`,
        fix: [{ note: `change ${key} to ${meant}` }],
        isSure: true,
      },
    };
  }
  const [elsewhere, another] = pillarsOf(examination).flatMap((sls) =>
    withDescendants(sls.outline).flatMap((entry) => (entry.key === key ? { sls, entry } : [])),
  );
  if (elsewhere && !another) {
    const fix = [
      { note: `read ${key} by the path that it has in the pillar, or indent it there so that it is ${name}` },
    ];
    return {
      places: [placeIn(elsewhere.sls, elsewhere.entry.index, `defines ${key}, but not as ${name}`)],
      cause: { name: "pillar-key-nested", title: `the pillar has ${key} at another level`, fix, isSure: false },
    };
  }
  const [parent] = path.length > 1 ? pillarKeysAt(examination, path.slice(0, -1)) : [];
  return { places: parent ? [placeIn(parent.sls, parent.entry.index, `has no ${key} under it`)] : [] };
}
