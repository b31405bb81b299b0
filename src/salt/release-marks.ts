import type { ParsedError } from "./errors/parsed-error.js";
import { compareReleases } from "./versions.js";

/** The releases from `from` on, and before `before`. */
export interface ReleaseRange {
  from?: string;
  before?: string;
}

/** Paths that only some releases have. Tracebacks from Windows are matched with slashes too. */
const PATHS: [RegExp, ReleaseRange][] = [
  [/\/python2\.\d\/[\w-]+\/salt\//, { before: "3001" }],
  [/\/salt\/loader\.py$/, { before: "3005" }],
  [/^\/opt\/saltstack\/salt\/run\//, { before: "3006" }],
  [/\/salt\/ext\/tornado\//, { before: "3007" }],
  [/\/salt\/transport\/ipc\.py$/, { before: "3008" }],
  [/\/salt\/(?:transport\/ws|utils\/requisite)\.py$/, { from: "3007" }],
  [/^\/opt\/saltstack\/salt\/lib\/python3/, { from: "3006" }],
  [/\/salt\/channel\/\w+\.py$/, { from: "3005" }],
];

const WORDING: [string, ReleaseRange][] = [
  ["Recursive requisites were found", { from: "3008" }],
  ["Publish server binding ", { from: "3007" }],
  ["Request timed out while waiting for a response", { from: "3006" }],
];

export const isInRange = (release: string, { from, before }: ReleaseRange): boolean =>
  (!from || compareReleases(release, from) >= 0) && (!before || compareReleases(release, before) < 0);

export function describeRange({ from, before }: ReleaseRange): string {
  if (from && Number(before) === Number(from) + 1) return from;
  return [from && `${from} or later`, before && `older than ${before}`].filter(Boolean).join(", and ");
}

/** The releases that can have written an error, and what shows that. Nothing if it bears no mark, or marks that clash. */
export function rangeOf({ exceptions = [], words }: ParsedError): (ReleaseRange & { how: string }) | undefined {
  const files = exceptions.flatMap(({ frames }) => frames.map(({ file }) => file.replaceAll("\\", "/")));
  const byPath = PATHS.filter(([path]) => files.some((file) => path.test(file)));
  const ranges = [...byPath, ...WORDING.filter(([text]) => words.includes(text))].map(([, range]) => range);
  const from = ranges
    .flatMap((range) => range.from ?? [])
    .sort()
    .at(-1);
  const before = ranges.flatMap((range) => range.before ?? []).sort()[0];
  if (ranges.length === 0 || (from && before && from >= before)) return undefined;
  return { from, before, how: byPath.length > 0 ? "the paths in the traceback" : "the error's wording" };
}
