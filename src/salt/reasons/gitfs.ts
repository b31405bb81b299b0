import { alsoLogged, fact, says } from "./clues.js";
import type { Reason } from "./reason.js";
import { restartMaster, type Step } from "./steps.js";

export const ROLE = /(?<role>gitfs|git_pillar|winrepo)/;
const LIST_REMOTE: Step = {
  master: "sudo -u MASTERS_USER git ls-remote URL",
  note: "whether the master's user, which from 3006 is salt, reaches the remote",
};
const ON_ITS_OWN_FILES =
  /(?:Permission denied|not writable)[^\n]{0,100}\/var\/cache\/salt|\/var\/cache\/salt[^\n]{0,200}Permission denied|FETCH_HEAD'?: Permission denied/;

export const GITFS_REASONS: Reason[] = [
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
      { literal: "Timed out waiting for checkout lock to be released", from: "master" },
      { literal: "Timed out setting mountpoint lock", from: "master" },
    ],
    facts: [/type=(?<lock>update|checkout|mountpoint)'/, ROLE],
    titles: ["a lock file keeps {role} from updating", "a lock file keeps a git remote from updating"],
    why: "While the lock stands, the master serves what it fetched last.",
    suspects: [
      {
        name: "lock-left-behind",
        title: "an update was interrupted, and left its lock",
        favouredBy: [says(/process is not running/)],
        fix: [
          {
            master: "salt-run cache.clear_git_lock {role} type={lock}",
            destroys: true,
            note: "if the lock is old, and no master that shares the cache holds it",
          },
        ],
        check: { master: "find /var/cache/salt/master -name *.lk -ls", note: "the locks, and how old they are" },
      },
      {
        name: "updates-overlap",
        title: "two updates overlapped, which does no harm",
        fix: [{ note: "if it happens often, lengthen the update interval, or drop the job that also runs the update" }],
      },
    ],
    check: [{ master: "find /var/cache/salt/master -name *.lk -ls", note: "the locks, and how old they are" }],
    fix: [],
    samples: [
      "Update lock file is present for gitfs remote 'https://git.example.com/states.git', skipping. If this warning persists, it is possible that the update process was interrupted, but the lock could also have been manually set. Removing /var/cache/salt/master/gitfs/a1/update.lk or running 'salt-run cache.clear_git_lock gitfs type=update' will allow updates to continue for this remote.",
      "git_pillar_global_lock is enabled and checkout lockfile /var/cache/salt/master/git_pillar/a1/checkout.lk is present for git_pillar remote 'main https://git.example.com/pillar.git' on machine_id 1 with pid '812'.",
      "Timed out waiting for checkout lock to be released for git_pillar remote 'main https://git.example.com/pillar.git'. If this error persists, run 'salt-run cache.clear_git_lock git_pillar type=checkout' to clear it.",
      "Timed out setting mountpoint lock for git_pillar remote 'main https://git.example.com/pillar.git'.",
    ],
    nearMiss: "Set update lock for gitfs remote 'https://git.example.com/states.git'",
  },
  {
    name: "git-remote",
    explains: [
      "git-access",
      "git-ref-missing",
      "master-preflight",
      "ssh-refused",
      "ssh-host-key",
      "ssh-unreachable",
      "name-unresolved",
      "tls-certificate",
      "connection-refused",
      "server-unreachable",
      "permission-denied",
    ],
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
      {
        literal: "Exception caught while initializing ",
        regex: /initializing (?<role>gitfs|git_pillar|winrepo) remote/,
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
    suspects: [
      {
        name: "git-cache-closed",
        title: "the master's user may not write to its copy of the repository",
        isRare: true,
        why: "A salt-run as root, or a master that once ran as root, leaves files there that the user salt cannot change.",
        shownBy: [says(ON_ITS_OWN_FILES)],
        check: { master: "find /var/cache/salt/master/{role} -user root -ls", note: "the files that are root's" },
        fix: [{ note: "give /var/cache/salt/master, and all in it, to the master's user" }],
      },
      {
        name: "git-cache-damaged",
        title: "the master's copy of the repository is damaged",
        isRare: true,
        favouredBy: [
          says(
            /object not found|corrupt|bad object|is empty|failed to parse|[Ff]ailed to lock|cannot lock ref|\.lock'?: File exists|not a git repository/,
          ),
        ],
        fix: [{ note: "stop the master, move /var/cache/salt/master/{role} aside, and start it: it clones anew" }],
      },
      {
        name: "git-key-unreadable",
        title: "the master's user cannot open the key that the remote is configured with",
        isRare: true,
        shownBy: [says(/Unable to open (?:public|private) key file|Load key [^\n]{1,200}Permission denied/)],
        check: { master: "salt-run config.get user", note: "who must be able to read it" },
        fix: [
          {
            note: "let that user read pubkey and privkey, and the folders above them; /root/.ssh is closed to the user salt",
          },
        ],
      },
      {
        name: "git-key-format",
        title: "libssh2 cannot use the private key",
        isRare: true,
        favouredBy: [
          says(
            /Unable to extract public key|Wrong passphrase|unrecognized private key|Callback returned error|Invalid key data/,
          ),
        ],
        fix: [
          {
            note: "use a key in PEM format (ssh-keygen -t ecdsa -m PEM), with its own pubkey and any passphrase, which the master's user can read",
          },
        ],
      },
      {
        name: "git-certificate",
        title: "the master does not trust the server's certificate",
        isRare: true,
        shownBy: [says(/SSL certificate (?:is invalid|problem)|certificate verif\w+ failed/)],
        favouredBy: [says(/user rejected certificate/)],
        fix: [
          {
            note: "add its CA to the system's store; pygit2 from salt-pip may also need SSL_CERT_DIR or SSL_CERT_FILE in the master's environment",
          },
        ],
      },
      {
        name: "git-no-credentials",
        title: "the remote needs credentials, and none are configured for it",
        isRare: true,
        shownBy: [says(/no authentication configured|authentication required but no callback|could not read Username/)],
        fix: [
          {
            note: "with pygit2, set user and password, or pubkey and privkey, for {role}; GitPython uses the ~/.ssh and ~/.netrc of the master's user",
          },
          restartMaster("afterwards"),
        ],
      },
      {
        name: "git-login-refused",
        title: "the server refuses the key or the token, or gives it no access to that repository",
        shownBy: [says(/Permission denied \(publickey|Authentication failed for|Access denied/)],
        favouredBy: [
          says(
            /authentication replays|(?:code|error): 40[134]|[Rr]epository not found|Failed to authenticate SSH|Failed to retrieve list of SSH/,
          ),
        ],
        fix: [
          {
            note: "check the URL, and that the token has not expired, or that the key of the master's user is a deploy key of that repository",
          },
        ],
      },
      {
        name: "git-host-key",
        title: "the server's host key is not in the known_hosts of the master's user",
        shownBy: [says(/Host key verification failed|unknown remote ssh hostkey/)],
        fix: [{ note: "add it to ~/.ssh/known_hosts of that user, whose home in the packages is /opt/saltstack/salt" }],
      },
      {
        name: "git-server-unreachable",
        title: "the master cannot reach the server",
        shownBy: [
          says(
            /[Ff]ailed to (?:resolve address|connect to)|Could not resolve host|Connection (?:refused|timed out)|No route to host|Network is unreachable/,
          ),
        ],
        fix: [
          {
            note: "mend the name, the route or the firewall; a proxy must be set for the master's service, and not only in your shell",
          },
        ],
      },
    ],
    check: [LIST_REMOTE],
    fix: [
      { master: "salt-run fileserver.update", only: fact("role", /gitfs/), note: "then fetches at once" },
      { master: "salt-run git_pillar.update", only: fact("role", /git_pillar/), note: "then fetches at once" },
    ],
    samples: [
      "Error occurred fetching gitfs remote 'ssh://git@git.example.com/states.git': Failed to authenticate SSH session: Unable to open public key file",
      "Exception caught while fetching git_pillar remote 'main https://deploy:example@git.example.com/pillar.git': too many redirects or authentication replays",
      "gitfs remote 'https://git.example.com/states.git' requires authentication, but no authentication configured",
      "Exception caught while initializing gitfs remote 'https://git.example.com/states.git': failed to parse config file",
    ],
    nearMiss: "Fetching gitfs remote 'https://git.example.com/states.git'",
  },
  {
    name: "git-ref-missing",
    fault: "master",
    summary: "A git_pillar or winrepo remote has no branch or tag of the configured name.",
    patterns: [{ literal: "remote ref does not exist", from: "master" }],
    facts: [/Failed to checkout (?<ref>[\w./-]{1,100}) from/],
    titles: [
      "the master finds no branch or tag {ref} in the remote",
      "the master finds no such branch or tag in the remote",
    ],
    why: "The master looks in its own copy of the repository.",
    suspects: [
      {
        name: "branch-named-otherwise",
        title: "the branch has another name, as main has where Salt's default is master",
        favouredBy: [fact("ref", /^(?:master|base)$/)],
        fix: [
          { note: "put an existing branch before the URL, or set git_pillar_branch and git_pillar_base" },
          restartMaster("afterwards"),
        ],
      },
      {
        name: "never-fetched",
        title: "the remote was never fetched, so the copy has no branches",
        favouredBy: [alsoLogged(["git-remote", "git-no-ssh", "git-ssh-key-type"], "a fetch failed")],
        check: { master: "salt-run -l debug git_pillar.update", note: "fetches, and shows why that fails" },
        fix: [{ note: "mend what keeps the master's user from fetching" }],
      },
    ],
    check: [LIST_REMOTE],
    fix: [],
    samples: [
      "Failed to checkout master from git_pillar remote 'master https://git.example.com/pillar.git': remote ref does not exist",
    ],
    nearMiss: "The remote ref exists",
  },
];
