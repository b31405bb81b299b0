import type { BusEvent, Provenance } from "../input/observation.js";
import { maskSecrets } from "../salt/secrets.js";
import { clip } from "../salt/values.js";

/** The fields that say what an event is, and hold no arguments, bodies or keys. */
const HARMLESS_FIELDS = ["fun", "tgt_type", "tgt", "minions", "missing", "act", "id", "retcode", "success", "_stamp"];
const MOST_ITEMS = 5;

function shorten(value: unknown): string {
  if (!Array.isArray(value))
    return typeof value === "object" && value !== null
      ? "{…}"
      : JSON.stringify(typeof value === "string" ? value.slice(0, 200) : value);
  const items = value.slice(0, MOST_ITEMS).map((item) => (Array.isArray(item) ? "[…]" : shorten(item)));
  return `[${[...items, ...(value.length > MOST_ITEMS ? ["…"] : [])].join(", ")}]`;
}

/** The event's mark, quoting its tag and only those fields that are safe to show. */
export function quoted({ provenance, tag, data }: BusEvent): Provenance {
  const fields = HARMLESS_FIELDS.filter((name) => name in data).map((name) => `"${name}": ${shorten(data[name])}`);
  const isAbridged = fields.length < Object.keys(data).length;
  const quote = `${tag.slice(0, 300)} {${[...fields, ...(isAbridged ? ["…"] : [])].join(", ")}}`;
  const { at, timing, place } = provenance;
  return {
    at,
    timing,
    place,
    quote: clip("tgt" in data && data.tgt_type !== "list" ? maskSecrets(quote) : quote, 400),
  };
}
