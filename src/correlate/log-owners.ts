import { type Message, type Provenance, sourceOf } from "../input/observation.js";
import { addTo } from "../salt/values.js";
import type { Facts } from "../store/facts.js";
import type { Job } from "../store/job.js";
import type { LoggedStep } from "../store/job-parts.js";
import type { Minion } from "../store/minion.js";

type Line = { provenance: Provenance; minion?: string; host?: string };

/** Parts of any log's path, which may also be somebody's id. */
const COMMON_NAMES = /^(?:minion|master|salt|log|logs|var|tmp|local|home|root|test)$/;
const MOST_PATH_WORDS = 8;

const shortName = (name: string): string => (/^[\d.]+$/.test(name) ? name : name.replace(/\..*/, "").toLowerCase());

/** Says whose a minion's log is: by an id or a jid in it, by the host that wrote it, or by its path. */
export class LogOwners {
  /** By source and host, since one journal may hold the lines of many. */
  private readonly owners = new Map<string, Minion>();
  private readonly pathOwners = new Map<number, Minion | undefined>();
  private byShortName: Map<string, Minion[]> | undefined;

  constructor(private readonly facts: Facts) {
    for (const job of facts.jobs.values())
      for (const step of job.logged ?? []) this.learn(step, this.minionIn(job, step.says === "return-failed"));
    for (const { message, jids } of facts.messages.episodes) {
      if (message.side === "master") continue;
      const jobs = [...jids].flatMap((jid) => facts.jobs.get(jid) ?? []);
      this.learn(message, jobs.map((job) => this.minionIn(job, true)).find(Boolean));
    }
  }

  ofStep(job: Job, step: LoggedStep): Minion | undefined {
    return this.named(step) ?? this.minionIn(job, step.says === "return-failed") ?? this.ofLog(step);
  }

  /** The minion that the message is about: the one that it names, or else the one that wrote it. */
  ofMessage(message: Message): Minion | undefined {
    const about = this.facts.findMinion(message.reason?.facts.minion ?? "");
    return about ?? (message.side === "master" ? undefined : (this.named(message) ?? this.ofLog(message)));
  }

  private named({ minion }: Line): Minion | undefined {
    return minion === undefined ? undefined : this.facts.findMinion(minion);
  }

  /** The job's only minion or, for a line that says that it went wrong, the only one that did not return. */
  private minionIn(job: Job, wentWrong: boolean): Minion | undefined {
    if (job.size === 1) return this.facts.minionAt(job.replies.anyMinion);
    const [silent] = wentWrong && job.size - job.answered === 1 ? job.replies.rows((reply) => reply === "none") : [];
    return silent && this.facts.minionAt(silent.minion);
  }

  private learn(line: Line, byJid: Minion | undefined): void {
    const owner = this.named(line) ?? byJid;
    if (owner) this.owners.set(`${sourceOf(line.provenance.place)} ${line.host}`, owner);
  }

  private ofLog({ provenance, host }: Line): Minion | undefined {
    const source = sourceOf(provenance.place);
    const owner = this.owners.get(`${source} ${host}`) ?? (host === undefined ? undefined : this.withName(host));
    if (owner || this.pathOwners.has(source)) return owner ?? this.pathOwners.get(source);
    this.pathOwners.set(source, this.inPath(this.facts.sourceNames[source] ?? ""));
    return this.pathOwners.get(source);
  }

  private withName(name: string): Minion | undefined {
    if (!this.byShortName) {
      this.byShortName = new Map();
      for (const minion of this.facts.minions) addTo(this.byShortName, shortName(minion.id), minion);
    }
    const [only, another] = this.byShortName.get(shortName(name)) ?? [];
    return this.facts.findMinion(name) ?? (another ? undefined : only);
  }

  /** The minion that the path names nearest to its end, as `web2/var/log/salt/minion` and `minion-web2.log` do. */
  private inPath(path: string): Minion | undefined {
    for (const part of path.split(/[/\\]/).reverse()) {
      const pieces = part.split(/([._-])/, 2 * MOST_PATH_WORDS);
      for (let length = pieces.length | 1; length > 0; length -= 2) {
        for (let from = 0; from + length <= pieces.length; from += 2) {
          const name = pieces.slice(from, from + length).join("");
          const minion = COMMON_NAMES.test(name) ? undefined : this.withName(name);
          if (minion) return minion;
        }
      }
    }
    return undefined;
  }
}
