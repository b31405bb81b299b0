/** The lines of a template that Salt prints around the one at which it broke. */
export interface Excerpt {
  lines: string[];
  /** The index of the line that Salt marks. */
  marked: number;
  /** That line's number: in the source for an error of Jinja's, in the rendered text for one of YAML's. */
  line?: number;
}

export interface TemplateRead {
  source: "mine" | "pillar" | "grains";
  /** The key, or the mine's function, where the template spells it out. */
  name?: string;
}

const MARKER = "<==========";
/** Salt prints five lines on either side, then perhaps `[...]`, then a rule. */
const REACH = 7;
const LONGEST_LINE = 300;
/** The error's own last line, which stands just above the excerpt. */
const ERROR_END = /; line \d+\s*$|\(\d+\):\s*$|Rendering SLS |Jinja (?:variable|error|syntax)/;

const isRule = (line: string): boolean => line.trim() === "---";

export const isMarked = (line: string): boolean => line.includes(MARKER);

/** Takes the excerpts out of a text, and gives the last. A paste may have lost the rules around one. */
export function splitExcerpts(all: string[]): { words: string[]; excerpt?: Excerpt } {
  const words: string[] = [];
  let excerpt: Excerpt | undefined;
  for (let at = 0; at < all.length; at++) {
    const text = all[at] as string;
    if (!isMarked(text) || ERROR_END.test(text)) {
      words.push(text);
      continue;
    }
    const above = words.splice(-REACH);
    const start = above.findLastIndex((line) => isRule(line) || ERROR_END.test(line)) + 1;
    words.push(...above.slice(0, start).filter((line) => !isRule(line)));
    const below = all.slice(at + 1, at + 1 + REACH);
    const end = below.findIndex((line) => isRule(line) || /^\s*(?:-{10}|\[[A-Z]{4,8} *\]|ERROR: )/.test(line));
    const own = (lines: string[]): string[] =>
      lines.filter((line) => line.trim() !== "[...]").map((line) => line.slice(0, LONGEST_LINE));
    const [before, after] = [own(above.slice(start)), own(end < 0 ? below : below.slice(0, end))];
    const marked = own([text.slice(0, text.indexOf(MARKER)).trimEnd()]);
    excerpt = { lines: [...before, ...marked, ...after], marked: before.length };
    at += end < 0 ? below.length : end + Number(isRule(below[end] as string));
  }
  return { words, excerpt };
}

const READS: [TemplateRead["source"], RegExp][] = [
  ["mine", /mine\.get(?:.{0,200}?,\s*['"]([\w.:-]+)['"])?/],
  ["pillar", /\bpillar(?:\.get['"]?\]?\(\s*['"]([\w.:-]+)|\[['"]([\w.:-]+)|\.(?!get\b)(\w+))?/],
  ["grains", /\bgrains(?:\.get['"]?\]?\(\s*['"]([\w.:-]+)|\[['"]([\w.:-]+)|\.(?!get\b)(\w+))?/],
];

/** What the marked line reads, or else the nearest line above it that reads anything. */
export function readsOf({ lines, marked }: Excerpt): TemplateRead[] {
  for (const line of lines.slice(0, marked + 1).reverse()) {
    const reads = READS.flatMap(([source, pattern]) => {
      const found = pattern.exec(line);
      return found ? [{ source, name: found[1] ?? found[2] ?? found[3] }] : [];
    });
    if (reads.length > 0) return reads;
  }
  return [];
}
