import { type Form, type FormTraits, traitsOf } from "../input/forms.js";
import type { Provenance } from "../input/observation.js";
import type { Disruption } from "../salt/disruption.js";
import type { Target } from "../salt/targets.js";
import type { BatchPart, Detail, Listing, LoggedStep, PrintedPart, ProbePart, RunnerPart } from "./job-parts.js";
import type { ReplyTable, Row } from "./reply-table.js";

export type JobOrigin = "publish" | "schedule" | "salt-call" | "salt-ssh" | "unknown";

/** What was called, beyond the function's name. */
export interface Call {
  sls: string | undefined;
  /** The hash of the ID that `state.sls_id` was given, which may be a command with a secret in it. */
  onlyState?: number;
  /** Equal for equal arguments, which are themselves kept only on request. */
  hash: number;
  /** The keyword arguments that a suggested command must repeat. */
  keywords: readonly string[];
  /** A state run's `test=`, `queue=` and `concurrent=`. */
  isDryRun?: boolean;
  isQueued?: boolean;
  isConcurrent?: boolean;
  /** For a highstate that can be compared with others: the keywords that they must share. */
  highstate?: string;
  disruption?: Disruption;
  /** The top-level keys of the pillar that it was given. */
  pillarKeys?: string[];
  /** Its returns can show which release a minion runs. */
  showsRelease: boolean;
  /** Its returns hold pillar, whose secrets an error elsewhere may repeat. */
  showsSecrets: boolean;
  args?: unknown;
}

/**
 * Everything recorded under one jid. Whether that is a probe, a runner or a batch may come out only in a later event,
 * so those are parts that a job gains, and not classes of their own.
 */
export class Job {
  origin: JobOrigin = "unknown";
  /** The form that showed it best. */
  form: Form | undefined;
  fun: string | undefined;
  call: Call | undefined;
  user: string | undefined;
  target: Target | undefined;
  /** The nodegroup that was typed, which goes out as a compound. */
  nodegroup: string | undefined;
  publish: Provenance | undefined;
  listing: Listing | undefined;
  isRelayed = false;
  /** Some return lacks the `cmd` that a minion sends, so a syndic or salt-ssh passed it on. */
  hasIndirectReturns = false;

  details: Map<number, Detail> | undefined;
  /** By minion. A scheduled run has only one, and most jobs are such, so it is spared the array. */
  private cleanSls: string | string[] | undefined;
  hasProgress = false;
  /** The first reply of each minion to any job with this target. */
  targetAnswers: ReplyTable | undefined;
  probes: Job[] = [];
  logged: LoggedStep[] | undefined;

  probe: ProbePart | undefined;
  runner: RunnerPart | undefined;
  batch: BatchPart | undefined;
  printed: PrintedPart | undefined;

  /** The latest mention. */
  lastAt: number;

  constructor(
    readonly key: string,
    readonly jid: string | undefined,
    readonly serial: number,
    /** The earliest mention. */
    public first: Provenance,
    public replies: ReplyTable,
  ) {
    this.lastAt = first.at;
  }

  get kind(): "minion" | RunnerPart["family"] {
    return this.runner?.family ?? "minion";
  }

  get sls(): string | undefined {
    return this.call?.sls;
  }

  /** What the input can show of this job. */
  get shows(): FormTraits {
    return traitsOf(this.form);
  }

  get start(): Provenance {
    return this.publish ?? this.listing?.provenance ?? this.first;
  }

  /** Whether `start` is the job's real beginning, and not just the first that the capture heard of it. */
  get hasStart(): boolean {
    return this.publish !== undefined || this.listing?.provenance !== undefined;
  }

  /** The latest mention of it or of a probe about it. */
  get endAt(): number {
    return this.probes.reduce((latest, probe) => Math.max(latest, probe.lastAt), this.lastAt);
  }

  /** A scheduled run that went well, and of which nothing else was heard. Most jobs of a fleet's day are such. */
  get isQuietRun(): boolean {
    const isAlone = !this.hasStart && !this.listing && !this.target && this.probes.length === 0;
    const hasParts = this.runner ?? this.batch ?? this.printed ?? this.logged ?? this.hasProgress;
    if (this.origin !== "schedule" || this.size !== 1 || !isAlone || hasParts) return false;
    const minion = this.replies.anyMinion;
    const detail = this.details?.get(minion);
    return (
      this.replies.replyOf(minion) === "succeeded" &&
      !(detail?.duplicate ?? detail?.killed ?? detail?.result?.isTrimmed)
    );
  }

  get isListWhole(): boolean {
    return this.listing?.isWhole === true;
  }

  /** The command's closing line about a failure, unless other inputs have since shown how each return went. */
  get unplacedError(): Provenance | undefined {
    const errorExit = this.printed?.errorExit;
    const isOpen = errorExit && (this.answered === 0 || this.replies.count("returned") > 0);
    return isOpen ? errorExit : undefined;
  }

  get lastReturn(): Row | undefined {
    return this.replies.latest;
  }

  get size(): number {
    return this.replies.size;
  }

  get answered(): number {
    return this.replies.answered;
  }

  startFor(minion: number): Provenance {
    return this.details?.get(minion)?.published ?? this.start;
  }

  /** Whether the master listed it. Without the whole list, any mention of it under this job must do. */
  lists(minion: number): boolean {
    return this.isListWhole ? this.replies.isListed(minion) : this.replies.has(minion);
  }

  hasReturned(minion: number): boolean {
    return this.replies.replyOf(minion) !== "none";
  }

  /** The SLS files that its return shows to have run on the minion with no failed state. */
  cleanSlsOf(minion: number): string[] {
    const list = Array.isArray(this.cleanSls) ? this.cleanSls[minion] : this.size === 1 && this.cleanSls;
    return list ? list.split(",") : [];
  }

  /** `list` has the names of those SLS files, joined by commas. */
  setCleanSls(minion: number, list: string): void {
    if (this.origin === "schedule" && this.size === 1) this.cleanSls = list;
    else {
      if (!Array.isArray(this.cleanSls)) this.cleanSls = [];
      this.cleanSls[minion] = list;
    }
  }

  detailOf(minion: number): Detail {
    this.details ??= new Map();
    let detail = this.details.get(minion);
    if (!detail) {
      detail = {};
      this.details.set(minion, detail);
    }
    return detail;
  }
}
