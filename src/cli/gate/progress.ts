import { someOf } from "../../diagnose/phrases.js";
import { idsWith } from "../../report/gate.js";
import type { GateMinion } from "../../report/gate-minions.js";
import { formatDuration } from "../../salt/time.js";
import { say } from "./verdict.js";

const SOONEST_MS = 2000;
/** CI systems end a step that prints nothing for long. */
const LATEST_MS = 30_000;
const WORDS = { succeeded: "ok", failed: "failed", awaited: "not back yet", unsent: "in later waves" } as const;

/** Gives a printer of how far the deploy is. It writes whole lines, since the command's output runs between them. */
export function progressPrinter(): (minions: GateMinion[]) => void {
  const began = performance.now();
  let last = { text: "", at: began };
  return (minions) => {
    const parts = (["succeeded", "failed", "awaited", "unsent"] as const).flatMap((outcome) => {
      const ids = idsWith(minions, outcome);
      const named = outcome === "succeeded" ? "" : ` (${someOf(ids)})`;
      return ids.length > 0 ? [`${ids.length} ${WORDS[outcome]}${named}`] : [];
    });
    const text = parts.join(", ");
    const now = performance.now();
    if (now - last.at < (text === last.text ? LATEST_MS : SOONEST_MS)) return;
    last = { text, at: now };
    say(`${formatDuration(Math.round((now - began) / 1000))}: ${text || "no minion to wait for yet"}`);
  };
}
