import type { Reason } from "./reason.js";

export const GIT_REASONS: Reason[] = [
  {
    name: "git-provider-missing",
    fault: "master",
    summary: "The master has no working Python library for gitfs or git_pillar.",
    patterns: [
      {
        literal: "is configured but could not be loaded, ",
        regex: /(?<role>gitfs|git_pillar|winrepo) is configured but/,
        from: "master",
      },
      {
        literal: " provider module is installed",
        regex: /No suitable (?<role>gitfs|git_pillar|winrepo) provider/,
        from: "master",
      },
    ],
    titles: ["{role} cannot load pygit2 or GitPython", "the master cannot load pygit2 or GitPython"],
    why: "Salt's packages bring their own Python, which does not see the system's libraries. An upgrade to a newer Python leaves behind what salt-pip had installed.",
    check: [{ master: "salt --versions-report", note: "whether Salt sees pygit2 or GitPython" }],
    fix: [
      { master: "salt-pip install pygit2", note: "or GitPython, if that is your provider; then restart the master" },
    ],
    samples: [
      "gitfs is configured but could not be loaded, are pygit2 and libgit2 installed?",
      "No suitable git_pillar provider module is installed.",
    ],
    nearMiss: "gitfs_provider: pygit2",
  },
  {
    name: "git-lock",
    fault: "master",
    summary: "A lock file keeps the master from updating a git remote.",
    severity: "warning",
    patterns: [
      {
        literal: "Update lock file is present for ",
        regex: /is present for (?<role>gitfs|git_pillar|winrepo) remote/,
        from: "master",
      },
      {
        literal: "_global_lock is enabled and ",
        regex:
          /and (?<lock>update|checkout|mountpoint) lockfile \S{1,300} is present for (?<role>gitfs|git_pillar|winrepo) remote/,
        from: "master",
      },
    ],
    facts: [/type=(?<lock>update)'/],
    titles: ["a lock file keeps {role} from updating", "a lock file keeps a git remote from updating"],
    why: "A single such error is harmless: two updates overlapped. If it repeats, an update was interrupted and left its lock, and old files are being served.",
    check: [{ master: "find /var/cache/salt/master -name *.lk -ls", note: "the locks, and how old they are" }],
    fix: [
      {
        master: "salt-run cache.clear_git_lock {role} type={lock}",
        note: "once you know that no update runs, here or on a master that shares the cache",
      },
    ],
    samples: [
      "Update lock file is present for gitfs remote 'https://git.example.com/states.git', skipping. If this warning persists, it is possible that the update process was interrupted, but the lock could also have been manually set. Removing /var/cache/salt/master/gitfs/a1/update.lk or running 'salt-run cache.clear_git_lock gitfs type=update' will allow updates to continue for this remote.",
      "git_pillar_global_lock is enabled and checkout lockfile /var/cache/salt/master/git_pillar/a1/checkout.lk is present for git_pillar remote 'main https://git.example.com/pillar.git' on machine_id 1 with pid '812'.",
    ],
    nearMiss: "Set update lock for gitfs remote 'https://git.example.com/states.git'",
  },
  {
    name: "git-remote",
    fault: "master",
    summary: "The master could not fetch a gitfs or git_pillar remote.",
    patterns: [
      {
        literal: "Error occurred fetching ",
        regex: /fetching (?<role>gitfs|git_pillar|winrepo) remote/,
        from: "master",
      },
      { literal: "caught while fetching ", regex: /fetching (?<role>gitfs|git_pillar|winrepo) remote/, from: "master" },
      {
        literal: "requires authentication, but no authentication configured",
        regex: /(?<role>gitfs|git_pillar|winrepo) remote/,
        from: "master",
      },
    ],
    facts: [
      // The groups leave out a URL's user, password and query, in the remote and in git's own words.
      /remote '(?:[^'\s]{1,100} )?(?:[\w+]{1,10}:\/\/)?(?:[^'\s]{1,200}@)?(?<remote>\w[\w.:/~-]{0,200})'/,
      /remote '[^'\n]{1,400}': (?<detail>[A-Za-z][\w ,.-]{9,80}(?:: [A-Za-z][\w ,.-]{0,80})?)(?![\w:@])/,
    ],
    titles: [
      "{role} cannot fetch {remote}: {detail}",
      "{role} cannot fetch {remote}",
      "the master cannot fetch a git remote",
    ],
    why: "The master goes on serving what it fetched last, so new commits seem to be missing. It fetches as its own user, which in recent packages is salt and not root.",
    check: [
      { master: "salt-run config.get user", note: "whose keys and known_hosts count" },
      { master: "sudo -u USER git ls-remote URL", note: "whether that user reaches the remote" },
    ],
    fix: [
      {
        note: "let that user read the key or token that the remote is configured with, and add the server to that user's known_hosts",
      },
      { master: "salt-run fileserver.update", note: "fetches gitfs at once; for pillar, git_pillar.update" },
    ],
    samples: [
      "Error occurred fetching gitfs remote 'ssh://git@git.example.com/states.git': Failed to authenticate SSH session: Unable to open public key file",
      "Exception caught while fetching git_pillar remote 'main https://deploy:example@git.example.com/pillar.git': too many redirects or authentication replays",
      "gitfs remote 'https://git.example.com/states.git' requires authentication, but no authentication configured",
    ],
    nearMiss: "Fetching gitfs remote 'https://git.example.com/states.git'",
  },
  {
    name: "git-ownership",
    explains: ["git-remote"],
    fault: "host",
    summary: "Git refuses a repository that belongs to another user.",
    patterns: [{ literal: "detected dubious ownership in repository at " }],
    facts: [/in repository at '(?<path>\/[^'\n]{1,200})'/],
    titles: [
      "git refuses {path}, which belongs to another user",
      "git refuses a repository that belongs to another user",
    ],
    why: "Git works only in repositories of the user who runs it, unless safe.directory lists them. A minion runs it as root by default.",
    check: [{ host: "ls -ld {path}", note: "the owner" }],
    fix: [{ note: "give the git state that owner as its user, or hand the folder to the user that runs git" }],
    samples: ["fatal: detected dubious ownership in repository at '/srv/app'"],
    nearMiss: "fatal: not a git repository",
  },
  {
    name: "git-access",
    explains: ["ssh-host-key"],
    fault: "host",
    summary: "Git could not reach or log in to a remote repository.",
    patterns: [
      { literal: "fatal: Could not read from remote repository" },
      { literal: "fatal: could not read Username for " },
      { literal: "fatal: Authentication failed for " },
    ],
    titles: ["git could not reach or log in to the remote repository"],
    why: "Under Salt git has no terminal and no SSH agent, so it cannot ask for a password or about a new host key. Git's line before this one tells which it was.",
    check: [{ host: "sudo -u USER git ls-remote URL", note: "the same request, as the state's user" }],
    fix: [
      {
        note: "give the state identity for SSH, or https_user and https_pass, and add the server with ssh_known_hosts.present",
      },
    ],
    samples: [
      "Host key verification failed.\nfatal: Could not read from remote repository.",
      "fatal: could not read Username for 'https://git.example.com': No such device or address",
      "fatal: Authentication failed for 'https://git.example.com/app.git/'",
    ],
    nearMiss: "fatal: couldn't find remote ref main",
  },
  {
    name: "git-local-changes",
    fault: "host",
    summary: "A checkout has local changes that an update would destroy.",
    patterns: [
      { literal: "but there are uncommitted changes", from: "salt" },
      { literal: "but this is not a fast-forward merge", from: "salt" },
      { literal: "Your local changes to the following files would be overwritten" },
    ],
    titles: ["the checkout has changes or commits that the update would destroy"],
    why: "Somebody changed the checkout on the host, or the remote's history was rewritten. The git.latest state discards nothing unless told to.",
    check: [{ host: "git -C TARGET status", note: "what differs, in the state's target folder" }],
    fix: [{ note: "save whatever is worth keeping, then set force_reset: True on the state" }],
    samples: [
      "Repository would be updated from 1a2b3c4 to 5d6e7f8, but there are uncommitted changes. Set 'force_reset' to True (or 'remote-changes') to force this update and discard these changes.",
      "Repository would be updated from 1a2b3c4 to 5d6e7f8, but this is not a fast-forward merge. Set 'force_reset' to True (or 'remote-changes') to force this update.",
      "error: Your local changes to the following files would be overwritten by checkout:",
    ],
    nearMiss: "Repository /srv/app is up-to-date",
  },
  {
    name: "git-target-not-empty",
    fault: "states",
    summary: "git.latest will not clone into a folder that holds other files.",
    patterns: [{ literal: "exists, is non-empty and is not a git repository", from: "salt" }],
    facts: [/Target '(?<path>[^'\n]{1,200})' exists/],
    titles: ["{path} holds files, and is not a git repository", "the target holds files, and is not a git repository"],
    why: "An earlier state or a package put files there. A checkout that git refuses because another user owns it looks the same.",
    check: [{ host: "ls -la {path}", note: "what is there, and whose it is" }],
    fix: [
      {
        note: "clone before other states write there, or set user to the owner; force_clone: True deletes everything in the folder",
      },
    ],
    samples: [
      "Target '/srv/app' exists, is non-empty and is not a git repository. Set the 'force_clone' option to True to remove this directory's contents and proceed with cloning the remote repository",
    ],
    nearMiss: "Target '/srv/app' is a git repository",
  },
  {
    name: "git-rev-missing",
    fault: "states",
    summary: "The remote repository has no such branch, tag or commit.",
    patterns: [{ literal: "No revision matching '", regex: /matching '(?<rev>[^'\n]{1,100})' exists/, from: "salt" }],
    titles: ["the remote repository has no {rev}", "the remote repository has no such revision"],
    why: "The branch was renamed, often from master to main, or the tag was not pushed. YAML reads an unquoted 1.10 as 1.1.",
    check: [{ salt: "git.remote_refs URL", note: "its branches and tags" }],
    fix: [{ note: "set rev to one of those, in quotes" }],
    samples: ["No revision matching 'master' exists in the remote repository"],
    nearMiss: "Revision 'main' exists in the remote repository",
  },
  {
    name: "git-fetch-refused",
    fault: "host",
    summary: "git.latest could not fetch.",
    isSymptom: true,
    patterns: [{ literal: "Set 'force_fetch' to True", from: "salt" }],
    titles: ["git could not fetch into the checkout"],
    why: "Salt suggests force_fetch for every failed fetch. It helps only if git's output says that a tag or a branch was rejected, as it is after being moved.",
    check: [{ host: "git -C TARGET fetch --tags --dry-run", note: "the error that git gave" }],
    fix: [{ note: "if a tag or a branch was moved on purpose, set force_fetch: True" }],
    samples: [
      "Fetch failed. Set 'force_fetch' to True to force the fetch if the failure was due to not being able to fast-forward.",
    ],
    nearMiss: "force_fetch: True",
  },
];
