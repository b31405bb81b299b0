import { once } from "node:events";
import { allPrintable } from "../render/printable.js";
import { Style } from "../render/terminal/style.js";
import type { Settings } from "./settings.js";

const BATCH = 1 << 16;

/** Writes pieces to standard output in batches, and waits whenever the reader falls behind. */
export async function print(pieces: Iterable<string>): Promise<void> {
  let batch = "";
  for (const piece of pieces) {
    batch += piece;
    if (batch.length < BATCH) continue;
    const hasRoom = process.stdout.write(batch);
    batch = "";
    if (!hasRoom) await once(process.stdout, "drain");
  }
  await new Promise((resolve) => process.stdout.write(batch, resolve));
}

function hasColor({ color }: Settings): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (color !== "auto") return color === "always";
  return (
    !NO_COLOR && (Boolean(FORCE_COLOR && FORCE_COLOR !== "0") || (process.stdout.isTTY === true && TERM !== "dumb"))
  );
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
  const width =
    (process.stdout.isTTY && process.stdout.columns) || Number(process.env.COLUMNS) || Number.POSITIVE_INFINITY;
  const style = new Style({
    width,
    hasColor: hasColor(settings),
    zone: settings.tz ?? "UTC",
    showsAll: settings.all === true,
    measureWide,
  });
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
