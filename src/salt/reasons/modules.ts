import type { Reason } from "./reason.js";

export const MODULE_REASONS: Reason[] = [
  {
    name: "moved-to-extension",
    explains: ["state-unavailable"],
    fault: "minion",
    summary: "A module that is no longer part of Salt in 3008 is not available.",
    releases: "3008 and later",
    patterns: [
      // Only the modules in wide use are listed. The two lists differ, as some modules stayed while their states left.
      {
        literal: "' is not available",
        regex:
          /Reason: '(?<function>(?<module>acme|alternatives|augeas|boto3?_\w{1,30}|consul|docker_(?:container|image|network|volume)|gem|glusterfs|grafana4_\w{1,20}|helm|influxdb_\w{1,20}|kubernetes|lxc|mongodb_\w{1,20}|mysql_\w{1,20}|npm|rsync|supervisord|vault|virt|zabbix_\w{1,20}|zfs|zpool)\.\w{1,60})' is not available/,
        from: "salt",
      },
      {
        literal: "' is not available",
        regex:
          /(?<!(?:False|Reason|LazyLoad [\w.]{1,80}): )'(?<function>(?<module>acme|augeas|boto3?_\w{1,30}|consul|docker|dockercompose|gem|glusterfs|haproxy|helm|kubernetes|lxc|mongodb|nginx|postfix|redis|vault|virt|zabbix|zfs|zpool)\.\w{1,60})' is not available/,
        from: "salt",
      },
    ],
    titles: [
      "{function} is not available; from 3008 on, {module} is not part of Salt",
      "a module that left Salt in 3008 is not available",
    ],
    why: "Many modules moved to extensions that are installed separately, and some have none. Before 3008 the same message means a misspelt function, or a missing program or library.",
    check: [
      { salt: "test.version", note: "whether this minion runs 3008 or later" },
      { host: "salt-pip list", note: "the extensions and libraries that it has" },
    ],
    fix: [
      {
        host: "salt-pip install EXTENSION",
        note: "on 3008, such as saltext-mysql or saltext-dockermod; then restart the minion",
      },
      {
        note: "where there is no extension, copy the module from 3007 into _modules or _states, and run saltutil.sync_all",
      },
    ],
    samples: [
      "State 'mysql_user.present' was not found in SLS 'db'\nReason: 'mysql_user.present' is not available.",
      "'docker.ps' is not available.",
    ],
    nearMiss: "Reason: 'docker_container' __virtual__ returned False: 'docker.version' is not available.",
  },
  {
    name: "state-unavailable",
    fault: "states",
    summary: "A state's function does not exist on the minion, or its module did not load.",
    patterns: [
      {
        literal: "' was not found in SLS ",
        regex: /State '(?<function>(?<module>\w{1,60})\.[^'\s]{1,60})' was not found in SLS/,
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
    facts: [/Reason: (?:'\w{1,60}' __virtual__ returned False: )?(?<detail>[^\n]{1,200}?)\.?(?= {2}|\\n|\n|$)/],
    titles: [
      "the state {function} cannot be used: {detail}",
      "the state {function} is not available",
      "a state's function is not available",
    ],
    why: 'If the reason is "not available", the name is misspelt, not in this release, or a custom state that is not synced. Any other reason means that the module lacks a library or a program on this minion.',
    check: [
      { salt: "sys.list_state_functions {module}", note: "the functions that it has; none if the module did not load" },
    ],
    fix: [
      { note: "for a wrong name, use one of those; for a custom state, run saltutil.sync_all" },
      {
        note: "for a library, install it into Salt's own Python with salt-pip; a state that installs it in the same run needs reload_modules: True",
      },
    ],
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
        regex: /keyword arguments for '(?<function>\w{1,60}\.\w{1,60})'/,
        from: "salt",
      },
      {
        literal: "Missing parameter ",
        regex: /Missing parameter (?<missing>\w{1,60}) for state (?<function>\w{1,60}\.\w{1,60})/,
        from: "salt",
      },
    ],
    titles: [
      "{function} takes no argument {argument}",
      "{function} needs the argument {missing}",
      "{function} was given arguments that it does not take",
      "a state was given the wrong arguments",
    ],
    why: "The argument is misspelt, belongs to another function, or is not in this minion's release. A wrong indent can also turn part of a value into an argument.",
    check: [{ salt: "sys.state_argspec {function}", note: "the arguments that it takes on this minion" }],
    fix: [{ note: "spell the state's arguments as in that list, and give each one that has no default" }],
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
    titles: ["{function} did not accept its arguments", "the function did not accept its arguments"],
    why: "Salt reads each argument as YAML, so a value can arrive as a number or a mapping, and a word with = as a keyword. It also says this of any TypeError inside the function.",
    check: [
      { salt: "sys.argspec {function}", note: "the arguments that it takes" },
      { salt: "test.arg ARGUMENTS", note: "how the same arguments arrive" },
    ],
    fix: [{ note: "pass them as keyword=value, with a second pair of quotes around text that YAML would change" }],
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
        regex: /Unavailable function: (?<function>\w{1,60}(?:\.\w{1,60})?)/,
        from: "salt",
      },
      { literal: "Module function ", regex: /Module function (?<function>\S{1,120}) is not available/, from: "salt" },
    ],
    titles: ["module.run found no function {function}", "module.run did not find its function"],
    why: 'The function is misspelt or its module did not load. Before 3005 the form "- module.function:" needs use_superseded, or the state\'s ID is taken for the function.',
    check: [{ salt: "sys.list_functions {function}", note: "whether the minion has it" }],
    fix: [
      { note: "name a function that it has, and run saltutil.sync_modules for one of your own" },
      { note: 'before 3005, write "- name: module.function", or set use_superseded: [module.run] on the minion' },
    ],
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
    check: [{ host: "ldd PATH", note: "which libraries the failing program or .so file lacks" }],
    fix: [
      {
        note: "install the package with that library, or a build for this system; for a module of Salt's, salt-pip install --force-reinstall it",
      },
    ],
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
    check: [{ host: "salt-pip list", note: "what Salt's own Python has" }],
    fix: [
      {
        host: "salt-pip install PACKAGE",
        note: "if the traceback is Salt's: the package that provides the module; then restart the daemon",
      },
      {
        note: "if this same run installs it, give that state reload_modules: True, or restart the minion and run again",
      },
      { note: "if it comes from a script that a state ran, install the package for that script's Python" },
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
    why: "It is a newer or older release than the code was written for, another package of the same name hides it, or an upgrade has left a daemon running old code.",
    check: [
      { host: "salt-call --versions-report", note: "Salt's release, its Python and its libraries" },
      { host: "salt-pip list", note: "what was installed beside Salt; before 3006, pip list" },
    ],
    fix: [
      {
        note: "uninstall the copy that pip added, or pin the release that this Salt requires; then restart the daemon",
      },
    ],
    samples: [
      "AttributeError: module 'tides' has no attribute 'ebb'",
      "ImportError: cannot import name 'ebb' from 'tides'",
    ],
    nearMiss: "AttributeError: 'Tide' object has no attribute 'ebb'",
  },
];
