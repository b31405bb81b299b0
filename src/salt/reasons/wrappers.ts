import { allOf, alsoLogged, anyOf, asker, fact, onWindows, typedAnywhere } from "./clues.js";
import { printed } from "./daemon-clues.js";
import type { Reason } from "./reason.js";

const SALT_COMMAND = "(?<command>salt(?:-(?:call|key|run|ssh|cloud|api|cp|pip|master|minion|proxy|syndic))?)";
const lacking = (before: string, after: string): RegExp => new RegExp(`${before}${SALT_COMMAND}${after}`);

export const WRAPPER_REASONS: Reason[] = [
  {
    name: "salt-command-missing",
    fault: "caller",
    explains: ["command-not-found"],
    summary: "The shell does not find one of Salt's commands.",
    patterns: [
      { literal: "not found", regex: lacking("(?:^|[\\s/])", ": (?:command )?not found") },
      { literal: "command not found: salt", regex: lacking("found: ", "(?![\\w-])") },
      { literal: "Command 'salt", regex: lacking("Command '", "' not found") },
      { literal: "is not recognized as ", regex: lacking("'", "' is not recognized as") },
    ],
    titles: ["the shell does not find {command}", "the shell does not find Salt's command"],
    why: "This is the shell's error, and not Salt's: nothing of Salt has run.",
    suspects: [
      {
        name: "not-installed",
        title: "its package is not installed on this host",
        why: "This is the shell's error. salt, salt-key and salt-run come with salt-master, and salt-call with salt-minion. salt-ssh, salt-cloud and salt-api each have a package of their own.",
        favouredBy: [
          fact("command", /^salt-(?:ssh|cloud|api|syndic)$/, "that command has a package of its own"),
          allOf(
            fact("command", /^salt(?:-key|-run)?$/),
            anyOf(
              typedAnywhere(/install .{0,40}salt-minion(?!.*salt-master)|^salt-call\b/, "this host is a minion"),
              onWindows,
            ),
          ),
        ],
        fix: [{ note: "run it on the master, or install its package; on a minion, use salt-call" }],
      },
      {
        name: "not-on-path",
        title: "its folder is not on the PATH",
        why: "This is the shell's error. sudo and cron use a PATH of their own, and a shell that was open during the install keeps its old one.",
        favouredBy: [
          typedAnywhere(/^pip3? install .{0,40}salt/, "pip installs into a folder of its own"),
          asker(/\bcron(?:tab|job)?\b|works without sudo/i, "it runs with another PATH"),
          allOf(onWindows, fact("command", /^salt-call$/)),
        ],
        fix: [{ note: "call it by its whole path, or open a new shell" }],
      },
      {
        name: "install-failed",
        title: "the install of Salt failed before it",
        fault: "host",
        favouredBy: [alsoLogged(["bootstrap-failed", "package-not-found"], "the install failed")],
        fix: [
          { note: "mend the first error of the install; the bootstrap script keeps it in /tmp/bootstrap-salt.log" },
        ],
      },
    ],
    check: [
      {
        host: "find /usr/bin /usr/local/bin /opt -maxdepth 3 -name {command}",
        windows: "where.exe /r C:\\ {command}.*",
        note: "whether it is installed, and where",
      },
    ],
    fix: [],
    samples: [
      "sudo: salt-call: command not found",
      "zsh: command not found: salt",
      "Command 'salt' not found, but can be installed with:",
      "'salt-call' is not recognized as an internal or external command",
    ],
    nearMiss: "bash: basalt: command not found",
  },
  {
    name: "shell-took-argument",
    explains: ["shell-syntax"],
    fault: "caller",
    summary: "The shell read part of a command line as its own syntax.",
    patterns: [
      { literal: "zsh: no matches found: " },
      { literal: "bash: syntax error near unexpected token " },
      { literal: ": event not found", regex: /bash: !\S{0,100}: event not found/ },
    ],
    titles: ["the shell did not run the command, as an argument is not in single quotes"],
    why: "This is the shell's error, and not Salt's. It takes *, brackets and ! for its own syntax.",
    check: [{ note: "look for a target or an argument with one of those characters" }],
    fix: [{ note: "put each such target or argument in single quotes, as in salt '*' or pillar='{\"a\": 1}'" }],
    samples: [
      "zsh: no matches found: web*",
      "-bash: syntax error near unexpected token `('",
      "bash: !web: event not found",
    ],
    nearMiss: "/bin/bash: -c: line 1: syntax error near unexpected token `('",
  },
  {
    name: "sudo-refused",
    fault: "caller",
    summary: "sudo does not let the user run the command.",
    patterns: [
      { literal: " is not in the sudoers file", regex: /(?<account>[\w.@-]{1,64}) is not in the sudoers/ },
      { literal: " is not allowed to execute '", regex: /Sorry, user (?<account>[\w.@-]{1,64}) is not allowed/ },
    ],
    titles: ["sudo does not let {account} run the command", "sudo does not let the user run the command"],
    why: "This is sudo's error, and not Salt's: the command never started.",
    check: [{ host: "sudo -l -U {account}", note: "as root: what that user may run" }],
    fix: [{ note: "allow the command in sudoers; for jobs from the master, publisher_acl can take the place of sudo" }],
    samples: [
      "dana is not in the sudoers file.  This incident will be reported.",
      "Sorry, user dana is not allowed to execute '/usr/bin/salt-key -L' as root on hub.",
    ],
    nearMiss: "dana is in the sudoers file",
  },
  {
    name: "wrapper-failed",
    fault: "host",
    isSymptom: true,
    followsCause: true,
    summary: "Vagrant, Packer or Terraform reports that a command which it ran has failed.",
    patterns: [
      { literal: "The following SSH command responded with a non-zero exit status" },
      { literal: "Script exited with non-zero exit status" },
      { literal: "Error executing salt-call: " },
      { literal: "remote-exec provisioner error" },
    ],
    titles: ["a command that the provisioner ran has failed"],
    why: "This is the provisioner's message, and not Salt's. It passes on only the exit status; the cause is in what the command printed.",
    suspects: [
      {
        name: "state-failed",
        title: "a state failed, or did not compile",
        fault: "states",
        favouredBy: [printed(/salt-call .{0,100}state\.\w+|Error executing salt-call/, "the command was a state run")],
        fix: [{ note: "look for Result: False in its output; Vagrant shows that only with salt.verbose = true" }],
      },
      {
        name: "install-failed",
        title: "Salt could not be installed",
        favouredBy: [printed(/(?:bootstrap[_-]salt|install_salt)\.sh/, "the command was the bootstrap script")],
        fix: [
          {
            note: "read /tmp/bootstrap-salt.log on the machine, and give the provisioner the current bootstrap script",
          },
        ],
      },
    ],
    check: [{ note: "log in to the machine, and run the command that it names by hand" }],
    fix: [],
    samples: [
      "The following SSH command responded with a non-zero exit status.",
      "Build 'qemu' errored: Script exited with non-zero exit status: 1",
      "Error executing salt-call: Bad exit status: 1",
      "Error: remote-exec provisioner error",
    ],
    nearMiss: "The script exited with status 0",
  },
];
