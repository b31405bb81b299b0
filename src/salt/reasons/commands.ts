import type { Reason } from "./reason.js";

export const COMMAND_REASONS: Reason[] = [
  {
    name: "cwd-missing",
    fault: "states",
    summary: "A command's working directory does not exist.",
    patterns: [
      {
        literal: 'Desired working directory "',
        regex: /directory "(?<path>[\w/.~][^"\n]{0,200})" is not available/,
        from: "salt",
      },
      {
        literal: "Specified cwd '",
        regex: /Specified cwd '(?<path>[\w/.~][^'\n]{0,200})' either not absolute/,
        from: "salt",
      },
    ],
    titles: [
      "the working directory {path} does not exist, or is not an absolute path",
      "the working directory does not exist",
    ],
    why: "The command was not started. Often the folder is made by a state that runs later, or that failed.",
    check: [{ salt: "file.directory_exists {path}", note: "whether it is there now" }],
    fix: [{ note: "set cwd to an absolute path, and require the state that creates it" }],
    samples: [
      'Desired working directory "/opt/app" is not available',
      "Specified cwd 'app' either not absolute or does not exist",
    ],
    nearMiss: "Executing command ls in directory '/opt/app'",
  },
  {
    name: "script-line-endings",
    fault: "states",
    summary: "A script has Windows line endings.",
    patterns: [
      { literal: "^M: bad interpreter" },
      { literal: "$'\\r': command not found" },
      { literal: "\\r': No such file or directory", regex: /env: / },
    ],
    titles: ["the script has Windows line endings"],
    why: "The shell takes the carriage return at the end of each line for part of the command.",
    check: [{ master: "file PATH", note: "says CRLF for such a script" }],
    fix: [{ note: "save it with LF endings, and keep git from converting it with eol=lf in .gitattributes" }],
    samples: [
      "/bin/bash: /tmp/setup.sh: /bin/bash^M: bad interpreter: No such file or directory",
      "/tmp/setup.sh: line 2: $'\\r': command not found",
      "/usr/bin/env: 'bash\\r': No such file or directory",
    ],
    nearMiss: "/tmp/setup.sh: line 2: jq: command not found",
  },
  {
    name: "command-not-found",
    fault: "host",
    summary: "A command is not installed, or not on the minion's PATH.",
    isSymptom: true,
    patterns: [
      { literal: ": command not found", regex: /(?<command>[\w./][\w./+-]{0,100}): command not found/ },
      { literal: ": not found", regex: /sh: (?:line )?\d{1,6}: (?<command>[\w./][\w./+-]{0,100}): not found/ },
      {
        literal: "is not recognized as ",
        regex: /'(?<command>\w[^'\n]{0,100})' is not recognized as (?:an internal|the name of a cmdlet)/,
      },
      {
        literal: "Unable to run command ",
        regex: /Unable to run command ['"]\[u?'(?<command>[\w./][\w./+-]{0,100})'/,
        from: "salt",
      },
    ],
    titles: ["the command {command} could not be found or started", "a command could not be found or started"],
    why: "A minion has the short PATH of a service, without what a login's profile adds. The program may also not have been installed yet when the state ran.",
    check: [
      { salt: "cmd.which {command}", note: "where the minion finds it, if at all" },
      { salt: "environ.item PATH", note: "where it looks" },
    ],
    fix: [{ note: "call it by its whole path or set prepend_path, and require the state that installs it" }],
    samples: [
      "/bin/bash: line 1: jq: command not found",
      "/bin/sh: 1: jq: not found",
      "'jq' is not recognized as an internal or external command,",
      "Unable to run command '['jq', '.']' with the context '{'cwd': '/root'}', reason: [Errno 2] No such file or directory: 'jq'",
    ],
    nearMiss: "Error: release: not found",
  },
  {
    name: "command-timeout",
    fault: "states",
    summary: "A command ran past its timeout, and Salt killed it.",
    isSymptom: true,
    patterns: [
      {
        literal: " : Timed out after ",
        regex: /: Timed out after (?<seconds>\d{1,8}(?:\.\d{1,3})?) seconds/,
        from: "salt",
      },
    ],
    titles: [
      "the command was killed after its timeout of {seconds} seconds",
      "the command was killed after its timeout",
    ],
    why: "It is slower than the timeout allows, or it waits for input or for a child that keeps its output open. Its work may be half done.",
    check: [{ host: "ps -ef --forest", note: "children that it left running" }],
    fix: [
      {
        note: "raise timeout, or give the command its option for asking no questions; start daemons as services, or with bg: True",
      },
    ],
    samples: ["/opt/app/migrate.sh : Timed out after 300 seconds"],
    nearMiss: "Pillar timed out after 180 seconds",
  },
  {
    name: "stateful-output",
    fault: "states",
    summary: "A command with stateful set printed something that Salt cannot read as a state's result.",
    patterns: [
      { literal: "Failed parsing script output", from: "salt" },
      { literal: "script JSON output must be a JSON object", from: "salt" },
    ],
    titles: ["the command ran, but its output is not what stateful expects"],
    why: "With stateful, the whole output must be a JSON object, or its last line name=value pairs.",
    check: [{ note: "read the last line of the state's stdout" }],
    fix: [{ note: "end the script with a line such as changed=no comment='nothing to do', or drop stateful" }],
    samples: [
      "Failed parsing script output! Stdout must be JSON or a line of name=value pairs.",
      "script JSON output must be a JSON object (e.g., {})!",
    ],
    nearMiss: "Parsing script output",
  },
  {
    name: "command-env",
    fault: "states",
    summary: "A cmd state's env is not a list or a mapping.",
    patterns: [{ literal: "Invalidly-formatted 'env' parameter", from: "salt" }],
    titles: ["the state's env is not a list of NAME: value"],
    why: "env holds environment variables. Old states used it for the file server's environment, which is now saltenv.",
    check: [{ salt: "state.show_sls SLS", note: "env after rendering" }],
    fix: [{ note: 'write one "- NAME: value" to a line under env, or rename it to saltenv' }],
    samples: ["Invalidly-formatted 'env' parameter. See documentation."],
    nearMiss: "env: production",
  },
];
