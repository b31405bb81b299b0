import { parseCompound, type Term, TYPE_OF_PREFIX } from "./compound.js";
import { hasWildcard } from "./glob.js";
import { nameOf, namesOf } from "./values.js";

export interface Target {
  type: string;
  /** The expression, with a list's ids joined by commas. */
  expression: string;
  terms: Term[];
  /** The ids of a list target. */
  names?: string[];
  /** A compound that was published as a list of words, as nested nodegroups were before 3001. */
  isWordList: boolean;
  fault?: string;
}

const DATA_TYPES = ["grain", "grain_pcre", "pillar", "pillar_pcre", "pillar_exact", "ipcidr"];
const PREFIX_OF_TYPE = new Map([...TYPE_OF_PREFIX].map(([prefix, type]) => [type, `${prefix}@`]));

export function parseTarget(tgt: unknown, tgtType: unknown): Target | undefined {
  const words = namesOf(tgt);
  const type = nameOf(tgtType) ?? (words ? "list" : "glob");
  const isCompound = type.startsWith("compound");
  const expression = words?.join(isCompound ? " " : ",") ?? nameOf(tgt);
  if (expression === undefined) return undefined;
  if (isCompound) {
    return {
      type,
      expression,
      isWordList: words !== undefined,
      ...parseCompound(words ?? expression.trim().split(/\s+/)),
    };
  }
  const names = type === "list" ? (words ?? expression.split(",").filter(Boolean)) : undefined;
  return { type, expression, names, isWordList: false, terms: [{ type, value: expression, isNegated: false }] };
}

/** The target as a compound expression, which `salt -C` and `match.compound` accept. */
export function asCompound({ type, expression }: Pick<Target, "type" | "expression">): string {
  return (PREFIX_OF_TYPE.get(type) ?? "") + expression;
}

const isDataTerm = (term: Term): boolean => DATA_TYPES.includes(term.type);

/** The terms for which the master consults its cache, and so may list a minion that it has no data for. */
export function dataTerms(target: Target): Term[] {
  return target.terms.filter((term) => isDataTerm(term) && !term.isNegated);
}

export const readsCache = (target: Target): boolean => target.terms.some(isDataTerm);

/** With no `not` and no test of ids, only cached data can keep an accepted minion off the list. */
export function isPlainData(target: Target): boolean {
  const isPlain = (term: Term): boolean => !term.isNegated && (isDataTerm(term) || term.value === "*");
  return readsCache(target) && !target.fault && target.terms.every(isPlain);
}

/**
 * Master and minion match a glob or a list in the same way, so being listed for one means matching it.
 * The exception is a glob with commas, which the master of 3008 splits and its minions do not.
 */
export const matchesById = ({ type, expression }: Target): boolean =>
  type === "list" || (type === "glob" && !expression.includes(","));

/** Targets are unrelated when they share no test of cached data. */
export function areUnrelated(a: Target, b: Target): boolean {
  const keyOf = (term: Term): string => `${term.type}:${term.value.toLowerCase()}`;
  const keys = new Set(dataTerms(a).map(keyOf));
  return !dataTerms(b).some((term) => keys.has(keyOf(term)));
}

export interface Quirk {
  kind: "wildcard-in-list" | "comma-in-glob" | "glued-parenthesis" | "bad-grammar" | "word-list";
  /** What probably was meant, as a compound expression. */
  intended?: string;
}

function termQuirk({ type, value }: Term, isCompound: boolean): Quirk | undefined {
  const asAlternatives = (): string => value.split(",").filter(Boolean).join(" or ");
  if (type === "list" && hasWildcard(value)) return { kind: "wildcard-in-list", intended: asAlternatives() };
  // Mailing lists mask `L@host` as if it were an address, and leave `L...@host`.
  if (type !== "glob" || value.includes("...")) return undefined;
  if (value.replace(/\[[^\]]{0,80}\]/g, "").includes(",")) return { kind: "comma-in-glob", intended: asAlternatives() };
  return isCompound && /^\(|\)$/.test(value) ? { kind: "glued-parenthesis" } : undefined;
}

/** A way in which the target does not mean what it seems to. */
export function quirkOf(target: Target): Quirk | undefined {
  for (const term of target.terms) {
    const quirk = termQuirk(term, target.type.startsWith("compound"));
    if (quirk) return target.terms.length > 1 ? { kind: quirk.kind } : quirk;
  }
  if (target.fault) return { kind: "bad-grammar" };
  // Any nodegroup may go out as words; only one inside another opens two groups at once.
  return target.isWordList && target.expression.includes("( (") ? { kind: "word-list" } : undefined;
}
