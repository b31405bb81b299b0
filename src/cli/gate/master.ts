import { once } from "node:events";
import { createReadStream, statSync } from "node:fs";
import { connect, type NetConnectOpts } from "node:net";
import { join } from "node:path";
import type { Reading } from "../../input/reading.js";
import { type Data, textOf } from "../../salt/values.js";
import { codeOf, UserError } from "../errors.js";
import { masterConfigIn, pathOnMaster, valuesOf } from "../sources/master-config.js";

const CONNECT_MS = 2000;
/** A master that logs at debug level writes a great deal during one deploy. */
const MOST_LOG_BYTES = 32 << 20;
const NEWLINE = 10;
const LOOPBACK = new Map([
  ["0.0.0.0", "127.0.0.1"],
  ["::", "::1"],
]);

/** Only a refusal counts. A master that is merely slow, or a socket that the user may not open, shows nothing. */
async function isRefused(address: NetConnectOpts): Promise<boolean> {
  const socket = connect(address);
  try {
    await once(socket, "connect", { signal: AbortSignal.timeout(CONNECT_MS) });
    return false;
  } catch (error) {
    return codeOf(error) === "ECONNREFUSED" || codeOf(error) === "ENOENT";
  } finally {
    socket.destroy();
  }
}

/** What cannot be read confirms nothing, and must not stop a deploy. */
function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof UserError || codeOf(error) !== undefined) return undefined;
    throw error;
  }
}

/** The master on this host, as its configuration describes it. */
export class LocalMaster {
  private readonly logPath: string;
  private readonly logAtStart: { ino: number; size: number } | undefined;

  private constructor(
    readonly settings: Data,
    /** The files of its configuration, in the order in which Salt loads them. */
    readonly files: string[],
  ) {
    this.logPath = pathOnMaster(settings, settings.log_file, "/var/log/salt/master");
    this.logAtStart = ifReadable(() => statSync(this.logPath));
  }

  static in(configDir: string): LocalMaster | undefined {
    const config = ifReadable(() => masterConfigIn(configDir, undefined));
    const files = config?.files.map(({ path }) => path) ?? [];
    return config && files.length > 0 ? new LocalMaster(valuesOf(config), files) : undefined;
  }

  /** Says that it is down, if neither its port nor its bus takes a connection. */
  async whyDown(): Promise<string | undefined> {
    const { settings } = this;
    const bound = textOf(settings.interface) ?? "0.0.0.0";
    const [host, port] = [LOOPBACK.get(bound) ?? bound, Number(settings.ret_port ?? 4506)];
    const path = join(pathOnMaster(settings, settings.sock_dir, "/var/run/salt/master"), "master_event_pub.ipc");
    const isPort = Number.isInteger(port) && port > 0 && port < 65_536;
    const isDown = isPort && (await isRefused({ path })) && (await isRefused({ host, port }));
    return isDown ? `the master is down: nothing listens on port ${port} of ${host}, or on ${path}` : undefined;
  }

  /** Reads what it has logged since the gate began, with the line numbers of the whole file. */
  async readLog(reading: Reading): Promise<void> {
    const { logPath, logAtStart } = this;
    const now = ifReadable(() => statSync(logPath));
    if (!now?.isFile()) return;
    const from = now.ino === logAtStart?.ino && now.size >= logAtStart.size ? logAtStart.size : 0;
    if (now.size === from) return;
    try {
      let before = 0;
      for await (const chunk of from > 0 ? createReadStream(logPath, { end: from - 1 }) : [])
        for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, at + 1)) before++;
      const chunks = await createReadStream(logPath, { start: from, end: from + MOST_LOG_BYTES }).toArray();
      const reader = reading.open(logPath);
      reader.source.linesBefore = before;
      for (const chunk of chunks) reader.write(chunk);
      reader.end();
    } catch (error) {
      if (codeOf(error) === undefined) throw error;
    }
  }
}
