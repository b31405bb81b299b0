import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Context, Provenance } from "../../input/observation.js";
import type { Reading } from "../../input/reading.js";
import type { Source } from "../../input/source.js";
import { KEY_FOLDERS } from "../../input/terminal/records.js";
import { type Data, isData } from "../../salt/values.js";
import { codeOf, UserError } from "../errors.js";
import { type MasterStores, namesIn, storesUnder } from "./master-config.js";

type Subject<T = Context> = T extends Context ? Omit<T, "kind" | "provenance"> : never;

const CLOSED =
  "The master's keys or cache could not be read, so they confirm nothing; root and the master's user may read them.";

/** Reads, and never writes, a master's keys and minion data cache. */
export class MasterRecords {
  /** Says which store confirms nothing, and why. */
  readonly notes: string[];
  private readonly sources = new Map<string, Source>();
  private readonly stores: MasterStores;

  constructor(
    root: string,
    private readonly reading: Reading,
    /** The options of the master on this host, whose records are read unasked. Nothing about them is then an error. */
    private readonly local?: Data,
  ) {
    this.stores = storesUnder(root, local);
    const faults = Object.entries(this.stores).flatMap(([name, store]) =>
      "unreadable" in store ? [[name, store.unreadable]] : [],
    );
    if (!local && faults.length === 2 && !existsSync(join(root, "etc/salt")))
      throw new UserError(
        `--master-root ${root}: neither etc/salt/pki/master nor var/cache/salt/master is there; on the master itself, give --master-root /`,
      );
    this.notes = faults.map(([name, why]) => `Nothing was confirmed from the master's ${name}: ${why}.`);
  }

  /** Reads the records of these minions afresh. A cache file holds pillar, so no other is opened. */
  async read(suspects: Set<string>): Promise<void> {
    try {
      await this.readStores(suspects);
    } catch (error) {
      if (!this.local || !(error instanceof UserError || codeOf(error) !== undefined)) throw error;
      if (!this.notes.includes(CLOSED)) this.notes.push(CLOSED);
    }
  }

  private async readStores(suspects: Set<string>): Promise<void> {
    const { keys, cache } = this.stores;
    const accepted = "folder" in keys ? this.readKeys(keys.folder, suspects) : undefined;
    // 3008 keeps grains in a bank of their own, and abandons the older folders where they are.
    const bank = "folder" in cache && ["grains", "minions"].find((name) => namesIn(join(cache.folder, name)));
    if (!bank) return;
    const { unpack } = await import("../../input/job-cache.js");
    // Only names that the master itself holds are joined to a path.
    const names = accepted ?? [...suspects].filter((id) => /^\w[\w.@-]*$/.test(id));
    for (const minion of names.filter((id) => suspects.has(id))) {
      const file = join(cache.folder, bank, bank === "grains" ? `${minion}.p` : join(minion, "data.p"));
      const stored = existsSync(file) ? unpack(readFileSync(file)) : {};
      const grains = isData(stored) && bank === "minions" ? (stored.grains ?? {}) : stored;
      if (isData(grains)) this.emit(file, { about: "cache", minion, holdsData: Object.keys(grains).length > 0 });
    }
  }

  /** Gives the accepted ones. */
  private readKeys(root: string, suspects: Set<string>): string[] | undefined {
    const accepted = namesIn(join(root, "minions"));
    this.emit(root, { about: "fresh-records" });
    for (const [folder, state] of KEY_FOLDERS) {
      for (const minion of namesIn(join(root, folder)) ?? []) {
        if (suspects.has(minion)) this.emit(join(root, folder), { about: "key", minion, state });
      }
    }
    if (accepted) this.emit(join(root, "minions"), { about: "all-keys" });
    return accepted;
  }

  private emit(path: string, subject: Subject): void {
    const source = this.sources.get(path) ?? this.reading.addSource(path);
    this.sources.set(path, source);
    const provenance: Provenance = { at: 0, timing: "guess", place: source.firstPlace };
    source.emit("master-records", { kind: "context", provenance, ...subject });
  }
}
