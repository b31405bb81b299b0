import {
  configure,
  type FileEntry,
  type Entry as Listed,
  Reader,
  WARNING_PREPENDED_DATA,
  WARNING_TRAILING_CENTRAL_DIRECTORY_DATA,
  ZipReader,
} from "@zip.js/zip.js/lib/zip-core-native.js";
import { type Chunks, chunksOf, inPieces, PIECE } from "../chunks.js";
import { Cursor, type Decoder } from "../cursor.js";
import type { Entry, Seekable } from "../entry.js";
import { Damaged, damageTo } from "../faults.js";
import { MOST_MEMBERS } from "../limits.js";
import { verified } from "./crc.js";
import { bytesOfMember, type Packed, salvagedMembers } from "./zip-salvage.js";

const METHOD = { stored: 0, deflate: 8, deflate64: 9 };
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

/** The library's streams cost a millisecond for each member, so they serve only where its decoder is needed. */
async function* unpacked(entry: FileEntry): Chunks {
  let fail = (_: unknown): void => {};
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
    start(controller) {
      fail = (error) => controller.error(error);
    },
  });
  const written = entry.getData(writable);
  written.catch(fail);
  yield* chunksOf(readable);
  await written;
}

function packedOf(file: Seekable, entry: FileEntry): Packed {
  // Windows packs large files with deflate64, which only the library knows.
  const isUnpackedByLibrary = entry.compressionMethod === METHOD.deflate64;
  return {
    path: entry.filename,
    modifiedAt: entry.lastModDate.getTime() * 1000,
    method: isUnpackedByLibrary ? METHOD.stored : entry.compressionMethod,
    isEncrypted: entry.encrypted,
    stated: { sum: entry.signature ?? 0, size: entry.uncompressedSize },
    bytes: () =>
      isUnpackedByLibrary ? inPieces(unpacked(entry), PIECE) : bytesOfMember(file, entry.offset, entry.compressedSize),
  };
}

async function* contentOf({ method, isEncrypted, stated, bytes }: Packed, inflate: Decoder): Chunks {
  if (isEncrypted) throw new Damaged("it is encrypted");
  if (method !== METHOD.stored && method !== METHOD.deflate && !PASSED_ON.has(method))
    throw new Damaged(`it is packed by zip's method ${method}, which cannot be read`);
  const packed = bytes();
  const chunks = method === METHOD.deflate ? inflate(new Cursor(packed)) : packed;
  try {
    yield* stated && !PASSED_ON.has(method) ? verified(chunks, async () => stated) : chunks;
  } catch (error) {
    throw damageTo("zip", error);
  }
}

/** The list at the zip's end. Nothing if it is broken, or leaves part of the file out, as when two zips were joined. */
async function listOf(file: Seekable): Promise<Listed[] | undefined> {
  // A name is only ever shown, so none is unsafe.
  const zip = new ZipReader(new SeekableReader(file), {
    useWebWorkers: false,
    filenameValidation: "tolerant",
    extractAppendedData: true,
  });
  const entries: Listed[] = [];
  try {
    for await (const entry of zip.getEntriesGenerator()) if (entries.push(entry) > MOST_MEMBERS) break;
  } catch {
    return undefined;
  }
  const isPartial = zip.warnings?.some(({ reason }) =>
    [WARNING_PREPENDED_DATA, WARNING_TRAILING_CENTRAL_DIRECTORY_DATA].some((warning) => warning === reason),
  );
  return isPartial || zip.appendedData?.some((byte) => byte !== 0) ? undefined : entries;
}

export async function* membersOfZip(file: Seekable, inflate: Decoder): AsyncIterable<Entry> {
  const list = await listOf(file);
  const files = list?.filter((entry) => !entry.directory || entry.uncompressedSize > 0) as FileEntry[] | undefined;
  for await (const member of files?.map((entry) => packedOf(file, entry)) ?? salvagedMembers(file))
    if (!member.path.endsWith("/"))
      yield { path: member.path, modifiedAt: member.modifiedAt, open: () => contentOf(member, inflate) };
  if (!list) throw damageTo("zip");
}
