import { someOf } from "../../diagnose/phrases.js";
import { deployOfRunner, deployOfSalt } from "../../report/deploy.js";
import { DRY_RUN, type GateResult, hasTrouble } from "../../report/gate.js";
import type { Job } from "../../report/types.js";
import type { Session } from "../session.js";
import type { Settings } from "../settings.js";
import type { Ending } from "./child.js";
import { CLIENT_CONFIG } from "./client-config.js";
import { showsReturns } from "./command-output.js";
import type { SaltCommand } from "./salt-command.js";
import { judge, WHOLE_FAMILY } from "./verdict.js";

const NO_MATCH = /^No minions matched the target\./m;

const HALTED = /Batch run stopped due to failhard/;

/** What is known of the command itself. */
export interface Account {
  command: SaltCommand;
  /** The jobs that it has published. */
  jids: Set<string>;
  /** How it ended, once all of it has. */
  ending: Ending | undefined;
  /** What it printed, once it has ended. */
  output: string;
}

export interface Judgement {
  result: GateResult;
  /** The jobs that were judged. None, if nothing of the deploy was published or seen. */
  jobs: Job[];
  hasPublished: boolean;
  /** The listener has not shown a job that the command published. */
  isMissed: boolean;
}

/** Salt exits with an error for a failed minion, and for one that it gave up on, even if that one returned after all. */
const explainsExit = (job: Job): boolean =>
  hasTrouble(job) ||
  (job.probes.length > 0 && job.probes.at(-1)?.answers.every(({ answer }) => answer !== "running") === true);

/** The bus's verdict on the command's own jobs, and then all that the command's end can add against it. */
export async function judgeCommand(session: Session, settings: Settings, account: Account): Promise<Judgement> {
  const { command, jids, ending, output } = account;
  const { runnerJid, args, program } = command;
  const published = runnerJid ? [runnerJid, ...jids] : [...jids];
  const own = await session.report({ ...WHOLE_FAMILY, jobKeys: published });
  const { jobs, openings } = runnerJid ? deployOfRunner(own.jobs, runnerJid) : deployOfSalt(own.jobs, args);
  const jobKeys = jobs.map(({ key }) => key);
  const report = jobs.length === own.jobs.length ? own : await session.report({ ...WHOLE_FAMILY, jobKeys });
  const failsHard = ending !== undefined && (HALTED.test(output) || (!command.isAsync && args.includes("--failhard")));
  const result = judge(settings, report, { openings, failsHard });
  const seen = new Set(own.jobs.map(({ key }) => key));
  const unseen = [...new Set(published)].filter((jid) => !seen.has(jid));
  const reachedNobody = jobs.every(({ kind }) => kind !== "minion") && NO_MATCH.test(output);
  const hasPublished = unseen.some((jid) => jids.has(jid)) || (jobs.length > 0 && !reachedNobody);
  const judgement = { result, jobs, hasPublished, isMissed: unseen.length > 0 };
  const as = (state: GateResult["state"], isFinal: boolean, reason: string): Judgement => ({
    ...judgement,
    result: { ...result, state, isFinal, reason },
  });
  if (!ending) return as("unfinished", false, `${program} is still running`);
  if (ending.signal) return as("unfinished", true, `${program} was killed by ${ending.signal}`);
  const exited = `${program} exited with status ${ending.status}`;
  if (!hasPublished && !runnerJid && ending.status === 0 && !reachedNobody && showsReturns(output))
    return as(
      "unfinished",
      true,
      `${program} printed returns, but did not log its jid; does a wrapper drop ${CLIENT_CONFIG}?`,
    );
  if (!hasPublished)
    return as(
      "failed",
      false,
      reachedNobody ? "no minion matched, so nothing was published" : `nothing was published, and ${exited}`,
    );
  if (unseen.length > 0)
    return as("unfinished", false, `saltscope did not see job ${someOf(unseen)} go out on the bus`);
  if (jobs.some(({ kind, settled }) => kind !== "minion" && !settled))
    return as("unfinished", false, `${exited}, and the runner was not seen to return`);
  if (result.state !== "passed") return judgement;
  if (ending.status !== 0 && !jobs.some(explainsExit)) return as("failed", true, `${result.reason}, but ${exited}`);
  // The bus does not show a mock run as a dry one.
  if (!settings.allowDryRun && args.some((word) => /^mock=(?:true|yes|on|1)$/i.test(word)))
    return as("unfinished", true, DRY_RUN);
  return judgement;
}
