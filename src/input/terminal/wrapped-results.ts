import { isData } from "../../salt/values.js";
import type { Entry } from "./entry.js";
import { isUnmistakableValue } from "./entry.js";

function entriesIn(wrapper: Entry, byMinion: unknown): Entry[] {
  return Object.entries(isData(byMinion) ? byMinion : {}).map(([id, value]) => ({
    ...wrapper,
    id,
    value,
    line: wrapper.lines.find(({ text }) => text.includes(id)) ?? wrapper.line,
    isUnmistakable: value === true || isUnmistakableValue(value),
  }));
}

/** salt-api puts the minions' results in a list under `return`, and older runners put them under `data`. */
export function unwrapResults(entry: Entry, hasOutputter: boolean): Entry[] {
  const { id, value } = entry;
  if (id === "data" && isData(value) && (hasOutputter || Object.values(value).some(isUnmistakableValue)))
    return entriesIn(entry, value);
  if (id !== "return" || !Array.isArray(value) || !value.every(isData)) return [entry];
  // A login's answer and an asynchronous job's receipt hold no results.
  return value.flatMap((item) =>
    "token" in item || "jid" in item ? [] : entriesIn(entry, "outputter" in item ? item.data : item),
  );
}
