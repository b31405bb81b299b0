import type { Finding, Job, Report } from "./types.js";

export type Change =
  | { type: "job"; job: Job }
  | { type: "finding" | "recovered" | "withdrawn"; finding: Finding }
  /** An outage goes on, and has reached more minions or let go of some. */
  | { type: "updated"; finding: Finding; added: string[]; recovered: string[] };

/** A finding's minions change one by one while a job returns, so they are told in fewer, larger steps. */
const UPDATE_PATIENCE_FACTOR = 6;

/** What the reader has been told of a finding's latest outage. */
interface Told {
  outage: Finding;
  isOver: boolean;
  down: Set<string>;
}

/** The finding, narrowed to one of its outages. */
function narrowed(finding: Finding, which: "earlier" | "latest"): Finding {
  const { outages, change } = finding;
  return outages ? { ...outages[which], ...(change && { change }) } : finding;
}

function downIn({ minions, recoveredMinions }: Finding): Set<string> {
  const down = new Set(minions);
  for (const id of recoveredMinions ?? []) down.delete(id);
  return down;
}

const toldOf = (outage: Finding): Told => ({ outage, isOver: outage.recovered === true, down: downIn(outage) });

const isBefore = ({ last }: Finding, { first }: Finding): boolean => last !== null && first !== null && last < first;

/** An outage that is over by the time it is first told is opened all the same, so that records come in pairs. */
const openingOf = (finding: Finding): Change[] => [
  { type: "finding", finding },
  ...(finding.recovered ? [{ type: "recovered" as const, finding }] : []),
];

/** Whether a change has lasted for that long. If not, it is asked about again with the next report. */
type HasLasted = (key: string, patience: number) => boolean;

/** Live output is the difference between one report and the next. */
export class ChangeTracker {
  /** When the first finding that waits to be opened will have waited long enough. */
  openingDueAt = Number.POSITIVE_INFINITY;
  private readonly told = new Map<string, Told>();
  private settledJobs = new Map<string, string>();
  private firstSeen = new Map<string, number>();

  /** `patience` is how long a change must last before it is told, since a return can be a moment behind. */
  constructor(private readonly patience: number) {}

  get isWaiting(): boolean {
    return this.firstSeen.size > 0;
  }

  /**
   * `now` is in the unit of `patience`. Without it the report is the last, and nothing waits.
   * Where another report `isCostly`, a job's errors do not wait: a failure is certain, and a silence has had its time.
   */
  changesIn(report: Report, now?: number, isCostly = false): Change[] {
    const waiting = new Map<string, number>();
    const hasLasted: HasLasted = (key, patience) => {
      const since = this.firstSeen.get(key) ?? now ?? 0;
      const isOld = now === undefined || now - since >= patience;
      if (!isOld) waiting.set(key, since);
      return isOld;
    };
    this.openingDueAt = Number.POSITIVE_INFINITY;
    const mayOpen = ({ id, severity, jobs }: Finding): boolean => {
      if ((isCostly && severity === "error" && jobs.length > 0) || hasLasted(`open ${id}`, this.patience)) return true;
      this.openingDueAt = Math.min(this.openingDueAt, (waiting.get(`open ${id}`) ?? 0) + this.patience);
      return false;
    };
    const changes = [
      ...this.jobChanges(report, hasLasted),
      ...this.withdrawals(report),
      ...report.findings.flatMap((finding) => this.findingChanges(finding, hasLasted, mayOpen)),
    ];
    this.firstSeen = waiting;
    return changes;
  }

  private jobChanges({ jobs }: Report, hasLasted: HasLasted): Change[] {
    const changes: Change[] = [];
    const settled = new Map<string, string>();
    for (const job of jobs) {
      const [told, state] = [this.settledJobs.get(job.key), JSON.stringify([job.status, job.counts])];
      const isNews = job.settled && told !== state && hasLasted(`job ${job.key} ${state}`, this.patience);
      if (isNews) changes.push({ type: "job", job });
      if (isNews || told !== undefined) settled.set(job.key, isNews ? state : (told as string));
    }
    this.settledJobs = settled;
    return changes;
  }

  private withdrawals({ findings }: Report): Change[] {
    const present = new Set(findings.map(({ id }) => id));
    const gone = [...this.told].filter(([id]) => !present.has(id));
    for (const [id] of gone) this.told.delete(id);
    return gone.map(([, { outage }]) => ({ type: "withdrawn", finding: outage }));
  }

  private findingChanges(finding: Finding, hasLasted: HasLasted, mayOpen: (outage: Finding) => boolean): Change[] {
    const outage = narrowed(finding, "latest");
    const told = this.told.get(finding.id);
    const tell = (...changes: Change[]): Change[] => {
      this.told.set(finding.id, toldOf(outage));
      return changes;
    };
    if (!told) {
      if (!mayOpen(outage)) return [];
      return tell(...(finding.outages ? openingOf(narrowed(finding, "earlier")) : []), ...openingOf(outage));
    }
    // A late return can overturn the latest outage, and leave those before it.
    if (outage.recovered && isBefore(outage, told.outage)) return tell({ type: "withdrawn", finding: told.outage });
    if ((told.isOver && !outage.recovered) || (finding.outages && isBefore(told.outage, outage))) {
      if (!mayOpen(outage)) return [];
      if (told.isOver) return tell(...openingOf(outage));
      // It recovered and struck again between two reports.
      const { recoveredMinions: _, ...before } = told.outage;
      const over = { ...before, recovered: true, recoveredAt: finding.outages?.earlier.recoveredAt };
      return tell({ type: "recovered", finding: over }, ...openingOf(outage));
    }
    told.outage = outage;
    if (told.isOver) return [];
    if (outage.recovered)
      return hasLasted(`recovered ${finding.id}`, this.patience) ? tell({ type: "recovered", finding: outage }) : [];
    const added = [...downIn(outage)].filter((id) => !told.down.has(id));
    const recovered = outage.recoveredMinions?.filter((id) => told.down.has(id)) ?? [];
    const isNews =
      added.length + recovered.length > 0 && hasLasted(`updated ${finding.id}`, UPDATE_PATIENCE_FACTOR * this.patience);
    return isNews ? tell({ type: "updated", finding: outage, added, recovered }) : [];
  }
}
