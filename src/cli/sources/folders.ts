import { type Dirent, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import type { Attachment } from "../../intake/entry.js";
import { isClutter } from "../../intake/roles.js";
import { LARGEST_TREE_FILE } from "../../intake/trees.js";
import { compareText } from "../../salt/values.js";

export interface FoundFile {
  name: string;
  /** The named folder in which it was found, and its path inside that. */
  folder: string;
  path: string;
  link?: Attachment["link"];
  /** Why a folder could not be listed, or a link leads nowhere. */
  error?: unknown;
}

const withSeparator = (folder: string): string => (folder.endsWith(sep) ? folder : folder + sep);

export const liesIn = (real: string, folder: string): boolean => withSeparator(real).startsWith(withSeparator(folder));

/** A file of a tree that cannot be read gives no place, and costs nothing else. */
export function readTreeFile(name: string): string {
  try {
    const stats = statSync(name);
    return stats.isFile() && stats.size <= LARGEST_TREE_FILE ? new TextDecoder().decode(readFileSync(name)) : "";
  } catch {
    return "";
  }
}

/**
 * Lists the files in these folders, and opens none. A link is followed only if it ends in one of `bounds`, and what it
 * leads to is marked as an alias. `takes` may claim a folder, which is then not entered.
 */
export function filesUnder(
  folders: string[],
  takes: (folder: string, names: string[]) => boolean = () => false,
  bounds = folders,
): FoundFile[] {
  const found: FoundFile[] = [];
  const realBounds = bounds.map((folder) => realpathSync(folder));
  const entered = new Set<string>();
  const visitLink = (file: FoundFile): void => {
    const real = realpathSync(file.name);
    const isFile = realBounds.some((bound) => liesIn(real, bound)) ? statSync(real).isFile() : undefined;
    if (isFile) found.push({ ...file, link: "alias" });
    // A link to a folder is not followed from behind another, or links that lead to each other would have no end.
    else if (isFile === undefined || file.link) found.push({ ...file, link: "closed" });
    else enter({ ...file, link: "alias" }, real);
  };
  const visit = (entry: Dirent, file: FoundFile, real: string): void => {
    if (isClutter(file.name, entry.isFile() ? file.path : `${file.path}/`)) return;
    try {
      if (entry.isFile()) found.push(file);
      else if (entry.isDirectory()) enter(file, withSeparator(real) + entry.name);
      else if (entry.isSymbolicLink()) visitLink(file);
    } catch (error) {
      found.push({ ...file, error });
    }
  };
  const enter = ({ name, folder, path, link }: FoundFile, real: string): void => {
    if (!link && entered.has(real)) return;
    if (!link) entered.add(real);
    const entries = readdirSync(name, { withFileTypes: true }).sort((a, b) => compareText(a.name, b.name));
    const names = entries.map((entry) => entry.name);
    if (!link && takes(name, names)) return;
    const [outer, inner] = [join(name, "x").slice(0, -1), path && `${path}/`];
    for (const entry of entries)
      visit(entry, { name: outer + entry.name, folder, path: inner + entry.name, link }, real);
  };
  for (const folder of folders) {
    try {
      enter({ name: folder, folder, path: "" }, realpathSync(folder));
    } catch (error) {
      found.push({ name: folder, folder, path: "", error });
    }
  }
  return found;
}
