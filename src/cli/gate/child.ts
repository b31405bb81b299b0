import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { reasonOf, UserError } from "../errors.js";

/** Salt ends at once on a signal. This is for a wrapper that has something to tidy. */
const GRACE_MS = 10_000;
/** A daemon that the command leaves behind, as `salt-run --async` does, may hold its output open. */
const LAST_OUTPUT_MS = 500;
const MOST_OUTPUT = 32 << 20;

export interface Ending {
  status: number | null;
  signal: NodeJS.Signals | null;
}

/** A command in a process group of its own, so that a signal reaches all of it, and only once. */
export class Child {
  ending: Ending | undefined;
  readonly ended: Promise<void>;
  /** Rejects if the command could not be started. */
  readonly started: Promise<unknown>;
  private readonly process: ChildProcess;
  private readonly chunks: Buffer[] = [];
  private size = 0;

  /** With `isShown`, it gets standard input, and all that it prints goes to standard error. */
  constructor([program = "", ...args]: string[], isShown: boolean, env: NodeJS.ProcessEnv = {}) {
    this.process = spawn(program, args, {
      detached: true,
      stdio: [isShown ? "inherit" : "ignore", "pipe", "pipe"],
      // Python holds back what it prints to a pipe.
      env: { ...process.env, PYTHONUNBUFFERED: "1", ...env },
    });
    this.started = once(this.process, "spawn").catch((error: unknown) => {
      throw new UserError(`cannot start ${program}: ${reasonOf(error)}`);
    });
    for (const stream of [this.process.stdout, this.process.stderr]) {
      stream?.on("data", (chunk: Buffer) => {
        if (isShown) process.stderr.write(chunk);
        if (this.size < MOST_OUTPUT) this.chunks.push(chunk);
        this.size += chunk.length;
      });
    }
    const kill = (): void => this.signal("SIGKILL");
    process.once("exit", kill);
    this.ended = new Promise<Ending>((resolve) => {
      this.process.once("close", (status, signal) => resolve({ status, signal }));
      this.process.once("exit", (status, signal) => setTimeout(resolve, LAST_OUTPUT_MS, { status, signal }));
    }).then((ending) => {
      kill();
      process.off("exit", kill);
      this.ending = ending;
    });
  }

  get output(): string {
    return Buffer.concat(this.chunks).toString();
  }

  get isOutputWhole(): boolean {
    return this.size < MOST_OUTPUT;
  }

  signal(signal: NodeJS.Signals): void {
    const { pid } = this.process;
    try {
      if (pid !== undefined && !this.ending) process.kill(-pid, signal);
    } catch {
      // The whole group has ended already.
    }
  }

  /** Waits for it to end, and kills it if it takes too long. */
  async reap(): Promise<void> {
    await Promise.race([this.ended, sleep(GRACE_MS, undefined, { ref: false })]);
    this.signal("SIGKILL");
    await this.ended;
  }
}
