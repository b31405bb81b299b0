import type { Provenance } from "../../input/observation.js";
import { reasonByRule } from "../../salt/reasons/match.js";
import { MINUTE } from "../../salt/time.js";
import type { Episode } from "../../store/messages.js";
import type { Advice } from "../advice.js";
import type { RuleContext } from "../context.js";
import { keyChangeOf } from "../master/key-change.js";
import { overloadsOf } from "../master/overload.js";
import { quietEpisodesOf } from "../master/quiet-bus.js";
import { restartsOf } from "../master/restarts.js";
import type { MasterTrouble } from "../master/trouble.js";
import { count } from "../phrases.js";
import { adviceOfReason } from "../reason-advice.js";
import type { Occurrence, Rule, Severity } from "../rule.js";
import type { Silence } from "../silence.js";
import { returnLost } from "./return-lost.js";

export const masterFault: Rule = {
  code: "master-fault",
  severity: "error",
  scope: "fleet",
  summary: "The master restarted, could not keep up, changed its key, or its bus fell quiet.",
  meaning:
    "However many minions show its symptoms, it is one finding, and they get none of their own. The reason says which fault it was. Where a restart or an overload cost returns, that one finding has the code `return-lost`. A restart that cost nothing is `info`, and a quiet spell a warning.",
  detection:
    "A restart: the master's log has a stop and the bus goes on, a waiting command's probe is refused, or two thirds of the minions sign in again or reconnect, with no start of their own and no key rotation. An overload: many minions send one return again, or commands on the master time out. A changed key: silent minions sign in again and again and send nothing else, or a log says so. A quiet bus: no event for a minute and three periods of the presence events, or of two minions' beacons or schedules.",
  remedy: "Follow the reason, on the master. Then see which jobs of that time must be run again.",
};

/** What logs and commands say while the master is in each kind of trouble. */
const TIMEOUTS = ["request-timeout", "master-unreachable", "sign-in-failed", "return-dropped", "master-not-responding"];
const SYMPTOMS: Record<MasterTrouble["reason"], string[]> = {
  "master-restarted": [...TIMEOUTS, "master-down", "not-permitted", "connection-stale"],
  "master-not-responding": [...TIMEOUTS, "return-repeated", "job-arrived-twice"],
  "master-key-changed": ["master-key-changed", "sign-in-failed"],
  "bus-quiet": TIMEOUTS,
};
/** The findings that only follow from each. One round of sign-ins is no storm, so a storm is more than a restart. */
const FOLLOWING: Record<MasterTrouble["reason"], string[]> = {
  "master-restarted": ["duplicate-return", "late-return", "publish-refused"],
  "master-not-responding": ["duplicate-return", "late-return", "auth-storm"],
  "master-key-changed": ["auth-storm"],
  "bus-quiet": ["late-return", "schedule-stopped"],
};
const LOG_SLACK = 2 * MINUTE;

const isDuring = ({ from, to }: MasterTrouble, first: Provenance, last = first, slack = 0): boolean =>
  first.at <= to + slack && last.at >= from - slack;

/** Finds the master's faults, and takes from the minions the blame for what follows from them. */
export class MasterFaults {
  private readonly troubles: MasterTrouble[];
  private readonly silenced = new Map<MasterTrouble["reason"], { minions: Set<string>; rule: Rule }>();
  private readonly costly = new Set<MasterTrouble>();

  constructor(
    private readonly context: RuleContext,
    silences: Silence[],
  ) {
    const all = [
      ...keyChangeOf(context, silences),
      ...restartsOf(context),
      ...overloadsOf(context),
      ...quietEpisodesOf(context),
    ];
    // A new key comes with a restart, and a restart or an overload with a quiet episode.
    this.troubles = all.filter((trouble, at) =>
      all
        .slice(0, at)
        .every((deeper) => deeper.reason === trouble.reason || deeper.from > trouble.to || deeper.to < trouble.from),
    );
  }

  /** The occurrence of a silence, as the master's if it is one. */
  blame(silence: Silence, own: Occurrence): Occurrence {
    const trouble = this.troubles.find((each) => each.explains(silence));
    if (!trouble) return own;
    const isLoss = trouble.reason === "master-restarted" || trouble.reason === "master-not-responding";
    const silenced = this.silenced.get(trouble.reason) ?? {
      minions: new Set(),
      rule: isLoss ? { ...returnLost, scope: "fleet" } : masterFault,
    };
    this.silenced.set(trouble.reason, silenced);
    silenced.minions.add(silence.minion.id);
    this.costly.add(trouble);
    const advise = (): Advice => {
      const advice = this.adviceOf(trouble);
      const lost = isLoss ? `no return came from ${count(silenced.minions.size, "minion")}: ` : "";
      return { ...advice, title: lost + advice.title, evidence: [...advice.evidence, own.citation] };
    };
    const { rule } = silenced;
    return {
      ...own,
      ...this.commonOf(trouble),
      rule,
      outcome: { status: "silent", cause: rule.code },
      advise,
      logsMayExplain: false,
    };
  }

  /** Drops what only follows from the master's faults, and adds the faults that no silence tells of. */
  absorb(occurrences: Occurrence[], used: Set<Episode>): Occurrence[] {
    if (this.troubles.length === 0) return occurrences;
    const felt = new Set<MasterTrouble>();
    const isFelt = (trouble: MasterTrouble | undefined): boolean => trouble !== undefined && Boolean(felt.add(trouble));
    const kept = occurrences.filter(
      ({ rule, citation }) =>
        !isFelt(
          this.troubles.find(
            (each) => FOLLOWING[each.reason].includes(rule.code) && isDuring(each, citation.provenance),
          ),
        ),
    );
    for (const episode of this.context.facts.messages.episodes) {
      const { reason, provenance } = episode.message;
      const trouble = this.troubles.find(
        (each) =>
          SYMPTOMS[each.reason].includes(reason?.name ?? "") &&
          (provenance.timing === "guess" ||
            reason?.name === "master-key-changed" ||
            isDuring(each, provenance, episode.last, LOG_SLACK)),
      );
      if (trouble) used.add(episode);
      if (reason?.name !== "master-down") isFelt(trouble);
    }
    const own = this.troubles.flatMap((trouble): Occurrence[] => {
      if (this.costly.has(trouble)) return [];
      const harmless: Severity = felt.has(trouble) ? "warning" : "info";
      const severity =
        trouble.reason === "master-restarted" ? harmless : trouble.reason === "bus-quiet" ? "warning" : "error";
      const advise = (): Advice => this.adviceOf(trouble);
      const recovery = trouble.isOver ? { by: "already" as const, at: trouble.to } : undefined;
      const [citation] = trouble.evidence;
      const span = { from: trouble.from, to: trouble.to };
      return [{ ...this.commonOf(trouble), rule: { ...masterFault, severity }, citation, span, recovery, advise }];
    });
    return [...kept, ...own];
  }

  private commonOf({ reason, confidence }: MasterTrouble): Pick<Occurrence, "subject" | "reason" | "confidence"> {
    return { subject: `(${reason})`, reason: reasonByRule(reason), confidence };
  }

  private adviceOf({ reason, title, evidence }: MasterTrouble): Advice {
    return {
      ...adviceOfReason(reasonByRule(reason), "workers-busy"),
      title,
      evidence,
    };
  }
}
