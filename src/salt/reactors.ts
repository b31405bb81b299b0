import { matchesGlob } from "./glob.js";
import { nearestName } from "./nearest.js";
import type { Entry } from "./sls/outline.js";
import { isData, namesOf } from "./values.js";

/** The tag patterns and files of a `reactor` option. Salt reads only a list whose items have one key each. */
export function reactorsIn(option: unknown): { pattern: string; path: string; isRead: boolean }[] {
  return [option].flat().flatMap((item) => {
    const entries = isData(item) ? Object.entries(item) : [];
    const isRead = Array.isArray(option) && entries.length === 1;
    return entries.flatMap(([pattern, paths]) =>
      (namesOf([paths].flat()) ?? []).map((path) => ({ pattern, path, isRead })),
    );
  });
}

/** The pattern that was probably meant, if this one misses the tag by a slip, or by a part at either end. */
export function mendedPattern(pattern: string, tag: string): string | undefined {
  const [wanted, parts] = [pattern.split("/"), tag.split("/")];
  const respelt = wanted.map((part, at) => {
    const other = parts[at] ?? "";
    // Names that differ in a number, such as `v1` and `v2`, are meant to differ.
    const isNumbered = part.replace(/\d/g, "") === other.replace(/\d/g, "");
    return isNumbered || matchesGlob(part, other) ? part : (nearestName(part, [other]) ?? part);
  });
  const bare = pattern.replace(/^\/|\/\*?$/g, "");
  const longer = pattern.includes("/") ? [`${bare}/*`, `*/${bare}`] : [];
  return [bare, respelt.join("/"), `salt/netapi/hook/${bare}`, ...longer].find((each) => matchesGlob(each, tag));
}

/** One call of a reactor file. Its texts are patterns. */
export interface Reaction {
  id: string;
  client: string;
  /** As the bus names it, which for a runner or a wheel is with the client. */
  fun: string;
  entry: Entry;
}

export const reactionsIn = (outline: readonly Entry[]): Reaction[] =>
  outline.flatMap(({ key: id = "", children }) =>
    children.flatMap((entry) => {
      const [, client, fun] = /^(local|cmd|runner|wheel)\.(\S+\.\S+)$/.exec(entry.key ?? entry.value) ?? [];
      if (!client || !fun) return [];
      const isLocal = client === "local" || client === "cmd";
      return { id, client: isLocal ? "local" : client, fun: isLocal ? fun : `${client}.${fun}`, entry };
    }),
  );

export const optionOf = ({ entry }: Reaction, name: string): Entry | undefined =>
  entry.children.find(({ key }) => key === name);

/** The path of a key that this Jinja reads with no fallback, and that an event with these keys lacks. */
export function missingRead(code: string, keys: string[] | undefined): string[] | undefined {
  if (!keys || /\b(?:default|defined|if|or)\b|\| *d\(/.test(code)) return undefined;
  const reads = code.match(/(?<![\w.'"])data(?:\[['"][a-z][\w-]{0,39}['"]\]|\.[a-z]\w{0,39}(?![\w(])){1,2}/gi) ?? [];
  return reads
    .map((read) => read.match(/[\w-]+/g)?.slice(1) ?? [])
    .find((path) => path[0] !== "headers" && !keys.includes(path.join(":")));
}
