import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const here = (name) => fileURLToPath(new URL(name, import.meta.url));
export const SALTSCOPE = [process.execPath, "--require", here("peak-memory.cjs"), here("../dist/saltscope.cjs")];

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

function runOnce([program, ...args]) {
  const start = performance.now();
  const { status, stderr, error } = spawnSync(program, args, { stdio: ["ignore", "ignore", "pipe"], encoding: "utf8" });
  if (error || status > 1) throw new Error(`${program} failed: ${error?.message ?? stderr}`);
  return {
    seconds: (performance.now() - start) / 1000,
    megabytes: Number(/peak kB (\d+)/.exec(stderr)?.[1]) * 1.024e-3,
  };
}

/** Runs the commands in turn, round after round, so that a machine's drifting speed hits them alike. Gives medians. */
export function sideBySide(commands, rounds) {
  const runs = Array.from({ length: rounds }, () => Object.values(commands).map(runOnce));
  const summary = (index) => ({
    seconds: median(runs.map((round) => round[index].seconds)),
    megabytes: median(runs.map((round) => round[index].megabytes)),
  });
  return Object.fromEntries(Object.keys(commands).map((name, index) => [name, summary(index)]));
}

export function printTable(head, rows) {
  for (const row of [head, head.map(() => "---"), ...rows]) console.log(`| ${row.join(" | ")} |`);
  console.log();
}
