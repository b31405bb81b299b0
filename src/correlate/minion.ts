import type { KeyState, Mark } from "../input/observation.js";
import { History, type Kinds, kindsOf } from "./history.js";
import type { SignIns } from "./sign-ins.js";

export const STATUSES = ["succeeded", "failed", "returned", "running", "pending", "silent"] as const;
export type Status = (typeof STATUSES)[number];
export type StatusCounts = Record<Status, number>;
export const noCounts = (): StatusCounts => ({
  succeeded: 0,
  failed: 0,
  returned: 0,
  running: 0,
  pending: 0,
  silent: 0,
});

export class Minion {
  readonly history = new History();
  /** Its outcomes in jobs whose rows are no longer kept. */
  readonly folded = noCounts();
  lastFoldedAt = 0;
  /** Times that a diagnosis will ask about, around which its history is never thinned. */
  anchors: number[] = [];
  starts = 0;
  startTwins = 0;
  refreshes = 0;
  /** A log may hold each authentication both as an event and in words, so the two are counted apart. */
  busSignIns: SignIns | undefined;
  loggedSignIns: SignIns | undefined;
  /** It runs jobs by itself, and signs in for each `salt-call`. */
  usesSaltCall = false;
  /** What the master's records say now, which may differ from the time of a job. */
  keyRecords: Map<KeyState, Mark> | undefined;
  cacheRecord: { holdsData: boolean; mark: Mark } | undefined;

  constructor(
    readonly id: string,
    readonly index: number,
  ) {}

  /** The legacy twin of a start comes up to 5 s late, so it counts only where there is nothing else. */
  get startKinds(): Kinds {
    return kindsOf(this.starts > 0 ? "start" : "start-twin");
  }

  get signIns(): SignIns | undefined {
    return (this.loggedSignIns?.count ?? 0) > (this.busSignIns?.count ?? 0) ? this.loggedSignIns : this.busSignIns;
  }
}
