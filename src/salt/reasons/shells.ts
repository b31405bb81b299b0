import { says } from "./clues.js";
import type { Reason } from "./reason.js";
import { inFunction } from "./state-suspects.js";
import { SHOW_SLS } from "./steps.js";

export const SHELL_REASONS: Reason[] = [
  {
    name: "script-line-endings",
    explains: ["shell-syntax"],
    fault: "states",
    summary: "A script has Windows line endings.",
    patterns: [
      { literal: "^M: bad interpreter" },
      { literal: "$'\\r': command not found" },
      { literal: "\\r': No such file or directory", regex: /env: / },
    ],
    titles: ["the script has Windows line endings"],
    why: "The shell takes the carriage return at the end of each line for part of the command.",
    check: [{ master: "file SCRIPT", note: "says CRLF for such a script" }],
    fix: [{ note: "save it with LF endings, and keep git from converting it with eol=lf in .gitattributes" }],
    samples: [
      "/bin/bash: /tmp/setup.sh: /bin/bash^M: bad interpreter: No such file or directory",
      "/tmp/setup.sh: line 2: $'\\r': command not found",
      "/usr/bin/env: 'bash\\r': No such file or directory",
    ],
    nearMiss: "/tmp/setup.sh: line 2: jq: command not found",
  },
  {
    name: "shell-syntax",
    fault: "states",
    summary: "The shell could not parse a command or a script.",
    isSymptom: true,
    patterns: [
      { literal: ": Syntax error: ", regex: /: \d{1,6}: Syntax error: (?<detail>[^\n]{1,60})/ },
      { literal: ": Bad substitution" },
      { literal: ": [[: not found" },
      { literal: "syntax error near unexpected token" },
      { literal: "unexpected EOF while looking for matching" },
    ],
    titles: ["the shell could not parse the command: {detail}", "the shell could not parse the command"],
    why: "A command passes through Jinja and YAML before the shell sees it, and that shell need not be your own.",
    suspects: [
      {
        name: "text-changed",
        title: "its quotes or line breaks are wrong once Jinja and YAML have read it",
        why: "YAML joins the lines of a plain value, and drops all after a space and #. Jinja prints a list or mapping as Python does.",
        favouredBy: [says(/Unterminated quoted|looking for matching|end of file unexpected/)],
        check: { ...SHOW_SLS, note: "the command as the shell gets it" },
        fix: [{ note: "write the command as a block under name: |, and pass values through the quote filter" }],
      },
      {
        name: "not-bash",
        title: "it is written for bash, and ran in sh",
        why: "Under a service the default shell is /bin/sh, which on Debian and Ubuntu is dash.",
        shownBy: [says(/: \[\[: not found|: Bad substitution|Syntax error: redirection unexpected/)],
        favouredBy: [says(/Syntax error: "\(" unexpected/)],
        ruledOutBy: [says(/\bbash: /)],
        check: { salt: "grains.item shell", note: "the shell that Salt uses" },
        fix: [{ note: "set shell: /bin/bash on the state, or start the script with #!/bin/bash" }],
      },
    ],
    check: [{ ...SHOW_SLS, note: "the command as the shell gets it" }],
    fix: [],
    samples: [
      '/bin/sh: 1: Syntax error: "(" unexpected',
      "/bin/sh: 1: Bad substitution",
      "/bin/sh: 1: [[: not found",
      "/bin/bash: -c: line 1: syntax error near unexpected token `('",
      "/bin/bash: -c: line 1: unexpected EOF while looking for matching `''",
    ],
    nearMiss: "ERROR: syntax error at or near SELECT",
  },
  {
    name: "command-needs-terminal",
    fault: "states",
    summary: "A command wants a terminal, and Salt gives it none.",
    patterns: [
      { literal: "the input device is not a TTY" },
      { literal: "/dev/tty", regex: /\/dev\/tty'?: No such device or address/ },
      { literal: "Error opening terminal: unknown" },
    ],
    titles: ["the command wants a terminal, and has none under Salt"],
    why: "The minion runs commands with no terminal, so nothing can ask a question or draw a screen.",
    check: [{ ...SHOW_SLS, note: "the command and its options" }],
    fix: [{ note: "use its options for running unattended: docker without -t, gpg with --batch --yes" }],
    samples: [
      "the input device is not a TTY",
      "gpg: cannot open '/dev/tty': No such device or address",
      "Error opening terminal: unknown.",
    ],
    nearMiss: "stdin: is not a tty",
  },
  {
    name: "home-not-set",
    fault: "states",
    summary: "A command needs HOME, which the minion's service does not set.",
    patterns: [
      { literal: "$HOME ", regex: /\$HOME (?:is )?not (?:set|defined)/ },
      { literal: "HOME: unbound variable", regex: /\bHOME: unbound/ },
      { literal: "The HOME or COMPOSER_HOME environment variable must be set" },
    ],
    titles: ["the command needs HOME, which the minion's service does not set"],
    why: "A command inherits the environment of the service, not that of a login. That is why it works by hand and with salt-call.",
    check: [{ salt: "environ.item HOME", note: "what the service has" }],
    fix: [{ note: "set HOME under env on the state, or set runas, which loads that user's environment" }],
    samples: [
      "fatal: $HOME not set",
      "/opt/app/setup.sh: line 4: HOME: unbound variable",
      "The HOME or COMPOSER_HOME environment variable must be set for composer to run correctly",
    ],
    nearMiss: "/opt/app/setup.sh: line 4: JAVA_HOME: unbound variable",
  },
  {
    name: "program-format",
    explains: ["command-not-found"],
    fault: "states",
    summary: "The kernel cannot run a file as a program.",
    patterns: [{ literal: "Exec format error", regex: /(?:Errno 8\]|binary file:|\d: \S{1,200}:) Exec format error/ }],
    titles: ["the file cannot be run as a program"],
    why: "It starts neither with #! nor with the header of a program for this machine.",
    suspects: [
      {
        name: "no-shebang",
        title: "the script's first line is not #!",
        favouredBy: [inFunction(/^cmd\.script/), says(/\.(?:sh|py)\b/)],
        fix: [
          {
            note: "put #!/bin/sh on the very first line; a Jinja tag above it leaves an empty line unless it ends with -%}",
          },
        ],
      },
      {
        name: "other-architecture",
        title: "it is built for another architecture, or is no program at all",
        check: { salt: "grains.item cpuarch", note: "what this host needs" },
        fix: [{ note: "choose the download by the grain cpuarch, and give it a source_hash" }],
      },
    ],
    check: [{ host: "file PROGRAM", note: "what it really is" }],
    fix: [],
    samples: ["/bin/bash: line 1: /usr/local/bin/agent: cannot execute binary file: Exec format error"],
    nearMiss: "modprobe: ERROR: could not insert 'agent': Exec format error",
  },
  {
    name: "powershell-policy",
    fault: "host",
    summary: "PowerShell's execution policy forbids a script.",
    patterns: [
      { literal: "running scripts is disabled on this system" },
      { literal: "is not digitally signed. You cannot run this script" },
    ],
    titles: ["PowerShell's execution policy forbids the script"],
    why: "The policy is that of the minion's account, LocalSystem, and not of your own.",
    check: [{ salt: "cmd.powershell Get-ExecutionPolicy", note: "the policy that the minion has" }],
    fix: [
      {
        note: "use cmd.script with shell: powershell, or call powershell with -ExecutionPolicy Bypass; a group policy overrides both, and then the script must be signed",
      },
    ],
    samples: [
      "File C:\\app\\setup.ps1 cannot be loaded because running scripts is disabled on this system.",
      "The file C:\\app\\setup.ps1 is not digitally signed. You cannot run this script on the current system.",
    ],
    nearMiss: "The script is digitally signed",
  },
];
