import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Context, Sighting } from "../../input/observation.js";
import type { Reading } from "../../input/reading.js";
import type { Source } from "../../input/source.js";
import { KEY_FOLDERS } from "../../input/terminal/records.js";
import { isData } from "../../salt/values.js";
import { codeOf, reasonOf, UserError } from "../errors.js";

type Subject<T = Context> = T extends Context ? Omit<T, "kind" | "sighting"> : never;

const KEYS = "etc/salt/pki/master";
const CACHE = "var/cache/salt/master";
export const jobCacheUnder = (root: string): string => join(root, CACHE, "jobs");

function namesIn(folder: string): string[] | undefined {
  try {
    return readdirSync(folder).filter((name) => !name.startsWith("."));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw new UserError(`${folder}: ${reasonOf(error)}; --master-root needs the rights of the master's user`);
  }
}

/** With another store, or none, the folders on disk say nothing about the cache. */
function usesLocalCache(root: string): boolean {
  const extra = (namesIn(join(root, "etc/salt/master.d")) ?? [])
    .filter((name) => name.endsWith(".conf"))
    .map((name) => `master.d/${name}`);
  const configs = ["master", ...extra].map((name) => join(root, "etc/salt", name)).filter((path) => existsSync(path));
  return !configs.some((path) =>
    /^(?:cache: *(?!["']?localfs\b)\S|minion_data_cache: *false)/im.test(readFileSync(path, "utf8")),
  );
}

/** Reads, and never writes, a master's keys and minion data cache. */
export class MasterRecords {
  private readonly sources = new Map<string, Source>();

  constructor(
    private readonly root: string,
    private readonly reading: Reading,
  ) {
    if (!namesIn(join(root, KEYS, "minions")) && !namesIn(join(root, CACHE)))
      throw new UserError(`--master-root ${root}: neither ${KEYS} nor ${CACHE} is there`);
  }

  /** Reads the records of these minions afresh. A cache file holds pillar, so no other is opened. */
  async read(suspects: Set<string>): Promise<void> {
    const { root } = this;
    const accepted = namesIn(join(root, KEYS, "minions"));
    this.emit(join(root, KEYS), { about: "fresh-records" });
    for (const [folder, state] of KEY_FOLDERS) {
      for (const minion of namesIn(join(root, KEYS, folder)) ?? []) {
        if (suspects.has(minion)) this.emit(join(root, KEYS, folder), { about: "key", minion, state });
      }
    }
    if (accepted) this.emit(join(root, KEYS, "minions"), { about: "all-keys" });
    // 3008 keeps grains in a bank of their own, and abandons the older folders where they are.
    const bank = ["grains", "minions"].find((name) => namesIn(join(root, CACHE, name)));
    if (!bank || !usesLocalCache(root)) return;
    const { unpack } = await import("../../input/job-cache.js");
    // Only names that the master itself holds are joined to a path.
    for (const minion of (accepted ?? [...suspects].filter((id) => /^\w[\w.@-]*$/.test(id))).filter((id) =>
      suspects.has(id),
    )) {
      const file = join(root, CACHE, bank, bank === "grains" ? `${minion}.p` : join(minion, "data.p"));
      const stored = existsSync(file) ? unpack(readFileSync(file)) : {};
      const grains = isData(stored) && bank === "minions" ? (stored.grains ?? {}) : stored;
      if (isData(grains)) this.emit(file, { about: "cache", minion, holdsData: Object.keys(grains).length > 0 });
    }
  }

  private emit(path: string, subject: Subject): void {
    const source = this.sources.get(path) ?? this.reading.addSource(path);
    this.sources.set(path, source);
    const sighting: Sighting = { at: 0, timing: "guess", place: source.firstPlace };
    source.emit("master-records", { kind: "context", sighting, ...subject });
  }
}
