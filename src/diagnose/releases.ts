import type { FactsView } from "../store/facts.js";
import type { Release, ShownRelease, StatedRelease } from "../store/releases.js";
import { statedReleases } from "./stated-releases.js";

/** The release that is taken for a host. */
export interface HostRelease extends Release {
  /** It is the master's, or of a host that the input does not name, and this host is only taken to run the same. */
  isAssumed?: boolean;
}

const shortName = (name: string): string => name.replace(/\..*/, "").toLowerCase();

/** The one that all of them give, if they agree. */
const agreed = (all: StatedRelease[]): StatedRelease | undefined =>
  all.every(({ text }) => text === all[0]?.text) ? all[0] : undefined;

/** Which release each host runs. A return counts before a versions report, and that before a package's name or prose. */
export class KnownReleases {
  readonly master: HostRelease | undefined;
  /** What pasted texts say of minions: their versions reports, or else the rest. */
  private readonly ofMinions: StatedRelease[];
  /** What stands for a minion of which nothing is said. */
  private readonly presumed: HostRelease | undefined;

  constructor(
    private readonly facts: FactsView,
    given: string | undefined,
  ) {
    const { reports, master: returned } = facts.releases;
    const stated = statedReleases(facts.blocks);
    const ofSide = (side: StatedRelease["side"]): StatedRelease[] =>
      [reports, stated].map((all) => all.filter((each) => each.side === side)).find((all) => all.length > 0) ?? [];
    const [unsaid] = ofSide(undefined);
    const pasted = reports.find(({ side }) => side === "master") ?? agreed(ofSide("master"));
    const option = given === undefined ? undefined : { text: given, how: "--salt-version", provenance: undefined };
    this.master = option ?? returned ?? pasted ?? (unsaid && { ...unsaid, isAssumed: true });
    this.ofMinions = ofSide("minion");
    const other = agreed(this.ofMinions) ?? (this.ofMinions.length > 0 ? undefined : (unsaid ?? pasted));
    // The master's own minion, or one that is named, says little of the others.
    const isOfAny = other?.side === "minion" && other.host === undefined && facts.minions.length <= 1;
    this.presumed = other && { ...other, isAssumed: !isOfAny };
  }

  /** `host` is the one that the prompt or the log shows, for a minion whose id the input does not give. */
  ofMinion(id: string | undefined, host?: string): HostRelease | undefined {
    const returned = this.facts.releases.minions.get(this.facts.findMinion(id ?? "local")?.index ?? -1);
    const names = [id, host].flatMap((name) => (name ? shortName(name) : []));
    return (
      returned ?? this.ofMinions.findLast((each) => each.host && names.includes(shortName(each.host))) ?? this.presumed
    );
  }

  /** Each minion's own, with its id where that is known. */
  get ofEachMinion(): { id: string | undefined; release: ShownRelease }[] {
    const { facts } = this;
    const returned = [...facts.releases.minions].map(([index, release]) => ({ id: facts.minionAt(index).id, release }));
    const pasted = this.ofMinions
      .filter(({ text }) => !returned.some(({ release }) => release.text === text))
      .map((release) => ({ id: facts.findMinion(release.host ?? "")?.id, release }));
    return [...returned, ...pasted];
  }
}
