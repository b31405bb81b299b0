import type { Failure, TemplateRead } from "./failure.js";

const MARKER = /\s*<={10,}\s*$/;
const UNDEFINED = /Jinja variable|Undefined|is undefined|has no (?:attribute|element)/;
const READS: [TemplateRead["source"], RegExp][] = [
  ["mine", /mine\.get(?:.{0,200}?,\s*['"]([\w.:-]+)['"])?/],
  ["pillar", /\bpillar(?:\.get['"]?\]?\(\s*['"]([\w.:-]+)|\[['"]([\w.:-]+)|\.(?!get\b)(\w+))?/],
  ["grains", /\bgrains(?:\.get['"]?\]?\(\s*['"]([\w.:-]+)|\[['"]([\w.:-]+)|\.(?!get\b)(\w+))?/],
];

/** What the marked line reads, or else the nearest line above it that reads anything. */
function readsNear(lines: string[], marked: number): TemplateRead[] {
  for (let at = marked; at >= 0 && at > marked - 8 && lines[at]?.trim() !== "---"; at--) {
    const reads = READS.flatMap(([source, pattern]) => {
      const found = pattern.exec(lines[at] ?? "");
      return found ? [{ source, name: found[1] ?? found[2] ?? found[3] }] : [];
    });
    if (reads.length > 0) return reads;
  }
  return [];
}

/** YAML names what it was parsing and then the fault, each followed by its place. The last place is the fault's. */
function yamlFault(lines: string[]): Pick<Failure, "message" | "line" | "source"> | undefined {
  const place = /^\s*in "[^"]*", line (\d+), column \d+(:)?/;
  const at = lines.findLastIndex((line) => place.test(line));
  const [, line, hasSource] = place.exec(lines[at] ?? "") ?? [];
  if (at < 1) return undefined;
  const [context = "", fault = ""] = [lines[0]?.trim(), lines[at - 1]?.trim()];
  return {
    message: at > 1 ? `${fault} (${context})` : fault,
    line: Number(line),
    source: hasSource ? lines[at + 1]?.trim() : undefined,
  };
}

/** Reads what follows `Rendering SLS 'x' failed:`, and leaves the traceback out. */
export function parseRenderError(sls: string | undefined, text: string): Failure {
  const lines = text.split("\n").map((line) => line.slice(0, 1000));
  const marked = lines.findIndex((line) => line.includes("<==========") && MARKER.test(line));
  const line = /; line (\d+)/.exec(text)?.[1];
  const message = (lines[0] ?? "").replace(/; line \d+.*/, "").trim();
  const failure: Failure = {
    cause: "render-error",
    sls,
    message,
    line: line ? Number(line) : undefined,
    source: lines[marked]?.replace(MARKER, "").trim(),
    ...(marked < 0 ? yamlFault(lines) : undefined),
  };
  if (marked >= 0 && UNDEFINED.test(message)) failure.reads = readsNear(lines, marked);
  failure.stateId = /(?:found conflicting|Conflicting) ID '(.{1,300}?)'/.exec(text)?.[1];
  return failure;
}
