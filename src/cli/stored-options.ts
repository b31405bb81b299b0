import { readFileSync, statSync } from "node:fs";
import type { IgnoreEntry, ReportOptions } from "../report/options.js";
import type { ErrorDetails } from "../report/types.js";
import { parseStamp } from "../salt/time.js";
import { isData, namesOf, textOf } from "../salt/values.js";
import { reasonOf, UserError } from "./errors.js";

export function readText(path: string): string {
  try {
    const bytes = readFileSync(path);
    return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(bytes);
  } catch (error) {
    throw new UserError(`${path}: ${reasonOf(error)}`);
  }
}

export function readJson(path: string, what: string): unknown {
  const text = readText(path);
  try {
    return JSON.parse(text);
  } catch {
    throw new UserError(`${path}: not ${what}`);
  }
}

/** Each line is a pattern, then perhaps `until YYYY-MM-DD`, then perhaps a reason. */
function readIgnoreFile(path: string): IgnoreEntry[] {
  return readText(path)
    .split("\n")
    .flatMap((line, index) => {
      const [, pattern, until, reason] =
        /^\s*([^\s#]\S*)(?:\s+(?:until[ =:]+(?=\d))?(\d[\d./-]{5,}(?!\S)))?\s*#?\s*(.*?)\s*$/.exec(line) ?? [];
      const isDate = until === undefined || parseStamp(`${until}T00:00:00`) !== undefined;
      if (!isDate) throw new UserError(`${path}:${index + 1}: write the end date ${until} as YYYY-MM-DD`);
      // A date after the reason would be taken for part of it, and the entry would never end.
      const [, before = reason, lateUntil] =
        (until === undefined && /^(.*?)[\s,]*\buntil[ =:]+(\d{4}-\d\d-\d\d)$/.exec(reason ?? "")) || [];
      return pattern ? [{ pattern, until: until ?? lateUntil, reason: before || undefined }] : [];
    });
}

/** A value is a file if there is one of that name, or if it holds a slash, which no minion id does. */
export function readIgnoreEntries(values: string[] = []): IgnoreEntry[] {
  const isFile = (value: string): boolean =>
    value.includes("/") || statSync(value, { throwIfNoEntry: false })?.isFile() === true;
  return values.flatMap((value) => (isFile(value) ? readIgnoreFile(value) : [{ pattern: value }]));
}

function errorOf(error: unknown): ErrorDetails | undefined {
  if (!isData(error)) return undefined;
  const [sls, detail, stateId, fun] = [error.sls, error.detail, error.stateId, error.fun].map(textOf);
  return { cause: String(error.cause), message: String(error.message), detail, sls, stateId, fun };
}

export function readBaseline(path: string): ReportOptions["baseline"] {
  const what = 'a report from "saltscope --format json"';
  const report = readJson(path, what);
  if (!isData(report) || report.schemaVersion !== 1 || !Array.isArray(report.findings))
    throw new UserError(`${path}: not ${what}`);
  return {
    findings: report.findings
      .filter(isData)
      .map(({ id, code, reason, title, minions, jobs, last, error, evidence }) => ({
        id: String(id),
        code: String(code),
        reason: textOf(reason),
        evidence: [evidence]
          .flat()
          .filter(isData)
          .map(({ quote }) => ({ quote: textOf(quote) ?? null })),
        title: String(title ?? id),
        minions: namesOf(minions) ?? [],
        jobs: namesOf(jobs),
        last: textOf(last),
        error: errorOf(error),
      })),
    jobs: [report.jobs]
      .flat()
      .filter(isData)
      .map(({ key, fun, sls, dryRun }) => ({
        key: String(key),
        fun: textOf(fun) ?? null,
        sls: textOf(sls) ?? null,
        dryRun: dryRun === true,
      })),
  };
}
