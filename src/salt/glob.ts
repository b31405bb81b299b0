export const hasWildcard = (text: string): boolean => /[*?]|\[[^\]]{1,80}\]/.test(text);

/** The index after the pattern's element at `at` if it matches `char`, or -1. */
function matchOne(pattern: string, at: number, char: string): number {
  const close = pattern[at] === "[" ? pattern.indexOf("]", at + (pattern[at + 1] === "!" ? 3 : 2)) : -1;
  if (close < 0) return pattern[at] === "?" || pattern[at] === char ? at + 1 : -1;
  const isNegated = pattern[at + 1] === "!";
  let isMember = false;
  for (let i = at + (isNegated ? 2 : 1); i < close; i++) {
    const low = pattern.charAt(i);
    if (pattern[i + 1] === "-" && i + 2 < close) i += 2;
    if (char >= low && char <= pattern.charAt(i)) isMember = true;
  }
  return isMember === isNegated ? -1 : close + 1;
}

/** Python's `fnmatch`. Patterns come from captures, so no regular expression is built that could backtrack for ever. */
export function matchesGlob(pattern: string, text: string): boolean {
  let [p, t, star, resume] = [0, 0, -1, 0];
  while (t < text.length) {
    if (pattern[p] === "*") {
      star = ++p;
      resume = t;
      continue;
    }
    const next = p < pattern.length ? matchOne(pattern, p, text.charAt(t)) : -1;
    if (next < 0 && star < 0) return false;
    p = next < 0 ? star : next;
    t = next < 0 ? ++resume : t + 1;
  }
  while (pattern[p] === "*") p++;
  return p === pattern.length;
}

/** Whether text passes a filter's globs. With no filter, anything does. */
export const passesGlobs = (patterns: string[] | undefined, text: string | undefined): boolean =>
  !patterns || (text !== undefined && patterns.some((pattern) => pattern === text || matchesGlob(pattern, text)));

/** A glob for this one id. `salt-key` splits on commas, so those and unprintable characters become `?`. */
export function exactGlob(id: string): string {
  return id.replace(/[*?[]|^-/g, "[$&]").replace(/[,\p{C}]/gu, "?");
}

/** Python's `glob`, in which a wildcard matches neither a slash nor a name's leading dot. */
export function matchesPathGlob(pattern: string, path: string): boolean {
  const [wanted, parts] = [pattern.split("/"), path.split("/")];
  const fits = (glob: string, part = ""): boolean => matchesGlob(glob, part) && (part[0] !== "." || glob[0] === ".");
  return wanted.length === parts.length && wanted.every((glob, at) => fits(glob, parts[at]));
}

/** A glob for this one path. */
export const exactPathGlob = (path: string): string => path.replace(/[*?[]/g, "[$&]");
