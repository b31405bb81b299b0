import type { Logger } from "pino";

export const LOG_LEVELS = ["debug", "info", "warn", "error", "silent"] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

const MOST_HELD = 2 ** 20;

/** The tool's own log, on standard error. pino is loaded only when there is something to say. */
export class Log {
  /** While a screen is up, it shows the latest warning in place of the log. */
  divert: ((message: string) => void) | undefined;
  /** The lines that could not be written to the recorder's folder and to standard output, for the metrics. */
  readonly lost = { unsaved: 0, unprinted: 0 };
  private logger: Promise<Logger> | undefined;
  private written: Promise<void> = Promise.resolve();

  constructor(private readonly level: LogLevel) {}

  write(level: Exclude<LogLevel, "silent">, message: string, fields: object = {}): void {
    if (LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(this.level)) return;
    if (this.divert) {
      this.divert(message);
      return;
    }
    this.logger ??= import("pino").then(({ default: pino }) =>
      pino(
        {
          level: this.level,
          base: undefined,
          timestamp: pino.stdTimeFunctions.isoTime,
          formatters: { level: (label) => ({ level: label }) },
        },
        // pino's own destination would stop the whole process until a stalled reader went on.
        { write: (line) => process.stderr.writableLength < MOST_HELD && process.stderr.write(line) },
      ),
    );
    this.written = this.logger.then((logger) => logger[level](fields, message));
  }

  flush(): Promise<void> {
    return this.written;
  }
}
