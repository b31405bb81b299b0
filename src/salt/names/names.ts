import { type Kind, mayHave, type Name, optionTable, type SaltFunction, tableOf } from "./table.js";

export const REQUISITES: readonly string[] = [
  ...["require", "watch", "onchanges", "onfail"].flatMap((name) => [name, `${name}_in`, `${name}_any`]),
  ...["prereq", "listen", "use"].flatMap((name) => [name, `${name}_in`]),
  "onfail_all",
];

/** What any state takes, besides requisites. `no_log` came with 3008. */
export const STATE_KEYWORDS: readonly string[] = `aggregate check_cmd cmd_opts_exclude creates failhard fire_event name
names no_log onfail_stop onlyif order parallel provider reload_grains reload_modules reload_pillar retry runas
runas_password saltenv umask unless`.split(/\s/);

const namesOf = (all: Iterable<Name>, release: string | undefined): string[] =>
  [...all].filter((each) => mayHave(release, each)).map(({ name }) => name);

/** Without a release, these give the names of every release from 3005 on. */
export const modulesOf = (kind: Kind, release?: string): string[] => namesOf(tableOf(kind).values(), release);

/** The names without the module's, such as `managed`. None if Salt has no such module. */
export const functionsOf = (kind: Kind, module: string, release?: string): string[] =>
  namesOf(tableOf(kind).get(module)?.functions() ?? [], release);

/** The options that Salt declares for its daemons. Modules read others besides. */
export const optionsOf = (release?: string): string[] => namesOf(optionTable(), release);

/** A function of any release, by its whole name, such as `file.managed`. */
export function functionNamed(kind: Kind, fun: string): SaltFunction | undefined {
  const module = fun.slice(0, fun.indexOf("."));
  const functions = tableOf(kind).get(module)?.functions();
  return functions?.find(({ name }) => `${module}.${name}` === fun);
}

export interface Arguments {
  names: string[];
  /** It has **kwargs, so Salt refuses no argument, and `names` may lack some that have an effect. */
  takesAny: boolean;
}

export function argumentsOf(kind: Kind, fun: string, release?: string): Arguments | undefined {
  const found = functionNamed(kind, fun);
  if (!found?.arguments || !mayHave(release, found)) return undefined;
  const names = namesOf(found.arguments, release);
  return { names: names.filter((name) => name !== "*"), takesAny: names.includes("*") };
}

/** With the keywords that it reads or passes on to other functions, and without those that any state takes. */
export const stateArguments = (fun: string, release?: string): Arguments | undefined =>
  argumentsOf("state", fun, release);
