import type { TagCount } from "../correlate/tag-counts.js";
import type { RuleContext } from "../diagnose/context.js";
import { type Chain, isLoggedFor, jobDuring } from "../diagnose/reactors/chain.js";
import { matchesGlob } from "../salt/glob.js";
import { maskSecrets } from "../salt/secrets.js";
import { compareText } from "../salt/values.js";
import type { Job } from "../store/job.js";
import { secondsBetween } from "./provenance.js";
import type { Reactors, Trigger } from "./types.js";

/** The events that are only counted, by their tags without the jid and the minion. */
const COUNTED = /^(?:salt\/(?:beacon|job|run|wheel|batch|presence)|minion\/refresh)\//;

export function triggerOf({ reactors, facts }: RuleContext, job: Job): Trigger | undefined {
  const { event, reactor } = reactors.triggerOf(job) ?? {};
  if (!event || !reactor) return undefined;
  return {
    tag: maskSecrets(event.tag),
    minion: event.minion ?? null,
    during: jobDuring(facts, event)?.key ?? null,
    reactor: reactor.path,
    seconds: secondsBetween(event.provenance, job.start),
  };
}

function matchesOf({ reactor: { pattern, unread }, events }: Chain, tags: TagCount[]): number | null {
  const counted = tags.filter(({ tag }) => COUNTED.test(tag));
  const matching = counted.filter(({ tag }) => matchesGlob(pattern, tag));
  // A pattern that names a minion or a beacon's path asks for more than was kept.
  if (counted.some((each) => !matching.includes(each) && matchesGlob(each.tag, pattern))) return null;
  return unread ? 0 : matching.reduce((sum, each) => sum + each.events, events.length);
}

const hasFailed = ({ runner, replies }: Job): boolean =>
  runner?.returned?.result.outcome === "failed" || replies.count("failed") > 0;

export function reactorsOf({ reactors, facts }: RuleContext, tags: TagCount[]): Reactors {
  const errorsOf = (chain: Chain): number =>
    facts.messages.episodes.reduce(
      (sum, { message, count }) => sum + (isLoggedFor(chain, message.reason) ? count : 0),
      0,
    );
  return {
    configured: reactors.chains.map((chain) => ({
      tag: maskSecrets(chain.reactor.pattern),
      file: chain.reactor.path,
      matched: matchesOf(chain, tags),
      ran: chain.reactor.files.length > 0 ? chain.jobs.length : null,
      failed: chain.reactor.files.length > 0 ? chain.jobs.filter(hasFailed).length : null,
      errors: errorsOf(chain),
    })),
    unmatched: [...reactors.unmatched]
      .map(([tag, events]) => ({ tag: maskSecrets(tag), events: events.length, keys: events.at(-1)?.keys ?? [] }))
      .sort((a, b) => b.events - a.events || compareText(a.tag, b.tag)),
    dropped: facts.customEvents.dropped,
  };
}
