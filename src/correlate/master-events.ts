import type { BusEvent } from "../input/observation.js";
import { functionName, PROBE_FUNCTION, subjectJid } from "../salt/functions.js";
import type { Topic } from "../salt/tags.js";
import { clip, isData, nameOf } from "../salt/values.js";
import type { Facts } from "../store/facts.js";
import { quoted } from "./excerpts.js";

const MOST_TIMES = 20_000;

function keep<T>(times: T[], at: T): void {
  times.push(at);
  if (times.length > MOST_TIMES) times.splice(0, MOST_TIMES / 2);
}

/** Records what an event shows of the master itself. */
export function recordMasterEvent(facts: Facts, event: BusEvent, { kind }: Topic): void {
  const { tag, data, provenance } = event;
  if (kind === "rotation") keep(facts.keyRotations, provenance.at);
  else if (tag === "salt/presence/present" && provenance.timing === "stamp") keep(facts.presence, provenance);
  else if (tag.startsWith("resource/refresh/")) facts.hasResources = true;
  else if (kind === "refusal") {
    const [user, fun] = [nameOf(data.user), functionName(data.fun)].map((text) => text && clip(text, 100));
    const isOfLogin = isData(data.error) && /Authentication/.test(String(data.error.name));
    facts.refusals.add(
      { user, fun, isOfLogin },
      fun === PROBE_FUNCTION ? subjectJid(data.arg) : undefined,
      quoted(event),
    );
  }
}
