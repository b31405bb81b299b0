import { findingsSection } from "../../render/terminal/findings.js";
import { renderOverview } from "../../render/terminal/overview.js";
import { jobTitle } from "../../render/wording.js";
import { quoteCommand } from "../../salt/shell.js";
import { UserError } from "../errors.js";
import { Bus } from "../gate/bus.js";
import { OUTPUT_NAME, reportOnOutput } from "../gate/command-output.js";
import { LocalMaster } from "../gate/master.js";
import { parseSaltCommand } from "../gate/salt-command.js";
import { Supervisor } from "../gate/supervisor.js";
import { conclude, prepareGate } from "../gate/verdict.js";
import { LISTENER_NAME } from "../live/feed.js";
import { Session } from "../session.js";
import type { Settings } from "../settings.js";
import { localToUtc } from "../values.js";
import { printReport } from "./formats.js";
import { printJob } from "./one-job.js";
import { type Invocation, livePrinter } from "./reports.js";

function refuseMisuse(words: string[], settings: Settings): void {
  // Without the dashes, saltscope would take the command's -c or -a for its own, and Salt would run without them.
  if (process.argv.at(-words.length - 1) !== "--")
    throw new UserError("put -- before the command, as in: saltscope run -- salt 'web*' state.apply");
  if (settings.since ?? settings.until ?? settings.fun ?? settings.user ?? settings.follow)
    throw new UserError(
      "run finds the command's jobs itself, so it takes no --since, --until, --fun, --user or --follow",
    );
  if (settings.failOn === "never")
    throw new UserError("run is there to fail when a deploy does, so it cannot be used with --fail-on never");
}

/** `run`: listens, runs one Salt command, and judges the jobs that it published. */
export async function run({ files: words, settings, log }: Invocation): Promise<number> {
  const options = {
    ...prepareGate("run", settings),
    jobKeys: [],
    unsaved: [LISTENER_NAME, OUTPUT_NAME],
    // The only log that is read is this host's own.
    localToUtc: localToUtc("system"),
  };
  refuseMisuse(words, settings);
  const command = parseSaltCommand(words);
  const bus = new Bus(command.configDir ?? settings.configDir, log);
  const configDir = command.configDir ?? settings.configDir ?? process.env.SALT_CONFIG_DIR ?? "/etc/salt";
  const master = LocalMaster.in(configDir);
  const supervisor = new Supervisor(command, settings, bus, master);
  const plan = { paths: [], live: undefined, isRedirected: false };
  const session: Session = new Session(plan, { ...settings, configDir }, log, options, {
    feed: bus.feed,
    master,
    view: () => supervisor.view,
    watch: (_, stop) => [...livePrinter(settings, false), supervisor.watch(session, stop)],
    mayBeEmpty: true,
  });
  await session.read().finally(() => supervisor.close());
  const { result, jobs, hasPublished } = await supervisor.lastJudgement(session);
  if (!hasPublished) {
    // The bus has nothing to say then, and the command's output is all the evidence.
    const typed = quoteCommand([command.program, ...command.args]);
    const report = reportOnOutput(`$ ${typed}\n${supervisor.output}`, settings.showData);
    return conclude(settings, command.program, result, report, () =>
      printReport(settings, report, () => [], findingsSection),
    );
  }
  // Others write to the log too, so it is read after the verdict, and only explains.
  if (result.state !== "passed") await session.readMasterLog();
  const { report, lastChanges } = await session.lastReport(supervisor.view);
  const main = jobs.find(({ key }) => key === command.runnerJid) ?? jobs.at(-1);
  // A batch is many jobs of equal rank, which the overview shows best.
  const steps = new Set(jobs.flatMap((job) => job.steps ?? []).map((step) => step.job));
  const isOneTree = jobs.every((job) => job === main || steps.has(job.key));
  const shown = isOneTree ? report.jobs.find(({ key }) => key === main?.key) : undefined;
  return conclude(settings, main ? jobTitle(main) : command.program, result, report, () =>
    printJob(settings, report, lastChanges, shown, jobs.length > 0 ? renderOverview : () => []),
  );
}
