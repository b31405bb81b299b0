import type { Facts } from "../correlate/facts.js";
import type { Job } from "../correlate/job.js";
import type { Entry } from "../correlate/ledger.js";
import type { Mark } from "../input/observation.js";
import { isPlainData, readsCache } from "../salt/targets.js";
import { addTo } from "../salt/values.js";
import type { CacheEvidence } from "./cache-evidence.js";
import { type Probing, probingOf } from "./probing.js";

export interface DiagnosisOptions {
  /** How long a minion with no sign of life may take, in place of ten times its slowest peer. */
  timeout?: number;
  saltVersion?: string;
}

/** The listener's own run is on the bus too, and never returns. */
const isListener = (job: Job): boolean => job.fun === "runner.state.event" && job.result?.verdict.outcome !== "failed";

/** One look at the facts: the jobs in order, and answers that several rules would otherwise work out again. */
export class Inquiry {
  readonly jobs: Job[];
  readonly version: string | undefined;
  /** Jobs whose whole list the master drew from its cache. */
  readonly cacheListings: { job: Job; isPlain: boolean }[];
  readonly cacheEvidence = new Map<string, CacheEvidence>();
  readonly generalized = new Map<string, string>();
  private readonly probings = new Map<Job, Probing>();
  private readonly kills = new Map<string, Mark>();
  private readonly notable = new Map<Job, Entry[]>();
  private reruns: Map<string, Job[]> | undefined;

  constructor(
    readonly facts: Facts,
    readonly options: DiagnosisOptions,
  ) {
    this.jobs = [...facts.jobs.values()].filter((job) => !job.isProbe && !isListener(job));
    this.jobs.sort((a, b) => a.start.at - b.start.at || a.start.place - b.start.place);
    this.version = options.saltVersion ?? facts.version?.text;
    this.cacheListings = this.jobs.flatMap((job) =>
      job.target && readsCache(job.target) ? [{ job, isPlain: isPlainData(job.target) }] : [],
    );
    for (const job of this.jobs) {
      for (const [minion, { killed }] of job.fun?.startsWith("saltutil.") ? (job.details ?? []) : []) {
        for (const jid of killed ?? []) this.kills.set(`${minion} ${jid}`, job.ledger.get(minion) as Entry);
      }
    }
  }

  probingOf(job: Job): Probing {
    let probing = this.probings.get(job);
    if (!probing) {
      probing = probingOf(job);
      this.probings.set(job, probing);
    }
    return probing;
  }

  /** The job's rows, less those of minions that were listed and succeeded in time with nothing else to tell. */
  notableEntries(job: Job): Entry[] {
    let entries = this.notable.get(job);
    if (!entries) {
      const lateAfter = this.probingOf(job).gaveUp?.at ?? Number.POSITIVE_INFINITY;
      entries = job.ledger.entries().filter(({ minion, reply, isListed, at }) => {
        const detail = job.details?.get(minion);
        return (
          reply === "none" || reply === "failed" || !isListed || at > lateAfter || detail?.duplicate || detail?.gaveUp
        );
      });
      this.notable.set(job, entries);
    }
    return entries;
  }

  /**
   * The names in a list target that have no accepted key. Printed output treats such a name like a silent minion,
   * so there only the master's keys can tell.
   */
  strangersIn(job: Job): string[] {
    const { facts } = this;
    const isKeyless = (id: string): boolean =>
      facts.allKeys !== undefined && job.form === "terminal" && !facts.findMinion(id)?.keyRecords;
    const names = job.missing ? [...job.missing] : (job.target?.names ?? []).filter(isKeyless);
    return names.filter((id) => {
      const index = facts.findMinion(id)?.index ?? -1;
      return !job.hasReturned(index) && !(job.missing && job.lists(index));
    });
  }

  killOf(job: Job, minion: number): Mark | undefined {
    return this.kills.size === 0 ? undefined : this.kills.get(`${minion} ${job.jid}`);
  }

  /** Whether the source would show a minion's refreshes, starts and beacons, so that their absence means something. */
  showsLife(job: Job): boolean {
    if (job.form === "json-lines" || job.form === "master-log") return this.facts.hasOtherEvents;
    return job.form !== "terminal" && job.form !== "job-cache" && job.form !== "minion-log";
  }

  /** A capture of nothing but publishes was filtered, and its lack of returns is no minion's fault. */
  showsReturns(job: Job): boolean {
    if (job.form === "terminal" || job.form === "minion-log") return false;
    return (
      job.answered > 0 ||
      job.form === "job-cache" ||
      this.facts.hasReturnEvents ||
      (this.facts.hasOtherEvents && job.form !== "json-lines")
    );
  }

  /** A later run of the same thing that worked on the minion. */
  laterSuccess(job: Job, minion: number): Job | undefined {
    const keyOf = ({ fun, sls, argsHash }: Job): string =>
      /^state\.(apply|sls|highstate)$/.test(fun ?? "") ? `state ${sls}` : `${fun} ${argsHash}`;
    if (!this.reruns) {
      this.reruns = new Map();
      for (const each of this.jobs) addTo(this.reruns, keyOf(each), each);
    }
    const later = (job.fun === undefined ? [] : (this.reruns.get(keyOf(job)) ?? []))
      .slice(-100)
      .filter((each) => each.start.at > job.start.at);
    return later.findLast(
      (each) => each.hasReturned(minion) && (each.ledger.get(minion)?.reply ?? "succeeded") === "succeeded",
    );
  }
}
