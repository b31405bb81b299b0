import type { ReadStream } from "node:tty";
import type { Key } from "../../render/screen/keys.js";
import { openKeyboard } from "./keyboard.js";

/** The alternate screen, with no cursor and no wrapping. */
const [ENTER, LEAVE] = ["\x1b[?1049h\x1b[?25l\x1b[?7l", "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l"];

export interface TerminalEvents {
  key(key: Key): void;
  /** All must be painted again, perhaps at another size. */
  wiped(): void;
  /** The terminal has hung up. */
  gone(): void;
}

/** Takes over the terminal, and gives it back on `close`, on Ctrl-Z and at any exit. */
export class Terminal {
  /** The last frame was left out. */
  isBehind = false;
  private keyboard: ReadStream | undefined;
  private painted: string[] = [];
  private isTaken = false;

  constructor(private readonly events: TerminalEvents) {
    process.once("exit", this.close).on("SIGCONT", this.take).once("SIGQUIT", this.quit);
    process.stdout.on("resize", this.wipe);
    this.take();
  }

  get hasKeys(): boolean {
    return this.keyboard !== undefined;
  }

  listen(): void {
    this.keyboard ??= openKeyboard((key) => this.onKey(key))
      ?.on("error", this.events.gone)
      .on("end", this.events.gone)
      .setRawMode(true);
  }

  /** Writes only the lines that have changed, and nothing while the terminal is behind. */
  paint(lines: string[]): void {
    this.isBehind = process.stdout.writableLength > 0;
    if (!this.isTaken || this.isBehind) return;
    const changed = lines
      .map((line, at) => (line === this.painted[at] ? "" : `\x1b[${at + 1}H\x1b[2K${line}`))
      .join("");
    this.painted = lines;
    if (changed !== "") process.stdout.write(changed);
  }

  readonly close = (): void => {
    process.off("exit", this.close).off("SIGCONT", this.take).off("SIGQUIT", this.quit);
    process.stdout.off("resize", this.wipe);
    this.release();
    this.keyboard?.removeAllListeners("keypress").pause();
  };

  /** In raw mode the terminal sends no signals, and the other commands of a pipeline need them too. */
  private onKey(key: Key): void {
    if (key === "ctrl-c" && this.keyboard !== process.stdin) process.kill(0, "SIGINT");
    else if (key === "ctrl-l") this.wipe();
    else if (key !== "ctrl-z") this.events.key(key);
    else {
      this.release();
      process.kill(0, "SIGTSTP");
      this.take();
    }
  }

  private readonly quit = (): void => {
    this.close();
    process.kill(process.pid, "SIGQUIT");
  };

  private readonly take = (): void => {
    if (!this.isTaken) process.stdout.write(ENTER);
    this.isTaken = true;
    // The shell may have reset the mode while this process was stopped, which Node does not know.
    this.keyboard?.setRawMode(false).setRawMode(true);
    this.wipe();
  };

  private release(): void {
    if (this.isTaken) process.stdout.write(LEAVE);
    this.isTaken = false;
    this.keyboard?.setRawMode(false);
  }

  private readonly wipe = (): void => {
    this.painted = [];
    this.events.wiped();
  };
}
