import { beginsLooseState, isLooseField } from "../../messages/loose-states.js";
import type { Kind } from "../kind.js";
import { beginsOutput } from "./output-layout.js";

/** States that were cut out of YAML, JSON or nested output, or that another program lists by their keys. */
export const looseStates: Kind = (first, { looseErrors }) => {
  if (!beginsLooseState(first)) return undefined;
  let isApart = false;
  return {
    kind: "output",
    fits(line) {
      const isOwn = beginsLooseState(line) || isLooseField(line);
      if (!isOwn && beginsOutput(line)) return false;
      isApart = !isOwn && (isApart || (line.isAfterPause && line.indent <= first.indent));
      return !isApart || "maybe";
    },
    read: (lines) => looseErrors.read(lines),
  };
};
