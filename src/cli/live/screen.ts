import stringWidth from "string-width";
import type { Intake } from "../../render/screen/bars.js";
import { type Display, Explorer } from "../../render/screen/explorer.js";
import { editsText, type Key } from "../../render/screen/keys.js";
import type { Report } from "../../report/types.js";
import type { Log } from "../log.js";
import { styleOptions } from "../output.js";
import type { Session } from "../session.js";
import type { Settings } from "../settings.js";
import { Terminal } from "./terminal.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];
const TICK_MS = 250;
/** A filter is applied once the typing pauses for this long. */
const TYPING_MS = 120;
const RATE_WINDOW_MS = 5000;
const WARNING_SHOWN_MS = 15_000;
/** An open page is brought up to date in at most about a tenth of the time. */
const REST_FACTOR = 10;
const NO_KEYS_YET = "Keys work once the first input has come. Ctrl-C quits.";

/** Joins the explorer to a terminal, the clock and the analysis. */
export class Screen {
  /** Settles when the user has left, or a signal has come. */
  readonly ended: Promise<void>;
  private end: (error?: unknown) => void = () => {};
  private readonly terminal: Terminal;
  private explorer: Explorer | undefined;
  private phase: Intake["phase"] = "live";
  private readonly samples: { at: number; events: number }[] = [];
  private lastEventAt = performance.now();
  private warning: { text: string; at: number } | undefined;
  private nextPaint: NodeJS.Immediate | undefined;
  private typing: NodeJS.Timeout | undefined;
  private readonly ticker = setInterval(() => this.tick(), TICK_MS);
  private restsUntil = 0;
  private isOpen = true;

  constructor(
    private readonly settings: Settings,
    private readonly log: Log,
    private readonly session: Pick<Session, "events" | "report">,
    /** `ssh` or `sudo` before the pipe may be asking for a password, so the keys are left to them until they deliver. */
    private readonly sharesKeyboard: boolean,
  ) {
    this.ended = new Promise((resolve, reject) => {
      this.end = (error) => (error ? reject(error) : resolve());
    });
    this.terminal = new Terminal({ key: (key) => this.press(key), wiped: () => this.resize(), gone: this.close });
    for (const signal of SIGNALS) process.on(signal, this.close);
    log.divert = (text) => {
      this.warning = { text, at: performance.now() };
    };
  }

  /** Shows the latest report of an input that is still open. */
  update(report: Report): void {
    this.show(report, !this.sharesKeyboard || report.input.lines > 0);
  }

  /** Shows the last report until the user leaves. */
  async stay(report: Report, phase: "ended" | "saved"): Promise<void> {
    this.phase = phase;
    this.show(report, true);
    if (!this.terminal.hasKeys) this.close();
    await this.ended;
  }

  readonly close = (): void => {
    if (!this.isOpen) return;
    this.isOpen = false;
    clearInterval(this.ticker);
    this.log.divert = undefined;
    for (const signal of SIGNALS) process.off(signal, this.close);
    this.terminal.close();
    this.end();
  };

  private show(report: Report, takesKeys: boolean): void {
    if (!this.isOpen) return;
    this.explorer ??= new Explorer(report, this.display());
    this.explorer.receive(report);
    if (takesKeys) this.terminal.listen();
    this.paintSoon();
  }

  private tick(): void {
    const [at, { events }, { samples }] = [performance.now(), this.session, this];
    if (events !== samples.at(-1)?.events) this.lastEventAt = at;
    samples.push({ at, events });
    while (samples.length > 2 && at - (samples[0]?.at ?? 0) > RATE_WINDOW_MS) samples.shift();
    if (this.phase === "live" || this.terminal.isBehind) this.paintSoon();
  }

  private display(): Display {
    const { columns, rows } = process.stdout;
    return { ...styleOptions(this.settings), width: columns || 80, height: rows || 24, measureWide: stringWidth };
  }

  private resize(): void {
    if (this.explorer) this.explorer.display = this.display();
    this.paintSoon();
  }

  private press(key: Key): void {
    this.warning = undefined;
    clearTimeout(this.typing);
    this.typing = undefined;
    if (this.explorer?.press(key) === false) this.close();
    else if (this.explorer?.isTyping && editsText(key))
      this.typing = setTimeout(() => {
        this.typing = undefined;
        this.paintSoon();
      }, TYPING_MS);
    this.paintSoon();
  }

  /** Keys that arrive together get one frame. */
  private paintSoon(): void {
    this.nextPaint ??= setImmediate(() =>
      this.paint().catch((error: unknown) => {
        this.end(error);
        this.close();
      }),
    );
  }

  private async paint(): Promise<void> {
    this.nextPaint = undefined;
    const { explorer, terminal } = this;
    if (!explorer || !this.isOpen) return;
    if (this.typing) return terminal.paint(explorer.echo(this.intake()));
    terminal.paint(explorer.frame(this.intake()));
    const { request } = explorer;
    const began = performance.now();
    if (!request || (!request.isFirst && this.phase === "live" && began < this.restsUntil)) return;
    request.answer(await this.session.report(request.view));
    terminal.paint(explorer.frame(this.intake()));
    this.restsUntil = performance.now() + (performance.now() - began) * REST_FACTOR;
  }

  private intake(): Intake {
    const [now, first, last] = [performance.now(), this.samples[0], this.samples.at(-1)];
    const { phase, warning } = this;
    const logged = warning && now - warning.at < WARNING_SHOWN_MS ? warning.text : undefined;
    return {
      phase,
      events: this.session.events,
      eventsPerSecond:
        first && last && last.at > first.at ? (1000 * (last.events - first.events)) / (last.at - first.at) : 0,
      quietSeconds: (now - this.lastEventAt) / 1000,
      warning: logged ?? (this.terminal.hasKeys ? undefined : NO_KEYS_YET),
    };
  }
}
