import type { JoinedFacts } from "../correlate/joins.js";
import type { LogOwners } from "../correlate/log-owners.js";
import type { Provenance } from "../input/observation.js";
import { runsStates } from "../salt/functions.js";
import { listsUncachedMinions, parseVersion } from "../salt/versions.js";
import type { Activity } from "../store/activity.js";
import type { FactsView } from "../store/facts.js";
import type { Job } from "../store/job.js";
import type { Minion } from "../store/minion.js";
import type { Row } from "../store/reply-table.js";
import { PastedText } from "./advice/pasted-text.js";
import { CacheListings } from "./cache-evidence.js";
import { Masters } from "./masters.js";
import { SlsFiles } from "./places/sls-files.js";
import { Tree } from "./places/tree.js";
import { type Probing, probingOf, UNPROBED } from "./probing.js";
import { Reactors } from "./reactors/chain.js";
import { KnownReleases } from "./releases.js";
import { Reruns } from "./reruns.js";
import { RuleErrors } from "./rule-errors.js";
import { type Schedule, schedulesOf } from "./schedules.js";
import { Timeouts } from "./timeouts.js";

export interface DiagnosisOptions {
  /** How long a minion with no sign of life may take, in place of ten times its slowest peer. */
  timeout?: number;
  saltVersion?: string;
}

/** The listener's own run is on the bus too, and never returns. */
const isListener = ({ fun, runner }: Job): boolean =>
  fun === "runner.state.event" && runner?.returned?.result.outcome !== "failed";

/** What rules are given: the facts, the jobs in order, and answers that several rules would otherwise work out again. */
export class RuleContext {
  readonly facts: FactsView;
  readonly logOwners: LogOwners;
  readonly jobs: Job[];
  /** The jobs but for quiet scheduled runs, in which no rule could find anything. */
  readonly eventful: Job[];
  readonly releases: KnownReleases;
  /** The master's release. */
  readonly version: string | undefined;
  readonly isSince3008: boolean;
  readonly cacheListings: CacheListings;
  readonly reruns: Reruns;
  readonly masters = new Masters(this);
  readonly timeouts = new Timeouts(this);
  readonly ruleErrors = new RuleErrors();
  /** Error messages without what differs between hosts, by the message as it came. */
  readonly generalized = new Map<string, string>();
  /** The digest of each fingerprint. */
  readonly digests = new Map<string, string>();
  private readonly probings = new Map<Job, Probing>();
  private readonly successes = new Map<Job, { count: number; place: number } | undefined>();
  private readonly activities: (Activity | undefined)[];
  private knownFiles: SlsFiles | undefined;
  private knownText: PastedText | undefined;
  private knownReactors: Reactors | undefined;
  private knownTree: Tree | undefined;
  private knownSchedules: Schedule[] | undefined;
  private knownToHideRefreshes: boolean | undefined;
  private readonly kills = new Map<string, Provenance>();

  constructor(
    { facts, logOwners }: JoinedFacts,
    readonly options: DiagnosisOptions,
  ) {
    [this.facts, this.logOwners] = [facts, logOwners];
    this.jobs = [...facts.jobs.values()].filter((job) => !job.probe && !isListener(job));
    this.jobs.sort((a, b) => a.start.at - b.start.at || a.start.place - b.start.place);
    this.eventful = this.jobs.filter((job) => !job.isQuietRun);
    this.releases = new KnownReleases(facts, options.saltVersion);
    this.version = this.releases.master?.text;
    this.isSince3008 = facts.hasResources || (parseVersion(this.version)?.[0] ?? 0) >= 3008;
    this.cacheListings = new CacheListings(this.eventful, listsUncachedMinions(this.version));
    this.activities = new Array(facts.minions.length).fill(undefined);
    this.reruns = new Reruns(this.jobs);
    for (const job of this.eventful) {
      for (const [minion, { killed }] of job.details ?? []) {
        for (const jid of killed ?? []) this.kills.set(`${minion} ${jid}`, job.replies.get(minion) as Row);
      }
    }
  }

  get slsFiles(): SlsFiles {
    this.knownFiles ??= new SlsFiles(this.tree);
    return this.knownFiles;
  }

  get pasted(): PastedText {
    this.knownText ??= new PastedText(this.facts.blocks);
    return this.knownText;
  }

  get tree(): Tree {
    this.knownTree ??= new Tree(this.facts);
    return this.knownTree;
  }

  get reactors(): Reactors {
    this.knownReactors ??= new Reactors(this);
    return this.knownReactors;
  }

  /** The runs of each minion's each schedule. */
  get schedules(): Schedule[] {
    this.knownSchedules ??= schedulesOf(this.jobs);
    return this.knownSchedules;
  }

  /** A minion that is down is asked about in every job, so its activity is kept at hand. */
  activityOf(minion: Minion): Activity {
    const activity = this.activities[minion.index] ?? minion.activity;
    this.activities[minion.index] = activity;
    return activity;
  }

  /** On how many minions the job worked, and where the first of them says so. Each of its findings asks. */
  successesIn(job: Job): { count: number; place: number } | undefined {
    if (!this.successes.has(job)) {
      const minions = job.replies.minions((reply) => reply === "succeeded");
      const first = job.replies.get(minions.reduce((least, minion) => Math.min(least, minion), minions[0] ?? -1));
      this.successes.set(job, first && { count: minions.length, place: first.place });
    }
    return this.successes.get(job);
  }

  probingOf(job: Job): Probing {
    if (job.probes.length === 0) return UNPROBED;
    let probing = this.probings.get(job);
    if (!probing) {
      probing = probingOf(job, this.timeouts.forProbe(job));
      this.probings.set(job, probing);
    }
    return probing;
  }

  /**
   * The names in a list target that have no accepted key. Printed output treats such a name like a silent minion,
   * so there only the master's keys can tell.
   */
  strangersIn(job: Job): string[] {
    const { facts } = this;
    const missing = job.listing?.missing;
    const keysTell = facts.allKeys !== undefined && job.shows.witness === "command";
    if (missing ? missing.size === 0 : !keysTell) return [];
    const names = missing ?? job.target?.names?.filter((id) => !facts.findMinion(id)?.keyRecords);
    return [...(names ?? [])].filter((id) => {
      const index = facts.findMinion(id)?.index ?? -1;
      return !job.hasReturned(index) && !(missing && job.replies.isListed(index));
    });
  }

  killOf(job: Job, minion: number): Provenance | undefined {
    return this.kills.size === 0 ? undefined : this.kills.get(`${minion} ${job.jid}`);
  }

  /** Whether the source would show a minion's refreshes, starts and beacons, so that their absence means something. */
  showsLife({ shows: { signsOfLife } }: Job): boolean {
    return signsOfLife === "if-seen" ? this.facts.hasOtherEvents : signsOfLife === "always";
  }

  /** What each master's configuration among the inputs gives this option, if it sets it at all. */
  masterSettings(name: string): unknown[] {
    return this.tree.configs.filter(({ side }) => side === "master").map(({ settings }) => settings.get(name)?.value);
  }

  /**
   * Whether the input would show this minion's requests for pillar, as a bus does by default. A capture that lacks the
   * jobs, or the legacy copies of its starts, may have been filtered or trimmed.
   */
  showsRefreshesOf({ legacyStarts }: Minion): boolean {
    const { hasRefreshes, hasReturnEvents } = this.facts;
    this.knownToHideRefreshes ??=
      !hasRefreshes &&
      (this.masterSettings("minion_data_cache_events").includes(false) ||
        this.jobs.some((job) => runsStates(job.fun) && job.hasStart && job.answered > 0));
    return !this.knownToHideRefreshes && (this.isSince3008 || (legacyStarts > 0 && hasReturnEvents));
  }

  /** A capture of nothing but publishes was filtered, and its lack of returns is no minion's fault. */
  showsReturns({ shows: { returns }, answered }: Job): boolean {
    if (returns === "always" || returns === "never") return returns === "always";
    return answered > 0 || this.facts.hasReturnEvents || (returns === "unless-bare" && this.facts.hasOtherEvents);
  }
}
