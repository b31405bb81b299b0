import { folderOf, foldersAround } from "../salt/paths.js";
import { isNamedLikeCapture, type Role } from "./roles.js";

/** Nobody writes a larger SLS, template or configuration, so one that is larger is listed and not read. */
export const LARGEST_TREE_FILE = 2 * 1024 * 1024;
/** With more files than this in states' folders that might be captures, only those that are named like one are looked into. */
const MOST_GUESSES = 300;

const SERVED = /(?:^|\/)srv\/(?:salt|pillar|formulas|reactor)\//;
const CONTENT = /(?:^|\/)(?:files|templates|docs?|tests?|examples?|node_modules|_[a-z]+)\//;
const CODE_OR_DOC =
  /(?:^|\/)(?:readme|change(?:log|s)|contributing|licen[cs]e|authors|requirements)[^/]*$|\.(?:py|sh|rb|js|rst|toml|lock|svg|conf|cfg|ini|example)$/i;
const NOTE = /\.(?:txt|out|eml)$|[a-z]\.md$/;
const PLAIN_TEXT = /(?:(?:^|\/)[^./]+|\.(?:txt|out|json|md|eml))$/;

/** A file of a folder or an archive. `name` includes that, and `path` does not. */
export interface Member {
  name: string;
  path: string;
  role: Role;
}

type TreeRole = Extract<Role, `${string}tree`>;

/** A file among states. `inner` is its path, without the one folder in which a download is wrapped. */
function roleAmongStates({ name, role }: Member, inner: string, isInState: boolean): TreeRole | undefined {
  if (CODE_OR_DOC.test(inner)) return "tree";
  if (!inner.includes("/"))
    return isNamedLikeCapture(inner) ? undefined : NOTE.test(inner) ? "above-tree" : "beside-tree";
  const isContent = SERVED.test(name) || CONTENT.test(inner) || role === "system";
  return !isContent && (!isInState || isNamedLikeCapture(inner) || PLAIN_TEXT.test(inner)) ? "beside-tree" : "tree";
}

/**
 * The roles that change because of the SLS files among the members. Whatever lies with those is part of a tree too,
 * but somebody may have saved a run's output there.
 */
export function rolesInTree<M extends Member>(members: M[]): Map<M, TreeRole> {
  const states = members.filter(({ role, path }) => role === "tree" && path.endsWith(".sls"));
  const folders = new Set(states.map(({ path }) => folderOf(path)));
  const isCheckout = states.some(({ name }) => !SERVED.test(name) && !/(?:^|\/)(?:usr|var|opt|etc)\//.test(name));
  const [, first = ""] = foldersAround(members[0]?.path ?? "");
  const wrapper =
    !SERVED.test(members[0]?.name ?? "") && members.every(({ path }) => path.startsWith(first)) ? first : "";
  const isInState = (path: string): boolean =>
    foldersAround(path).some((folder) => folder.length > wrapper.length && folders.has(folder));
  const roles = new Map<M, TreeRole>();
  for (const member of folders.size > 0 ? members : []) {
    const { name, path, role } = member;
    const inner = path.slice(wrapper.length);
    // A state may hand out a configuration, which is not that of the host that it lies on.
    if (role === "config" && (CONTENT.test(inner) || folders.has(folderOf(folderOf(path)) || "/")))
      roles.set(member, "tree");
    if (role !== "unknown" && role !== "system" && role !== "hidden") continue;
    const belongs = SERVED.test(name) || (isCheckout && role !== "system") || folders.has(wrapper) || isInState(path);
    const own = belongs && roleAmongStates(member, inner, isInState(path));
    if (own) roles.set(member, own);
  }
  const guesses = [...roles].filter(
    ([{ path }, role]) => role !== "tree" && !isNamedLikeCapture(path) && isInState(path),
  );
  if (guesses.length > MOST_GUESSES) for (const [member] of guesses) roles.set(member, "tree");
  return roles;
}
