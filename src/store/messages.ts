import { type Message, type Provenance, sourceOf } from "../input/observation.js";
import { quotedLine } from "../salt/errors/identity.js";
import { generalize } from "../salt/fingerprint.js";
import { thingOf } from "../salt/reasons/precedence.js";
import { MINUTE } from "../salt/time.js";

/** One message, and its repeats for as long as they keep coming. */
export interface Episode {
  message: Message;
  last: Provenance;
  count: number;
  jids: Set<string>;
}

/** A daemon retries well within this time, so a longer pause ends an episode. */
const LONGEST_PAUSE = 10 * MINUTE;
export const MOST_EPISODES = 20_000;
const MOST_JIDS = 100;

/** The errors that stand outside any return: in logs, and loose in a paste. */
export class Messages {
  episodes: Episode[] = [];
  /** Past the bound the oldest episodes are only counted. */
  dropped = 0;
  private open = new Map<string, Episode>();

  add(message: Message): void {
    const { provenance, reason, cause, stateId, side, host, minion, shape, jid } = message;
    const what =
      reason && !cause
        ? `${reason.name} ${reason.inner?.name} ${reason.facts.minion} ${thingOf(reason)}`
        : generalize(`${stateId} ${quotedLine(message)} ${message.detail}`);
    const key = [sourceOf(provenance.place), side, host, minion, shape, what].join("\n");
    let episode = this.open.get(key);
    if (!episode || (provenance.timing !== "guess" && Math.abs(provenance.at - episode.last.at) > LONGEST_PAUSE)) {
      if (this.episodes.length >= MOST_EPISODES) this.dropOldest();
      episode = { message, last: provenance, count: 0, jids: new Set() };
      this.episodes.push(episode);
      this.open.set(key, episode);
    }
    episode.count++;
    episode.last = provenance;
    if (jid !== undefined && episode.jids.size < MOST_JIDS) episode.jids.add(jid);
  }

  /** An error that is new each time must not push out those with a known cause. */
  private dropOldest(): void {
    const unknown = this.episodes.filter(({ message }) => !message.reason);
    const gone = new Set((unknown.length > MOST_EPISODES / 2 ? unknown : this.episodes).slice(0, MOST_EPISODES / 4));
    for (const { count } of gone) this.dropped += count;
    this.episodes = this.episodes.filter((episode) => !gone.has(episode));
    this.open = new Map([...this.open].filter(([, episode]) => !gone.has(episode)));
  }
}
