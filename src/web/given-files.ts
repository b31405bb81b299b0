import { groupBy } from "../salt/values.js";
import type { Item } from "./ticket.js";

const itemOf = (file: File): Item => ({ name: file.name, isFolder: false, files: [{ path: "", file }] });

/** The files of a file input. Those of a chosen folder carry their paths. */
export function chosenItems(files: File[]): Item[] {
  if (!files[0]?.webkitRelativePath) return files.map(itemOf);
  return [...groupBy(files, (file) => file.webkitRelativePath.split("/", 1)[0] as string)].map(([name, members]) => ({
    name,
    isFolder: true,
    files: members.map((file) => ({ path: file.webkitRelativePath.slice(name.length + 1), file })),
  }));
}

/** A file or a folder, by either of the two ways in which browsers give one. */
interface Member {
  name: string;
  open(): Promise<File | Member[]>;
}

const byHandle = (handle: FileSystemHandle): Member => ({
  name: handle.name,
  async open() {
    if (handle instanceof FileSystemFileHandle) return handle.getFile();
    const members: Member[] = [];
    for await (const inner of (handle as FileSystemDirectoryHandle).values()) members.push(byHandle(inner));
    return members;
  },
});

const byEntry = (entry: FileSystemEntry): Member => ({
  name: entry.name,
  async open() {
    if (entry.isFile) return new Promise<File>((entry as FileSystemFileEntry).file.bind(entry));
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const members: Member[] = [];
    // A reader gives a folder's entries a hundred at a time.
    for (;;) {
      const entries = await new Promise<FileSystemEntry[]>(reader.readEntries.bind(reader));
      if (entries.length === 0) return members;
      for (const inner of entries) members.push(byEntry(inner));
    }
  },
});

/** What cannot be opened is listed without a file, so that the report can name it. */
async function filesUnder(member: Member, path: string, signal: AbortSignal): Promise<Item["files"]> {
  const content = signal.aborted ? [] : await member.open().catch(() => null);
  if (!Array.isArray(content)) return [{ path, file: content }];
  const visible = content.filter(({ name }) => !name.startsWith("."));
  const found = visible.map((inner) => filesUnder(inner, path ? `${path}/${inner.name}` : inner.name, signal));
  return (await Promise.all(found)).flat();
}

type Transferred = DataTransferItem & { getAsFileSystemHandle?(): Promise<FileSystemHandle | null> };

/** Chromium cannot read entries in a page that is opened from disk, and only Chromium has handles. */
async function folderOf(item: Transferred, entry: FileSystemEntry, signal: AbortSignal): Promise<Item> {
  const handle = await item.getAsFileSystemHandle?.().catch(() => null);
  const files = await filesUnder(handle ? byHandle(handle) : byEntry(entry), "", signal);
  return { name: entry.name, isFolder: true, files };
}

/** Text that is copied from a word processor comes with a picture of itself. */
export const isText = (transfer: DataTransfer): boolean =>
  transfer.getData("text") !== "" && [...transfer.files].every(({ type }) => type.startsWith("image/"));

/** The files and folders of a drop or a paste. The browser empties the transfer as soon as its event is over. */
export function transferredItems({ items }: DataTransfer, signal: AbortSignal): Promise<Item[]> {
  const given = [...items].flatMap((item): Item | Promise<Item> | Item[] => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return folderOf(item, entry, signal);
    return file ? itemOf(file) : [];
  });
  return Promise.all(given);
}
