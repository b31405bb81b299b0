import { REQUISITES, STATE_KEYWORDS, stateArguments } from "../../salt/names/names.js";
import { nearestName } from "../../salt/nearest.js";
import type { Declaration } from "../../salt/sls/declarations.js";
import type { Entry } from "../../salt/sls/outline.js";

export interface Misspelling {
  entry: Entry;
  meant: string;
  /** It was meant for a requisite, or another keyword that every state takes. */
  isKeyword: boolean;
}

const KEYWORDS = [...REQUISITES, ...STATE_KEYWORDS];
/** These hand their arguments on to whatever they call, so only a requisite can be known to be misspelt. */
const HANDS_ON = /^(?:module|salt|http|docker_\w+)$/;
/** Shorter names are a slip away from too many words. */
const SHORTEST = 5;

/** The arguments of a state that it does not know, and that are a slip away from one that it does. */
export function misspeltArguments(state: Declaration, release: string | undefined): Misspelling[] {
  const own = stateArguments(`${state.module}.${state.function}`, release)?.names;
  const known = own && !HANDS_ON.test(state.module) ? [...KEYWORDS, ...own] : REQUISITES;
  const given = state.arguments.map(({ key }) => key);
  return state.arguments.flatMap((entry) => {
    const { key = "" } = entry;
    const isUnknown = /^\w+$/.test(key) && key.length >= SHORTEST && !own?.includes(key) && !KEYWORDS.includes(key);
    const meant = isUnknown ? nearestName(key, known) : undefined;
    return meant === undefined || given.includes(meant) ? [] : { entry, meant, isKeyword: KEYWORDS.includes(meant) };
  });
}
