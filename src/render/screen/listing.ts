import type { NamedJob } from "../../report/options.js";
import { isHealthy } from "../../report/rows.js";
import { isAboutRow, Search } from "../../report/search.js";
import type { Finding, JobMinion, Minion, Status, StatusCounts } from "../../report/types.js";
import { compareText } from "../../salt/values.js";
import { noCounts } from "../../store/minion.js";
import type { ListName, Subject } from "./state.js";

/** What the three lists hold. A report is one. */
export interface Listing {
  findings: Finding[];
  jobs: NamedJob[];
  minions: Minion[];
}

export type Item<L extends ListName = ListName> = Listing[L][number];

export const keyOf = (item: Item): string => ("key" in item ? item.key : item.id);

export const itemOf = <L extends ListName>(listing: Listing, list: L, key: string): Item<L> | undefined =>
  (listing[list] as Item<L>[]).find((item) => keyOf(item) === key);

const only = (status: Status): StatusCounts => ({ ...noCounts(), [status]: 1 });
const succeededRow = (id: string): JobMinion => ({ id, status: "succeeded", cause: null, seconds: null });

function relatedToFinding({ jobs, minions }: Listing, finding: Finding): Listing {
  const [keys, ids] = [new Set(finding.jobs), new Set(finding.minions)];
  return {
    findings: [finding],
    jobs: jobs.filter(({ key }) => keys.has(key)),
    minions: minions.filter(({ id }) => ids.has(id)),
  };
}

/** Each minion stands as it did in this job. An orchestration's children and a batch's waves come with it. */
function relatedToJob(listing: Listing, job: NamedJob): Listing {
  const findings = listing.findings.filter(({ jobs }) => jobs.includes(job.key));
  const rows = new Map([...job.minions, ...(job.succeeded ?? []).map(succeededRow)].map((row) => [row.id, row]));
  const codes = new Map<string, Set<string>>();
  for (const finding of findings)
    for (const id of finding.minions) {
      const row = rows.get(id);
      if (row && isAboutRow(finding, row)) codes.set(id, (codes.get(id) ?? new Set<string>()).add(finding.code));
    }
  const isRelative = ({ key, parent, batch }: NamedJob): boolean =>
    key === job.key || key === job.parent || parent === job.key || (batch !== null && batch === job.batch);
  return {
    findings,
    jobs: listing.jobs.filter(isRelative),
    minions: listing.minions.flatMap((minion) => {
      const status = rows.get(minion.id)?.status;
      return status ? [{ ...minion, status, counts: only(status), findings: [...(codes.get(minion.id) ?? [])] }] : [];
    }),
  };
}

/** Each job stands as it went for this minion. */
function relatedToMinion({ findings, jobs }: Listing, minion: Minion): Listing {
  const { id } = minion;
  return {
    findings: findings.filter(({ minions }) => minions.includes(id)),
    jobs: jobs.flatMap((job) => {
      const row = job.minions.find((each) => each.id === id) ?? (job.succeeded?.includes(id) && succeededRow(id));
      if (!row) return [];
      const { status, seconds } = row;
      return [{ ...job, status, seconds, counts: only(status), minions: [row], succeeded: [] }];
    }),
    minions: [minion],
  };
}

export function relatedTo(listing: Listing, { list, key }: Subject): Listing {
  const item = itemOf(listing, list, key);
  if (!item) return { findings: [], jobs: [], minions: [] };
  if ("key" in item) return relatedToJob(listing, item);
  return "code" in item ? relatedToFinding(listing, item) : relatedToMinion(listing, item);
}

export const filtered = (listing: Listing, text: string): Listing =>
  new Search(listing, { text, status: "all" }, (job, visit) => job.succeeded?.forEach(visit));

const WORST_FIRST: (Status | null)[] = ["failed", "silent", "running", "pending"];

const rankOf = (status: Status | null): number =>
  status === null || isHealthy(status) ? WORST_FIRST.length : WORST_FIRST.indexOf(status);

type Order<T> = [name: string, sort: (items: T[]) => T[]];

/** The findings come in the report's order. The other lists first go by what seldom changes, so that they do not shuffle. */
export const ORDERS: { [L in ListName]: [Order<Item<L>>, Order<Item<L>>] } = {
  findings: [
    ["worst first", (findings) => findings],
    ["latest first", (findings) => findings.toSorted((a, b) => compareText(b.last ?? "", a.last ?? ""))],
  ],
  jobs: [
    ["latest first", (jobs) => jobs.toReversed()],
    ["worst first", (jobs) => jobs.toReversed().sort((a, b) => rankOf(a.status) - rankOf(b.status))],
  ],
  minions: [
    [
      "worst first",
      (minions) => {
        // A job that is under way says nothing of a minion yet.
        const trouble = ({ status, findings }: Minion): number =>
          status === "silent" ? 3 : status === "failed" ? 2 : Math.min(1, findings.length);
        return minions.toSorted((a, b) => trouble(b) - trouble(a));
      },
    ],
    ["by id", (minions) => minions],
  ],
};

export const sorted = <L extends ListName>(listing: Listing, list: L, isResorted: boolean): Item<L>[] =>
  ORDERS[list][isResorted ? 1 : 0][1](listing[list] as Item<L>[]);
