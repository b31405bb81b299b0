import cliTruncate from "cli-truncate";
import { createLogUpdate } from "log-update";
import { printable } from "../../render/printable.js";
import { renderScreen } from "../../render/terminal/screen.js";
import type { Report } from "../../report/types.js";
import type { Log } from "../log.js";
import { draw } from "../output.js";
import type { Settings } from "../settings.js";
import type { Watcher } from "./pulse.js";

const [ENTER, LEAVE, CLEAR] = ["\x1b[?1049h\x1b[?25l", "\x1b[?25h\x1b[?1049l", "\x1b[2J\x1b[H"];
const RATE_WINDOW_MS = 5000;
const WARNING_SHOWN_MS = 15_000;
/** A frame shows a screenful, so only the latest jobs are handed to it. */
const RECENT_JOBS = 200;

/** The live screen of `watch`, on the terminal's alternate screen. `stop` is called when the user presses q. */
export function openScreen(settings: Settings, source: string, log: Log, stop: () => void): Watcher {
  const { stdout, stdin } = process;
  const update = createLogUpdate(stdout, { showCursor: true });
  const samples: { at: number; events: number }[] = [];
  let latest: Report | undefined;
  let lastEventAt = Date.now();
  let warning = { text: "", at: 0 };
  let isOpen = true;

  const paint = async (): Promise<void> => {
    const [first, last] = [samples[0], samples.at(-1)];
    if (!latest || !first || !last) return;
    const state = {
      height: stdout.rows || 24,
      eventsPerSecond: last.at > first.at ? (1000 * (last.events - first.events)) / (last.at - first.at) : 0,
      now: Date.parse(latest.input.to ?? "") + Date.now() - lastEventAt,
      source: printable(source),
      quitKey: stdin.isTTY ? "q" : "Ctrl-C",
    };
    const jobs = latest.jobs.filter((job, index, all) => !job.settled || index >= all.length - RECENT_JOBS);
    const lines = await draw(settings, { ...latest, jobs, minions: [] }, (style, report) => {
      const frame = renderScreen(style, report, state);
      return Date.now() - warning.at < WARNING_SHOWN_MS
        ? frame.with(Math.min(2, frame.length - 1), style.color.yellow(printable(warning.text)))
        : frame;
    });
    if (isOpen) update(lines.map((line) => cliTruncate(line, stdout.columns || 80)).join("\n"));
  };
  const onResize = (): void => {
    update.done();
    stdout.write(CLEAR);
    void paint();
  };
  const onKey = (keys: Buffer): void => {
    if (/[q\x03]/i.test(String(keys))) stop();
  };
  const close = (): void => {
    if (!isOpen) return;
    isOpen = false;
    log.divert = undefined;
    stdout.off("resize", onResize).write(LEAVE);
    if (stdin.isTTY) stdin.setRawMode(false).off("data", onKey).pause();
  };

  log.divert = (text) => {
    warning = { text, at: Date.now() };
  };
  process.once("exit", close);
  stdout.on("resize", onResize).write(ENTER + CLEAR);
  if (stdin.isTTY) stdin.setRawMode(true).on("data", onKey);
  return {
    update(report) {
      if (report.input.events !== latest?.input.events) lastEventAt = Date.now();
      latest = report;
      samples.push({ at: Date.now(), events: report.input.events });
      while (samples.length > 2 && Date.now() - (samples[0]?.at ?? 0) > RATE_WINDOW_MS) samples.shift();
      return paint();
    },
    close,
  };
}
