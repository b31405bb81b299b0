import { isData, textOf } from "./values.js";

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

/** Above zero if `a` is the newer. Only the numbers that both give count, so `3006` is as new as `3006.9`. */
export function compareReleases(a: string, b: string): number {
  const [ours = [], theirs = []] = [a, b].map((text) => /\d+(?:\.\d+)*/.exec(text)?.[0].split(".").map(Number));
  return ours.map((number, at) => number - (theirs[at] ?? number)).find((difference) => difference !== 0) ?? 0;
}

const RELEASE = /^(?:\d{4}|0\.\d+)(?:\.\d+){0,3}(?:[a-z+~-][\w.+~-]{0,40})?$/;
const ALWAYS_SHOWS = /^(?:test\.version|test\.versions(?:_report|_information)?|grains\.items)$/;

/** Printed output turns a release such as 3004 into a number. */
function releaseOf(value: unknown): string | undefined {
  const text = Number.isInteger(value) ? String(value) : textOf(value);
  return text !== undefined && RELEASE.test(text) ? text : undefined;
}

/** Whether this call's returns can show a release. `argsText` gives its arguments as text, in any notation. */
export function showsRelease(fun: string | undefined, argsText: () => string): boolean {
  if (fun === "grains.item" || fun === "grains.get") return argsText().includes("saltversion");
  return ALWAYS_SHOWS.test(fun ?? "");
}

/** The release in a return of a call that can show one. */
export function releaseIn(body: unknown): string | undefined {
  if (Array.isArray(body)) return releaseOf(body.filter(Number.isInteger).join("."));
  if (!isData(body))
    return releaseOf(body) ?? releaseOf(/^\s*Salt: (\S+)/m.exec(textOf(body)?.slice(0, 200) ?? "")?.[1]);
  const report = body["Salt Version"];
  if (isData(report)) return releaseOf(report.Salt);
  return (
    releaseOf(body.saltversion) ?? (Array.isArray(body.saltversioninfo) ? releaseIn(body.saltversioninfo) : undefined)
  );
}

/** What `salt-run manage.versions` says: the master's release, and the minions' under a heading for each verdict. */
export function fleetReleasesIn(body: unknown): {
  master: string | undefined;
  minions: [id: string, release: string][];
} {
  const groups = isData(body) ? body : {};
  const minions = Object.values(groups)
    .flatMap((group) => (isData(group) ? Object.entries(group) : []))
    .flatMap(([id, value]): [string, string][] => {
      const release = releaseOf(value);
      return release ? [[id, release]] : [];
    });
  return { master: releaseOf(groups.Master), minions };
}
