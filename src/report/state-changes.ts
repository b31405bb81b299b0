import type { NamedState } from "../salt/state-changes.js";
import { addTo, compareText, groupBy } from "../salt/values.js";
import type { FactsView } from "../store/facts.js";
import type { Minion as MinionFacts } from "../store/minion.js";
import { driftAfter, isPending, type Run, runsOf } from "./minion-runs.js";
import { type Locate, timeAt } from "./provenance.js";
import type { Minion, StateChange, StateChangeKind, StateChangeMinion, StateChanges, Time } from "./types.js";

/** One state on one minion. */
interface Entry {
  /** `only-run` is a change in a minion's one run, which says nothing of how often it comes. */
  kind: StateChangeKind | "only-run";
  /** From the latest run that is shown. */
  state: NamedState;
  at: number;
  row: StateChangeMinion;
}

interface Hit {
  run: Run;
  state: NamedState;
}

const KINDS: StateChangeKind[] = ["occasional", "drift", "past-drift", "every-run"];

const timeOfRun = ({ at, result }: Run): Time | null => (result.timing === "guess" ? null : timeAt(at));
const isClean = ({ result }: Run): boolean => result.counts.failed === 0;
const workOf = ({ call, isDryRun }: Run): string => `${isDryRun} ${call.work}`;
const sum = <T>(items: T[], numberOf: (item: T) => number): number =>
  items.reduce((total, item) => total + numberOf(item), 0);

/** Counts the runs in which a state could have shown: those that it did, and the whole ones of the same calls. */
function chancesAmong(runs: Run[]): (hits: Hit[]) => number {
  const byWork = groupBy(
    runs.filter(({ isWhole }) => isWhole),
    workOf,
  );
  return (hits) =>
    sum([...new Set(hits.map(({ run }) => workOf(run)))], (work) => byWork.get(work)?.length ?? 0) +
    hits.filter(({ run }) => !run.isWhole).length;
}

/** For each state, the runs in which it changed, or those in which it would have. */
function hitsIn(runs: Run[], arePending: boolean): Map<string, Hit[]> {
  const hits = new Map<string, Hit[]>();
  for (const run of runs) {
    for (const state of run.result.states) {
      const fits = arePending ? isPending(run, state) : !run.isDryRun && state.result !== null;
      // Names that are withheld can make one state of several.
      if (fits && hits.get(state.identity)?.at(-1)?.run !== run) addTo(hits, state.identity, { run, state });
    }
  }
  return hits;
}

/** Adds up which states changed. Every run is evidence of how often a state changes; those shown are counted. */
export class ChangeTally {
  private readonly entries = new Map<string, Entry[]>();
  /** By state: the minions on which it always changes, less those on which it does not. */
  private readonly votes = new Map<string, number>();
  private readonly totals = { runs: 0, dryRuns: 0, unseenRuns: 0, minions: 0 };
  private readonly standings = new Map<number, Pick<Minion, "highstate" | "drift">>();

  constructor(
    facts: FactsView,
    private readonly locate: Locate,
    isShown: (run: Run, minion: MinionFacts) => boolean,
  ) {
    for (const minion of facts.minions) {
      const runs = runsOf(facts, minion.index);
      if (runs.length > 0) this.addMinion(minion, runs, new Set(runs.filter((run) => isShown(run, minion))));
    }
  }

  /** A minion's last real highstate, and its drift. */
  standingOf(minion: number): Pick<Minion, "highstate" | "drift"> | undefined {
    return this.standings.get(minion);
  }

  get changes(): StateChanges {
    const groups = [...this.entries].flatMap(([identity, entries]) => {
      const usual = (this.votes.get(identity) ?? 0) > 0 ? "every-run" : "occasional";
      return [...groupBy(entries, ({ kind }) => (kind === "only-run" ? usual : kind))];
    });
    const states = withOtherNames(groups).map(([kind, entries]) => changeOf(kind, entries));
    return { ...this.totals, states: states.sort(compareChanges) };
  }

  private addMinion({ id, index }: MinionFacts, runs: Run[], shown: Set<Run>): void {
    const chances = chancesAmong(runs);
    const cleanChances = chancesAmong(runs.filter(isClean));
    const shownChances = chancesAmong([...shown]);
    const add = (identity: string, kind: Entry["kind"], all: Hit[]): boolean => {
      const hits = all.filter(({ run }) => shown.has(run));
      if (hits.length > 0) addTo(this.entries, identity, this.entryOf(id, kind, hits, shownChances(hits)));
      return hits.length > 0;
    };
    for (const [identity, hits] of hitsIn(runs, false)) {
      // A failure elsewhere in a run may have kept the state from running.
      const clean = hits.filter(({ run }) => isClean(run));
      const isAlways = hits.length > 1 && 2 * hits.length > chances(hits) && clean.length === cleanChances(clean);
      const kind = isAlways ? "every-run" : chances(hits) === 1 ? "only-run" : "occasional";
      if (kind !== "only-run") this.votes.set(identity, (this.votes.get(identity) ?? 0) + (isAlways ? 1 : -1));
      add(identity, kind, hits);
    }
    const stillPending = driftAfter(runs);
    let drift = 0;
    for (const [identity, hits] of hitsIn(runs, true)) {
      const isOpen = stillPending.has(identity);
      if (add(identity, isOpen ? "drift" : "past-drift", hits) && isOpen) drift++;
    }
    this.countRuns(index, [...shown], drift);
  }

  private entryOf(id: string, kind: Entry["kind"], hits: Hit[], runs: number): Entry {
    const { run, state } = hits.at(-1) as Hit;
    const failed = hits.filter((hit) => hit.state.result === false).length;
    const row: StateChangeMinion = {
      id,
      count: hits.length,
      runs,
      ...(failed > 0 && { failed }),
      last: timeOfRun(run),
      job: run.job,
      ...this.locate(run.place),
      ...(state.diff && { diff: state.diff }),
    };
    return { kind, state, at: run.at, row };
  }

  private countRuns(minion: number, runs: Run[], drift: number): void {
    const { totals } = this;
    const dryRuns = runs.filter(({ isDryRun }) => isDryRun);
    totals.minions += Number(runs.length > 0);
    totals.runs += runs.length - dryRuns.length;
    totals.dryRuns += dryRuns.length;
    totals.unseenRuns += runs.filter(({ result }) => result.isPartial).length;
    const last = runs.findLast(({ call, isDryRun }) => call.isHighstate && !isDryRun);
    const highstate = last && {
      job: last.job,
      time: timeOfRun(last),
      status: last.result.outcome,
      changed: last.isWhole ? last.result.counts.changed : null,
      failed: last.isWhole ? last.result.counts.failed : null,
    };
    const isKnown = drift > 0 || dryRuns.some(({ isWhole }) => isWhole);
    this.standings.set(minion, { ...(highstate && { highstate }), ...(isKnown && { drift }) });
  }
}

type Group = [StateChangeKind, Entry[]];

/** Joins the groups of a state whose name differs by minion. A state with several names on one minion stays apart. */
function withOtherNames(groups: Group[]): Group[] {
  const alike = groupBy(groups, (group) => {
    const [kind, [{ state }]] = group as [StateChangeKind, [Entry]];
    return state.name === undefined ? group : [kind, state.id, state.fun, state.sls].join("\n");
  });
  return [...alike.values()].flatMap((same): Group[] => {
    const entries = same.flatMap(([, each]) => each);
    const isOnePerMinion = new Set(entries.map(({ row }) => row.id)).size === entries.length;
    return isOnePerMinion ? [[(same[0] as Group)[0], entries]] : same;
  });
}

function changeOf(kind: StateChangeKind, unordered: Entry[]): StateChange {
  const entries = unordered.toSorted((a, b) => compareText(a.row.id, b.row.id));
  const latest = entries.reduce((last, entry) => (entry.at > last.at ? entry : last));
  const { id, fun, name, comment } = latest.state;
  const minions = entries.map(({ row, state }) => (state.name === name ? row : { ...row, name: state.name }));
  return {
    kind,
    id,
    fun,
    name: name ?? null,
    sls: latest.state.sls ?? entries.find(({ state }) => state.sls)?.state.sls ?? null,
    comment: comment ?? null,
    count: sum(minions, ({ count }) => count),
    runs: sum(minions, ({ runs }) => runs),
    last: latest.row.last,
    minions,
  };
}

/** Within a kind, the rarest comes first, and then the latest. */
function compareChanges(a: StateChange, b: StateChange): number {
  return (
    KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) ||
    a.count - b.count ||
    b.runs - a.runs ||
    compareText(b.last ?? "", a.last ?? "") ||
    compareText(`${a.id}\n${a.fun}\n${a.name}`, `${b.id}\n${b.fun}\n${b.name}`)
  );
}
