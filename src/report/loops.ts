import { groupBy } from "../salt/values.js";
import type { Finding } from "./types.js";

/** An ID that a loop makes is a fixed beginning and then the loop's item, as in `profile-ann` or `/home/bob`. */
const LOOPED_ID = /^(.*[a-z].*[-_/ ])([^-_/ ]+)$/i;

/** Equal for failures with one reason at one line. Without the files, the IDs and the errors must show the loop. */
function mistakeOf(finding: Finding): string | Finding {
  const { code, reason, error, places: [place] = [] } = finding;
  if (!error?.stateId || error.stateId.length > 200) return finding;
  const kind = [code, reason, error.sls, error.fun, error.exitCode];
  if (reason && place?.line !== undefined) return [...kind, place.file, place.line].join("\n");
  const [, fixed, item] = LOOPED_ID.exec(error.stateId) ?? [];
  if (!reason || !item || finding.minions.length === 0) return finding;
  return [...kind, fixed, `${error.message} ${error.detail}`.replaceAll(item, "")].join("\n");
}

/** Gathers the findings that are one mistake in a loop. Any other stands alone. */
export const loopsAmong = <T extends { finding: Finding }>(all: T[]): T[][] => [
  ...groupBy(all, ({ finding }) => mistakeOf(finding)).values(),
];
