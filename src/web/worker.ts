import { Analysis } from "../analysis.js";
import { type Chunks, chunksOf, decompressed } from "../input/decompress.js";
import { whyUnrecognised } from "../input/unrecognised.js";
import { packReport } from "../render/page-data.js";
import type { WorkerMessage } from "./messages.js";

const tell = (message: WorkerMessage): void => postMessage(message);

async function analyse(files: File[]): Promise<WorkerMessage> {
  const analysis = new Analysis({ showsProgress: true });
  const total = files.reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  async function* counted(file: File): Chunks {
    for await (const chunk of chunksOf(file.stream())) {
      yield chunk;
      done += chunk.length;
      tell({ kind: "progress", share: done / total });
    }
  }
  for (const file of files) {
    const reader = analysis.reading.open(file.name);
    try {
      for await (const chunk of decompressed(counted(file))) reader.write(chunk);
    } catch (error) {
      reader.source.complain(null, (error as Error).message);
    }
    reader.end();
  }
  const reason = whyUnrecognised(
    analysis.reading,
    files.map(({ name }) => name),
  );
  return reason === undefined ? { kind: "report", data: packReport(analysis.report()) } : { kind: "failure", reason };
}

addEventListener("message", ({ data }: MessageEvent<File[]>) => {
  analyse(data).then(tell, (error: unknown) => tell({ kind: "failure", reason: String(error) }));
});
