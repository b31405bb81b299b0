import stringWidth from "string-width";
import { Analysis } from "../../src/analysis.js";
import { Explorer } from "../../src/render/screen/explorer.js";
import { capture } from "./bus.js";

/** The screen of `watch` with no terminal: events and keys go in, and its text comes out. */
export function explore(events, { width = 80, height = 24, hasColor = false, phase = "live" } = {}) {
  const analysis = new Analysis({ countsHealthy: true, namesSucceeded: true, keepsDetails: true, showsProgress: true });
  const reader = analysis.reading.open("bus");
  const read = (more) => {
    reader.write(Buffer.from(capture(more)));
    return analysis.report();
  };
  const display = { width, height, hasColor, zone: "UTC", showsAll: false, measureWide: stringWidth };
  const explorer = new Explorer(read(events), display);
  const screen = {
    get lines() {
      const { request } = explorer;
      request?.answer(analysis.report(request.view));
      return explorer.frame({ phase, events: analysis.reading.events, eventsPerSecond: 0, quietSeconds: 0 });
    },
    get text() {
      return screen.lines.join("\n");
    },
    get selected() {
      return screen.lines.find((line) => line.startsWith("›"));
    },
    press(...keys) {
      for (const key of keys) screen.hasEnded ||= screen.lines && !explorer.press(key);
      return screen;
    },
    filter: (text) => screen.press("/", ...text, "enter"),
    hear(more) {
      screen.lines;
      explorer.receive(read(more));
      return screen;
    },
    hasEnded: false,
  };
  return screen;
}
