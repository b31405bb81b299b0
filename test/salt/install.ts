import { execFileSync } from "node:child_process";

/** Installs Salt before any test file starts, since they run side by side. */
export function setup({ provide }) {
  const options = { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] };
  provide("saltBin", execFileSync("bash", ["scripts/install-salt.sh"], options).trim());
}
