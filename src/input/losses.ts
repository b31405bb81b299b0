import { type Data, textOf } from "../salt/values.js";
import type { BusEvent } from "./observation.js";

/** A copy ends with a record of this tag for each way in which its original was not read in full. It is no event. */
export const LOSS_TAG = "saltscope/incomplete";
const PREFIX = "its original was not read in full: ";

interface Faults {
  faults: ReadonlyMap<string, string>;
  damaged: ReadonlySet<string>;
  problemCount: number;
}

/** The records for a copy. They name no file, and quote no error of the system, since either may name a host. */
export function lossesOf({ faults, damaged, problemCount }: Faults, countsLines: boolean): BusEvent[] {
  const whys = new Set([...damaged].map((file) => (faults.get(file) ?? "").replace(PREFIX, "").split(";")[0]));
  const losses: Data[] = [...whys].map((why) => ({ why, damaged: true }));
  if (faults.size > damaged.size) losses.push({ why: "some of the input could not be read" });
  else if (countsLines && problemCount > faults.size) losses.push({ why: "some lines could be read only in part" });
  const provenance = { at: 0, timing: "guess", place: 0 } as const;
  return losses.map((data) => ({
    kind: "event",
    provenance,
    form: "events",
    tag: LOSS_TAG,
    data,
    isDamaged: false,
    isTagInferred: false,
  }));
}

export const whyLost = (data: Data): string => `${PREFIX}${textOf(data.why) ?? "the reason is lost"}`;
