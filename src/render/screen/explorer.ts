import { count, grouped } from "../../diagnose/phrases.js";
import type { ViewOptions } from "../../report/options.js";
import type { Report } from "../../report/types.js";
import { Style, type StyleOptions } from "../terminal/style.js";
import { jobTitle } from "../wording.js";
import { footLine, type Intake, intakeText, relatedLine, ruleLine, tabsLine, trailLine, verdictLine } from "./bars.js";
import { cut } from "./cut.js";
import { editsText, type Key, press } from "./keys.js";
import { filtered, itemOf, keyOf, ORDERS, relatedTo, sorted } from "./listing.js";
import { pageLines, RoomyStyle, viewFor } from "./pages.js";
import { previewLines, progressLine } from "./previews.js";
import { listLines } from "./rows.js";
import { type Content, clamp, holdsQuery, type Lists, type Page, START, settle } from "./state.js";

export interface Display extends StyleOptions {
  height: number;
}

/** A report that a page waits for. `isFirst` unless the page only shows an older one. */
export interface Request {
  view: ViewOptions;
  isFirst: boolean;
  answer(report: Report): void;
}

/** The lines that are not rows: tabs, verdict, heads, rule and keys; or trail, two rules and keys. */
const [AROUND_LIST, AROUND_PAGE] = [5, 4];
const [FEWEST_ROWS, LIST_SHARE, LEAST_FOR_PREVIEW] = [3, 0.55, 12];
const LINES_PER_BAR = 16;

/** Remembers the last result, and gives it again while the arguments are the same. */
function remembering<A extends unknown[], R>(compute: (...args: A) => R): (...args: A) => R {
  let last: { args: A; result: R } | undefined;
  return (...args) => {
    if (!last || args.some((arg, at) => arg !== last?.args[at])) last = { args, result: compute(...args) };
    return last.result;
  };
}

const padded = (lines: string[], height: number): string[] =>
  Array.from({ length: height }, (_, at) => lines[at] ?? "");

/** The screen of `watch`: reports and keys go in, and lines come out. It knows no terminal and no clock. */
export class Explorer {
  private state = START;
  private shown: Report;
  /** A page's own report, and the report of the lists at the time when it was asked for. */
  private readonly details = new WeakMap<object, { report: Report; asOf: Report }>();
  private body: string[] = [];
  private lastRead: { about: Page["about"]; lines: string[] } | undefined;

  private readonly related = remembering((report: Report, about: Lists["about"]) =>
    about ? relatedTo(report, about) : report,
  );
  private readonly matching = remembering(filtered);
  private readonly ordered = remembering((...args: Parameters<typeof sorted>) => {
    const items = sorted(...args);
    return { items, keys: items.map(keyOf) };
  });
  private readonly text = remembering((display: Display, about: Page["about"], showsAll: boolean, report?: Report) => {
    const style = display.showsAll || showsAll ? new RoomyStyle(display) : new Style(display);
    const lines = report ? this.linesOf(style, about, report) : style.aside("Loading…");
    return { lines, plain: lines.map((line) => style.uncolored(line)) };
  });

  constructor(
    private latest: Report,
    public display: Display,
  ) {
    this.shown = latest;
  }

  receive(report: Report): void {
    this.latest = report;
    if (!this.state.isHeld) this.shown = report;
  }

  /** Says whether the user goes on. */
  press(key: Key): boolean {
    const { place, isTyping } = this.state;
    // Editing a filter does not depend on the rows, so they are searched only for a frame.
    const isEditing = isTyping && place.kind === "lists" && editsText(key);
    const content = isEditing ? { rows: [], height: 1 } : this.settle();
    const next = press(this.state, key, content);
    if (next === "quit") return false;
    this.state = next;
    this.receive(this.latest);
    return true;
  }

  get request(): Request | undefined {
    const { place } = this.state;
    const { about } = place;
    const view = place.kind === "page" ? viewFor(place.about) : undefined;
    if (!view || typeof about !== "object") return undefined;
    const [had, asOf] = [this.details.get(about), this.shown];
    if (had?.asOf === asOf) return undefined;
    return { view, isFirst: !had, answer: (report) => this.details.set(about, { report, asOf }) };
  }

  /** Exactly as many lines as the display has, and none wider. */
  frame(intake: Intake): string[] {
    const content = this.settle();
    const { state, display, shown } = this;
    const style = new Style(display);
    const missed = state.isHeld ? intake.events - shown.input.events : undefined;
    const status = intakeText(style, intake, missed);
    const isRunning = intake.phase === "live" && !state.isHeld && shown.input.to !== null;
    const now = isRunning ? Date.parse(shown.input.to as string) + 1000 * intake.quietSeconds : undefined;
    const body =
      state.place.kind === "lists"
        ? this.listsFrame(style, state.place, content, status, now)
        : this.pageFrame(style, state.place, content, status);
    this.body = padded(body, display.height - 1).map((line) => cut(style, line, display.width));
    return this.echo(intake);
  }

  get isTyping(): boolean {
    return this.state.isTyping;
  }

  /** The last frame with only its foot brought up to date, so that typing need not wait for a large fleet's search. */
  echo(intake: Intake): string[] {
    const style = new Style(this.display);
    return [...this.body, cut(style, footLine(style, this.state, intake), this.display.width)];
  }

  private settle(): Content {
    const { place } = this.state;
    const content = place.kind === "lists" ? this.listContent(place) : this.pageContent(place);
    this.state = { ...this.state, place: settle(place, content) };
    return content;
  }

  private listing({ about, query, tab, cursors }: Lists) {
    const all = this.related(this.shown, about);
    const matching = this.matching(all, query);
    return { all, matching, ...this.ordered(matching, tab, cursors[tab].isResorted) };
  }

  private listContent(lists: Lists): Content {
    const { keys } = this.listing(lists);
    const room = Math.max(1, this.display.height - AROUND_LIST);
    const height = room < LEAST_FOR_PREVIEW ? room : clamp(keys.length, FEWEST_ROWS, Math.ceil(room * LIST_SHARE));
    return { rows: keys, height };
  }

  private listsFrame(
    style: Style,
    lists: Lists,
    { height }: Content,
    status: string,
    now: number | undefined,
  ): string[] {
    const { shown } = this;
    const { tab, about, query } = lists;
    const { all, matching, items } = this.listing(lists);
    const cursor = lists.cursors[tab];
    const selected = items[cursor.index];
    const span = [shown.input.from, shown.input.to];
    const rows = selected
      ? listLines(style, { list: tab, items, cursor, height, isInJob: about?.list === "jobs", span })
      : ["", style.color.dim(query.trim() === "" ? `  No ${tab}.` : `  No ${tab} match the filter.`)];
    const order = ORDERS[tab][cursor.isResorted ? 1 : 0][0];
    const room = Math.max(0, this.display.height - AROUND_LIST - height);
    const running = room > 0 ? this.runningLines(style, now) : [];
    const whole = selected && itemOf(shown, tab, keyOf(selected));
    const fits = Math.max(0, room - running.length);
    const preview = whole && fits > 0 ? previewLines(style, whole, shown, fits, now) : [];
    const rest = style.color.dim("  Enter shows more.");
    return [
      tabsLine(style, lists, all, matching, status),
      about ? relatedLine(style, about.list, this.nameOf(about)) : verdictLine(style, shown.summary),
      ...padded(rows, height + 1),
      ruleLine(style, selected && `${grouped(cursor.index + 1)} of ${grouped(items.length)}, ${order}`),
      ...padded(preview.length > fits ? [...preview.slice(0, fits - 1), rest] : preview, fits),
      ...running,
    ];
  }

  private nameOf({ list, key }: NonNullable<Lists["about"]>): string {
    const item = itemOf(this.shown, list, key);
    return !item ? key : "key" in item ? `${key} ${jobTitle(item)}` : "title" in item ? item.title : key;
  }

  /** The latest jobs that are under way, whichever list is shown. */
  private runningLines(style: Style, now: number | undefined): string[] {
    const jobs = this.shown.jobs.filter(({ settled }) => !settled);
    const latest = jobs.slice(-Math.max(1, Math.floor(this.display.height / LINES_PER_BAR))).reverse();
    const bars = latest.map((job) => progressLine(style, job, now, true));
    return jobs.length > 0 ? [ruleLine(style, `${count(jobs.length, "job")} unfinished`), ...bars] : [];
  }

  private textOf({ about, showsAll }: Page): { lines: string[]; plain: string[] } {
    const report = typeof about === "object" && viewFor(about) ? this.details.get(about)?.report : this.shown;
    return this.text(this.display, about, showsAll, report);
  }

  /** What somebody is reading stays, under a warning, when later events take it out of the report. */
  private linesOf(style: Style, about: Page["about"], report: Report): string[] {
    const lines = pageLines(style, about, report);
    if (lines) this.lastRead = { about, lines };
    const gone = "This is no longer in the report: later events overturned it, or it was too old to keep.";
    const earlier = this.lastRead?.about === about ? this.lastRead.lines : [];
    return lines ?? [...style.hang("", gone, style.color.yellow), "", ...earlier];
  }

  private pageContent(page: Page): Content {
    return { rows: this.textOf(page).plain, height: Math.max(1, this.display.height - AROUND_PAGE) };
  }

  private pageFrame(style: Style, page: Page, { rows, height }: Content, status: string): string[] {
    const { top, query, found } = page;
    const { inverse, yellow } = style.color;
    const lines = this.textOf(page)
      .lines.slice(top, top + height)
      .map((line, at) => {
        const plain = rows[top + at] ?? "";
        return !holdsQuery(plain, query) ? line : inverse(top + at === found ? yellow(plain) : plain);
      });
    const facts = [
      query !== "" && count(rows.filter((line) => holdsQuery(line, query)).length, "line matches", "lines match"),
      rows.length > height && `${grouped(top + 1)} to ${grouped(top + lines.length)} of ${grouped(rows.length)}`,
    ];
    return [
      trailLine(style, this.state, status),
      ruleLine(style),
      ...padded(lines, height),
      ruleLine(style, facts.filter(Boolean).join(", ")),
    ];
  }
}
