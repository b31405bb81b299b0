import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { type PackedJob, unpackJob } from "../render/page-data.js";
import { duration, jobTitle, statesText, targetText } from "../render/wording.js";
import type { Job, OrchestrationStep, Status } from "../report/types.js";
import { Findings } from "./findings.js";
import { JobTable } from "./job-table.js";
import type { Filter, Model } from "./model.js";
import { Badge, Counts, timeText } from "./parts.js";
import { jobLink } from "./route.js";
import { type Axis, Lanes, Ruler, spanOf, WaterfallLegend } from "./waterfall.js";

const STEP_STATUS: Record<OrchestrationStep["status"], [Status, string]> = {
  succeeded: ["succeeded", "succeeded"],
  failed: ["failed", "failed"],
  skipped: ["pending", "never ran"],
  started: ["running", "started"],
};
const DEEPEST = 8;

const secondsBetween = (from: Job, to: Job): number =>
  from.start && to.start ? (Date.parse(to.start) - Date.parse(from.start)) / 1000 : 0;

function family(model: Model, job: PackedJob, depth = 0): PackedJob[] {
  const children =
    depth < DEEPEST ? (job.steps ?? []).flatMap((step) => model.jobsByKey.get(step.job ?? "") ?? []) : [];
  return [job, ...children.flatMap((child) => family(model, child, depth + 1))];
}

/** An orchestration's steps, each with the lanes of the job that it started, all on one axis. */
function Steps({ model, job, axis, depth }: { model: Model; job: Job; axis: Axis; depth: number }): JSX.Element {
  return (
    <>
      {job.steps?.map((step) => {
        const packed = depth < DEEPEST ? model.jobsByKey.get(step.job ?? "") : undefined;
        const child = packed && unpackJob(model.data, packed);
        const own = { span: axis.span, offset: axis.offset + (child ? secondsBetween(job, child) : 0) };
        const [status, text] = STEP_STATUS[step.status];
        return (
          <div class="orchestration-step" key={step} style={{ "--depth": depth + 1 }}>
            <p>
              <strong>{step.id}</strong> <Badge status={status}>{text}</Badge>{" "}
              {child && <a href={jobLink(child.key)}>{jobTitle(child)}</a>}{" "}
              <span class="faint">{step.error ?? duration(step.seconds)}</span>
            </p>
            {child && <Lanes job={child} axis={own} />}
            {child && <Steps model={model} job={child} axis={own} depth={depth + 1} />}
          </div>
        );
      })}
    </>
  );
}

export function JobPage({ model, packed, filter }: { model: Model; packed: PackedJob; filter: Filter }): JSX.Element {
  const job = useMemo(() => unpackJob(model.data, packed), [model, packed]);
  const relatives = family(model, packed);
  const axis = { span: Math.max(...relatives.map((each) => secondsBetween(job, each) + spanOf(each))), offset: 0 };
  const keys = new Set(relatives.map(({ key }) => key));
  const narrowed = new Set(model.narrow(filter).minions.map(({ id }) => id));
  const facts = [
    job.jid && `job ${job.jid}`,
    job.user && `by ${job.user}`,
    job.start && `${timeText(job.start)} UTC`,
    job.states && `states: ${statesText(job.states)}`,
  ];
  return (
    <>
      <h1>
        {jobTitle(job)} <code>{targetText(job).slice(0, 100)}</code>
      </h1>
      <p>
        <Counts counts={job.counts} otherwise={job.status} />{" "}
        <span class="faint">{facts.filter(Boolean).join(" · ")}</span>{" "}
        {job.parent && <a href={jobLink(job.parent)}>Its orchestration</a>}
      </p>
      {job.notes.map((note) => (
        <p key={note} class="faint">
          {note}
        </p>
      ))}
      {(job.minions.length > 0 || job.steps) && (
        <section aria-label="Waterfall" class="card waterfall">
          {relatives.some(({ seconds, probes }) => seconds !== null || probes.length > 0) && <Ruler span={axis.span} />}
          <Lanes job={job} axis={axis} rows={job.minions.filter(({ id }) => narrowed.has(id))} />
          <Steps model={model} job={job} axis={axis} depth={0} />
          <WaterfallLegend />
        </section>
      )}
      <Findings
        model={model}
        findings={model.data.findings.filter((finding) => finding.jobs.some((key) => keys.has(key)))}
      />
      {job.batch !== null && <JobTable jobs={model.data.jobs.filter(({ batch }) => batch === job.batch)} />}
      {job.args !== undefined && (
        <pre class="card">
          {JSON.stringify(
            {
              arguments: job.args,
              return: job.data,
              returns: Object.fromEntries(job.minions.slice(0, 50).map(({ id, data }) => [id, data])),
            },
            null,
            2,
          )}
        </pre>
      )}
    </>
  );
}
