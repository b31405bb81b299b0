import { compareText } from "../salt/values.js";
import type { Lane } from "./lanes.js";
import type { Text } from "./survey.js";

/** Takes one text's bytes. */
export interface Sink {
  /** Gives the latest time seen so far. */
  write(chunk: Uint8Array): number;
  end(failure?: unknown): void;
}

/** Files that overlap in time advance in small steps, so that a repeat comes soon after its original. */
const STEP = 64 * 1024;
/** Bounds the open files, and the memory of their decompressors. */
const MOST_OPEN = 32;

interface Turn {
  time: number;
  steps: AsyncIterator<number>;
}

/** Yields the time after each step. A step is a count of bytes, so the way in which chunks are cut changes nothing. */
async function* stepsOf(
  lane: Lane,
  step: number,
  sinkOf: (text: Text) => Sink,
  afterChunk?: () => Promise<void>,
): AsyncGenerator<number> {
  for (const { text, chunks } of lane) {
    const sink = sinkOf(text);
    const iterator = chunks[Symbol.asyncIterator]();
    let failure: unknown;
    const fail = (error: unknown): undefined => {
      failure = error;
    };
    let room = step;
    for (let next = await iterator.next().catch(fail); next && !next.done; next = await iterator.next().catch(fail)) {
      for (let rest = next.value; rest.length > 0; ) {
        const part = rest.subarray(0, room);
        rest = rest.subarray(part.length);
        room -= part.length;
        const time = sink.write(part);
        await afterChunk?.();
        if (room > 0) continue;
        room = step;
        yield time;
      }
    }
    sink.end(failure);
    await afterChunk?.();
  }
}

/** Reads lanes side by side, always from the one that is furthest behind. `afterChunk` may hold the reading back. */
export async function mergeByTime(
  lanes: Lane[],
  sinkOf: (text: Text) => Sink,
  afterChunk?: () => Promise<void>,
): Promise<void> {
  const step = lanes.length > 1 ? STEP : Number.POSITIVE_INFINITY;
  const waiting = lanes
    .map((lane) => ({
      time: lane[0]?.text.startsAt ?? 0,
      name: lane[0]?.text.name ?? "",
      steps: stepsOf(lane, step, sinkOf, afterChunk),
    }))
    .sort((a, b) => a.time - b.time || compareText(a.name, b.name))
    .reverse();
  const open: Turn[] = [];
  const nextTurn = (): Turn | undefined => {
    const isDue = (waiting.at(-1)?.time ?? Number.NaN) <= (open[0]?.time ?? Number.POSITIVE_INFINITY);
    return isDue && open.length < MOST_OPEN ? waiting.pop() : open.shift();
  };
  for (let turn = nextTurn(); turn; turn = nextTurn()) {
    const { done, value } = await turn.steps.next();
    if (done) continue;
    const time = Math.max(turn.time, value);
    const later = open.findIndex((other) => other.time > time);
    open.splice(later < 0 ? open.length : later, 0, { time, steps: turn.steps });
  }
}
