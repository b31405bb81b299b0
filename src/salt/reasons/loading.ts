import { blamesRelease } from "../known-faults/release-change.js";
import { tableOf } from "../names/table.js";
import { allOf, alsoLogged, fact, frames, not, says, typed, when } from "./clues.js";
import { AFTER_UPGRADE } from "./daemon-clues.js";
import { MINION_NEWER, TRANSPORT_DIFFERS } from "./link-suspects.js";
import type { Reason } from "./reason.js";
import { masterLog, restartMaster, SYNC_MODULES } from "./steps.js";

const IN_CUSTOM_CODE = frames(
  /(?:extmods|[/\\]_(?:modules|states|grains|utils|runners))[/\\]\S{1,100}/,
  "the traceback passes through a custom module",
);

const OF_RUNNER = frames(/salt[/\\]runner\.py/);

export const LOADING_REASONS: Reason[] = [
  {
    name: "salt-not-importable",
    explains: ["python-module-missing"],
    fault: "host",
    summary: "A program runs on a Python in which Salt is not installed.",
    patterns: [{ literal: "No module named ", regex: /No module named '?salt(?:\.scripts)?(?![\w.-])/ }],
    titles: ["this Python does not have Salt installed"],
    why: "Each Python has its own packages, and Salt is installed for only one.",
    suspects: [
      {
        name: "python-changed",
        title: "the system's Python has changed since Salt was installed",
        favouredBy: [frames(/^\/usr\/bin\/salt/, "one of Salt's own commands fails"), AFTER_UPGRADE],
        check: { host: "head -n 1 /usr/bin/salt-call", note: "the Python that the command asks for" },
        fix: [{ note: "reinstall Salt's package, or point python3 back at the Python that has Salt" }],
      },
      {
        name: "own-script",
        title: "a script of yours runs on the system's Python, and Salt has its own",
        fault: "caller",
        why: "Since 3006 Salt's packages keep it in a Python of their own, which other programs do not see.",
        favouredBy: [
          frames(
            /^(?:<stdin>|<string>|(?!.*(?:\/salt(?:-\w+)?:|salt-call|site-packages|dist-packages)).{1,200}\.py):\d+ in <module>/,
            "the import is in a script of your own",
          ),
          typed(/^python/, "Python was run by hand"),
        ],
        ruledOutBy: [frames(/bin\/salt(?:-\w+)?:\d/, "one of Salt's own commands fails")],
        fix: [{ note: "run it with /opt/saltstack/salt/bin/python3" }],
      },
      {
        name: "script-left-over",
        title: "a command of an earlier install comes first on the PATH",
        favouredBy: [frames(/(?:\/usr\/local|\.local)\/bin\/salt/, "the command is one that pip installed")],
        fix: [{ note: "remove that script, and run hash -r" }],
      },
    ],
    check: [
      {
        host: "which -a salt-call",
        windows: "where.exe salt-call",
        note: "each install; the first line of each names its Python",
      },
    ],
    fix: [],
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
    why: "Salt's own modules move and go between releases.",
    suspects: [
      {
        name: "written-for-other-release",
        title: "a custom module or an extension was written for another release",
        fault: "states",
        shownBy: [IN_CUSTOM_CODE],
        favouredBy: [
          says(/salt\.ext\.six|module 'salt\.utils' has no/, "that name was removed on purpose"),
          frames(/saltext/),
        ],
        fix: [
          {
            note: "update that module or its formula: salt.ext.six is gone, and the functions of salt.utils have moved into its submodules",
          },
          SYNC_MODULES,
        ],
      },
      {
        name: "not-restarted",
        title: "the daemon was not restarted after an upgrade",
        favouredBy: [AFTER_UPGRADE],
        ruledOutBy: [typed(/^salt-call\b/, "salt-call starts afresh each time")],
        fix: [{ note: "restart the daemon, which still runs the old code and loads the new" }],
      },
      {
        name: "two-installs",
        title: "files of two installs are mixed",
        favouredBy: [
          allOf(
            frames(/\/usr\/local\/lib\/\S{1,60}\/salt\//, "one install is pip's"),
            frames(/\/usr\/lib\S{1,60}\/salt\//),
          ),
        ],
        fix: [{ note: "remove the install that you do not use, and reinstall the other" }],
      },
    ],
    check: [
      {
        host: "salt-call --local test.version",
        note: "if a fresh process works, restart the daemon; if not, its traceback names the file",
      },
    ],
    fix: [],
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
    why: "Salt keeps its caches, and sends its messages, as msgpack.",
    suspects: [
      {
        name: "cache-file-damaged",
        title: "a file in its cache is damaged",
        why: "A crash or a full disk can cut a file short, and another release may have written it.",
        favouredBy: [
          frames(
            /salt[/\\](?:cache|returners|fileserver|tokens)[/\\]|payload\.py:\d+ in load$/m,
            "it was reading a file",
          ),
        ],
        check: { host: "find /var/cache/salt -name *.p -size 0", note: "cache files that were left empty" },
        fix: [{ note: "stop the daemon, move that file or its cache folder away, and start it" }],
      },
      {
        name: "not-a-minion",
        title: "something that is no minion writes to the master's port",
        fault: "link",
        favouredBy: [
          frames(/salt[/\\](?:transport|channel)[/\\]/, "it was reading from the network"),
          alsoLogged("request-unreadable", "a request could not be decoded"),
        ],
        fix: [{ note: "let only minions reach port 4506" }],
      },
      { ...MINION_NEWER, isRare: false },
      TRANSPORT_DIFFERS,
    ],
    check: [
      { note: "see whether the traceback passes through transport, for the network, or through a cache or a returner" },
    ],
    fix: [],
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
    why: "A sync renders the top file, and asks the master for its list of files.",
    suspects: [
      {
        name: "fileserver-failed",
        title: "the master's file server failed",
        check: masterLog("what it logged at that time"),
        fix: [restartMaster("if it was upgraded while it ran; then sync again")],
      },
      { ...MINION_NEWER, isRare: false },
      {
        name: "top-file-broken",
        title: "the top file does not render",
        fault: "states",
        check: { salt: "state.show_top", note: "whether it renders" },
        fix: [{ note: "mend it, or sync with saltenv=base" }],
      },
    ],
    check: [{ salt: "cp.list_master prefix=_modules", note: "if it gets a list, the fault is in the top file" }],
    fix: [],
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
      {
        literal: ". Bad magic number. If migrating",
        regex: /Failed to import \w{1,30} (?<module>[\w.]{1,100})\. Bad/,
        from: "salt",
      },
    ],
    titles: [
      "{module} raised an error while it was loaded, and is left out",
      "a module raised an error while it was loaded",
    ],
    why: "Any exception gives this, not only a syntax error. Salt goes on without that module or grain, so it matters only to what uses it.",
    suspects: [
      {
        name: "stale-bytecode",
        title: "a .pyc file of another Python was left behind",
        isRare: true,
        shownBy: [says(/Bad magic number/)],
        fix: [{ note: "delete the .pyc files in that module's folder" }],
      },
    ],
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
      "Failed to import module inventory. Bad magic number. If migrating from Python2 to Python3, remove all .pyc files and try again.",
    ],
    nearMiss: "Failed to import the key",
  },
  {
    name: "function-not-loaded",
    fault: "host",
    isSymptom: true,
    summary: "Code called one of Salt's functions whose module had not loaded.",
    patterns: [
      {
        literal: "KeyError: ",
        regex: /KeyError: u?'(?<called>(?<module>\w{1,40})\.\w{1,60})'/,
        frame: /salt[/\\](?:utils[/\\]lazy|loader\S{0,20})\.py in (?:__getitem__|_load)$/,
      },
    ],
    titles: [
      "Salt has not loaded {called}, which other code calls from the module {module}",
      "Salt has not loaded a function that other code calls",
    ],
    why: "Salt's loader raises KeyError for a function that it does not have. It logs why a module did not load only at debug level.",
    suspects: [
      {
        name: "import-failed",
        title: "that module cannot be imported on this Python",
        why: "A module is left out when a library or program that it needs is missing. For one that every install has, the Python is too new for this Salt, or the install is damaged.",
        favouredBy: [
          allOf(
            fact(
              "module",
              /^(?:config|cmd|file|test|grains|pillar|cp|state|saltutil)$/,
              "every install has that module",
            ),
            not(blamesRelease),
          ),
        ],
        fix: [
          {
            note: "install what the debug log names into Salt's Python, or use Salt's own packages, which bring a Python that fits",
          },
        ],
      },
      {
        name: "not-synced",
        title: "it is a custom module or an extension that this host does not have",
        favouredBy: [
          IN_CUSTOM_CODE,
          when(
            ({ facts: { module = "" } }) =>
              !tableOf("execution").has(module) && !tableOf("runner").has(module) && !tableOf("state").has(module),
            "no release of Salt from 3005 on has a module {module}",
          ),
        ],
        fix: [
          { ...SYNC_MODULES, only: not(OF_RUNNER) },
          { master: "salt-run saltutil.sync_runners", only: OF_RUNNER, note: "copies your own runners into place" },
        ],
      },
      {
        name: "other-context",
        title: "the calling code runs where that function is not offered",
        fault: "states",
        why: "Grains, runners and salt-ssh each see their own set of functions under __salt__.",
        favouredBy: [frames(/grains[/\\]|runners[/\\]|client[/\\]ssh/, "the caller is no execution module")],
        fix: [{ note: "in a runner call it through salt.cmd, and in a grain import the module itself" }],
      },
    ],
    check: [
      {
        host: "salt-call --local -l debug sys.list_functions {module}",
        note: "whether it loads, and the error if it does not",
      },
    ],
    fix: [],
    samples: [
      "Traceback (most recent call last):\n  File \"/usr/lib/python3/dist-packages/salt/utils/lazy.py\", line 105, in __getitem__\n    raise KeyError(key)\nKeyError: 'cmd.run_all'",
    ],
    nearMiss: "KeyError: 'example.com'",
  },
];
