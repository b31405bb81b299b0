import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "./command.js";

/** What is typed, with a tab where the key is pressed, and the arguments that saltscope then gets. */
export const COMPLETIONS: [typed: string, args: string[]][] = [
  ["tri\t", ["triage"]],
  ["--tz UTC cha\t", ["--tz", "UTC", "changes"]],
  ["nig\t", ["night.log"]],
  ["night.log tick\t", ["night.log", "ticket 12.txt"]],
  ["triage tick\t", ["triage", "ticket 12.txt"]],
  ["triage tri\t", ["triage", "tri"]],
  ["--only\t", ["--only-problems"]],
  ["--format mar\t", ["--format", "markdown"]],
  ["jobs --format=nd\t", ["jobs", "--format", "ndjson"]],
  ["jobs -pf ht\t", ["jobs", "-pf", "html"]],
  ["events --format ht\t", ["events", "--format", "ht"]],
  ["jobs --status failed,sil\t", ["jobs", "--status", "failed,silent"]],
  ["--cause missing-ca\t", ["--cause", "missing-cache"]],
  ["--ignore offline,key-pen\t", ["--ignore", "offline,key-pending"]],
  ["--ignore nig\t", ["--ignore", "night.log"]],
  ["--since nig\t", ["--since", "nig"]],
  ["job --since 19:44 la\tnig\t", ["job", "--since", "19:44", "last", "night.log"]],
  ["minion nig\t", ["minion", "nig"]],
  ["watch --save t\tnew", ["watch", "--save", "tapes/new"]],
  ["redact --anon\t--map\tnig\t", ["redact", "--anonymize", "--mapping", "night.log"]],
  ["jobs --anon\t", ["jobs", "--anon"]],
  ["redact --stat\t", ["redact", "--stat"]],
  ["explain master-key-ch\t", ["explain", "master-key-changed"]],
  ["generate z\t", ["generate", "zsh"]],
  ["help red\t", ["help", "redact"]],
  ["run --dead\t5m -- salt-r\t", ["run", "--deadline", "5m", "--", "salt-run"]],
  ["run -- salt-run state.or\t", ["run", "--", "salt-run", "state.orchestrate"]],
  ["run -- salt-run --dead\t", ["run", "--", "salt-run", "--dead"]],
];

/** A folder with files to complete. Its `bin` holds a salt-run, and a saltscope that prints its arguments. */
export function folderToCompleteIn(): string {
  const folder = scratch();
  for (const name of ["bin", "tapes"]) mkdirSync(join(folder, name));
  for (const name of ["night.log", "ticket 12.txt"]) writeFileSync(join(folder, name), "");
  writeFileSync(join(folder, "bin/salt-run"), "", { mode: 0o755 });
  writeFileSync(join(folder, "bin/saltscope"), `#!/bin/sh\nIFS='|'\necho "got $*."\n`, { mode: 0o755 });
  return folder;
}

/** The arguments of each run of that saltscope. zsh joins an option to its value with =, and bash does not. */
export const runsIn = (output: string): string[][] =>
  [...output.matchAll(/^got (.*)\.\s*$/gm)].map(([, args]) => args.split(/[|=]/));
