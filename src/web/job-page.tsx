import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { count, someOf } from "../diagnose/phrases.js";
import { type PackedJob, unpackJob } from "../render/page-data.js";
import { duration, jobTitle, statesText, targetText, triggerText } from "../render/wording.js";
import type { Batch, Job, JobMinion, OrchestrationStep, Status } from "../report/types.js";
import { Findings } from "./findings.js";
import { JobTable } from "./job-table.js";
import { type Model, type PageSearch, useModel } from "./model.js";
import { Badge, Counts, JobLink, Matches } from "./parts.js";
import { type Axis, Lanes, Ruler, spanOf, WaterfallLegend } from "./waterfall.js";

const STEP_STATUS: Record<OrchestrationStep["status"], [Status, string]> = {
  succeeded: ["succeeded", "succeeded"],
  failed: ["failed", "failed"],
  skipped: ["pending", "never ran"],
  started: ["running", "started"],
};
const DEEPEST = 8;
const MOST_REACTIONS = 20;
const MOST_BODIES = 50;

/** A job with the jobs that its steps started. */
interface Tree {
  job: Job;
  rows: JobMinion[];
  steps: { step: OrchestrationStep; child: Tree | undefined }[];
}

function treeOf(model: Model, packed: PackedJob, depth = 0): Tree {
  const job = unpackJob(model.data, packed);
  const steps = (job.steps ?? []).map((step) => {
    const child = depth < DEEPEST ? model.jobsByKey.get(step.job ?? "") : undefined;
    return { step, child: child && treeOf(model, child, depth + 1) };
  });
  return { job, rows: job.minions, steps };
}

/** A step stays if something under it does, or if it passes as a row of its orchestration would. */
function narrowed({ job, rows, steps }: Tree, search: PageSearch): Tree {
  return {
    job,
    rows: rows.filter((row) => search.showsRow(job, row)),
    steps: steps.flatMap(({ step, child: whole }) => {
      const child = whole && narrowed(whole, search);
      const own = { id: step.id, status: STEP_STATUS[step.status][0], cause: null, note: step.error ?? undefined };
      return child?.rows.length || child?.steps.length || search.showsRow(job, own) ? [{ step, child }] : [];
    }),
  };
}

const flattened = (tree: Tree): Tree[] => [tree, ...tree.steps.flatMap(({ child }) => (child ? flattened(child) : []))];
const stepsIn = (tree: Tree): number => flattened(tree).reduce((sum, { steps }) => sum + steps.length, 0);
/** A minion has a lane in each step that it ran, and counts once. */
const minionsIn = (tree: Tree): number => new Set(flattened(tree).flatMap(({ rows }) => rows.map(({ id }) => id))).size;

const secondsBetween = (from: Job, to: Job): number =>
  from.start && to.start ? (Date.parse(to.start) - Date.parse(from.start)) / 1000 : 0;

/** A job's lanes, then its steps, each with the lanes of the job that it started, all on one axis. */
function Branches({ tree: { job, rows, steps }, axis, depth }: { tree: Tree; axis: Axis; depth: number }): JSX.Element {
  return (
    <>
      <Lanes job={job} axis={axis} rows={rows} />
      {steps.map(({ step, child }) => {
        const [status, text] = STEP_STATUS[step.status];
        return (
          <div class="orchestration-step" key={step} style={{ "--depth": depth + 1 }}>
            <p>
              <strong>{step.id}</strong> <Badge status={status}>{text}</Badge>{" "}
              {child && <JobLink jobKey={child.job.key}>{jobTitle(child.job)}</JobLink>}{" "}
              <span class="faint">
                {[step.status !== "skipped" && duration(step.seconds), step.error].filter(Boolean).join(" · ")}
              </span>
            </p>
            {child && (
              <Branches
                tree={child}
                axis={{ span: axis.span, offset: axis.offset + secondsBetween(job, child.job) }}
                depth={depth + 1}
              />
            )}
          </div>
        );
      })}
    </>
  );
}

function batchNotes({ waves, missed }: Batch): string[] {
  return [
    `Part of a batch run of ${count(waves.length, "wave")}.`,
    ...(missed.length > 0 ? [`Missed the opening ping, and never got the job: ${someOf(missed, 10)}.`] : []),
  ];
}

function Bodies({ job, rows }: Tree): JSX.Element | null {
  if (job.args === undefined) return null;
  const returns = Object.fromEntries(rows.slice(0, MOST_BODIES).map(({ id, data }) => [id, data]));
  return (
    <>
      <pre class="card">{JSON.stringify({ arguments: job.args, return: job.data, returns }, null, 2)}</pre>
      {rows.length > MOST_BODIES && (
        <p class="faint">{count(rows.length - MOST_BODIES, "more return")}; search for a minion to see its own.</p>
      )}
    </>
  );
}

export function JobPage({ packed, search }: { packed: PackedJob; search: PageSearch }): JSX.Element {
  const model = useModel();
  const whole = useMemo(() => treeOf(model, packed), [packed]);
  const tree = useMemo(() => narrowed(whole, search), [whole, search]);
  const { job } = whole;
  const family = flattened(whole).map((each) => each.job);
  const span = family.reduce((longest, each) => Math.max(longest, secondsBetween(job, each) + spanOf(each)), 0);
  const keys = new Set(family.map(({ key }) => key));
  const batch = model.data.batches.find(({ key }) => key === job.batch);
  const unlisted = model.unlistedIn(packed);
  const facts = [
    job.jid && `job ${job.jid}`,
    job.user && `by ${job.user}`,
    job.start && model.timeText(job.start),
    job.states && `states: ${statesText(job.states)}`,
  ];
  const notes = [
    ...job.notes,
    ...(job.missing.length > 0 ? [`Named, but with no accepted key: ${someOf(job.missing, 10)}.`] : []),
    ...(batch ? batchNotes(batch) : []),
    ...(unlisted > 0 ? [`This report counts ${count(unlisted, "more minion")} in this job than it lists.`] : []),
  ];
  const isTimed = family.some(
    ({ seconds, probes, minions }) =>
      seconds !== null ||
      probes.some((probe) => probe.seconds !== null) ||
      minions.some((row) => row.progress?.seconds.length || row.restarted),
  );
  return (
    <>
      <h1>
        {jobTitle(job)} <code>{targetText(job).slice(0, 100)}</code>
      </h1>
      <p>
        <Counts counts={job.counts} otherwise={job.status} />{" "}
        <span class="faint">{facts.filter(Boolean).join(" · ")}</span>{" "}
        {job.parent && <JobLink jobKey={job.parent}>started by orchestration {job.parent}</JobLink>}
      </p>
      {job.trigger && (
        <p>
          {triggerText(job.trigger)}{" "}
          {job.trigger.during && <JobLink jobKey={job.trigger.during}>It came during job {job.trigger.during}</JobLink>}
        </p>
      )}
      {model.data.jobs
        .filter(({ trigger }) => trigger?.during === job.key)
        .slice(0, MOST_REACTIONS)
        .map(({ key, trigger }) => (
          <p key={key}>
            The event {trigger?.tag} came during this job, and probably set off{" "}
            <JobLink jobKey={key}>job {key}</JobLink>
          </p>
        ))}
      {notes.map((note) => (
        <p key={note} class="faint">
          {note}
        </p>
      ))}
      <Matches
        query={search.query}
        parts={[
          [stepsIn(tree), stepsIn(whole), "step"],
          [minionsIn(tree), minionsIn(whole), "minion"],
        ]}
      />
      {tree.rows.length + tree.steps.length > 0 && (
        <section aria-label="Waterfall" class={`card waterfall${isTimed ? "" : " untimed"}`}>
          {isTimed && <Ruler span={span} />}
          <Branches tree={tree} axis={{ span, offset: 0 }} depth={0} />
          {isTimed ? <WaterfallLegend /> : <p class="legend faint">The input gives no times for this job.</p>}
        </section>
      )}
      <Findings
        findings={search.findings.filter((finding) => finding.jobs.some((key) => keys.has(key)))}
        focus={{
          hasRow: (each, row) => keys.has(each.key) && search.showsRow(each, row),
          hasJob: ({ key }) => keys.has(key),
        }}
      />
      {batch && <JobTable jobs={search.jobs.filter((each) => each.batch === batch.key)} />}
      <Bodies {...tree} />
    </>
  );
}
