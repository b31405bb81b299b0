import { RULE } from "../../terminal/nested.js";
import { parseNotice } from "../../terminal/notices.js";
import type { Kind } from "../kind.js";

/** A line that the `salt` command prints about the job as a whole, or the rules and the heading around such lines. */
export const notice: Kind = (row, { follows }) => {
  const found = parseNotice(row);
  if (found) return { kind: "output", read: (rows, { runs }, scene) => runs.add([found], rows, scene) };
  const isFrame = (row.words === RULE || row.words === "Summary") && follows === "output";
  return isFrame && !/^(?:ID: |Succeeded: )/.test(row.next?.words ?? "") ? { kind: "output" } : undefined;
};
