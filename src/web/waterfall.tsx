import type { JSX } from "preact";
import { duration } from "../render/wording.js";
import type { Job, JobMinion, ProbeAnswer } from "../report/types.js";
import { addTo } from "../salt/values.js";
import { Badge, MinionLink, usePaged } from "./parts.js";

/** The seconds that the full width stands for, and how far into them this job was published. */
export interface Axis {
  span: number;
  offset: number;
}

const ORDER = ["silent", "failed", "running", "pending", "returned", "succeeded"];
const ANSWER_GLYPHS: Record<ProbeAnswer["answer"], string> = {
  running: "●",
  "not-running": "○",
  unanswered: "✕",
  answered: "◆",
};
const MOST_MARKS = 100;

/** Long enough for the last thing that happened, with room for a silence to show after it. */
export function spanOf(job: Job): number {
  const progress = job.minions.reduce((latest, row) => Math.max(latest, row.progress?.seconds.at(-1) ?? 0), 0);
  const last = Math.max(job.seconds ?? 0, job.probes.at(-1)?.seconds ?? 0, progress, 0.01);
  return last * (job.counts.silent + job.counts.running + job.counts.pending > 0 ? 1.25 : 1.05);
}

export function Ruler({ span }: { span: number }): JSX.Element {
  const magnitude = 10 ** Math.floor(Math.log10(span / 6));
  const step = [1, 2, 5, 10].map((factor) => factor * magnitude).find((each) => span / each <= 7) ?? span;
  return (
    <div class="lane ruler" aria-hidden="true">
      <span />
      <div class="track">
        {Array.from({ length: Math.ceil(span / step) }, (_, index) => (
          <span key={index * step} style={{ left: `${(100 * index * step) / span}%` }}>
            {index === 0 ? "publish" : duration(index * step)}
          </span>
        ))}
      </div>
      <span />
    </div>
  );
}

const thinned = <T,>(items: T[]): T[] => items.filter((_, index) => index % Math.ceil(items.length / MOST_MARKS) === 0);

function Lane({ row, answers, axis }: { row: JobMinion; answers: ProbeAnswer[]; axis: Axis }): JSX.Element {
  const { id, status, cause, seconds, progress, note } = row;
  const at = (time: number): string => `${Math.max(0, Math.min(100, (100 * (time + axis.offset)) / axis.span))}%`;
  const isOpen = status === "silent" || status === "running" || status === "pending";
  const worked = Math.max(
    progress?.seconds.at(-1) ?? 0,
    ...answers.map((each) => (each.answer === "running" ? (each.seconds ?? 0) : 0)),
  );
  const solid = seconds ?? worked;
  return (
    <div class="lane">
      <MinionLink id={id} />
      <div class="track">
        {solid > 0 && (
          <span
            class={`bar ${isOpen ? "running" : status}`}
            style={{ left: at(0), right: `calc(100% - ${at(solid)})` }}
          />
        )}
        {isOpen && <span class={`bar open ${status}`} style={{ left: at(worked), right: 0 }} title={note} />}
        {thinned(progress?.seconds ?? []).map((time) => (
          <span key={time} class="tick" style={{ left: at(time) }} title={`a state ended at +${duration(time)}`} />
        ))}
        {thinned(answers).map(({ answer, seconds: time }) => (
          <span
            key={time}
            class={`probe ${answer}`}
            style={{ left: at(time ?? 0) }}
            title={`find_job at +${duration(time)}: ${answer}`}
          >
            {ANSWER_GLYPHS[answer]}
          </span>
        ))}
      </div>
      <span class="result" title={note}>
        <Badge status={status} /> {cause ?? duration(seconds)}
      </span>
    </div>
  );
}

/** A lane for each minion: those in trouble first, then the slowest. */
export function Lanes({ job, axis, rows = job.minions }: { job: Job; axis: Axis; rows?: JobMinion[] }): JSX.Element {
  const sorted = rows.toSorted(
    (a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status) || (b.seconds ?? 0) - (a.seconds ?? 0),
  );
  const [shown, more] = usePaged(sorted, 60, "minion");
  const ids = new Set(shown.map(({ id }) => id));
  const answers = new Map<string, ProbeAnswer[]>();
  for (const probe of job.probes) {
    for (const answer of probe.answers) {
      const seconds = answer.seconds ?? probe.seconds;
      if (seconds !== null && ids.has(answer.minion)) addTo(answers, answer.minion, { ...answer, seconds });
    }
  }
  return (
    <>
      {shown.map((row) => (
        <Lane key={row.id} row={row} answers={answers.get(row.id) ?? []} axis={axis} />
      ))}
      {more}
    </>
  );
}

export function WaterfallLegend(): JSX.Element {
  return (
    <p class="legend faint">
      <span>A bar ends at the return. Hatching is time with no word.</span>
      <span>┃ a state ended · find_job: ● running, ○ not running, ✕ unanswered</span>
    </p>
  );
}
