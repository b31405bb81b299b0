import { createTarDecoder } from "modern-tar";
import { type Chunks, inPieces } from "../chunks.js";
import type { Entry } from "../entry.js";
import { damageTo } from "../faults.js";

const PIECE = 256 * 1024;

/** Feeds the decoder. An early end makes it drop what it holds, so it hears of the end only when a read has stalled. */
class Feeder {
  private isOver = false;
  private isStopped = false;
  private failure: unknown;
  private onOver: (() => void) | undefined;

  constructor(
    private readonly writer: WritableStreamDefaultWriter<Uint8Array>,
    chunks: Chunks,
  ) {
    void this.feed(chunks);
  }

  async read<T>(reader: ReadableStreamDefaultReader<T>): Promise<T | undefined> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    this.onOver = () => {
      timer = setTimeout(() => (this.failure ? this.writer.abort(this.failure) : this.writer.close()).catch(() => {}));
    };
    if (this.isOver) this.onOver();
    try {
      return (await reader.read()).value;
    } catch (error) {
      throw damageTo("tar", error);
    } finally {
      this.onOver = undefined;
      clearTimeout(timer);
    }
  }

  stop(): void {
    this.isStopped = true;
    this.writer.abort().catch(() => {});
  }

  private async feed(chunks: Chunks): Promise<void> {
    try {
      for await (const chunk of inPieces(chunks, PIECE)) {
        if (this.isStopped) break;
        await this.writer.write(chunk);
      }
    } catch (error) {
      this.failure = error;
    }
    this.isOver = true;
    this.onOver?.();
  }
}

export async function* membersOfTar(chunks: Chunks): AsyncIterable<Entry> {
  const { readable, writable } = createTarDecoder({ strict: true });
  const feeder = new Feeder(writable.getWriter(), chunks);
  const entries = readable.getReader();
  try {
    for (let entry = await feeder.read(entries); entry; entry = await feeder.read(entries)) {
      const { name, type, mtime, pax } = entry.header;
      const body = entry.body.getReader();
      // A decompressor may still be reading ahead when the member is left, and the feeder serves one read at a time.
      let last: Promise<Uint8Array | undefined> = Promise.resolve(undefined);
      const next = (): typeof last => {
        last = last.then(() => feeder.read(body));
        return last;
      };
      const open = async function* (): Chunks {
        for (let chunk = await next(); chunk; chunk = await next()) yield chunk;
      };
      const modifiedAt = Math.round(Number(pax?.mtime) * 1e6) || (mtime?.getTime() ?? 0) * 1000;
      yield type === "file" ? { path: name, modifiedAt, open } : { path: "", open };
      // Cancelling a body that the decoder has already passed would cut off the one that it is at.
      while (await next());
    }
  } finally {
    feeder.stop();
  }
}
