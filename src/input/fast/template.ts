import { killsJobs, PROBE_FUNCTION } from "../../salt/functions.js";
import { hashText, intern } from "../../salt/values.js";
import { asciiOf, Pattern, valueSpans } from "./bytes.js";
import { STAMP_LENGTH } from "./stamps.js";

/**
 * The healthy returns of one job differ only in the minion's id, the body and the stamp.
 * A template is the bytes around those, copied from a return that the plain parser has just read.
 */
export interface Template {
  jid: string;
  jidHash: number;
  role: "probe" | "states" | "plain";
  /** The plain parser has read one of this probe's "running" answers. */
  hasShownItsJob: boolean;
  beforeTagId: Pattern;
  beforeId: Pattern;
  beforeBody: Pattern;
  beforeStamp: Pattern;
  afterStamp: Pattern;
  /** 3008 ends a return with `"ts"` and the seconds since 1970. This many digits then stand before `ending`. */
  digits: number;
  ending: Pattern;
  /** The length of everything after the body. */
  tailLength: number;
}

/** Shorter jids would put part of the minion's id into the hash by which a template is found. */
const RETURN_TAG = /^salt\/job\/([\w-]{20,64})\/ret\/([\w.@-]+)$/;

export function templateOf(bytes: Uint8Array, start: number, end: number, takesStates: boolean): Template | undefined {
  const text = (from: number, to: number): string => asciiOf(bytes, from, Math.min(to, from + 400));
  const tab = start + bytes.subarray(start, Math.min(end, start + 400)).indexOf(9);
  const [, jid, minion = ""] = RETURN_TAG.exec(text(start, tab)) ?? [];
  const spans = jid ? valueSpans(bytes, tab + 1, end) : undefined;
  if (!jid || !spans) return undefined;
  const field = (key: string): string => text(...(spans.get(key) ?? [0, 0]));
  const [id, body, stamp] = [spans.get("id"), spans.get("return"), spans.get("_stamp")];
  const fun = /^"([\w.]+)"$/.exec(field("fun"))?.[1];
  if (
    !id ||
    !body ||
    !stamp ||
    !fun ||
    id[0] > body[0] ||
    body[0] > stamp[0] ||
    !/^".{26}(\+00:00)?"$/.test(field("_stamp"))
  )
    return undefined;
  const isHealthy = field("retcode") === "0" && field("success") === "true" && field("id") === `"${minion}"`;
  // A return with its own `tgt` had no publish, and so has no peers.
  if (
    !isHealthy ||
    !spans.has("cmd") ||
    spans.has("tgt") ||
    spans.has("_damaged") ||
    spans.has("_tag_inferred") ||
    killsJobs(fun) ||
    // A broken pillar comes back as a healthy return.
    fun.startsWith("pillar.") ||
    (fun.startsWith("state.") && !takesStates)
  )
    return undefined;
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const between = (from: number, to: number): Pattern => new Pattern(view, from, to);
  const ts = spans.get("ts");
  const [digitsStart, digitsEnd] = ts && ts[0] > stamp[0] && /^\d+$/.test(field("ts")) ? ts : [end, end];
  return {
    jid: intern(jid),
    jidHash: hashText(jid),
    role: fun === PROBE_FUNCTION ? "probe" : fun.startsWith("state.") ? "states" : "plain",
    hasShownItsJob: false,
    beforeTagId: between(start, tab - minion.length),
    beforeId: between(tab, id[0] + 1),
    beforeBody: between(id[1] - 1, body[0]),
    beforeStamp: between(body[1], stamp[0] + 1),
    afterStamp: between(stamp[0] + 1 + STAMP_LENGTH, digitsStart),
    digits: digitsEnd - digitsStart,
    ending: between(digitsEnd, end + 1),
    tailLength: end + 1 - body[1],
  };
}
