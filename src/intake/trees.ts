import { folderOf, foldersAround } from "../salt/paths.js";
import { isNamedLikeCapture, type Role } from "./roles.js";

/** Nobody writes a larger SLS, template or configuration, so one that is larger is listed and not read. */
export const LARGEST_TREE_FILE = 2 * 1024 * 1024;
/** With more files than this that might be captures, only those that are named like one are looked into. */
const MOST_GUESSES = 300;

const SERVED = /(?:^|\/)srv\/(?:salt|pillar|formulas|reactor)\//;
const CONTENT = /(?:^|\/)(?:files|templates|docs?|tests?|examples?|node_modules|_[a-z]+)\//;
const CODE_OR_DOC =
  /(?:^|\/)(?:readme|change(?:log|s)|contributing|licen[cs]e|authors)[^/]*$|\.(?:py|sh|rb|js|rst|toml|conf|cfg|ini|example)$/i;
const PLAIN_TEXT = /(?:(?:^|\/)[^./]+|\.(?:txt|out|json|md|eml))$/;

/** A file of a folder or an archive. `name` includes that, and `path` does not. */
export interface Member {
  name: string;
  path: string;
  role: Role;
}

/**
 * The roles that change because of the SLS files among the members. Whatever lies with those is part of a tree too,
 * but somebody may have saved a run's output there.
 */
export function rolesInTree<M extends Member>(members: M[]): Map<M, "tree" | "beside-tree"> {
  const states = members.filter(({ role, path }) => role === "tree" && path.endsWith(".sls"));
  const folders = new Set(states.map(({ path }) => folderOf(path)));
  const isCheckout = states.some(({ name }) => !SERVED.test(name) && !/(?:^|\/)(?:usr|var|opt|etc)\//.test(name));
  const roles = new Map<M, "tree" | "beside-tree">();
  for (const member of folders.size > 0 ? members : []) {
    const { name, path, role } = member;
    if (role !== "unknown" && role !== "system" && role !== "hidden") continue;
    const isAmongStates = SERVED.test(name) || foldersAround(path).some((folder) => folders.has(folder));
    if (!isAmongStates && !(isCheckout && role !== "system")) continue;
    const isContent = SERVED.test(name) || CONTENT.test(path) || role === "system";
    const isOutermost = !path.includes("/");
    const mayBeCapture = isOutermost || (!isContent && (isNamedLikeCapture(path) || PLAIN_TEXT.test(path)));
    roles.set(member, mayBeCapture && !CODE_OR_DOC.test(path) ? "beside-tree" : "tree");
  }
  const guesses = [...roles].filter(([{ path }, role]) => role === "beside-tree" && !isNamedLikeCapture(path));
  if (guesses.length > MOST_GUESSES)
    for (const [member] of guesses) if (member.path.includes("/")) roles.set(member, "tree");
  return roles;
}
