import { groupBy } from "../salt/values.js";

const partsOf = (path: string): string[] => path.split(/[/\\]/);

/** Gives each path its file's name, after only those folders that tell it from others of that name. */
export function shortPaths(paths: string[]): Map<string, string> {
  const short = new Map<string, string>();
  for (const namesakes of groupBy([...new Set(paths)], (path) => partsOf(path).at(-1) as string).values()) {
    const folders = namesakes.map((path) => partsOf(path).slice(0, -1));
    const shared = new Set(folders[0]?.filter((folder) => folders.every((each) => each.includes(folder))));
    const names = namesakes.map((path) =>
      partsOf(path)
        .map((part, at, { length }) => (at < length - 1 && shared.has(part) ? "…" : part))
        .join("/")
        .replace(/(?:…\/)+/g, (_, at) => (at === 0 ? "" : "…/")),
    );
    const areDistinct = new Set(names).size === names.length;
    for (const [at, path] of namesakes.entries()) short.set(path, areDistinct ? (names[at] as string) : path);
  }
  return short;
}
