import { decode } from "@msgpack/msgpack";
import { functionName } from "../salt/functions.js";
import { jidTime, MINUTE, SECOND } from "../salt/time.js";
import { type Data, isData, namesOf, textOf } from "../salt/values.js";
import type { ReportedJob, ReportedResult, Sighting } from "./observation.js";
import type { Source } from "./source.js";

export interface CachedFile {
  bytes: Uint8Array;
  modifiedAt: number;
}

/** One folder of `/var/cache/salt/master/jobs`. */
export interface CachedJob {
  jid: CachedFile;
  load: CachedFile | undefined;
  /** The master's list, and one for each syndic. */
  lists: CachedFile[];
  returns: Map<string, CachedFile>;
}

/** Python 2 packed text as bytes. */
function withText(value: unknown, depth: number): unknown {
  if (value instanceof Uint8Array) return new TextDecoder().decode(value);
  if (depth > 100) return undefined;
  if (Array.isArray(value)) return value.map((item) => withText(item, depth + 1));
  return isData(value)
    ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withText(item, depth + 1)]))
    : value;
}

/** Reads one of Salt's `.p` files; nothing if it is damaged. */
export function unpack(bytes: Uint8Array): unknown {
  try {
    return withText(decode(bytes, { mapKeyConverter: (key) => String(withText(key, 0)) }), 0);
  } catch {
    return undefined;
  }
}

/** A copy that lost its files' times shows it by a `jid` file that is younger than its jid says, whatever the zone. */
function hasOwnTimes(jid: string, file: CachedFile): boolean {
  const offset = Math.abs(file.modifiedAt - (jidTime(jid) ?? 0));
  const drift = offset % (15 * MINUTE);
  return offset < 15 * 60 * MINUTE && Math.min(drift, 15 * MINUTE - drift) < 2 * SECOND;
}

/** Reads one job of the master's job cache, and gives the mark of its publish. */
export function readCachedJob(source: Source, cached: CachedJob): Sighting {
  const jid = new TextDecoder().decode(cached.jid.bytes).trim();
  const isTimed = hasOwnTimes(jid, cached.jid);
  const sightingOf = (file: CachedFile, order: number): Sighting =>
    isTimed
      ? { at: file.modifiedAt, timing: "stamp", place: source.firstPlace }
      : { at: (jidTime(jid) ?? 0) + order, timing: "guess", place: source.firstPlace };
  const read = (file: CachedFile | undefined, name: string): unknown => {
    const value = file && unpack(file.bytes);
    if (file && value === undefined) source.complain(null, `${name} is not valid msgpack`);
    return value;
  };
  const unpacked = read(cached.load, ".load.p");
  const load: Data = isData(unpacked) ? unpacked : {};
  const fun = functionName(load.fun);
  const isRunner = /^(runner|wheel)\./.test(fun ?? "");
  const lists = cached.lists.map((file) => namesOf(read(file, ".minions.p")));
  const results = [...cached.returns].map(([minion, file]): ReportedResult => {
    const ret = read(file, `${minion}/return.p`);
    // A runner stores its whole `ret` event as its return.
    if (isRunner && isData(ret) && isData(ret.return) && "return" in ret.return)
      return { minion, sighting: sightingOf(file, 1), ret: ret.return };
    // Releases before 2016 stored the body alone.
    return {
      minion,
      sighting: sightingOf(file, 1),
      ret: isData(ret) && "return" in ret ? ret : ret === undefined ? {} : { return: ret },
    };
  });
  const args = load.arg ?? load.fun_args ?? (isRunner ? results[0]?.ret.fun_args : undefined);
  const run: ReportedJob = {
    kind: "run",
    form: "job-cache",
    client: isRunner ? "salt-run" : "salt",
    isPublish: cached.load !== undefined,
    sighting: sightingOf(cached.jid, 0),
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
  if (cached.load || results.length > 0) source.emit("job-cache", run);
  return run.sighting;
}
