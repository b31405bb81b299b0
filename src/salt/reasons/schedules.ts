import { allOf, fact, says } from "./clues.js";
import type { Reason } from "./reason.js";
import { refreshPillar, restartMinion } from "./steps.js";

const NOT_AVAILABLE = says(/not available/);

export const SCHEDULE_REASONS: Reason[] = [
  {
    name: "mine-function-failed",
    fault: "minion",
    summary: "A function that should fill the mine is missing or failed.",
    patterns: [
      { literal: " in mine_functions not available", from: "minion" },
      {
        literal: " failed to execute",
        regex: / in mine(?:\.update|\.send|_functions) failed to execute/,
        from: "minion",
      },
    ],
    facts: [/Function (?<function>[\w.-]{1,100}) in mine/],
    titles: ["the mine function {function} gave no data", "a mine function gave no data"],
    why: "Other minions get old data from the mine meanwhile, or none.",
    suspects: [
      {
        name: "alias-without-function",
        title: "it is an alias, and has no mine_function",
        shownBy: [allOf(NOT_AVAILABLE, fact("function", /^[^.]+$/))],
        ruledOutBy: [says(/failed to execute/)],
        fix: [{ note: "put mine_function: module.function under the alias" }],
      },
      {
        name: "mine-module-missing",
        title: "the minion does not have that function",
        favouredBy: [NOT_AVAILABLE],
        ruledOutBy: [says(/failed to execute/)],
        check: { salt: "sys.doc {function}", note: "whether the minion has it" },
        fix: [{ note: "correct its name, sync its module, or give the entry only to minions that have it" }],
      },
      {
        name: "mine-arguments-wrong",
        title: "the entry's arguments do not fit the function",
        ruledOutBy: [NOT_AVAILABLE],
        check: { host: "salt-call -l debug mine.update", note: "shows the function's own error" },
        fix: [{ note: "give it the arguments that it takes, or an empty list for none" }],
      },
    ],
    check: [{ salt: "config.get mine_functions", note: "the entries that it has" }],
    fix: [{ salt: "mine.update", note: "afterwards, once the pillar is refreshed" }],
    samples: [
      "Function addresses in mine_functions not available",
      "Function network.ip_addrs in mine.update failed to execute",
    ],
    nearMiss: "Reactor 'web' failed to execute",
  },
  {
    name: "beacon-not-running",
    fault: "minion",
    summary: "A beacon did not load, or its configuration is not valid.",
    severity: "warning",
    patterns: [
      { literal: "Unable to process beacon ", regex: /process beacon (?<beacon>\w{1,60})/, from: "minion" },
      {
        literal: " configuration invalid, not running",
        regex: /Beacon (?<beacon>\w{1,60}) configuration/,
        from: "minion",
      },
      { literal: "Configuration for beacon must be a list", from: "minion" },
    ],
    titles: ["the beacon {beacon} is not running", "a beacon is not running"],
    why: "The minion goes on without it, so its events never come.",
    suspects: [
      {
        name: "beacon-not-loaded",
        title: "its module did not load",
        shownBy: [says(/Unable to process beacon/)],
        check: { salt: "beacons.list_available", note: "the beacons that loaded" },
        fix: [
          { host: "salt-pip install pyinotify", only: fact("beacon", /^inotify$/), note: "Salt's own Python needs it" },
          {
            note: "check its name, install its library with salt-pip, or sync it if it is your own; a second use of one beacon needs beacon_module",
          },
          restartMinion("afterwards"),
        ],
      },
      {
        name: "beacon-settings-wrong",
        title: "its settings are not what it expects",
        shownBy: [says(/configuration invalid|must be a list/)],
        check: { salt: "beacons.list", note: "their settings" },
        fix: [{ note: "write each of its settings as a list item, with a dash" }],
      },
    ],
    check: [],
    fix: [],
    samples: [
      "Unable to process beacon inotify",
      "Beacon diskusage configuration invalid, not running.\nConfiguration for diskusage beacon must be a list.",
      "Configuration for beacon must be a list.",
    ],
    nearMiss: "Processing beacon inotify",
  },
  {
    name: "schedule-ignored",
    fault: "host",
    summary: "The scheduler skips a job whose settings it cannot use.",
    patterns: [
      { literal: "Missing python-croniter", from: "salt" },
      { literal: "Missing python-dateutil", from: "salt" },
      { literal: "Invalid cron string", from: "salt" },
      { literal: "Invalid date string", regex: /Ignoring/, from: "salt" },
      { literal: '" options together. Ignoring', from: "salt" },
      { literal: '" options. Ignoring', regex: /Unable to use "/, from: "salt" },
      { literal: " should have a dict value, not ", regex: /Scheduled job "(?<job>[\w.-]{1,100})"/, from: "salt" },
    ],
    facts: [/Ignoring job (?<job>[\w-]{1,100})/],
    titles: ["the scheduled job {job} never runs", "a scheduled job never runs"],
    why: "The scheduler logs this, and skips the job each time.",
    suspects: [
      {
        name: "time-library-missing",
        title: "Salt's Python lacks {library}",
        isRare: true,
        shownBy: [says(/Missing python-(?<library>croniter|dateutil)/)],
        fix: [
          { host: "salt-pip install croniter", only: fact("library", /croniter/), note: "then restart the daemon" },
          {
            host: "salt-pip install python-dateutil",
            only: fact("library", /dateutil/),
            note: "then restart the daemon",
          },
        ],
      },
      {
        name: "job-name-left-out",
        title: "its settings stand directly under schedule, with no name above them",
        isRare: true,
        shownBy: [says(/should have a dict value/)],
        fix: [{ note: "write the job's name under schedule:, and its settings under that, with no dashes" }],
      },
      {
        name: "time-invalid",
        title: "its time does not parse",
        shownBy: [says(/Invalid (?:cron|date) string/)],
        fix: [{ note: "quote the value, and give cron five fields, or when a time such as 5:00pm" }],
      },
      {
        name: "two-times",
        title: "its time is given in two ways",
        shownBy: [says(/Unable to use "/)],
        fix: [{ note: "keep one of when, cron, once and an interval" }],
      },
    ],
    check: [{ salt: "schedule.list", note: "the jobs and their times" }],
    fix: [],
    samples: [
      "Missing python-croniter. Ignoring job backup.",
      "Missing python-dateutil. Ignoring job backup.",
      "Invalid cron string. Ignoring job backup.",
      "Invalid date string 25:00. Ignoring job backup.",
      'Unable to use "when", "cron" options together. Ignoring.',
      'Unable to use "when" with "seconds" options. Ignoring',
      `Scheduled job "function" should have a dict value, not <class 'str'>`,
    ],
    nearMiss: "Running scheduled job: backup",
  },
  {
    name: "schedule-in-pillar",
    fault: "caller",
    summary: "A scheduled job that comes from the pillar cannot be changed on the minion.",
    severity: "warning",
    patterns: [
      {
        literal: ", it's in the pillar!",
        regex: /Cannot (?:delete|update|modify) job (?<job>[\w.-]{1,100})/,
        from: "salt",
      },
    ],
    titles: [
      "the job {job} was not changed, since the pillar defines it",
      "a job was not changed, since the pillar defines it",
    ],
    why: "The schedule module and its states change only the jobs that the minion keeps itself.",
    check: [{ salt: "schedule.list where=pillar", note: "the jobs that come from the pillar" }],
    fix: [{ note: "change it under schedule in the pillar, or take it out there" }, refreshPillar("afterwards")],
    samples: ["Cannot delete job backup, it's in the pillar!"],
    nearMiss: "Deleted job backup from the schedule",
  },
];
