import { lineOf, type Provenance } from "../../input/observation.js";
import { mendedPattern, reactionsIn } from "../../salt/reactors.js";
import type { Suspect } from "../../salt/reasons/reason.js";
import { masterLog, type Step } from "../../salt/reasons/steps.js";
import { canRenderTo } from "../../salt/sls/template.js";
import { MINUTE } from "../../salt/time.js";
import type { TaggedEvent } from "../../store/custom-events.js";
import type { Advice, Confidence } from "../advice.js";
import type { RuleContext } from "../context.js";
import { suspectOf } from "../places/examine.js";
import type { Located } from "../places/examiner.js";
import { missingEventKey, RELOAD, wrongPath, wrongTarget } from "../places/reactor-files.js";
import { placeIn, type Sls } from "../places/sls-files.js";
import { type Chain, isLoggedFor, REACTION_TIME } from "../reactors/chain.js";
import type { Occurrence, SurveyRule } from "../rule.js";

const LOADED: Step = { master: "salt-run reactor.list", note: "the reactors that the running master has" };
const LOGGED = masterLog("what salt.utils.reactor logged at that time");

const SUSPECTS: Suspect[] = [
  {
    name: "reactor-not-loaded",
    title: "the master has not been restarted since the reactor was configured",
    check: LOADED,
    fix: [RELOAD],
  },
  {
    name: "reaction-failed",
    title: "the file does not render, or its call is refused",
    check: LOGGED,
    fix: [{ note: "mend the file; it is read anew for each event" }],
  },
  {
    name: "target-matches-nobody",
    title: "its target matches no minion",
    fix: [{ note: "try its tgt and tgt_type with test.ping, and correct them" }],
  },
];

const UNREAD = {
  replaced: ["another file's reactor option replaces this one", "keep all reactors under one reactor option"],
  malformed: [
    "its entry is not a list item with one tag",
    "begin each tag under reactor with a dash, and indent its files below it",
  ],
} as const;

const RENDERED = /\bRendered data from file: (\S{1,300}):\s*$/;

const isConditional = ({ template }: Sls): boolean =>
  template.tags.some(({ isStatement, code }) => isStatement && /^(?:if|for|set +data)\b/.test(code));

function occurrenceOf(
  subject: string,
  title: string,
  seen: Pick<TaggedEvent, "provenance" | "minion">[],
  note: string,
  { places, cause }: Located,
): Occurrence[] {
  const confidence: Confidence = cause ? (cause.isSure ? "high" : "medium") : "low";
  return seen.map(({ provenance, minion }) => {
    const citation = { provenance, note };
    const advise = (): Advice => ({
      title,
      why: "Salt says nothing when an event sets off no job.",
      evidence: [citation],
      places,
      suspects: cause ? [suspectOf(cause)] : SUSPECTS,
      check: cause?.isSure ? [] : [cause?.fix.includes(RELOAD) ? LOADED : LOGGED],
      fix: [],
    });
    return { rule: reactionMissing, subject, minion, confidence, citation, advise };
  });
}

/** A reactor that no event matched, beside an event that it nearly does. */
function nearMiss({ reactor }: Chain, unmatched: Map<string, TaggedEvent[]>): Occurrence[] {
  for (const [tag, events] of unmatched) {
    const meant = mendedPattern(reactor.pattern, tag);
    if (meant === undefined) continue;
    const cause = {
      name: "tag-differs",
      title: `the one that is meant for it waits for ${reactor.pattern}`,
      why: "A reactor's pattern is a glob that must match the whole tag.",
      fix: [{ note: `change the pattern to ${meant}, or send the tag that it waits for` }, RELOAD],
      isSure: false,
    };
    const places = [reactor.placeOf("pattern", `waits for ${reactor.pattern}`)];
    return occurrenceOf(reactor.pattern, `no reactor matches the event ${tag}`, events, "nothing reacts to this", {
      places,
      cause,
    });
  }
  return [];
}

function faultIn(sls: Sls, event: TaggedEvent): Located | undefined {
  for (const { code, index } of isConditional(sls) ? [] : sls.template.tags) {
    const cause = missingEventKey(code, event, false);
    if (cause) return { places: [placeIn(sls, index, "reads it")], cause };
  }
  const found = wrongTargetIn(sls);
  // The event may never have reached that branch.
  return found?.cause && isConditional(sls) ? { ...found, cause: { ...found.cause, isSure: false } } : found;
}

const wrongTargetIn = (sls: Sls): Located | undefined =>
  reactionsIn(sls.outline)
    .map((each) => wrongTarget(sls, each))
    .find(Boolean);

/** Whether the bus would have shown a job for these events, and shows none that could be theirs, however late. */
function isSurelyIdle({ facts, eventful }: RuleContext, { reactor, events }: Chain): boolean {
  const funs = reactor.files.flatMap((sls) =>
    isConditional(sls) ? [] : reactionsIn(sls.outline).map(({ fun }) => fun),
  );
  const starts = eventful
    .filter(({ fun = "" }) => funs.some((each) => canRenderTo(each, fun)))
    .map(({ start }) => start.at);
  const isAnswered = ({ provenance: { at } }: TaggedEvent): boolean =>
    starts.some((start) => start > at && start < at + MINUTE);
  const wasAwaited = events.some(
    ({ provenance }) => provenance.timing === "stamp" && facts.listenedSince(provenance) > REACTION_TIME,
  );
  return funs.length > 0 && facts.hasReturnEvents && wasAwaited && !events.some(isAnswered);
}

function brokenChain(context: RuleContext, chain: Chain): Occurrence[] {
  const { reactor, jobs } = chain;
  const events = chain.events.filter(({ provenance }) => provenance.at >= context.facts.forgottenUpTo);
  const { path, pattern, unread, files } = reactor;
  const last = events.at(-1);
  // What the master's log tells is a finding of its own.
  if (!last || context.facts.messages.episodes.some(({ message }) => isLoggedFor(chain, message.reason))) return [];
  const found = (located: Located): Occurrence[] =>
    occurrenceOf(
      `${pattern} ${path}`,
      `the reactor ${path} started no job for the event ${last.tag}`,
      events,
      "no job of the reactor's follows",
      located,
    );
  if (jobs.length > 0) {
    const fault = files.map((sls) => (isConditional(sls) ? undefined : wrongTargetIn(sls))).find(Boolean);
    const title = `a reaction of ${path} reaches no minion`;
    return fault ? occurrenceOf(`${pattern} ${path}`, title, events, "sets the reactor off", fault) : [];
  }
  if (unread) {
    const [title, note] = UNREAD[unread];
    const cause = { name: "reactor-not-read", title, fix: [{ note }, RELOAD], isSure: false };
    return found({ places: [reactor.placeOf("pattern", "is not in force")], cause });
  }
  // Without the file, any job that follows may be its reaction.
  const mayHaveRun =
    files.length === 0 &&
    context.eventful.some(
      ({ publish }) => publish && Math.abs(publish.at - last.provenance.at - REACTION_TIME / 2) < REACTION_TIME / 2,
    );
  const fault = mayHaveRun
    ? undefined
    : (wrongPath(context.tree, reactor) ?? files.map((sls) => faultIn(sls, last)).find(Boolean));
  if (fault) return found(fault);
  return isSurelyIdle(context, { ...chain, events })
    ? found({ places: [reactor.placeOf("pattern", "matches it")] })
    : [];
}

/** A debug log shows each reaction as it was rendered, which needs neither the bus nor the file. */
function renderedFaults({ facts, slsFiles }: RuleContext, told: (path: string) => boolean): Occurrence[] {
  return facts.blocks.flatMap(({ kind, lines: [head, ...body], provenance }) => {
    const path = kind === "log" ? RENDERED.exec(head?.text ?? "")?.[1] : undefined;
    if (!head || !path || told(path)) return [];
    const lines = body.map(({ text }) => text);
    const file = { path, name: undefined, saltenv: undefined, isPillar: false, lines: () => lines, lineOf };
    const { cause } = wrongTargetIn(slsFiles.read(file)) ?? {};
    if (cause?.name !== "target-type-missing") return [];
    const seen: Provenance = { ...provenance, quote: `Rendered data from file: ${path}` };
    const places = [{ file: path, note: "needs tgt_type" }];
    return occurrenceOf(
      path,
      `the reactor ${path} reaches no minion`,
      [{ provenance: seen, minion: undefined }],
      "the reaction is rendered here",
      { places, cause },
    );
  });
}

export const reactionMissing: SurveyRule = {
  code: "reaction-missing",
  severity: "warning",
  scope: "target",
  summary: "An event came, and the reactor that is meant for it started no job.",
  meaning:
    "The reactor waits for a slightly different tag, its entry or path is wrong, its file reads a key that the event lacks, or its target matches nobody. Salt logs nothing for most of these.",
  detection:
    "It needs the master's configuration, and most causes need the reactor's file too. A reactor that no event matched is compared with the custom tags that nothing reacts to. One that matched is examined if none of its events was followed by its job. A file with a condition may rightly do nothing, so it is reported only for a fault that it shows.",
  remedy:
    "Edit the line that the finding names. A change under `reactor` needs a restart of the master, and one in a reactor's file does not.",
  survey(context) {
    const { chains, unmatched } = context.reactors;
    const found = chains.flatMap((chain) =>
      chain.events.length > 0 ? brokenChain(context, chain) : nearMiss(chain, unmatched),
    );
    const subjects = [...new Set(found.map(({ subject }) => subject))];
    return [...found, ...renderedFaults(context, (path) => subjects.some((each) => each.endsWith(path)))];
  },
};
