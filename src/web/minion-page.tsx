import type { JSX } from "preact";
import { count } from "../diagnose/phrases.js";
import type { PackedJob } from "../render/page-data.js";
import type { Minion } from "../report/types.js";
import { Findings } from "./findings.js";
import { JobTable } from "./job-table.js";
import type { Model } from "./model.js";
import { Badge, Counts, timeText } from "./parts.js";

export function MinionPage({ model, minion }: { model: Model; minion: Minion }): JSX.Element {
  const { id, lastSeen, starts, signIns, refreshes } = minion;
  const facts = [
    lastSeen ? `last sign of life ${timeText(lastSeen)} UTC` : "no timed sign of life",
    count(starts, "start"),
    count(signIns, "sign-in"),
    count(refreshes, "cache refresh", "cache refreshes"),
  ];
  const resultOf = (job: PackedJob): JSX.Element => (
    <>
      <Badge status={model.statusOf(job, id) ?? "pending"} /> {job.minions.find((row) => row.id === id)?.cause}
    </>
  );
  return (
    <>
      <h1>{id}</h1>
      <p>
        <Counts counts={minion.counts} /> <span class="faint">{facts.join(" · ")}</span>
      </p>
      <Findings model={model} findings={model.data.findings.filter(({ minions }) => minions.includes(id))} />
      <JobTable jobs={model.data.jobs.filter((job) => model.statusOf(job, id))} resultOf={resultOf} />
    </>
  );
}
