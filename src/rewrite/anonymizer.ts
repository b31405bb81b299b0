import type { Observation } from "../input/observation.js";
import { slsNames } from "../salt/functions.js";
import { hasWildcard, matchesGlob } from "../salt/glob.js";
import { isStateRun } from "../salt/states.js";
import { topicOf, unwrapRelay } from "../salt/tags.js";
import { type Data, detach, isData, textOf } from "../salt/values.js";
import type { Aliases } from "./aliases.js";
import { REDACTED } from "./bodies.js";
import { NameFinder } from "./name-finder.js";

const ID_FIELDS = ["id", "minions", "missing", "present", "new", "lost", "Minion data cache refresh"];
/** Salt's own words, in which a name that happens to be the same must stay. */
const SALT_FIELDS = [
  "fun",
  "jid",
  "__jid__",
  "orchestration_jid",
  "_stamp",
  "cmd",
  "act",
  "tgt_type",
  "out",
  "outputter",
  "type",
  "start_time",
];
/** The other keys that the analysis reads. Any key but these may hold a name. */
const SALT_KEYS = new Set([
  ...SALT_FIELDS,
  ...ID_FIELDS,
  ...["tgt", "user", "arg", "args", "fun_args", "return", "retcode", "success", "data", "ret", "len", "tag", "pid"],
  ...["name", "result", "comment", "changes", "duration", "stderr", "stdout", "error", "schedule", "pub", "mods"],
  ...["queue", "concurrent", "saltenv", "pillarenv"],
]);
const MOST_LISTED = 100;

/** Replaces names in observations that have been redacted. Run it over all of them twice: text may name a minion first. */
export class Anonymizer {
  private readonly patterns = new Map<string, string>();
  private readonly names: NameFinder;

  constructor(private readonly aliases: Aliases) {
    this.names = new NameFinder(aliases);
  }

  observation(observation: Observation): Observation {
    const minion = (id: string): string => this.aliases.of("minions", id);
    switch (observation.kind) {
      case "event": {
        const { fun, arg, fun_args } = observation.data;
        this.noteCall(textOf(fun), arg ?? fun_args);
        const tag = this.tag(observation.tag, observation.data);
        return {
          ...observation,
          tag,
          data: { ...this.data(observation.data), ...(observation.data.tag === observation.tag && { tag }) },
        };
      }
      case "run": {
        const { tgt, tgtType, user, listed, waves, args } = observation;
        this.noteCall(observation.fun, args);
        const results = observation.results.map((result) => ({
          ...result,
          minion: minion(result.minion),
          ret: this.data(result.ret),
        }));
        const names = {
          user: user && this.aliases.of("users", user),
          listed: listed?.map(minion),
          waves: waves?.map((wave) => wave.map(minion)),
        };
        return {
          ...observation,
          ...names,
          results,
          tgt: this.target(tgt, tgtType),
          args: args?.map((arg) => this.value(arg)),
        };
      }
      case "minion-log":
        return {
          ...observation,
          minion: observation.minion && minion(observation.minion),
          host: undefined,
          ret: observation.ret && this.data(observation.ret),
        };
      case "message": {
        const { reason, detail, source, stateId, host } = observation;
        for (const id of [reason?.facts.minion, observation.minion]) if (id) minion(id);
        if (reason?.facts.user) this.names.noteUser(reason.facts.user);
        if (reason?.facts.master) this.aliases.of("hosts", reason.facts.master);
        const inText = (text: string): string => this.names.inText(text);
        return {
          ...observation,
          minion: observation.minion && minion(observation.minion),
          host: host && (inText(host) === host ? this.aliases.of("hosts", host) : inText(host)),
          message: inText(observation.message),
          detail: detail && inText(detail),
          source: source && inText(source),
          stateId: stateId && inText(stateId),
          reason: reason && {
            ...reason,
            excerpt: inText(reason.excerpt),
            inner: reason.inner && { ...reason.inner, excerpt: inText(reason.inner.excerpt) },
          },
        };
      }
      case "sign-in":
        return { ...observation, minion: minion(observation.minion) };
      case "context":
        if ("minion" in observation) return { ...observation, minion: minion(observation.minion) };
        if (!("expression" in observation)) return observation;
        return {
          ...observation,
          expression: String(
            this.target(observation.expression, "matcher" in observation ? observation.matcher : "compound"),
          ),
        };
      default:
        return observation;
    }
  }

  private noteCall(fun: string | undefined, args: unknown): void {
    for (const name of `${fun ?? ""},${slsNames(fun, args) ?? ""}`.split(",")) this.names.noteSaltName(name);
  }

  private tag(whole: string, data: Data): string {
    const { tag, syndic } = unwrapRelay(whole);
    const topic = topicOf(tag, data);
    const id = "minion" in topic ? topic.minion : undefined;
    const isSaltsOwn = topic.kind !== "other" && topic.kind !== "life" && topic.kind !== "beacon";
    const place = tag.startsWith("salt/job/") ? 4 : 2;
    const machine = /^salt\/cloud\/([^/]+)\//.exec(tag)?.[1];
    if (machine) this.aliases.of("minions", machine);
    if (!isSaltsOwn) this.names.noteUsers(tag);
    const part = (text: string, index: number): string =>
      text === id && (index === place || !isSaltsOwn)
        ? this.aliases.of("minions", id)
        : isSaltsOwn && index <= place
          ? text
          : this.names.inText(text);
    return (
      (syndic === undefined ? "" : `syndic/${this.aliases.of("minions", syndic)}/`) + tag.split("/").map(part).join("/")
    );
  }

  private data(data: Data): Data {
    if (typeof data.__sls__ === "string") this.names.noteSaltName(data.__sls__);
    const field = (key: string, value: unknown): unknown => {
      if (SALT_FIELDS.includes(key) || value === REDACTED) return value;
      if (key === "tgt")
        return this.target(value, data.tgt_type ?? (isData(data.args) ? data.args.tgt_type : undefined));
      if (key === "user" && typeof value === "string") return this.aliases.of("users", value);
      const alias = (id: unknown): unknown =>
        typeof id === "string" || typeof id === "number" ? this.aliases.of("minions", String(id)) : id;
      if (ID_FIELDS.includes(key)) return Array.isArray(value) ? value.map(alias) : alias(value);
      // An orchestration's runs stand under the master's id, and a step's returns under its minions'.
      const isByHost =
        isData(value) &&
        ((key === "data" && "outputter" in data) ||
          (key === "ret" && Object.keys(data).length === 1) ||
          (key === "return" && String(data.fun).startsWith("runner.") && isStateRun(Object.values(value)[0])));
      const hostKey = (id: string): string => this.aliases.of(key === "ret" ? "minions" : "hosts", id);
      return isByHost
        ? Object.fromEntries(Object.entries(value).map(([id, body]) => [hostKey(id), this.value(body)]))
        : this.value(value);
    };
    const keyOf = (key: string): string => {
      if (SALT_KEYS.has(key)) return key;
      const [module, id, ...rest] = key.split("_|-");
      if (id !== undefined) return [module, this.names.inText(id), ...rest].join("_|-");
      return key.endsWith("_master") ? this.aliases.of("hosts", key) : this.names.inText(key);
    };
    return Object.fromEntries(Object.entries(data).map(([key, value]) => [keyOf(key), field(key, value)]));
  }

  private value(value: unknown): unknown {
    if (typeof value === "string") return this.names.inText(value);
    return Array.isArray(value) ? value.map((item) => this.value(item)) : isData(value) ? this.data(value) : value;
  }

  private target(tgt: unknown, type: unknown): unknown {
    if (tgt === undefined || type === "nodegroup") return tgt;
    const isCompound = String(type).startsWith("compound");
    if (Array.isArray(tgt))
      return tgt.map((word) => (isCompound ? this.word(String(word)) : this.aliases.of("minions", String(word))));
    const text = String(tgt);
    if (isCompound) return text.replace(/\S+/g, (word) => this.word(word));
    if (type === "list") return text.replace(/[^,]+/g, (id) => this.aliases.of("minions", id));
    if (type === "pcre") return this.pattern(text);
    return type === undefined || type === "glob" ? this.glob(text) : this.names.inText(text);
  }

  private word(word: string): string {
    if (/^(?:and|or|not|[()*])$|^N@/.test(word)) return word;
    const [, prefix, value = ""] = /^([A-Z].?@)(.*)$/.exec(word) ?? [];
    if (prefix) return prefix + this.target(value, { "L@": "list", "E@": "pcre" }[prefix] ?? "grain");
    // Inside a compound it matters whom a glob matches, so a list of those takes its place.
    const matched = hasWildcard(word)
      ? this.aliases.minions.filter((id) => !hasWildcard(id) && matchesGlob(word, id))
      : [];
    return matched.length > 0 && matched.length <= MOST_LISTED
      ? `L@${matched.map((id) => this.aliases.minion(id)).join(",")}`
      : this.glob(word);
  }

  private glob(glob: string): string {
    return glob === "*"
      ? glob
      : glob.replace(/[^,]+/g, (part) =>
          hasWildcard(part) ? `${this.pattern(part)}*` : this.aliases.of("minions", part),
        );
  }

  private pattern(pattern: string): string {
    const alias = this.patterns.get(pattern) ?? `pattern-${this.patterns.size + 1}`;
    this.patterns.set(detach(pattern), alias);
    return alias;
  }
}
