import { masterLog, minionLog } from "../../salt/reasons/steps.js";
import { formatDuration, MINUTE, SECOND } from "../../salt/time.js";
import { REFUSALS } from "../../store/activity.js";
import type { Minion } from "../../store/minion.js";
import type { Burst, RunLength } from "../../store/sign-ins.js";
import { type Advice, type Citation, cite } from "../advice.js";
import { count } from "../phrases.js";
import type { Occurrence, SurveyRule } from "../rule.js";

const FEWEST_MINIONS = 5;
const MANY_MINIONS = 50;

function burstOf(minion: Minion, length: RunLength, within: number): (Burst & { length: number }) | undefined {
  const burst = minion.signIns?.densest[length];
  return burst && burst.last.at - burst.first.at <= within ? { ...burst, length } : undefined;
}

function citationOf(minion: Minion, { first, last, length }: Burst & { length: number }): Citation {
  return {
    provenance: last,
    note: `${minion.id} signed in ${length} times in ${formatDuration((last.at - first.at) / SECOND)}`,
  };
}

const spanOf = ({ first, last }: Burst): Occurrence["span"] => ({ from: first.at, to: last.at });

function fleetStorm(minions: Minion[]): Occurrence[] {
  // `salt-call` signs in for each run, and a minion that is turned away tries again: neither is a storm.
  const repeaters = minions.flatMap((minion) => {
    const burst =
      minion.usesSaltCall || minion.activity.has(REFUSALS)
        ? undefined
        : (burstOf(minion, 3, 100 * SECOND) ?? burstOf(minion, 5, 10 * MINUTE));
    return burst ? [{ minion, burst }] : [];
  });
  const middle = repeaters.map(({ burst }) => burst.first.at).sort((a, b) => a - b)[repeaters.length >> 1] ?? 0;
  const together = repeaters.filter(({ burst }) => Math.abs(burst.first.at - middle) < 15 * MINUTE);
  if (together.length < FEWEST_MINIONS || (together.length * 2 < minions.length && together.length < MANY_MINIONS))
    return [];
  return together.map(({ minion, burst }) => {
    const citation = citationOf(minion, burst);
    const advise = (): Advice => ({
      title: `${count(together.length, "minion")} sign in again and again`,
      why: "One round is normal after a master restart or a key rotation. Repeated rounds mean that the master keeps rotating its key, or cannot keep up.",
      evidence: [citation],
      check: [masterLog("restarts, or keys being deleted")],
      fix: [
        {
          note: "stop what restarts the master or deletes keys; raise worker_threads, and the minions' random_reauth_delay and auth_timeout",
        },
      ],
    });
    return {
      rule: { ...authStorm, scope: "fleet" },
      subject: "*",
      minion: minion.id,
      confidence: "medium",
      citation,
      span: spanOf(burst),
      advise,
    };
  });
}

export const authStorm: SurveyRule = {
  code: "auth-storm",
  severity: "warning",
  scope: "minion",
  summary: "A minion, or the fleet, authenticates again and again.",
  meaning:
    "Each authentication costs the master an RSA operation, so a loop can starve it of time for jobs. One sign-in is normal: after a start, for each `salt-call`, and for the whole fleet when the master restarts or rotates its key.",
  detection:
    "One minion signs in ten times in ten seconds. Or at least five minions and half the fleet, or any fifty, each sign in three times in 100 seconds or five times in ten minutes.",
  remedy:
    "For one minion, look for a crash loop, a second process or a `salt-call` in a loop. For the fleet, find what restarts the master or deletes keys.",
  survey({ facts }) {
    const fleet = fleetStorm(facts.minions);
    const inFleetStorm = new Set(fleet.map((occurrence) => occurrence.minion));
    const single = facts.minions.flatMap((minion): Occurrence[] => {
      const burst = inFleetStorm.has(minion.id) ? undefined : burstOf(minion, 10, 10 * SECOND);
      if (!burst) return [];
      const citation = citationOf(minion, burst);
      const advise = (): Advice => ({
        title: `${minion.id} signs in again and again (${count(minion.signIns?.count ?? 0, "time")} in all)`,
        why: "Each sign-in costs the master an RSA operation, and a loop can starve it.",
        evidence: [...cite(burst.first, "its fastest burst of sign-ins begins here"), citation],
        check: [
          minionLog("why it reconnects"),
          { minion: "pgrep -af salt-", windows: "Get-Process salt*", note: "a second minion, or salt-call in a loop?" },
        ],
        fix: [{ note: "stop salt-minion on that host until the cause is found" }],
      });
      return [
        {
          rule: authStorm,
          subject: minion.id,
          minion: minion.id,
          confidence: "high",
          citation,
          span: spanOf(burst),
          advise,
        },
      ];
    });
    return [...fleet, ...single];
  },
};
