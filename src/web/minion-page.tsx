import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { count } from "../diagnose/phrases.js";
import type { PackedJob } from "../render/page-data.js";
import { printable } from "../render/printable.js";
import { totalOf } from "../report/tally.js";
import type { JobMinion, Minion } from "../report/types.js";
import { Findings } from "./findings.js";
import { JobTable } from "./job-table.js";
import { LastHighstate } from "./minion-table.js";
import { type PageSearch, useModel } from "./model.js";
import { Counts, Matches } from "./parts.js";
import { changesFound, StateChanges } from "./state-changes.js";

export function MinionPage({ minion, search }: { minion: Minion; search: PageSearch }): JSX.Element {
  const model = useModel();
  const { id, group, release, highstate, lastSeen, starts, signIns, refreshes } = minion;
  const rows = useMemo(() => {
    const found = new Map<PackedJob, JobMinion>();
    for (const job of model.data.jobs) {
      const row = model.rowOf(job, id);
      if (row) found.set(job, row);
    }
    return found;
  }, [id]);
  const jobs = [...rows].flatMap(([job, row]) => (search.showsRow(job, row) ? [job] : []));
  const [findings = [], allFindings = []] = [search, model.data].map((each) =>
    each.findings.filter(({ minions }) => minions.includes(id)),
  );
  const changes = changesFound(model, search, id);
  const unlisted = totalOf(minion.counts) - rows.size;
  const facts = [
    release && `Salt ${release}`,
    group !== undefined && `group ${group}`,
    lastSeen ? `last sign of life ${model.timeText(lastSeen)}` : "no timed sign of life",
    count(starts, "start"),
    count(signIns, "sign-in"),
    count(refreshes, "cache refresh", "cache refreshes"),
  ];
  return (
    <>
      <h1>{printable(id)}</h1>
      <p>
        <Counts counts={minion.counts} /> <span class="faint">{facts.filter(Boolean).join(" · ")}</span>
      </p>
      {highstate && (
        <p>
          Last highstate: <LastHighstate highstate={highstate} />
        </p>
      )}
      {unlisted > 0 && (
        <p class="faint">This report counts {count(unlisted, "more job")} of this minion than it lists.</p>
      )}
      <Matches
        query={search.query}
        parts={[
          [findings.length, allFindings.length, "finding"],
          [jobs.length, rows.size, "job"],
          [changes.length, changesFound(model, undefined, id).length, "changed state"],
        ]}
      />
      <Findings findings={findings} focus={{ minion: id, hasRow: (_, row) => row.id === id }} />
      <StateChanges changes={changes} />
      <JobTable jobs={jobs} rows={rows} />
    </>
  );
}
