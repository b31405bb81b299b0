import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { PackedJob } from "../render/page-data.js";
import { printable } from "../render/printable.js";
import { jobTitle } from "../render/wording.js";
import type { Minion, Status } from "../report/types.js";
import { type Model, type PageSearch, useModel } from "./model.js";
import { Badge, GLYPHS } from "./parts.js";
import { useKept } from "./place.js";
import { linkTo } from "./route.js";
import { shortener } from "./short-ids.js";

const CELL = 22;
const [HEAD_HEIGHT, MOST_HEIGHT] = [104, 520];
/** Labels are in a fixed-width font, and take up to this share of the window. */
const [LETTER_WIDTH, LABEL_PADDING, LABEL_SHARE, WIDEST_WINDOW] = [7.4, 12, 0.4, 1200];
const LEGEND: Status[] = ["succeeded", "returned", "failed", "silent", "running", "pending"];
const MOVES: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-15, 0],
  PageDown: [15, 0],
};

const clamp = (number: number, length: number): number => Math.max(0, Math.min(length - 1, number));

/** Group by group where there are groups, and those with most trouble first. */
function worstFirst({ data }: Model, minions: Minion[]): Minion[] {
  const ranks = new Map(data.groups?.map(({ name }, rank) => [name, rank]));
  const rankOf = ({ group }: Minion): number => ranks.get(group ?? "") ?? 0;
  const trouble = ({ counts }: Minion): number => counts.silent + counts.failed;
  return minions.toSorted((a, b) => rankOf(a) - rankOf(b) || trouble(b) - trouble(a));
}

/** Why a minion has no row in a job, where that need not mean that the job was not for it. */
function doubtOf(model: Model, job: PackedJob): string | undefined {
  if (model.unlistedIn(job) > 0) return "not listed (the report only counts some of this job's minions)";
  return job.complete ? undefined : "not seen (the input does not show all that the job was meant for)";
}

function cellText(model: Model, job: PackedJob, id: string): string {
  const row = model.rowOf(job, id);
  if (row) return `${row.status} ${model.causeOf(job, row)}`.trim();
  const isMissed = model.data.batches.some(({ key, missed }) => key === job.batch && missed.includes(id));
  return isMissed ? "not sent, as it missed the batch's opening ping" : (doubtOf(model, job) ?? "not targeted");
}

/** Minions by jobs. Only the cells in view exist, so its size does not matter. */
export function Grid({ search }: { search: PageSearch }): JSX.Element | null {
  const model = useModel();
  const minions = useMemo(() => worstFirst(model, search.minions), [search]);
  const jobs = useMemo(() => search.jobs.filter(({ kind }) => kind === "minion"), [search]);
  const frame = useRef<HTMLDivElement>(null);
  const [scroll, setScroll] = useKept(`grid ${linkTo({ query: search.query })}`, { top: 0, left: 0 });
  const [cursor, setCursor] = useKept<[row: number, column: number] | undefined>(
    `cursor ${linkTo({ query: search.query })}`,
    undefined,
  );
  const [width, setWidth] = useState(innerWidth);
  useLayoutEffect(() => {
    frame.current?.scrollTo(scroll);
    const onResize = (): void => setWidth(innerWidth);
    addEventListener("resize", onResize);
    return () => removeEventListener("resize", onResize);
  }, []);
  const longest = minions.reduce((most, { id }) => Math.max(most, id.length), 0);
  const letters = Math.min(longest, Math.floor((Math.min(width, WIDEST_WINDOW) * LABEL_SHARE) / LETTER_WIDTH));
  const labelWidth = Math.ceil(letters * LETTER_WIDTH) + LABEL_PADDING;
  const shorten = useMemo(
    () =>
      shortener(
        model.data.minions.map(({ id }) => id),
        letters,
      ),
    [letters],
  );
  if (minions.length === 0 || jobs.length === 0) return null;
  const [firstRow, firstColumn] = [
    clamp(Math.floor(scroll.top / CELL), minions.length),
    clamp(Math.floor(scroll.left / CELL), jobs.length),
  ];
  const rows = minions.slice(firstRow, firstRow + MOST_HEIGHT / CELL);
  const columns = jobs.slice(firstColumn, firstColumn + Math.min(width, WIDEST_WINDOW) / CELL);
  const [minion, job] = cursor ? [minions[cursor[0]], jobs[cursor[1]]] : [];

  const onKeyDown = (event: KeyboardEvent): void => {
    const move = MOVES[event.key];
    if (event.key === "Enter" && job && minion)
      location.hash = event.shiftKey ? linkTo({ minion: minion.id }) : linkTo({ job: job.key });
    if (!move || !frame.current) return;
    event.preventDefault();
    const [row, column] = cursor
      ? [clamp(cursor[0] + move[0], minions.length), clamp(cursor[1] + move[1], jobs.length)]
      : [firstRow, firstColumn];
    const { clientHeight, clientWidth, scrollTop, scrollLeft } = frame.current;
    const inView = (offset: number, index: number, room: number): number =>
      Math.min(index * CELL, Math.max(offset, (index + 2) * CELL - room));
    frame.current.scrollTo(
      inView(scrollLeft, column, clientWidth - labelWidth),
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
              width: `${labelWidth + jobs.length * CELL + HEAD_HEIGHT}px`,
              height: `${HEAD_HEIGHT + minions.length * CELL}px`,
            }}
          >
            <div class="window">
              <div class="heads" style={{ height: `${HEAD_HEIGHT}px`, paddingLeft: `${labelWidth}px` }}>
                {columns.map((each) => (
                  <a
                    key={each.key}
                    href={linkTo({ job: each.key })}
                    tabIndex={-1}
                    title={`${jobTitle(each)} ${each.key}`}
                  >
                    <span>{jobTitle(each)}</span>
                  </a>
                ))}
              </div>
              {rows.map(({ id }, row) => (
                <div class="row" key={id}>
                  <a
                    class="name"
                    href={linkTo({ minion: id })}
                    tabIndex={-1}
                    title={id}
                    style={{ width: `${labelWidth}px` }}
                  >
                    {printable(shorten(id))}
                  </a>
                  {columns.map((each, column) => {
                    const cell = model.statusOf(each, id);
                    const classes = `cell ${cell ?? (doubtOf(model, each) ? "unlisted" : "absent")}${each === job && id === minion?.id ? " cursor" : ""}`;
                    return (
                      <a
                        key={each.key}
                        class={classes}
                        href={linkTo({ job: each.key })}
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
              ? printable(
                  `${minion.id} in ${jobTitle(job)} ${model.clock(job.start)}: ${cellText(model, job, minion.id)}`,
                )
              : ""}
          </span>
          <span class="counts">
            {LEGEND.map((each) => (
              <Badge key={each} status={each} />
            ))}
            {columns.some((each) => doubtOf(model, each)) && <span class="badge pending unlisted">not listed</span>}
          </span>
        </p>
      </div>
    </section>
  );
}
