import type { TreeFile } from "../intake/entry.js";
import { SecretStore } from "../salt/secrets/store.js";
import { ByteReader } from "./byte-reader.js";
import type { Block } from "./document/block.js";
import { FastPath, type FastPathOptions, scansFor } from "./fast/fast-path.js";
import type { Scans } from "./fast/scans.js";
import type { FastEvents, FastKind } from "./fast-events.js";
import { LogRepeats } from "./log-repeats.js";
import { lineOf, type Observation, sourceOf } from "./observation.js";
import { eventIdentity, Repeats } from "./repeats.js";
import { findSecrets, SecretLines } from "./secret-finder.js";
import { type InputProblem, Source, type SourceHost } from "./source.js";

export interface ReadingOptions {
  /** Absent where every event must be parsed in full. */
  fastPath?: FastPathOptions;
  /** Gives the same bytes back as a subclass with faster searches, as Node's `Buffer` is. */
  adoptBytes?: (bytes: Uint8Array) => Uint8Array;
  /** The names of the streams that nobody can open afterwards, whose lines are therefore not numbered. */
  unsaved?: string[];
  onSource?: (name: string) => void;
  localToUtc?: (local: number) => number;
}

export interface FastObserver {
  acceptsFrom(kind: FastKind): number;
  /** How many it takes at once. */
  room(): number;
  observe(events: FastEvents): void;
}

export interface Observer {
  observe(observation: Observation): void;
  /** Takes the events from which it would learn no more if they were parsed. */
  fast?: FastObserver;
  /** Is given the blocks of pasted text, which are not masked. */
  keep?(block: Block): void;
  /** Is told how to list some files of a state tree, a pillar or a configuration. */
  keepFiles?(list: () => TreeFile[]): void;
}

const MOST_PROBLEMS = 1000;

/** All the sources of one analysis. It counts what they hold, and passes each observation on once. */
export class Reading implements SourceHost {
  /** What any of the sources gave away, for the last pass over the output. */
  readonly secrets = new SecretStore();
  readonly sources: Source[] = [];
  readonly problems: InputProblem[] = [];
  /** Why each file could not be read, or not to its end. */
  readonly faults = new Map<string, string>();
  /** Those of the files that are damaged, encrypted or past a limit. */
  readonly damaged = new Set<string>();
  /** Files of bundles that hold nothing of Salt's. */
  passedOver = 0;
  /** Whether a state tree, a pillar or a configuration was among the inputs. */
  hasTree = false;
  problemCount = 0;
  events = 0;
  damagedEvents = 0;
  repeatedEvents = 0;
  readonly localToUtc: ReadingOptions["localToUtc"];
  /** Absent where every event must be parsed in full. */
  readonly scans: Scans | undefined;
  private readonly repeats = new Repeats();
  private readonly logRepeats = new LogRepeats(this.sources);

  constructor(
    private readonly observer: Observer,
    private readonly options: ReadingOptions,
  ) {
    this.localToUtc = options.localToUtc;
    this.scans = options.fastPath && scansFor(options.fastPath);
  }

  /** A source whose observations the caller makes itself, from records that are not text. */
  addSource(name: string): Source {
    const source = new Source(name, this.sources.length, this);
    this.sources.push(source);
    this.options.onSource?.(name);
    return source;
  }

  open(name: string): ByteReader {
    return this.readerOf(this.addSource(name));
  }

  readerOf(source: Source): ByteReader {
    const fastPath = this.scans && new FastPath(source, this.scans);
    return new ByteReader(source, new SecretLines(this.secrets), fastPath, this.options.adoptBytes);
  }

  locate(place: number): { file: string; line: number | null } {
    const { name: file = "", linesBefore = 0 } = this.sources[sourceOf(place)] ?? {};
    const line = this.options.unsaved?.includes(file) ? 0 : lineOf(place);
    return { file, line: line === 0 ? null : linesBefore + line };
  }

  observe(observation: Observation): void {
    if (observation.kind === "event") {
      const { at, timing } = observation.provenance;
      const isRepeat = timing === "stamp" && this.repeats.isRepeat(at, eventIdentity(observation));
      this[isRepeat ? "repeatedEvents" : "events"]++;
      if (isRepeat) return;
      if (observation.isDamaged) this.damagedEvents++;
    } else if (observation.kind === "message" || observation.kind === "sign-in") {
      if (this.logRepeats.isRepeat(observation)) return;
    }
    findSecrets(this.secrets, observation);
    this.observer.observe(observation);
  }

  acceptsFastFrom(kind: FastKind): number {
    return this.observer.fast?.acceptsFrom(kind) ?? Number.POSITIVE_INFINITY;
  }

  get fastRoom(): number {
    return this.observer.fast?.room() ?? 0;
  }

  observeFast(events: FastEvents): void {
    const { count } = events;
    this.repeats.dropFrom(events);
    this.events += events.count;
    this.repeatedEvents += count - events.count;
    this.observer.fast?.observe(events);
  }

  keep(block: Block): void {
    this.observer.keep?.(block);
  }

  /** The list is asked for, and a file read, only when a finding needs it. Its secrets are then masked everywhere. */
  keepFiles(list: () => TreeFile[]): void {
    const read = (file: TreeFile): string => {
      const text = file.read();
      const secrets = new SecretLines(this.secrets);
      for (const line of text.split(/\r?\n/)) secrets.read(line);
      return text;
    };
    this.observer.keepFiles?.(() => list().map((file) => ({ ...file, read: () => read(file) })));
  }

  get hasDamage(): boolean {
    return this.damaged.size > 0;
  }

  giveUp(file: string, why: string, isDamage = false): void {
    // What is told first is the cause, unless only the second is damage.
    if (this.damaged.has(file)) return;
    if (isDamage) this.damaged.add(file);
    this.faults.set(file, why);
    this.complain({ file, line: null, message: why });
  }

  complain(problem: InputProblem): void {
    const last = this.problems.at(-1);
    // The first complaint about a line is the cause, and the next its effect.
    if (last?.file === problem.file && last.line === problem.line && problem.line !== null) return;
    if (this.problemCount++ < MOST_PROBLEMS) this.problems.push(problem);
  }
}
