import type { Reason } from "./reason.js";

export const SSH_REASONS: Reason[] = [
  {
    name: "ssh-unreachable",
    explains: ["name-unresolved"],
    fault: "link",
    summary: "SSH could not connect to the host.",
    patterns: [
      {
        literal: "ssh: connect to host ",
        regex:
          /ssh: connect to host (?<host>\w[\w.:-]{0,252}) port (?<port>\d{1,5}): (?<detail>[A-Z][a-z]{1,15}(?: [a-z]{1,15}){0,4})/,
      },
      { literal: "ssh: Could not resolve hostname ", regex: /resolve hostname (?<host>\w[\w.-]{0,252})/ },
    ],
    titles: [
      "ssh cannot connect to {host} on port {port}: {detail}",
      "ssh cannot resolve the name {host}",
      "ssh cannot connect to the host",
    ],
    why: "The host is down or firewalled, sshd is not listening, or the address or port is wrong. Nothing ran there.",
    check: [
      { master: "getent hosts {host}", note: "what the name resolves to" },
      { master: "nc -vz -w 5 {host} {port}", note: "whether sshd answers, from where ssh ran" },
    ],
    fix: [{ note: "start the host or its sshd, open the port, or change host and port in the roster" }],
    samples: [
      "ssh: connect to host 192.0.2.44 port 22: No route to host",
      "ssh: Could not resolve hostname web1.example.com: Name or service not known",
    ],
    nearMiss: "debug1: Connecting to web1 port 22.",
  },
  {
    name: "ssh-host-key",
    fault: "link",
    summary: "SSH does not know the host's key, or the key has changed.",
    patterns: [
      { literal: "The host key needs to be accepted", from: "salt" },
      { literal: "REMOTE HOST IDENTIFICATION HAS CHANGED" },
      { literal: "Host key verification failed" },
    ],
    titles: ["ssh does not trust the host's key: it is new, or has changed"],
    why: "The host is not in known_hosts, or was rebuilt since it was added. An impostor would look the same.",
    check: [
      { master: "ssh-keygen -l -F HOST", note: "the fingerprint on record, if any" },
      { host: "ssh-keygen -l -f /etc/ssh/ssh_host_ed25519_key.pub", note: "from its console: the true one" },
    ],
    fix: [
      { master: "ssh-keygen -R HOST", note: "drops an old entry, once you know that the host was rebuilt" },
      { note: "connect once with ssh as the same user, and accept the key if its fingerprint is the true one" },
    ],
    samples: [
      "The host key needs to be accepted, to auto accept run salt-ssh with the -i flag:",
      "@    WARNING: REMOTE HOST IDENTIFICATION HAS CHANGED!     @",
      "Host key verification failed.",
    ],
    nearMiss: "Warning: Permanently added 'web1' (ED25519) to the list of known hosts.",
  },
  {
    name: "ssh-refused",
    fault: "caller",
    summary: "The host refused the SSH login.",
    patterns: [
      {
        literal: "Permission denied (",
        regex: /Permission denied \((?:publickey|password|gssapi|keyboard-interactive)/,
      },
      { literal: "Permission denied, no authentication information", from: "salt" },
      { literal: "Permission denied for host ", from: "salt" },
      { literal: "Permission denied", regex: /_error\W{1,20}Permission denied/, from: "salt" },
    ],
    facts: [/(?<user>\w[\w.-]{0,31})@[\w.:-]{1,253}: Permission denied/],
    titles: ["the host refused the SSH login of {user}", "the host refused the SSH login"],
    why: "Unless the roster says otherwise, salt-ssh logs in as root with a key of its own, not with yours.",
    check: [
      {
        master: "ssh -v -i /etc/salt/pki/master/ssh/salt-ssh.rsa USER@HOST true",
        note: "the same login, with the default key",
      },
    ],
    fix: [
      { note: "set user, and priv or passwd, for this host in the roster" },
      {
        master: "salt-ssh {minion} --key-deploy --askpass test.ping",
        note: "or install salt-ssh's key there, with a password",
      },
    ],
    samples: [
      "root@web1: Permission denied (publickey,password).",
      "Permission denied, no authentication information",
      "Permission denied for host web1, do you want to deploy the salt-ssh key? (password required):",
      "_error:\n    Permission denied\nretcode:\n    255",
    ],
    nearMiss: "E: Could not open lock file /var/lib/dpkg/lock - open (13: Permission denied)",
  },
  {
    name: "ssh-sudo",
    fault: "host",
    summary: "sudo wanted a password or a terminal, and had neither.",
    patterns: [
      { literal: "sudo expected a password, NOPASSWD required", from: "salt" },
      { literal: "sudo: a password is required" },
      { literal: "sudo: a terminal is required" },
      { literal: "sudo: no tty present" },
      { literal: "you must have a tty to run sudo" },
    ],
    titles: ["sudo wants a password or a terminal"],
    why: "Salt runs sudo with nobody there to answer it.",
    check: [{ host: "sudo -l -U USER", note: "what the login's user may run, and whether with NOPASSWD" }],
    fix: [{ note: "give that user NOPASSWD in sudoers; where sudoers has requiretty, set tty: True in the roster" }],
    samples: [
      "sudo expected a password, NOPASSWD required",
      "sudo: a password is required",
      "sudo: a terminal is required to read the password; either use the -S option to read from standard input or configure an askpass helper",
      "sudo: no tty present and no askpass program specified",
      "sudo: sorry, you must have a tty to run sudo",
    ],
    nearMiss: "sudo: True",
  },
  {
    name: "ssh-python",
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
    check: [{ master: "grep -E ^[^[:space:]#] /etc/salt/roster", note: "the ids in the default roster" }],
    fix: [{ note: "add the host to the roster, or name another file with --roster-file" }],
    samples: ["No matching targets found in roster."],
    nearMiss: "Matched minions: web1",
  },
  {
    name: "ssh-no-data",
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
    why: "qubesctl prints only dom0's own states, and keeps each qube's output in a log. A run to which the top file gave no states ends the same way.",
    check: [{ host: "tail -n 200 {path}", note: "the qube's output; saltscope can read it too" }],
    fix: [{ note: "mend what that log shows; qubesctl --show-output prints it at once" }],
    samples: ["work: ERROR (exit code 20, details in /var/log/qubes/mgmt-work.log)"],
    nearMiss: "backup: ERROR (exit code 2, details in /var/log/backup.log)",
  },
];
