import { Analysis } from "../analysis.js";
import { readAttachments } from "../input/attachments.js";
import { whyUnrecognised } from "../input/unrecognised.js";
import type { Chunks } from "../intake/chunks.js";
import { type Attachment, attachmentOf } from "../intake/entry.js";
import { packReport } from "../render/page-data.js";
import type { WorkerMessage } from "./messages.js";

const tell = (message: WorkerMessage): void => postMessage(message);

async function analyse(files: File[]): Promise<WorkerMessage> {
  const analysis = new Analysis({ showsProgress: true, include: ["changes"] });
  const total = files.reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  const counted = (file: File): Attachment => {
    const attachment = attachmentOf(file.name, file);
    let furthest = 0;
    async function* open(): Chunks {
      let position = 0;
      for await (const chunk of attachment.open()) {
        yield chunk;
        position += chunk.length;
        done += Math.max(0, position - furthest);
        furthest = Math.max(furthest, position);
        tell({ kind: "progress", share: done / total });
      }
    }
    return { ...attachment, open };
  };
  await readAttachments(files.map(counted), analysis.reading);
  const reason = whyUnrecognised(
    analysis.reading,
    files.map(({ name }) => name),
  );
  return reason === undefined ? { kind: "report", data: packReport(analysis.report()) } : { kind: "failure", reason };
}

addEventListener("message", ({ data }: MessageEvent<File[]>) => {
  analyse(data).then(tell, (error: unknown) => tell({ kind: "failure", reason: String(error) }));
});
