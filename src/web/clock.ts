import type { Time } from "../report/types.js";

const FIXED_OFFSET = /^UTC(?:([+-])(\d\d?)(?::(\d\d))?)?$/;

/** Writes times as `2025-02-11 19:44:48` in a zone that `--tz` takes: a name, or an offset such as `UTC+2`. */
export function clockIn(zone: string): (time: Time | null) => string {
  const [fixed, sign, hours = 0, minutes = 0] = FIXED_OFFSET.exec(zone) ?? [];
  const shift = (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
  // Swedish dates are those of ISO 8601.
  const format = new Intl.DateTimeFormat("sv", {
    timeZone: fixed ? "UTC" : zone,
    dateStyle: "short",
    timeStyle: "medium",
  });
  return (time) => (time === null ? "" : format.format(Date.parse(time) + shift));
}
