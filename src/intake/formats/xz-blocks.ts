import { type Chunks, concatBytes } from "../chunks.js";

const HEADER_SIZE = 12;
const FOOTER_SIZE = 12;
/** The size of each check that the decoder can verify: none, CRC32 and CRC64. */
const VERIFIED = new Set([0, 4, 8]);
const HEADER_WITHOUT_CHECK = Uint8Array.of(0xfd, 0x37, 0x7a, 0x58, 0x5a, 0, 0, 0, 0xff, 0x12, 0xd9, 0x41);

const paddingAfter = (size: number): number => (4 - (size % 4)) % 4;

/**
 * Finds the streams and blocks of an xz file, for a decoder that stops at the first stream's end and refuses a
 * SHA-256 check. The layout is that of https://tukaani.org/xz/xz-file-format.txt.
 */
export class XzBlocks {
  private readonly iterator: AsyncIterator<Uint8Array>;
  private held: Uint8Array = new Uint8Array();

  constructor(compressed: Chunks) {
    this.iterator = compressed[Symbol.asyncIterator]();
  }

  /** Passes over the zeros that may stand between streams. */
  async hasStream(): Promise<boolean> {
    while (await this.fill()) {
      const start = this.held.findIndex((byte) => byte !== 0);
      this.held = this.held.subarray(start < 0 ? this.held.length : start);
      if (start >= 0) return true;
    }
    return false;
  }

  /** One stream, up to the first byte of its index, and without any check that the decoder cannot verify. */
  async *stream(): Chunks {
    const header = await this.take(HEADER_SIZE);
    const check = header[7] ?? 0;
    const checkSize = check === 0 ? 0 : 4 << Math.floor(((check & 15) - 1) / 3);
    const isVerified = VERIFIED.has(checkSize);
    yield isVerified ? header : HEADER_WITHOUT_CHECK;
    for (let words = await this.byte(); words !== 0; words = await this.byte()) {
      yield concatBytes([Uint8Array.of(words), await this.take(words * 4 + 3)]);
      yield* this.blockData();
      const sum = await this.take(checkSize);
      if (isVerified && checkSize > 0) yield sum;
    }
    // The decoder takes this byte only when it has handed over all the output.
    yield Uint8Array.of(0);
    await this.skipIndex();
  }

  /** LZMA2 chunks, each of which states its size. */
  private async *blockData(): Chunks {
    let size = 1;
    for (let control = await this.byte(); control !== 0; control = await this.byte()) {
      const fields = await this.take(control >= 0xc0 ? 5 : control >= 0x80 ? 4 : 2);
      const length = new DataView(fields.buffer).getUint16(control >= 0x80 ? 2 : 0) + 1;
      yield Uint8Array.of(control, ...fields);
      yield* this.pass(length);
      size += 1 + fields.length + length;
    }
    yield Uint8Array.of(0, ...(await this.take(paddingAfter(size))));
  }

  private async skipIndex(): Promise<void> {
    let size = 1;
    const number = async (): Promise<number> => {
      let value = 0;
      for (let scale = 1, byte = 0x80; byte >= 0x80; scale *= 0x80, size++) {
        byte = await this.byte();
        value += (byte & 0x7f) * scale;
      }
      return value;
    };
    for (let left = 2 * (await number()); left > 0; left--) await number();
    await this.take(paddingAfter(size) + 4 + FOOTER_SIZE);
  }

  private async fill(): Promise<boolean> {
    while (this.held.length === 0) {
      const { done, value } = await this.iterator.next();
      if (done) return false;
      this.held = value;
    }
    return true;
  }

  private async *pass(size: number): Chunks {
    for (let left = size; left > 0; ) {
      if (!(await this.fill())) throw new Error("cut short");
      const part = this.held.subarray(0, left);
      this.held = this.held.subarray(part.length);
      left -= part.length;
      yield part;
    }
  }

  private async take(size: number): Promise<Uint8Array> {
    const parts: Uint8Array[] = [];
    for await (const part of this.pass(size)) parts.push(part);
    return concatBytes(parts);
  }

  private async byte(): Promise<number> {
    return (await this.take(1))[0] ?? 0;
  }
}
