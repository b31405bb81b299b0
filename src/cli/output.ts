import { allPrintable } from "../render/printable.js";
import { Style, type StyleOptions } from "../render/terminal/style.js";
import { SeenEnough } from "./errors.js";
import type { Settings } from "./settings.js";
import { stdout } from "./stdout.js";

/** Prints to standard output. If that is closed the command goes on, so that it keeps its exit status. */
export const print = (pieces: Iterable<string>): Promise<void> => stdout.print(pieces);

/** For a command that only copies its input, and so has nothing left to do once its reader has gone. */
export async function printOrEnd(pieces: Iterable<string>): Promise<void> {
  await print(pieces);
  if (stdout.closed.aborted) throw new SeenEnough();
}

function hasColor({ color }: Settings): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (color !== "auto") return color === "always";
  return (
    !NO_COLOR && (Boolean(FORCE_COLOR && FORCE_COLOR !== "0") || (process.stdout.isTTY === true && TERM !== "dumb"))
  );
}

export function styleOptions(settings: Settings): Omit<StyleOptions, "measureWide"> {
  return {
    width: (process.stdout.isTTY && process.stdout.columns) || Number(process.env.COLUMNS) || Number.POSITIVE_INFINITY,
    hasColor: hasColor(settings),
    zone: settings.tz ?? "UTC",
    showsAll: settings.all === true,
  };
}

let stringWidth: ((text: string) => number) | undefined;

/** Draws a terminal view of data made printable. string-width is slow to load, so it waits until text needs it. */
export async function draw<T>(
  settings: Settings,
  data: T,
  view: (style: Style, data: T) => string[],
): Promise<string[]> {
  let needsWidths = false;
  const measureWide = (text: string): number => {
    needsWidths = stringWidth === undefined;
    return stringWidth?.(text) ?? text.length;
  };
  const style = new Style({ ...styleOptions(settings), measureWide });
  const safe = allPrintable(data);
  const lines = view(style, safe);
  if (!needsWidths) return lines;
  stringWidth = (await import("string-width")).default;
  return view(style, safe);
}

export async function printView<T>(
  settings: Settings,
  data: T,
  view: (style: Style, data: T) => string[],
): Promise<void> {
  await print((await draw(settings, data, view)).map((line) => `${line}\n`));
}
