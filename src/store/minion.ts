import type { KeyState, Provenance } from "../input/observation.js";
import { type Activity, type Kinds, kindsOf } from "./activity.js";
import type { ActivityLog } from "./activity-log.js";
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
  /** The time of the latest data target that left it out, and that an endless input has dropped. */
  lostListingAt = Number.NEGATIVE_INFINITY;
  starts = 0;
  legacyStarts = 0;
  refreshes = 0;
  /** A log may hold each authentication both as an event and in words, so the two are counted apart. */
  busSignIns: SignIns | undefined;
  loggedSignIns: SignIns | undefined;
  /** It runs jobs by itself, and signs in for each `salt-call`. */
  usesSaltCall = false;
  /** What the master's records say now, which may differ from the time of a job. */
  keyRecords: Map<KeyState, Provenance> | undefined;
  cacheRecord: { holdsData: boolean; provenance: Provenance } | undefined;

  constructor(
    readonly id: string,
    readonly index: number,
    private readonly log: ActivityLog,
  ) {}

  get activity(): Activity {
    return this.log.of(this.index);
  }

  /** The time of its latest sign of life that has one. */
  get lastSeenAt(): number | undefined {
    return this.log.lastSeenAt(this.index);
  }

  /** The legacy copy of a start comes up to 5 s late, so it counts only where there is nothing else. */
  get startKinds(): Kinds {
    return kindsOf(this.starts > 0 ? "start" : "legacy-start");
  }

  get signIns(): SignIns | undefined {
    return (this.loggedSignIns?.count ?? 0) > (this.busSignIns?.count ?? 0) ? this.loggedSignIns : this.busSignIns;
  }
}
