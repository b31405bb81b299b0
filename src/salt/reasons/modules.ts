import { allOf, anyOf, asker, fact, frames, not, printedBy, releaseBefore, says, tried, typed, when } from "./clues.js";
import { missingFunction } from "./missing-function.js";
import { leftSalt } from "./other-release.js";
import type { Reason } from "./reason.js";
import { WRONG_ARGUMENTS, wrongKeyword } from "./wrong-arguments.js";
import { inTables, listFunctions } from "./wrong-function.js";

const IN_THIN = frames(/_salt\/(?:pyall|py[23])\//);
const ON_SYSTEM_PYTHON = allOf(
  not(frames(/\/opt\/saltstack\/|Salt Project/)),
  anyOf(IN_THIN, frames(/^\/usr\/(?:local\/)?(?:lib(?:64)?\/python[\d.]+\/(?:site|dist)-packages\/salt\/|bin\/salt)/m)),
);

export const MODULE_REASONS: Reason[] = [
  {
    name: "moved-to-extension",
    fault: "host",
    summary: "A module that is no longer part of Salt in 3008 is not available.",
    releases: "3008 and later",
    // `diagnose/left-modules.ts` gives it, by the tables of names and the host's release.
    patterns: [],
    titles: ["a function is not available"],
    why: "Many modules moved to extensions that are installed separately, and some have none.",
    suspects: [leftSalt("state")],
    check: [{ salt: "test.version", note: "whether this minion runs 3008 or later" }],
    fix: [],
    samples: [],
    nearMiss: "",
  },
  {
    name: "state-unavailable",
    fault: "states",
    summary: "A state's function does not exist on the minion, or its module did not load.",
    patterns: [
      {
        literal: "' was not found in SLS ",
        regex: /[Ss]tate '(?<function>(?<module>\w{1,60})\.[^'\s]{1,60})' was not found in SLS/,
        from: "salt",
      },
      {
        literal: "' found in SLS ",
        regex: /State '(?<function>(?<module>\w{1,60})\.[^'\s]{1,60})' found in SLS \S{1,200} is unavailable/,
        from: "salt",
      },
      {
        literal: "Specified state '",
        regex: /Specified state '(?<function>(?<module>\w{1,60})\.[^'\s]{1,60})' was not found/,
        from: "salt",
      },
    ],
    facts: [/__virtual__ returned False: (?<detail>[^\n]{1,200}?)\.?(?= {2}|\\n|\n|$)/],
    titles: [
      "the state {function} cannot be used ({detail})",
      "the state {function} is not available",
      "a state's function is not available",
    ],
    why: "The minion has no state function by that name, or its module did not load.",
    suspects: missingFunction("state"),
    check: [listFunctions("state")],
    fix: [],
    samples: [
      "State 'file.manged' was not found in SLS 'app'\nReason: 'file.manged' is not available.",
      "State 'mysql_user.present' was not found in SLS 'db'\nReason: 'mysql_user' __virtual__ returned False: mysql module could not be loaded",
      "State 'docker.loaded' found in SLS 'app' is unavailable",
      "Specified state 'pkg.instaled' was not found",
    ],
    nearMiss: "The conflicting ID is 'app' and is found in SLS 'base:a' and SLS 'base:b'",
  },
  {
    name: "bad-argument",
    fault: "states",
    summary: "A state was given an argument that it does not take, or lacks one that it needs.",
    patterns: [
      {
        literal: "is an invalid keyword argument for '",
        regex: /'(?<argument>[^'\n]{1,60})' is an invalid keyword argument for '(?<function>\w{1,60}\.\w{1,60})'/,
        from: "salt",
      },
      {
        literal: "are invalid keyword arguments for '",
        regex:
          /'(?<argument>[^'\n]{1,60})'(?:,| and) (?<others>(?:'[^'\n]{1,60}'(?:,| and) ){0,20}'[^'\n]{1,60}') are invalid keyword arguments for '(?<function>\w{1,60}\.\w{1,60})'/,
        from: "salt",
      },
      {
        literal: "Missing parameter ",
        regex: /Missing parameter (?<missing>\w{1,60}) for state (?<function>\w{1,60}\.\w{1,60})/,
        from: "salt",
      },
    ],
    titles: [
      "{function} takes no argument {argument} (nor {others})",
      "{function} takes no argument {argument}",
      "{function} needs the argument {missing}",
      "a state was given the wrong arguments",
    ],
    why: "Salt checks a state's arguments against those of its function, in this minion's release.",
    suspects: wrongKeyword(() => "state"),
    check: [{ salt: "sys.state_argspec {function}", note: "the arguments that it takes on this minion" }],
    fix: [
      {
        note: "give each argument that has no default, and only those that it takes",
        only: not(inTables("state", ({ known }, { facts }) => known && !facts.missing)),
      },
    ],
    samples: [
      "'bakcup' is an invalid keyword argument for 'file.comment'",
      "'usr' and 'grp' are invalid keyword arguments for 'file.comment'",
      "Missing parameter target for state file.symlink",
    ],
    nearMiss: "TypeError: 'colour' is an invalid keyword argument for print()",
  },
  {
    name: "call-arguments",
    fault: "caller",
    summary: "A function was called with arguments that do not fit it.",
    isSymptom: true,
    patterns: [
      {
        literal: "Passed invalid arguments",
        regex: /Passed invalid arguments(?: to (?<function>\w{1,60}\.\w{1,60}))?:/,
        from: "salt",
      },
      { literal: "The following keyword arguments are not valid", from: "salt" },
    ],
    facts: [
      /(?:ERROR executing '|Module function )(?<function>\w{1,60}\.\w{1,60})/,
      /(?:arguments are not valid: |unexpected keyword argument ')(?<argument>\w{1,60})[=']/,
    ],
    titles: [
      "{function} did not accept the argument {argument}",
      "{function} did not accept its arguments",
      "the function did not accept its arguments",
    ],
    why: "Salt reads each argument as YAML, so a value can arrive as a number or a mapping, and a word with = as a keyword. It also says this of any TypeError inside the function.",
    suspects: [...wrongKeyword(({ situation }) => (situation.isOnMaster ? "runner" : "execution")), ...WRONG_ARGUMENTS],
    check: [{ salt: "sys.argspec {function}", note: "the arguments that it takes" }],
    fix: [],
    samples: [
      "Passed invalid arguments to file.copy: copy() missing 1 required positional argument: 'dst'",
      "ERROR executing 'test.echo': The following keyword arguments are not valid: txt=hello",
    ],
    nearMiss: "ls: invalid argument 'x' for '--sort'",
  },
  {
    name: "run-function-missing",
    fault: "states",
    summary: "A module.run state names a function that the minion does not have.",
    patterns: [
      {
        literal: "Unavailable function: ",
        regex: /Unavailable function: (?<function>(?<module>\w[\w-]{0,60})(?:\.\w{1,60})?)/,
        from: "salt",
      },
      {
        literal: "Module function ",
        regex: /Module function (?<function>(?<module>[^\s.]{1,120})(?:\.\S{1,120})?) is not available/,
        from: "salt",
      },
    ],
    titles: ["module.run found no function {function}", "module.run did not find its function"],
    why: "module.run calls an execution function, and the minion has none by that name.",
    suspects: [
      {
        name: "other-syntax",
        title: "it is written in the other of module.run's two forms",
        why: 'Before 3005 the form "- module.function:" needs use_superseded, or the ID of the state is taken for the function.',
        isRare: true,
        shownBy: [fact("function", /^[^.]+$/, "that is no function's name")],
        fix: [
          { note: 'write "- name: module.function", or before 3005 set use_superseded: [module.run] on the minion' },
        ],
      },
      ...missingFunction("indirect"),
    ],
    check: [listFunctions("indirect")],
    fix: [],
    samples: ["Unavailable function: inventory.update.", "Module function inventory.update is not available"],
    nearMiss: "Module function test.ping executed",
  },
  {
    name: "shared-library",
    fault: "host",
    summary: "A program or a Python module cannot load a shared library.",
    patterns: [
      {
        literal: "cannot open shared object file",
        regex: /(?<library>[\w+-]{1,60}\.so[\d.]{0,12}): cannot open shared object file/,
      },
      { literal: "' not found (required by ", regex: /version `(?<version>[A-Z][\w.]{1,30})' not found/ },
      { literal: "Cannot locate OpenSSL libcrypto", from: "salt" },
    ],
    titles: [
      "the shared library {library} cannot be loaded",
      "a shared library lacks the version {version}",
      "a shared library cannot be found",
    ],
    why: "The program or module was built for other libraries than this host has. What salt-pip compiled can break when Salt or the system is upgraded.",
    suspects: [
      {
        name: "built-for-newer-system",
        title: "the program was built for a newer system than this",
        why: "The C and C++ libraries cannot be upgraded apart from the system.",
        isRare: true,
        shownBy: [fact("version", /^(?:GLIBC|GLIBCXX|CXXABI)_/)],
        check: { host: "ldd --version", note: "this system's C library" },
        fix: [{ note: "install a build for this system's release, or build it here" }],
      },
      {
        name: "module-built-earlier",
        title: "a Python module was compiled against a library that has been replaced since",
        isRare: true,
        favouredBy: [allOf(says(/ImportError: /), frames(/\/extras-3\.\d+\//, "salt-pip installed this module"))],
        fix: [{ host: "salt-pip install --force-reinstall --no-cache-dir PACKAGE", note: "then restart the daemon" }],
      },
    ],
    check: [{ host: "ldd PATH", note: "which libraries the failing program or .so file lacks" }],
    fix: [{ note: "install the system's package with that library", only: not(fact("version")) }],
    samples: [
      "ImportError: libgit2.so.1.5: cannot open shared object file: No such file or directory",
      "/opt/app/bin/agent: /lib64/libc.so.6: version `GLIBC_2.34' not found (required by /opt/app/bin/agent)",
      "OSError: Cannot locate OpenSSL libcrypto",
    ],
    nearMiss: "cannot open file /etc/app.conf",
  },
  {
    name: "python-module-missing",
    fault: "host",
    summary: "Python cannot import a module.",
    patterns: [
      { literal: "No module named ", regex: /No module named '?(?<module>\w[\w.]{0,100}\w)/ },
      { literal: " Python module not imported", regex: /(?<module>\w{1,60}) Python module not imported/, from: "salt" },
    ],
    titles: ["the Python module {module} cannot be imported", "a Python module cannot be imported"],
    why: "Since 3006 Salt's packages bring their own Python, which does not see what apt, dnf or the system's pip installed. An upgrade to a newer Python leaves behind what salt-pip had installed.",
    suspects: [
      {
        name: "script-lacks-it",
        title: "the Python of the command that was run lacks it",
        why: "The error is that program's own. It does not run on Salt's Python, nor in a login shell's virtual environment.",
        isRare: true,
        shownBy: [when(({ error }) => error?.isForeign)],
        check: { note: "see which Python the command starts" },
        fix: [{ note: "install the package for that Python, or start the script with its virtual environment's" }],
      },
      {
        name: "thin-misfits",
        title: "the copy of Salt that salt-ssh sent does not fit the target's Python",
        why: "salt-ssh packs Salt with the libraries that the master's Python needs, and runs it with the target's.",
        isRare: true,
        shownBy: [allOf(IN_THIN, frames(/salt-call:\d+ in <module>/), frames(/ in <module>$/))],
        check: { note: "compare python3 --version on the target with the master's" },
        fix: [
          { note: "upgrade Salt on the master to a release that supports that Python, and run salt-ssh once with -t" },
          { note: "or install the package that provides {module} for the target's Python" },
        ],
      },
      {
        name: "system-python-lacks-it",
        title: "this Salt runs on the system's Python, which lacks it",
        why: "The traceback's paths are the system's, so salt-pip does not apply.",
        isRare: true,
        shownBy: [ON_SYSTEM_PYTHON],
        check: { note: "try to import {module} with the Python that the traceback's paths name" },
        fix: [
          {
            note: "install the system's package that provides {module}, or use that Python's pip; then restart the daemon",
          },
        ],
      },
      {
        name: "pip-skipped-it",
        title: "salt-pip did not put it in place, since another package has made its folder",
        why: "pip leaves a folder that exists in Salt's extras as it is. All extensions share the folder saltext.",
        isRare: true,
        shownBy: [printedBy(/salt-pip/, /already exists\. Specify --upgrade/, "pip says so")],
        fix: [{ note: "install the packages that share the folder in one salt-pip command, with --upgrade" }],
      },
      {
        name: "in-other-python",
        title: "it was installed for the system's Python, and Salt has its own",
        isRare: true,
        favouredBy: [
          allOf(
            not(releaseBefore("3006")),
            tried(
              /(?<![\w-])pip3? install\b|\b(?:apt|apt-get|dnf|yum) install .{0,60}\bpython3?-/,
              "this does not reach Salt's Python",
            ),
          ),
        ],
        fix: [],
      },
      {
        name: "not-reloaded",
        title: "the daemon has not been restarted since it was installed",
        isRare: true,
        favouredBy: [tried(/salt-pip install .{0,100}\b{module}\b/i, "it was installed")],
        fix: [{ note: "restart the daemon; if that was done, see that its user may read Salt's extras folder" }],
      },
      {
        name: "lost-in-upgrade",
        title: "an upgrade brought a new Python, and left it behind in the old one",
        isRare: true,
        favouredBy: [
          allOf(not(releaseBefore("3006")), asker(/\b(?:after|since) .{0,30}\bupgrad\w+/i, "it began with an upgrade")),
        ],
        fix: [],
      },
    ],
    check: [{ host: "salt-pip list", note: "what Salt's own Python has" }],
    fix: [
      {
        host: "salt-pip install PACKAGE",
        note: "the package that provides {module}, or with pip before 3006; then restart the daemon",
        tried: /salt-pip install .{0,100}\b{module}\b/i,
        only: allOf(
          when(({ error }) => !error?.isForeign),
          not(ON_SYSTEM_PYTHON),
        ),
      },
      {
        note: "if this same run installs it, give that state reload_modules: True",
        only: when(({ error }) => error?.stateId && !error.isForeign),
      },
    ],
    samples: [
      "ModuleNotFoundError: No module named 'pymysql'",
      "ImportError: No module named docker",
      "Failed to get client args: docker Python module not imported",
    ],
    nearMiss: "ImportError: cannot import name 'Markup' from 'jinja2'",
  },
  {
    name: "python-module-differs",
    fault: "host",
    summary: "A Python module lacks a name that the code expects of it.",
    isSymptom: true,
    patterns: [
      {
        literal: "AttributeError: module '",
        regex: /module '(?<module>[\w.]{1,100})' has no attribute '(?<name>\w{1,100})'/,
      },
      {
        literal: "ImportError: cannot import name ",
        regex: /import name '?(?<name>\w{1,100})'?(?: from '(?<module>[\w.]{1,100})')?/,
      },
    ],
    titles: ["the Python module {module} has no {name}", "a Python module lacks a name that is expected of it"],
    why: "The module that Python found is not the one that the code was written for.",
    suspects: [
      {
        name: "other-release",
        title: "it is a newer or older release than the code was written for",
        favouredBy: [frames(/\/(?:extras-3\.\d+|usr\/local\/lib|\.local\/lib)\//, "pip installed this code")],
        fix: [
          {
            note: "uninstall the copy that pip added, or pin the release that the code requires; then restart the daemon",
          },
        ],
      },
      {
        name: "hidden-by-namesake",
        title: "another file or package of the same name hides it",
        favouredBy: [
          says(/partially initialized module|\(unknown location\)|\/extmods\//),
          frames(/\/extmods\/\w+\/{module}\.py/, "a custom module has the same name"),
        ],
        fix: [{ note: "rename your own file, or uninstall the other package; then sync and restart the daemon" }],
      },
      {
        name: "old-code-running",
        title: "the daemon has run since before an upgrade",
        favouredBy: [asker(/\b(?:after|during|while) .{0,30}\b(?:upgrad|updat)\w+/i, "it began with an upgrade")],
        ruledOutBy: [
          tried(/\brestart\w*|\breboot\w*/i, "it was restarted"),
          typed(/^salt-call\b/, "salt-call starts afresh"),
        ],
        fix: [{ note: "restart the daemon" }],
      },
    ],
    check: [{ host: "salt-pip list -v", note: "each library's release and folder; before 3006, pip list -v" }],
    fix: [],
    samples: [
      "AttributeError: module 'tides' has no attribute 'ebb'",
      "ImportError: cannot import name 'ebb' from 'tides'",
    ],
    nearMiss: "AttributeError: 'Tide' object has no attribute 'ebb'",
  },
];
