import type { Entry } from "../../salt/sls/outline.js";
import type { Sls } from "./sls-files.js";

/** A target of a top file, with what it is given. */
export interface TopEntry {
  saltenv: string;
  target: string;
  /** Undefined where no `match:` names one, and the target is read as a compound. */
  matcher: string | undefined;
  index: number;
  sls: { name: string; index: number }[];
  /** Its names stand in a list, as they must. */
  isList: boolean;
}

const unquoted = (text: string): string => text.trim().replace(/^(["'])(.*)\1$/, "$2");

function entryOf(saltenv: string, { key = "", value, isQuoted, index, children }: Entry): TopEntry {
  const flow = isQuoted ? undefined : /^\[(.*?)\]?$/.exec(value)?.[1];
  const inline = (flow?.split(",") ?? [value]).map(unquoted).filter((name) => /^[^&*{]/.test(name));
  const items = children.filter((child) => child.key === undefined);
  const named = children.find((child) => child.key === "match")?.value ?? /\bmatch: *["']?(\w+)/.exec(flow ?? "")?.[1];
  return {
    saltenv,
    target: key,
    matcher: named,
    index,
    sls: [
      ...inline.filter((name) => !name.includes(":")).map((name) => ({ name, index })),
      ...items.map((item) => ({ name: item.value, index: item.index })),
    ],
    isList: flow !== undefined || (inline.length === 0 && children.every(({ isItem }) => isItem)),
  };
}

/** The entries of a state or pillar top file, with every branch of its Jinja taken. */
export const topEntries = ({ outline }: Sls): TopEntry[] =>
  outline.flatMap(({ key: saltenv, children }) =>
    saltenv === undefined || saltenv === "include"
      ? []
      : children.flatMap((entry) => (entry.key === undefined || entry.isItem ? [] : entryOf(saltenv, entry))),
  );
