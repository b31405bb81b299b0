import { type Provenance, sourceOf } from "../input/observation.js";
import { CLIENT_TIMEOUT, MINUTE } from "../salt/time.js";
import { addTo, bisect } from "../salt/values.js";
import type { FactsView } from "../store/facts.js";
import type { Job } from "../store/job.js";
import type { Episode } from "../store/messages.js";
import type { Minion } from "../store/minion.js";
import type { PastedText } from "./advice/pasted-text.js";

/** A minion retries a master about once a minute, so a job this close to its error falls into the same trouble. */
const NEARBY = 2 * MINUTE;
const MOST_LOOKED_AT = 50;

/** Tells the masters of one fleet apart. No event names its master, so only the captures and the prompts can. */
export class Masters {
  private publishes: Map<number, number[]> | undefined;
  private promptHosts: Set<string> | undefined;

  constructor(private readonly context: { facts: FactsView; jobs: Job[]; pasted: PastedText }) {}

  /**
   * Whether two places lie in captures of different masters: each has a job that the other was listening for and lacks.
   * Captures of one master follow each other, or share their jobs.
   */
  differ(a: Provenance, b: Provenance): boolean {
    if (sourceOf(a.place) === sourceOf(b.place)) return false;
    const [own, other] = [this.publishesBeside(a), this.publishesBeside(b)];
    const isWithin = (inner: number[], outer: number[]): boolean => {
      const next = inner[bisect(inner.length, (at) => (inner[at] as number) > (outer[0] ?? 0))];
      return next !== undefined && next < (outer.at(-1) ?? 0);
    };
    return isWithin(own, other) && isWithin(other, own);
  }

  /** Whether `salt` was typed on more than one host. */
  get havePrompts(): boolean {
    this.promptHosts ??= new Set(this.context.pasted.commands.flatMap((command) => this.hostOf(command) ?? []));
    return this.promptHosts.size > 1;
  }

  /** The host in the prompt of the `salt` command that printed this. */
  hostOf({ place }: { place: number }): string | undefined {
    const command = this.context.pasted.commandAt(place);
    return command?.words[0] === "salt" ? command.host?.replace(/\..*/, "") : undefined;
  }

  /**
   * A job that was answered at once while a minion logged that a master does not answer.
   * Without a minion it must have been answered by all.
   */
  servedDuring({ message, last: to, count }: Omit<Episode, "jids">, minion: Minion | undefined): Job | undefined {
    const { reason, side, provenance: from } = message;
    const isSignIn = reason?.name === "master-unreachable" || reason?.name === "sign-in-failed";
    // Timeouts that come now and then fit a master that is sometimes busy.
    const isSteady = reason?.name === "request-timeout" && count > 2 && to.at - from.at < count * MINUTE;
    if (side === "master" || from.timing === "guess" || !(isSignIn || isSteady)) return undefined;
    const { jobs } = this.context;
    const first = bisect(jobs.length, (at) => (jobs[at] as Job).start.at > from.at - NEARBY);
    const near = jobs
      .slice(first, first + MOST_LOOKED_AT)
      .filter((job) => job.publish?.timing === "stamp" && job.size > 0 && job.start.at < to.at + NEARBY)
      .filter((job) => !minion || job.replies.has(minion.index));
    if (!near.every((job) => (minion ? job.hasReturned(minion.index) : job.answered === job.size))) return undefined;
    const prompt = near.filter((job) => job.lastAt - job.start.at < CLIENT_TIMEOUT);
    const next = prompt.find((job) => job.start.at > from.at);
    if (!next || next.start.at < to.at) return next;
    // A request may have met a short overload between two jobs. A failed sign-in would have ended in a start.
    const hasStarted = (minion ? [minion] : this.context.facts.minions.slice(0, MOST_LOOKED_AT)).some(
      ({ activity, startKinds }) => (activity.firstAfter(startKinds, from.at)?.at ?? next.start.at) < next.start.at,
    );
    return isSignIn && next !== prompt[0] && !hasStarted ? next : undefined;
  }

  /** The times of the publishes in the same capture, probes and the listener's own run included. */
  private publishesBeside({ place }: Provenance): number[] {
    if (!this.publishes) {
      this.publishes = new Map();
      for (const { start } of this.context.facts.jobs.values())
        if (start.timing === "stamp") addTo(this.publishes, sourceOf(start.place), start.at);
      for (const times of this.publishes.values()) times.sort((a, b) => a - b);
    }
    return this.publishes.get(sourceOf(place)) ?? [];
  }
}
