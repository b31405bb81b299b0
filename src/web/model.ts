import { forEachPacked, type PackedJob, type PageData } from "../render/page-data.js";
import { jobTitle, targetText } from "../render/wording.js";
import type { Finding, Minion, Status, StatusCounts } from "../report/types.js";

export interface Filter {
  text: string;
  status: "all" | "problems" | "silent" | "failed" | "unfinished";
}

export const NO_FILTER: Filter = { text: "", status: "all" };
const STATUSES: Status[] = ["succeeded", "returned", "pending", "running", "silent", "failed"];

function passes({ status }: Filter, { silent, failed, running, pending }: StatusCounts): boolean {
  return { all: 1, problems: silent + failed, silent, failed, unfinished: running + pending }[status] > 0;
}

const holds = ({ text }: Filter, ...fields: (string | null)[]): boolean =>
  fields.some((field) => field?.toLowerCase().includes(text.trim().toLowerCase()));

/** A report, with the look-ups that keep a large one quick. */
export class Model {
  readonly jobsByKey: Map<string, PackedJob>;
  readonly places: Map<string, number>;
  private readonly columns = new Map<PackedJob, Uint8Array>();
  private readonly worstFirst: Minion[];

  constructor(readonly data: PageData) {
    this.jobsByKey = new Map(data.jobs.map((job) => [job.key, job]));
    this.places = new Map(data.minions.map(({ id }, place) => [id, place]));
    const trouble = ({ counts }: Minion): number => counts.silent + counts.failed;
    this.worstFirst = data.minions.toSorted((a, b) => trouble(b) - trouble(a));
  }

  /** A job's column of statuses is made when it is first looked at. */
  statusOf(job: PackedJob, id: string): Status | undefined {
    let column = this.columns.get(job);
    if (!column) {
      const codes = new Uint8Array(this.places.size);
      forEachPacked(job.packedRows, (place) => {
        codes[place] = 1;
      });
      for (const row of job.minions) codes[this.places.get(row.id) ?? -1] = STATUSES.indexOf(row.status) + 1;
      column = codes;
      this.columns.set(job, column);
    }
    return STATUSES[(column[this.places.get(id) ?? -1] ?? 0) - 1];
  }

  /** Text that names minions narrows the minions, and text that names jobs the jobs. The other side then stays whole. */
  narrow(filter: Filter): { findings: Finding[]; jobs: PackedJob[]; minions: Minion[] } {
    const { data } = this;
    const namedMinions = this.worstFirst.filter(({ id, findings }) => holds(filter, id, ...findings));
    const namedJobs = data.jobs.filter(
      (job) =>
        holds(filter, job.key, jobTitle(job), targetText(job), job.user) ||
        job.minions.some(({ cause }) => holds(filter, cause)),
    );
    const involves = (job: PackedJob): boolean =>
      namedMinions.length > 20 || namedMinions.some(({ id }) => this.statusOf(job, id));
    const isOnlyMinions = namedMinions.length > 0 && namedMinions.length < data.minions.length;
    const jobs = isOnlyMinions ? data.jobs.filter(involves) : namedJobs;
    const keys = new Set(namedJobs.map(({ key }) => key));
    const isOfStatus = ({ error, severity }: Finding): boolean =>
      ({
        all: true,
        problems: true,
        silent: !error && severity === "error",
        failed: error !== undefined,
        unfinished: false,
      })[filter.status];
    const isNamed = (finding: Finding): boolean =>
      holds(filter, finding.code, finding.title, ...finding.minions.slice(0, 10_000)) ||
      (!isOnlyMinions && finding.jobs.some((key) => keys.has(key)));
    return {
      findings: data.findings.filter((finding) => isOfStatus(finding) && isNamed(finding)),
      jobs: jobs.filter((job) =>
        passes(filter, job.kind === "minion" ? job.counts : { ...job.counts, [job.status]: 1 }),
      ),
      minions: (namedMinions.length > 0 || namedJobs.length === 0 ? namedMinions : this.worstFirst).filter(
        ({ counts }) => passes(filter, counts),
      ),
    };
  }
}
