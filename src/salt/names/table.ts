import { compareReleases, parseVersion } from "../versions.js";
import { EXECUTIONS, OPTIONS, RELEASES, RUNNERS, STATES } from "./tables.js";

/*
 * The tables are text, and a line is parsed only when it is asked for. A module's line is
 *
 *   name|files|grains|programs|extension|?|function(argument,argument) function?(*)
 *
 * Any name may end in `@` and digits, which are the places in RELEASES of those that have it. Without them it is in the
 * same releases as what it belongs to. The question marks stand for `mayNotLoad` and `isPartial`, and `*` for **kwargs.
 */

export type Kind = "state" | "execution" | "runner";

export interface Name {
  name: string;
  /** Those of the releases that were read which have it, the oldest first. */
  releases: readonly string[];
}

export interface SaltFunction extends Name {
  /** Several files provide its module, each for other systems, and not all of them define it. */
  isPartial: boolean;
  /** Absent where the tables leave them out. */
  arguments: Name[] | undefined;
}

export interface SaltModule extends Name {
  /** The files that provide it, where their names differ from its own, as `aptpkg` does from `pkg`. */
  files: string[];
  /** The grains and the programs that its `__virtual__` looks for. */
  grains: string[];
  programs: string[];
  /** The package that has it now that it has left Salt. */
  extension: string | undefined;
  mayNotLoad: boolean;
  functions(): SaltFunction[];
}

const TABLES: Record<Kind, string> = { state: STATES, execution: EXECUTIONS, runner: RUNNERS };

const listIn = (text: string, separator = ","): string[] => (text ? text.split(separator) : []);

function nameIn(label: string, inherited: readonly string[]): Name {
  const [name = "", places] = label.split("@");
  return { name, releases: places ? RELEASES.filter((_, at) => places.includes(String(at))) : inherited };
}

function functionIn(text: string, inherited: readonly string[]): SaltFunction {
  const [label = "", list] = text.split(/[()]/);
  const { name, releases } = nameIn(label.replace("?", ""), inherited);
  const names = list === undefined ? undefined : listIn(list).map((each) => nameIn(each, releases));
  return { name, releases, isPartial: label.endsWith("?"), arguments: names };
}

function moduleIn(line: string): SaltModule {
  const [label = "", files = "", grains = "", programs = "", extension, mayNotLoad, functions = ""] = line.split("|");
  const { name, releases } = nameIn(label, RELEASES);
  return {
    name,
    releases,
    files: listIn(files),
    grains: listIn(grains),
    programs: listIn(programs),
    extension: extension || undefined,
    mayNotLoad: mayNotLoad === "?",
    functions: () => listIn(functions, " ").map((each) => functionIn(each, releases)),
  };
}

const parsed: Partial<Record<Kind, ReadonlyMap<string, SaltModule>>> = {};

/** The modules of every release, by name. */
export function tableOf(kind: Kind): ReadonlyMap<string, SaltModule> {
  parsed[kind] ??= new Map(
    listIn(TABLES[kind], "\n")
      .map(moduleIn)
      .map((module) => [module.name, module]),
  );
  return parsed[kind];
}

export const optionTable = (): Name[] => listIn(OPTIONS, "\n").map((label) => nameIn(label, RELEASES));

/** The releases that were read and stand for this one: itself, the two ends of its series, or else the nearest. */
function standInsFor(release: string): string[] {
  const same = RELEASES.filter((each) => compareReleases(each, release) === 0);
  const series = RELEASES.filter((each) => parseVersion(each)?.[0] === parseVersion(release)?.[0]);
  const nearest = RELEASES.filter((each) => compareReleases(each, release) < 0).at(-1) ?? RELEASES[0] ?? "";
  return same.length > 0 ? same : series.length > 0 ? series : [nearest];
}

/** False only if the release is known to lack it. */
export const mayHave = (release: string | undefined, { releases }: Name): boolean =>
  release === undefined || standInsFor(release).some((each) => releases.includes(each));
