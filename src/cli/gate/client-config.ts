import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { settingsIn } from "../../salt/config.js";
import { splitLines } from "../../salt/values.js";
import { reasonOf, UserError } from "../errors.js";

/** It names a file that Salt's commands load last, over the master's configuration and in place of `~/.saltrc`. */
export const CLIENT_CONFIG = "SALT_CLIENT_CONFIG";

/** Salt's defaults, under which its client logs each jid in a form that is known. */
const LOGGING = {
  log_granular_levels: {},
  log_fmt_logfile: "%(asctime)s,%(msecs)03d [%(name)-17s:%(lineno)-4d][%(levelname)-8s][%(process)d] %(message)s",
  log_datefmt_logfile: "%Y-%m-%d %H:%M:%S",
};

function usersOwn(): Record<string, unknown> {
  const xdg = join(process.env.XDG_CONFIG_HOME ?? join(homedir(), ".config"), "salt");
  const usual = existsSync(xdg) ? join(xdg, "saltrc") : join(homedir(), ".saltrc");
  const path = [process.env[CLIENT_CONFIG], usual].find((each) => each && existsSync(each));
  if (!path) return {};
  const lines = splitLines(readFileSync(path, "utf8"));
  return Object.fromEntries([...settingsIn({ path, lines: () => lines })].map(([name, { value }]) => [name, value]));
}

/** Writes the user's own client settings, with Salt's default logging, where only the user may read them. */
export function writeClientConfig(): { env: NodeJS.ProcessEnv; remove(): void } {
  try {
    const settings = JSON.stringify({ ...usersOwn(), ...LOGGING });
    const folder = mkdtempSync(join(tmpdir(), "saltscope-"));
    const path = join(folder, "saltrc");
    writeFileSync(path, settings, { mode: 0o600 });
    return { env: { [CLIENT_CONFIG]: path }, remove: () => rmSync(folder, { recursive: true, force: true }) };
  } catch (error) {
    const { path = tmpdir() } = error as NodeJS.ErrnoException;
    throw new UserError(`${path}: ${reasonOf(error)}; run needs a temporary copy of Salt's client configuration`);
  }
}
