import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { PackedJob } from "../render/page-data.js";
import { jobTitle } from "../render/wording.js";
import type { Minion, Status } from "../report/types.js";
import type { Model } from "./model.js";
import { Badge, GLYPHS, timeText } from "./parts.js";
import { jobLink, minionLink } from "./route.js";

const CELL = 22;
const [LABEL_WIDTH, HEAD_HEIGHT, MOST_HEIGHT] = [220, 104, 520];
const LEGEND: Status[] = ["succeeded", "failed", "silent", "running", "pending"];
const MOVES: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-15, 0],
  PageDown: [15, 0],
};

const clamp = (number: number, length: number): number => Math.max(0, Math.min(length - 1, number));

/** Minions by jobs. Only the cells in view exist, so its size does not matter. */
export function Grid({
  model,
  minions,
  jobs,
}: {
  model: Model;
  minions: Minion[];
  jobs: PackedJob[];
}): JSX.Element | null {
  const frame = useRef<HTMLDivElement>(null);
  const [scroll, setScroll] = useState({ top: 0, left: 0 });
  const [cursor, setCursor] = useState<[row: number, column: number]>();
  if (minions.length === 0 || jobs.length === 0) return null;
  const [firstRow, firstColumn] = [
    clamp(Math.floor(scroll.top / CELL), minions.length),
    clamp(Math.floor(scroll.left / CELL), jobs.length),
  ];
  const rows = minions.slice(firstRow, firstRow + MOST_HEIGHT / CELL);
  const columns = jobs.slice(firstColumn, firstColumn + Math.min(innerWidth, 1200) / CELL);
  const [minion, job] = cursor ? [minions[cursor[0]], jobs[cursor[1]]] : [];
  const status = minion && job && model.statusOf(job, minion.id);

  const onKeyDown = (event: KeyboardEvent): void => {
    const move = MOVES[event.key];
    if (event.key === "Enter" && job && minion)
      location.hash = event.shiftKey ? minionLink(minion.id) : jobLink(job.key);
    if (!move || !frame.current) return;
    event.preventDefault();
    const [row, column] = cursor
      ? [clamp(cursor[0] + move[0], minions.length), clamp(cursor[1] + move[1], jobs.length)]
      : [firstRow, firstColumn];
    const { clientHeight, clientWidth, scrollTop, scrollLeft } = frame.current;
    const inView = (offset: number, index: number, room: number): number =>
      Math.min(index * CELL, Math.max(offset, (index + 2) * CELL - room));
    frame.current.scrollTo(
      inView(scrollLeft, column, clientWidth - LABEL_WIDTH),
      inView(scrollTop, row, clientHeight - HEAD_HEIGHT),
    );
    setCursor([row, column]);
  };

  return (
    <section aria-label="Minions by jobs">
      <h2>
        Minions by jobs <span class="faint">a dead minion is a row, a bad job a column</span>
      </h2>
      <div class="card">
        <div
          class="grid"
          ref={frame}
          role="application"
          aria-label="Grid of minions by jobs. Arrow keys move, Enter opens the job, Shift+Enter the minion."
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the grid handles its own arrow keys
          tabIndex={0}
          style={{ maxHeight: `${MOST_HEIGHT}px` }}
          onKeyDown={onKeyDown}
          onScroll={({ currentTarget }) => setScroll({ top: currentTarget.scrollTop, left: currentTarget.scrollLeft })}
        >
          <div
            style={{
              width: `${LABEL_WIDTH + jobs.length * CELL + HEAD_HEIGHT}px`,
              height: `${HEAD_HEIGHT + minions.length * CELL}px`,
            }}
          >
            <div class="window">
              <div class="heads" style={{ height: `${HEAD_HEIGHT}px`, paddingLeft: `${LABEL_WIDTH}px` }}>
                {columns.map((each) => (
                  <a key={each.key} href={jobLink(each.key)} tabIndex={-1} title={`${jobTitle(each)} ${each.key}`}>
                    <span>{jobTitle(each)}</span>
                  </a>
                ))}
              </div>
              {rows.map(({ id }, row) => (
                <div class="row" key={id}>
                  <a class="name" href={minionLink(id)} tabIndex={-1} title={id} style={{ width: `${LABEL_WIDTH}px` }}>
                    {id}
                  </a>
                  {columns.map((each, column) => {
                    const cell = model.statusOf(each, id);
                    const classes = `cell ${cell ?? "absent"}${each === job && id === minion?.id ? " cursor" : ""}`;
                    return (
                      <a
                        key={each.key}
                        class={classes}
                        href={jobLink(each.key)}
                        tabIndex={-1}
                        onMouseEnter={() => setCursor([firstRow + row, firstColumn + column])}
                      >
                        {cell && GLYPHS[cell]}
                      </a>
                    );
                  })}
                </div>
              ))}
            </div>
          </div>
        </div>
        <p class="legend">
          <span aria-live="polite">
            {minion && job
              ? `${minion.id}: ${status ?? "not targeted"} in ${jobTitle(job)} ${timeText(job.start)}`
              : ""}
          </span>
          <span class="counts">
            {LEGEND.map((each) => (
              <Badge key={each} status={each} />
            ))}
          </span>
        </p>
      </div>
    </section>
  );
}
