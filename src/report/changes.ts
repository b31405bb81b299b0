import type { Finding, Job, Report } from "./types.js";

export type Change = { type: "job"; job: Job } | { type: "finding" | "withdrawn"; finding: Finding };

/** Live output is the difference between one report and the next. */
export class ChangeTracker {
  private readonly announced = new Map<string, Finding>();
  private settledJobs = new Map<string, string>();
  private firstSeen = new Map<string, number>();

  /** `patience` is how long a change must last before it is told, since a return can be a moment behind. */
  constructor(private readonly patience: number) {}

  get isWaiting(): boolean {
    return this.firstSeen.size > 0;
  }

  /** `now` is in the unit of `patience`. Without it the report is the last, and nothing waits. */
  changesIn(report: Report, now?: number): Change[] {
    const changes: Change[] = [];
    const waiting = new Map<string, number>();
    const hasLasted = (key: string): boolean => {
      const since = this.firstSeen.get(key) ?? now ?? 0;
      const isOld = now === undefined || now - since >= this.patience;
      if (!isOld) waiting.set(key, since);
      return isOld;
    };
    const settled = new Map<string, string>();
    for (const job of report.jobs) {
      const [told, state] = [this.settledJobs.get(job.key), JSON.stringify([job.status, job.counts])];
      const isNews = job.settled && told !== state && hasLasted(`job ${job.key} ${state}`);
      if (isNews) changes.push({ type: "job", job });
      if (isNews || told !== undefined) settled.set(job.key, isNews ? state : (told as string));
    }
    const present = new Set(report.findings.map(({ id }) => id));
    for (const [id, finding] of this.announced) {
      if (present.has(id)) continue;
      this.announced.delete(id);
      changes.push({ type: "withdrawn", finding });
    }
    for (const finding of report.findings) {
      const told = this.announced.get(finding.id);
      const hasComeBack = told?.recovered === true && finding.recovered === false && finding.count > told.count;
      if (!told && !hasLasted(finding.id)) continue;
      if (!told || hasComeBack) changes.push({ type: "finding", finding });
      this.announced.set(finding.id, finding);
    }
    [this.settledJobs, this.firstSeen] = [settled, waiting];
    return changes;
  }
}
