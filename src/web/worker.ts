import { Analysis } from "../analysis.js";
import { readAttachments } from "../input/attachments.js";
import { whyUnrecognised } from "../input/unrecognised.js";
import type { Chunks } from "../intake/chunks.js";
import { type Attachment, attachmentOf, type Seekable } from "../intake/entry.js";
import { Unreadable } from "../intake/faults.js";
import { LARGEST_TREE_FILE } from "../intake/trees.js";
import { packReport } from "../render/page-data.js";
import { inflate } from "./inflate.js";
import type { TicketFile, WorkerMessage } from "./messages.js";
import { ProgressMeter } from "./progress.js";
import { openSavedReport } from "./saved-report.js";

const UNREADABLE = "the browser could not read it; if it has changed or moved, give it again";

const tell = (message: WorkerMessage): void => postMessage(message);

declare const FileReaderSync: new () => { readAsText(file: Blob): string };

/** A file of a tree that has moved since it was dropped gives no place, and costs nothing else. */
function textOf(file: TicketFile["file"]): string {
  try {
    return file && file.size <= LARGEST_TREE_FILE ? new FileReaderSync().readAsText(file) : "";
  } catch {
    return "";
  }
}

/** The files as attachments that tell the meter of every byte that is fetched. */
function attachmentsOf(files: TicketFile[], meter: ProgressMeter): Attachment[] {
  return files.map(({ name, folder, file }) => {
    const plain = file && attachmentOf(name, file);
    async function* open(): Chunks {
      if (!plain) throw new Unreadable(UNREADABLE);
      try {
        for await (const chunk of plain.open()) {
          meter.fetched(attachment, chunk.length);
          yield chunk;
        }
      } catch (cause) {
        throw new Unreadable(UNREADABLE, { cause });
      }
    }
    const whole = plain?.seekable;
    const seekable: Seekable | undefined = whole && {
      size: whole.size,
      readAt(offset, length) {
        meter.fetched(attachment, length);
        return whole.readAt(offset, length);
      },
    };
    const path = folder === undefined ? name : name.slice(folder.length + 1);
    const modifiedAt = file ? file.lastModified * 1000 : undefined;
    const attachment: Attachment = { name, path, folder, modifiedAt, open, seekable, readText: () => textOf(file) };
    return attachment;
  });
}

async function analyse(files: TicketFile[]): Promise<WorkerMessage> {
  const saved = await openSavedReport(files);
  if (saved) return saved;
  const analysis = new Analysis({ showsProgress: true, include: ["changes", "reactors"] });
  const totalSize = files.reduce((sum, { file }) => sum + (file?.size ?? 0), 0);
  const meter = new ProgressMeter(totalSize, tell);
  await readAttachments(attachmentsOf(files, meter), analysis.reading, { inflate, watcher: meter });
  const rejections = whyUnrecognised(analysis.reading, [...new Set(files.map(({ name, folder }) => folder ?? name))]);
  if (rejections) return { kind: "failure", rejections };
  const report = analysis.report();
  return { kind: "report", data: packReport(report), excerpts: analysis.excerpts(report) };
}

addEventListener("message", ({ data }: MessageEvent<TicketFile[]>) => {
  analyse(data).then(tell, (error: unknown) => tell({ kind: "failure", reason: String(error) }));
});
