import type { Entry } from "./outline.js";
import { BLANK } from "./template.js";

/** One state, as an SLS declares it. Its texts are patterns. */
export interface Declaration {
  id: string;
  module: string;
  /** Absent where it only adds to a state of another file, under `extend`. */
  function: string | undefined;
  idEntry: Entry;
  functionEntry: Entry;
  arguments: Entry[];
  isExtension: boolean;
}

export interface Requisite {
  /** Such as `require` or `watch_in`. */
  kind: string;
  module: string | undefined;
  target: string;
  entry: Entry;
}

const FUNCTION = new RegExp(`^([\\w${BLANK}]+)(?:\\.([\\w${BLANK}]+))?$`);
const REQUISITE = /^(?:require|watch|onchanges|onfail|prereq|use|listen)(?:_in|_any|_all)?$/;

function declarationsUnder(idEntry: Entry, isExtension: boolean): Declaration[] {
  const { key: id, value, children } = idEntry;
  return (value ? [idEntry] : children).flatMap((entry) => {
    const [, module, own] = FUNCTION.exec(entry === idEntry ? value : (entry.key ?? entry.value)) ?? [];
    // The long form has the function among the arguments.
    const listed = own ? undefined : entry.children.find(({ key, isItem }) => isItem && key === undefined);
    const fun = own ?? listed?.value;
    if (
      id === undefined ||
      module === undefined ||
      entry.isItem ||
      (fun === undefined && !isExtension && module !== BLANK)
    )
      return [];
    const rest = entry.children.filter((each) => each !== listed);
    return { id, module, function: fun, idEntry, functionEntry: listed ?? entry, arguments: rest, isExtension };
  });
}

export const declarationsOf = (outline: readonly Entry[]): Declaration[] =>
  outline.flatMap((entry) => {
    if (entry.key === "extend") return entry.children.flatMap((each) => declarationsUnder(each, true));
    return entry.isItem || entry.key === "include" || entry.key === "exclude" ? [] : declarationsUnder(entry, false);
  });

/** The items of `include`, each with the SLS that it names. One that starts with a dot counts from `folder`. */
export function includesOf(outline: readonly Entry[], folder: string[]): { entry: Entry; sls: string }[] {
  const items = outline.filter(({ key }) => key === "include").flatMap(({ children }) => children);
  return items.map((entry) => {
    const [, { length: dots } = "", name = ""] = /^(\.*)(.*)/.exec(entry.value || (entry.key ?? "")) ?? [];
    const base = dots === 0 ? [] : folder.slice(0, Math.max(0, folder.length - dots + 1));
    return { entry, sls: [...base, name].filter(Boolean).join(".") };
  });
}

export const argumentOf = (state: Declaration, name: string): Entry | undefined =>
  state.arguments.find(({ key }) => key === name);

/** What it may be called in a run's results and in requisites. Without a `name`, that is its ID. */
export function namesOf(state: Declaration): { name: string; entry: Entry }[] {
  const own = state.arguments.flatMap((entry) => {
    if (entry.key === "names")
      return entry.children.length === 0
        ? { name: BLANK, entry }
        : entry.children.map((each) => ({ name: each.key ?? each.value, entry: each }));
    return entry.key === "name" ? { name: /^[|>]|^$/.test(entry.value) ? BLANK : entry.value, entry } : [];
  });
  return own.length > 0 ? own : [{ name: state.id, entry: state.idEntry }];
}

export const requisitesOf = (state: Declaration): Requisite[] =>
  state.arguments.flatMap(({ key: kind = "", children }) =>
    REQUISITE.test(kind) ? children.map((entry) => ({ kind, module: entry.key, target: entry.value, entry })) : [],
  );
