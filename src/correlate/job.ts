import type { Form, Mark, MinionStatement } from "../input/observation.js";
import type { StepResult } from "../salt/orchestration.js";
import type { Verdict } from "../salt/returns.js";
import type { Target } from "../salt/targets.js";
import type { Ledger } from "./ledger.js";
import type { Roster } from "./roster.js";

export interface ProgressStep {
  mark: Mark;
  /** From 1. A start event is step 0. */
  step: number;
  state?: string;
}

/** What is known of one minion in one job beyond its reply. Most healthy minions have none. */
export interface Detail {
  verdict?: Verdict;
  /** The quoted line of a return that is worth citing. */
  quote?: string;
  body?: unknown;
  progress?: { last: ProgressStep; of?: number; steps?: ProgressStep[] };
  duplicate?: { mark: Mark; differs: boolean };
  /** Salt itself said that there was no return. */
  gaveUp?: { mark: Mark; how: "no-response" | "not-connected" | "missed-ping" };
  /** The jids that this minion's return says it killed. */
  killed?: string[];
  /** The publish of its own wave, where waves share one jid. */
  published?: Mark;
  log?: Partial<Record<MinionStatement["says"], Mark>>;
}

export interface StepStart {
  mark: Mark;
  name: string;
  type: string;
  target: string | undefined;
}

export type JobOrigin = "publish" | "schedule" | "salt-call" | "salt-ssh" | "unknown";

/** Everything recorded under one jid. A probe is one too, with `isProbe` set. */
export class Job {
  kind: "minion" | "runner" | "wheel" = "minion";
  origin: JobOrigin = "unknown";
  fun: string | undefined;
  sls: string | undefined;
  user: string | undefined;
  /** Equal for equal arguments, which are themselves kept only on request. */
  argsHash = 0;
  args: unknown;
  target: Target | undefined;
  /** The nodegroup that was typed, which goes out as a compound. */
  nodegroup: string | undefined;
  publish: Mark | undefined;
  /** Where the master listed the minions, if it did. */
  list: Mark | undefined;
  isListWhole = false;
  /** The form that showed it best. */
  form: Form | undefined;
  isRelayed = false;
  /** Some return lacks the `cmd` that a minion sends, so a syndic or salt-ssh passed it on. */
  hasIndirectReturns = false;
  missing: Set<string> | undefined;
  waves: { mark: Mark; minions: string[] }[] | undefined;
  /** What the batch events of 3008 say. Between two waves only they show that more is to come. */
  batchPhase: "open" | "complete" | "halted" | undefined;

  details: Map<number, Detail> | undefined;
  lastAt = 0;
  lastReturn: { at: number; place: number; minion: number } | undefined;
  /** The minions whose healthy outcomes are now only counted. */
  folded: { roster: Roster; succeeded: number; returned: number } | undefined;
  isActive = false;
  hasProgress = false;
  /** The first reply of each minion to any job with this target. */
  targetAnswers: Ledger | undefined;

  isProbe = false;
  /** The job that this probe asks about. */
  subject: Job | undefined;
  probes: Job[] = [];
  /** The waiting client lists those that have not returned. Any other probe says nothing by whom it leaves out. */
  asksByList = false;
  /** How many minions replied, and how many of those that a probe asked have been folded. */
  answered = 0;
  foldedQuestions = 0;
  firstRunningAt = Number.POSITIVE_INFINITY;

  /** A runner's or wheel's own outcome. */
  result: { mark: Mark; verdict: Verdict; body?: unknown } | undefined;
  stepStarts: StepStart[] | undefined;
  stepResults: StepResult[] | undefined;
  parentJid: string | undefined;

  errorExit: Mark | undefined;
  matchedNobody = false;
  /** Lines of a minion's log that did not say whose they are. */
  unownedLog: MinionStatement[] | undefined;

  constructor(
    readonly key: string,
    readonly jid: string | undefined,
    readonly serial: number,
    /** The earliest mention. */
    public first: Mark,
    public ledger: Ledger,
  ) {
    this.lastAt = first.at;
  }

  get start(): Mark {
    return this.publish ?? this.list ?? this.first;
  }

  /** Whether `start` is the job's real beginning, and not just the first that the capture heard of it. */
  get hasStart(): boolean {
    return this.publish !== undefined || this.list !== undefined;
  }

  get size(): number {
    return this.ledger.size + (this.folded?.succeeded ?? 0) + (this.folded?.returned ?? 0);
  }

  startFor(minion: number): Mark {
    return this.details?.get(minion)?.published ?? this.start;
  }

  lists(minion: number): boolean {
    return this.ledger.get(minion)?.isListed ?? this.folded?.roster.has(minion) ?? false;
  }

  hasReturned(minion: number): boolean {
    const entry = this.ledger.get(minion);
    return entry ? entry.reply !== "none" : (this.folded?.roster.has(minion) ?? false);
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
