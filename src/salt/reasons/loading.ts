import type { Reason } from "./reason.js";

export const LOADING_REASONS: Reason[] = [
  {
    name: "salt-not-importable",
    explains: ["python-module-missing"],
    fault: "host",
    summary: "A program runs on a Python in which Salt is not installed.",
    patterns: [{ literal: "No module named ", regex: /No module named '?salt(?:\.scripts)?(?![\w.-])/ }],
    titles: ["this Python does not have Salt installed"],
    why: "The script's first line leads to another Python than Salt was installed for, as after the system's default was changed or upgraded. Salt's own packages keep it in a Python that other programs do not see.",
    check: [
      { host: "head -n 1 SCRIPT", note: "the Python that the traceback's script asks for" },
      { host: "which -a salt-call", note: "whether a script of an earlier install comes first" },
    ],
    fix: [
      {
        note: "reinstall Salt's package, or point the script back at the Python that has Salt; run your own scripts with /opt/saltstack/salt/bin/python3",
      },
    ],
    samples: ["ModuleNotFoundError: No module named 'salt'"],
    nearMiss: "ModuleNotFoundError: No module named 'saltext'",
  },
  {
    name: "salt-files-mixed",
    explains: ["python-module-missing"],
    fault: "host",
    summary: "Python cannot import a part of Salt itself.",
    patterns: [
      { literal: "No module named ", regex: /No module named '?(?<name>salt(?:\.\w{1,40}){1,5})/ },
      { literal: "' from 'salt.", regex: /cannot import name '(?<name>\w{1,60})' from 'salt\./ },
      { literal: "module 'salt.", regex: /module 'salt\.[\w.]{1,80}' has no attribute '(?<name>\w{1,60})'/ },
    ],
    titles: [
      "this Salt does not have {name}, which some code asks of it",
      "some code asks for a part of Salt that is not there",
    ],
    why: "A custom module or a formula was written for another release. Or files of two releases are mixed, as when a daemon was not restarted after an upgrade, or pip and a package both installed Salt.",
    check: [
      { note: "see whether the traceback's last file is under extmods, which makes it a custom module" },
      { host: "which -a salt-call", note: "whether there is more than one install" },
    ],
    fix: [
      {
        note: "update the custom module and run saltutil.sync_all; otherwise restart the daemon, and keep only one install",
      },
    ],
    samples: [
      "ModuleNotFoundError: No module named 'salt.ext.six'",
      "ImportError: cannot import name 'is_windows' from 'salt.utils'",
      "AttributeError: module 'salt.utils' has no attribute 'fopen'",
    ],
    nearMiss: "ModuleNotFoundError: No module named 'saltext.mysql'",
  },
  {
    name: "message-unreadable",
    fault: "host",
    summary: "Salt read bytes that are not a whole msgpack message.",
    isSymptom: true,
    patterns: [{ literal: "Could not deserialize msgpack message", from: "salt" }],
    titles: ["Salt read a message or a cache file that is not valid msgpack"],
    why: "A file in the cache was cut short by a crash or a full disk, or something other than Salt, such as a port scanner, wrote to the master's port. Very different releases on the two sides can cause it too.",
    check: [
      { note: "see whether the traceback passes through transport, for the network, or through a cache or a returner" },
      { host: "find /var/cache/salt -name *.p -size 0", note: "cache files that were left empty" },
    ],
    fix: [
      {
        note: "for a cache file, stop the daemon, move the file away and start it; for the network, let only minions reach port 4506",
      },
    ],
    samples: [
      "Could not deserialize msgpack message. This often happens when trying to read a file not in binary mode. Exception: unpack(b) received extra data.",
    ],
    nearMiss: "Could not deserialize the reply",
  },
  {
    name: "sync-no-list",
    fault: "master",
    summary: "A sync of custom modules got no list where it expects one.",
    patterns: [
      {
        literal: "Failed to run s",
        regex: /Failed to run (?:saltutil\.)?sync_\w{1,30}: '(?:NoneType|bool)' object is not iterable/,
        from: "salt",
      },
      {
        literal: "Passed invalid arguments to saltutil.sync_",
        regex: /sync_\w{1,30}: '(?:NoneType|bool)' object is not iterable/,
        from: "salt",
      },
    ],
    titles: ["the sync got no list of files or environments to work on"],
    why: "A sync renders the top file and asks the master for its list of files. The answer can be empty when the master's file server fails, or when the master is older than the minion.",
    check: [
      { salt: "cp.list_master prefix=_modules", note: "whether it gets a list" },
      { salt: "state.show_top", note: "whether the top file renders" },
      { master: "salt-run manage.versions", note: "whether the master is the older" },
    ],
    fix: [
      {
        note: "see what the master logged at that time, restart it if it was upgraded while running, and sync again with saltenv=base",
      },
    ],
    samples: [
      "Failed to run sync_modules: 'NoneType' object is not iterable",
      "Passed invalid arguments to saltutil.sync_modules: 'bool' object is not iterable",
    ],
    nearMiss: "Failed to run setup: 'NoneType' object is not iterable",
  },
  {
    name: "custom-module-broken",
    fault: "states",
    summary: "A module or a grain raised an error while Salt loaded it.",
    severity: "warning",
    isSymptom: true,
    patterns: [
      {
        literal: ", this is due most likely to a syntax error",
        regex: /Failed to import \w{1,30} (?<module>[\w.]{1,100}), this/,
        from: "salt",
      },
      {
        literal: "Exception raised when processing __virtual__ function",
        regex: /function for (?:[\w.]{1,80}\.)?(?<module>\w{1,60})\. Module/,
        from: "salt",
      },
      {
        literal: "Failed to load grains defined in grain file ",
        regex: /grain file (?<module>[\w.]{1,100}) in/,
        from: "salt",
      },
    ],
    titles: [
      "{module} raised an error while it was loaded, and is left out",
      "a module raised an error while it was loaded",
    ],
    why: "Any exception gives this, not only a syntax error. Salt goes on without that module or grain, so it matters only to what uses it.",
    check: [
      {
        host: "salt-call --local -l debug test.ping",
        note: "the traceback; a path under extmods means a custom module",
      },
    ],
    fix: [
      {
        note: "mend a custom one and run saltutil.sync_all; for one of Salt's, update or remove the library in which the traceback ends",
      },
    ],
    samples: [
      "Failed to import module inventory, this is due most likely to a syntax error:",
      "Exception raised when processing __virtual__ function for salt.loaded.ext.module.inventory. Module will not be loaded: 'site'",
      "Failed to load grains defined in grain file site.rack in function <function rack>, error:",
    ],
    nearMiss: "Failed to import the key",
  },
];
