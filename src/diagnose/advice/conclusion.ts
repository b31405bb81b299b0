import type { Provenance } from "../../input/observation.js";
import { RELEASE_CHANGE } from "../../salt/known-faults/release-change.js";
import { faultsOfSalt } from "../../salt/known-faults/suspects.js";
import { reasonNamed } from "../../salt/reasons/catalog.js";
import type { Sign } from "../../salt/reasons/clues.js";
import type { Fault } from "../../salt/reasons/reason.js";
import type { Facts, Scene } from "../../salt/reasons/scene.js";
import type { Step } from "../../salt/reasons/steps.js";
import type { Job } from "../../store/job.js";
import type { Citation, Conclusion, Confidence, Suggestion, SuspectAccount } from "../advice.js";
import { cite } from "../advice.js";
import type { RuleContext } from "../context.js";
import { sentences } from "../phrases.js";
import { examine, suspectOf } from "../places/examine.js";
import type { Occurrence } from "../rule.js";
import { sceneOf } from "./scene.js";
import { isAnswered, worded } from "./steps.js";
import { fill, firstKnown } from "./templates.js";
import { type WeighedSuspect, weigh } from "./weigh.js";

function distinct(steps: (Suggestion | undefined)[]): Suggestion[] {
  const keys = steps.map((step) => step && (step.command?.join(" ") ?? step.note));
  return steps.filter((step, at): step is Suggestion => step !== undefined && keys.indexOf(keys[at]) === at);
}

const checksOf = (steps: Step[], scene: Scene, job: Job | undefined): Suggestion[] =>
  distinct(steps.map((step) => worded(step, scene, job))).filter((step) => !isAnswered(step, scene));

function citationOf({ note, place, quote }: Sign, facts: Facts, own: Provenance): Citation[] {
  const provenance: Provenance = place === undefined ? own : { at: own.at, timing: "guess", place, quote };
  return note ? [{ provenance, note: fill(note, facts) }] : [{ provenance, note, mayRepeat: true }];
}

function accountOf(
  { suspect, standing, signs, facts }: WeighedSuspect,
  whole: Scene,
  job: Job | undefined,
  own: Provenance,
): SuspectAccount {
  const scene = { ...whole, facts };
  const [check] = standing === "ruled-out" ? [] : checksOf([suspect.check ?? []].flat(), scene, job);
  const fix = (standing === "ruled-out" ? [] : suspect.fix).map((step) => {
    const told = worded(step, scene, job);
    if (!told || !step.destroys || standing === "shown") return told;
    return check && { ...told, note: `${told.note}; only once the check has shown this cause` };
  });
  return {
    name: suspect.name,
    title: firstKnown(suspect.title, facts),
    standing,
    evidence: signs.flatMap((sign) => citationOf(sign, facts, own)),
    check,
    fix: distinct(fix),
  };
}

/** With nothing to tell them apart, somebody is blamed only if every suspect blames them. */
function faultOf(ranked: WeighedSuspect[], confidence: Confidence, usual: Fault | undefined): Fault | undefined {
  const open = ranked.filter(({ standing }) => standing !== "ruled-out").slice(0, confidence === "low" ? undefined : 1);
  const [fault = usual, other] = new Set(open.map(({ suspect }) => suspect.fault ?? usual));
  return other === undefined ? fault : undefined;
}

function weighed(context: RuleContext, occurrence: Occurrence): Conclusion {
  const { job, message, citation, reason } = occurrence;
  const advice = occurrence.advise();
  const scene = sceneOf(context, occurrence, advice.facts);
  const { places, cause, remark } = examine(context, occurrence, scene);
  const own = [...(cause ? [suspectOf(cause)] : []), ...(advice.suspects ?? [])];
  const particular = weigh([...faultsOfSalt(scene), ...own], scene);
  const isOpen =
    particular.confidence === "low" && (own.some(({ isRare }) => !isRare) || occurrence.confidence === "low");
  const { ranked, confidence: earned } =
    isOpen && occurrence.rule.severity !== "info"
      ? weigh([...particular.ranked.map(({ suspect }) => suspect), RELEASE_CHANGE], scene)
      : particular;
  // A fault of Salt's that nothing speaks for takes nothing from a finding with no suspects of its own.
  const isWeighed = earned !== "low" || ranked.some(({ suspect }) => own.includes(suspect));
  const sure = isWeighed ? earned : occurrence.confidence;
  const confidence = advice.isInferred && sure === "high" ? "medium" : sure;
  // That the kind of message excludes a suspect is not worth a line.
  const listed = ranked.filter(({ standing, signs }) => standing !== "ruled-out" || signs.some(({ note }) => note));
  const suspects = listed.map((each) => accountOf(each, scene, job, message?.provenance ?? citation.provenance));
  const first = suspects[0]?.standing === "ruled-out" ? undefined : suspects[0];
  const lead = confidence === "low" || !isWeighed ? undefined : first;
  const isSalts = lead?.standing === "shown" && ranked[0]?.suspect.fault === "salt";
  // What the files or the release prove needs no check.
  const general = cause?.isSure || isSalts ? [] : checksOf(advice.check, scene, job);
  const supposed = first?.fix.map((step, at) => (at > 0 ? step : { ...step, note: `if ${first.title}: ${step.note}` }));
  const lacksTree = scene.error?.cause === "render-error" && !scene.error.source && context.tree.isEmpty;
  // With no suspects of its own, the advice's fix is a guess at the cause, which a proven one with a fix replaces.
  const isReplaced =
    isSalts || (confidence === "high" && lead?.fix.length && !advice.suspects?.some(({ isRare }) => !isRare));
  const remaining = [...(isReplaced ? [] : advice.fix), ...(advice.afterwards ?? [])];
  const trigger = context.reactors.triggerOf(job);
  const because = `${confidence === "high" ? "" : "probably "}because ${lead?.title}`;
  return {
    title: lead ? `${advice.symptom ?? advice.title}, ${because}` : advice.title,
    why: sentences(
      (lead && ranked[0]?.suspect.why && fill(ranked[0].suspect.why, ranked[0].facts)) ??
        (cause?.isSure ? undefined : advice.why),
      advice.remarks,
      remark,
      lacksTree ? "Given the state tree too, saltscope would name the line." : undefined,
    ),
    confidence,
    fault: faultOf(isWeighed ? ranked : [], confidence, reasonNamed(reason?.name)?.fault),
    evidence: [
      ...advice.evidence,
      ...cite(trigger?.event.provenance, `probably set the job off, through ${trigger?.reactor.path}`),
      ...suspects.flatMap(({ evidence }) => evidence),
    ],
    alsoFits: advice.alsoFits ?? [],
    suspects,
    places: advice.places ?? places,
    check: lead ? distinct([lead.check ?? general[0]]) : distinct([...general, first?.check]),
    fix: distinct([...(lead?.fix ?? supposed ?? []), ...remaining.map((step) => worded(step, scene, job))]),
  };
}

const inGeneral = ({ rule, minion, citation }: Occurrence): Conclusion => ({
  title: minion === undefined ? rule.summary : `${minion}: ${rule.summary}`,
  why: rule.meaning,
  confidence: "low",
  fault: undefined,
  evidence: [citation],
  alsoFits: [],
  suspects: [],
  places: [],
  check: [],
  fix: [{ note: rule.remedy }],
});

/**
 * Weighs the suspects of an occurrence against all that the input holds, and words its steps for the situation.
 * If that throws, the finding stays, in its rule's general words.
 */
export const conclude = (context: RuleContext, occurrence: Occurrence): Conclusion =>
  occurrence.conclusion ??
  context.ruleErrors.attempt(occurrence.rule.code, () => weighed(context, occurrence)) ??
  inGeneral(occurrence);
