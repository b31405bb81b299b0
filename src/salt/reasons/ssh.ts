import { allOf, fact, not, says, setupIs, shows } from "./clues.js";
import type { Reason } from "./reason.js";

/** salt-cloud logs in by SSH too, and has no roster. */
const HAS_ROSTER = not(setupIs("salt-cloud"));

export const SSH_REASONS: Reason[] = [
  {
    name: "ssh-unreachable",
    explains: ["name-unresolved", "connection-refused", "server-unreachable", "ssh-no-data", "ssh-deploy-failed"],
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
    why: "The connection failed before any login, so nothing ran there.",
    suspects: [
      {
        name: "name-unknown",
        title: "the machine that runs ssh does not know that name",
        isRare: true,
        shownBy: [says(/Could not resolve hostname/)],
        check: { master: "getent hosts {host}", note: "what the name resolves to" },
        fix: [
          { note: "give the host its address as host: in the roster", only: HAS_ROSTER },
          { note: "or add the name to DNS" },
        ],
      },
      {
        name: "sshd-not-on-port",
        title: "no sshd accepts connections on that port",
        isRare: true,
        shownBy: [fact("detail", /refused/)],
        fix: [
          { note: "start sshd there, or see that no firewall rejects the port" },
          { note: "if sshd has another port, set port: in the roster", only: HAS_ROSTER },
        ],
      },
      {
        name: "host-not-there",
        title: "no host is up at that address",
        favouredBy: [fact("detail", /No route|unreachable|is down/)],
        fix: [{ note: "start the host, or correct its address" }],
      },
      {
        name: "ssh-port-blocked",
        title: "a firewall keeps this machine from the port",
        fix: [{ note: "open the port, or go through the jump host with ProxyJump under ssh_options" }],
      },
    ],
    check: [{ master: "nc -vz -w 5 {host} {port}", note: "whether sshd answers; if not, see whether ping does" }],
    fix: [],
    samples: [
      "ssh: connect to host 192.0.2.44 port 22: No route to host",
      "ssh: Could not resolve hostname web1.example.com: Name or service not known",
    ],
    nearMiss: "debug1: Connecting to web1 port 22.",
  },
  {
    name: "ssh-host-key",
    explains: ["ssh-refused", "ssh-no-data", "ssh-deploy-failed"],
    fault: "link",
    summary: "SSH does not know the host's key, or the key has changed.",
    patterns: [
      { literal: "The host key needs to be accepted", from: "salt" },
      { literal: "REMOTE HOST IDENTIFICATION HAS CHANGED" },
      { literal: "Host key verification failed" },
    ],
    titles: ["ssh does not trust the host's key"],
    why: "ssh compares the key with the known_hosts of the user who runs it. An impostor would look the same, so compare the fingerprints.",
    suspects: [
      {
        name: "host-key-new",
        title: "it has not seen this host before",
        shownBy: [says(/needs to be accepted|No \w+ host key is known/)],
        fix: [
          {
            note: "connect once with ssh as the same user, and accept the key if its fingerprint is the true one; salt-ssh -i accepts it unseen",
          },
        ],
      },
      {
        name: "host-key-changed",
        title: "the key has changed, as it does when a host is rebuilt",
        shownBy: [says(/HAS CHANGED|has changed and you/)],
        fix: [{ master: "ssh-keygen -R {host}", note: "drops the old entry, once you know that the host was rebuilt" }],
      },
    ],
    check: [
      { minion: "ssh-keygen -l -f /etc/ssh/ssh_host_ed25519_key.pub", note: "from its console: the true fingerprint" },
      { master: "ssh-keygen -l -F {host}", note: "the one on record, if any" },
    ],
    fix: [],
    samples: [
      "The host key needs to be accepted, to auto accept run salt-ssh with the -i flag:",
      "@    WARNING: REMOTE HOST IDENTIFICATION HAS CHANGED!     @",
      "Host key verification failed.",
    ],
    nearMiss: "Warning: Permanently added 'web1' (ED25519) to the list of known hosts.",
  },
  {
    name: "ssh-refused",
    explains: ["permission-denied", "ssh-no-data", "ssh-deploy-failed"],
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
    suspects: [
      {
        name: "private-key-unusable",
        title: "ssh could not use the private key",
        isRare: true,
        shownBy: [says(/UNPROTECTED PRIVATE KEY|bad permissions|Load key |Identity file \S{1,200} not accessible/)],
        fix: [{ note: "name a private key that exists, with mode 0600, which the user who runs the command owns" }],
      },
      {
        name: "key-not-deployed",
        title: "the host does not have the key that was offered",
        favouredBy: [says(/deploy the salt-ssh key|no authentication information/)],
        fix: [
          {
            note: "set priv in the roster to a key that the host accepts, or to agent-forwarding for your agent",
            only: HAS_ROSTER,
          },
          {
            master: "salt-ssh {minion} --key-deploy --askpass test.ping",
            only: HAS_ROSTER,
            note: "or install salt-ssh's key there, with a password",
          },
          {
            note: "see that the profile's key is the one that the machine was created with",
            only: setupIs("salt-cloud"),
          },
        ],
      },
      {
        name: "user-not-allowed",
        title: "that user may not log in, as root often may not",
        fix: [
          { note: "set user in the roster to one that may, with sudo: True", only: HAS_ROSTER },
          { note: "set ssh_username to the image's own user", only: setupIs("salt-cloud") },
        ],
      },
      {
        name: "password-not-accepted",
        title: "the password is wrong, or the host takes none",
        favouredBy: [
          allOf(
            says(/denied \(publickey(?:,gssapi[\w-]*)*\)/),
            shows(
              ["config", "sls", "command"],
              /\bpasswd(?=[:= ])/,
              "a password is given, and the host takes only keys",
            ),
          ),
        ],
        fix: [{ note: "use a key, or quote the password and allow PasswordAuthentication there" }],
      },
    ],
    check: [
      {
        master: "ssh -v -i /etc/salt/pki/master/ssh/salt-ssh.rsa LOGIN@HOST true",
        only: HAS_ROSTER,
        note: "the same login, with the default key",
      },
      { master: "ssh -v -i KEY_FILE LOGIN@HOST true", only: setupIs("salt-cloud"), note: "the same login" },
    ],
    fix: [],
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
    explains: ["ssh-no-data", "ssh-deploy-failed"],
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
    fix: [
      { note: "give that user NOPASSWD in sudoers", only: not(says(/must have a tty/)) },
      {
        note: "take requiretty out of sudoers, or for salt-ssh set tty: True in the roster",
        only: says(/must have a tty/),
      },
    ],
    samples: [
      "sudo expected a password, NOPASSWD required",
      "sudo: a password is required",
      "sudo: a terminal is required to read the password; either use the -S option to read from standard input or configure an askpass helper",
      "sudo: no tty present and no askpass program specified",
      "sudo: sorry, you must have a tty to run sudo",
    ],
    nearMiss: "sudo: True",
  },
];
