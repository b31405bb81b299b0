import { says, shows, typed } from "./clues.js";
import type { Reason } from "./reason.js";

export const SALT_SSH_REASONS: Reason[] = [
  {
    name: "ssh-python",
    explains: ["ssh-no-data", "ssh-deploy-failed", "command-not-found"],
    fault: "host",
    summary: "The host has no Python that salt-ssh can use.",
    patterns: [
      { literal: "Python version error. Recommendation", from: "salt" },
      { literal: "Unable to locate appropriate python command", from: "salt" },
    ],
    titles: ["the host has no Python that salt-ssh can use"],
    why: "salt-ssh copies Salt to the host and runs it with the Python that it finds there.",
    check: [{ master: "salt-ssh {minion} -r which python3", note: "a raw command, which needs no Python" }],
    fix: [
      { note: "install a Python 3 that this release of Salt supports, by salt-ssh -r or an ssh_pre_flight script" },
    ],
    samples: [
      "Python version error. Recommendation(s) follow:\n- Install Python 3 on the target machine(s)",
      "ERROR: Unable to locate appropriate python command",
    ],
    nearMiss: "Python version: 3.11.9",
  },
  {
    name: "ssh-not-in-roster",
    fault: "caller",
    summary: "The target matches no host in salt-ssh's roster.",
    patterns: [{ literal: "No matching targets found in roster", from: "salt" }],
    titles: ["the target matches no host in the roster"],
    why: "salt-ssh knows only the hosts in its roster, not the master's minions.",
    suspects: [
      {
        name: "target-kind-unsupported",
        title: "a roster cannot be matched by grains or pillar",
        isRare: true,
        shownBy: [typed(/^salt-ssh .{0,100}-[GICS] /, "targets by what only a minion knows")],
        fix: [{ note: "target by id: a glob, -E or -L" }],
      },
      {
        name: "id-not-listed",
        title: "no id in the roster matches it",
        fix: [{ note: "target the key above host:, and not the address; or add the host" }],
      },
      {
        name: "other-roster",
        title: "another roster is read than you mean",
        fix: [{ note: "name the file with --roster-file; a Saltfile counts only in the current folder" }],
      },
    ],
    check: [{ master: "grep -E ^[^[:space:]#] /etc/salt/roster", note: "the ids in the default roster" }],
    fix: [],
    samples: ["No matching targets found in roster."],
    nearMiss: "Matched minions: web1",
  },
  {
    name: "ssh-no-data",
    followsCause: true,
    fault: "master",
    summary: "The salt-ssh process for one host ended without a result.",
    isSymptom: true,
    patterns: [{ literal: "did not return any data, probably due to an error", from: "salt" }],
    facts: [/Target '(?<minion>[^'\s]{1,255})' did not/],
    titles: ["salt-ssh's process for this host ended without a result"],
    why: "The process that handles the host died on the calling machine, usually of an exception. The job may have run in part.",
    check: [
      { master: "salt-ssh {minion} -l debug test.ping", note: "shows the traceback, if it happens for every job" },
      { master: "tail -n 100 /var/log/salt/ssh", note: "the traceback of the run that failed" },
    ],
    fix: [
      {
        master: "salt-ssh {minion} --regen-thin test.ping",
        note: "rebuilds what salt-ssh deploys, in case an upgrade left it stale",
      },
    ],
    samples: ["Target 'web1' did not return any data, probably due to an error."],
    nearMiss: "master_tops ext_nodes call did not return any data",
  },
  {
    name: "qube-failed",
    fault: "host",
    summary: "qubesctl, which runs salt-ssh for each qube, reports that a run did not succeed.",
    isSymptom: true,
    patterns: [
      {
        literal: ": ERROR (exit code ",
        regex:
          /(?<qube>[\w.-]{1,100}): ERROR \(exit code \d{1,3}, details in (?<path>\/var\/log\/qubes\/[\w.-]{1,120})\)/,
        from: "salt",
      },
    ],
    titles: ["the run in the qube {qube} did not succeed", "the run in a qube did not succeed"],
    why: "qubesctl prints only dom0's own states, and keeps each qube's output in a log.",
    suspects: [
      {
        name: "run-failed",
        title: "a state failed there, or Salt did not start",
        fix: [{ note: "mend what that log shows; qubesctl --show-output prints it at once" }],
      },
      {
        name: "no-states",
        title: "the top file gives it no states, which qubesctl counts as a failure",
        fault: "nobody",
        favouredBy: [shows(["output", "log", "prose"], /Total states run: +0$/, "no state ran")],
        fix: [{ note: "nothing needs doing, unless it was meant to get some: then enable its top file" }],
      },
    ],
    check: [{ host: "tail -n 200 {path}", note: "the qube's output; saltscope can read it too" }],
    fix: [],
    samples: ["work: ERROR (exit code 20, details in /var/log/qubes/mgmt-work.log)"],
    nearMiss: "backup: ERROR (exit code 2, details in /var/log/backup.log)",
  },
  {
    name: "ssh-deploy-failed",
    explains: ["ssh-no-data"],
    fault: "host",
    summary: "salt-ssh could not put its copy of Salt on the host.",
    patterns: [
      { literal: "Failure deploying thin", from: "salt" },
      { literal: "The salt thin transfer was corrupted", from: "salt" },
      { literal: "No scp binary", from: "salt" },
      { literal: "Could not copy the shim script to target", from: "salt" },
      { literal: "Permissions problem, target user may need to be root", from: "salt" },
    ],
    titles: ["salt-ssh could not set up its copy of Salt on the host"],
    why: "It copies an archive with scp, and unpacks it in thin_dir, under /var/tmp.",
    suspects: [
      {
        name: "scp-unusable",
        title: "scp does not work there",
        shownBy: [says(/No scp binary|scp: (?:command )?not found|subsystem request failed/)],
        fix: [{ note: "install the OpenSSH client there, and enable sshd's sftp subsystem" }],
      },
      {
        name: "thin-dir-closed",
        title: "the login's user may not write there",
        shownBy: [says(/Permissions problem/)],
        favouredBy: [says(/Permission denied/)],
        fix: [{ note: "set sudo: True in the roster, or a thin_dir that this user owns" }],
      },
      {
        name: "thin-damaged",
        title: "the copy is stale or incomplete",
        favouredBy: [says(/corrupted|checksum/)],
        fix: [
          {
            master: "salt-ssh {minion} --regen-thin --wipe test.ping",
            note: "builds and sends it anew; see that /var/tmp has room",
          },
        ],
      },
    ],
    check: [
      {
        master: "salt-ssh {minion} -l debug test.ping",
        gives: "debug-log",
        note: "what scp and the host's shell answer",
      },
    ],
    fix: [],
    samples: [
      "ERROR: Failure deploying thin, retrying:",
      "The salt thin transfer was corrupted",
      "No scp binary. openssh-clients package required",
      "Could not copy the shim script to target",
      "Permissions problem, target user may need to be root or use sudo:",
    ],
    nearMiss: "Deploying thin to web1",
  },
  {
    name: "ssh-pre-flight",
    fault: "caller",
    summary: "The roster's ssh_pre_flight script is missing, or failed on the host.",
    patterns: [
      { literal: "The ssh_pre_flight script ", regex: /script (?<path>\S{1,200}) does not exist/, from: "salt" },
      { literal: "Error running ssh_pre_flight script ", from: "salt" },
    ],
    titles: ["the ssh_pre_flight script {path} does not exist", "the ssh_pre_flight script failed on the host"],
    why: "It is read on the machine that runs salt-ssh, and must exit with 0 on the host before the job runs.",
    check: [{ master: "salt-ssh {minion} --pre-flight test.ping", note: "runs it again, and shows its stderr" }],
    fix: [{ note: "give its whole path in the roster, and mend what it complains of" }],
    samples: [
      "The ssh_pre_flight script /srv/prepare.sh does not exist",
      "Error running ssh_pre_flight script prepare.sh",
    ],
    nearMiss: "Running the ssh_pre_flight script",
  },
];
