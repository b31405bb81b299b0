// Runs the property tests many times longer, from a fresh seed: npm run fuzz -- [FACTOR] [SEED]
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

const [factor = "100", seed = String(Date.now() % 2 ** 31)] = process.argv.slice(2);
console.log(`${factor} times the usual runs, from seed ${seed}`);
const files = readdirSync("test", { recursive: true })
  .map((path) => `test/${path}`)
  .filter((path) => path.endsWith(".test.ts") && readFileSync(path, "utf8").includes("support/seeded.js"));
const args = ["node_modules/vitest/vitest.mjs", "run", "--project", "unit", "--testTimeout", "0", ...files];
process.exit(
  spawnSync(process.execPath, args, { stdio: "inherit", env: { ...process.env, FUZZ_FACTOR: factor, FUZZ_SEED: seed } })
    .status ?? 1,
);
