import { setTimeout as sleep } from "node:timers/promises";
import type { Analysis } from "../../analysis.js";
import { type Change, ChangeTracker } from "../../report/changes.js";
import type { Report } from "../../report/types.js";
import { nextDeadline, type Occasion, Pacing } from "./pacing.js";

/** Something that follows a live analysis: the printer of findings, the screen, the metrics, a gate. */
export interface Watcher {
  update(report: Report, changes: Change[]): void | Promise<void>;
  close?(): void;
}

const BEAT_MS = 100;
/** Watchers hear this often while the last report still holds. */
const UPDATE_MS = 250;
/** A finding waits this long before it is told, since a syndic's list or a return can be a moment behind. */
const PATIENCE_MS = 750;
/** With reports that take longer than this, an error cannot wait for a second one and still be prompt. */
const COSTLY_MS = 150;
/** The master's clock has leapt if it gains this much on the wall clock in one beat, as while a backlog is read. */
const LEAP_MS = 2000;
const QUIET_MS = 500;
const PACE_WINDOW_MS = 2000;

/** Gives the analysis the wall clock's idle time, and diagnoses it again and again while its input is open. */
export class LiveDiagnosis {
  readonly tracker = new ChangeTracker(PATIENCE_MS);
  private lastEventAt = performance.now();
  private seen = { events: 0, lines: 0 };
  private pace: { since: number; stamp: number | undefined } = { since: performance.now(), stamp: undefined };
  private readonly pacing = new Pacing();
  /** What the last report knew, and when it says that a minion will next be overdue. */
  private reported = { failures: 0, deadline: Number.POSITIVE_INFINITY };
  /** How far the master's clock was ahead of the wall clock at the last beat. */
  private lead = 0;
  private hasLeapt = false;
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
    let updated: { report?: Report; at: number } = { at: 0 };
    while (await sleep(BEAT_MS, true, { signal }).catch(() => false)) {
      const now = performance.now();
      if (watchers.length === 0 || !this.checkLive(now)) continue;
      const occasion = this.occasionAt(now);
      if (!report || this.pacing.isDue(occasion, now, this.reported.deadline - this.clockAt(now)))
        report = await this.renew(occasion, now);
      else if (occasion !== "time" || now - updated.at < UPDATE_MS) continue;
      const isUnchanged = report === updated.report && !this.tracker.isWaiting;
      const changes = isUnchanged ? [] : this.tracker.changesIn(report, now, this.pacing.cost > COSTLY_MS);
      updated = { report, at: now };
      for (const watcher of watchers) await watcher.update(report, changes);
    }
  }

  /** The master's time as the analysis has it, in milliseconds. */
  private clockAt(now: number): number {
    const idle = now - this.lastEventAt;
    return (this.analysis.latest ?? 0) / 1000 + (idle >= QUIET_MS ? idle : 0);
  }

  private occasionAt(now: number): Occasion {
    const clock = this.clockAt(now);
    const isLeaping = clock - now - this.lead > LEAP_MS;
    this.lead = clock - now;
    this.hasLeapt ||= isLeaping;
    // A backlog is full of old news, and is read fastest if it is left alone until its end.
    if (isLeaping) return "backlog";
    const isNews =
      this.hasLeapt ||
      this.analysis.failures !== this.reported.failures ||
      clock >= this.reported.deadline ||
      (this.isDirty && now >= this.tracker.openingDueAt);
    return isNews ? "news" : this.isDirty ? "events" : "time";
  }

  private async renew(occasion: Occasion, began: number): Promise<Report> {
    const [{ failures }, clock] = [this.analysis, this.clockAt(began)];
    this.noteIdle();
    this.isDirty = this.hasLeapt = false;
    const report = await this.makeReport();
    this.reported = { failures, deadline: nextDeadline(report, clock) };
    this.pacing.noteReport(occasion, began, performance.now());
    return report;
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
