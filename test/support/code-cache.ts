import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Fills the cache of cached-command.cjs with one typical run, before any test starts. */
export function setup() {
  const folder = mkdtempSync(join(tmpdir(), "saltscope-code-"));
  process.env.CODE_CACHE = folder;
  const samples = ["state-failures.log", "missing-cache-offline.log", "printed-output.txt"];
  spawnSync(process.execPath, ["../test/support/cached-command.cjs", ...samples], {
    cwd: join(import.meta.dirname, "../../samples"),
    env: { ...process.env, FILLS_CODE_CACHE: "1" },
    stdio: "ignore",
  });
  return () => rmSync(folder, { recursive: true, force: true });
}
