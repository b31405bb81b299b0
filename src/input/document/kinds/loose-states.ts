import { beginsLooseState, isLooseField } from "../../messages/loose-states.js";
import type { Kind } from "../kind.js";
import { beginsOutput } from "./output-layout.js";

/** States that were cut out of YAML, JSON or nested output, or that another program lists by their keys. */
export const looseStates: Kind = (first) => {
  if (!beginsLooseState(first.text)) return undefined;
  let isApart = false;
  return {
    kind: "output",
    fits(row) {
      const isOwn = beginsLooseState(row.text) || isLooseField(row.text);
      if (!isOwn && beginsOutput(row)) return "no";
      isApart = !isOwn && (isApart || (row.isAfterPause && row.indent <= first.indent));
      return isApart ? "maybe" : "yes";
    },
    read: (rows, { looseErrors }) => looseErrors.read(rows),
  };
};
