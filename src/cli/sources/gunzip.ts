import type { Chunks } from "../../intake/chunks.js";

/** Unlike a piped stream, this hands over everything that was unpacked before an error. */
export async function* gunzip(compressed: Chunks): Chunks {
  const stream = (await import("node:zlib")).createGunzip({ chunkSize: 1 << 18 });
  const ready: Uint8Array[] = [];
  let failure: Error | undefined;
  let wake = (): void => {};
  stream.on("data", (chunk: Uint8Array) => ready.push(chunk));
  stream.on("error", (error) => {
    failure = error;
  });
  stream.on("close", () => wake());
  const step = (start: (done: () => void) => void): Promise<void> =>
    new Promise((resolve) => {
      wake = resolve;
      if (stream.closed) resolve();
      else start(resolve);
    });
  for await (const chunk of compressed) {
    await step((done) => stream.write(chunk, () => done()));
    yield* ready.splice(0);
    if (stream.destroyed) break;
  }
  await step(() => stream.end());
  yield* ready.splice(0);
  if (failure) throw failure;
}
