import { reasonNamed } from "./catalog.js";
import type { Reason } from "./reason.js";
import type { ReasonMatch } from "./reason-match.js";

type Named = Pick<ReasonMatch, "name" | "inner">;

/** A cause, a symptom, or what is harmless, which must never hide a fault. */
const rankOf = ({ severity, isSymptom }: Reason): number => (severity === "info" ? 2 : isSymptom ? 1 : 0);

export const declaresToExplain = (cause: Reason | undefined, effect: Reason | undefined): boolean =>
  effect !== undefined && cause?.explains !== "any" && cause?.explains?.includes(effect.name) === true;

/** Whether the second only follows from the first, where the two come together. */
export function explains(first: Named | undefined, second: Named | undefined): boolean {
  // Salt logs a template's error by itself, and then again with the name of the pillar or reactor file.
  if (first?.inner && first.inner.name === second?.name) return true;
  const [cause, effect] = [reasonNamed(first?.name), reasonNamed(second?.name)];
  if (!cause || !effect || declaresToExplain(effect, cause)) return false;
  const isDeepest = cause.explains === "any" && effect.explains !== "any";
  return declaresToExplain(cause, effect) || isDeepest || rankOf(cause) < rankOf(effect);
}

/** Those that no other explains. */
export function unexplained<T>(all: T[], matchOf: (each: T) => Named | undefined): T[] {
  const left = all.filter((each) => !all.some((other) => explains(matchOf(other), matchOf(each))));
  return left.length > 0 ? left : all;
}

/** For a mistake in what somebody wrote, the file, state or key that it is about. Two such things are two mistakes. */
export function thingOf({ name, facts }: ReasonMatch): string | undefined {
  if (name.startsWith("reactor-")) return facts.path ?? facts.reaction ?? facts.tag;
  const { fault, wraps, titles = [] } = reasonNamed(name) ?? {};
  const fact = /\{(\w+)\}/.exec(titles[0] ?? "")?.[1];
  return fact && (fault === "states" || fault === "pillar" || wraps) ? facts[fact] : undefined;
}
