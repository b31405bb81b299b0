import { JOB_FILE, KEY_FILE, KIND_FILE } from "../intake/roles.js";
import type { RecordFile } from "../intake/survey.js";
import { groupBy } from "../salt/values.js";
import { type CachedJob, jobsByKind, type ListedJob, readCachedJobs } from "./job-cache.js";
import type { Provenance } from "./observation.js";
import type { Reading } from "./reading.js";
import { KEY_FOLDERS } from "./terminal/records.js";

const partsOf = (shape: RegExp, { name }: RecordFile): string[] => shape.exec(name.replaceAll("\\", "/")) ?? [];

function jobIn(folder: string, files: RecordFile[], reading: Reading): ListedJob[] {
  const byPath = new Map(files.map((file) => [partsOf(JOB_FILE, file)[2] ?? "", file]));
  const [own, load] = [byPath.get("jid"), byPath.get(".load.p")];
  if (!own) {
    reading.giveUp(folder, "this folder of the job cache lacks its jid file");
    return [];
  }
  const jid = new TextDecoder().decode(own.bytes).trim();
  const paths = [...byPath.keys()].sort();
  const cached: CachedJob = { jid, load, lists: [], returns: new Map() };
  for (const path of paths) {
    const file = byPath.get(path) as RecordFile;
    if (path.endsWith("/return.p")) cached.returns.set(path.slice(0, -"/return.p".length), file);
    else if (path.startsWith(".minions.")) cached.lists.push(file);
  }
  return [{ jid, writtenAt: Math.min(own.modifiedAt, load?.modifiedAt ?? own.modifiedAt), load: () => cached }];
}

function readJobs(files: RecordFile[], reading: Reading): void {
  const isInFolder = (file: RecordFile): boolean => partsOf(JOB_FILE, file).length > 0;
  const byKind = files.filter((file) => !isInFolder(file));
  for (const cache of groupBy(byKind, ({ name }) => name.replaceAll("\\", "/").replace(KIND_FILE, "")).values())
    readCachedJobs(jobsByKind(cache.map((file) => ({ ...file, open: () => file }))), reading);
  const folders = [...groupBy(files.filter(isInFolder), (file) => partsOf(JOB_FILE, file)[1] ?? "")];
  for (const cache of groupBy(folders, ([folder]) => folder.replace(/(?:\/[0-9a-f]{2})?\/\w+$/, "")).values())
    readCachedJobs(
      cache.flatMap(([folder, inside]) => jobIn(folder, inside, reading)),
      reading,
    );
}

function readKeys(files: RecordFile[], reading: Reading): void {
  for (const [folder, keys] of groupBy(files, (file) => partsOf(KEY_FILE, file)[1] ?? "")) {
    const source = reading.addSource(folder);
    const provenance: Provenance = { at: 0, timing: "guess", place: source.firstPlace };
    const state = KEY_FOLDERS.get(folder.slice(folder.lastIndexOf("/") + 1));
    if (!state) continue;
    for (const minion of keys.map((key) => partsOf(KEY_FILE, key)[3] ?? "").sort())
      source.emit("master-records", { kind: "context", about: "key", minion, state, provenance });
    if (state === "accepted") source.emit("master-records", { kind: "context", about: "all-keys", provenance });
  }
}

/** Reads the job caches and keys that were found in bundles. */
export function readRecords(records: RecordFile[], reading: Reading): void {
  const byRole = groupBy(records, ({ role }) => role);
  readJobs(byRole.get("job") ?? [], reading);
  readKeys(byRole.get("key") ?? [], reading);
}
