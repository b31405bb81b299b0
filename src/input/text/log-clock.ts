import { jidTime, MINUTE, parseStamp } from "../../salt/time.js";
import type { Provenance } from "../observation.js";
import type { Source } from "../source.js";
import type { Line } from "./line.js";

/** Every time zone is a whole number of quarter hours from UTC. */
const ZONE_STEP = 15 * MINUTE;
const MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec";

/** Turns a log's local times into UTC, by what the log itself gives away about its zone. */
export class LogClock {
  private offset: number | undefined;
  private isOffsetCertain = false;

  constructor(private readonly source: Source) {}

  /** A line that holds both its own time and a `_stamp` settles the zone. */
  calibrate(line: Line, { _stamp }: Record<string, unknown>): void {
    const stamp = parseStamp(_stamp);
    const offset = this.offsetOf(this.localTime(line, stamp), stamp);
    if (offset !== undefined) [this.offset, this.isOffsetCertain] = [offset, true];
  }

  /** `publishedJid` is the jid of a job that begins on this line. It hints at the zone, but old jids are local too. */
  provenance(line: Line, quote: string, publishedJid?: string): Provenance {
    const published = jidTime(publishedJid);
    const place = this.source.firstPlace + line.number;
    const zoned = parseStamp(/\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:?\d\d)/.exec(line.prefix)?.[0]);
    const local = this.localTime(line, published);
    if (!this.isOffsetCertain) this.offset = this.offsetOf(local, published) ?? this.offset;
    const at = local === undefined ? zoned : this.toUtc(local);
    if (at === undefined) {
      this.source.latest = Math.max(this.source.latest, published ?? 0);
      return this.source.guess(line.number, quote);
    }
    this.source.latest = at;
    return { at, timing: this.isOffsetCertain && line.log?.time ? "stamp" : "log", place, quote };
  }

  private toUtc(local: number): number {
    const named = this.isOffsetCertain ? undefined : this.source.host.localToUtc?.(local);
    return named ?? local - (this.offset ?? 0);
  }

  private offsetOf(local: number | undefined, utc: number | undefined): number | undefined {
    if (local === undefined || utc === undefined) return undefined;
    const offset = Math.round((local - utc) / ZONE_STEP) * ZONE_STEP;
    return Math.abs(offset) <= 14 * 60 * MINUTE && Math.abs(local - utc - offset) < 2 * MINUTE ? offset : undefined;
  }

  /** Syslog leaves out the year, so it is taken from a time nearby. */
  private localTime(line: Line, nearby: number | undefined): number | undefined {
    const own = parseStamp(line.log?.time);
    const [, month, day = "", time] =
      (own === undefined && /^([A-Z][a-z]{2}) +(\d+) ([\d:.]+)/.exec(line.prefix)) || [];
    if (!month) return own;
    const year = new Date((nearby ?? this.source.latest) / 1000).getUTCFullYear();
    return parseStamp(
      `${year}-${String(MONTHS.indexOf(month) / 3 + 1).padStart(2, "0")}-${day.padStart(2, "0")} ${time}`,
    );
  }
}
