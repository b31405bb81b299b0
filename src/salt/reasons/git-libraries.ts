import { says, shows } from "./clues.js";
import type { Reason } from "./reason.js";
import { restartMaster } from "./steps.js";

const FETCH_FAILED = ["git-remote", "git-ref-missing", "master-preflight"];

export const GIT_LIBRARY_REASONS: Reason[] = [
  {
    name: "git-provider-mismatch",
    explains: FETCH_FAILED,
    fault: "master",
    summary: "The master's pygit2 or GitPython does not fit this release of Salt.",
    patterns: [
      {
        literal: "' object has no attribute ",
        regex: /'_?pygit2\.[\w.]{1,40}' object has no attribute/,
        from: "master",
      },
      { literal: "module 'pygit2' has no attribute ", from: "master" },
      {
        literal: "caught while fetching ",
        regex:
          /(?:fetching (?:gitfs|git_pillar|winrepo) remote '[^'\n]{1,400}': |Exception ')[^\n]{0,80}(?:has no attribute|unexpected keyword argument|index out of range|object is not (?:callable|iterable|subscriptable)|positional arguments?|initializer for ctype|len\(\[)/,
        from: "master",
      },
    ],
    titles: ["the master's git library does not fit this release of Salt"],
    why: "pygit2 often changes its interface, as 0.27.4 and 1.15 did, and must also match libgit2. Old GitPython cannot parse the output of newer git.",
    check: [{ master: "salt --versions-report", note: "the releases of Salt, pygit2, libgit2 and GitPython" }],
    fix: [
      {
        note: "upgrade Salt to the newest of its series, or install a library as old as this Salt, such as pygit2==1.14.1 for the errors about oid and hex; then restart the master",
      },
      { note: "or change gitfs_provider to the other library" },
    ],
    samples: [
      "AttributeError: '_pygit2.Blob' object has no attribute 'oid'",
      "AttributeError: module 'pygit2' has no attribute 'GIT_OBJ_COMMIT'",
      "Exception caught while fetching gitfs remote 'https://git.example.com/states.git': fetch() got an unexpected keyword argument 'callbacks'",
    ],
    nearMiss:
      "Exception caught while fetching gitfs remote 'https://git.example.com/states.git': unexpected http status code: 404",
  },
  {
    name: "git-no-ssh",
    explains: FETCH_FAILED,
    fault: "master",
    summary: "The master's libgit2 cannot speak the protocol of a remote's URL.",
    patterns: [
      { literal: "Unable to fetch SSH-based ", from: "master" },
      { literal: "nsupported URL protocol", regex: /(?:gitfs|git_pillar|winrepo) remote|GitError/, from: "master" },
    ],
    titles: ["pygit2 cannot fetch over the protocol of the remote's URL"],
    why: "pygit2 does not run git or ssh, so a remote that works by hand can still fail.",
    suspects: [
      {
        name: "built-without-protocol",
        title: "its libgit2 was built without SSH or HTTPS",
        favouredBy: [says(/remote '(?:\S{1,100} )?(?:ssh|https):\/\//)],
        fix: [{ note: "install pygit2's wheel with salt-pip, or use GitPython, which runs the system's git" }],
      },
      {
        name: "url-form-unknown",
        title: "the URL is not of a form that it knows",
        favouredBy: [says(/remote '(?:\S{1,100} )?git\+\w+:/)],
        ruledOutBy: [says(/remote '(?:\S{1,100} )?https:\/\//)],
        fix: [{ note: "write it as ssh://git@host/path, with a slash after the host" }],
      },
    ],
    check: [
      {
        master: "/opt/saltstack/salt/bin/python3 -c print(__import__('pygit2').features)",
        note: "the sum has 2 for HTTPS and 4 for SSH",
      },
    ],
    fix: [restartMaster("afterwards")],
    samples: [
      "Unable to fetch SSH-based gitfs remote 'git@git.example.com:states.git'. You may need to add ssh:// to the repo string or libgit2 must be compiled with libssh2 to support SSH authentication.",
      "Error occurred fetching gitfs remote 'https://git.example.com/states.git': unsupported URL protocol",
    ],
    nearMiss: "curl: unsupported URL protocol",
  },
  {
    name: "git-ssh-key-type",
    explains: [...FETCH_FAILED, "git-access"],
    fault: "master",
    summary: "The master's libssh2 and the git server share no key type or algorithm.",
    patterns: [
      { literal: "Failed to start SSH session: Unable to exchange encryption keys", from: "master" },
      { literal: "You're using an RSA key with SHA-1" },
    ],
    titles: ["the git server does not accept the algorithms that this SSH library offers"],
    why: "pygit2 uses libssh2, not OpenSSH, so git itself may work. Before 1.11 that signs RSA keys only with SHA-1, which GitHub and newer servers refuse.",
    check: [{ master: "salt --versions-report", note: "the releases of pygit2 and libgit2" }],
    fix: [
      {
        note: "use GitPython, which runs the system's ssh, or HTTPS with a token; if only the RSA key is refused, an ECDSA key will do",
      },
    ],
    samples: [
      "_pygit2.GitError: Failed to start SSH session: Unable to exchange encryption keys",
      "ERROR: You're using an RSA key with SHA-1, which is no longer allowed. Please use a newer client or a different key type.",
    ],
    nearMiss: "Started the SSH session",
  },
  {
    name: "git-provider-missing",
    explains: ["master-preflight", "python-module-missing"],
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
    suspects: [
      {
        name: "installed-for-other-python",
        title: "the library was installed for the system's Python, and not for Salt's",
        isRare: true,
        favouredBy: [
          shows(
            ["prose", "command"],
            /(?<!salt-)\b(?:apt(?:-get)?|yum|dnf|pip3?) (?:-y )?install.{0,60}(?:pygit2|[Gg]it[Pp]ython|python3-git)\b/,
            "it was installed this way",
          ),
        ],
        fix: [
          { master: "salt-pip install pygit2", note: "or GitPython, if that is your provider" },
          restartMaster("afterwards"),
        ],
      },
    ],
    fix: [
      {
        master: "salt-pip install pygit2",
        tried: /salt-pip install.{0,40}pygit2/,
        note: "or GitPython, if that is your provider",
      },
      {
        note: "if it is installed, import it in Salt's Python as the master's user, which shows why it does not load",
      },
      { note: "then restart the master" },
    ],
    samples: [
      "gitfs is configured but could not be loaded, are pygit2 and libgit2 installed?",
      "No suitable git_pillar provider module is installed.",
    ],
    nearMiss: "gitfs_provider: pygit2",
  },
];
