import { compareReleases } from "../versions.js";
import { type Kind, type Name, tableOf } from "./table.js";
import { RELEASES } from "./tables.js";

export const OLDEST = "3005";
/** Salt 3008 dropped hundreds of modules at once. */
export const CLEAR_OUT = "3008";

/** `3007.0` stands for all of 3007. */
const shortOf = (release: string | undefined): string | undefined => release?.replace(/\.0$/, "");

/** Whether the tables can tell what this release has. */
export const isCovered = (release: string): boolean =>
  compareReleases(release, OLDEST) >= 0 && compareReleases(RELEASES.at(-1)?.split(".")[0] ?? "", release) >= 0;

/** The oldest release that is known to have a name, above a given one. Nothing if the oldest of all has it. */
export const firstWith = ({ releases }: Name, above?: string): string | undefined =>
  above === undefined && releases[0] === RELEASES[0]
    ? undefined
    : shortOf(releases.find((each) => above === undefined || compareReleases(each, above) > 0));

/** The oldest release from which on a name is known to be gone. Nothing if the newest has it. */
export const firstWithout = ({ releases }: Name): string | undefined =>
  shortOf(RELEASES[RELEASES.indexOf(releases.at(-1) ?? "") + 1]);

export function leftInClearOut(kind: Kind, module: string): boolean {
  const found = tableOf(kind).get(module);
  return found !== undefined && firstWithout(found) === CLEAR_OUT;
}
