import { CommanderError } from "commander";
import { printable } from "../render/printable.js";
import { codeOf, EXIT, reasonOf, UserError } from "./errors.js";
import { createProgram } from "./program.js";

function statusOfError(error: unknown): number {
  // Commander has printed its own message, or the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.fine : EXIT.trouble;
  const path = (error as NodeJS.ErrnoException).path;
  const isExpected = error instanceof UserError || codeOf(error) !== undefined;
  const message = isExpected
    ? printable(`${path ? `${path}: ` : ""}${reasonOf(error)}`)
    : `internal error: ${error instanceof Error ? error.stack : error}`;
  process.stderr.write(`saltscope: ${message}\n`);
  return EXIT.trouble;
}

async function main(): Promise<void> {
  // A reader that has seen enough, as `head` has, is no error.
  process.stdout.on("error", (error) => process.exit(codeOf(error) === "EPIPE" ? EXIT.fine : statusOfError(error)));
  process.stderr.on("error", () => {});
  let status: number = EXIT.fine;
  try {
    await createProgram(SALTSCOPE_VERSION, (result) => {
      status = result;
    }).parseAsync();
  } catch (error) {
    status = statusOfError(error);
  }
  // An input that is still open, such as a pipe after `job --wait`, must not keep the process alive.
  process.stdout.write("", () => process.stderr.write("", () => process.exit(process.exitCode ?? status)));
}

void main();
