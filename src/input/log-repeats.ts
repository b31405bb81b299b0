import { type Message, type SignIn, sourceOf } from "./observation.js";

/** Overlapping files are read side by side, so a repeat comes soon after its original. */
const WINDOW = 1 << 16;
/** A whole fleet may log one record in one millisecond. It is compared with those of the files that were read last. */
const MOST_FILES = 64;

/** What rotating, packing and copying add to a file's name. The last number of an address is no such thing. */
const SUFFIXES =
  /(?:\.(?:log|txt|gz|xz|zst|bz2|old|bak|orig)|(?<!\d\.\d+)\.\d{1,4}|[-._]\d{4}-?\d\d-?\d\d[\d-]{0,12}|[-._ ]copy| ?\(\d+\))+$/i;
const NAMES_NO_HOST = /^(?:|\.|var|logs?|salt|(?:salt-)?minion|old|new|messages|syslog|\(standard input\))$/i;

/** Every container counts its processes from 1, so a whole fleet may share a pid below this. */
const LEAST_TELLING_PID = 100;

/** How often one file has logged a record. */
interface Tally {
  source: number;
  minion: string | undefined;
  pid: number | undefined;
  count: number;
}

/** Knows a log's record that another file holds too. A record that one file holds twice was logged twice. */
export class LogRepeats {
  private tallies = new Map<string, Tally[]>();
  private olderTallies = new Map<string, Tally[]>();
  private readonly hostNames = new Map<number, string[]>();

  constructor(private readonly sources: readonly { name: string }[]) {}

  isRepeat(record: Message | SignIn): boolean {
    const { at, timing, place } = record.provenance;
    if (timing === "guess") return false;
    const isSignIn = record.kind === "sign-in";
    const tallies = this.talliesOf(
      isSignIn ? `${at} ${record.act} ${record.minion}` : `${at} ${record.host} ${record.jid} ${record.message}`,
    );
    const source = sourceOf(place);
    const pid = isSignIn ? undefined : record.pid;
    const own = tallies.find((each) => each.source === source) ?? { source, minion: record.minion, pid, count: 0 };
    if (own.count++ === 0 && tallies.push(own) > MOST_FILES) tallies.shift();
    const isHostKnown = isSignIn || record.side === "master" || record.host !== undefined;
    return tallies.some(
      (other) => other !== own && other.count >= own.count && (isHostKnown || this.isOneHost(own, other)),
    );
  }

  private talliesOf(key: string): Tally[] {
    const tallies = this.tallies.get(key) ?? this.olderTallies.get(key) ?? [];
    if (this.tallies.size === WINDOW) [this.olderTallies, this.tallies] = [this.tallies, new Map()];
    this.tallies.set(key, tallies);
    return tallies;
  }

  /** A fleet logs one error in one millisecond, so `web1/minion` and `web2/minion` never repeat each other. */
  private isOneHost(a: Tally, b: Tally): boolean {
    if (a.minion !== undefined && b.minion !== undefined) return a.minion === b.minion;
    // Clones may share a pid too, and their logs then have one name, or one with another number.
    const isOneProcess = a.pid === b.pid && (a.pid ?? 0) >= LEAST_TELLING_PID;
    if (isOneProcess && this.lettersOf(a.source) !== this.lettersOf(b.source)) return true;
    const [first, second] = [this.namesIn(a.source), this.namesIn(b.source)];
    return first.every((name) => second.includes(name)) || second.every((name) => first.includes(name));
  }

  private lettersOf(source: number): string {
    const name = this.sources[source]?.name ?? "";
    return (name.split(/[/\\]/).at(-1) ?? "").replace(SUFFIXES, "").replace(/\d+/g, "");
  }

  /** The parts of a file's path that may name its host. */
  private namesIn(source: number): string[] {
    const names =
      this.hostNames.get(source) ??
      (this.sources[source]?.name ?? "")
        .split(/[/\\]/)
        .map((part, at, { length }) => (at === length - 1 ? part.replace(SUFFIXES, "") : part))
        .filter((part) => !NAMES_NO_HOST.test(part));
    this.hostNames.set(source, names);
    return names;
  }
}
