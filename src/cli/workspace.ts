import { isAbsolute, relative } from "node:path";
import { withSlashes } from "../salt/paths.js";

/** A CI service marks a line only if its path counts from the top of the checkout. Any other path stays as it is. */
export function inWorkspace(path: string): string {
  const inner = withSlashes(relative(process.env.GITHUB_WORKSPACE ?? process.env.CI_PROJECT_DIR ?? ".", path));
  return inner.startsWith("../") || isAbsolute(inner) ? path : inner;
}
