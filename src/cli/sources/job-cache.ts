import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { CachedFile, CachedJob, ListedJob } from "../../input/job-cache.js";
import type { Reading } from "../../input/reading.js";
import { codeOf, reasonOf } from "../errors.js";

/** A file that was copied has changed since it was written, as far as the file system is concerned. */
const SAME_MOMENT_MS = 1000;

const foldersIn = (path: string): string[] =>
  readdirSync(path, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name);

const isJobFolder = (path: string): boolean => existsSync(join(path, "jid")) && statSync(join(path, "jid")).isFile();

function jobFoldersIn(path: string): string[] {
  if (isJobFolder(path)) return [path];
  const buckets = foldersIn(path).filter((name) => /^[0-9a-f]{2}$/.test(name));
  return buckets
    .flatMap((bucket) => foldersIn(join(path, bucket)).map((name) => join(path, bucket, name)))
    .filter(isJobFolder);
}

/** The job cache, if this folder is one, one job of one, or the master's cache folder around one. */
export function findJobCache(path: string): string | undefined {
  const inner = join(path, "jobs");
  return [path, ...(statSync(inner, { throwIfNoEntry: false })?.isDirectory() ? [inner] : [])].find(
    (each) => jobFoldersIn(each).length > 0,
  );
}

function readFile(path: string): CachedFile {
  return { bytes: readFileSync(path), modifiedAt: Math.round(statSync(path).mtimeMs * 1000) };
}

function readFolder(folder: string, jid: string): CachedJob {
  const names = readdirSync(folder);
  const minions = names.filter((name) => existsSync(join(folder, name, "return.p")));
  return {
    jid,
    load: names.includes(".load.p") ? readFile(join(folder, ".load.p")) : undefined,
    lists: names.filter((name) => /^\.minions\..*p$/.test(name)).map((name) => readFile(join(folder, name))),
    returns: new Map(minions.map((minion) => [minion, readFile(join(folder, minion, "return.p"))])),
  };
}

interface JobFolder {
  folder: string;
  jid: string;
  writtenAt: number;
  isOriginal: boolean;
}

function describe(folder: string, reading: Reading): JobFolder[] {
  try {
    const [own, load] = [statSync(join(folder, "jid")), statSync(join(folder, ".load.p"), { throwIfNoEntry: false })];
    const { mtimeMs, ctimeMs } = load && load.mtimeMs < own.mtimeMs ? load : own;
    const jid = readFileSync(join(folder, "jid"), "utf8").trim();
    return [{ folder, jid, writtenAt: mtimeMs * 1000, isOriginal: Math.abs(ctimeMs - mtimeMs) < SAME_MOMENT_MS }];
  } catch (error) {
    // The master clears old jobs away while we read.
    if (codeOf(error) !== "ENOENT") reading.addSource(folder).complain(null, reasonOf(error));
    return [];
  }
}

export async function readJobCache(path: string, reading: Reading): Promise<void> {
  const { readCachedJobs } = await import("../../input/job-cache.js");
  const readAt = Date.now() * 1000;
  const folders = jobFoldersIn(path).flatMap((folder) => describe(folder, reading));
  const jobs = folders.map(
    ({ folder, jid, writtenAt }): ListedJob => ({
      jid,
      writtenAt,
      load(source) {
        try {
          return readFolder(folder, jid);
        } catch (error) {
          if (codeOf(error) !== "ENOENT") source.complain(null, `${folder}: ${reasonOf(error)}`);
          return undefined;
        }
      },
    }),
  );
  readCachedJobs(jobs, reading, folders.every(({ isOriginal }) => isOriginal) ? readAt : undefined);
}
