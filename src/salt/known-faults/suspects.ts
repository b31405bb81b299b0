import { type Clue, when } from "../reasons/clues.js";
import type { Reason, Suspect } from "../reasons/reason.js";
import type { Scene } from "../reasons/scene.js";
import type { Step } from "../reasons/steps.js";
import { knownFaultsIn } from "./catalog.js";
import { concerns, fixesAfter, issueAddress, type KnownFault, releasesOf } from "./known-fault.js";

/** It asks no daemon, since the fault may keep that from answering. */
const askVersion = (note: string): Step => ({ host: "salt-call --version", gives: "release", note });

const whyOf = (fault: KnownFault): string =>
  `It is a known ${fault.isHarmless ? "and harmless " : ""}fault in Salt, ${releasesOf(fault)}: ${issueAddress(fault)}.`;

function fixOf(fault: KnownFault, release: string | undefined): Step[] {
  const [fix, ...others] = fixesAfter(fault, release);
  const aim = fault.isHarmless ? "to be rid of the message" : "to fix it for good";
  const target = others.length > 0 ? `the fix for its series: ${[fix, ...others].join(", ")}` : `${fix} or later`;
  return [fault.workaround, fix && `${aim}, upgrade Salt to ${target}`].flatMap((note) => (note ? { note } : []));
}

function suspectOf(fault: KnownFault, { situation: { release, releaseBasis }, error }: Scene): Suspect {
  const isConcerned = concerns(fault, release);
  const note = `${releaseBasis?.note}; that release ${isConcerned ? "has" : "does not have"} that fault`;
  const byRelease: Clue = () => [{ note, place: releaseBasis?.place }];
  const speaks: Clue[] = [isConcerned ? byRelease : when(() => true)];
  // A loose signature, and a release that is not known, each lower its standing by one.
  const doubts = Number(fault.isLoose === true) + Number(isConcerned === undefined);
  return {
    name: fault.name,
    title: `${fault.title} (Salt's issue ${fault.issue})`,
    fault: "salt",
    why: whyOf(fault),
    ...(isConcerned === false ? { ruledOutBy: [byRelease] } : [{ shownBy: speaks }, { favouredBy: speaks }][doubts]),
    // With nothing to speak for it, it would only water down what the catalogue says.
    isRare: fault.isLoose && !isConcerned && error?.reason !== undefined,
    check: askVersion(`whether this version has the fault: ${releasesOf(fault)}`),
    fix: fixOf(fault, release),
  };
}

function faultsIn({ error, facts, command }: Scene): KnownFault[] {
  const called = facts.function ?? command?.words.find((word) => /^\w+\.\w+$/.test(word));
  return error ? knownFaultsIn(error, called) : [];
}

/** The known faults that fit a scene's error. They are weighed with the finding's other suspects. */
export const faultsOfSalt = (scene: Scene): Suspect[] => faultsIn(scene).map((fault) => suspectOf(fault, scene));

export const noKnownFault: Clue = (scene) =>
  faultsIn(scene).every((fault) => concerns(fault, scene.situation.release) === false) ? [] : undefined;

/** A known fault in the shape of a reason, for `explain` and the manual. */
export const asReason = (fault: KnownFault): Reason => ({
  name: fault.name,
  fault: "salt",
  summary: `In some releases, ${fault.title}.`,
  patterns: [],
  titles: [fault.title],
  why: whyOf(fault),
  check: [askVersion("whether this version has the fault")],
  fix: fixOf(fault, undefined),
  samples: [fault.sample],
  nearMiss: "",
});
