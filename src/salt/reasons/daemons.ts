import type { Reason } from "./reason.js";

export const DAEMON_REASONS: Reason[] = [
  {
    name: "config-invalid",
    fault: "host",
    summary: "One of Salt's configuration files does not parse.",
    patterns: [{ literal: "Error parsing configuration file: ", from: "salt" }],
    facts: [/configuration file: (?<path>(?:\/|[A-Za-z]:\\)[^\n]{1,200}?) - /],
    titles: ["the configuration file {path} does not parse", "a configuration file of Salt does not parse"],
    why: "The file must be a YAML mapping. The usual slips are a tab, a wrong indent, and no space after a colon.",
    check: [{ host: "cat -nT {path}", note: "the numbered lines, with tabs shown as ^I" }],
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
    why: "Either a minion really runs, perhaps started by hand, or the pid file was left behind and its number is in use again.",
    check: [
      { host: "pgrep -af salt-minion", note: "whether one runs" },
      { host: "cat /var/run/salt-minion.pid", note: "the process that it takes for a minion" },
    ],
    fix: [{ note: "stop the other minion; only if there is none, delete the pid file" }],
    samples: ["An instance is already running. Exiting"],
    nearMiss: "The service nginx is already running",
  },
  {
    name: "master-cannot-bind",
    explains: ["address-in-use"],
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
    why: "Another process has port 4505 or 4506, often what is left of an earlier master. The same happens when interface names an address that this host lacks.",
    check: [
      { master: "ss -ltnp", note: "who listens on 4505 and 4506" },
      { master: "ip -brief address", note: "the addresses that interface may name" },
    ],
    fix: [{ note: "stop the other process, or set interface to one of those addresses, then start the master" }],
    samples: [
      "The ports are not available to bind",
      "Unable to bind socket 0.0.0.0:4505, error: [Errno 98] Address already in use; Is there another salt-master running?",
    ],
    nearMiss: "The ports 4505 and 4506 are open",
  },
  {
    name: "master-preflight",
    fault: "master",
    summary: "The master stopped during its checks at start.",
    isSymptom: true,
    patterns: [{ literal: "Master failed pre flight checks", from: "master" }],
    titles: ["the master failed its checks at start, and exited"],
    why: "The cause is logged just before this line. It is often a gitfs or git_pillar that cannot be loaded.",
    check: [{ master: "grep -B 10 -F flight /var/log/salt/master", note: "the lines before it" }],
    fix: [
      {
        note: "to get the master up meanwhile, take the failing backend out of fileserver_backend or ext_pillar; its files or pillar are then missing",
      },
    ],
    samples: ["Master failed pre flight checks, exiting"],
    nearMiss: "Executing the pre flight script on target",
  },
  {
    name: "key-file-unreadable",
    fault: "host",
    summary: "A key file is empty, damaged or not in the expected format.",
    patterns: [
      { literal: "Unable to read key: ", regex: /Unable to read key: (?<path>[^;\n]{1,200});/, from: "salt" },
      {
        literal: 'Unable to load public key "',
        regex: /Unable to load public key "(?<minion>[^"\s]{1,255})"/,
        from: "master",
      },
      { literal: "RSA key format is not supported" },
      { literal: "Could not deserialize key data" },
    ],
    titles: ["the key {path} cannot be read", "a key file cannot be parsed"],
    why: "A crash or a full disk can leave one of Salt's keys empty. A wrong passphrase, or a damaged key that a state was given, reads the same.",
    check: [
      { host: "find /etc/salt/pki -type f -size -100c", note: "empty or cut-off keys" },
      { host: "openssl pkey -noout -in /etc/salt/pki/minion/minion.pem", note: "whether the minion's own key parses" },
    ],
    fix: [
      { note: "restore the file from a backup; a new master.pem would lock every minion out" },
      {
        note: "if it is minion.pem: remove it and minion.pub, delete the old key on the master, restart the minion and accept the new one",
      },
    ],
    samples: [
      "Unable to read key: /etc/salt/pki/master/master.pem; file may be corrupt",
      'Unable to load public key "web1": no start line',
      "ValueError: RSA key format is not supported",
      "ValueError: Could not deserialize key data. The data may be in an incorrect format",
    ],
    nearMiss: "Unable to read file /etc/ssl/app.key",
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
    titles: ["the setting {option} is of the wrong type", "a setting is of the wrong type"],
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
];
