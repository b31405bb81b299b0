import { existsSync } from "node:fs";
import type { Command, Help } from "commander";
import { Style } from "../render/terminal/style.js";
import { KNOWN_FAULTS } from "../salt/known-faults/catalog.js";
import { explain } from "./commands/explain.js";
import type { Generated } from "./commands/generate.js";
import { job } from "./commands/job.js";
import {
  changes,
  type Invocation,
  jobs,
  minion,
  minions,
  overview,
  reactors,
  stats,
  triage,
} from "./commands/reports.js";
import { watch } from "./commands/watch.js";
import { EXIT, UserError } from "./errors.js";
import { stdinKind } from "./live/feed.js";
import { Log } from "./log.js";
import { styleOptions } from "./output.js";
import {
  eventOptions,
  findingNames,
  gateOptions,
  redactOptions,
  type Settings,
  sharedOptions,
  waitOption,
} from "./settings.js";
import { jobCacheUnder } from "./sources/master-config.js";
import { GuidedArgument, GuidedCommand, type GuidedOption } from "./usage/definition.js";
import { GUIDES, OVERVIEW } from "./usage/guides.js";
import { renderHelp } from "./usage/help.js";
import { mendMistake, nearestTo } from "./usage/mistakes.js";
import { topicOf } from "./usage/topic.js";

type Name = keyof typeof GUIDES;
type Run = (invocation: Invocation) => Promise<number>;

/** Longer lines of prose are hard to read. */
const WIDEST_HELP = 100;

const filesArgument = (): GuidedArgument =>
  new GuidedArgument(
    "[files...]",
    "saved events, logs, pasted output, archives, folders or a job cache; with none, or with -, standard input is read",
    { paths: "files" },
  );

const hasNoInput = ({ files, settings }: Invocation): boolean =>
  files.length === 0 && stdinKind() === "nothing" && !(settings.follow ?? settings.save ?? settings.metrics);

function formatHelp(command: Command, { helpWidth = 80 }: Help): string {
  const style = new Style({
    ...styleOptions(command.optsWithGlobals<Settings>()),
    width: Math.min(helpWidth, WIDEST_HELP),
    measureWide: ({ length }) => length,
  });
  return `${renderHelp(style, topicOf(command as GuidedCommand)).join("\n")}\n`;
}

function refuseOpen(name: string): void {
  if (name === "run" || name === "--wait")
    throw new UserError(`${name} counts every failure, even one that has recovered, so it cannot be used with --open`);
  if (name === "events" || name === "redact")
    throw new UserError(`${name} only copies events, so it cannot be used with --open`);
}

async function invoke(command: GuidedCommand, files: string[], run: Run, needsInput = true): Promise<number> {
  const settings = command.optsWithGlobals<Settings>();
  if (settings.open) refuseOpen(settings.wait ? "--wait" : command.name());
  const invocation = { files, settings, log: new Log(settings.logLevel) };
  if (needsInput && hasNoInput(invocation) && settings.masterRoot !== undefined)
    invocation.files = [jobCacheUnder(settings.masterRoot)];
  // In `saltscope job events.log`, the file is taken for the jid.
  const mayHaveTakenFile = command.registeredArguments[0]?.required === true;
  if (needsInput && hasNoInput(invocation) && (process.stdin.isTTY || mayHaveTakenFile)) {
    if (command.parent)
      throw new UserError(
        `${command.name()} has nothing to read; name a file or pipe the events in, as in: ${command.guide.examples[0].line}`,
      );
    command.outputHelp();
    return EXIT.fine;
  }
  return run(invocation).finally(() => invocation.log.flush());
}

/** Defines the commands. `finish` is given the exit status of the one that ran. */
export function createProgram(version: string, finish: (status: number) => void): GuidedCommand {
  const names = findingNames();
  const commandNames = Object.keys(GUIDES);
  const program = new GuidedCommand("saltscope", OVERVIEW)
    .version(version, "-V, --version", "show the version")
    .helpCommand(false)
    .exitOverride()
    .configureHelp({ formatHelp });
  const tellMistakes = (command: GuidedCommand): GuidedCommand =>
    command.configureOutput({
      outputError: (message, write) => write(`saltscope: ${mendMistake(message, command)}\n`),
    });
  tellMistakes(program);
  for (const option of sharedOptions(names)) program.addOption(option);

  /** `act` is given the command, and then the values of its arguments. */
  const add = <Values extends unknown[]>(
    name: Name,
    args: GuidedArgument[],
    act: (command: GuidedCommand, ...values: Values) => Promise<number>,
    options: GuidedOption[] = [],
  ): void => {
    const command = tellMistakes(new GuidedCommand(name, GUIDES[name]).copyInheritedSettings(program));
    for (const argument of args) command.addArgument(argument);
    for (const option of options) command.addOption(option);
    program.addCommand(command.action(async () => finish(await act(command, ...(command.processedArgs as Values)))));
  };
  const addReader = (name: Name, run: Run, options?: GuidedOption[]): void =>
    add(name, [filesArgument()], (command, files: string[]) => invoke(command, files, run), options);

  program.addArgument(filesArgument()).action(async (files: string[]) => {
    const [first = ""] = files;
    const meant = /^[a-z]+$/.test(first) && !existsSync(first) ? nearestTo(first, commandNames) : undefined;
    if (meant) throw new UserError(`${first}: no such file or command; did you mean "saltscope ${meant}"?`);
    const misplaced = files.find((file) => commandNames.includes(file) && !existsSync(file));
    if (misplaced) throw new UserError(`${misplaced}: no such file; if you mean the command, put it before the files`);
    finish(await invoke(program, files, overview));
  });
  addReader("jobs", jobs);
  add(
    "job",
    [
      new GuidedArgument("<jid>", 'a jid, a part of it that no other jid has, or "last"', { words: ["last"] }),
      filesArgument(),
    ],
    (command, jid: string, files: string[]) =>
      invoke(command, files, (invocation) => job(jid, invocation), !command.opts<Settings>().wait),
    [...waitOption(), ...gateOptions().map((option) => option.implies({ wait: true }))],
  );
  addReader("minions", minions);
  add(
    "minion",
    [new GuidedArgument("<id>", "the minion's id"), filesArgument()],
    (command, id: string, files: string[]) => invoke(command, files, (invocation) => minion(id, invocation)),
  );
  addReader("changes", changes);
  addReader("reactors", reactors);
  addReader("stats", stats);
  add("watch", [filesArgument()], (command, files: string[]) => invoke(command, files, watch, false));
  add(
    "run",
    [
      new GuidedArgument(
        "<command...>",
        "a salt or salt-run command and its arguments, which are run without a shell",
        {
          isCommandLine: true,
        },
      ),
    ],
    (command, words: string[]) =>
      invoke(command, words, async (invocation) => (await import("./commands/run.js")).run(invocation), false),
    gateOptions(),
  );
  addReader("triage", triage);
  addReader("redact", async (invocation) => (await import("./commands/redact.js")).redact(invocation), redactOptions());
  addReader("events", async (invocation) => (await import("./commands/events.js")).events(invocation), eventOptions());
  add(
    "explain",
    [
      new GuidedArgument("[code]", "a finding's code or reason, or a known fault; with none, all are listed", {
        words: [...names, ...KNOWN_FAULTS.map(({ name }) => name)],
      }),
    ],
    (command, code?: string) => explain(code, command.optsWithGlobals<Settings>()),
  );
  add(
    "generate",
    [new GuidedArgument("<kind>", "man, bash or zsh").choices(["man", "bash", "zsh"] satisfies Generated[])],
    async (_, kind: Generated) => (await import("./commands/generate.js")).generate(kind, program),
  );
  add(
    "help",
    [new GuidedArgument("[command]", "a command's name", { words: commandNames })],
    async (_, name?: string) => {
      const command = name === undefined ? program : program.commands.find((each) => each.name() === name);
      if (!command) throw new UserError(`there is no command ${name}; "saltscope --help" lists them`);
      command.outputHelp();
      return EXIT.fine;
    },
  );
  return program;
}
