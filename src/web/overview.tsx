import type { JSX } from "preact";
import { count, grouped } from "../diagnose/phrases.js";
import { printable } from "../render/printable.js";
import { renderTriage } from "../render/triage.js";
import { inputText } from "../render/wording.js";
import { isNarrowing } from "../report/search.js";
import type { Assessment, FixedFinding, Group, Omission } from "../report/types.js";
import { exactGlob } from "../salt/glob.js";
import type { Focus } from "./aim.js";
import { Findings } from "./findings.js";
import { Grid } from "./grid.js";
import { JobTable } from "./job-table.js";
import { MinionTable } from "./minion-table.js";
import { type PageSearch, useModel } from "./model.js";
import { CopyButton, Counts, Matches, TableSection, usePaged } from "./parts.js";
import { ReactorTable } from "./reactor-table.js";
import { linkTo } from "./route.js";
import { changesFound, StateChanges } from "./state-changes.js";
import { TicketTexts } from "./ticket-text.js";

const TONES: Record<Assessment, string> = { problems: "error", inconclusive: "warning", healthy: "succeeded" };

function NotRead({ omissions }: { omissions: Omission[] }): JSX.Element | null {
  const [shown, more] = usePaged(omissions, 5, "file");
  if (omissions.length === 0) return null;
  return (
    <section aria-label="Not read" class="card notice warning">
      <strong>Not read, so the report may miss something</strong>
      {shown.map(({ file, why, partly }) => (
        <p key={file}>
          <code>{printable(file)}</code>
          {partly && " (in part)"}: {printable(why)}
        </p>
      ))}
      {more}
    </section>
  );
}

function Gone({ fixed }: { fixed: FixedFinding[] }): JSX.Element | null {
  const [shown, more] = usePaged(fixed, 10, "finding", "the baseline");
  if (fixed.length === 0) return null;
  return (
    <section aria-label="Gone since the baseline">
      <h2>
        Gone since the baseline <span class="faint">{fixed.length}</span>
      </h2>
      <div class="card">
        {shown.map(({ id, title, verified }) => (
          <p key={id}>
            <span class={`badge ${verified ? "succeeded" : "pending"}`}>{verified ? "fixed" : "not seen again"}</span>{" "}
            {printable(title)}
          </p>
        ))}
        {more}
      </div>
    </section>
  );
}

function Groups({ groups }: { groups: Group[] }): JSX.Element | null {
  const [shown, more] = usePaged(groups, 15, "group");
  if (groups.length === 0) return null;
  const share = (part: number, whole: number): string =>
    part === 0 ? "0" : `${grouped(part)} (${Math.round((100 * part) / whole)}%)`;
  const linkOf = (name: string): string =>
    linkTo({ query: { text: `group:${exactGlob(name).replace(/\s/g, "?")}`, status: "all" } });
  return (
    <TableSection title="Groups" total={groups.length} more={more}>
      <table>
        <thead>
          <tr>
            <th>Group</th>
            <th class="number">Minions</th>
            <th class="number">Silent</th>
            <th class="number">Failed</th>
          </tr>
        </thead>
        <tbody>
          {shown.map(({ name, minions, silent, failed }) => (
            <tr key={name}>
              <td>
                <a href={linkOf(name)}>{printable(name)}</a>
              </td>
              <td class="number">{grouped(minions)}</td>
              <td class="number">{share(silent, minions)}</td>
              <td class="number">{share(failed, minions)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </TableSection>
  );
}

function Footer(): JSX.Element {
  const { input, ignored, notes, changes } = useModel().data;
  const omitted = new Set(input.omissions?.map(({ file }) => file));
  const damaged = input.problems.filter(({ file, line }) => line !== null || !omitted.has(file));
  const [problems, more] = usePaged(damaged, 5, "line");
  const unlisted = input.problemCount - input.problems.length;
  const lines = [
    ...(unlisted > 0 ? [`And ${count(unlisted, "more place")} that could not be read.`] : []),
    ...ignored
      .filter((entry) => entry.count > 0)
      .map(
        ({ entry, reason, count: times }) =>
          `Ignored ${entry}${reason ? ` (${reason})` : ""}: ${count(times, "time")}.`,
      ),
    ...(changes?.unseenRuns
      ? [`The input lacks some or all of the states of ${count(changes.unseenRuns, "run")}, so more may have changed.`]
      : []),
    ...notes,
    inputText(input),
  ];
  return (
    <footer class="faint">
      {problems.map(({ file, line, message }) => (
        <p key={`${file}${line}`}>{printable(`${file}${line === null ? "" : `:${line}`}: ${message}`)}</p>
      ))}
      {more}
      {lines.map((line) => (
        <p key={line}>{printable(line)}</p>
      ))}
    </footer>
  );
}

export function Overview({ search }: { search: PageSearch }): JSX.Element {
  const model = useModel();
  const { data } = model;
  const { summary, input } = data;
  const { assessment } = summary;
  const headline = model.withShortPaths(summary.headline ?? summary.verdict);
  const { findings, jobs, minions, query } = search;
  const changes = changesFound(model, search);
  const from = summary.from ?? input.from;
  const isWhole = !isNarrowing(query);
  const focus: Focus = {
    hasRow: (job, row) => search.showsRow(job, row),
    hasJob: (job) => job.kind !== "minion" && jobs.some(({ key }) => key === job.key),
  };
  return (
    <>
      <div class="verdict">
        <h1>{printable(headline.charAt(0).toUpperCase() + headline.slice(1))}</h1>
        <CopyButton text={() => renderTriage(data)} label="Copy a reply for the ticket" />
      </div>
      <p>
        {assessment && <span class={`assessment ${TONES[assessment]}`}>{assessment}</span>}
        <Counts counts={summary.outcomes} />{" "}
        <span class="faint">{[summary.extent, from && `from ${model.timeText(from)}`].filter(Boolean).join(", ")}</span>
      </p>
      <NotRead omissions={input.omissions ?? []} />
      <Matches
        query={query}
        parts={[
          [findings.length, data.findings.length, "finding"],
          [jobs.length, data.jobs.length, "job"],
          [minions.length, data.minions.length, "minion"],
          [changes.length, data.changes?.states.length ?? 0, "changed state"],
        ]}
      />
      <Findings findings={findings} focus={isWhole ? undefined : focus} />
      {isWhole && <TicketTexts findings={findings} />}
      {isWhole && <Gone fixed={data.fixed ?? []} />}
      {isWhole && <Groups groups={data.groups ?? []} />}
      {isWhole && data.reactors && <ReactorTable reactors={data.reactors} />}
      <Grid key={linkTo({ query })} search={search} />
      <StateChanges changes={changes} />
      <JobTable jobs={jobs} />
      <MinionTable minions={minions} />
      <Footer />
    </>
  );
}
