import type { JSX } from "preact";
import type { PackedJob } from "../render/page-data.js";
import { duration, jobTitle, targetText } from "../render/wording.js";
import { Counts, timeText, usePaged } from "./parts.js";
import { jobLink } from "./route.js";

interface Props {
  jobs: PackedJob[];
  /** What the last column shows, in place of the counts of all the job's minions. */
  resultOf?: (job: PackedJob) => JSX.Element;
}

export function JobTable({ jobs, resultOf }: Props): JSX.Element | null {
  const [shown, more] = usePaged(jobs, 50, "job");
  if (jobs.length === 0) return null;
  const isNested = (job: PackedJob): boolean =>
    shown.some(({ key }) => key !== job.key && (key === job.parent || key === job.batch));
  return (
    <section aria-label="Jobs">
      <h2>
        Jobs <span class="faint">{jobs.length}</span>
      </h2>
      <div class="card scrolls">
        <table>
          <thead>
            <tr>
              <th>Function</th>
              <th>Target</th>
              <th>Start (UTC)</th>
              <th>Jid</th>
              <th class="number">Took</th>
              <th>Result</th>
            </tr>
          </thead>
          <tbody>
            {shown.map((job) => (
              <tr key={job.key}>
                <td>
                  {isNested(job) && <span class="faint">└ </span>}
                  <a href={jobLink(job.key)}>{jobTitle(job)}</a>
                </td>
                <td class="mono cut">{targetText(job)}</td>
                <td>{timeText(job.start)}</td>
                <td class="mono faint">{job.jid}</td>
                <td class="number">{duration(job.seconds)}</td>
                <td>{resultOf?.(job) ?? <Counts counts={job.counts} otherwise={job.status} />}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {more}
    </section>
  );
}
