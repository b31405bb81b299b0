import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { settingsIn } from "../../salt/config.js";
import { type Data, isData, splitLines } from "../../salt/values.js";
import { codeOf, reasonOf, UserError } from "../errors.js";
import type { LocalMaster } from "./master.js";

/** It names a file that Salt's commands load last, over the master's configuration and in place of `~/.saltrc`. */
export const CLIENT_CONFIG = "SALT_CLIENT_CONFIG";

const DEFAULT_FORMATS = {
  log_fmt_logfile: "%(asctime)s,%(msecs)03d [%(name)-17s:%(lineno)-4d][%(levelname)-8s][%(process)d] %(message)s",
  log_datefmt_logfile: "%Y-%m-%d %H:%M:%S",
};

export interface ClientConfig {
  env: NodeJS.ProcessEnv;
  remove(): void;
}

function usersOwn(): Data {
  const xdg = join(process.env.XDG_CONFIG_HOME ?? join(homedir(), ".config"), "salt");
  const usual = existsSync(xdg) ? join(xdg, "saltrc") : join(homedir(), ".saltrc");
  const path = [process.env[CLIENT_CONFIG], usual].find((each) => each && existsSync(each));
  if (!path) return {};
  const lines = splitLines(readFileSync(path, "utf8"));
  return Object.fromEntries([...settingsIn({ path, lines: () => lines })].map(([name, { value }]) => [name, value]));
}

/** What must be set otherwise for the client's log to show its jids, in records that `ClientLog` can tell from quotations. */
function overridesFor(settings: Data): Data | undefined {
  const levels = isData(settings.log_granular_levels) ? settings.log_granular_levels : {};
  const level = levels["salt.client"] ?? levels.salt ?? levels[""] ?? "debug";
  const hasQuotes = Object.entries(settings).some(
    ([name, value]) => /^log_(?:date)?fmt/.test(name) && /['\n]/.test(String(value)),
  );
  if (!hasQuotes && /^(?:debug|trace|garbage|all)$/i.test(String(level))) return undefined;
  return { log_granular_levels: { ...levels, "salt.client": "debug" }, ...DEFAULT_FORMATS };
}

/** Where the user's logging would hide the jids, writes the user's own client settings with other logging. */
export function writeClientConfig(master: LocalMaster | undefined): ClientConfig | undefined {
  try {
    const own = usersOwn();
    const overrides = overridesFor({ ...master?.settings, ...own });
    if (!overrides) return undefined;
    // This file becomes `conf_file`, which a batch or a step then loads as if it were the master's configuration.
    const [main, ...included] = master?.files.map((path) => resolve(path)) ?? [];
    const settings = { ...own, ...overrides, default_include: main, include: included };
    const folder = mkdtempSync(join(tmpdir(), "saltscope-"));
    // Some functions look for a file of this name beside `conf_file`.
    const path = join(folder, "master");
    writeFileSync(path, JSON.stringify(settings), { mode: 0o600 });
    return { env: { [CLIENT_CONFIG]: path }, remove: () => rmSync(folder, { recursive: true, force: true }) };
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    const { path = tmpdir() } = error as NodeJS.ErrnoException;
    throw new UserError(`${path}: ${reasonOf(error)}; run needs a temporary copy of Salt's client configuration`);
  }
}
