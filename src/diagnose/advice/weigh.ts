import type { Clue, Sign } from "../../salt/reasons/clues.js";
import type { Suspect } from "../../salt/reasons/reason.js";
import type { Facts, Scene } from "../../salt/reasons/scene.js";
import { type Confidence, STANDINGS, type Standing } from "../advice.js";

export interface WeighedSuspect {
  suspect: Suspect;
  standing: Standing;
  signs: Sign[];
  /** How many of its clues speak for it. */
  weight: number;
  /** The scene's facts, with those that its clues found. */
  facts: Facts;
}

function weighOne(suspect: Suspect, scene: Scene): WeighedSuspect[] {
  const holding = (clues: Clue[] = []): Sign[][] =>
    clues.map((clue) => clue(scene)).filter((each) => each !== undefined);
  const [proofs, hints] = [holding(suspect.shownBy), holding(suspect.favouredBy)];
  const weight = proofs.length + hints.length;
  if (weight === 0 && suspect.isRare) return [];
  const [against] = holding(suspect.ruledOutBy);
  if (against && suspect.isRare && proofs.length === 0) return [];
  // Where the input both proves and refutes it, one of the two clues has misread something.
  const standing = against
    ? proofs[0]
      ? "possible"
      : "ruled-out"
    : proofs[0]
      ? "shown"
      : hints[0]
        ? "likely"
        : "possible";
  const signs = standing === "ruled-out" ? (against ?? []) : (proofs[0] ?? hints.flat());
  const found = [...proofs, ...hints, signs].flat().flatMap(({ facts = {} }) => Object.entries(facts));
  const facts = { ...scene.facts, ...Object.fromEntries(found.filter(([, value]) => value !== undefined).reverse()) };
  return [{ suspect, standing, signs, weight, facts }];
}

/** Ranks the suspects by what the scene says for and against each, and says how sure that makes the first. */
export function weigh(
  suspects: readonly Suspect[],
  scene: Scene,
): { ranked: WeighedSuspect[]; confidence: Confidence } {
  const ranked = suspects
    .flatMap((suspect) => weighOne(suspect, scene))
    .sort(
      (a, b) =>
        STANDINGS.indexOf(a.standing) - STANDINGS.indexOf(b.standing) ||
        (a.standing === "shown" ? 0 : b.weight - a.weight),
    );
  const [first, second] = ranked;
  if (first?.standing === "shown")
    return { ranked: ranked.filter((each) => each === first || each.standing === "ruled-out"), confidence: "high" };
  // The last one standing is likely for what speaks against the others.
  if (first?.standing === "possible" && second?.standing === "ruled-out")
    Object.assign(first, { standing: "likely", signs: ranked.flatMap(({ signs }) => signs) });
  const isAhead = first?.standing === "likely" && (second?.standing !== "likely" || first.weight > second.weight);
  return { ranked, confidence: isAhead ? "medium" : "low" };
}
