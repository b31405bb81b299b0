import { matchesGlob } from "../../salt/glob.js";
import { nearestName } from "../../salt/nearest.js";
import { type Entry, withDescendants } from "../../salt/sls/outline.js";
import { canRenderTo } from "../../salt/sls/template.js";
import { isNamed } from "../commands.js";
import type { Examination, Examiner, Located } from "./examiner.js";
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

/** Whether an entry is for this minion. Only a plain glob shows that. */
function isFor(
  { occurrence: { minion: id } }: Examination,
  { target, matcher = "glob" }: TopEntry,
): boolean | undefined {
  const isPlain = /^[\w.*?[\]-]+$/.test(target) && /^(?:glob|compound)$/.test(matcher);
  return isPlain && id !== undefined && isNamed({ id }) ? matchesGlob(target, id) : undefined;
}

/** A later file gives a key above the missing one a value that is no dictionary, and so replaces all that was under it. */
function shadowed(examination: Examination, path: string[], later: Sls[]): Located | undefined {
  const above = path.slice(0, -1).map((_, at) => path.slice(0, at + 1));
  for (const parent of above) {
    const wiping = pillarKeysAt(examination, parent).find(
      ({ sls, entry }) =>
        later.includes(sls) &&
        sls.template.tags.length === 0 &&
        entry.children.length === 0 &&
        !/^[{&*!]/.test(entry.value),
    );
    if (!wiping) continue;
    const name = parent.join(":");
    return {
      places: [placeIn(wiping.sls, wiping.entry.index, `replaces all of ${name}`)],
      cause: {
        name: "pillar-key-shadowed",
        fault: "pillar",
        title: `the later pillar file ${wiping.sls.file.name} sets ${name} to ${wiping.entry.value ? "a plain value" : "nothing"}`,
        why: "Pillar files are merged in the top file's order, and only dictionaries merge. Any other value replaces the earlier one.",
        fix: [{ note: `remove that line, or write ${parent.at(-1)}: {}` }],
        isSure: true,
      },
    };
  }
  return undefined;
}

/** The key is defined, so the minion is not given its file, or a later file takes the key away. */
function notGiven(examination: Examination, defined: PillarKey[], path: string[]): Partial<Located> {
  const { files, occurrence } = examination;
  const name = path.join(":");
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
  const given = entries.filter((entry) => isFor(examination, entry)).flatMap(givenBy);
  const last = given.findLastIndex((each) => defined.map(({ sls }) => sls).includes(each));
  const wiped = last < 0 ? undefined : shadowed(examination, path, given.slice(last + 1));
  if (wiped) return before(wiped);
  if (giving[0] && giving.every((entry) => isFor(examination, entry) === false)) {
    const file = slsNameOf(first.sls.file);
    return before({
      places: [placeIn(top, giving[0].index, "does not match this minion")],
      cause: {
        name: "pillar-for-others",
        fault: "pillar",
        title: `the pillar's top.sls gives ${file}, which defines ${name}, only to '${giving[0].target}'`,
        fix: [{ note: `if ${occurrence.minion} should have it, list ${file} under a target that matches that id` }],
        isSure: top.template.tags.length === 0,
      },
    });
  }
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
  if (defined.length > 0) return notGiven(examination, defined, path);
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

export const proxyWithoutPillar: Examiner = (examination) =>
  examination.occurrence.reason?.name === "proxy-unconfigured"
    ? { places: [], ...missingPillarKey(examination, ["proxy"]) }
    : undefined;
