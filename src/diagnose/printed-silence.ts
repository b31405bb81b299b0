import type { Advice } from "./advice.js";
import type { Silence } from "./silence.js";
import { INTERMITTENT, UNFINISHED, UNREACHABLE } from "./suspects/silence.js";

const hostOf = (id: string): string => id.toLowerCase().replace(/(?<=[a-z].*)\..*/, "");

/** An id that answered the same job, and differs from the silent one only by its domain or its case. */
function otherIdOf({ job, minion, context }: Silence): string | undefined {
  const ids = job.replies.rows((reply) => reply === "succeeded").map((row) => context.facts.minionAt(row.minion).id);
  const own = minion.id.toLowerCase();
  return ids.find((id) => [own, hostOf(own)].includes(id.toLowerCase()) || hostOf(id) === own);
}

/** Whether only the command's own output tells of the silence. That never shows why, so suspects are weighed. */
export const isOnlyPrinted = ({ detail, job }: Silence): boolean =>
  detail.gaveUp !== undefined && job.probes.length === 0;

/** `isAway` says that the silence is not one that a slow job would explain. */
export function printedSilenceAdvice(silence: Silence, isAway: boolean): Omit<Advice, "title" | "evidence"> {
  const { job, minion, published } = silence;
  const allSilent = job.answered === 0 && job.size > 1 ? String(job.size) : undefined;
  const common = { facts: { id: minion.id, otherId: otherIdOf(silence), allSilent }, fix: [] };
  if (!isAway) {
    const why = "That means only that the command stopped waiting. The job may have run, or may still be running.";
    return { ...common, ...UNFINISHED, why };
  }
  if (silence.signAfter(published)) return { ...common, ...INTERMITTENT, why: "It answered later, so it is not down." };
  const why =
    "Salt prints the same for a minion that is stopped, one that cannot sign in, and one whose connection has died.";
  return { ...common, ...UNREACHABLE, why };
}
