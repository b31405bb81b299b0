/** The largest event, in bytes. A highstate return of 100 MB is real; a JavaScript string ends at twice this limit. */
export const MAX_EVENT_SIZE = 256 * 1024 * 1024;
/** The deepest nesting. Salt's own serializer gives up at about this depth. */
export const MAX_DEPTH = 1000;

export const TOO_LARGE = `the event is larger than ${MAX_EVENT_SIZE / 1024 / 1024} MiB, so only its start was read`;
export const TOO_DEEP = `the event is nested more than ${MAX_DEPTH} levels deep, so only its start was read`;

export function isTooDeep(value: unknown, room = MAX_DEPTH): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (room === 0) return true;
  return (Array.isArray(value) ? value : Object.values(value)).some((item) => isTooDeep(item, room - 1));
}
