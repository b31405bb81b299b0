import { type DecoderOptions, decode } from "@msgpack/msgpack";
import { KIND_FILE } from "../intake/roles.js";
import { functionName } from "../salt/functions.js";
import { HOUR, jidTime, MINUTE, SECOND } from "../salt/time.js";
import { clip, compareText, type Data, groupBy, isData, namesOf, textOf } from "../salt/values.js";
import type { Provenance, ReportedJob, ReportedResult } from "./observation.js";
import type { Reading } from "./reading.js";
import type { Source } from "./source.js";

export interface CachedFile {
  bytes: Uint8Array;
  modifiedAt: number;
}

/** The files of one job in `/var/cache/salt/master/jobs`. */
export interface CachedJob {
  jid: string;
  /** `salt_cache` files its jobs by kind, where the default job cache has a folder for each. */
  isByKind?: boolean;
  load: CachedFile | undefined;
  /** The master's list, and one for each syndic. */
  lists: CachedFile[];
  returns: Map<string, CachedFile>;
}

/** The decoder refuses the key `__proto__`, so it is given a stand-in that no valid UTF-8 can spell. */
const [PROTO, STAND_IN] = ["__proto__", "\ud800"];
const safeKey = (key: unknown): string => {
  const text = String(withText(key, 0));
  return text === PROTO ? STAND_IN : text;
};
const DECODING: DecoderOptions = {
  mapKeyConverter: safeKey,
  keyDecoder: {
    canBeCached: (length) => length === PROTO.length,
    decode: (bytes, from, length) => safeKey(bytes.subarray(from, from + length)),
  },
};

/** Python 2 packed text as bytes. */
function withText(value: unknown, depth: number): unknown {
  if (value instanceof Uint8Array) return new TextDecoder().decode(value);
  if (depth > 100) return undefined;
  if (Array.isArray(value)) return value.map((item) => withText(item, depth + 1));
  return isData(value)
    ? Object.fromEntries(
        Object.entries(value).map(([key, item]) => [key === STAND_IN ? PROTO : key, withText(item, depth + 1)]),
      )
    : value;
}

/** Reads one of Salt's `.p` files; nothing if it is damaged. */
export function unpack(bytes: Uint8Array): unknown {
  try {
    return withText(decode(bytes, DECODING), 0);
  } catch {
    return undefined;
  }
}

const ZONE_STEP = 15 * MINUTE;

/**
 * How far the files' times lie from those in their jids, which is by a zone or not at all.
 * Nothing for a copy that lost its times. `.load.p` is written at the publish, and `jid` again at each return.
 */
function zoneOfCache(jobs: { jid: string; writtenAt: number }[]): number | undefined {
  const offsets = jobs.flatMap(({ jid, writtenAt }) => {
    const at = jidTime(jid);
    return at === undefined ? [] : [writtenAt - at];
  });
  const zones = offsets.flatMap((offset) => {
    const zone = Math.round(offset / ZONE_STEP) * ZONE_STEP;
    return Math.abs(offset - zone) < 2 * SECOND && Math.abs(zone) < 15 * HOUR ? [zone] : [];
  });
  const [usual] = [...groupBy(zones, (zone) => zone + 0).values()].sort((a, b) => b.length - a.length);
  // A 3008 batch writes its load again for each wave, and a busy master is late.
  return usual && usual.length * 3 >= offsets.length ? usual[0] : undefined;
}

/** Reads one job of the master's job cache, and gives the times of its publish and its last return. */
function readCachedJob(source: Source, cached: CachedJob, zone: number | undefined): [number, number] | undefined {
  const { jid, isByKind } = cached;
  // `salt_cache` writes each return over the load, so only its list of minions is as old as the publish.
  const earliest = [cached.load, ...cached.lists, ...cached.returns.values()].reduce(
    (at, file) => Math.min(at, file?.modifiedAt ?? at),
    Number.POSITIVE_INFINITY,
  );
  const named = (jidTime(jid) ?? Number.NaN) + (zone ?? 0);
  // An archive may keep only whole seconds, and a caller may have made up the jid.
  const publishedAt = earliest - named > -2 * SECOND && earliest - named < ZONE_STEP ? named : earliest;
  const provenanceOf = (file?: CachedFile): Provenance =>
    zone === undefined
      ? { at: (jidTime(jid) ?? 0) + (file ? 1 : 0), timing: "guess", place: source.firstPlace }
      : {
          at: file ? Math.max(file.modifiedAt, publishedAt + 1) : publishedAt,
          timing: "stamp",
          place: source.firstPlace,
        };
  const read = (file: CachedFile | undefined, name: string): unknown => {
    const value = file && unpack(file.bytes);
    if (file && value === undefined) source.complain(null, `${name} is not valid msgpack`);
    return value;
  };
  const unpacked = read(cached.load, isByKind ? `loads/${jid}.p` : ".load.p");
  const load: Data = isData(unpacked) ? unpacked : {};
  const fun = functionName(load.fun);
  const isRunner = /^(runner|wheel)\./.test(fun ?? "");
  const lists = cached.lists.map((file) => namesOf(read(file, isByKind ? `minions/${jid}.p` : ".minions.p")));
  const results = [...cached.returns].map(([minion, file]): ReportedResult => {
    const ret = read(file, isByKind ? `returns/${jid}/${minion}.p` : `${minion}/return.p`);
    // A runner stores its whole `ret` event as its return.
    if (isRunner && isData(ret) && isData(ret.return) && "return" in ret.return)
      return { minion, provenance: provenanceOf(file), ret: ret.return };
    // Releases before 2016 stored the body alone.
    return {
      minion,
      provenance: provenanceOf(file),
      ret: isData(ret) && "return" in ret ? ret : ret === undefined ? {} : { return: ret },
    };
  });
  const args = load.arg ?? load.fun_args ?? (isRunner ? results[0]?.ret.fun_args : undefined);
  const run: ReportedJob = {
    kind: "run",
    form: "job-cache",
    client: isRunner ? "salt-run" : "salt",
    isPublish: cached.load !== undefined,
    provenance: provenanceOf(),
    jid,
    fun,
    args: Array.isArray(args) ? args : undefined,
    tgt: isRunner ? undefined : load.tgt,
    tgtType: textOf(load.tgt_type),
    user: textOf(load.user),
    listed: lists.length > 0 && lists.every(Boolean) ? lists.flatMap((list) => list ?? []) : undefined,
    results,
  };
  // A runner that has not returned, such as a listener, has only reserved its jid.
  if (!cached.load && results.length === 0) return undefined;
  source.emit("job-cache", run);
  return zone === undefined
    ? undefined
    : [publishedAt, results.reduce((at, { provenance }) => Math.max(at, provenance.at), publishedAt)];
}

export interface ListedJob {
  jid: string;
  writtenAt: number;
  /** Gives nothing if the job cannot be had any more. */
  load(source: Source): CachedJob | undefined;
}

/** The jobs of `master_job_cache: salt_cache`, from the paths of its files. `open` gives nothing for one that is gone. */
export function jobsByKind(
  files: { name: string; modifiedAt: number; open(source: Source): CachedFile | undefined }[],
): ListedJob[] {
  const parts = files.flatMap((file) => {
    const { kind, jid, minion = "" } = KIND_FILE.exec(file.name.replaceAll("\\", "/"))?.groups ?? {};
    return jid ? { ...file, kind, jid, minion } : [];
  });
  return [...groupBy(parts, ({ jid }) => jid)].map(([jid, own]) => ({
    jid,
    writtenAt: own.reduce((at, { modifiedAt }) => Math.min(at, modifiedAt), Number.POSITIVE_INFINITY),
    load(source) {
      const cached: CachedJob = { jid, isByKind: true, load: undefined, lists: [], returns: new Map() };
      for (const { kind, minion, open } of own.toSorted((a, b) => compareText(a.minion, b.minion))) {
        const file = open(source);
        if (kind === "loads") cached.load = file;
        else if (file && kind === "minions") cached.lists.push(file);
        else if (file && kind === "returns") cached.returns.set(minion, file);
      }
      return cached;
    },
  }));
}

/** Reads one job cache. `wholeUntil` is the present, for a master's own folder; a copy ends at its last return. */
export function readCachedJobs(jobs: ListedJob[], reading: Reading, wholeUntil = 0): void {
  const zone = zoneOfCache(jobs);
  let [from, to] = [Number.POSITIVE_INFINITY, 0];
  for (const { jid, load } of jobs.toSorted((a, b) => a.writtenAt - b.writtenAt)) {
    // The folder's own name is a hash, which tells nobody anything.
    const source = reading.addSource(`job cache, ${clip(jid, 80)}`);
    const cached = load(source);
    const [first = from, last = to] = (cached && readCachedJob(source, cached, zone)) ?? [];
    [from, to] = [Math.min(from, first), Math.max(to, last)];
  }
  if (to > 0) reading.observe({ kind: "span", from, to: Math.max(to, wholeUntil) });
}
