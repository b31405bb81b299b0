import type { Provenance } from "../../input/observation.js";
import { exactGlob } from "../../salt/glob.js";
import { reasonByRule } from "../../salt/reasons/match.js";
import type { ReasonMatch } from "../../salt/reasons/reason-match.js";
import { fingerprintOnMinion } from "../../salt/reasons/steps.js";
import { MINUTE } from "../../salt/time.js";
import { LIFE, REFUSALS } from "../../store/activity.js";
import { cite } from "../advice.js";
import { deleteKey } from "../commands.js";
import type { SilenceRule } from "../rule.js";
import type { Silence } from "../silence.js";
import { PRINTED } from "../suspects/silence.js";

export const REFUSED: Record<string, string> = {
  denied: "the master denied its key: another key holds this id",
  pend: "its key waits to be accepted",
  reject: "the master rejected its key",
  refused: "the master refused its key, as it does one that was rejected earlier",
  full: "the master turned it away: max_minions is reached",
};

const REASON_OF_REFUSAL: Partial<Record<string, string>> = {
  denied: "key-denied",
  pend: "key-pending",
  reject: "key-rejected",
  refused: "key-rejected",
};

export const whenToDelete = (kind: string): string =>
  kind === "denied"
    ? "if the host was rebuilt, and its fingerprint is that of the denied key"
    : "once you know that the key was not rejected on purpose";

export function reasonOfRefusal(kind: string | undefined): ReasonMatch | undefined {
  const name = REASON_OF_REFUSAL[kind ?? ""];
  return name === undefined ? undefined : reasonByRule(name, kind ? { refusal: kind } : {});
}

/** `salt-key -a` lists a key as unaccepted, and then says that it has accepted it. */
const wasAcceptedAfter = ({ context, minion }: Silence, listed: Provenance): boolean =>
  context.pasted
    .find(PRINTED, /^Key for minion \S+ accepted/)
    .some(({ text, place }) => place > listed.place && text.split(" ")[3] === minion.id);

/** The authentication that the master turned away, with no sign of life between it and the job. */
export function refusalOf(silence: Silence): (Provenance & { kind: string }) | undefined {
  const { activity } = silence;
  const { keyRecords } = silence.minion;
  if (!keyRecords && !activity.has(REFUSALS)) return undefined;
  const back = silence.signAfter(silence.worked ?? silence.published);
  // If it came back, only a refusal at about the time of the job can be what kept it away.
  const refusal = activity.lastUpTo(REFUSALS, back && Math.min(back.at, silence.published.at + MINUTE));
  if (refusal)
    return (activity.firstAfter(LIFE, refusal.at)?.at ?? Number.POSITIVE_INFINITY) > silence.published.at
      ? refusal
      : undefined;
  const [state, provenance] = [...(keyRecords ?? [])].find(([each]) => each !== "accepted") ?? [];
  // A denied key stays on file long after the host that offered it is mended.
  const isCurrent = state === "denied" ? !activity.lastUpTo(LIFE) : !keyRecords?.has("accepted");
  return provenance && isCurrent && !back && !wasAcceptedAfter(silence, provenance)
    ? { ...provenance, kind: { denied: "denied", pending: "pend" }[state as string] ?? "reject" }
    : undefined;
}

export const keyNotAccepted: SilenceRule = {
  code: "key-not-accepted",
  severity: "error",
  scope: "minion",
  recoversBy: "published-job",
  summary: "The master does not accept the minion's key.",
  meaning:
    "Usually the host was rebuilt and has a new key, while the master still holds the old one under that id and so goes on listing it. It may also be another host claiming the id.",
  detection:
    "The master answered its latest authentication with `denied`, `pend`, `reject` or `full`, and it showed no sign of life between that and the job. With only `salt-key`'s lists to go by, confidence is medium.",
  remedy:
    "Compare the fingerprint on the host with the master's. If the host is the right one, delete the old key, restart the minion, and accept the new key.",
  fits(silence) {
    const refusal = silence.provedUp ? undefined : refusalOf(silence);
    return refusal && (silence.minion.activity.lastUpTo(REFUSALS) ? "high" : "medium");
  },
  reasonOf: (silence) => reasonOfRefusal(refusalOf(silence)?.kind),
  advise(silence) {
    const { minion, story } = silence;
    const refusal = refusalOf(silence);
    const kind = refusal?.kind ?? "denied";
    const glob = exactGlob(minion.id);
    const accept = {
      command: ["salt-key", "-a", glob],
      note: kind === "pend" ? "if the fingerprints agree" : "after salt-minion has been restarted on the host",
    };
    return {
      title: `${minion.id} cannot sign in: ${REFUSED[kind]}`,
      why:
        kind === "denied"
          ? "A rebuilt host has a new key, and the master still lists the id under the old one."
          : "Until the master accepts its key, it gets no jobs.",
      evidence: [
        ...story,
        ...cite(refusal, REFUSED[kind] ?? ""),
        ...cite(minion.keyRecords?.get("denied"), "salt-key lists a denied key for it"),
      ],
      alsoFits: kind === "denied" ? ["offline"] : [],
      check: [
        { command: ["salt-key", "-f", glob], note: "the fingerprints that the master holds" },
        fingerprintOnMinion("key.finger", "its own fingerprint"),
      ],
      fix:
        kind === "full"
          ? [{ note: "raise max_minions on the master" }]
          : [...(kind === "pend" ? [] : deleteKey(minion, whenToDelete(kind))), accept],
    };
  },
};
