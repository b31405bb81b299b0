// Has the built command write its man page and its completions into dist/.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";

const PATHS = { man: "dist/saltscope.1", bash: "dist/completions/saltscope.bash", zsh: "dist/completions/_saltscope" };

mkdirSync("dist/completions", { recursive: true });
for (const [kind, path] of Object.entries(PATHS))
  writeFileSync(path, execFileSync(process.execPath, ["dist/saltscope.cjs", "generate", kind]));
