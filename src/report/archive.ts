import type { Facts } from "../correlate/facts.js";
import { LIFE } from "../correlate/history.js";
import type { Job } from "../correlate/job.js";
import { noCounts, type StatusCounts } from "../correlate/minion.js";
import type { Diagnosis } from "../diagnose/diagnose.js";
import type { Advice, Strike } from "../diagnose/rule.js";
import { groupBy } from "../salt/values.js";
import { findingId, leadingStrike } from "./findings.js";

const MOST_STRIKES = 20_000;

/** Made apart from the strike, so that the closures hold on to nothing of the diagnosis. */
function frozen(
  facts: Facts,
  advice: Advice,
  silent: string | undefined,
  at: number,
): Pick<Strike, "advise" | "hasRecovered"> {
  const history = silent === undefined ? undefined : facts.findMinion(silent)?.history;
  return { advise: () => advice, hasRecovered: history && (() => (history.lastUpTo(LIFE)?.at ?? 0) > at) };
}

/** What remains of jobs that are no longer kept: counts, and one strike for each finding and minion. */
export class Archive {
  jobs = 0;
  readonly outcomes: StatusCounts = noCounts();
  readonly troubledJobs = { silent: 0, failed: 0 };
  private readonly kept = new Map<string, Strike>();

  get strikes(): Strike[] {
    return [...this.kept.values()];
  }

  /** Drops jobs. Without a diagnosis, they must be ones whose every outcome has been folded. */
  retire(facts: Facts, jobs: Job[], diagnosis?: Diagnosis): void {
    const retired = new Set<Job | undefined>(jobs);
    const strikes = diagnosis?.strikes.filter(({ job }) => retired.has(job)) ?? [];
    for (const [key, group] of groupBy(strikes, (strike) => `${findingId(strike)} ${strike.minion}`))
      this.keep(facts, key, group);
    for (const job of jobs) {
      const standings = [...(diagnosis?.standings.get(job) ?? [])].map(([minion, { status }]) => ({ minion, status }));
      const returns = job.ledger
        .entries()
        .flatMap(({ minion, reply }) =>
          reply === "succeeded" || reply === "failed" || reply === "returned"
            ? [{ minion: facts.minionAt(minion), status: reply }]
            : [],
        );
      const rows = [...standings, ...returns];
      for (const { minion, status } of rows) {
        minion.folded[status]++;
        this.outcomes[status]++;
      }
      for (const status of ["silent", "failed"] as const)
        if (rows.some((row) => row.status === status)) this.troubledJobs[status]++;
      this.outcomes.succeeded += job.folded?.succeeded ?? 0;
      this.outcomes.returned += job.folded?.returned ?? 0;
      if (!job.isProbe) this.jobs++;
      facts.forget(job);
    }
  }

  private keep(facts: Facts, key: string, group: Strike[]): void {
    const earlier = this.kept.get(key);
    const { rule, subject, minion, confidence, failure, advise, hasRecovered } = leadingStrike(group);
    const { citation } = group.at(-1) as Strike;
    const past = {
      count: (earlier?.past?.count ?? 0) + group.length,
      first: earlier?.past?.first ?? (group[0] as Strike).citation.mark,
    };
    const silent = hasRecovered && !failure ? minion : undefined;
    this.kept.delete(key);
    this.kept.set(key, {
      rule,
      subject,
      minion,
      confidence,
      failure,
      citation,
      past,
      ...frozen(facts, advise(), silent, citation.mark.at),
    });
    if (this.kept.size > MOST_STRIKES) this.kept.delete(this.kept.keys().next().value as string);
  }
}
