const SHOWN_AFTER_MS = 1000;
const REDRAWN_EVERY_MS = 100;
const BAR_WIDTH = 24;

/** A bar on standard error, if that is a terminal, for reading that takes more than a second. */
export class Progress {
  private done = 0;
  private nextDraw = performance.now() + SHOWN_AFTER_MS;
  private isShown = false;
  private total: number | undefined;

  constructor(private readonly measure: () => number) {}

  advance(bytes: number): void {
    this.done += bytes;
    if (performance.now() < this.nextDraw || !process.stderr.isTTY) return;
    this.total ??= this.measure();
    if (this.total === 0) return;
    this.nextDraw = performance.now() + REDRAWN_EVERY_MS;
    this.isShown = true;
    const share = Math.min(1, this.done / this.total);
    const bar = "█".repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
    const line = `${bar} ${Math.floor(share * 100)}% of ${Math.ceil(this.total / 1e6)} MB`;
    process.stderr.write(`\r${line.slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`);
  }

  end(): void {
    if (this.isShown) process.stderr.write("\r\x1b[K");
  }
}
