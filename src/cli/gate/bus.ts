import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Chunks } from "../../intake/chunks.js";
import type { Feed } from "../live/feed.js";
import { complaintIn, listenerFeed, saltRun } from "../live/listener.js";
import type { Log } from "../log.js";
import { Child } from "./child.js";

/** Python takes seconds to start on a busy master. A bus that passes nothing for this long is down. */
export const PATIENCE_S = 60;
/** The listener gets this head start, and an event this long to arrive before another is sent. */
const PAUSE_MS = 500;
const POLL_MS = 50;
const EVENT = "\t{";

/**
 * The listener, and the proof that it listens. It prints nothing until an event comes, so one is sent with
 * `salt-run event.send`, which stays on the master.
 */
export class Bus {
  readonly feed: Feed;
  /** The listener has ended at least once since it was first heard. */
  hasGap = false;
  private wanted: string | undefined = EVENT;
  private sender: Child | undefined;
  private hasWorked = false;

  constructor(
    private readonly configDir: string | undefined,
    log: Log,
  ) {
    const listener = listenerFeed(configDir, log, {
      onGap: () => {
        this.hasGap ||= this.hasWorked;
      },
      advice: "Run this on the master, with salt-run on the PATH",
    });
    this.feed = { name: listener.name, chunks: (signal) => this.tap(listener.chunks(signal)) };
  }

  /** Whether the listener has been heard. Any event will do. */
  listens(signal: AbortSignal): Promise<boolean> {
    return this.sendUntilHeard("saltscope/listening", signal);
  }

  /** Whether all that was on the bus by now has been read, as a new event shows by coming through behind it. */
  async catchUp(signal: AbortSignal): Promise<boolean> {
    await this.sender?.reap();
    const tag = `saltscope/caught-up/${randomUUID()}`;
    this.wanted = tag + EVENT;
    return this.sendUntilHeard(tag, signal);
  }

  /** The last thing that `event.send` printed, which says why it was not heard. */
  get complaint(): string | undefined {
    return this.sender?.ending?.status ? complaintIn(this.sender.output) : undefined;
  }

  /** A runner that is killed would stay unfinished in every other capture, so one that works is left to end. */
  async close(): Promise<void> {
    if (this.wanted !== undefined) this.sender?.signal("SIGTERM");
    await this.sender?.reap();
  }

  private async sendUntilHeard(tag: string, signal: AbortSignal): Promise<boolean> {
    const began = performance.now();
    let busyAt = this.hasWorked ? began - PAUSE_MS : began;
    while (this.wanted !== undefined && !signal.aborted && performance.now() - began < PATIENCE_S * 1000) {
      if (this.sender && !this.sender.ending) busyAt = performance.now();
      else if (performance.now() - busyAt >= PAUSE_MS) {
        this.sender = new Child(saltRun(this.configDir, "event.send", tag), false);
        await this.sender.started;
      }
      await sleep(POLL_MS);
    }
    return this.wanted === undefined;
  }

  private async *tap(chunks: Chunks): Chunks {
    let tail = "";
    for await (const chunk of chunks) {
      yield chunk;
      if (this.wanted === undefined) continue;
      const text = tail + Buffer.from(chunk).toString("latin1");
      tail = text.slice(-this.wanted.length);
      if (text.includes(this.wanted)) [this.wanted, this.hasWorked] = [undefined, true];
    }
  }
}
