import { type Data, nameOf, textOf } from "./values.js";

/** What an event is about, read from its tag first, since any field of its data may be absent. */
export type Topic =
  | { kind: "list" | "publish"; jid: string }
  | { kind: "batch"; jid: string; phase: string }
  | { kind: "return"; jid: string; minion: string; isLegacy: boolean }
  | { kind: "progress"; jid: string; minion: string; step: number | undefined }
  | { kind: "run"; jid: string; family: "runner" | "wheel"; phase: string }
  | { kind: "auth" | "key" | "start" | "refresh" | "beacon" | "life"; minion: string }
  | { kind: "presence" | "rotation" | "refusal" | "other" };

const OTHER: Topic = { kind: "other" };
const RELAYED = /^syndic\/([^/]+)\/(.+)$/s;

/** Splits `syndic/<id>/<tag>`, under which a syndic repeats its own master's events. */
export function unwrapRelay(tag: string): { tag: string; syndic?: string } {
  const relayed = tag.startsWith("syndic/") ? RELAYED.exec(tag) : null;
  return relayed ? { syndic: relayed[1], tag: relayed[2] ?? "" } : { tag };
}

function jobTopic(jid: string, [phase, minion, step]: string[]): Topic {
  if (phase === "new" || phase === "publish") return { kind: "publish", jid };
  if (phase === "error" || (jid === "error" && phase === undefined)) return { kind: "refusal" };
  if (!minion) return OTHER;
  if (phase === "ret") return { kind: "return", jid, minion, isLegacy: false };
  if (phase === "start") return { kind: "progress", jid, minion, step: undefined };
  if (phase === "prog") return { kind: "progress", jid, minion, step: Number(step) || 0 };
  return OTHER;
}

function saltTopic(tag: string, data: Data): Topic | undefined {
  const [, family, name, ...rest] = tag.split("/");
  if (family === "presence") return { kind: "presence" };
  if ((family === "auth" || family === "key") && name === undefined) {
    const minion = nameOf(data.id);
    return minion ? { kind: family, minion } : OTHER;
  }
  if (!name) return undefined;
  if (family === "job") return jobTopic(name, rest);
  if (family === "batch") return { kind: "batch", jid: name, phase: rest[0] ?? "" };
  if (family === "run") return { kind: "run", jid: name, family: "runner", phase: rest[0] ?? "" };
  if (family === "wheel") return { kind: "run", jid: name, family, phase: rest[0] ?? "" };
  if (family === "beacon") return { kind: "beacon", minion: name };
  if (family === "minion" && rest[0] === "start") return { kind: "start", minion: name };
  return undefined;
}

/** Tags with no slash: the bare jid, and the second copies that old masters still fire. */
function legacyTopic(tag: string, data: Data): Topic | undefined {
  const minion = nameOf(data.id);
  const jid = nameOf(data.jid);
  if (tag === "key" && Object.keys(data).some((name) => name.startsWith("rotate_"))) return { kind: "rotation" };
  if (tag === "new_job") return jid ? { kind: "publish", jid } : OTHER;
  if (tag === "minion_start" && minion) return { kind: "start", minion };
  if (tag === "minion_ping" && minion) return { kind: "life", minion };
  if (jid === tag && minion && "return" in data) return { kind: "return", jid, minion, isLegacy: true };
  const isList = Array.isArray(data.minions) && Object.keys(data).every((key) => key === "minions" || key === "_stamp");
  return isList && tag !== UNKNOWN_TAG ? { kind: "list", jid: tag } : undefined;
}

export function topicOf(tag: string, data: Data): Topic {
  if (tag.startsWith("minion/refresh/")) return { kind: "refresh", minion: tag.slice("minion/refresh/".length) };
  const known = tag.startsWith("salt/") ? saltTopic(tag, data) : tag.includes("/") ? undefined : legacyTopic(tag, data);
  if (known) return known;
  const sender = data.cmd === "_minion_event" ? nameOf(data.id) : undefined;
  return sender ? { kind: "life", minion: sender } : OTHER;
}

export const UNKNOWN_TAG = "unknown";

/** The tag that an event must have had, for logs and returners that leave tags out. */
export function inferTag(data: Data): string {
  const [jid, id, fun] = [nameOf(data.jid), nameOf(data.id), textOf(data.fun)];
  const refreshed = nameOf(data["Minion data cache refresh"]);
  if (typeof data.tag === "string") return data.tag;
  if (refreshed) return `minion/refresh/${refreshed}`;
  if (jid && fun?.startsWith("runner.")) return `salt/run/${jid}/${"return" in data ? "ret" : "new"}`;
  if (jid && fun?.startsWith("wheel.")) return `salt/wheel/${jid}/${"return" in data ? "ret" : "new"}`;
  if (jid && id && ("return" in data || "retcode" in data)) return `salt/job/${jid}/ret/${id}`;
  if (jid && "tgt" in data && "fun" in data) return `salt/job/${jid}/new`;
  if (id && "pub" in data) return "salt/auth";
  if (id && "act" in data) return "salt/key";
  return UNKNOWN_TAG;
}

export const RETURN_FAMILY = "salt/job/*/ret/*";
export const REFRESH_FAMILY = "minion/refresh/*";

/** What follows a beacon's name is a time, a path or the like. `name` has its slashes. */
export const beaconFamily = (name: string, goesOn: boolean): string => `salt/beacon/*${name}${goesOn ? "*" : ""}`;

/** A tag with its jids and minion ids replaced by `*`, under which events are counted. */
export function tagFamily(tag: string, topic: Topic): string {
  if (topic.kind === "list" || (topic.kind === "return" && topic.isLegacy)) return "<jid>";
  if (topic.kind === "return" && tag === `salt/job/${topic.jid}/ret/${topic.minion}`) return RETURN_FAMILY;
  const [, name, rest] = (topic.kind === "beacon" && /^salt\/beacon\/[^/]+(\/[^/]*\/?)(.?)/s.exec(tag)) || [];
  if (name) return beaconFamily(name, rest !== "");
  const parts = tag.split("/", 7);
  const isVariable = (part: string): boolean =>
    ("jid" in topic && part === topic.jid) || ("minion" in topic && part === topic.minion) || /^\d+(_\d+)?$/.test(part);
  return parts.map((part) => (isVariable(part) ? "*" : part)).join("/");
}
