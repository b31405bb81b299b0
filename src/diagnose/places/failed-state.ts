import { argumentOf, type Declaration, namesOf } from "../../salt/sls/declarations.js";
import { type Entry, withDescendants } from "../../salt/sls/outline.js";
import { BLANK } from "../../salt/sls/template.js";
import type { Place } from "../advice.js";
import type { Examination, Examiner, Located } from "./examiner.js";
import { canBe, type FoundState, stateOf, statesIn } from "./find-state.js";
import { misspeltArguments } from "./keywords.js";
import { placeIn } from "./sls-files.js";

/** The line of the state that holds what its error names, such as a package or a user; else its command, or its ID. */
function lineOf({ scene: { error } }: Examination, state: Declaration): Entry {
  const { function: fun, id: _, sls: __, module: ___, saltenv: ____, ...facts } = error?.reason?.facts ?? {};
  if (fun === error?.fun && fun !== undefined && facts.argument === undefined) return state.functionEntry;
  const values = Object.values(facts);
  const holds = ({ key, value }: Entry): boolean =>
    (key !== undefined && key === facts.argument) ||
    (value.replaceAll(BLANK, "").length > 1 && values.some((fact) => canBe(value, fact)));
  const named = namesOf(state).find(({ name }) => canBe(name, error?.command ?? ""))?.entry;
  const isItsName = state.module === "cmd" || argumentOf(state, "names") !== undefined;
  return withDescendants(state.arguments).find(holds) ?? (isItsName ? named : undefined) ?? state.idEntry;
}

function extensionsOf({ files }: Examination, { state: { id, module } }: FoundState): Place[] {
  return statesIn(files.holding("extend:"))
    .filter(({ state }) => state.isExtension && state.id === id && state.module === module && !id.includes(BLANK))
    .slice(0, 2)
    .map(({ sls, state }) => placeIn(sls, state.idEntry.index, "extends that state"));
}

/** Keys that stand in line with `context` are the state's own arguments, and leave the context empty. */
function shallowMapping({ scene: { error, facts } }: Examination, { sls, state }: FoundState): Located | undefined {
  const parent = state.arguments.find(
    ({ value, column, children }) => value === "" && children[0]?.column === column && !children[0].isItem,
  );
  const first = parent?.children[0];
  if (!parent || !first) return undefined;
  const isFelt = parent.children.some(
    ({ key = "" }) => key === "name" || key === facts.variable || error?.words.includes(`'${key}'`),
  );
  return {
    places: [placeIn(sls, first.index, `is an argument of the state, and not part of ${parent.key}`)],
    cause: {
      name: "mapping-too-shallow",
      title: `the keys under ${parent.key} are indented two spaces too few`,
      why: `In line with the word ${parent.key}, they are arguments of the state itself, and ${parent.key} is empty.`,
      fix: [{ note: `indent the keys under ${parent.key} by two more spaces` }],
      isSure: isFelt,
    },
  };
}

/** A misspelt argument is ignored. It is the cause if the one that was meant is what the error calls for. */
function misspelling({ scene, occurrence }: Examination, { sls, state }: FoundState): Located | undefined {
  const { fix, suspects = [] } = occurrence.advise();
  const advice = [...fix, ...suspects.flatMap((each) => each.fix)].map(({ note }) => note).join(" ");
  const isNamed = (name = ""): boolean => new RegExp(`\\b${name}\\b`).test(scene.error?.words ?? "");
  const slip = misspeltArguments(state, scene.situation.release).find(
    ({ entry, meant }) => isNamed(entry.key) || isNamed(meant) || advice.includes(` ${meant}: `),
  );
  return (
    slip && {
      places: [placeIn(sls, slip.entry.index, `${state.module}.${state.function} has no argument ${slip.entry.key}`)],
      cause: {
        name: "argument-misspelt",
        title: `${slip.meant} is misspelt as ${slip.entry.key}`,
        fix: [{ note: `change ${slip.entry.key} to ${slip.meant}` }],
        isSure: true,
      },
    }
  );
}

/** Places a state that failed, or that the compiler names, inside its own lines. */
export const failedState: Examiner = (examination) => {
  const [found, ...others] = stateOf(examination);
  if (!found) return undefined;
  const { sls, state } = found;
  if (others.length > 0) {
    const lines = [found, ...others].slice(0, 4).map((each) => each.sls.file.lineOf(each.state.idEntry.index));
    const note = `has that state at one of the lines ${lines.join(", ")}`;
    return others.every((each) => each.sls === sls) ? { places: [placeIn(sls, undefined, note)] } : undefined;
  }
  const own = placeIn(sls, lineOf(examination, state).index, `is in the state ${examination.scene.facts.id}`);
  const slip = misspelling(examination, found) ?? shallowMapping(examination, found);
  if (slip?.cause?.isSure) return slip;
  const ignored = misspeltArguments(state, examination.scene.situation.release).map(({ entry, meant }) =>
    placeIn(sls, entry.index, `also has ${entry.key}, which may be meant for ${meant}`),
  );
  return { places: [own, ...(slip?.places ?? []), ...ignored, ...extensionsOf(examination, found)] };
};
