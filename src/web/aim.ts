import { isNamed } from "../diagnose/commands.js";
import { isAboutRow } from "../report/search.js";
import type { Finding, Job, JobMinion, Suggestion, Suspect } from "../report/types.js";
import { exactGlob } from "../salt/glob.js";
import { quoteCommand, splitCommand } from "../salt/shell.js";
import type { Model } from "./model.js";

/** What a view is about: some rows, and perhaps one minion, even where it has no row. */
export interface Focus {
  hasRow(job: Job, row: JobMinion): boolean;
  /** A job may be in view with no row that a finding is about, as a runner is. */
  hasJob?(job: Job): boolean;
  minion?: string;
}

/**
 * A finding's commands are written for one of its minions and one of its jobs. This gives the finding as a view of
 * others should show it: those in view come first, and its commands are for them.
 */
export function aimed(model: Model, finding: Finding, focus: Focus): Finding {
  const named = new Set(finding.minions);
  const ids = new Set(focus.minion === undefined ? [] : [focus.minion]);
  const jobs = finding.jobs.flatMap((key) => {
    const job = model.jobsByKey.get(key);
    const rows = job?.minions.filter((row) => named.has(row.id) && isAboutRow(finding, row) && focus.hasRow(job, row));
    for (const { id } of rows ?? []) ids.add(id);
    return job && (rows?.length || focus.hasJob?.(job)) ? [job] : [];
  });
  const [id] = ids;
  if (id === undefined && jobs.length === 0) return finding;
  const keys = new Set(jobs.map(({ key }) => key));
  const otherGlobs = new Set(id === undefined ? [] : finding.minions.filter((each) => !ids.has(each)).map(exactGlob));
  const otherJids = new Set(keys.size === 0 ? [] : finding.jobs.filter((key) => !keys.has(key)));
  const jid = jobs.findLast((job) => /^\w[\w-]*$/.test(job.jid ?? ""))?.jid;

  const aim = (step: Suggestion): Suggestion[] => {
    const { argv } = step;
    if (!argv) return [step];
    const words = argv.map((word, at) => {
      if (otherJids.has(word)) return jid;
      if (argv[0] === "salt")
        return at === 1 && id !== undefined && otherGlobs.has(word) ? isNamed({ id }) && exactGlob(id) : word;
      // A command about another minion's key or cache is left out: only its own finding can say that one is safe.
      return argv[0]?.match(/^salt-(key|run)$/) && otherGlobs.has(word.replace(/^tgt=/, "")) ? undefined : word;
    });
    return words.every((word) => typeof word === "string")
      ? [{ ...step, argv: words, command: quoteCommand(words) }]
      : [];
  };
  const aimSuspect = (suspect: Suspect): Suspect => {
    const { check, checkNote: note = "", fix } = suspect;
    const argv = check === undefined ? undefined : splitCommand(check);
    // A check with an unprintable word does not split back into its words, and is left out.
    const [own] = argv && quoteCommand(argv) === check ? aim({ command: check, argv, note }) : [];
    const checked = check === undefined ? {} : { check: own?.command ?? undefined, checkNote: own?.note };
    return { ...suspect, ...checked, fix: fix?.flatMap(aim) };
  };
  return {
    ...finding,
    suspects: finding.suspects?.map(aimSuspect),
    minions: [...new Set([...ids, ...finding.minions])],
    jobs: [...new Set([...keys, ...finding.jobs])],
    check: finding.check.flatMap(aim),
    fix: finding.fix.flatMap(aim),
  };
}
