import { Analysis, type AnalyzeOptions } from "./analysis.js";
import type { ByteReader } from "./input/byte-reader.js";
import { keepTree } from "./input/tree-files.js";
import { isConfigPath } from "./intake/roles.js";
import type { Report } from "./report/types.js";
import { withSlashes } from "./salt/paths.js";

export type { AnalyzeOptions } from "./analysis.js";
export type { IgnoreEntry, Moment, TimeOfDay } from "./report/options.js";
export type * from "./report/types.js";

export interface Analyzer {
  /** Adds text or uncompressed bytes, cut anywhere, to the input of that name. */
  write(chunk: string | Uint8Array, name?: string): void;
  /** Adds a file of a state tree, a pillar or a configuration, such as `srv/salt/top.sls`, so that findings can name its lines. */
  addFile(path: string, text: string): void;
  /** Says that a live input has been open, with nothing on it, for this long since its latest event. */
  idle(seconds: number): void;
  /** The report on the whole lines so far. */
  report(): Report;
  /** Reads what is left of each input, and gives the last report. */
  end(): Report;
}

const DEFAULT_NAME = "input";

/** Starts an analysis that is fed piece by piece. */
export function createAnalyzer(options: AnalyzeOptions = {}): Analyzer {
  const analysis = new Analysis(options);
  const inputs = new Map<string, { reader: ByteReader; halfCharacter: string }>();
  return {
    write(chunk, name = DEFAULT_NAME) {
      const input = inputs.get(name) ?? { reader: analysis.reading.open(name), halfCharacter: "" };
      inputs.set(name, input);
      if (typeof chunk !== "string") return input.reader.write(chunk);
      // Text may be cut between the two halves of a character.
      const text = input.halfCharacter + chunk;
      input.halfCharacter = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : "";
      input.reader.write(new TextEncoder().encode(text.slice(0, text.length - input.halfCharacter.length)));
    },
    addFile(name, text) {
      const path = withSlashes(name);
      keepTree([{ path, folder: "", isConfig: isConfigPath(path), read: () => text }], analysis.reading);
    },
    idle: (seconds) => analysis.idle(seconds),
    report: () => analysis.report(),
    end() {
      for (const { reader } of inputs.values()) reader.end();
      inputs.clear();
      return analysis.report();
    },
  };
}

/** Analyses one whole capture, in any form that saltscope reads. */
export function analyze(capture: string | Uint8Array, options: AnalyzeOptions = {}): Report {
  const analyzer = createAnalyzer(options);
  analyzer.write(capture);
  return analyzer.end();
}
