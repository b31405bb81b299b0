import { nearestName } from "../../salt/nearest.js";
import { type Declaration, namesOf, type Requisite, requisitesOf } from "../../salt/sls/declarations.js";
import { BLANK, canRenderTo, isLiteral, openAt } from "../../salt/sls/template.js";
import type { Examination, Examiner, FileCause, Located } from "./examiner.js";
import { canBe, type FoundState, filesOfRun, findStates, stateOf, statesIn } from "./find-state.js";
import { hiddenInit } from "./roots.js";
import { placeIn, type Sls, slsNameOf } from "./sls-files.js";
import { topEntries } from "./top-entries.js";

type Use = FoundState & { requisite: Requisite };

const usesIn = (states: FoundState[]): Use[] =>
  states.flatMap((found) => requisitesOf(found.state).map((requisite) => ({ ...found, requisite })));

const labelsOf = (state: Declaration): string[] => [state.id, ...namesOf(state).map(({ name }) => name)];

/** A label that is all Jinja could be anything, and shows nothing. */
const isCalled = (state: Declaration, target: string): boolean =>
  !state.isExtension &&
  labelsOf(state).some((label) => label.replaceAll(BLANK, "").length > 1 && canRenderTo(label, target));

/** The files in which the state that a finding names stands, or else those of its run. */
function filesAround(examination: Examination): Sls[] {
  const { files, scene } = examination;
  const own = scene.error?.sls ?? scene.facts.sls;
  const named = own === undefined ? undefined : files.named(own);
  return named ? [named] : [...stateOf(examination).map(({ sls }) => sls), ...files.unnamed];
}

function whyMissing(examination: Examination, { sls, requisite }: Use, target: string): Partial<Located> {
  const { files, tree } = examination;
  const { module } = requisite;
  const run = files.withIncludes([sls, ...filesOfRun(examination)]);
  const called = statesIn([...new Set([...run, ...files.holding(target)])]).filter(({ state }) =>
    isCalled(state, target),
  );
  const told = (found: FoundState, note: string, cause: FileCause): Located => ({
    places: [placeIn(found.sls, found.state.idEntry.index, note)],
    cause,
  });
  // An `extend` may add another module's function to an ID.
  const isAnyModule = module === undefined || module === "id" || requisite.kind === "extend";
  const same = called.find(({ state }) => isAnyModule || state.module === module);
  if (same && (run.includes(same.sls) || same.sls.file.name === undefined)) {
    const isGuarded = openAt(same.sls.template, same.state.idEntry.index).length > 0;
    return {
      places: [
        placeIn(
          same.sls,
          same.state.idEntry.index,
          `defines it${isGuarded ? ", but only under a Jinja condition or loop" : ""}`,
        ),
      ],
    };
  }
  if (same) {
    const top = examination.occurrence.job?.sls ? undefined : files.at("top.sls", false);
    const listed = (top ? topEntries(top) : []).flatMap((entry) =>
      entry.sls.flatMap((each) => files.named(each.name) ?? []),
    );
    const hidden = hiddenInit(examination, same.sls, [...run, ...files.withIncludes(listed)]);
    if (hidden) return hidden;
    const name = slsNameOf(same.sls.file);
    const title = `it is defined in ${name}, which this run does not include`;
    return told(same, `defines ${target}`, {
      name: "sls-not-included",
      title,
      fix: [{ note: `add ${name} to the include: of this SLS` }],
      isSure: true,
    });
  }
  if (called[0]) {
    const right = `${called[0].state.module}: ${target}`;
    const title = `that state is ${right}`;
    return told(called[0], `defines ${right}`, {
      name: "requisite-module-wrong",
      title,
      fix: [{ note: `write - ${right}` }],
      isSure: true,
    });
  }
  const candidates = statesIn(run).filter(({ state }) => !state.isExtension);
  // A requisite with Jinja in it is compared with the IDs as they are written.
  const meant = nearestName(
    requisite.target,
    candidates
      .flatMap(({ state }) => labelsOf(state))
      .filter((label) => isLiteral(label) === isLiteral(requisite.target)),
  );
  const near = candidates.find(
    ({ state }) => meant !== undefined && meant !== requisite.target && labelsOf(state).includes(meant),
  );
  if (near) {
    const [right, wrong] = [meant, requisite.target].map((text) => text?.replaceAll(BLANK, "{{ … }}"));
    const fix = [{ note: `change ${wrong} to ${right}` }];
    return told(near, `defines ${right}`, {
      name: "requisite-misspelt",
      title: `${right} is misspelt as ${wrong}`,
      fix,
      isSure: true,
    });
  }
  if (candidates.some(({ state }) => state.module === module && !labelsOf(state).every(isLiteral))) return {};
  const fix = [
    {
      note: `add a ${module ?? ""} state for ${target}, or drop the requisite: it names a state, and not what is on the host`,
    },
  ];
  return {
    cause: {
      name: "state-undeclared",
      title: "no state in these files has that ID or name",
      fix,
      isSure: tree.isWhole,
    },
  };
}

/** A requisite, or an `extend`, that names a state which is not in the run. */
export const missingRequisite: Examiner = (examination) => {
  const { name, facts = {} } = examination.occurrence.reason ?? {};
  const [, module, target] =
    /^(?:(\w+): )?(.+)$/.exec((name === "extend-missing" ? facts.id : facts.requisite) ?? "") ?? [];
  if ((name !== "requisite-missing" && name !== "extend-missing") || target === undefined) return undefined;
  const states = statesIn(filesAround(examination));
  const extensions = states
    .filter(({ state }) => state.isExtension && name === "extend-missing")
    .map(
      (found): Use => ({
        ...found,
        requisite: { kind: "extend", module: found.state.module, target: found.state.id, entry: found.state.idEntry },
      }),
    );
  const uses = [...extensions, ...usesIn(states)].filter(
    ({ requisite }) =>
      canBe(requisite.target, target) && (module === undefined || (requisite.module ?? "id") === module),
  );
  const failed = stateOf(examination).map(({ state }) => state);
  const literal = uses.filter(({ requisite }) => isLiteral(requisite.target));
  const sure = literal.length > 0 ? literal : uses.length === 1 ? uses : [];
  const use = sure.find(({ state }) => failed.includes(state)) ?? sure[0];
  if (!use) return undefined;
  const { places = [], cause } = whyMissing(examination, use, target);
  const naming = placeIn(use.sls, use.requisite.entry.index, `names ${target}`);
  return { places: cause?.name === "init-hidden" ? [...places, naming] : [naming, ...places], cause };
};

/** The ring of requisites that leads from a state back to it. */
function ringFrom(start: FoundState, states: FoundState[]): Use[] | undefined {
  const waits = new Map<Declaration, { on: Declaration; use: Use }[]>(states.map(({ state }) => [state, []]));
  for (const use of usesIn(states)) {
    const { kind, module, target } = use.requisite;
    const isReversed = kind.endsWith("_in") !== kind.startsWith("prereq");
    const isNamed = ({ sls, state }: FoundState): boolean =>
      module === "sls"
        ? slsNameOf(sls.file) === target
        : (module ?? state.module) === state.module && (labelsOf(state).includes(target) || isCalled(state, target));
    for (const { state } of /^(?:use|listen)/.test(kind) ? [] : states.filter(isNamed))
      waits.get(isReversed ? state : use.state)?.push({ on: isReversed ? use.state : state, use });
  }
  const paths = new Map<Declaration, Use[]>([[start.state, []]]);
  for (const [state, path] of paths) {
    for (const { on, use } of waits.get(state) ?? []) {
      if (on === start.state) return [...path, use];
      if (!paths.has(on)) paths.set(on, [...path, use]);
    }
  }
  return undefined;
}

export const requisiteLoop: Examiner = (examination) => {
  const { files, occurrence, scene } = examination;
  const [start] = occurrence.reason?.name === "requisite-loop" ? stateOf(examination) : [];
  if (!start) return undefined;
  const named = [...(scene.error?.words ?? "").matchAll(/'SLS': '([^']+)'/g)].flatMap(
    ([, sls = ""]) => files.named(sls) ?? [],
  );
  const ring = ringFrom(
    start,
    statesIn(files.withIncludes([start.sls, ...named, ...filesOfRun(examination), ...files.unnamed])),
  );
  return (
    ring && {
      places: ring.map(({ sls, requisite }) =>
        placeIn(sls, requisite.entry.index, `this ${requisite.kind} is part of the loop`),
      ),
    }
  );
};

/** Both places of an ID that two files define. The later file is the one to edit. */
export const duplicateId: Examiner = (examination) => {
  const { stateId: id, definedIn = [] } = examination.scene.error ?? {};
  if (id === undefined) return undefined;
  const found = definedIn.toReversed().flatMap((sls) => findStates(examination, { id, sls }).slice(0, 1));
  const places = [
    ...new Map(found.map(({ sls, state }) => [state, placeIn(sls, state.idEntry.index, `defines ${id}`)])).values(),
  ];
  return places.length > 0 ? { places } : undefined;
};
