import type { Reason } from "./reason.js";

export const FEATURE_REASONS: Reason[] = [
  {
    name: "proxy-unconfigured",
    fault: "pillar",
    summary: "A proxy minion has no proxy settings.",
    silences: true,
    patterns: [{ literal: "No proxy key found in pillar", from: "minion" }],
    facts: [/ for id (?<minion>\w[\w.-]{0,252}\w)/],
    titles: ["the proxy minion found no proxy key in its pillar, and exited"],
    why: "The pillar's top file does not match the id given with --proxyid, or that pillar does not render.",
    check: [{ master: "salt-run pillar.show_top {minion}", note: "the pillar files that this id is given" }],
    fix: [{ note: "give that id a pillar with proxy: and its proxytype, then start salt-proxy again" }],
    samples: [
      "No proxy key found in pillar or opts for id switch1. Check your pillar/opts configuration and contents.  Salt-proxy aborted.",
    ],
    nearMiss: "No proxy is configured",
  },
  {
    name: "proxy-module-missing",
    fault: "minion",
    summary: "A proxy minion could not load the module for its proxytype.",
    silences: true,
    patterns: [{ literal: " is missing an init() or a shutdown()", from: "minion" }],
    facts: [/Proxymodule (?<proxytype>\w{1,60}) is/],
    titles: ["the proxy module {proxytype} did not load", "the proxy module did not load"],
    why: "Despite the message, the module usually did not load at all: proxytype is misspelt, its library is not in Salt's own Python, or it is an extension that is not installed.",
    check: [{ host: "salt-proxy --proxyid={minion} -l debug", note: "shows why the module is skipped" }],
    fix: [{ host: "salt-pip install PACKAGE", note: "its library or extension, on the host that runs the proxy" }],
    samples: [
      "Proxymodule napalm is missing an init() or a shutdown() or both. Check your proxymodule.  Salt-proxy aborted.",
    ],
    nearMiss: "Proxymodule napalm loaded",
  },
  {
    name: "syndic-disconnected",
    fault: "link",
    summary: "A syndic cannot pass returns and events on to its master.",
    patterns: [
      { literal: "that syndic is not connected", from: "salt" },
      { literal: " on any masters!", regex: /Unable to call \w{1,40} on any/, from: "salt" },
    ],
    titles: ["the syndic is not connected to its upper master"],
    why: "The syndic signs in to syndic_master as a minion does, so it needs both ports and an accepted key there. Until then the upper master hears nothing from the minions below.",
    check: [
      { host: "nc -vz -w 5 MASTER 4506", note: "from the syndic; try 4505 too" },
      { master: "salt-key -L", note: "on the upper master: whether the syndic's key is accepted" },
    ],
    fix: [
      { note: "accept the key, set order_masters: True on the upper master, and restart that master and salt-syndic" },
    ],
    samples: [
      "Unable to call _fire_master on salt.example.com, that syndic is not connected",
      "Unable to call _fire_master on any masters!",
    ],
    nearMiss: "The syndic is connected",
  },
  {
    name: "failover-misconfigured",
    fault: "minion",
    summary: "The minion's master_type does not fit its other settings.",
    severity: "info",
    isSymptom: true,
    patterns: [{ literal: "but 'retry_dns' is not 0", from: "minion" }],
    titles: ["failover overrides retry_dns, and the minion goes on"],
    why: "A failover minion must not keep retrying one master's name. It sets retry_dns to 0 by itself, though it logs that as critical.",
    check: [{ host: "salt-call --local config.get retry_dns", note: "its value, which is 30 unless it is set" }],
    fix: [{ note: "set retry_dns: 0 in the minion's configuration to silence it" }],
    samples: [
      "'master_type' set to 'failover' but 'retry_dns' is not 0. Setting 'retry_dns' to 0 to failover to the next master on DNS errors.",
    ],
    nearMiss: "master_type: failover",
  },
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
    titles: ["the mine function {function} is missing or failed", "a mine function is missing or failed"],
    why: "The entry's arguments do not fit the function, or its name is an alias without mine_function. Other minions then get old data from the mine, or none.",
    check: [
      { salt: "config.get mine_functions", note: "the entries that it has" },
      { host: "salt-call -l debug mine.update", note: "shows the function's own error" },
    ],
    fix: [
      {
        note: "give an alias its mine_function, and a function without arguments an empty list; then refresh the pillar and run mine.update",
      },
    ],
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
    why: '"Unable to process" means that its module did not load, as inotify does not without pyinotify. Otherwise its settings are wrong: they must be a list, not a mapping.',
    check: [
      { salt: "beacons.list_available", note: "the beacons that loaded" },
      { salt: "beacons.list", note: "their settings" },
    ],
    fix: [
      {
        note: "install its library with salt-pip and restart the minion, or write each of its settings as a list item",
      },
    ],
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
    summary: "The scheduler skips a job whose time it cannot work out.",
    patterns: [
      { literal: "Missing python-croniter", from: "salt" },
      { literal: "Missing python-dateutil", from: "salt" },
      { literal: "Invalid cron string", from: "salt" },
      { literal: "Invalid date string", regex: /Ignoring/, from: "salt" },
      { literal: '" options together. Ignoring', from: "salt" },
    ],
    facts: [/Ignoring job (?<job>[\w-]{1,100})/],
    titles: ["the scheduled job {job} never runs", "a scheduled job never runs"],
    why: "cron needs the library croniter, and when and range need dateutil. A time that does not parse, or two ways of giving the time, also make the scheduler skip the job.",
    check: [{ salt: "schedule.list", note: "the jobs and their times" }],
    fix: [
      { host: "salt-pip install croniter", note: "if that is missing; then restart the daemon" },
      { note: "otherwise give the job one valid when, cron, once or interval" },
    ],
    samples: [
      "Missing python-croniter. Ignoring job backup.",
      "Missing python-dateutil. Ignoring job backup.",
      "Invalid cron string. Ignoring job backup.",
      "Invalid date string 25:00. Ignoring job backup.",
      'Unable to use "when", "cron" options together. Ignoring.',
    ],
    nearMiss: "Running scheduled job: backup",
  },
  {
    name: "returner-missing",
    explains: ["moved-to-extension"],
    fault: "host",
    summary: "A returner did not load, or cannot serve as a job cache.",
    patterns: [
      { literal: "' does not support function ", regex: /Returner '(?<returner>\w{1,60})' does not/, from: "salt" },
      { literal: ".returner could not be loaded", regex: /Returner (?<returner>\w{1,60})\.returner/, from: "minion" },
    ],
    titles: ["the returner {returner} did not load, or lacks what is asked of it", "a returner did not load"],
    why: "Its client library is not in Salt's own Python, or it is an extension that is not installed. Only some returners have the functions that a job cache needs.",
    check: [
      {
        host: "salt-call --local sys.list_returner_functions {returner}",
        note: "its functions; there are none if it did not load",
      },
    ],
    fix: [
      {
        host: "salt-pip install PACKAGE",
        note: "its library or extension, on the master for master_job_cache; then restart the daemon",
      },
    ],
    samples: [
      "Returner 'mysql' does not support function prep_jid",
      "Returner redis.returner could not be loaded: 'redis.returner' is not available.",
    ],
    nearMiss: "The driver does not support function calls",
  },
];
