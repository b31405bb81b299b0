import { InvalidArgumentError } from "commander";
import { DateTime, IANAZone, Info } from "luxon";
import type { Moment } from "../report/options.js";
import { parseVersion } from "../salt/versions.js";
import { UserError } from "./errors.js";

const UNIT_SECONDS: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
const UNIT_BYTES: Record<string, number> = { "": 1, k: 2 ** 10, m: 2 ** 20, g: 2 ** 30, t: 2 ** 40 };
const SMALLEST_RECORDING = 2 ** 14;

function reject(message: string): never {
  throw new InvalidArgumentError(message);
}

function secondsOf(text: string): number | undefined {
  if (!/^(?:\d+(?:\.\d+)?(?:ms|[smhdw]) ?)+$/.test(text)) return undefined;
  return [...text.matchAll(/([\d.]+)([a-z]+)/g)].reduce(
    (sum, [, number, unit = ""]) => sum + Number(number) * (UNIT_SECONDS[unit] ?? 0),
    0,
  );
}

export function parseDuration(text: string): number {
  return (secondsOf(text) ?? secondsOf(`${text}s`)) || reject("Give a duration such as 90, 90s, 5m or 1h30m.");
}

export function parseSize(text: string): number {
  const [, number, unit = ""] = /^(\d+(?:\.\d+)?) ?([kmgt]?)(?:i?b)?$/i.exec(text) ?? [];
  const bytes = Number(number) * (UNIT_BYTES[unit.toLowerCase()] ?? 0);
  return bytes >= SMALLEST_RECORDING ? bytes : reject("Give a size of at least 16k, such as 500M or 2G.");
}

/** A bare `1` could be all or one in a hundred, so the sign is required. */
export function parseShare(text: string): number {
  const percent = /^\d+(?:\.\d+)?%$/.test(text) ? Number.parseFloat(text) : Number.NaN;
  return percent <= 100 ? percent / 100 : reject("Give a percentage with its sign, such as 99%.");
}

export function parseZone(text: string): string {
  if (text.toUpperCase() === "UTC") return "UTC";
  if (text === "local") return DateTime.local().zoneName;
  const zone = /^[+-]\d/.test(text) ? `UTC${text}` : text;
  return /^UTC[+-]\d\d?(:\d\d)?$/.test(zone) || IANAZone.isValidZone(zone)
    ? zone
    : reject("Give a zone such as Europe/Berlin, UTC+2 or local.");
}

export function parseRelease(text: string): string {
  return parseVersion(text) ? text : reject("Give a release such as 3006.9 or 2019.2.5.");
}

export function parsePattern(text: string): RegExp {
  try {
    return new RegExp(text);
  } catch (error) {
    return reject(`${(error as Error).message}.`);
  }
}

export interface Address {
  host: string;
  port: number;
}

export function parseAddress(text: string): Address {
  const [, host, port] = /^(?:\[?(.*?)\]?:)?(\d{1,5})$/.exec(text) ?? [];
  return Number(port) <= 65_535
    ? { host: host || "127.0.0.1", port: Number(port) }
    : reject("Give a port, or host:port.");
}

/** Options that take several values may be repeated, or given a list with commas. */
export const listOf =
  (allowed?: readonly string[], hint = `Choose from ${allowed?.join(", ")}.`) =>
  (text: string, earlier: string[] = []): string[] => {
    const items = text.split(",").filter(Boolean);
    const stranger = allowed && items.find((item) => !allowed.includes(item));
    return stranger ? reject(hint) : [...earlier, ...items];
  };

export function parseMoment(option: string, text: string | undefined, zone: string): Moment | undefined {
  if (text === undefined) return undefined;
  const secondsBeforeEnd = secondsOf(text);
  if (secondsBeforeEnd !== undefined) return { secondsBeforeEnd };
  const [, hours, minutes, seconds = 0] = /^([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?$/.exec(text) ?? [];
  if (hours !== undefined)
    return {
      secondsOfDay: 3600 * Number(hours) + 60 * Number(minutes) + Number(seconds),
      localToUtc: localToUtc(zone),
    };
  // Without a date luxon would assume today's, which says nothing about a capture.
  const time = /^\d{4}-\d\d-\d\d/.test(text) ? DateTime.fromISO(text.replace(" ", "T"), { zone }) : undefined;
  if (time?.isValid) return time.toJSDate();
  throw new UserError(
    `${option} ${text}: give a date and time such as "2025-02-11 19:44", a time of day such as 19:44, or a time before the capture's end such as 2h`,
  );
}

/** Turns a log's local time, read as if it were UTC, into UTC. Both are microseconds. */
export function localToUtc(zoneName: string): (local: number) => number {
  const zone = Info.normalizeZone(zoneName);
  const offsets = new Map<number, number>();
  return (local) => {
    // Asking for an offset is slow, and it changes only on a quarter hour.
    const quarter = Math.floor(local / 900e6);
    const offset =
      offsets.get(quarter) ??
      DateTime.fromMillis(quarter * 900e3, { zone: "UTC" }).setZone(zone, { keepLocalTime: true }).offset;
    offsets.set(quarter, offset);
    return local - offset * 60e6;
  };
}
