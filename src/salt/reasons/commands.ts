import { allOf, fact, named, not, onWindows, says } from "./clues.js";
import type { Reason } from "./reason.js";
import { dryRun, lostValue, madeLater, worksByHand } from "./state-suspects.js";
import { restartMinion, SHOW_SLS } from "./steps.js";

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
    titles: ["the working directory {path} does not exist", "the working directory does not exist"],
    why: "Salt checks cwd before it starts the command, so a folder that the command itself makes comes too late.",
    suspects: [
      {
        ...madeLater("the folder", /\b(?:file\.directory|archive\.extracted|git\.latest|file\.recurse)\b/),
        title: "no state had made it yet",
        fix: [{ note: "require the state that makes the folder, or add a file.directory for it" }],
      },
      {
        name: "path-wrong",
        title: "the folder has another name",
        fix: [{ note: "set cwd to the folder as it is on the minion" }],
      },
      {
        name: "path-relative",
        title: "cwd is not an absolute path",
        isRare: true,
        shownBy: [fact("path", /^(?![/\\]|[A-Za-z]:|None)./)],
        fix: [{ note: "write the whole path" }],
      },
      lostValue("path"),
      dryRun("the folder"),
    ],
    check: [{ salt: "file.directory_exists {path}", note: "if it is there now, it was made after the state ran" }],
    fix: [],
    samples: [
      'Desired working directory "/opt/app" is not available',
      "Specified cwd 'app' either not absolute or does not exist",
    ],
    nearMiss: "Executing command ls in directory '/opt/app'",
  },
  {
    name: "command-not-found",
    explains: ["check-cmd-failed", "package-script-failed", "pip-build-failed", "service-failed", "crontab-refused"],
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
    titles: ["the command {command} was not found", "a command could not be found or started"],
    why: "The minion looks for a program only on its own PATH, which is that of a service.",
    suspects: [
      {
        name: "not-on-path",
        title: "it is not on the PATH of the minion's service",
        why: "A service reads no profile, and keeps the PATH with which it started. What a login or a later install adds is unknown to it.",
        favouredBy: [
          worksByHand,
          fact(
            "command",
            /^(?:rvm|nvm|rbenv|pyenv|conda|cargo|rustup|brew|sdk|bundle|winget)$/,
            "a login's profile usually provides this program",
          ),
        ],
        ruledOutBy: [fact("command", /[/\\]/)],
        check: { salt: "grains.item path", note: "where the minion looks" },
        fix: [
          { note: "call it by its whole path, or set prepend_path on the state" },
          { ...restartMinion("it then has the new PATH"), only: onWindows },
        ],
      },
      {
        name: "not-installed",
        title: "it is not installed on this host",
        ruledOutBy: [worksByHand],
        fix: [{ note: "install it in a state that this one requires" }],
      },
      madeLater("the program", /\b(?:pkg|pip|npm|gem|chocolatey)\.installed\b/),
      {
        name: "not-bash",
        title: "{command} belongs to bash, and the command ran in sh",
        fault: "states",
        isRare: true,
        shownBy: [
          allOf(fact("command", /^(?:source|pushd|popd|shopt|declare|let)$/), not(says(/Unable to run command/))),
        ],
        fix: [{ note: "set shell: /bin/bash on the state, or start the script with #!/bin/bash" }],
      },
      {
        name: "no-shell",
        title: "the command line was run without a shell",
        fault: "states",
        isRare: true,
        why: "Called from a template or another module, cmd.run uses no shell unless told to.",
        shownBy: [allOf(says(/Unable to run command/), fact("command", /^(?:source|cd|export|for|if)$/))],
        fix: [{ note: "pass python_shell=True, or use cmd.shell" }],
      },
      {
        name: "not-powershell",
        title: "it is PowerShell's, and the command ran in cmd.exe",
        fault: "states",
        isRare: true,
        shownBy: [allOf(says(/as an internal/), fact("command", /^[A-Z][a-z]{1,12}-[A-Z]\w{1,40}$/))],
        fix: [{ note: "set shell: powershell on the state" }],
      },
      {
        name: "path-unquoted",
        title: "its path has a space, and is not in quotes",
        fault: "states",
        isRare: true,
        shownBy: [fact("command", /^[A-Za-z]:[\\/]{1,2}Program$/i)],
        fix: [
          { note: "put the path in double quotes, and the whole command in single quotes so that YAML keeps them" },
        ],
      },
      {
        name: "id-as-command",
        title: "the state has no name, so its ID was run as the command",
        fault: "states",
        isRare: true,
        favouredBy: [
          allOf(fact("id", /^{command}$/), fact("id", /^(?:run|install|start|stop|restart|create|update|setup)[_-]\w/)),
        ],
        check: SHOW_SLS,
        fix: [{ note: "give the command as name, indented under cmd.run" }],
      },
      lostValue("command"),
    ],
    check: [
      {
        salt: "cmd.which {command}",
        note: "where the minion finds it, if at all; compare with your own shell on that host",
      },
    ],
    fix: [],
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
    why: "Salt ends a command when its timeout is over, so its work may be half done.",
    suspects: [
      { name: "too-slow", title: "it needs longer than the timeout allows", fix: [{ note: "raise timeout" }] },
      {
        name: "waits-for-input",
        title: "it waits for an answer that nobody can give",
        favouredBy: [says(/\[y\/n\]|\(y(?:es)?\/no?\)|press (?:any key|enter)/i)],
        fix: [{ note: "give the command its option for asking no questions, or the answer as stdin" }],
      },
      {
        name: "child-keeps-output",
        title: "it starts a daemon that keeps its output open",
        favouredBy: [named(/\bnohup\b|[^&]&\s*$|start(?:up)?\.(?:sh|bat)\b/)],
        fix: [{ note: "run the daemon as a service, or set bg: True, or redirect its stdout and stderr" }],
      },
    ],
    check: [
      {
        host: "ps -ef --forest",
        windows: "Get-Process",
        note: "while it runs again: whether it works, waits, or has left only a child",
      },
    ],
    fix: [],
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
    check: [{ ...SHOW_SLS, note: "env after rendering" }],
    fix: [{ note: 'write one "- NAME: value" to a line under env, or rename it to saltenv' }],
    samples: ["Invalidly-formatted 'env' parameter. See documentation."],
    nearMiss: "env: production",
  },
];
