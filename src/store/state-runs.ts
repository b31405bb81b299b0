import type { Provenance, Timing } from "../input/observation.js";
import type { ReturnResult } from "../salt/returns.js";
import type { Mask } from "../salt/secrets.js";
import { type ChangedState, type NamedState, nameState, type StateCall, stateCallOf } from "../salt/state-changes.js";
import type { StateCounts } from "../salt/states.js";
import { compareText } from "../salt/values.js";
import { timingCode } from "./activity.js";
import type { Plan } from "./plan.js";

/** One minion's return of one state run. It needs nothing of the unchanged states but their counts. */
export interface StateRun extends Pick<Provenance, "at" | "timing" | "place"> {
  minion: number;
  /** The job's key, which is its jid where it has one. */
  job: string;
  fun: string | undefined;
  /** Undefined where this account of the return does not show them. */
  args: unknown;
  user: string | undefined;
  outcome: ReturnResult["outcome"];
  /** All zero for a run that did not compile, or whose states the input lacks. */
  counts: StateCounts;
  changed: ChangedState[];
  /** It was trimmed or cut short, so more may have changed. */
  isPartial: boolean;
  /** The minion's own event, as opposed to a copy of it. */
  isDirect: boolean;
}

interface Shared {
  serial: number;
  weight: number;
}

export interface RunCall extends StateCall, Pick<StateRun, "fun" | "user"> {
  showsArgs: boolean;
}

/** All of a run but who, when and where. A fleet's runs have few different ones, so each is held once. */
export interface RunResult extends Pick<StateRun, "outcome" | "counts" | "isPartial" | "isDirect"> {
  call: RunCall;
  states: NamedState[];
  timing: Timing;
}

export interface KeptRun extends Pick<StateRun, "job" | "at" | "place"> {
  result: RunResult;
}

type SharedResult = RunResult & Shared & { call: Shared; states: Shared[] };

/** One minion's runs, as lists of equal length. */
interface Columns {
  job: string[];
  at: number[];
  place: number[];
  result: SharedResult[];
}

/** A weight of one is a run's row, or about as many bytes of anything else. */
const BYTES_PER_ROW = 40;
const ROWS_PER_OBJECT = 6;
/** Past this many, the table by which equal parts are found starts afresh. That costs sharing, and no fact. */
const MOST_SHARED = 50_000;

/** Of two accounts of one run, the whole one stands, then the minion's own, then the worse news, then the earlier. */
function compareAccounts(a: KeptRun, b: KeptRun): number {
  const rank = ({ result: { isPartial, isDirect, outcome, timing, call } }: KeptRun): number =>
    32 * Number(!isPartial) +
    16 * Number(isDirect) +
    4 * timingCode(timing) +
    2 * Number(call.showsArgs) +
    Number(outcome === "failed");
  return rank(b) - rank(a) || a.at - b.at || b.result.states.length - a.result.states.length;
}

/** The state runs of each minion, with the states that changed. It is kept apart from the jobs, and outlives them. */
export class StateRuns {
  /** An endless input has dropped the runs up to this time. */
  droppedUpTo: number | undefined;
  private readonly columns = new Map<number, Columns>();
  private readonly shared = new Map<string, Shared>();
  private serials = 0;
  private weight = 0;

  constructor(private readonly plan: Plan) {}

  /** `mask` is the job's. It is used only for a state that this call has not shown before. */
  add(run: StateRun, mask: Mask): void {
    const { fun, args, user, outcome, counts, isPartial, isDirect, timing } = run;
    // The arguments decide what is masked. Where they are not shown, the job may know of secrets all the same.
    const call = this.share(JSON.stringify([fun, user, args ?? run.job]), () => ({
      ...stateCallOf(fun, args),
      fun,
      user,
      showsArgs: args !== undefined,
    }));
    const states = run.changed.map((state) =>
      this.share(`${call.serial} ${JSON.stringify(state)}`, () => nameState(state, mask)),
    );
    const traits = [call.serial, outcome, isPartial, isDirect, timing, Object.values(counts)];
    const result = this.share([traits, states.map(({ serial }) => serial)].join(), () => ({
      call,
      states,
      outcome,
      counts: { ...counts },
      isPartial,
      isDirect,
      timing,
    }));
    const columns = this.columns.get(run.minion) ?? { job: [], at: [], place: [], result: [] };
    this.columns.set(run.minion, columns);
    columns.job.push(run.job);
    columns.at.push(run.at);
    columns.place.push(run.place);
    columns.result.push(result);
    this.weight++;
    while (this.plan.isEndless && this.weight > this.plan.thresholds.outcomes / 4) this.dropOldest();
  }

  /** In the order of time, and each once, however many sources told of it. */
  of(minion: number): KeptRun[] {
    const columns = this.columns.get(minion);
    const best = new Map<string, KeptRun>();
    columns?.result.forEach((result, row) => {
      const run = {
        job: columns.job[row] as string,
        at: columns.at[row] as number,
        place: columns.place[row] as number,
        result,
      };
      const known = best.get(run.job);
      if (!known || compareAccounts(run, known) < 0) best.set(run.job, run);
    });
    return [...best.values()].sort(
      (a, b) => a.at - b.at || (a.result.timing === "guess" ? a.place - b.place : compareText(a.job, b.job)),
    );
  }

  private share<T extends object>(key: string, make: () => T): T & Shared {
    const known = this.shared.get(key);
    if (known) return known as T & Shared;
    if (this.shared.size >= MOST_SHARED) this.shared.clear();
    const weight = ROWS_PER_OBJECT + (2 * key.length) / BYTES_PER_ROW;
    const made = Object.assign(make(), { serial: ++this.serials, weight });
    this.shared.set(key, made);
    this.weight += weight;
    return made;
  }

  /** Drops a quarter of the runs, and weighs the rest anew. */
  private dropOldest(): void {
    const times = Float64Array.from([...this.columns.values()].flatMap(({ at }) => at)).sort();
    const upTo = times[times.length >> 2] as number;
    this.droppedUpTo = Math.max(upTo, this.droppedUpTo ?? upTo);
    this.shared.clear();
    this.weight = 0;
    const results = new Set<SharedResult>();
    for (const [minion, { job, at, place, result }] of this.columns) {
      const isKept = (_: unknown, row: number): boolean => (at[row] as number) > upTo;
      const kept = {
        job: job.filter(isKept),
        at: at.filter(isKept),
        place: place.filter(isKept),
        result: result.filter(isKept),
      };
      this.columns.set(minion, kept);
      this.weight += kept.at.length;
      for (const each of kept.result) results.add(each);
    }
    for (const { weight } of new Set([...results].flatMap((each): Shared[] => [each, each.call, ...each.states])))
      this.weight += weight;
  }
}
