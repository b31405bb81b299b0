import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { GAP_LINE } from "../../input/markers.js";
import type { Chunks } from "../../intake/chunks.js";
import { reasonOf, UserError } from "../errors.js";
import type { Log } from "../log.js";
import { type Feed, LISTENER_NAME, untilAborted } from "./feed.js";

/** A tab parts each event's tag from its data. */
const [TAB, NEWLINE] = [9, 10];
const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [500, 30_000];
/** A listener that fails this often before its first event will not mend itself. */
const MOST_FALSE_STARTS = 3;

/** A listener that has not ended this long after SIGTERM is killed. */
const GRACE_MS = 2000;

export const saltRun = (configDir: string | undefined, ...args: string[]): [string, ...string[]] => [
  "salt-run",
  ...(configDir ? ["-c", configDir] : []),
  ...args,
];

/** The last line that may say what went wrong. As it exits, 3008 also warns of each object that it left open. */
export const complaintIn = (output: string): string | undefined =>
  output
    .split("\n")
    .findLast((line) => line.trim() !== "" && !/\bunclosed \w/.test(line))
    ?.trim()
    .slice(0, 300);

interface ListenerOptions {
  onGap?(): void;
  /** What to do on a host that has no salt-run. */
  advice?: string;
}

async function* listen(
  configDir: string | undefined,
  log: Log,
  { onGap, advice = "Run this on the master, or pipe the events in" }: ListenerOptions,
  signal: AbortSignal,
): Chunks {
  const [program, ...args] = saltRun(configDir, "state.event");
  let hasWorked = false;
  for (let failures = 0; !signal.aborted; failures++) {
    const child = spawn(program, args, {
      stdio: ["ignore", "pipe", "pipe"],
    });
    const stop = (): boolean => child.kill();
    let complaint = "";
    child.stderr.on("data", (chunk: Buffer) => {
      complaint = complaintIn(String(chunk)) ?? complaint;
    });
    const closed = new Promise<number | null>((resolve) => child.once("close", resolve));
    const exited = new Promise((resolve) => child.once("exit", resolve));
    await once(child, "spawn").catch((error: unknown) => {
      throw new UserError(`cannot start salt-run: ${reasonOf(error)}. ${advice}`);
    });
    process.once("exit", stop);
    let isInLine = false;
    try {
      for await (const chunk of untilAborted(child.stdout, signal)) {
        if (chunk.includes(TAB)) [hasWorked, failures] = [true, 0];
        isInLine = chunk.at(-1) !== NEWLINE;
        yield chunk;
      }
    } finally {
      stop();
      const timer = setTimeout(() => child.kill("SIGKILL"), GRACE_MS);
      await exited;
      clearTimeout(timer);
      process.off("exit", stop);
    }
    if (signal.aborted) return;
    onGap?.();
    // What a dying listener leaves must not be joined to the next one's first event.
    yield Buffer.from(`${isInLine ? "\n" : ""}${GAP_LINE}\n`);
    const status = await closed;
    if (!hasWorked && status !== 0 && failures + 1 >= MOST_FALSE_STARTS)
      throw new UserError(`${LISTENER_NAME} keeps failing: ${complaint || `exit status ${status}`}`);
    log.write("warn", `${LISTENER_NAME} ended, and is started again; the capture has a gap`, { status, complaint });
    await sleep(Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** failures), undefined, { signal }).catch(() => {});
  }
}

/** Runs `salt-run state.event`, and runs it again whenever it ends, with a mark where the gap is. */
export function listenerFeed(configDir: string | undefined, log: Log, options: ListenerOptions = {}): Feed {
  return { name: LISTENER_NAME, chunks: (signal) => listen(configDir, log, options, signal) };
}
