import type { JSX } from "preact";
import { duration } from "../render/wording.js";
import { byStatus } from "../report/rows.js";
import type { Job, JobMinion, ProbeAnswer } from "../report/types.js";
import { addTo } from "../salt/values.js";
import { useModel } from "./model.js";
import { Badge, MinionLink, usePaged } from "./parts.js";

/** The seconds that the full width stands for, and how far into them this job was published. */
export interface Axis {
  span: number;
  offset: number;
}

/** One `find_job` to one minion. `answered` is `asked` where no answer came. */
interface Exchange {
  answer: ProbeAnswer["answer"];
  asked: number;
  answered: number;
}

const ANSWER_GLYPHS: Record<ProbeAnswer["answer"], string> = {
  running: "●",
  "not-running": "○",
  unanswered: "✕",
  answered: "◆",
};
/** With more than a few marks, those of one kind in one slot of the axis are drawn as one. */
const [FEW_MARKS, SLOTS] = [10, 60];
const MOST_LABELS = 7;
const MINUTES = [1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720];

/** Long enough for the last thing that happened, with room for a silence to show after it. */
export function spanOf(job: Job): number {
  const lastOf = ({ sent = 0, progress, cause, restarted = 0 }: JobMinion): number =>
    // A minion that was down may start days later, which is no part of the job.
    Math.max(sent, progress?.seconds.at(-1) ?? 0, cause === "minion-restarted" ? restarted : 0);
  const probe = job.probes.at(-1);
  const times = [...job.minions.map(lastOf), ...(probe?.answers.map(({ seconds }) => seconds ?? 0) ?? [])];
  const last = times.reduce((a, b) => Math.max(a, b), Math.max(job.seconds ?? 0, probe?.seconds ?? 0, 0.01));
  return last * (job.counts.silent + job.counts.running + job.counts.pending > 0 ? 1.25 : 1.05);
}

export function Ruler({ span }: { span: number }): JSX.Element {
  const magnitude = 10 ** Math.floor(Math.log10(span / MOST_LABELS));
  const steps = span > 140 ? MINUTES.map((minutes) => minutes * 60) : [1, 2, 5, 10].map((each) => each * magnitude);
  const step = steps.find((each) => span / each <= MOST_LABELS) ?? Math.ceil(span / MOST_LABELS / 86_400) * 86_400;
  return (
    <div class="lane ruler" aria-hidden="true">
      <div class="track">
        {Array.from({ length: Math.ceil((0.9 * span) / step) }, (_, index) => (
          <span key={index * step} style={{ left: `${(100 * index * step) / span}%` }}>
            {index === 0 ? "publish" : duration(index * step)}
          </span>
        ))}
      </div>
    </div>
  );
}

/** Keeps the last mark of each slot, so neither the final one nor the only one of its kind is ever lost. */
const thinned = <T,>(marks: T[], slotOf: (mark: T) => unknown): T[] =>
  marks.length <= FEW_MARKS ? marks : [...new Map(marks.map((mark) => [slotOf(mark), mark])).values()];

function Lane({
  job,
  row,
  exchanges,
  axis,
}: {
  job: Job;
  row: JobMinion;
  exchanges: Exchange[];
  axis: Axis;
}): JSX.Element {
  const { id, status, seconds, sent = 0, restarted, progress, note } = row;
  const share = (time: number): number => Math.max(0, Math.min(1, (time + axis.offset) / axis.span));
  const slot = (time: number): number => Math.floor(share(time) * SLOTS);
  const at = (time: number): { left: string } => ({ left: `${100 * share(time)}%` });
  const between = (from: number, to: number): { left: string; width: string } => ({
    ...at(from),
    width: `${100 * (share(to) - share(from))}%`,
  });
  const isOpen = status === "silent" || status === "running" || status === "pending";
  const worked = Math.max(
    sent,
    progress?.seconds.at(-1) ?? 0,
    exchanges.findLast(({ answer }) => answer === "running")?.answered ?? 0,
  );
  const changed = row.states?.changed && `· ${row.states.changed} changed`;
  const end = seconds === null ? worked : sent + seconds;
  return (
    <div class="lane">
      <span class="who">
        <MinionLink id={id} />
      </span>
      <div class="track">
        {(seconds !== null || end > sent) && (
          <span
            class={`bar ${isOpen ? "running" : status}`}
            style={between(sent, end)}
            title={`from +${duration(sent)} to +${duration(end)}`}
          />
        )}
        {isOpen && <span class={`bar open ${status}`} style={between(worked, axis.span)} title={note} />}
        {thinned(progress?.seconds ?? [], (time) => Math.floor(share(time) * 2 * SLOTS)).map((time) => (
          <span key={time} class="tick" style={at(time)} title={`a state ended at +${duration(time)}`} />
        ))}
        {thinned(exchanges, ({ answer, asked }) => `${answer} ${slot(asked)}`).map(({ answer, asked, answered }) => (
          <span
            key={`${answer} ${asked}`}
            class="probe"
            data-answer={answer}
            style={between(asked, answered)}
            title={`find_job sent at +${duration(asked)}: ${answer.replace("-", " ")}${answered > asked ? ` at +${duration(answered)}` : ""}`}
          >
            <span>{ANSWER_GLYPHS[answer]}</span>
          </span>
        ))}
        {restarted !== undefined && restarted + axis.offset <= axis.span && (
          <span class="restart" style={at(restarted)} title={`the minion started at +${duration(restarted)}`}>
            ↻
          </span>
        )}
      </div>
      <span class="result" title={note}>
        <Badge status={status} />{" "}
        {[duration(seconds), useModel().causeOf(job, row) || changed].filter(Boolean).join(" ")}
      </span>
    </div>
  );
}

/** A lane for each row: those in trouble first, then wave by wave, the slowest first. */
export function Lanes({ job, axis, rows }: { job: Job; axis: Axis; rows: JobMinion[] }): JSX.Element {
  const sorted = rows.toSorted(
    (a, b) => byStatus(a, b) || (a.sent ?? 0) - (b.sent ?? 0) || (b.seconds ?? 0) - (a.seconds ?? 0),
  );
  const [shown, more] = usePaged(sorted, 60, "minion", job.key);
  const ids = new Set(shown.map(({ id }) => id));
  const exchanges = new Map<string, Exchange[]>();
  for (const probe of job.probes) {
    for (const { minion, answer, seconds } of probe.answers) {
      const asked = probe.seconds ?? seconds;
      if (asked !== null && ids.has(minion)) addTo(exchanges, minion, { answer, asked, answered: seconds ?? asked });
    }
  }
  return (
    <>
      {shown.map((row) => (
        <Lane key={row.id} job={job} row={row} exchanges={exchanges.get(row.id) ?? []} axis={axis} />
      ))}
      {more}
    </>
  );
}

export function WaterfallLegend(): JSX.Element {
  return (
    <p class="legend faint">
      <span>A bar ends at the return. Hatching is time with no word. ┃ a state ended, ↻ the minion started</span>
      <span>find_job: └ sent, ● running, ○ not running, ◆ answer not known, ✕ unanswered</span>
    </p>
  );
}
