import { existsSync } from "node:fs";
import { Command, Option } from "commander";
import { explain } from "./commands/explain.js";
import { job } from "./commands/job.js";
import { changes, type Invocation, jobs, minion, minions, overview, stats, triage } from "./commands/reports.js";
import { watch } from "./commands/watch.js";
import { EXIT, UserError } from "./errors.js";
import { stdinKind } from "./live/feed.js";
import { Log } from "./log.js";
import { type Settings, sharedOptions } from "./settings.js";
import { jobCacheUnder } from "./sources/master-config.js";
import { listOf, parseDuration, parseShare } from "./values.js";

const FILES = "[files...]";
const FILES_HELP = "captures, logs, pastes, folders or a job cache; - or none for standard input";

const EXAMPLES = `
Examples:
  salt-run state.event | saltscope        findings as they settle; the report on Ctrl-C
  saltscope events.log events.log.1.gz    saved captures
  saltscope /var/cache/salt/master/jobs   when nobody was listening
  saltscope changes /var/log/salt/bus     what the state runs changed
  saltscope run -- salt '*' state.apply   a gate for a deploy
  saltscope triage ticket.txt             a reply to a support ticket

Exit status: 0 no finding is an error, 1 one is, 2 saltscope could not do its job,
3 "run" or "job --wait" did not see the deploy finish.`;

const gateOptions = (): Option[] => [
  new Option("--deadline <duration>", "stop waiting after this long").argParser(parseDuration),
  new Option("--min-success <percent>", "the share of minions that must succeed (default: 100%)").argParser(parseShare),
  new Option("--allow-dry-run", "let a run with test=True pass"),
  new Option("--junit <file>", "write the verdict there as JUnit XML, with a case for each minion"),
];

const hasNoInput = ({ files, settings }: Invocation): boolean =>
  files.length === 0 && stdinKind() === "nothing" && !(settings.follow ?? settings.save ?? settings.metrics);

/** Defines the commands. `finish` is given the exit status of the one that ran. */
export function createProgram(version: string, finish: (status: number) => void): Command {
  const program = new Command("saltscope")
    .description("Reads Salt's event bus, and says which minions stayed silent or failed, why, and what to run next.")
    .usage("[command] [options] [files...]")
    .version(version)
    .exitOverride()
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      outputError: (message, write) => write(`saltscope: ${message.replace(/^error: /, "").replace(/\n(?=\()/, " ")}`),
    });
  for (const option of sharedOptions()) program.addOption(option);

  const invoke = async (
    command: Command,
    files: string[],
    run: (invocation: Invocation) => Promise<number>,
    needsInput = true,
  ): Promise<void> => {
    const settings = command.optsWithGlobals<Settings>();
    if (settings.open && (settings.wait || ["run", "events", "redact"].includes(command.name())))
      throw new UserError(
        `--open narrows a report, so it cannot be used with ${settings.wait ? "--wait" : command.name()}`,
      );
    const invocation = { files, settings, log: new Log(settings.logLevel) };
    if (needsInput && hasNoInput(invocation) && settings.masterRoot !== undefined)
      invocation.files = [jobCacheUnder(settings.masterRoot)];
    if (needsInput && hasNoInput(invocation) && process.stdin.isTTY) {
      command.outputHelp();
      return finish(command === program ? EXIT.fine : EXIT.trouble);
    }
    finish(await run(invocation).finally(() => invocation.log.flush()));
  };
  const add = (
    name: string,
    description: string,
    run: (invocation: Invocation) => Promise<number>,
    needsInput = true,
  ): Command =>
    program
      .command(name)
      .description(description)
      .argument(FILES, FILES_HELP)
      .action((files: string[], _: unknown, command: Command) => invoke(command, files, run, needsInput));

  program.argument(FILES, FILES_HELP).action((files: string[]) => {
    const [first = ""] = files;
    const meant =
      /^[a-z]+$/.test(first) && !existsSync(first)
        ? program.commands.find((each) => each.name().slice(0, 3) === first.slice(0, 3))
        : undefined;
    if (meant) throw new UserError(`${first}: no such file or command; did you mean "saltscope ${meant.name()}"?`);
    return invoke(program, files, overview);
  });
  add("jobs", "one row for each job", jobs);
  const jobCommand = program
    .command("job")
    .description("one job's timeline, and who is missing")
    .argument("<jid>", 'any unique part of a jid, or "last"')
    .argument(FILES, FILES_HELP)
    .option("--wait", "end when the job and its children have settled, and judge them alone")
    .action((jid: string, files: string[], { wait }: Settings, command: Command) =>
      invoke(command, files, (invocation) => job(jid, invocation), !wait),
    );
  for (const option of gateOptions()) jobCommand.addOption(option.implies({ wait: true }));
  const runCommand = program
    .command("run")
    .description("run a salt or salt-run command, and exit with 0 only if its deploy is seen to succeed")
    .usage("[options] -- <command...>")
    .argument("<command...>", "the command and its arguments, which no shell reads")
    .action((words: string[], _: unknown, command: Command) =>
      invoke(command, words, async (invocation) => (await import("./commands/run.js")).run(invocation), false),
    );
  for (const option of gateOptions()) runCommand.addOption(option);
  add("minions", "one row for each minion: its jobs, last highstate, drift and release", minions);
  program
    .command("minion")
    .description("one minion's jobs, restarts, key events and cache refreshes")
    .argument("<id>", "the minion's id")
    .argument(FILES, FILES_HELP)
    .action((id: string, files: string[], _: unknown, command: Command) =>
      invoke(command, files, (invocation) => minion(id, invocation)),
    );
  add("changes", "which states changed, where and how often, and what a dry run would change", changes);
  add("stats", "where the time and the traffic go", stats);
  add("events", "the events of any form, as clean tag-plus-JSON lines", async (invocation) =>
    (await import("./commands/events.js")).events(invocation),
  ).addOption(new Option("--tag <globs>", "events with these tags").argParser(listOf()));
  add("watch", "a screen to explore findings, jobs and minions, live or saved", watch, false);
  add("triage", "a reply in Markdown, to paste into a ticket", triage);
  add("redact", "the capture itself, made safe to share", async (invocation) =>
    (await import("./commands/redact.js")).redact(invocation),
  )
    .option("--anonymize", "also replace minion ids, users, host names and addresses")
    .addOption(
      new Option("--mapping <file>", "save the replacements there, and keep those that it already holds").implies({
        anonymize: true,
      }),
    );
  program
    .command("explain")
    .description("what a finding means, how it is detected, and what to do")
    .argument("[code]", "a finding's code or reason; none lists them all")
    .action(async (code: string | undefined, _: unknown, command: Command) =>
      finish(await explain(code, command.optsWithGlobals<Settings>())),
    );
  return program.helpCommand("help [command]", "display help for a command").addHelpText("after", EXAMPLES);
}
