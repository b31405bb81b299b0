import type { Reason } from "./reason.js";

export const GIT_LIBRARY_REASONS: Reason[] = [
  {
    name: "git-provider-mismatch",
    explains: ["git-remote"],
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
    titles: [
      "the master's git library raised a Python error, most likely because it does not fit this release of Salt",
    ],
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
    explains: ["git-remote"],
    fault: "master",
    summary: "The master's libgit2 cannot speak the protocol of a remote's URL.",
    patterns: [
      { literal: "Unable to fetch SSH-based ", from: "master" },
      { literal: "nsupported URL protocol", regex: /(?:gitfs|git_pillar|winrepo) remote|GitError/, from: "master" },
    ],
    titles: ["pygit2 does not support the protocol of the remote's URL"],
    why: "The libgit2 behind it was built without SSH or HTTPS, as some distributions' are, or the URL is not of a form that it knows.",
    check: [{ master: "salt --versions-report", note: "which pygit2 and libgit2 it uses" }],
    fix: [
      {
        note: "write the URL as ssh://git@host/path; if that fails too, install pygit2's wheel with salt-pip, or use GitPython, which runs the system's git",
      },
    ],
    samples: [
      "Unable to fetch SSH-based gitfs remote 'git@git.example.com:states.git'. You may need to add ssh:// to the repo string or libgit2 must be compiled with libssh2 to support SSH authentication.",
      "Error occurred fetching gitfs remote 'https://git.example.com/states.git': unsupported URL protocol",
    ],
    nearMiss: "curl: unsupported URL protocol",
  },
  {
    name: "git-ssh-key-type",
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
    name: "git-ref-missing",
    fault: "master",
    summary: "A git_pillar or winrepo remote has no branch or tag of the configured name.",
    patterns: [{ literal: "remote ref does not exist", from: "master" }],
    facts: [/Failed to checkout (?<ref>[\w./-]{1,100}) from/],
    titles: ["the remote has no branch or tag {ref}", "the remote has no such branch or tag"],
    why: "Salt's default is master, while many repositories have main. A remote that was never fetched has no branches at all.",
    check: [{ master: "git ls-remote URL", note: "the branches that exist" }],
    fix: [
      {
        note: "put an existing branch before the URL, or set git_pillar_branch and git_pillar_base; then restart the master",
      },
    ],
    samples: [
      "Failed to checkout master from git_pillar remote 'master https://git.example.com/pillar.git': remote ref does not exist",
    ],
    nearMiss: "The remote ref exists",
  },
];
