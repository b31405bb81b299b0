import { Analysis } from "../analysis.js";
import { readAttachments } from "../input/attachments.js";
import { whyUnrecognised } from "../input/unrecognised.js";
import type { Chunks } from "../intake/chunks.js";
import { type Attachment, attachmentOf } from "../intake/entry.js";
import { Unreadable } from "../intake/faults.js";
import { packReport } from "../render/page-data.js";
import { inflate } from "./inflate.js";
import type { TicketFile, WorkerMessage } from "./messages.js";
import { openSavedReport } from "./saved-report.js";

const PROGRESS_EVERY_MS = 50;
const UNREADABLE = "the browser could not read it; if it has changed or moved, give it again";

const tell = (message: WorkerMessage): void => postMessage(message);

/** The files as attachments that tell the page how far they have been read. */
function attachmentsOf(files: TicketFile[]): Attachment[] {
  const total = files.reduce((sum, { file }) => sum + (file?.size ?? 0), 0);
  let [done, toldAt] = [0, Number.NEGATIVE_INFINITY];
  return files.map(({ name, folder, file }) => {
    const attachment = file && attachmentOf(name, file);
    let furthest = 0;
    async function* open(): Chunks {
      if (!attachment) throw new Unreadable(UNREADABLE);
      let position = 0;
      try {
        for await (const chunk of attachment.open()) {
          position += chunk.length;
          done += Math.max(0, position - furthest);
          furthest = Math.max(furthest, position);
          if (performance.now() - toldAt > PROGRESS_EVERY_MS) {
            toldAt = performance.now();
            tell({ kind: "progress", name, share: done / total });
          }
          yield chunk;
        }
      } catch (cause) {
        throw new Unreadable(UNREADABLE, { cause });
      }
    }
    const path = folder === undefined ? name : name.slice(folder.length + 1);
    return { ...attachment, name, path, folder, modifiedAt: file ? file.lastModified * 1000 : undefined, open };
  });
}

async function analyse(files: TicketFile[]): Promise<WorkerMessage> {
  const saved = await openSavedReport(files);
  if (saved) return saved;
  const analysis = new Analysis({ showsProgress: true, include: ["changes"] });
  await readAttachments(attachmentsOf(files), analysis.reading, { inflate });
  const rejections = whyUnrecognised(analysis.reading, [...new Set(files.map(({ name, folder }) => folder ?? name))]);
  return rejections ? { kind: "failure", rejections } : { kind: "report", data: packReport(analysis.report()) };
}

addEventListener("message", ({ data }: MessageEvent<TicketFile[]>) => {
  analyse(data).then(tell, (error: unknown) => tell({ kind: "failure", reason: String(error) }));
});
