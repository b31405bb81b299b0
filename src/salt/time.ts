/** Times are whole microseconds since 1970, which a double holds exactly. */
export const SECOND = 1_000_000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;

/** How long the `salt` command waits before its first probe (`timeout`). */
export const CLIENT_TIMEOUT = 5 * SECOND;
/** How long it waits for a probe's answers (`gather_job_timeout`). */
export const PROBE_TIMEOUT = 10 * SECOND;

/** Guesses that only count lines start in 1970; those from a jid are real times. */
export const isRealTime = (at: number): boolean => at > Date.UTC(2000, 0) * 1000;

const STAMP = /^(\d{4})-(\d\d)-(\d\d)[T ](\d\d):(\d\d):(\d\d)(?:[.,](\d{1,9}))?(?:Z|([+-])(\d\d):?(\d\d))?$/;
const JID = /^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(\d{6})(?:_\d+)?$/;

function timeOf(parts: RegExpExecArray | null): number | undefined {
  if (!parts) return undefined;
  const part = (index: number): number => Number(parts[index] ?? 0);
  const [year, month, day] = [part(1), part(2), part(3)];
  if (year < 2000 || year > 2200 || month < 1 || month > 12 || day < 1 || day > 31) return undefined;
  if (part(4) > 23 || part(5) > 59 || part(6) > 60) return undefined;
  const micros = Number((parts[7] ?? "").padEnd(6, "0").slice(0, 6));
  const offset = (parts[8] === "-" ? -1 : 1) * (part(9) * HOUR + part(10) * MINUTE);
  return Date.UTC(year, month - 1, day, part(4), part(5), part(6)) * 1000 + micros - offset;
}

/** Reads a `_stamp`, or a log's time as if it were UTC. A masked one gives nothing. */
export function parseStamp(stamp: unknown): number | undefined {
  return typeof stamp === "string" ? timeOf(STAMP.exec(stamp)) : undefined;
}

/** The time that a jid spells: UTC since Salt 3000, the master's local time before. */
export function jidTime(jid: string | undefined): number | undefined {
  return jid === undefined ? undefined : timeOf(JID.exec(jid));
}

/** `Date` is slow to write, and a report's times mostly share their minute with the one before. */
let written = { minute: Number.NaN, text: "" };

/** Writes a time as Salt wrote `_stamp` before 3008: UTC, with no zone. */
export function formatStamp(at: number): string {
  const minute = Math.floor(at / MINUTE);
  if (minute !== written.minute) written = { minute, text: new Date(minute * 60_000).toISOString().slice(0, -7) };
  const digits = String(Math.floor(at - minute * MINUTE)).padStart(8, "0");
  return `${written.text}${digits.slice(0, 2)}.${digits.slice(2)}`;
}

export function formatDuration(seconds: number): string {
  if (seconds < 0) return `-${formatDuration(-seconds)}`;
  if (seconds < 0.9995) return `${Math.round(seconds * 1000)}ms`;
  if (seconds < 59.95) return `${seconds.toFixed(1)}s`;
  const whole = Math.round(seconds);
  if (whole < 3600) return `${Math.floor(whole / 60)}m ${whole % 60}s`;
  const minutes = Math.floor(whole / 60);
  if (minutes < 1440) return `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
  return `${Math.floor(minutes / 1440)}d ${Math.floor((minutes % 1440) / 60)}h`;
}
