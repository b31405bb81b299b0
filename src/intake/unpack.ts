import { type Chunks, collect, type Decompressor, inPieces, type Peeked, peek } from "./chunks.js";
import { type Entry, type Seekable, seekableOf } from "./entry.js";
import { damageTo } from "./faults.js";
import { checkDepth, Meter, MOST_HELD, tooLargeToHold } from "./limits.js";
import { archiveOf, type Compression, compressionOf, showsFormat } from "./signatures.js";

/** A compressed piece may grow a thousandfold, so pieces are small. */
const PIECE = 16 * 1024;

const FORMATS: Record<Compression, () => Promise<{ decompress: Decompressor }>> = {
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

  /** `gunzip` is the platform's own, where it has a faster one. */
  constructor(private readonly gunzip?: Decompressor) {}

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
        layer = await peek(this.meter.countUnpacked(this.decompressed(format, packed)), showsFormat);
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

  private async *decompressed(format: Compression, packed: Chunks): Chunks {
    const decompress = (format === "gzip" && this.gunzip) || (await FORMATS[format]()).decompress;
    try {
      yield* decompress(packed);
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
    for await (const member of membersOfZip(counted ?? (await held(chunks))))
      yield { ...member, open: () => meter.countUnpacked(member.open()) };
  }
}

async function held(chunks: Chunks): Promise<Seekable> {
  const parts = await collect(chunks, MOST_HELD);
  if (!parts) throw tooLargeToHold("a zip inside another archive");
  return seekableOf(new Blob(parts));
}
