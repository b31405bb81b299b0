import { type Chunks, concatBytes } from "./chunks.js";

/** Reads the fields of a binary format from chunks that nobody overwrites. */
export class Cursor {
  private readonly iterator: AsyncIterator<Uint8Array>;
  private held: Uint8Array = new Uint8Array();
  /** An error of the bytes beneath waits until all that came before it has been taken. */
  private failure: unknown;

  constructor(chunks: Chunks) {
    this.iterator = chunks[Symbol.asyncIterator]();
  }

  /** The next bytes, which stay in place: at least `size` unless they end first. If it must read, it reads up to `ahead`. */
  async peek(size: number, ahead = size): Promise<Uint8Array> {
    if (this.held.length >= size) return this.held;
    const parts = this.held.length > 0 ? [this.held] : [];
    try {
      for (let total = this.held.length; total < ahead && !this.failure; ) {
        const { done, value } = await this.iterator.next();
        if (done) break;
        parts.push(value);
        total += value.length;
      }
    } catch (error) {
      this.failure = error;
    }
    this.held = parts.length === 1 ? (parts[0] as Uint8Array) : concatBytes(parts);
    if (this.held.length === 0 && this.failure) throw this.failure;
    return this.held;
  }

  /** Passes over bytes that `peek` has shown. */
  advance(size: number): void {
    this.held = this.held.subarray(size);
  }

  /** In pieces of the given size, or else as they come. */
  async *pass(size: number, piece?: number): Chunks {
    for (let left = size; left > 0; ) {
      const part = (await this.peek(Math.min(left, piece ?? 1))).subarray(0, Math.min(left, piece ?? left));
      if (part.length === 0) throw new Error("cut short");
      this.advance(part.length);
      left -= part.length;
      yield part;
    }
  }

  async take(size: number): Promise<Uint8Array> {
    const bytes = (await this.peek(size)).subarray(0, size);
    if (bytes.length < size) throw this.failure ?? new Error("cut short");
    this.advance(size);
    return bytes;
  }

  /** An unsigned little-endian number. */
  async number(size: number): Promise<number> {
    return numberOf(await this.take(size));
  }

  /** Goes forward to the first byte that fits, and says whether there is one. */
  async seek(fits: (byte: number) => boolean): Promise<boolean> {
    for (let bytes = await this.peek(1); bytes.length > 0; bytes = await this.peek(1)) {
      const found = bytes.findIndex(fits);
      this.advance(found < 0 ? bytes.length : found);
      if (found >= 0) return true;
    }
    return false;
  }
}

/** Reads one stream of a compressed format, and leaves the cursor just past it. It throws on any damage. */
export type Decoder = (input: Cursor) => Chunks;

export const numberOf = (littleEndian: Uint8Array): number =>
  littleEndian.reduceRight((sum, byte) => sum * 256 + byte, 0);
