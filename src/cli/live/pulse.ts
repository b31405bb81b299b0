import { setTimeout as sleep } from "node:timers/promises";
import type { Analysis } from "../../analysis.js";
import { type Change, ChangeTracker } from "../../report/changes.js";
import type { Report } from "../../report/types.js";

/** Something that follows a live analysis: the printer of findings, the screen, the metrics, a gate. */
export interface Watcher {
  update(report: Report, changes: Change[]): void | Promise<void>;
  close?(): void;
}

const BEAT_MS = 250;
/** A finding waits this long before it is told, since a syndic's list or a return can be a moment behind. */
const PATIENCE_MS = 750;
/** Diagnosing takes at most about a tenth of the time. */
const REST_FACTOR = 10;
const QUIET_MS = 500;
const PACE_WINDOW_MS = 2000;

/** Gives the analysis the wall clock's idle time, and diagnoses it again and again while its input is open. */
export class Pulse {
  readonly tracker = new ChangeTracker(PATIENCE_MS);
  private lastEventAt = performance.now();
  private seen = { events: 0, lines: 0 };
  private pace: { since: number; stamp: number | undefined } = { since: performance.now(), stamp: undefined };
  private isDirty = true;
  private isLive: boolean;

  /** `waitsForLive` holds output back while the input is a backlog, as from `cat`, which gets the report alone. */
  constructor(
    private readonly analysis: Analysis,
    private readonly makeReport: () => Promise<Report>,
    waitsForLive: boolean,
  ) {
    this.isLive = !waitsForLive;
  }

  /** Call after each chunk. */
  heard(): void {
    const { events, sources } = this.analysis.reading;
    const lines = sources.reduce((sum, { usedLines }) => sum + usedLines, 0);
    if (events !== this.seen.events || lines !== this.seen.lines) this.lastEventAt = performance.now();
    this.seen = { events, lines };
    this.pace.stamp ??= this.analysis.latest;
    this.isDirty = true;
  }

  /** Tells the analysis for how long no event has come. */
  noteIdle(): void {
    const idle = performance.now() - this.lastEventAt;
    if (idle >= QUIET_MS) this.analysis.idle(idle / 1000);
  }

  async run(watchers: Watcher[], signal: AbortSignal): Promise<void> {
    let report: Report | undefined;
    for (let rest = 0; await sleep(BEAT_MS + rest, true, { signal }).catch(() => false); ) {
      const began = performance.now();
      if (watchers.length === 0 || !this.checkLive(began)) continue;
      this.noteIdle();
      if (this.isDirty || !report || report.summary.unfinishedJobs > 0) {
        this.isDirty = false;
        report = await this.makeReport();
      }
      const changes = this.tracker.changesIn(report, began);
      rest = (performance.now() - began) * REST_FACTOR;
      for (const watcher of watchers) await watcher.update(report, changes);
    }
  }

  /** A pipe is live once it pauses, or once its stamps advance no faster than the wall clock, give or take. */
  private checkLive(now: number): boolean {
    const { since, stamp } = this.pace;
    const { latest } = this.analysis;
    if (now - since >= PACE_WINDOW_MS) {
      this.isLive ||= stamp !== undefined && latest !== undefined && (latest - stamp) / 1000 < 3 * (now - since);
      this.pace = { since: now, stamp: latest };
    }
    this.isLive ||= this.seen.lines > 0 && now - this.lastEventAt >= QUIET_MS;
    return this.isLive;
  }
}
