import { execFile } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { ROOT } from "../support/command.js";

const run = promisify(execFile);

/** Installs a release from PyPI into a virtual environment under .cache, once, and gives its bin folder. */
export async function installSalt(requirement) {
  const folder = join(ROOT, ".cache", requirement.replace(/\W+/g, "-"));
  const done = join(folder, "installed");
  if (!existsSync(done)) {
    await run(process.env.PYTHON ?? "python3", ["-m", "venv", "--clear", folder]);
    await run(join(folder, "bin/pip"), ["install", "--quiet", requirement]);
    writeFileSync(done, "");
  }
  return join(folder, "bin");
}
