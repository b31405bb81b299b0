import { bisect, hashText, nameOf } from "../salt/values.js";
import type { FastEvents } from "./fast-events.js";
import type { BusEvent } from "./observation.js";

/** Overlapping files are read side by side, so a repeat comes soon after its original. */
const WINDOW = 1 << 17;

export const returnIdentity = (jidHash: number, minionHash: number): number => Math.imul(jidHash, 31) ^ minionHash;

/** Of a beacon or a refresh. */
export const signIdentity = (minionHash: number, tagLength: number): number => minionHash ^ tagLength;

export function eventIdentity({ tag, data }: BusEvent): number {
  const cut = tag.startsWith("salt/job/") ? tag.indexOf("/ret/") : -1;
  if (cut > 0)
    return returnIdentity(hashText(tag.slice("salt/job/".length, cut)), hashText(tag.slice(cut + "/ret/".length)));
  if (tag.startsWith("salt/beacon/")) return signIdentity(hashText(tag.split("/", 3)[2] ?? ""), tag.length);
  if (tag.startsWith("minion/refresh/")) return signIdentity(hashText(tag.slice("minion/refresh/".length)), tag.length);
  return hashText(tag) ^ hashText(nameOf(data.id) ?? "");
}

/** Knows an event that was logged twice, or saved in two files, by its stamp and its identity. */
export class Repeats {
  // Most events come in order, and those need no more than a place in a sorted ring, which grows as it fills.
  private readonly stamps: number[] = [];
  private readonly identities: number[] = [];
  private count = 0;
  private latest = 0;
  private stragglers = new Set<string>();
  private olderStragglers = new Set<string>();

  isRepeat(at: number, identity: number): boolean {
    if (at <= this.latest && this.isInRing(at, identity)) return true;
    if (at < this.latest) return this.isKnownStraggler(`${at} ${identity}`);
    const slot = this.count++ & (WINDOW - 1);
    this.stamps[slot] = at;
    this.identities[slot] = identity;
    this.latest = at;
    return false;
  }

  dropFrom(events: FastEvents): void {
    const { count, times, identities } = events;
    let kept = 0;
    for (let event = 0; event < count; event++) {
      if (this.isRepeat(times[event] as number, identities[event] as number)) continue;
      if (kept < event) events.move(event, kept);
      kept++;
    }
    events.count = kept;
  }

  private isInRing(at: number, identity: number): boolean {
    const oldest = Math.max(0, this.count - WINDOW);
    const low =
      at === this.latest
        ? this.count
        : oldest + bisect(this.count - oldest, (index) => (this.stamps[(oldest + index) % WINDOW] as number) > at);
    // A capture whose stamps were all masked alike must not cost a search of the whole ring for each event.
    const first = Math.max(oldest, low - 64);
    for (let i = low - 1; i >= first && this.stamps[i % WINDOW] === at; i--) {
      if (this.identities[i % WINDOW] === identity) return true;
    }
    return false;
  }

  private isKnownStraggler(key: string): boolean {
    if (this.stragglers.has(key) || this.olderStragglers.has(key)) return true;
    if (this.stragglers.size === WINDOW) [this.olderStragglers, this.stragglers] = [this.stragglers, new Set()];
    this.stragglers.add(key);
    return false;
  }
}
