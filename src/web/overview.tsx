import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { renderTriage } from "../render/triage.js";
import { inputText } from "../render/wording.js";
import { Findings } from "./findings.js";
import { Grid } from "./grid.js";
import { JobTable } from "./job-table.js";
import type { Filter, Model } from "./model.js";
import { CopyButton, Counts, timeText, usePaged } from "./parts.js";

export function Overview({ model, filter }: { model: Model; filter: Filter }): JSX.Element {
  const { data } = model;
  const { summary, input } = data;
  const { headline = summary.verdict } = summary;
  const { findings, jobs, minions } = useMemo(() => model.narrow(filter), [model, filter]);
  const [problems, moreProblems] = usePaged(input.problems, 5, "line");
  const hidden = data.ignored
    .filter(({ count }) => count > 0)
    .map(({ entry, reason, count }) => `Ignored ${entry}${reason ? ` (${reason})` : ""}: ${count}.`);
  return (
    <>
      <div class="verdict">
        <h1>{headline.charAt(0).toUpperCase() + headline.slice(1)}</h1>
        <CopyButton text={() => renderTriage(data)} label="Copy a reply for the ticket" />
      </div>
      <p>
        <Counts counts={summary.outcomes} />{" "}
        <span class="faint">
          {[summary.extent, input.from && `from ${timeText(input.from)} UTC`].filter(Boolean).join(", ")}
        </span>
      </p>
      {findings.length + jobs.length + minions.length === 0 && summary.jobs > 0 && (
        <p class="card">Nothing matches the search.</p>
      )}
      <Findings model={model} findings={findings} />
      <Grid key={filter} model={model} minions={minions} jobs={jobs.filter(({ kind }) => kind === "minion")} />
      <JobTable jobs={jobs} />
      <footer class="faint">
        {problems.map(({ file, line, message }) => (
          <p key={`${file}${line}`}>{`${file}${line === null ? "" : `:${line}`}: ${message}`}</p>
        ))}
        {moreProblems}
        {[
          ...(data.fixed ?? []).map(({ title }) => `Fixed since the baseline: ${title}`).slice(0, 50),
          ...hidden,
          ...data.notes,
          inputText(input),
        ].map((note) => (
          <p key={note}>{note}</p>
        ))}
      </footer>
    </>
  );
}
