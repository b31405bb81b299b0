import { alsoLogged, fact, releaseFrom, says } from "./clues.js";
import type { Reason } from "./reason.js";
import { masterLog } from "./steps.js";

export const FEATURE_REASONS: Reason[] = [
  {
    name: "proxy-unconfigured",
    fault: "pillar",
    summary: "A proxy minion has no proxy settings.",
    silences: true,
    patterns: [
      { literal: "No proxy key found in pillar", from: "minion" },
      { literal: 'No "proxy" configuration key found', from: "minion" },
    ],
    facts: [/ for id (?<minion>\w[\w.-]{0,252}\w)/],
    titles: ["the proxy minion found no proxy key in its pillar, and exited"],
    why: "A proxy minion takes its settings from the pillar of the id that --proxyid gives.",
    suspects: [
      {
        name: "proxy-pillar-not-assigned",
        title: "the pillar's top file gives that id no file with proxy: at its top level",
        fix: [{ note: "match that id in the pillar's top.sls, and give it a file with proxy: and its proxytype" }],
      },
      {
        name: "proxy-pillar-broken",
        title: "its pillar does not render",
        favouredBy: [
          alsoLogged(["pillar-render-error", "pillar-sls-missing", "pillar-decryption"], "the pillar has an error"),
        ],
        fix: [{ note: "mend the pillar's error" }],
      },
    ],
    check: [
      {
        master: "salt-run pillar.show_pillar {minion}",
        note: "the pillar of this id, with any errors; it may print secrets",
      },
    ],
    fix: [{ note: "then start salt-proxy again" }],
    samples: [
      "No proxy key found in pillar or opts for id switch1. Check your pillar/opts configuration and contents.  Salt-proxy aborted.",
      'No "proxy" configuration key found in pillar or opts dictionaries for id switch1. Check your pillar/options configuration and contents. Salt-proxy aborted.',
    ],
    nearMiss: "No proxy is configured",
  },
  {
    name: "proxy-module-missing",
    explains: ["python-module-missing"],
    fault: "minion",
    summary: "A proxy minion could not load the module for its proxytype.",
    silences: true,
    patterns: [
      { literal: " is missing an init() or a shutdown()", from: "minion" },
      { literal: "Proxymodule ", regex: /Proxymodule \w{1,60} could not be loaded/, from: "minion" },
    ],
    facts: [
      /Proxymodule (?<proxytype>\w{1,60}) (?:is|could)/,
      /returned False: (?<detail>[^\n]{3,160}?)\.? +Salt-proxy/,
    ],
    titles: [
      "the proxy module {proxytype} did not load ({detail})",
      "the proxy module {proxytype} did not load",
      "the proxy module did not load",
    ],
    why: "Salt also says that init() or shutdown() is missing of a module that did not load at all.",
    suspects: [
      {
        name: "proxy-library-missing",
        title: "its library is not in Salt's own Python",
        shownBy: [fact("detail", /not installed|[Mm]issing|install|import/)],
        fix: [{ host: "salt-pip install PACKAGE", note: "its library, on the host that runs the proxy" }],
      },
      {
        name: "proxy-not-present",
        title: "it is an extension that is not installed, or a module of your own that is not synced",
        fix: [{ note: "install its extension with salt-pip, or put your own in _proxy under file_roots" }],
      },
      {
        name: "proxytype-misspelt",
        title: "proxytype is misspelt",
        ruledOutBy: [fact("detail")],
        fix: [{ note: "correct proxytype in the pillar" }],
      },
    ],
    check: [{ host: "salt-proxy --proxyid={minion} -l debug", note: "shows why the module is skipped" }],
    fix: [{ note: "then start salt-proxy again" }],
    samples: [
      "Proxymodule napalm is missing an init() or a shutdown() or both. Check your proxymodule.  Salt-proxy aborted.",
      "Proxymodule junos could not be loaded: 'junos' __virtual__ returned False: Missing dependency. Salt-proxy aborted.",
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
    suspects: [
      {
        name: "syndic-key-pending",
        title: "the upper master has not accepted its key",
        favouredBy: [alsoLogged("key-pending", "a key is pending")],
        check: { master: "salt-key -L", note: "the upper one: whether the syndic's key is accepted" },
        fix: [{ note: "accept the key there, where order_masters must be True" }],
      },
      {
        name: "upper-master-unreachable",
        title: "the upper master is down, or its ports are closed",
        check: { host: "nc -vz -w 5 SYNDIC_MASTER 4506", note: "from the syndic; try 4505 too" },
        fix: [{ note: "start it, or open both ports" }],
      },
      {
        name: "syndic-not-reconnected",
        title: "salt-syndic has not reconnected since a master restarted",
        fix: [{ host: "systemctl restart salt-syndic", note: "on the syndic" }],
      },
    ],
    check: [
      { host: "nc -vz -w 5 SYNDIC_MASTER 4506", note: "from the syndic; try 4505 too" },
      { master: "salt-key -L", note: "the upper one: whether the syndic's key is accepted" },
    ],
    fix: [],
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
    name: "returner-missing",
    explains: ["python-module-missing"],
    fault: "host",
    summary: "A returner did not load, or cannot serve as a job cache.",
    patterns: [
      { literal: "' does not support function ", regex: /Returner '(?<returner>\w{1,60})' does not/, from: "salt" },
      { literal: ".returner could not be loaded", regex: /Returner (?<returner>\w{1,60})\.returner/, from: "minion" },
      {
        literal: " does not have a save_load function",
        regex: /job cache "(?<returner>\w{1,60})" does not/,
        from: "master",
      },
      {
        literal: "Failed to allocate a jid. The requested returner ",
        regex: /returner '(?<returner>\w{1,60})/,
        from: "master",
      },
    ],
    titles: ["the returner {returner} cannot be used", "a returner cannot be used"],
    why: "Salt also says that a function is missing of a returner that did not load at all.",
    suspects: [
      {
        name: "returner-library-missing",
        title: "its client library is not in Salt's own Python",
        favouredBy: [
          fact("returner", /^(?:mysql|postgres\w*|pgjsonb|redis|mongo|cassandra\w*|etcd|couchbase|odbc)$/),
          says(/returned False/),
        ],
        fix: [{ host: "salt-pip install PACKAGE", note: "the database's client library; then restart the daemon" }],
      },
      {
        name: "returner-not-present",
        title: "this release has no returner of that name",
        why: "Most returners left Salt in 3008, for extensions.",
        favouredBy: [releaseFrom("3008")],
        fix: [{ note: "name it as the manual does, with no _return; install its extension, or sync one of your own" }],
      },
      {
        name: "returner-not-a-cache",
        title: "it cannot serve as a job cache",
        ruledOutBy: [says(/\.returner could not be loaded/)],
        fix: [
          {
            note: "use it as event_return or with --return, and leave the job cache to one that has prep_jid, save_load and get_load",
          },
        ],
      },
    ],
    check: [
      {
        host: "salt-call --local sys.list_returner_functions {returner}",
        note: "its functions; there are none if it did not load",
      },
    ],
    fix: [],
    samples: [
      "Returner 'mysql' does not support function prep_jid",
      "Returner redis.returner could not be loaded: 'redis.returner' is not available.",
      'The specified returner used for the master job cache "redis" does not have a save_load function!',
      "Failed to allocate a jid. The requested returner 'mysql' could not be loaded.",
    ],
    nearMiss: "The driver does not support function calls",
  },
  {
    name: "returner-failed",
    fault: "master",
    summary: "The returner of the job cache or of the events raised an exception.",
    isSymptom: true,
    patterns: [
      { literal: " returner threw a stack trace", from: "master" },
      { literal: "Could not store events - returner ", from: "master" },
    ],
    facts: [/(?:The specified|- returner) '(?<returner>\w{1,60})/],
    titles: [
      "the returner {returner} could not store a job or an event",
      "a returner could not store a job or an event",
    ],
    why: "The jobs themselves run, but what was not stored cannot be looked up later.",
    suspects: [
      {
        name: "store-unreachable",
        title: "its database is down, or refuses the master",
        favouredBy: [says(/[Cc]onnect|denied|authentication|gone away/)],
        fix: [{ note: "restore the database, or correct the returner's host and login in the master's settings" }],
      },
      {
        name: "schema-differs",
        title: "its tables are missing, or do not take the data",
        favouredBy: [says(/(?:doesn't|does not) exist|too long|[Dd]uplicate|Unknown column/)],
        fix: [{ note: "create the tables as the returner's manual for this release gives them" }],
      },
      {
        name: "data-not-storable",
        title: "a job holds data that it cannot encode",
        favouredBy: [says(/serializable|codec|\\u0000/)],
        fix: [{ note: "keep binary data out of that job's arguments and return, or upgrade Salt" }],
      },
    ],
    check: [masterLog("the exception below that line")],
    fix: [],
    samples: [
      "The specified 'mysql' returner threw a stack trace",
      "Could not store events - returner 'pgjsonb.event_return' raised exception: no such table",
    ],
    nearMiss: "The returner stored the job",
  },
  {
    name: "file-transfer-broken",
    fault: "master",
    summary: "A minion got no file, or a damaged one, from the master's file server.",
    patterns: [
      { literal: "Data transport is broken, got: ", from: "minion" },
      { literal: "Bad download of file ", from: "minion" },
    ],
    titles: ["a file did not arrive whole from the master"],
    why: "The minion fetches a file in pieces, compares its hash, and tries three times.",
    suspects: [
      {
        name: "file-server-raised",
        title: "the master failed to read the file",
        favouredBy: [says(/transport is broken/)],
        fix: [{ note: "mend what the master logged; its user must be able to read the file" }],
      },
      {
        name: "file-changed-meanwhile",
        title: "the file changed while it was fetched, or the master's hash of it is old",
        favouredBy: [says(/Bad download/)],
        fix: [{ master: "salt-run fileserver.update", note: "then run the job again" }],
      },
    ],
    check: [masterLog("its error at that time")],
    fix: [],
    samples: [
      "Data transport is broken, got: , type: <class 'str'>, exception: string indices must be integers, attempt 1 of 3",
      "Bad download of file salt://app.tar, attempt 1 of 3",
    ],
    nearMiss: "Fetching file from saltenv 'base'",
  },
  {
    name: "proxy-option-ignored",
    fault: "nobody",
    summary: "A proxy minion turns off a setting that only ordinary minions have.",
    severity: "info",
    patterns: [{ literal: "is not supported for proxy minions. Setting to False", from: "minion" }],
    titles: ["a proxy minion ignores a setting, and goes on"],
    why: "A proxy gets its settings from the pillar, so it can start beacons and schedules only once it has connected.",
    check: [],
    fix: [
      { note: "take beacons_before_connect and scheduler_before_connect out of the proxy's settings to silence it" },
    ],
    samples: ["'beacons_before_connect' is not supported for proxy minions. Setting to False"],
    nearMiss: "The function is not supported for proxy minions",
  },
];
