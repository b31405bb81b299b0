import { fact, says } from "./clues.js";
import type { Reason } from "./reason.js";
import { ownersOf } from "./steps.js";

export const GIT_REASONS: Reason[] = [
  {
    name: "git-ownership",
    explains: ["git-remote", "git-access", "git-fetch-refused", "git-target-not-empty", "master-preflight"],
    fault: "host",
    summary: "Git refuses a repository that belongs to another user.",
    patterns: [
      { literal: "detected dubious ownership in repository at " },
      { literal: "is not owned by current user", regex: /repository path/ },
    ],
    facts: [/(?:in repository at|repository path) '(?<path>\/[^'\n]{1,200})'/],
    titles: [
      "git refuses {path}, which belongs to another user",
      "git refuses a repository that belongs to another user",
    ],
    why: "Git works only in repositories of the user who runs it, unless safe.directory lists them. A minion runs it as root by default.",
    check: [ownersOf("{path}", "the owner")],
    suspects: [
      {
        name: "master-user-changed",
        title: "the master's cache was made by another user than the one that runs now",
        why: "From 3006 the packages give the cache to the user salt, and an upgrade may do so again. A master or a salt-run that runs as root is then refused, and the reverse.",
        isRare: true,
        shownBy: [fact("path", /\/cache\/salt\/master\//)],
        check: { master: "ls -ld {path}", note: "its owner, who must be the user in the master's settings" },
        fix: [
          {
            note: "give /var/cache/salt/master, and all in it, to the user that the master runs as; then restart the master",
          },
        ],
      },
    ],
    fix: [{ note: "give the git state that owner as its user, or hand the folder to the user that runs git" }],
    samples: [
      "fatal: detected dubious ownership in repository at '/srv/app'",
      "repository path '/srv/states/' is not owned by current user",
    ],
    nearMiss: "fatal: not a git repository",
  },
  {
    name: "git-access",
    explains: ["ssh-host-key", "ssh-refused", "ssh-unreachable", "git-fetch-refused"],
    fault: "host",
    summary: "Git could not reach or log in to a remote repository.",
    patterns: [
      { literal: "fatal: Could not read from remote repository" },
      { literal: "fatal: could not read Username for " },
      { literal: "fatal: Authentication failed for " },
    ],
    titles: ["git could not read from the remote repository"],
    why: "Under Salt git has no terminal and no SSH agent, so it cannot ask for a password or about a new host key.",
    suspects: [
      {
        name: "https-login",
        title: "the server wants a user and a token, and got none that it accepts",
        isRare: true,
        shownBy: [says(/could not read Username|Authentication failed for/)],
        fix: [
          {
            note: "give the state https_user and https_pass, with a valid token; a misspelt URL is asked for a login too",
          },
        ],
      },
      {
        name: "key-too-open",
        title: "ssh ignores a private key that others may read",
        isRare: true,
        shownBy: [says(/UNPROTECTED PRIVATE KEY|bad permissions/)],
        fix: [{ note: "give the key mode 0600, and the state's user as its owner" }],
      },
      {
        name: "key-not-accepted",
        title: "the server does not accept that user's key for this repository",
        shownBy: [says(/Permission denied \(publickey/)],
        favouredBy: [says(/not found|does not appear to be a git/)],
        fix: [
          {
            note: "check the URL, and give the state an identity that is a deploy key of the repository and has no passphrase",
          },
        ],
      },
      {
        name: "host-key-unknown",
        title: "the server's host key is not in that user's known_hosts",
        shownBy: [says(/Host key verification failed/)],
        fix: [{ note: "add it with ssh_known_hosts.present for the same user, and require that state" }],
      },
      {
        name: "remote-unreachable",
        title: "the host cannot reach the server",
        shownBy: [says(/ssh: (?:connect to host|Could not resolve)/)],
        fix: [{ note: "mend the name or the port in the URL, or open the way to it" }],
      },
    ],
    check: [{ host: "sudo -u STATES_USER git ls-remote URL", note: "the same request, as the state's user" }],
    fix: [],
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
    explains: ["git-fetch-refused"],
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
    suspects: [
      {
        name: "ref-moved",
        title: "a tag or a branch was moved in the remote",
        isRare: true,
        shownBy: [says(/would clobber existing tag|\[rejected\]/)],
        fix: [{ note: "if that was meant, set force_fetch: True" }],
      },
    ],
    fix: [{ note: "mend what git complains of; force_fetch helps only if a tag or a branch was rejected" }],
    samples: [
      "Fetch failed. Set 'force_fetch' to True to force the fetch if the failure was due to not being able to fast-forward.",
    ],
    nearMiss: "force_fetch: True",
  },
];
