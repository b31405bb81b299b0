import cliTruncate from "cli-truncate";
import type { Style } from "../terminal/style.js";

/** Shortens a line, and unlike `Style.cut` keeps its colours. */
export function cut(style: Style, line: string, width: number, position: "start" | "middle" | "end" = "end"): string {
  let short = line;
  // The library goes a column over where it meets a wide character.
  for (let room = width; room >= 0 && style.measure(short) > width; room--)
    short = cliTruncate(line, room, { position });
  return short;
}
