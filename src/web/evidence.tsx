import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { unpackJob } from "../render/page-data.js";
import { printable } from "../render/printable.js";
import { jobHeading } from "../render/wording.js";
import type { Evidence, Finding, Job, Position } from "../report/types.js";
import { useModel } from "./model.js";
import { JobLink } from "./parts.js";
import { linkTo } from "./route.js";

const CACHED_JOB = /^job cache, (.+)$/;
const MOST_MINIONS = 5;

/** What the finding's minions answered to the job, or to its probe of that jid. */
function answersIn(job: Job, jid: string, { minions, jobs, error }: Finding): string[] {
  const named = new Set(minions);
  const probe = job.probes.find((each) => each.jid === jid);
  const answers = probe
    ? probe.answers.flatMap(({ minion, answer }) => (named.has(minion) ? `${minion}: ${answer.replace("-", " ")}` : []))
    : job.minions.flatMap(({ id, status, note }) =>
        named.has(id) ? `${id}: ${status}${status === "failed" && note ? `: ${note}` : ""}` : [],
      );
  return [
    `${probe ? "saltutil.find_job about " : ""}${jobHeading(job)}`,
    ...(job.kind === "minion"
      ? answers.slice(0, MOST_MINIONS)
      : [error && jobs.includes(job.key) ? `${job.status}: ${error.message}` : job.status]),
  ];
}

/** The job cache is binary, and has no line to quote. */
function CachedJob({ jid, finding }: { jid: string; finding: Finding }): JSX.Element {
  const model = useModel();
  const job = model.findJob(jid);
  if (!job) return <pre>The job cache has no lines to quote, and this report does not list that job.</pre>;
  return (
    <pre>
      {answersIn(unpackJob(model.data, job), jid, finding).map((line) => `${printable(line)}\n`)}
      <JobLink jobKey={job.key}>Open the job</JobLink>
    </pre>
  );
}

/** It leads to the line, where the page shows the text that holds it. */
export function PositionLink({ position }: { position: Position }): JSX.Element {
  const model = useModel();
  const isCached = position.line === null && CACHED_JOB.test(position.file);
  const label = isCached ? "job cache" : printable(model.placeText(position));
  return model.lineAt(position) !== undefined ? (
    <a class="place" href={linkTo({ text: position })}>
      {label}
    </a>
  ) : (
    <span class="place">{label}</span>
  );
}

export function EvidenceLine({ evidence, finding }: { evidence: Evidence; finding: Finding }): JSX.Element {
  const model = useModel();
  const [isOpen, setOpen] = useState(false);
  const { file, line, note, quote, time } = evidence;
  const jid = line === null ? CACHED_JOB.exec(file)?.[1] : undefined;
  return (
    <details class="evidence" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <PositionLink position={evidence} />
        <span>{printable(note)}</span>
      </summary>
      {jid !== undefined && isOpen && <CachedJob jid={jid} finding={finding} />}
      {(quote ?? line) !== null && (
        <pre>{printable(quote ?? model.lineAt(evidence) ?? "The line's text was not kept.")}</pre>
      )}
      <p class="faint">
        {[line === null ? file : `${file}, line ${line}`, time && model.timeText(time)].filter(Boolean).join(" · ")}
      </p>
    </details>
  );
}
