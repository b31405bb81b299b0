import { Option } from "commander";
import { RULES } from "../diagnose/catalog.js";
import type { Status } from "../report/types.js";
import { REASONS } from "../salt/reasons/catalog.js";
import { STATUSES } from "../store/minion.js";
import { LOG_LEVELS, type LogLevel } from "./log.js";
import {
  type Address,
  listOf,
  parseAddress,
  parseDuration,
  parsePattern,
  parseRelease,
  parseSize,
  parseZone,
} from "./values.js";

export const FORMATS = ["text", "json", "ndjson", "ids", "html", "markdown"] as const;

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
  junit?: string;
  tag?: string[];
  anonymize?: boolean;
  mapping?: string;
}

const inGroup = (heading: string, ...options: Option[]): Option[] => options.map((option) => option.helpGroup(heading));

/** Declared once, on the root command. The help and the manual's reference both come from here. */
export function sharedOptions(): Option[] {
  return [
    ...inGroup(
      "Output:",
      new Option("-f, --format <format>", "the kind of report; text unless the command says otherwise").choices(
        FORMATS,
      ),
      new Option("-p, --only-problems", "leave out healthy jobs and minions, and keep their counts"),
      new Option("-a, --all", "show every row and finding, however many"),
      new Option("--show-data", "show arguments and returns, and mask no secrets"),
      new Option(
        "--group-by <regex>",
        "group minions by the part of their ids that this matches, or that its first group does",
      ).argParser(parsePattern),
      new Option("--baseline <report.json>", "mark findings as new, ongoing or fixed since an earlier JSON report"),
      new Option(
        "--tz <zone>",
        "the zone of times shown, of times typed, and of logs that do not reveal theirs (default: UTC)",
      ).argParser(parseZone),
      new Option("--color <when>", "use colour").choices(["auto", "always", "never"]).default("auto"),
    ),
    ...inGroup(
      "Filters, which narrow what is shown and the exit status, never the evidence:",
      new Option("--since <time>", 'from "2025-02-11 19:44", from 19:44, or from 2h before the capture\'s end'),
      new Option("--until <time>", "up to such a time"),
      new Option("--fun <globs>", "jobs of these functions").argParser(listOf()),
      new Option("-m, --minion <globs>", "these minions").argParser(listOf()),
      new Option("--user <globs>", "jobs of these users").argParser(listOf()),
      new Option("--status <statuses>", `minions that are ${STATUSES.join(", ")}`).argParser(listOf(STATUSES)),
      new Option("--cause <codes>", 'findings with these codes or reasons; "saltscope explain" lists them').argParser(
        listOf(
          [...RULES.map(({ code }) => code), ...REASONS.map(({ name }) => name)],
          'Give a code or a reason; "saltscope explain" lists them.',
        ),
      ),
      new Option("--open", "leave out the trouble that each minion has recovered from"),
      new Option(
        "--ignore <entries>",
        "hide and count these minions, codes or reasons, or those listed in a file",
      ).argParser(listOf()),
    ),
    ...inGroup(
      "Judgement:",
      new Option(
        "--timeout <duration>",
        "how long a minion with no sign of life may take (default: ten times its slowest peer, at least 60s)",
      ).argParser(parseDuration),
      new Option("--salt-version <release>", "the master's release, where the input does not show it").argParser(
        parseRelease,
      ),
      new Option("--master-root <dir>", "confirm suspects from the master's keys and cache under this root, usually /"),
      new Option("--fail-on <severity>", "the least severity that gives exit status 1")
        .choices(["error", "warning", "never"])
        .default("error"),
    ),
    ...inGroup(
      "Live, where saltscope starts salt-run state.event itself if nothing is piped in:",
      new Option("--follow <file>", "follow a growing file through rotation and truncation"),
      new Option("--save <dir>", "keep the raw capture there: private, rotated and compressed"),
      new Option("--save-size <size>", "the most that --save keeps").argParser(parseSize).default(2 ** 30, "1G"),
      new Option("--metrics [address]", "serve Prometheus metrics on a port or host:port")
        .preset("127.0.0.1:9726")
        .argParser(parseAddress),
      new Option("-c, --config-dir <dir>", "the master's configuration folder, for salt-run"),
      new Option("--log-level <level>", "how much of its own log saltscope writes to standard error")
        .choices(LOG_LEVELS)
        .default("warn"),
    ),
  ];
}
