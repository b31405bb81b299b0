import { typedAnywhere } from "./clues.js";
import { printed } from "./daemon-clues.js";
import type { Reason } from "./reason.js";

export const INSTALLING_REASONS: Reason[] = [
  {
    name: "salt-repository-moved",
    explains: [
      "name-unresolved",
      "repository-unreachable",
      "download-failed",
      "server-unreachable",
      "package-not-found",
      "repository-key",
    ],
    fault: "host",
    summary: "Something still fetches Salt from its former package server.",
    patterns: [
      {
        literal: "repo.saltproject.io",
        regex:
          /(?:Failed to fetch|Could not resolve|failure resolving|The repository|unable to resolve host|Failed to cache|Failed to connect to|Err:\d{1,4}) [^\n]{0,20}repo\.salt(?:project\.io|stack\.com)|repo\.salt(?:project\.io|stack\.com)[^\n]{0,200}(?:failed to download|404|Could not resolve)/,
      },
      {
        literal: "repo.saltstack.com",
        regex:
          /(?:Failed to fetch|Could not resolve|failure resolving|The repository|unable to resolve host|Failed to cache|Failed to connect to|Err:\d{1,4}) [^\n]{0,20}repo\.salt(?:project\.io|stack\.com)|repo\.salt(?:project\.io|stack\.com)[^\n]{0,200}(?:failed to download|404|Could not resolve)/,
      },
    ],
    titles: ["it fetches from Salt's former package server, which is shut down"],
    why: "Salt's packages moved to packages.broadcom.com in late 2024, and only 3006 and later went along. Old repository files, formulas and copies of the bootstrap script still name the old server.",
    check: [
      {
        host: "grep -rs -e repo.saltproject.io -e repo.saltstack.com /etc/apt /etc/yum.repos.d /etc/zypp",
        note: "the files that name it",
      },
    ],
    fix: [
      {
        note: "replace them with salt.sources or salt.repo from the releases of github.com/saltstack/salt-install-guide",
      },
      { note: "take the current bootstrap-salt.sh from the releases of github.com/saltstack/salt-bootstrap" },
    ],
    samples: [
      "E: Failed to fetch https://repo.saltproject.io/salt/py3/debian/12/amd64/latest/dists/bookworm/InRelease  Could not resolve 'repo.saltproject.io'",
      " * ERROR: https://repo.saltstack.com/py3/ubuntu/20.04/amd64/latest/SALTSTACK-GPG-KEY.pub failed to download to /tmp/salt-gpg-a1b2.pub",
    ],
    nearMiss: "Hit:4 https://repo.saltproject.io/salt/py3/debian/12/amd64/latest bookworm InRelease",
  },
  {
    name: "bootstrap-unsupported",
    explains: ["salt-command-missing"],
    fault: "host",
    summary: "The bootstrap script does not support this system or this kind of install.",
    patterns: [
      { literal: "End of life distributions are not supported", from: "salt" },
      { literal: "No dependencies installation function found", from: "salt" },
      { literal: "No installation function found", from: "salt" },
    ],
    titles: ["the bootstrap script does not support this system, or this kind of install on it"],
    why: "The script has functions for each distribution and kind of install. It refuses releases past their end of life, and does not know derivatives or releases newer than itself.",
    check: [
      {
        host: "sh bootstrap-salt.sh -v",
        note: "the script's release; compare the distribution that it prints at start",
      },
    ],
    fix: [
      {
        note: "use the current script from github.com/saltstack/salt-bootstrap, or add Salt's repository and install the packages by hand",
      },
    ],
    samples: [
      " * ERROR: End of life distributions are not supported.",
      " * ERROR: No dependencies installation function found. Exiting...",
      " * ERROR: No installation function found. Exiting...",
    ],
    nearMiss: "INFO: Found function install_ubuntu_stable_deps",
  },
  {
    name: "bootstrap-failed",
    explains: ["wrapper-failed"],
    fault: "host",
    summary: "A step of the bootstrap script failed.",
    isSymptom: true,
    patterns: [{ literal: "()!!!", regex: /Failed to run (?!daemons_running)(?<step>\w{1,80})\(\)!!!/, from: "salt" }],
    titles: ["the bootstrap script failed in {step}", "a step of the bootstrap script failed"],
    why: "The cause is in the lines above, from the package manager or a download.",
    suspects: [
      {
        name: "script-old",
        title: "this copy of the script is out of date",
        why: "Copies from before November 2024 fetch from a server that is shut down. Vagrant, Packer and salt-cloud may bring such a copy.",
        favouredBy: [
          printed(/-- Version 20(?:1\d|2[0-3]|24\.0\d)[\d.]{0,6}/, "the script predates the move of Salt's packages"),
        ],
        ruledOutBy: [printed(/packages\.broadcom\.com/, "it uses the current package server")],
        fix: [{ note: "run the current script from the releases of github.com/saltstack/salt-bootstrap" }],
      },
      {
        name: "release-not-served",
        title: "Salt has no packages of that release for this system",
        favouredBy: [
          printed(
            /404 +Not Found|returned error: 404|does not have a Release file|Unable to locate package salt|No match for argument: salt/,
            "a package or repository is not there",
          ),
          typedAnywhere(/\b(?:stable|onedir) (?:201\d|300[0-5])\b/, "only 3006 and later are served"),
        ],
        fix: [{ note: "ask for a release that is still served, as in stable 3006, on a system that it supports" }],
      },
      {
        name: "package-manager-failed",
        title: "the host's package manager or network fails by itself",
        favouredBy: [
          printed(
            /Could not get lock|Temporary failure resolving|Could not resolve|Connection timed out|[Uu]nmet dependencies/,
            "the package manager reports a fault of its own",
          ),
        ],
        fix: [{ note: "make apt-get update or dnf makecache work by hand; behind a proxy, give the script -H" }],
      },
    ],
    check: [{ host: "tail -n 60 /tmp/bootstrap-salt.log", note: "what the step printed; -D makes it say more" }],
    fix: [],
    samples: [" * ERROR: Failed to run install_ubuntu_onedir_deps()!!!"],
    nearMiss: "INFO: Running install_ubuntu_onedir_deps()",
  },
  {
    name: "bootstrap-not-a-script",
    fault: "host",
    explains: ["salt-command-missing", "shell-syntax"],
    summary: "What was saved as the bootstrap script is a web page.",
    patterns: [
      {
        literal: "yntax error",
        regex:
          /(?:bootstrap[\w-]{0,10}|install_salt|salt[_-]bootstrap)\.sh: (?:line )?[12]: (?:Syntax error: (?:newline|redirection) unexpected|syntax error near unexpected token `(?:newline|<)')/,
      },
    ],
    titles: ["the downloaded bootstrap script is a web page, and no script"],
    why: "The script's former addresses now lead to a page, and curl without -L saves a redirect. The shell stops at its first tag.",
    check: [{ note: "look at the file's first line, which should be #!/bin/sh" }],
    fix: [
      {
        host: "curl -fLO https://github.com/saltstack/salt-bootstrap/releases/latest/download/bootstrap-salt.sh",
        note: "the current script; give Vagrant or Packer this address too",
      },
    ],
    samples: ["bootstrap-salt.sh: 1: Syntax error: newline unexpected"],
    nearMiss: "deploy.sh: 1: Syntax error: newline unexpected",
  },
];
