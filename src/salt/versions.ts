/** The numbers of a release, as in `3006.25` or `2018.3.4`; nothing if the text names none. */
export function parseVersion(text: string | undefined): [major: number, minor: number] | undefined {
  const parts = /^v?(\d{4}|0)(?:\.(\d+))?(?!\d)/.exec(text ?? "");
  return parts ? [Number(parts[1]), Number(parts[2] ?? 0)] : undefined;
}

/** The first minor release of each series that leaves an uncached minion out of grain and pillar targets. */
const FIRST_STRICT = new Map([
  [3006, 26],
  [3007, 15],
  [3008, 2],
]);

/** Whether this master lists a minion that it has no data for; nothing if its version is unknown. */
export function listsUncachedMinions(version: string | undefined): boolean | undefined {
  const [major, minor] = parseVersion(version) ?? [];
  if (major === undefined || minor === undefined) return undefined;
  const firstStrict = FIRST_STRICT.get(major);
  return firstStrict === undefined ? major < 3006 : minor < firstStrict;
}
