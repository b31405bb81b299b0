import { RULES } from "../diagnose/catalog.js";
import type { Status } from "../report/types.js";
import { REASONS } from "../salt/reasons/catalog.js";
import { STATUSES } from "../store/minion.js";
import { LOG_LEVELS, type LogLevel } from "./log.js";
import { GuidedOption, inGroup } from "./usage/definition.js";
import { eitherOf } from "./usage/topic.js";
import {
  type Address,
  listOf,
  parseAddress,
  parseDuration,
  parsePattern,
  parseRelease,
  parseShare,
  parseSize,
  parseZone,
} from "./values.js";

export const FORMATS = ["text", "json", "ndjson", "ids", "html", "markdown", "github"] as const;

/** The options of every command, as commander has parsed them. */
export interface Settings {
  format?: (typeof FORMATS)[number];
  onlyProblems?: boolean;
  open?: boolean;
  all?: boolean;
  showData?: boolean;
  groupBy?: RegExp;
  baseline?: string;
  tz?: string;
  color: "auto" | "always" | "never";
  since?: string;
  until?: string;
  fun?: string[];
  minion?: string[];
  user?: string[];
  status?: Status[];
  cause?: string[];
  ignore?: string[];
  timeout?: number;
  saltVersion?: string;
  masterRoot?: string;
  failOn: "error" | "warning" | "never";
  follow?: string;
  save?: string;
  saveSize: number;
  metrics?: Address;
  configDir?: string;
  logLevel: LogLevel;
  wait?: boolean;
  deadline?: number;
  minSuccess?: number;
  allowDryRun?: boolean;
  expectSls?: string[];
  expectChanges?: boolean;
  junit?: string;
  tag?: string[];
  anonymize?: boolean;
  mapping?: string;
}

/** Every name that `--cause`, `--ignore` and `explain` take. */
export const findingNames = (): string[] => [
  ...new Set([...RULES.map(({ code }) => code), ...REASONS.map(({ name }) => name)]),
];

const option = (flags: string, description: string): GuidedOption => new GuidedOption(flags, description);

const listOption = (flags: string, description: string, words?: readonly string[], hint?: string): GuidedOption =>
  option(flags, description).argParser(listOf(words, hint)).offers({ words, isList: true });

const outputOptions = (): GuidedOption[] =>
  inGroup(
    { heading: "Output" },
    option("-f, --format <format>", "what to print").choices(FORMATS).default(undefined, "text"),
    option("-p, --only-problems", "count healthy jobs and minions, but do not list them"),
    option("-a, --all", "show every row and finding in full, however many"),
    option("--show-data", "show arguments, returned data and diffs, with no secret masked"),
    option(
      "--group-by <regex>",
      "group minions by the part of their id that the regex matches, or that its first group captures",
    ).argParser(parsePattern),
    option("--baseline <report.json>", "mark findings as new, ongoing or fixed since this earlier JSON report").offers({
      paths: "files",
    }),
    option("--tz <zone>", "the time zone for the times that you see and type, and for logs whose zone is not known")
      .argParser(parseZone)
      .default(undefined, "UTC"),
    option("--color <when>", "when to use colour").choices(["auto", "always", "never"]).default("auto"),
  );

const filterOptions = (names: string[]): GuidedOption[] =>
  inGroup(
    {
      heading: "Filter",
      note: "Filters narrow what is shown. The whole input is still read.",
    },
    option(
      "--since <time>",
      'only from this time on: "2025-02-11 19:44", 19:44, or 2h for the input\'s last two hours',
    ),
    option("--until <time>", "only up to this time, written as for --since"),
    listOption("--fun <globs>", "only jobs of these functions, such as 'state.*'"),
    listOption("-m, --minion <globs>", "only these minions, such as 'web*,db1'"),
    listOption("--user <globs>", "only jobs that these users ran"),
    listOption("--status <statuses>", `only minions whose status in a job is ${eitherOf(STATUSES)}`, STATUSES),
    listOption(
      "--cause <codes>",
      'only findings with these codes or reasons, which "saltscope explain" lists',
      names,
      'Give a code or a reason; "saltscope explain" lists them.',
    ),
    option("--open", "only trouble that has not recovered since"),
    listOption(
      "--ignore <entries>",
      "hide, but count, these minions, codes or reasons, or those that a file lists",
    ).offers({
      words: names,
      isList: true,
      paths: "files",
    }),
  );

const diagnosisOptions = (): GuidedOption[] =>
  inGroup(
    { heading: "Diagnosis" },
    option("--timeout <duration>", "count a minion as silent after this long with no sign of life")
      .argParser(parseDuration)
      .default(undefined, "ten times the job's slowest return, and at least 60s"),
    option("--salt-version <release>", "the master's release of Salt, if the input does not show it").argParser(
      parseRelease,
    ),
    option(
      "--master-root <dir>",
      "check suspected causes against the master's keys, cache and state tree under this root, which on the master is /",
    ).offers({ paths: "folders" }),
    option("--fail-on <severity>", "the lowest severity that gives exit status 1")
      .choices(["error", "warning", "never"])
      .default("error"),
  );

const liveOptions = (): GuidedOption[] =>
  inGroup(
    { heading: "Live" },
    option("--follow <file>", "read this file as it grows, even if it is rotated").offers({ paths: "files" }),
    option(
      "--save <dir>",
      "record the events in this folder, secrets included; with no input, start salt-run state.event",
    ).offers({ paths: "folders" }),
    option("--save-size <size>", "the most disk space that --save uses")
      .argParser(parseSize)
      .default(2 ** 30, "1G"),
    option(
      "--metrics [address]",
      "serve Prometheus metrics on a port or host:port; with no input, start salt-run state.event",
    )
      .preset("127.0.0.1:9726")
      .argParser(parseAddress),
    option(
      "-c, --config-dir <dir>",
      "the master's configuration folder, for the salt-run that saltscope starts and to find the state tree",
    ).offers({
      paths: "folders",
    }),
    option("--log-level <level>", "how much saltscope itself logs to standard error")
      .choices(LOG_LEVELS)
      .default("warn"),
  );

/** Declared once, on the root command, so that they may stand before or after a command's name. */
export const sharedOptions = (names: string[]): GuidedOption[] => [
  ...outputOptions(),
  ...filterOptions(names),
  ...diagnosisOptions(),
  ...liveOptions(),
];

const GATE = { heading: "Gate" };

export const waitOption = (): GuidedOption[] =>
  inGroup(GATE, option("--wait", "wait until the job and those that it started have ended, and judge only them"));

export const gateOptions = (): GuidedOption[] =>
  inGroup(
    GATE,
    option("--deadline <duration>", "give up after this long, such as 15m").argParser(parseDuration),
    option("--min-success <percent>", "the share of minions that must succeed")
      .argParser(parseShare)
      .default(undefined, "100%"),
    option("--allow-dry-run", "let a run with test=True pass"),
    listOption("--expect-sls <names>", "fail a minion that ran no state of these SLS, such as 'base,web*:app'"),
    option("--expect-changes", "fail a minion on which no state changed anything"),
    option("--junit <file>", "write the verdict to this file as JUnit XML, with a test case for each minion").offers({
      paths: "files",
    }),
  );

export const eventOptions = (): GuidedOption[] =>
  inGroup({ heading: "Event" }, listOption("--tag <globs>", "only events with these tags, such as 'salt/job/*'"));

export const redactOptions = (): GuidedOption[] =>
  inGroup(
    { heading: "Redaction" },
    option("--anonymize", "also replace minion ids, users, host names and addresses"),
    option("--mapping <file>", "anonymize, and keep the replacements in this file, so that a later run uses the same")
      .implies({ anonymize: true })
      .offers({ paths: "files" }),
  );
