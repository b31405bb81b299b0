import { matchesGlob } from "../../salt/glob.js";
import { missingRead, optionOf, type Reaction, reactionsIn } from "../../salt/reactors.js";
import type { ReasonMatch } from "../../salt/reasons/reason-match.js";
import { withDescendants } from "../../salt/sls/outline.js";
import { BLANK, canRenderTo } from "../../salt/sls/template.js";
import { MINUTE, SECOND } from "../../salt/time.js";
import { addTo, groupBy } from "../../salt/values.js";
import { BEACONS, KEY_CHANGES, type Kinds, kindsOf, REFUSALS, RETURNS, SIGN_INS } from "../../store/activity.js";
import type { TaggedEvent } from "../../store/custom-events.js";
import type { FactsView } from "../../store/facts.js";
import type { Job } from "../../store/job.js";
import type { Sls } from "../places/sls-files.js";
import { configuredReactors, type GivenFiles, type Reactor } from "./configured.js";

/** A reaction goes out at once, but for the first, which waits until the reactor has loaded its client. */
export const REACTION_TIME = 5 * SECOND;

/** Salt's own events that the activity log holds, each with its tag. */
const OWN_EVENTS: [Kinds, (id: string) => string][] = [
  [kindsOf("start"), (id) => `salt/minion/${id}/start`],
  [kindsOf("legacy-start"), () => "minion_start"],
  [SIGN_INS | REFUSALS, () => "salt/auth"],
  [KEY_CHANGES, () => "salt/key"],
];

/** A reactor, the events that match it, and the jobs that followed them. */
export interface Chain {
  reactor: Reactor;
  events: TaggedEvent[];
  jobs: Job[];
}

export interface Trigger {
  event: TaggedEvent;
  reactor: Reactor;
}

const byTime = (a: TaggedEvent, b: TaggedEvent): number => a.provenance.at - b.provenance.at;

function ownEvents({ minions }: FactsView, pattern: string): TaggedEvent[] {
  return OWN_EVENTS.flatMap(([kinds, tagOf]) =>
    minions.flatMap((minion) => {
      const tag = tagOf(minion.id);
      const seen = matchesGlob(pattern, tag) ? minion.activity.all(kinds) : [];
      return seen.map((provenance) => ({ tag, provenance, minion: minion.id }));
    }),
  );
}

/** A beacon's name is not kept, so one counts only if it came just before a job for its minion, which seldom sends any. */
function beaconBefore(facts: FactsView, { start, target }: Job, pattern: string): TaggedEvent[] {
  const minion = facts.findMinion(target?.expression ?? "");
  if (!minion || !matchesGlob(pattern.split("/")[2] ?? "", minion.id)) return [];
  const { activity, id } = minion;
  const last = activity.lastUpTo(BEACONS, start.at);
  if (!last || start.at - last.at > SECOND) return [];
  let third = activity.firstAfter(BEACONS, start.at - MINUTE);
  for (let more = 2; more > 0 && third; more--) third = activity.firstAfter(BEACONS, third.at);
  return third && third.at < start.at + MINUTE ? [] : [{ tag: `salt/beacon/${id}/…`, provenance: last, minion: id }];
}

function fits(reaction: Reaction, { fun = "", user, target, sls }: Job): boolean {
  if (!canRenderTo(reaction.fun, fun)) return false;
  const mods =
    withDescendants(reaction.entry.children).find(({ key }) => key === "mods") ??
    optionOf(reaction, "arg")?.children[0];
  if (sls && mods?.value && !canRenderTo(mods.value, sls)) return false;
  if (reaction.client !== "local") return user === "Reactor";
  const tgt = optionOf(reaction, "tgt")?.value;
  // A list is spelt otherwise on the bus.
  return target !== undefined && tgt !== undefined && (target.type === "list" || canRenderTo(tgt, target.expression));
}

function isForSender({ file }: Sls, reaction: Reaction): boolean {
  const tgt = optionOf(reaction, "tgt");
  return tgt?.value === BLANK && /\{\{ *data(?:\[['"]id['"]\]|\.id) *\}\}/.test(file.lines()[tgt.index] ?? "");
}

/** Gives each job that follows an event. It has that event only if no other event or job could take the place of either. */
function paired(events: TaggedEvent[], jobs: Job[]): Map<Job, TaggedEvent | undefined> {
  const pairs = new Map<Job, TaggedEvent | undefined>();
  const timeOf = (index: number): number => events[index]?.provenance.at ?? Number.POSITIVE_INFINITY;
  let [next, isCrowded] = [0, false];
  let last: Job | undefined;
  for (const job of jobs) {
    const { at } = job.start;
    while (timeOf(next) < at - REACTION_TIME) next++;
    if (timeOf(next) <= at) {
      const hasRival = timeOf(next + 1) <= at;
      pairs.set(job, isCrowded || hasRival ? undefined : events[next]);
      [next, isCrowded, last] = [next + 1, hasRival, job];
    } else if (last && timeOf(next - 1) >= at - REACTION_TIME) pairs.set(last, undefined);
  }
  return pairs;
}

/** Follows each configured reactor from its events to its jobs. The bus holds no such link, so all of it is inferred. */
export class Reactors {
  readonly chains: Chain[];
  private readonly triggers = new Map<Job, Trigger[]>();

  constructor(private readonly given: GivenFiles & { eventful: Job[] }) {
    this.chains = configuredReactors(given).map((reactor) => this.chainOf(reactor));
  }

  triggerOf(job: Job | undefined): Trigger | undefined {
    const all = (job && this.triggers.get(job)) ?? [];
    return all.every(({ event }) => event.provenance.place === all[0]?.event.provenance.place) ? all[0] : undefined;
  }

  /** The custom events that no reactor in force matches, by tag. */
  get unmatched(): Map<string, TaggedEvent[]> {
    const byTag = groupBy(this.given.facts.customEvents.all, ({ tag }) => tag);
    for (const { reactor, events } of this.chains)
      for (const { tag } of reactor.unread ? [] : events) byTag.delete(tag);
    return byTag;
  }

  private chainOf(reactor: Reactor): Chain {
    const { facts, eventful } = this.given;
    const { pattern, files, unread } = reactor;
    const custom = facts.customEvents.all.filter(({ tag }) => matchesGlob(pattern, tag));
    const events = [...custom, ...ownEvents(facts, pattern)].sort(byTime);
    const isOfBeacon = pattern.startsWith("salt/beacon/");
    // An event for which the file did not render must not claim another reactor's job.
    const hasFailed = facts.messages.episodes.some(({ message }) => isLoggedFor({ reactor, events }, message.reason));
    const jobs = new Set<Job>();
    for (const sls of unread || !(isOfBeacon || events.length > 0) ? [] : files) {
      const rendered = events.filter(
        ({ keys }) => !hasFailed || !sls.template.tags.some(({ code }) => missingRead(code, keys)),
      );
      for (const reaction of reactionsIn(sls.outline)) {
        const fitting = eventful.filter((job) => job.hasStart && job.start.timing === "stamp" && fits(reaction, job));
        const causes = isOfBeacon ? fitting.flatMap((job) => beaconBefore(facts, job, pattern)) : rendered;
        const isAimed = isOfBeacon || isForSender(sls, reaction);
        const bySender = groupBy(causes, ({ minion }) => (isAimed ? minion : ""));
        for (const [sender, own] of groupBy(fitting, ({ target }) => (isAimed ? target?.expression : ""))) {
          for (const [job, event] of paired(bySender.get(sender) ?? [], own)) {
            jobs.add(job);
            if (event) addTo(this.triggers, job, { event, reactor });
          }
        }
      }
    }
    return { reactor, events, jobs: [...jobs] };
  }
}

/** The job that the event's minion was running when it sent the event, if that job can send one. */
export function jobDuring(facts: FactsView, { minion, provenance: { at } }: TaggedEvent): Job | undefined {
  const reply = facts.findMinion(minion ?? "")?.activity.firstAfter(RETURNS, at);
  const job = reply && facts.jobBySerial(reply.job);
  if (!job || !/^(?:event|state)\./.test(job.fun ?? "")) return undefined;
  // Of a `salt-call`, the bus shows only the end.
  const isUnderWay = job.hasStart ? job.start.at < at : job.fun?.startsWith("event.") && reply.at - at < REACTION_TIME;
  return isUnderWay ? job : undefined;
}

/** Whether an error in the master's log is this reactor's. Salt names its file, a reaction's ID or the event's tag. */
export function isLoggedFor({ reactor, events }: Omit<Chain, "jobs">, reason: ReasonMatch | undefined): boolean {
  if (!reason?.name.startsWith("reactor-")) return false;
  const { path, reaction, tag } = reason.facts;
  if (path) return matchesGlob(reactor.path.replace("salt://", "*/"), path);
  if (!reaction) return events.some((each) => each.tag === tag);
  return reactor.files.some(({ outline }) => reactionsIn(outline).some(({ id }) => canRenderTo(id, reaction)));
}
