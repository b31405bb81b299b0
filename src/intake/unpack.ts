import { type Chunks, collect, inPieces, type Peeked, PIECE, peek } from "./chunks.js";
import { Cursor, type Decoder } from "./cursor.js";
import { type Entry, type Seekable, seekableOf } from "./entry.js";
import { Damaged, damageTo, PastLimit } from "./faults.js";
import { BZIP2_ALLOWANCE, checkDepth, Meter, MOST_HELD, tooLargeToHold } from "./limits.js";
import { archiveOf, type Compression, compressionOf, MAGIC_SIZE, showsFormat } from "./signatures.js";

const FORMATS: Record<Compression, () => Promise<{ decode(input: Cursor, inflate: Decoder): Chunks }>> = {
  gzip: () => import("./formats/gzip.js"),
  xz: () => import("./formats/xz.js"),
  zstd: () => import("./formats/zstd.js"),
  bzip2: () => import("./formats/bzip2.js"),
};

/** An entry without its layers of compression. `depth` counts those, and the archives around it. */
export interface Content extends Peeked {
  depth: number;
  /** Present for an archive. What is no file, such as a link, has an empty path. */
  members?: AsyncIterable<Entry>;
}

/** One pass through one attachment. Formats are known by their content, and their code is loaded when it is needed. */
export class Unpacker {
  readonly meter = new Meter();

  /** `inflate` is the platform's decoder of raw deflate. */
  constructor(readonly inflate: Decoder) {}

  async open(entry: Entry, outerDepth = 0): Promise<Content> {
    let depth = outerDepth;
    let layer = await peek(entry.open(), showsFormat);
    const layers = [layer];
    const close = async (): Promise<void> => {
      for (const each of layers.toReversed()) await each.close().catch(() => {});
    };
    try {
      for (let format = compressionOf(layer.head); format; format = compressionOf(layer.head)) {
        const pieces = inPieces(layer.chunks, PIECE);
        const packed = depth === 0 ? this.meter.countPacked(pieces) : pieces;
        checkDepth(++depth);
        const allowance = format === "bzip2" ? BZIP2_ALLOWANCE : undefined;
        layer = await peek(this.meter.countUnpacked(this.decompressed(format, packed), allowance), showsFormat);
        layers.push(layer);
      }
      const archive = archiveOf(layer.head);
      if (!archive) return { ...layer, close, depth };
      checkDepth(depth + 1);
      const members =
        archive === "tar"
          ? this.tarMembers(layer.chunks, depth)
          : this.zipMembers(layer.chunks, depth === 0 ? entry.seekable : undefined);
      return { ...layer, close, depth: depth + 1, members };
    } catch (error) {
      await close();
      throw error;
    }
  }

  /** A file may hold several streams, with zeros between and after them. */
  private async *decompressed(format: Compression, packed: Chunks): Chunks {
    const { decode } = await FORMATS[format]();
    const input = new Cursor(packed);
    try {
      do {
        if (compressionOf(await input.peek(MAGIC_SIZE)) !== format)
          throw new Damaged(
            `the ${format} data is followed by damaged or foreign bytes; what came before them was read`,
          );
        yield* decode(input, this.inflate);
      } while (await input.seek((byte) => byte !== 0));
    } catch (error) {
      throw damageTo(format, error);
    }
  }

  private async *tarMembers(chunks: Chunks, depth: number): AsyncIterable<Entry> {
    const { membersOfTar } = await import("./formats/tar.js");
    yield* membersOfTar(depth === 0 ? this.meter.countPacked(chunks) : chunks);
  }

  private async *zipMembers(chunks: Chunks, file: Seekable | undefined): AsyncIterable<Entry> {
    const { membersOfZip } = await import("./formats/zip.js");
    const { meter } = this;
    let credit = file?.size ?? 0;
    const counted = file && {
      size: file.size,
      readAt: (offset: number, length: number) => {
        // Members may overlap, and the same bytes must not earn room twice.
        meter.packed += Math.min(length, credit);
        credit = Math.max(0, credit - length);
        return file.readAt(offset, length);
      },
    };
    const { seekable, failure } = counted ? { seekable: counted, failure: undefined } : await held(chunks);
    for await (const member of membersOfZip(seekable, this.inflate))
      yield { ...member, open: () => meter.countUnpacked(member.open()) };
    if (failure) throw failure;
  }
}

/** Holds as much of a zip as its container gives, and the error that ended it. */
async function held(chunks: Chunks): Promise<{ seekable: Seekable; failure: unknown }> {
  let failure: unknown;
  async function* untilDamage(): Chunks {
    try {
      yield* chunks;
    } catch (error) {
      if (error instanceof PastLimit) throw error;
      failure = error;
    }
  }
  const parts = await collect(untilDamage(), MOST_HELD);
  if (!parts) throw tooLargeToHold("a zip inside another archive");
  return { seekable: seekableOf(new Blob(parts)), failure };
}
