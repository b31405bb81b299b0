import { runsStates } from "../../salt/functions.js";
import { matchesGlob } from "../../salt/glob.js";
import { restartMinion } from "../../salt/reasons/steps.js";
import { MINUTE } from "../../salt/time.js";
import { LIFE, RETURNS } from "../../store/activity.js";
import type { Job } from "../../store/job.js";
import { jobLabel, someOf } from "../phrases.js";
import type { Examination, Examiner } from "./examiner.js";
import { placeIn, type Sls } from "./sls-files.js";
import { topEntries } from "./top-entries.js";

const LOADS_GRAINS = /^saltutil\.(?:sync_grains|refresh_grains|sync_all)$/;
const JUST_BEFORE = 10 * MINUTE;
const MINE_GET = /\bmine\.get['"]?\]?\(\s*(?:['"]([^'"]*)['"])?/;
const MOST_RUNS = 20;

/** The minion is silent for no cause that the events show, and has returned nothing since. */
export function isAway({ context, occurrence: { rule, minion, job } }: Examination): boolean {
  if (!job || (rule.code !== "offline" && rule.code !== "unknown")) return false;
  return !context.facts.findMinion(minion ?? "")?.activity.firstAfter(RETURNS, job.start.at);
}

/** It answered until it was told to load its grains, and not since. */
export const hangingGrain: Examiner = (examination) => {
  const { context, tree, occurrence } = examination;
  const minion =
    isAway(examination) && !occurrence.reason ? context.facts.findMinion(occurrence.minion ?? "") : undefined;
  const last = minion?.activity.lastUpTo(RETURNS);
  if (!minion || !last) return undefined;
  // The minion may return the sync before it loads the grains.
  const sync = context.eventful
    .filter((job) => job.replies.has(minion.index) && (job.serial === last.job || job.start.at > last.at))
    .slice(0, 2)
    .find((job) => LOADS_GRAINS.test(job.fun ?? ""));
  const grains = tree.stateFiles().filter(({ name }) => /^_grains\/[^/]+\.py$/.test(name ?? ""));
  const isFirstMissed = sync && (!occurrence.job || sync.start.at <= occurrence.job.start.at);
  if (!isFirstMissed || sync.start.at - last.at > JUST_BEFORE) return undefined;
  if (grains.length === 0 && (tree.isWhole || sync.fun === "saltutil.sync_all")) return undefined;
  const names = grains.length > 0 ? ` (${someOf(grains.map(({ name = "" }) => name))})` : "";
  return {
    places: grains.slice(0, 3).map(({ path }) => ({ file: path, note: "runs inside the minion, with no timeout" })),
    cause: {
      name: "grain-hangs",
      title: `a custom grain${names} hangs: it has answered nothing since ${sync.fun}`,
      why: "The minion's own process runs every grain function, and takes no job until all have ended.",
      check: {
        minion: "salt-call --local -l trace grains.items",
        note: "the last grain that it names is the one that hangs",
      },
      fix: [
        {
          note: "give that grain a timeout, and remove its copy from /var/cache/salt/minion/extmods/grains on the minion",
        },
        restartMinion("afterwards"),
      ],
      isSure: false,
    },
  };
};

/** The SLS that a state run may have applied, with their includes and templates. */
function filesOf({ files }: Examination, { sls }: Job): Sls[] {
  const top = sls === undefined ? files.at("top.sls", false) : undefined;
  const names = sls?.split(",") ?? (top ? topEntries(top) : []).flatMap((entry) => entry.sls.map(({ name }) => name));
  return files
    .withIncludes(names.flatMap((name) => files.named(name) ?? []))
    .flatMap((each) => [
      each,
      ...each.file.lines().flatMap((line) => files.at(/salt:\/\/([\w./-]+)/.exec(line)?.[1] ?? "", false) ?? []),
    ]);
}

/** The mine keeps the data of a minion that is away, and a state run has read the mine meanwhile. */
export const staleMine: Examiner = (examination) => {
  const { context, tree, occurrence } = examination;
  const minion = isAway(examination) && !tree.isEmpty ? context.facts.findMinion(occurrence.minion ?? "") : undefined;
  if (!minion) return undefined;
  const since = Math.max(minion.activity.lastUpTo(LIFE)?.at ?? 0, occurrence.job?.start.at ?? 0);
  const runs = context.eventful.filter((job) => runsStates(job.fun) && job.start.at > since && job.answered > 0);
  const asksForIt = (line: string): boolean => {
    const [call, target = "*"] = MINE_GET.exec(line) ?? [];
    return call !== undefined && (/[:@ ,]/.test(target) || matchesGlob(target, minion.id));
  };
  for (const job of runs.slice(-MOST_RUNS))
    for (const sls of filesOf(examination, job)) {
      const index = sls.file.lines().findIndex(asksForIt);
      if (index >= 0)
        return {
          places: [placeIn(sls, index, "reads the mine")],
          remark: `The mine keeps a minion's data until its key is deleted, so mine.get may have given ${minion.id} to ${jobLabel(job)}, which ran while it was away.`,
        };
    }
  return undefined;
};
