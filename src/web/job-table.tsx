import type { JSX } from "preact";
import type { PackedJob } from "../render/page-data.js";
import { duration, jobTitle, targetText } from "../render/wording.js";
import type { JobMinion } from "../report/types.js";
import { useModel } from "./model.js";
import { Badge, Counts, JobLink, TableSection, usePaged } from "./parts.js";

interface Props {
  jobs: PackedJob[];
  /** One minion's row in each job, whose time and result are then shown in place of the job's. */
  rows?: Map<PackedJob, JobMinion>;
}

export function JobTable({ jobs, rows }: Props): JSX.Element | null {
  const model = useModel();
  const [shown, more] = usePaged(jobs, 50, "job");
  if (jobs.length === 0) return null;
  const keys = new Set(shown.map(({ key }) => key));
  const isNested = ({ key, parent, batch }: PackedJob): boolean =>
    [parent, batch].some((other) => other !== null && other !== key && keys.has(other));
  return (
    <TableSection title="Jobs" total={jobs.length} more={more}>
      <table class="jobs">
        <thead>
          <tr>
            <th>Function</th>
            <th>Target</th>
            <th>Start ({model.zone})</th>
            <th>Jid</th>
            <th class="number">Took</th>
            <th>Result</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((job) => {
            const row = rows?.get(job);
            return (
              <tr key={job.key}>
                <td>
                  {isNested(job) && <span class="faint">└ </span>}
                  <JobLink jobKey={job.key}>{jobTitle(job)}</JobLink>
                </td>
                <td class="mono cut">{targetText(job)}</td>
                <td>{model.clock(job.start)}</td>
                <td class="mono faint">{job.jid}</td>
                <td class="number">{duration((row ?? job).seconds)}</td>
                <td title={row?.note}>
                  {row ? <Badge status={row.status} /> : <Counts counts={job.counts} otherwise={job.status} />}{" "}
                  {row && model.causeOf(job, row)}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </TableSection>
  );
}
