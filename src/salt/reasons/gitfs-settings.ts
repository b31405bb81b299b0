import { says } from "./clues.js";
import { ROLE } from "./gitfs.js";
import type { Reason } from "./reason.js";
import { restartMaster } from "./steps.js";

export const GITFS_SETTING_REASONS: Reason[] = [
  {
    name: "git-settings-invalid",
    explains: ["master-preflight"],
    fault: "master",
    summary: "The master rejects the settings of a gitfs, git_pillar or winrepo remote.",
    patterns: [
      { literal: "Invalid per-remote configuration for ", from: "master" },
      { literal: "Remotes must be strings", from: "master" },
      {
        literal: " configuration parameter '",
        regex: /Invalid \w{5,10} configuration parameter '(?<parameter>\w{1,60})' in remote/,
        from: "master",
      },
      { literal: "is only supported by the following provider", from: "master" },
      { literal: "_provider does not support authentication", from: "master" },
      { literal: "Incomplete authentication information for ", from: "master" },
      { literal: "could not be found, path may be incorrect", from: "master" },
      { literal: "but remote URL is missing a username", from: "master" },
      { literal: "Authentication is disabled by default on http remotes", from: "master" },
      { literal: " remotes have conflicting cachedirs", from: "master" },
    ],
    facts: [ROLE, /SSH \w{6,7} \((?<path>\/[^)\n]{1,200})\)/],
    titles: [
      "{role} rejects its parameter {parameter}",
      "{role} rejects the settings of a remote",
      "the master rejects the settings of a git remote",
    ],
    why: "One faulty remote keeps the whole backend from loading, and may keep the master from starting.",
    check: [
      {
        master: "grep -rn -A 12 -E ^(gitfs_|git_pillar|ext_pillar) /etc/salt/master /etc/salt/master.d",
        note: "the settings; they may hold a password",
      },
    ],
    suspects: [
      {
        name: "provider-takes-no-credentials",
        title: "only pygit2 takes credentials from the settings, and GitPython is in use",
        isRare: true,
        shownBy: [says(/only supported by the following provider|does not support authentication/)],
        fix: [
          {
            note: "install pygit2 with salt-pip and set {role}_provider: pygit2, or move the credentials to the ~/.ssh of the master's user",
          },
        ],
      },
      {
        name: "key-file-not-found",
        title: ["the master's user does not find the key {path}", "the master's user does not find the key"],
        isRare: true,
        shownBy: [says(/path may be incorrect/)],
        check: { master: "namei -l {path}", note: "whether it is there, and who may reach it" },
        fix: [
          {
            note: "put the key where the master's user, which from 3006 is salt, can read it, and give its whole path",
          },
        ],
      },
      {
        name: "credentials-incomplete",
        title: "its credentials are incomplete",
        isRare: true,
        shownBy: [says(/Incomplete authentication|missing a username/)],
        fix: [{ note: "for SSH give pubkey, privkey and a URL with git@; for HTTPS give user and password" }],
      },
      {
        name: "password-over-http",
        title: "it would send a password over plain HTTP",
        isRare: true,
        shownBy: [says(/on http remotes/)],
        fix: [{ note: "use an https URL, or set insecure_auth: True for that remote" }],
      },
      {
        name: "remote-listed-twice",
        title: "one repository is listed twice",
        isRare: true,
        shownBy: [says(/conflicting cachedirs/)],
        fix: [{ note: 'give each entry its own "- name:"' }],
      },
    ],
    fix: [
      {
        note: 'end a URL with a colon only if parameters follow, each as "- name: value", by the names that the message lists; then restart the master',
      },
    ],
    samples: [
      "Invalid per-remote configuration for gitfs remote 'https://git.example.com/states.git'. If no per-remote parameters are being specified, there may be a trailing colon after the URL, which should be removed.",
      "Invalid gitfs remote '1'. Remotes must be strings, you may need to enclose the URL in quotes",
      "Invalid gitfs configuration parameter 'branch' in remote 'https://git.example.com/states.git'. Valid parameters are: base, root.",
      "gitfs authentication parameter 'privkey' (from remote 'git@git.example.com:states.git') is only supported by the following provider(s): pygit2. Current gitfs_provider is 'gitpython'.",
      "gitfs authentication was configured, but the 'gitpython' gitfs_provider does not support authentication.",
      "Incomplete authentication information for gitfs remote 'git@git.example.com:states.git'. Missing parameters: pubkey",
      "SSH pubkey (/root/.ssh/id_rsa.pub) for gitfs remote 'git@git.example.com:states.git' could not be found, path may be incorrect.",
      "Keypair specified for gitfs remote 'ssh://git.example.com/states.git', but remote URL is missing a username",
      "Invalid configuration for gitfs remote 'http://git.example.com/states.git'. Authentication is disabled by default on http remotes.",
      "The following gitfs remotes have conflicting cachedirs: a, b. Resolve this using a per-remote parameter called 'name'.",
    ],
    nearMiss: "Invalid nginx configuration parameter 'listen'",
  },
  {
    name: "git-root-missing",
    fault: "master",
    summary: "The folder that a git remote's root names is not in its checkout.",
    patterns: [
      { literal: "Root path '", regex: /' not present in (?<role>gitfs|git_pillar|winrepo) remote/, from: "master" },
    ],
    titles: [
      "{role} skips a remote, whose branch lacks the folder that root names",
      "a git remote lacks the folder that root names",
    ],
    why: "root, or the global git_pillar_root, counts from the top of the repository, and applies to every branch. Nothing from that remote is served.",
    check: [{ master: "git -C YOUR_CLONE ls-tree -d BRANCH", note: "the folders at the top of that branch" }],
    fix: [
      { note: "set root for that remote to a folder that its branch has, or to '' for the top" },
      restartMaster("afterwards"),
    ],
    samples: [
      "Root path 'pillar' not present in git_pillar remote 'main https://git.example.com/pillar.git', skipping.",
    ],
    nearMiss: "Root path '/srv' is present",
  },
];
