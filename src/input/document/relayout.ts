import { ANY_LANDMARK, EXCEPTION, LANDMARKS } from "../text/landmarks.js";
import type { Line } from "../text/line.js";

const USUAL_WIDTHS = [72, 76, 80, 100, 120, 132];
const [NARROWEST, NARROWEST_MAIL, WIDEST_MAIL] = [40, 58, 132];
/** A line of Salt's output or of a file, as opposed to prose, which may be of any width. */
const LAID_OUT = new RegExp(String.raw`^(?:\s|\S+:$|\S+@\S+[#$] |[#$] s|${ANY_LANDMARK})`);
/** A line that begins something new, and so continues no other. */
const BEGINNING = new RegExp(
  String.raw`^(?:$|(?:-{3,}|[\w.'-]+:|\S+\(\d+\):|[{}]|\[\.\.\.\])$| {4}| {2}(?:[\w.-]+:(?: |$)|File "|- )|\d\d:\d\d:[\d.]+ \[|${"```"}|\{%|Traceback |Minion '?\S+ did not|Executing |${EXCEPTION}|${[LANDMARKS.exit, LANDMARKS.jid, LANDMARKS.log, LANDMARKS.summary].join("|")})`,
);

/** These begin a word, and seldom end one, so a line that begins with one was broken at a space. */
const WHOLE_WORD = /^(?:(?:no|not|the|for|was|with|found|state|object|that|SLS)\b|['[][\w/])/;
const PROSE = /\b(?:I|[Ww]e|[Mm]y|[Hh]ere|Any|[Tt]hanks|Then|But)\b|\?$/;

const SENTENCE = /^(?:[A-Z][a-z]*\b| {2})/;

type Break = [Line, Line];

const widestOf = (lines: Line[]): number => lines.reduce((most, line) => Math.max(most, line.written.length), 0);

function breaksIn(lines: Line[], isBroken: (line: Line, next: Line) => boolean): Break[] {
  const breaks: Break[] = [];
  lines.forEach((line, at) => {
    const next = lines[at + 1];
    if (next && isBroken(line, next) && !BEGINNING.test(next.text)) breaks.push([line, next]);
  });
  return breaks;
}

/** Drops the empty line that a mail client or a web form put after each line. */
function undouble(lines: Line[]): Line[] {
  const dropped = new Set<Line>();
  let gaps: Line[] = [];
  let [laidOut, count] = [0, 0];
  const settle = (): void => {
    if (laidOut > 1 && count > 2 && 3 * laidOut > count) for (const gap of gaps) dropped.add(gap);
    [gaps, laidOut, count] = [[], 0, 0];
  };
  for (const [at, line] of lines.entries()) {
    if (line.text === "") continue;
    const [before, isLaidOut] = [lines[at - 1], LAID_OUT.test(line.text)];
    if (before?.text !== "") settle();
    else if (isLaidOut || !PROSE.test(line.text))
      gaps.push(...lines.slice(Math.max(0, at - 2), at).filter(({ text }) => text === ""));
    count++;
    if (isLaidOut) laidOut++;
  }
  settle();
  if (dropped.size === 0) return lines;
  const marked = (line: Line, at: number): Line =>
    dropped.has(lines[at + 1] as Line) ? line.with(line.written, line.damage ?? "double-spaced") : line;
  return lines.flatMap((line, at) => (dropped.has(line) ? [] : marked(line, at)));
}

/** Gives passages the line breaks that Salt gave them. It remembers a terminal's width, for those too short to show it. */
export class Layout {
  private known = 0;

  restore(passage: Line[]): Line[] {
    const lines = this.unwrap(undouble(passage));
    let next: Line | undefined;
    for (let at = lines.length - 1; at >= 0; at--) {
      const line = lines[at] as Line;
      line.next = next;
      line.isAfterPause = lines[at - 1]?.text === "";
      if (line.words !== "") next = line;
    }
    return lines;
  }

  /** Joins the lines that a terminal or a mail client wrapped. */
  private unwrap(lines: Line[]): Line[] {
    if (lines.length < 2) return lines;
    const laidOut = lines.filter(({ text }) => LAID_OUT.test(text));
    // A mail client leaves a long word whole, so only lines of several words show its width.
    const widest = widestOf(
      laidOut.filter(({ text }) => text.length >= NARROWEST_MAIL && text.trim().split(" ", 4).length > 3),
    );
    // A mail client breaks a line before the first word that does not fit, and goes on at the margin.
    const isBroken = (line: Line, next: Line): boolean =>
      next.indent === 0 &&
      line.written.length <= WIDEST_MAIL &&
      line.text.length + (next.text.split(" ", 1)[0] ?? "").length >= widest;
    const breaks = breaksIn(lines, (line, next) => /^[\s[]/.test(line.text) && isBroken(line, next));
    const isMailWidth = widest >= NARROWEST_MAIL && widest <= WIDEST_MAIL;
    const isRagged =
      isMailWidth &&
      breaks.some(([line, next]) => line.indent > 0 && line.written.length < Math.max(widest - 1, next.text.length));
    // Prose around the output may be wider than the terminal was, and then only the output is joined.
    const all = widestOf(lines);
    const isCut = (line: Line, width: number): boolean => width === all || LAID_OUT.test(line.text);
    const width = isRagged
      ? undefined
      : [widestOf(laidOut), all].find((each) => this.isTerminalWidth(lines, each, isCut));
    if (width) {
      this.known = width;
      return join(lines, (line, next, start) => {
        // The space at which a line was broken may have been trimmed since.
        const isFull =
          line.written.length === width || (line.written.length === width - 1 && line.indent > 0 && next.indent === 0);
        const isAtSpace =
          line.text.length < width ||
          (/\w$/.test(line.text) && WHOLE_WORD.test(next.text)) ||
          (/\w'$/.test(line.text) && /^\w\w/.test(next.text));
        return isFull && isCut(start, width) ? (isAtSpace ? " " : "") : undefined;
      });
    }
    if (!isMailWidth || (breaks.length < 2 && breaks.every(([, next]) => SENTENCE.test(next.text)))) return lines;
    return join(lines, (line, next, start) => (LAID_OUT.test(start.text) && isBroken(line, next) ? " " : undefined));
  }

  private isTerminalWidth(lines: Line[], width: number, isCut: (line: Line, width: number) => boolean): boolean {
    const breaks = breaksIn(lines, (line) => line.written.length === width && isCut(line, width));
    const isInWord = ([{ text, indent, isBoundary }, { text: next }]: Break): boolean =>
      width >= NARROWEST_MAIL &&
      LAID_OUT.test(text) &&
      !isBoundary &&
      (/\d\n\d|[a-z]\n ?[a-z]+\W? ['a-z]/.test(`${text.slice(-1)}\n${next.slice(0, 40)}`) ||
        (width % 5 === 0 && indent > 0 && !SENTENCE.test(next)));
    if (width < NARROWEST || breaks.length === 0) return false;
    return (
      width === this.known ||
      USUAL_WIDTHS.includes(width) ||
      new Set(breaks.map(([line]) => line.text)).size > 1 ||
      breaks.some(isInWord)
    );
  }
}

/** `glue` gives what stood between a line and the next, or nothing if the next is a line of its own. */
function join(lines: Line[], glue: (line: Line, next: Line, start: Line) => string | undefined): Line[] {
  const groups: { start: Line; rest: string }[] = [];
  for (const [at, line] of lines.entries()) {
    const [group, before] = [groups.at(-1), lines[at - 1]];
    const between = group && before && glue(before, line, group.start);
    if (group && between !== undefined && !BEGINNING.test(line.text)) group.rest += between + line.text;
    else groups.push({ start: line, rest: "" });
  }
  return groups.map(({ start, rest }) => (rest ? start.with(start.text + rest, "wrapped") : start));
}
