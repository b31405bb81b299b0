import { LIFE, REFRESHES } from "../store/activity.js";
import type { RuleContext } from "./context.js";

/** What would show that an occurrence is over. It is data, so that it can outlive its job. */
export type Recovery =
  | { by: "sign-of-life" | "refresh"; after: number }
  | { by: "rerun"; after: number; call: string | undefined }
  | { by: "nothing" | "already" };

export function hasRecovered(context: RuleContext, id: string | undefined, recovery: Recovery): boolean {
  const minion = context.facts.findMinion(id ?? "");
  if (!minion || !("after" in recovery)) return recovery.by === "already";
  if (recovery.by === "rerun") return context.laterSuccess(recovery.call, recovery.after, minion.index) !== undefined;
  return minion.activity.firstAfter(recovery.by === "refresh" ? REFRESHES : LIFE, recovery.after) !== undefined;
}
