import { nearestName } from "../nearest.js";
import { functionNamed, functionsOf, modulesOf } from "./names.js";
import { type Kind, type SaltFunction, type SaltModule, tableOf } from "./table.js";

/** A name that somebody gave as a function, and what any release of Salt has by it. */
export interface Call {
  kind: Kind;
  fun: string;
  moduleName: string;
  /** Absent if the name has no dot. */
  member: string | undefined;
  module: SaltModule | undefined;
  known: SaltFunction | undefined;
}

export function callOf(kind: Kind, fun: string): Call {
  const [, moduleName = fun, member] = /^([^.]*)\.(.*)$/.exec(fun) ?? [];
  return { kind, fun, moduleName, member, module: tableOf(kind).get(moduleName), known: functionNamed(kind, fun) };
}

/** The function of the same module that was most likely meant. */
export function nearestMember({ kind, moduleName, member }: Call, release?: string): string | undefined {
  const names = functionsOf(kind, moduleName, release).filter((name) => !name.startsWith("mod_") || kind !== "state");
  const nearest = member === undefined ? undefined : nearestName(member, names);
  return nearest && `${moduleName}.${nearest}`;
}

/** The same function in a module with nearly that name. */
export function nearestModule({ kind, moduleName, member = "" }: Call, release?: string): string | undefined {
  const near = modulesOf(kind, release).filter((name) => nearestName(moduleName, [name]));
  const nearest = nearestName(
    moduleName,
    near.filter((name) => functionsOf(kind, name, release).includes(member)),
  );
  return nearest && `${nearest}.${member}`;
}

/** The function's real name, if it was called by the file that Salt's manual lists it under, as in `cmdmod.run`. */
export function byVirtualName({ kind, moduleName, member }: Call): string | undefined {
  const owner = [...tableOf(kind).values()].find(({ files }) => files.includes(moduleName));
  return owner && functionNamed(kind, `${owner.name}.${member}`) && `${owner.name}.${member}`;
}

/** An execution module, such as `pkg`, that has a provider for each kind of system. */
export function isChosenByGrains(moduleName: string): boolean {
  const { files = [], grains = [] } = tableOf("execution").get(moduleName) ?? {};
  return files.length > 2 && grains.some((grain) => /^(?:os|os_family|kernel)$/.test(grain));
}
