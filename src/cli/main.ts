import { closeSync, fstatSync } from "node:fs";
import { isatty } from "node:tty";
import { CommanderError } from "commander";
import { printable } from "../render/printable.js";
import { codeOf, EXIT, reasonOf, SeenEnough, UserError } from "./errors.js";
import { statusAfterDamage } from "./inputs.js";
import { createProgram } from "./program.js";
import { stdout } from "./stdout.js";

/** A last message waits this long for a standard error that has stalled along with standard output. */
const LAST_WORDS_MS = 500;

function statusOfError(error: unknown): number {
  // Commander has printed its own message, or the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.fine : EXIT.trouble;
  if (error instanceof SeenEnough) return EXIT.fine;
  const path = (error as NodeJS.ErrnoException).path;
  const isExpected = error instanceof UserError || codeOf(error) !== undefined;
  const message = isExpected
    ? printable(`${path ? `${path}: ` : ""}${reasonOf(error)}`)
    : `internal error: ${error instanceof Error ? error.stack : error}`;
  process.stderr.write(`saltscope: ${message}\n`);
  return EXIT.trouble;
}

/** Node aborts at exit if it cannot reset a terminal that has hung up, but passes over one that is closed. */
function closeDeadTerminals(): void {
  for (const descriptor of [0, 1, 2])
    if (fstatSync(descriptor).isCharacterDevice() && !isatty(descriptor)) closeSync(descriptor);
}

async function main(): Promise<void> {
  process.stdout.on("error", (error) => stdout.noteError(error));
  process.stderr.on("error", () => {});
  let status: number = EXIT.fine;
  try {
    await createProgram(SALTSCOPE_VERSION, (result) => {
      status = result;
    }).parseAsync();
  } catch (error) {
    status = statusOfError(error);
  }
  await stdout.flush();
  if (stdout.fault !== undefined) {
    process.stderr.write(`saltscope: standard output: ${stdout.fault}\n`);
    if (status === EXIT.fine) status = EXIT.trouble;
  }
  // An input that is still open, such as a pipe after `job --wait`, must not keep the process alive.
  const exit = (): void => {
    closeDeadTerminals();
    process.exit(process.exitCode ?? statusAfterDamage(status));
  };
  process.stderr.write("", exit);
  if (stdout.isHurried) setTimeout(exit, LAST_WORDS_MS);
}

void main();
