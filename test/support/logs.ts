import { stampAt } from "./bus.js";

/** A line of a daemon's log file, at so many seconds from the same start as the events. */
export const logLine = (at, text, { level = "ERROR", logger = "salt.minion" } = {}) =>
  `${stampAt(at).slice(0, 23).replace("T", " ").replace(".", ",")} [${logger.padEnd(17)}:120 ][${level.padEnd(8)}][77] ${text}`;

export const masterLine = (at, text, level = "ERROR") => logLine(at, text, { level, logger: "salt.master" });

/** The block that Salt prints for one state. */
export const stateBlock = (id, fun, comment, result = "False") => [
  "----------",
  `          ID: ${id}`,
  `    Function: ${fun}`,
  `      Result: ${result}`,
  `     Comment: ${comment}`,
  "     Changes:",
];

export const summaryOf = (minion, succeeded, failed) => [
  "",
  `Summary for ${minion}`,
  "------------",
  `Succeeded: ${succeeded}`,
  `Failed:    ${failed}`,
  "------------",
  `Total states run:     ${succeeded + failed}`,
];
