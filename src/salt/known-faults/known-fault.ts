import { compareReleases } from "../versions.js";

/** A regression, a bug or a breaking change in some releases of Salt, which shows in an error. */
export interface KnownFault {
  name: string;
  /** Its number in Salt's tracker. */
  issue: number;
  /** What goes wrong, as a clause that reads well after "because". */
  title: string;
  /** Text that the error's own words hold. */
  literal: string;
  /** Must match those words too. */
  regex?: RegExp;
  /** The exception must have come through a frame like this, as `file in function` with forward slashes. */
  frame?: RegExp;
  /** The state or function that must have failed. */
  fun?: string;
  /** Other causes give the same words, so they never prove it. */
  isLoose?: boolean;
  /** Only the message is wrong: Salt goes on as it should. */
  isHarmless?: boolean;
  /** The first release that has it, and the first of any later series that began without it. Absent if that is not known. */
  since?: string[];
  /** The release that fixed it in each series. A series newer than all of these began with the fix. */
  fixedIn: string[];
  workaround?: string;
  sample: string;
}

export const TRACKER = "https://github.com/saltstack/salt/issues";

export const issueAddress = ({ issue }: KnownFault): string => `${TRACKER}/${issue}`;

const seriesOf = (release: string): number => Number.parseInt(release.replace(/^v/, ""), 10);

const inSeriesOf = (release: string, releases: string[]): string | undefined =>
  releases.find((each) => seriesOf(each) === seriesOf(release));

function hasFault({ since = [], fixedIn }: KnownFault, release: string): boolean {
  const [first, fix] = [inSeriesOf(release, since) ?? since[0], inSeriesOf(release, fixedIn) ?? fixedIn.at(-1)];
  return (!first || compareReleases(release, first) >= 0) && (!fix || compareReleases(release, fix) < 0);
}

/** Whether this release has the fault. Nothing if it is unknown, or only its series is and that does not decide. */
export function concerns(fault: KnownFault, release: string | undefined): boolean | undefined {
  if (release === undefined) return undefined;
  const series = seriesOf(release);
  if (/\d\.\d/.test(release)) return hasFault(fault, release);
  // Up to 3005, the first release of a series had no second number.
  if (series < 3006) return hasFault(fault, `${series}.0`);
  const bounds = [...(fault.since ?? []), ...fault.fixedIn].filter((each) => seriesOf(each) === series);
  const [answer, other] = new Set([`${series}.0`, ...bounds].map((each) => hasFault(fault, each)));
  return other === undefined ? answer : undefined;
}

/** The nearest release after this one that has the fix, or all of them if the release is unknown. */
export const fixesAfter = ({ fixedIn }: KnownFault, release: string | undefined): string[] =>
  release === undefined ? fixedIn : fixedIn.filter((each) => seriesOf(each) >= seriesOf(release)).slice(0, 1);

const listed = (releases: string[]): string => releases.join(", ").replace(/, (?!.*,)/, " and ");

/** As in "from 3006.12 and 3007.4, fixed in 3006.13 and 3007.5". */
export const releasesOf = ({ since, fixedIn }: KnownFault): string =>
  [since && `from ${listed(since)}`, fixedIn.length > 0 ? `fixed in ${listed(fixedIn)}` : "with no fix known"]
    .filter(Boolean)
    .join(", ");
