import { count, grouped, someOf } from "../../diagnose/phrases.js";
import type { Report, StateChange, StateChangeKind, StateChanges } from "../../report/types.js";
import { groupBy } from "../../salt/values.js";
import { footerLines, verdictLines } from "./footer.js";
import { type Style, sections } from "./style.js";
import { type Column, table } from "./table.js";

const HEADINGS: Record<StateChangeKind, [title: string, hint: string]> = {
  occasional: ["Changed", "the rarest first"],
  drift: ["Drift", "a dry run found these pending, and no later run has applied them"],
  "past-drift": ["Past drift", "a dry run found these pending; a later run applied them, or had no need to"],
  "every-run": ["Changed on every run", "a command may lack an unless, onlyif or creates"],
};
const MOST_STATES = { occasional: 40, drift: 40, "past-drift": 5, "every-run": 10 };
const MOST_NAMES = 3;
const MOST_DIFFS = 3;
const MOST_DIFF_LINES = 40;

/** Where a path differs by minion, a star stands for each part that does. */
function nameText({ id, name, minions }: StateChange): string {
  if (name === null) return id;
  const others = minions.flatMap((each) => (each.name === undefined ? [] : [each.name.split("/")]));
  const parts = name.split("/");
  if (others.some(({ length }) => length !== parts.length)) return `${id}: ${name} and others`;
  return `${id}: ${parts.map((part, at) => (others.every((other) => other[at] === part) ? part : "*")).join("/")}`;
}

function minionsText(style: Style, { minions, kind }: StateChange): string {
  const isUneven = kind === "occasional" && minions.some((each) => each.count !== minions[0]?.count);
  const names = isUneven
    ? minions.toSorted((a, b) => b.count - a.count).map((each) => `${each.id} (${each.count} of ${each.runs})`)
    : minions.map(({ id }) => id);
  // Long ids are named by fewer, so that a row stays on its line.
  const most = Math.floor(style.width / 3 / ((names[0]?.length ?? 0) + 2));
  return someOf(names, style.most(Math.min(MOST_NAMES, Math.max(1, most))));
}

function runsText(style: Style, { count: times, runs, minions }: StateChange): string {
  const failed = minions.reduce((sum, each) => sum + (each.failed ?? 0), 0);
  return `${grouped(times)} of ${grouped(runs)}${failed > 0 ? `, ${style.color.red(`${grouped(failed)} failed`)}` : ""}`;
}

/** Each different diff of a state once, under the minions that had it. The report has them only with `--show-data`. */
function diffLines(style: Style, change: StateChange): string[] {
  const { green, red, bold } = style.color;
  const present = change.minions.filter(({ diff }) => diff?.length);
  const groups = [...groupBy(present, ({ diff }) => diff?.join("\n")).values()];
  const shown = groups.slice(0, style.most(MOST_DIFFS));
  const lines = shown.flatMap((group) => {
    const diff = group[0]?.diff ?? [];
    const head = diff.slice(0, style.most(MOST_DIFF_LINES));
    const ids = group.map(({ id }) => id);
    return [
      ...style.hang("  ", `${nameText(change)} on ${someOf(ids, style.most(MOST_NAMES))}`, bold),
      ...head.flatMap((line) => style.hang("    ", line, line[0] === "+" ? green : line[0] === "-" ? red : undefined)),
      ...style.more(diff.length - head.length, "line", "    "),
    ];
  });
  return [...lines, ...style.more(groups.length - shown.length, "different diff", "  ")];
}

function kindLines(style: Style, kind: StateChangeKind, changes: StateChange[], namesMinions: boolean): string[] {
  const shown = changes.slice(0, style.most(MOST_STATES[kind]));
  const clock = style.clockFor(shown.map(({ last }) => last));
  const columns: Column[] = [
    { head: "STATE", least: 24 },
    { head: "FUNCTION", dropped: 2 },
    { head: "SLS", least: 12, dropped: 1 },
    { head: kind.endsWith("drift") ? "DRY RUNS" : "RUNS", least: 18 },
    { head: "LAST" },
    { head: "MINIONS", least: 16 },
  ];
  const rows = shown.map((change) => [
    nameText(change),
    change.fun,
    change.sls ?? "",
    runsText(style, change),
    clock(change.last),
    namesMinions ? minionsText(style, change) : "",
  ]);
  const [title, hint] = HEADINGS[kind];
  return sections(
    [
      ...style.hang(`${style.color.bold(title)} `, `(${hint})`, style.color.dim, 2),
      ...table(style, columns, rows, "  "),
      ...style.more(changes.length - shown.length, "state", "  "),
    ],
    ...shown.map((change) => diffLines(style, change)),
  );
}

/** A table for each kind of change. */
export function changesSection(style: Style, changes: StateChanges | undefined, namesMinions = true): string[] {
  const kinds = [...groupBy(changes?.states ?? [], ({ kind }) => kind)];
  return sections(...kinds.map(([kind, group]) => kindLines(style, kind, group, namesMinions)));
}

function changesText({ runs, dryRuns, unseenRuns, minions, states }: StateChanges): string {
  if (runs + dryRuns === 0) return "There is no state run to show, so saltscope cannot tell what changed.";
  const sizeOf = (kind: StateChangeKind): number => states.filter((each) => each.kind === kind).length;
  const [occasional, always, drift] = [sizeOf("occasional"), sizeOf("every-run"), sizeOf("drift")];
  const what = [runs > 0 && count(runs, "state run"), dryRuns > 0 && count(dryRuns, "dry run")];
  const nothing = unseenRuns > 0 ? "no change is shown" : "nothing changed";
  const found = [
    occasional > 0
      ? `${count(occasional, "state")} changed${always > 0 ? " in some runs" : ""}`
      : runs > 0 && always === 0 && nothing,
    always > 0 && `${count(always, "state")} changed on every run`,
    drift > 0 ? `${count(drift, "state")} would change` : dryRuns > 0 && "no pending change is shown",
  ];
  const unseen = unseenRuns > 0 ? ` The input lacks some or all of the states of ${count(unseenRuns, "run")}.` : "";
  return `${what.filter(Boolean).join(" and ")} on ${count(minions, "minion")}: ${found.filter(Boolean).join(", ")}.${unseen}`;
}

export function renderStateChanges(style: Style, report: Report): string[] {
  const { changes } = report;
  const lacksDiffs = changes?.states.some(({ minions }) => minions[0]?.diff === undefined);
  return sections(
    [...verdictLines(style, report), ...(changes ? style.hang("", changesText(changes), style.color.bold) : [])],
    changesSection(style, changes),
    [
      ...(lacksDiffs ? style.aside("--show-data shows each state's latest diff, secrets included.") : []),
      ...footerLines(style, report),
    ],
  );
}
