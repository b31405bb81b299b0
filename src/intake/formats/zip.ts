import { configure, type FileEntry, Reader, ZipReader } from "@zip.js/zip.js/lib/zip-core-native.js";
import { type Chunks, chunksOf } from "../chunks.js";
import type { Entry, Seekable } from "../entry.js";
import { damageTo, Unreadable } from "../faults.js";
import { membersOfCutZip } from "./zip-salvage.js";

/** Stored, deflate and deflate64. */
const INFLATED = new Set([0, 8, 9]);
/** bzip2, zstd and xz, which are then known by their content as any file is. */
const PASSED_ON = new Set([12, 93, 95]);

// Members are read side by side and inside one another, so none may wait for another to end.
configure({ maxWorkers: Number.MAX_SAFE_INTEGER, chunkSize: 64 * 1024 });

class SeekableReader extends Reader<Seekable> {
  constructor(private readonly file: Seekable) {
    super(file);
    this.size = file.size;
  }

  override readUint8Array(offset: number, length: number): Promise<Uint8Array> {
    return this.file.readAt(offset, Math.max(0, Math.min(length, this.file.size - offset)));
  }
}

async function* contentOf(entry: FileEntry): Chunks {
  const { encrypted, compressionMethod } = entry;
  if (encrypted) throw new Unreadable("it is encrypted");
  const passThrough = PASSED_ON.has(compressionMethod);
  if (!passThrough && !INFLATED.has(compressionMethod))
    throw new Unreadable(`it is packed by zip's method ${compressionMethod}, which cannot be read`);
  let fail = (_: unknown): void => {};
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
    start(controller) {
      fail = (error) => controller.error(error);
    },
  });
  const written = entry.getData(writable, { passThrough, checkSignature: !passThrough });
  written.catch(fail);
  try {
    yield* chunksOf(readable);
    await written;
  } catch (error) {
    throw damageTo("zip", error);
  }
}

export async function* membersOfZip(file: Seekable): AsyncIterable<Entry> {
  // A name is only ever shown, so none is unsafe.
  const zip = new ZipReader(new SeekableReader(file), { useWebWorkers: false, filenameValidation: "tolerant" });
  let hasMembers = false;
  try {
    for await (const entry of zip.getEntriesGenerator()) {
      hasMembers = true;
      if (entry.directory) continue;
      yield { path: entry.filename, modifiedAt: entry.lastModDate.getTime() * 1000, open: () => contentOf(entry) };
    }
  } catch (error) {
    if (!hasMembers) yield* membersOfCutZip(file);
    throw damageTo("zip", error);
  }
}
