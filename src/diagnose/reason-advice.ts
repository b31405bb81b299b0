import { reasonNamed } from "../salt/reasons/catalog.js";
import type { Reason } from "../salt/reasons/reason.js";
import type { ReasonMatch } from "../salt/reasons/reason-match.js";
import { firstKnown } from "./advice/templates.js";
import type { Advice } from "./advice.js";

/**
 * The catalogue's texts for a reason. Its title claims only what the error's own text shows.
 * `settled` names a suspect that the events have shown already, so that nothing is left to weigh.
 */
export function adviceOfReason({ name, facts, inner }: ReasonMatch, settled?: string): Omit<Advice, "evidence"> {
  const { titles, why, suspects, check, fix } = reasonNamed(name) as Reason;
  const title = firstKnown(titles, facts);
  const shown = suspects?.find((each) => each.name === settled);
  if (shown)
    return { title, why: shown.why ?? why, facts, check: [shown.check ?? check].flat(), fix: [...shown.fix, ...fix] };
  if (!inner) return { title, why, suspects, facts, check, fix };
  // The outer title names the file, and the inner one says what is wrong with it.
  const { sls: _sls, ...ownFacts } = inner.facts;
  const { detail: _detail, ...outerFacts } = facts;
  const within = adviceOfReason({ ...inner, facts: ownFacts });
  return {
    ...within,
    title: `${firstKnown(titles, outerFacts)}: ${within.title}`,
    facts: { ...facts, ...inner.facts },
  };
}
