import { readAttachments } from "../input/attachments.js";
import type { ByteReader } from "../input/byte-reader.js";
import type { Reading, ReadingOptions } from "../input/reading.js";
import { whyUnrecognised } from "../input/unrecognised.js";
import type { Decoder } from "../intake/cursor.js";
import { Damaged, Unreadable } from "../intake/faults.js";
import { openPipe } from "../intake/pipe.js";
import { printable } from "../render/printable.js";
import { codeOf, EXIT, reasonOf, SeenEnough, UnrecognisedInput, UserError } from "./errors.js";
import { endingWithOutput, type Feed, pipeFeed, stdinKind } from "./live/feed.js";
import type { Log } from "./log.js";
import { Progress } from "./progress.js";
import type { Settings } from "./settings.js";
import { attachmentsOf, findPlaces, STDIN_NAME, statsOf } from "./sources/files.js";
import { readJobCache } from "./sources/job-cache.js";
import { stdout } from "./stdout.js";
import { localToUtc } from "./values.js";

const MOST_FAULTS_TOLD = 5;
/** While a smaller file is read, V8's compiler keeps a second core busy, and a thread gains nothing. */
const THREAD_ABOVE = 128 << 20;

/** Most inputs are not packed, and zlib takes a while to load. */
const inflate: Decoder = async function* (input) {
  yield* (await import("./sources/inflate.js")).inflate(input);
};

export interface InputPlan {
  paths: string[];
  /** The input that may never end, if there is one. */
  live: "stdin" | "follow" | "listener" | undefined;
  /** Standard input is a file. */
  isRedirected: boolean;
}

/** It has work to do besides printing. */
const isService = ({ save, metrics }: Settings): boolean => save !== undefined || metrics !== undefined;

/** `wantsLive` is for commands that start the listener themselves when they are given nothing. */
export function planInputs(args: string[], settings: Settings, wantsLive: boolean): InputPlan {
  const paths = args.filter((path) => path !== "-");
  const stdin = stdinKind();
  const isLive = wantsLive || isService(settings);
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

/** The others are still read and reported, and `main` then exits with this status. */
function failFor(unreadable: string[]): void {
  if (unreadable.length > 0) process.exitCode = EXIT.trouble;
}

/** The reading of this run's inputs, once it has begun. */
let current: Reading | undefined;

/** Damage may have hidden an error, so a run that met some never ends with 0. */
export const statusAfterDamage = (status: number): number =>
  status === EXIT.fine && current?.hasDamage ? EXIT.trouble : status;

/** Explains the status on standard error, since not every format names what was left unread. */
export function tellUnreadable({ faults, hasDamage }: Reading): void {
  if (process.exitCode !== EXIT.trouble && !hasDamage) return;
  for (const [file, why] of [...faults].slice(0, MOST_FAULTS_TOLD))
    process.stderr.write(`saltscope: ${printable(`${file}: ${why}`)}\n`);
}

/** Reads every input that has an end, and gives those that may not. */
export async function readFinite(
  plan: InputPlan,
  settings: Settings,
  reading: Reading,
  log: Log,
  afterChunk?: () => Promise<void>,
): Promise<Feed[]> {
  current = reading;
  const { files, jobCaches, pipes, missing } = findPlaces(plan.paths, reading);
  // There is no report on the others to wait for, or it may never come.
  if (missing[0] !== undefined && (plan.live || (missing.length === plan.paths.length && !plan.isRedirected)))
    throw new UserError(`${missing[0]}: ${reading.faults.get(missing[0])}`);
  const feeds = pipes.map((path) => pipeFeed(path, path));
  if (plan.live === "stdin") feeds.push(pipeFeed(STDIN_NAME));
  if (plan.live === "listener") feeds.push((await import("./live/listener.js")).listenerFeed(settings.configDir, log));
  if (settings.follow !== undefined) feeds.push((await import("./live/follow.js")).followFeed(settings.follow, log));
  if (plan.isRedirected) files.push({ name: STDIN_NAME, path: STDIN_NAME, from: 0 });
  const size = (): number => files.reduce((sum, file) => sum + (statsOf(file)?.size ?? 0), 0);
  const progress = new Progress(size);
  const isOneLargeFile = files.length === 1 && size() > THREAD_ABOVE;
  const thread = isOneLargeFile ? (await import("./sources/scan-thread.js")).threadFor(reading.scans) : undefined;
  const options = { inflate, afterChunk };
  failFor(missing);
  try {
    failFor(await readAttachments(attachmentsOf(files, progress, thread), reading, options));
  } catch (error) {
    progress.end();
    if (error instanceof SeenEnough) tellUnreadable(reading);
    throw error;
  } finally {
    void thread?.close();
  }
  progress.end();
  for (const path of jobCaches) await readJobCache(path, reading);
  log.write("debug", "read the files", { files: files.length, events: reading.events });
  // A gate's verdict does not depend on who reads its output.
  return isService(settings) || settings.wait ? feeds : feeds.map(endingWithOutput);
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
  (await import("./engine.js")).keepTheHeapSmall();
  const { bytesOf, framed } = await import("./live/lines.js");
  const recorder =
    settings.save === undefined
      ? undefined
      : new (await import("./live/recorder.js")).FlightRecorder(settings.save, settings.saveSize, log);
  const read = async (feed: Feed, index: number): Promise<void> => {
    const saver = index === feeds.length - 1 ? recorder : undefined;
    let reader: ByteReader | undefined;
    try {
      const opened = await openPipe(feed.name, feed.chunks(signal), inflate);
      if ("open" in opened)
        return failFor(await readAttachments([opened], reading, { inflate, afterChunk: async () => afterChunk() }));
      reader = reading.open(feed.name);
      for await (const batch of framed(opened, saver !== undefined)) {
        if (batch.length === 0) continue;
        if (Array.isArray(batch)) await saver?.save(batch);
        reader.write(bytesOf(batch));
        await afterChunk();
      }
    } catch (error) {
      if (!(error instanceof Unreadable) && codeOf(error) === undefined) throw error;
      reading.giveUp(feed.name, reasonOf(error), error instanceof Damaged);
    } finally {
      await saver?.close();
    }
    reader?.end();
  };
  const readAll = (): Promise<unknown> => Promise.all(feeds.map(read));
  await (isService(settings) ? stdout.serve(log, readAll) : readAll());
}

/** These signals end the reading, so that the report is still printed. A second Ctrl-C or SIGTERM ends the process. */
export function stopOnSignals(): AbortController {
  const stopping = new AbortController();
  const hurry = (): void => {
    stdout.isHurried = true;
    stopping.abort();
  };
  // After Ctrl-C somebody may still be paging through the report. A terminal that closes can send SIGHUP twice.
  process.once("SIGINT", () => stopping.abort());
  process.once("SIGTERM", hurry).on("SIGHUP", hurry);
  return stopping;
}

export function requireRecognised(reading: Reading, { paths }: InputPlan): void {
  const reason = whyUnrecognised(reading, paths.length > 0 ? paths : [reading.sources[0]?.name ?? STDIN_NAME]);
  if (reason !== undefined) throw new UnrecognisedInput(reason);
}
