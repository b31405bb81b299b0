import { fstatSync } from "node:fs";
import { DamagedArchive, decompressed } from "../input/decompress.js";
import type { Reading, ReadingOptions } from "../input/reading.js";
import { whyUnrecognised } from "../input/unrecognised.js";
import { codeOf, reasonOf, UnrecognisedInput, UserError } from "./errors.js";
import { type Feed, pipeFeed, stdinKind } from "./live/feed.js";
import type { Log } from "./log.js";
import type { Settings } from "./settings.js";
import { findPlaces, readFiles, STDIN_NAME } from "./sources/files.js";
import { gunzip } from "./sources/gunzip.js";
import { readJobCache } from "./sources/job-cache.js";
import { localToUtc } from "./values.js";

export interface InputPlan {
  paths: string[];
  /** The input that may never end, if there is one. */
  live: "stdin" | "follow" | "listener" | undefined;
  /** Standard input is a file. */
  isRedirected: boolean;
}

/** `wantsLive` is for commands that start the listener themselves when they are given nothing. */
export function planInputs(args: string[], settings: Settings, wantsLive: boolean): InputPlan {
  const paths = args.filter((path) => path !== "-");
  const stdin = stdinKind();
  const isLive = wantsLive || settings.save !== undefined || settings.metrics !== undefined;
  const usesStdin = args.includes("-") || (args.length === 0 && stdin !== "nothing" && settings.follow === undefined);
  const isRedirected = usesStdin && stdin === "file" && settings.save === undefined;
  const live =
    settings.follow !== undefined
      ? "follow"
      : usesStdin && !isRedirected
        ? "stdin"
        : args.length === 0 && !usesStdin && isLive
          ? "listener"
          : undefined;
  if (!live && settings.save !== undefined)
    throw new UserError("--save records a live input: pipe the events in, or use --follow");
  return { paths, live, isRedirected };
}

export function readingOptions({ tz }: Settings): ReadingOptions {
  return {
    adoptBytes: (bytes) => (Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)),
    localToUtc: tz === undefined ? undefined : localToUtc(tz),
  };
}

/** Reads every input that has an end, and gives those that may not. */
export async function readFinite(
  plan: InputPlan,
  settings: Settings,
  reading: Reading,
  log: Log,
  afterChunk?: () => Promise<void>,
): Promise<Feed[]> {
  const { files, jobCaches, pipes } = findPlaces(plan.paths, reading);
  const feeds = pipes.map((path) => pipeFeed(path, path));
  if (plan.live === "stdin") feeds.push(pipeFeed(STDIN_NAME));
  if (plan.live === "listener") feeds.push((await import("./live/listener.js")).listenerFeed(settings.configDir, log));
  if (settings.follow !== undefined) feeds.push((await import("./live/follow.js")).followFeed(settings.follow, log));
  if (plan.isRedirected) files.push({ name: STDIN_NAME, from: 0, size: fstatSync(0).size });
  await readFiles(files, reading, afterChunk);
  for (const path of jobCaches) await readJobCache(path, reading);
  log.write("debug", "read the files", { files: files.length, events: reading.events });
  return feeds;
}

/** Reads live inputs until they end or the signal is raised. The last is the one that `--save` records. */
export async function readFeeds(
  feeds: Feed[],
  settings: Settings,
  reading: Reading,
  log: Log,
  signal: AbortSignal,
  afterChunk: () => void | Promise<void>,
): Promise<void> {
  const { bytesOf, framed } = await import("./live/lines.js");
  const recorder =
    settings.save === undefined
      ? undefined
      : new (await import("./live/recorder.js")).FlightRecorder(settings.save, settings.saveSize, log);
  const read = async (feed: Feed, index: number): Promise<void> => {
    const reader = reading.open(feed.name);
    const saver = index === feeds.length - 1 ? recorder : undefined;
    try {
      for await (const batch of framed(decompressed(feed.chunks(signal), gunzip), saver !== undefined)) {
        if (batch.length === 0) continue;
        if (Array.isArray(batch)) await saver?.save(batch);
        reader.write(bytesOf(batch));
        await afterChunk();
      }
    } catch (error) {
      if (!(error instanceof DamagedArchive) && codeOf(error) === undefined) throw error;
      reader.source.complain(null, reasonOf(error));
    } finally {
      await saver?.close();
    }
    reader.end();
  };
  await Promise.all(feeds.map(read));
}

/** Ctrl-C and SIGTERM end the reading, so that the report is still printed. A second one ends the process. */
export function stopOnSignals(): AbortController {
  const stopping = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stopping.abort());
  return stopping;
}

export function requireRecognised(reading: Reading, { paths }: InputPlan): void {
  const reason = whyUnrecognised(reading, paths.length > 0 ? paths : [reading.sources[0]?.name ?? STDIN_NAME]);
  if (reason !== undefined) throw new UnrecognisedInput(reason);
}
