import { compileError, functionError } from "../../salt/errors/returned.js";
import { isStateRun } from "../../salt/states.js";
import { isData } from "../../salt/values.js";
import type { Notice } from "./notices.js";
import type { PrintedLine } from "./unwrap.js";

/** What was printed under one id. */
export interface Entry {
  kind: "entry";
  id: string;
  value: unknown;
  /** The line that best stands for it, and all of its lines. */
  line: PrintedLine;
  lines: PrintedLine[];
  /** Only Salt prints this, so it counts even with no command before it. */
  isUnmistakable: boolean;
  /** It is a state run that lacks its summary, so more states may have followed. */
  isCut?: boolean;
}

export type Item = Entry | Notice | { kind: "prose" };

export const NO_RETURN = /^['"]?Minion did not return\b/;

export const entriesOf = (items: Item[]): Entry[] => items.filter((item) => item.kind === "entry");

export function isUnmistakableValue(value: unknown): boolean {
  if (typeof value === "string") return NO_RETURN.test(value) || functionError(value, true) !== undefined;
  if (isData(value)) return "_error" in value || "_errors" in value || [value, value.ret].some(isStateRun);
  return (
    Array.isArray(value) &&
    typeof value[0] === "string" &&
    (compileError(value[0]) !== undefined || value[0].startsWith("Pillar failed"))
  );
}
