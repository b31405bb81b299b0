import { inContainer, printedBy, says, shows, typed } from "./clues.js";
import { printed } from "./daemon-clues.js";
import type { Reason } from "./reason.js";
import { restartMaster } from "./steps.js";

export const DAEMON_REASONS: Reason[] = [
  {
    name: "config-invalid",
    explains: ["yaml-syntax", "yaml-bad-character", "yaml-duplicate-key", "master-unresolved"],
    fault: "host",
    summary: "One of Salt's configuration files does not parse.",
    patterns: [{ literal: "Error parsing configuration file: ", from: "salt" }],
    facts: [
      /configuration file: (?<path>(?:\/|[A-Za-z]:\\)[^\n]{1,200}?) - /,
      /\b(?<problem>mapping values are not allowed|could not find expected ':'|did not find expected [\w' <>-]{1,30}|expected <block end>|found character[^\n]{0,20} that cannot start any token|found undefined alias)/,
      /(?:did not find expected|expected <block end>|found character)[^\n]{0,80}\n[^\n]{0,200}, line (?<line>\d{1,6})/,
      /, line (?<line>\d{1,6}), column/,
    ],
    titles: [
      "the configuration file {path} does not parse at line {line}: {problem}",
      "the configuration file {path} does not parse: {problem}",
      "the configuration file {path} does not parse",
      "a configuration file of Salt does not parse",
    ],
    why: "The file must be a YAML mapping. The usual slips are a tab, a wrong indent, and no space after a colon.",
    suspects: [
      {
        name: "not-a-mapping",
        title: "it holds no key: value, as when the space after the colon is missing",
        isRare: true,
        shownBy: [says(/conf should be a document, not <(?:class|type) '(?:str|unicode)'>/)],
        fix: [{ note: "write master: NAME, and not master:NAME or master=NAME" }],
      },
      {
        name: "tab",
        title: "a line is indented with a tab",
        isRare: true,
        shownBy: [says(/found character '\\t'|found a tab character/)],
        fix: [{ note: "indent with spaces" }],
      },
      {
        name: "glob-unquoted",
        title: "a value that starts with * is not in quotes",
        isRare: true,
        shownBy: [says(/while scanning an alias/)],
        fix: [{ note: "write it as '*'" }],
      },
    ],
    check: [{ host: "cat -nT {path}", windows: "Get-Content {path}", note: "the lines, and how each is indented" }],
    fix: [{ note: "change the line that the message gives, or the one before it, then restart the daemon" }],
    samples: [
      "Error parsing configuration file: /etc/salt/minion.d/master.conf - mapping values are not allowed in this context",
    ],
    nearMiss: "Reading configuration from /etc/salt/minion",
  },
  {
    name: "already-running",
    fault: "minion",
    summary: "The minion did not start, as its pid file names a live process.",
    patterns: [{ literal: "An instance is already running. Exiting", from: "minion" }],
    titles: ["the minion did not start, as another seems to be running"],
    why: "The minion looks only at whether a process with the number in its pid file is alive.",
    suspects: [
      {
        name: "really-running",
        title: "the service runs already",
        shownBy: [printedBy(/status salt-minion/, /Active: active \(running\)/, "the service runs")],
        favouredBy: [typed(/^salt-minion\b/, "this one was started by hand")],
        fix: [
          {
            minion: "systemctl stop salt-minion",
            windows: "Stop-Service salt-minion",
            note: "before you run one in the foreground",
          },
        ],
      },
      {
        name: "pid-file-stale",
        title: "an old pid file names another process",
        favouredBy: [inContainer],
        check: { minion: "cat /var/run/salt-minion.pid", note: "the process that it takes for a minion" },
        fix: [{ minion: "rm /var/run/salt-minion.pid", destroys: true, note: "then start the minion" }],
      },
    ],
    check: [{ minion: "pgrep -af salt-minion", windows: "Get-Process salt-minion", note: "whether one runs" }],
    fix: [],
    samples: ["An instance is already running. Exiting"],
    nearMiss: "The service nginx is already running",
  },
  {
    name: "master-cannot-bind",
    explains: ["address-in-use", "master-not-responding"],
    fault: "master",
    summary: "The master could not listen on its ports.",
    patterns: [
      { literal: "The ports are not available to bind", from: "master" },
      {
        literal: "Unable to bind socket ",
        regex: /Unable to bind socket (?<address>[\w.:]{1,50}:\d{1,5})/,
        from: "master",
      },
    ],
    titles: ["the master cannot listen on {address}", "the master cannot listen on its ports"],
    why: "The master tries its ports 4505 and 4506 at its start, and exits if it cannot have them.",
    suspects: [
      {
        name: "port-taken",
        title: "another process has the port",
        why: "It is mostly the service itself, when a master is started by hand, or what is left of an earlier master.",
        shownBy: [
          says(/Address (?:already )?in use/),
          printed(/Unable to bind socket .{0,80}Address (?:already )?in use/, "the port is in use"),
        ],
        check: { master: "ss -ltnp", note: "who listens on 4505 and 4506" },
        fix: [
          { master: "systemctl stop salt-master", note: "then end any master process that is left, and start one" },
        ],
      },
      {
        name: "interface-wrong",
        title: "interface names an address that this host does not have",
        why: "The setting is the local address to listen on. A public address that NAT leads to the host is not one of its own.",
        shownBy: [
          says(/assign requested address|Name or service not known/),
          printed(/Unable to bind socket .{0,80}assign requested address/, "the address is not local"),
        ],
        check: { master: "ip -brief address", note: "the addresses that interface may name" },
        fix: [{ note: "set interface to one of those, or to 0.0.0.0" }, restartMaster("it listens there")],
      },
    ],
    check: [{ master: "ss -ltnp", note: "who listens on 4505 and 4506; if nobody does, interface is wrong" }],
    fix: [],
    samples: [
      "The ports are not available to bind",
      "Unable to bind socket 0.0.0.0:4505, error: [Errno 98] Address already in use; Is there another salt-master running?",
    ],
    nearMiss: "The ports 4505 and 4506 are open",
  },
  {
    name: "master-preflight",
    followsCause: true,
    explains: ["master-service-down"],
    fault: "master",
    summary: "The master stopped during its checks at start.",
    isSymptom: true,
    patterns: [{ literal: "Master failed pre flight checks", from: "master" }],
    titles: ["the master failed its checks at start, and exited"],
    why: "The cause is logged just before this line.",
    suspects: [
      {
        name: "git-not-loaded",
        title: "gitfs or git_pillar could not be loaded",
        favouredBy: [shows(["config", "prose", "log", "output"], /gitfs|git_pillar/, "the master uses git")],
        check: { master: "salt --versions-report", note: "whether pygit2 or gitpython is in Salt's own Python" },
        fix: [
          {
            note: "install the library with salt-pip, or mend the remote; to get the master up meanwhile, take git out of fileserver_backend and ext_pillar",
          },
        ],
      },
      {
        name: "no-backend",
        title: "fileserver_backend names no backend that loads",
        shownBy: [
          printed(/Failed to load fileserver backends|No fileserver backends are configured/, "no backend loaded"),
        ],
        check: { master: "salt-run config.get fileserver_backend", note: "it must be a list, as of roots and gitfs" },
        fix: [{ note: "correct that list, and start the master" }],
      },
    ],
    check: [{ master: "grep -B 10 -F flight /var/log/salt/master", note: "the lines before it" }],
    fix: [],
    samples: ["Master failed pre flight checks, exiting"],
    nearMiss: "Executing the pre flight script on target",
  },
  {
    name: "config-wrong-type",
    fault: "host",
    summary: "A setting in Salt's configuration is of the wrong type.",
    severity: "warning",
    isSymptom: true,
    silences: false,
    patterns: [
      {
        literal: " has an invalid type of ",
        regex: /(?:Config option|Key) '(?<option>\w{1,60})' with value/,
        from: "salt",
      },
      {
        literal: "_roots parameter is not properly formatted",
        regex: /The (?<option>\w{1,10}_roots) parameter/,
        from: "salt",
      },
    ],
    facts: [/invalid type of (?<found>\w{1,20}), an? (?<wanted>[\w ,]{1,40}?) is required/],
    titles: [
      "the setting {option} is a {found}, where a {wanted} is required",
      "the setting {option} is of the wrong type",
      "a setting is of the wrong type",
    ],
    why: "A dash or an indent is missing, or the key has nothing under it. Salt warns and goes on, so the setting may not do what was meant.",
    check: [{ host: "grep -rn -A 4 ^{option} /etc/salt", note: "where it is set" }],
    fix: [
      { note: "write it as the type that the message asks for; file_roots maps each saltenv to a list of folders" },
    ],
    samples: [
      "Config option 'fileserver_backend' with value roots has an invalid type of str, a list is required for this option",
      "The file_roots parameter is not properly formatted, using defaults",
    ],
    nearMiss: "Config option 'master' was read",
  },
  {
    name: "daemon-user-missing",
    fault: "host",
    summary: "The user that a daemon is set to run as does not exist.",
    patterns: [
      { literal: "User not found: ", regex: /User not found: ['"](?<account>[\w.-]{1,64})['"]/, from: "salt" },
      { literal: "Failed to set the pid to user: ", regex: /to user: (?<account>[\w.-]{1,64})\. /, from: "salt" },
    ],
    titles: [
      "Salt is set to run as {account}, who does not exist on this host",
      "the user that Salt is set to run as does not exist",
    ],
    why: "The user setting names the account that the daemon changes to. Since 3006 the packaged master's configuration names salt, whom the package creates.",
    check: [{ host: "grep -rn ^user: /etc/salt", note: "where it is set" }],
    fix: [{ note: "create that user and give it Salt's pki, cache, log and run folders, or set user: root" }],
    samples: [
      "Failed to prepare the Salt environment for user salt. User not found: 'salt'",
      "Failed to set the pid to user: salt. The user is not available.",
    ],
    nearMiss: "User not found in the directory",
  },
  {
    name: "api-not-started",
    fault: "master",
    silences: false,
    summary: "salt-api found no web server that it could start.",
    patterns: [
      { literal: "Did not find any netapi configurations, nothing to start", from: "master" },
      { literal: "Error loading CherryPy: ", from: "master" },
      { literal: "Could not find a certificate: ", from: "master" },
    ],
    explains: ["python-module-missing"],
    titles: ["salt-api has no web server to start"],
    why: "salt-api starts rest_cherrypy or rest_tornado only if the master's configuration has that section, and the server can be loaded.",
    suspects: [
      {
        name: "section-missing",
        title: "the master's configuration has no such section with a port",
        ruledOutBy: [says(/CherryPy|certificate/, "it did read the section")],
        fix: [{ note: "add rest_cherrypy with port, ssl_crt and ssl_key in a .conf file of /etc/salt/master.d" }],
      },
      {
        name: "cherrypy-missing",
        title: "CherryPy cannot be imported in Salt's Python",
        shownBy: [says(/Error loading CherryPy/)],
        favouredBy: [shows("versions", /cherrypy: Not Installed/, "it is not installed")],
        fix: [{ master: "salt-pip install cherrypy", note: "installs it for Salt" }],
      },
      {
        name: "certificate-missing",
        title: "ssl_crt or ssl_key names a file that it cannot find",
        isRare: true,
        shownBy: [says(/Could not find a certificate/)],
        fix: [{ note: "put both files there, where the master's user may read them" }],
      },
    ],
    check: [{ master: "salt-run config.get rest_cherrypy", note: "whether the section is read" }],
    fix: [{ master: "systemctl restart salt-api", note: "it starts the server" }],
    samples: [
      "Did not find any netapi configurations, nothing to start",
      "Not loading 'salt.loaded.int.netapi.rest_cherrypy'. Error loading CherryPy: No module named cherrypy",
      "Exception: Could not find a certificate: /etc/pki/tls/certs/localhost.crt",
    ],
    nearMiss: "Could not find the certificate's issuer",
  },
];
