import { isLiteral } from "../../salt/sls/template.js";
import { textOf } from "../../salt/values.js";
import { someOf } from "../phrases.js";
import type { Examination, Examiner, Located } from "./examiner.js";
import { meantOf, misnamed } from "./missing-files.js";
import { outsideRoots, pinnedSaltenv } from "./roots.js";
import { placeIn, type Sls, slsNameOf, splitSls } from "./sls-files.js";
import { type TopEntry, topEntries } from "./top-entries.js";
import { faultyTarget } from "./top-targets.js";

const MALFORMED = /Malformed topfile|Top data was not formed|top file matches for saltenv|formatted top file matcher/;

const topName = ({ tree }: Examination): string =>
  textOf(tree.config?.settings.get("state_top")?.value)?.replace("salt://", "") ?? "top.sls";

/** The top files of every saltenv. Failing those, what was pasted with no name and has the shape of one. */
function topFiles(examination: Examination, isPillar: boolean): Sls[] {
  const { tree, files } = examination;
  const name = isPillar ? "top.sls" : topName(examination);
  const named = (isPillar ? tree.pillarFiles() : tree.stateFiles()).filter((file) => file.name === name);
  const pasted = (): Sls[] =>
    files.unnamed.filter(
      ({ file, outline, states }) =>
        (isPillar || !file.isPillar) &&
        states.length === 0 &&
        outline.some(({ key }) => key === "base" || key?.includes("*")),
    );
  return (named.length > 0 ? named.map((file) => files.read(file)) : pasted()).filter(
    ({ outline }) => outline.length > 0,
  );
}

/** A highstate that found nothing to do. */
export const emptyTop: Examiner = (examination) => {
  const { tree, scene } = examination;
  if (scene.error?.cause !== "no-top-match") return undefined;
  const outside = outsideRoots(examination, [topName(examination)], false);
  if (outside) return outside;
  const pinned = pinnedSaltenv(examination);
  const tops = topFiles(examination, false).filter(
    ({ file }) => !pinned || (file.saltenv ?? pinned.name) === pinned.name,
  );
  const [top, another] = tops;
  if (!top)
    return tree.isWhole && !tree.stateFile(topName(examination), pinned?.name)
      ? absentTop(examination, pinned?.name)
      : undefined;
  const counting = (sls: Sls): TopEntry[] =>
    topEntries(sls).filter(({ saltenv }) => !pinned || saltenv === pinned.name);
  const sections = top.outline.map(({ key }) => key ?? "");
  if (pinned && !sections.includes(pinned.name) && !sections.includes("include") && sections.every(isLiteral))
    return {
      places: [placeIn(top, undefined, `has no section ${pinned.name}`), ...(pinned.place ? [pinned.place] : [])],
      cause: {
        name: "top-lacks-saltenv",
        title: `it runs in the saltenv ${pinned.name}, and top.sls has only ${someOf(sections)}`,
        fix: [{ note: `put its entries under ${pinned.name}:, or run it in a saltenv that top.sls has` }],
        isSure: top.file.saltenv !== undefined,
      },
    };
  const faults = tops.flatMap((each) => faultyTarget(examination, each, counting(each)) ?? []);
  return faults[0] ?? (another ? undefined : { places: [placeIn(top, undefined, "is the top file that was given")] });
};

/** The state tree is all there, and has no top file where Salt looks for one. */
function absentTop(examination: Examination, saltenv: string | undefined): Located | undefined {
  const { tree } = examination;
  const name = topName(examination);
  if (!tree.config || tree.config.settings.has("master_tops")) return undefined;
  const near = tree.stateFiles(saltenv).find((file) => /^top\.(?:sl\w?|ssl|ya?ml|sls\.\w+)$/i.test(file.name ?? ""));
  return {
    places: near ? [{ file: near.path, note: `is not called ${name}` }] : [],
    cause: {
      name: "top-file-absent",
      title: `the roots${saltenv ? ` of ${saltenv}` : ""} have no ${name}`,
      fix: [
        { note: near ? `rename ${near.name} to ${name}` : `write a ${name} in a root, or name the SLS in the command` },
      ],
      isSure: true,
    },
  };
}

function notAList(top: Sls, { target, index, sls }: TopEntry): Located {
  const name = sls[0]?.name.replace(/^-/, "");
  return {
    places: [placeIn(top, sls[0]?.index ?? index, `gives '${target}' no list`)],
    cause: {
      name: "top-entry-not-list",
      title: `top.sls gives '${target}' ${name ? `${name} as a string, and not` : "something other than"} a list`,
      fix: [{ note: `write - ${name ?? "NAME"} on a line of its own under '${target}', with a space after the dash` }],
      isSure: true,
    },
  };
}

/** A top file that lacks one of its three levels. */
export const malformedTop: Examiner = (examination) => {
  const words = examination.scene.error?.words ?? "";
  if (!MALFORMED.test(words)) return undefined;
  const target = /for matcher '(.+?)' in saltenv/.exec(words)?.[1];
  for (const top of topFiles(examination, false)) {
    const bare = top.outline.find(({ key, children }) => key !== "include" && children[0]?.isItem);
    if (bare && words.includes(`for saltenv ${bare.key} `)) {
      const fix = [{ note: "put a line base: above it, and indent it by two spaces; a target has no dash before it" }];
      const title = `'${bare.key}' stands where a saltenv belongs, with a list under it`;
      return {
        places: [placeIn(top, bare.index, "is read as a saltenv")],
        cause: { name: "top-level-missing", title, fix, isSure: true },
      };
    }
    const isFaulty = (entry: TopEntry): boolean =>
      !entry.isList || (entry.sls.length === 0 && !entry.matcher && top.template.tags.length === 0);
    const entry = topEntries(top).find((each) => (target === undefined ? isFaulty(each) : each.target === target));
    if (entry)
      return isFaulty(entry)
        ? notAList(top, entry)
        : { places: [placeIn(top, entry.index, "has no list once Jinja has run")] };
  }
  return undefined;
};

/** An SLS that Salt did not find: one that a top file misnames, or one that lies outside the roots. */
export const missingFromTop: Examiner = (examination) => {
  const {
    tree,
    files,
    scene,
    occurrence: { reason, job },
  } = examination;
  const isPillar = reason?.name === "pillar-sls-missing";
  if (!isPillar && scene.error?.cause !== "sls-not-found") return undefined;
  const [name, saltenv] = splitSls(scene.error?.sls ?? "");
  if (name === "") return undefined;
  // A pasted top.sls seldom says whose it is.
  const tops = [...topFiles(examination, isPillar), ...(isPillar && !tree.isWhole ? topFiles(examination, false) : [])];
  const entries = (job?.sls && !isPillar ? [] : tops).flatMap((top) =>
    topEntries(top).map((entry) => ({ top, entry })),
  );
  // The pillar's compiler takes each letter of a string for a name.
  const spelt = entries.find(
    ({ entry }) => name.length === 1 && !entry.isList && entry.sls.some((each) => each.name.includes(name)),
  );
  if (spelt) return notAList(spelt.top, spelt.entry);
  const places = entries.flatMap(({ top, entry }) =>
    entry.sls.flatMap((each) =>
      each.name === name && entry.saltenv === (saltenv ?? entry.saltenv)
        ? placeIn(top, each.index, `names ${name}`)
        : [],
    ),
  );
  const path = name.replaceAll(".", "/");
  const outside = outsideRoots(examination, [`${path}.sls`, `${path}/init.sls`], isPillar);
  if (outside) return { ...outside, places: [...outside.places, ...places.slice(0, 1)] };
  if (places.length === 0) return undefined;
  const names = files
    .slsFiles(isPillar)
    .flatMap((file) => ((file.saltenv ?? saltenv) === (saltenv ?? file.saltenv) ? slsNameOf(file) : []));
  const bare = name.replace(/\.sls$/, "");
  const meant =
    bare === name
      ? meantOf(
          name,
          names.filter((each) => each !== "top"),
          ".",
        )
      : bare;
  const elsewhere = names.includes(name) ? undefined : files.named(name, isPillar)?.file;
  if (!elsewhere) return { places: places.slice(0, 3), cause: misnamed(name, meant, tree.isWhole || bare !== name) };
  return {
    places: [...places.slice(0, 3), { file: elsewhere.path, note: `is in ${elsewhere.saltenv}` }],
    cause: {
      name: "sls-in-other-saltenv",
      title: `it is in the saltenv ${elsewhere.saltenv}, and top.sls lists it under ${saltenv}`,
      fix: [{ note: `list it under ${elsewhere.saltenv}:, or put the file in a root of ${saltenv}` }],
      isSure: tree.isWhole,
    },
  };
};
