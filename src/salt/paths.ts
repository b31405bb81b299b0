/** Paths here have forward slashes. A folder ends in one, or is empty for the current one. */
export const withSlashes = (path: string): string => path.replaceAll("\\", "/");

export const folderOf = (path: string): string => path.slice(0, path.slice(0, -1).lastIndexOf("/") + 1);

export const baseOf = (path: string): string => path.slice(folderOf(path).length).replace(/\/$/, "");

export const asFolder = (path: string): string => withSlashes(path).replace(/\/*$/, "/");

export const isAbsolute = (path: string): boolean => /^(?:[A-Za-z]:)?\//.test(path);

/** The folders around a path, from the outside in. */
export function foldersAround(path: string): string[] {
  const folders = [""];
  for (let at = path.indexOf("/"); at >= 0; at = path.indexOf("/", at + 1)) folders.push(path.slice(0, at + 1));
  return folders;
}

/** Takes out `.` and `..`, where that needs no knowledge of what lies above the path. */
export function normalized(path: string): string {
  const parts: string[] = [];
  for (const part of path.split(/\/+/)) {
    if (part === ".." && parts.at(-1) && parts.at(-1) !== "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}
