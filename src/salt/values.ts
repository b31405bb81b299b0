/** A dictionary from a capture. Any field may be absent or of another type than Salt documents. */
export type Data = Record<string, unknown>;

export function isData(value: unknown): value is Data {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function textOf(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

export function numberOf(value: unknown): number | undefined {
  return typeof value === "number" && Number.isFinite(value) ? value : undefined;
}

/** Ids and jids are text, but YAML turns one that is all digits into a number. */
export function nameOf(value: unknown): string | undefined {
  return typeof value === "number" ? String(value) : textOf(value) || undefined;
}

export function namesOf(value: unknown): string[] | undefined {
  if (!Array.isArray(value)) return undefined;
  for (let at = 0; at < value.length; at++)
    if (typeof value[at] !== "string") return value.flatMap((item) => nameOf(item) ?? []);
  return value;
}

/** Sets a key that came from a capture, where plain assignment would treat `__proto__` specially. */
export function setField(data: Data, key: string, value: unknown): void {
  if (key === "__proto__")
    Object.defineProperty(data, key, { value, enumerable: true, configurable: true, writable: true });
  else data[key] = value;
}

/** A slice keeps its whole parent string alive. Joining and slicing again gives it a parent of its own size. */
export function detach(text: string): string {
  return text.length < 13 ? text : ` ${text}`.slice(1);
}

/** The engine's one shared copy of a name. A Map finds such a key by its address, without comparing characters. */
export function intern(text: string): string {
  const holder: Data = Object.create(null);
  holder[text] = true;
  return Object.keys(holder)[0] ?? text;
}

export function clip(text: string, length: number): string {
  return detach(text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`);
}

export function hashText(text: string): number {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 16777619) + text.charCodeAt(i)) | 0;
  return hash;
}

export function addTo<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

export function groupBy<K, V>(items: Iterable<V>, keyOf: (item: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

/** Orders by code unit, so that a report does not depend on the machine's locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** The first index below `length` at which `isPast` holds, where it holds for all later ones too; else `length`. */
export function bisect(length: number, isPast: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (isPast(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** A shallow copy of an instance, with some of its fields changed. */
export function copyWith<T extends object>(original: T, changes: Partial<T>): T {
  return Object.assign(Object.create(Object.getPrototypeOf(original)), original, changes);
}

export const splitLines = (text: string): string[] => (text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/));

export const indentOf = (line: string): number => line.length - line.trimStart().length;
