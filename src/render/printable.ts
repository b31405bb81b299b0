import type { Data } from "../salt/values.js";

/** Control characters, and those that reorder or hide the text around them. */
const UNPRINTABLE = /[\0-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]/g;

const spell = (char: string): string => {
  const code = char.charCodeAt(0).toString(16);
  return char === "\t" || char === "\n"
    ? " "
    : code.length <= 2
      ? `\\x${code.padStart(2, "0")}`
      : `\\u${code.padStart(4, "0")}`;
};

/** Text from a capture, made unable to move the cursor or change how a line reads. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, spell);
}

function isPrintable(value: unknown): boolean {
  if (typeof value === "string") return value.search(UNPRINTABLE) < 0;
  if (typeof value !== "object" || value === null) return true;
  if (Array.isArray(value)) return value.every(isPrintable);
  for (const key in value) if (!isPrintable((value as Data)[key])) return false;
  return true;
}

/** The data with every string in it made printable, so that no view has to remember to do it. */
export function allPrintable<T>(value: T): T {
  if (isPrintable(value)) return value;
  if (typeof value === "string") return printable(value) as T;
  if (Array.isArray(value)) return value.map(allPrintable) as T;
  return Object.fromEntries(Object.entries(value as Data).map(([key, item]) => [key, allPrintable(item)])) as T;
}

/** JSON leaves some control characters as they are, and a terminal would act on them. */
export function printableJson(json: string): string {
  return json.replace(
    /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
