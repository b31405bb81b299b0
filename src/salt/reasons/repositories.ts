import type { Reason } from "./reason.js";

export const REPOSITORY_REASONS: Reason[] = [
  {
    name: "repository-key",
    fault: "host",
    summary: "A repository's signing key is missing, expired or wrong.",
    patterns: [
      { literal: "NO_PUBKEY ", regex: /NO_PUBKEY (?<key>[0-9A-F]{8,40})/ },
      { literal: "EXPKEYSIG ", regex: /EXPKEYSIG (?<expired>[0-9A-F]{8,40})/ },
      { literal: "Missing key ", regex: /Missing key (?<key>[0-9A-F]{40}), which is needed/ },
      { literal: "GPG check FAILED" },
      { literal: "Public key for ", regex: /Public key for \S{1,200}\.rpm is not installed/ },
      { literal: "Signature verification failed for file " },
      { literal: "There were unauthenticated packages" },
    ],
    titles: [
      "a repository is signed with the key {key}, which this host lacks",
      "a repository's signing key {expired} has expired",
      "the signature of a repository or a package cannot be verified",
    ],
    why: "Vendors replace and renew their keys. One such repository can fail the refresh, and with it every package state.",
    check: [{ salt: "pkg.list_repos", note: "each repository, with the key that it names" }],
    fix: [
      {
        note: "get the vendor's current key, compare its fingerprint with the published one, and name it in key_url (apt) or gpgkey (dnf, zypper) of pkgrepo.managed",
      },
    ],
    samples: [
      "W: GPG error: https://deb.example.com stable InRelease: The following signatures couldn't be verified because the public key is not available: NO_PUBKEY 0123456789ABCDEF",
      "The following signatures were invalid: EXPKEYSIG 0123456789ABCDEF Example Packaging",
      "Missing key 0123456789ABCDEF0123456789ABCDEF01234567, which is needed to verify signature.",
      "Error: GPG check FAILED",
      "Public key for agent-2.1-1.x86_64.rpm is not installed",
      "Signature verification failed for file 'repomd.xml' from repository 'tools'.",
      "E: There were unauthenticated packages and -y was used without --allow-unauthenticated",
    ],
    nearMiss: 'gpg: key 0123456789ABCDEF: public key "Example Packaging" imported',
  },
  {
    name: "repository-conflict",
    fault: "host",
    summary: "apt cannot read its list of sources.",
    patterns: [
      { literal: "Conflicting values set for option Signed-By" },
      {
        literal: "E: Malformed ",
        regex: /Malformed (?:entry|line) \d{1,5} in (?:list file|source list|sources file) (?<path>\/\S{1,200})/,
      },
    ],
    titles: ["apt cannot parse {path}", "apt has one repository listed twice, with different keys"],
    why: "One bad entry stops every apt command. A changed pkgrepo.managed state can leave its old line beside the new one.",
    check: [
      {
        host: "grep -rn -e ^deb -e ^URIs -e ^Signed-By /etc/apt/sources.list /etc/apt/sources.list.d",
        note: "every entry",
      },
    ],
    fix: [
      { note: "remove the stale or broken entry by hand, and set clean_file: True on the state that owns the file" },
    ],
    samples: [
      "E: Conflicting values set for option Signed-By regarding source https://deb.example.com/ stable: /usr/share/keyrings/example.gpg !=",
      "E: Malformed entry 1 in list file /etc/apt/sources.list.d/tools.list (Component)",
    ],
    nearMiss: "W: Target Packages (main/binary-amd64/Packages) is configured multiple times",
  },
  {
    name: "repository-unreachable",
    explains: ["pip-not-found"],
    fault: "host",
    summary: "A package repository cannot be reached, or no longer has what is asked of it.",
    patterns: [
      { literal: " a Release file", regex: /(?:does not have|no longer has) a Release file/ },
      { literal: "E: Failed to fetch " },
      { literal: "Failed to download metadata for repo", regex: /for repo(?:sitory)? '(?<repository>[^'\n]{1,100})'/ },
      { literal: "Cannot find a valid baseurl for repo", regex: /for repo: (?<repository>\w[\w./-]{0,100})/ },
      { literal: "Cannot retrieve repository metadata" },
      { literal: "Valid metadata not found at specified URL" },
      { literal: "after connection broken by ", regex: /Retrying \(Retry\(total=0/ },
      { literal: "No more mirrors to try" },
    ],
    facts: [
      /(?:The repository '|Failed to fetch )https?:\/\/(?:[^\s/]{1,200}@)?(?<repository>\w[\w.-]{0,252})(?::\d{1,5})?[/ ]/,
    ],
    titles: [
      "packages cannot be fetched from the repository {repository}",
      "packages cannot be fetched from a repository",
    ],
    why: "The mirror is down or blocked, or has dropped this release of the system, as happens at its end of life. A 404 for a single package means that the host's lists are stale.",
    check: [
      { salt: "pkg.list_repos", note: "the addresses that it uses" },
      { host: "curl -sSI URL", note: "what the repository answers" },
    ],
    fix: [
      { salt: "pkg.refresh_db", note: "renews stale lists" },
      { note: "point the repository at a mirror or archive that has this release, or disable it" },
    ],
    samples: [
      "E: The repository 'https://deb.example.com/apt buster Release' does not have a Release file.",
      "E: Failed to fetch http://deb.example.com/pool/main/a/agent_2.1_amd64.deb  404  Not Found",
      "Error: Failed to download metadata for repo 'appstream': Cannot prepare internal mirrorlist: No URLs in mirrorlist",
      "Cannot find a valid baseurl for repo: base/7/x86_64",
      "Error: Cannot retrieve repository metadata (repomd.xml) for repository: tools. Please verify its path and try again",
      "[tools|https://rpm.example.com/] Valid metadata not found at specified URL",
      "WARNING: Retrying (Retry(total=0, connect=None, read=None, redirect=None, status=None)) after connection broken by 'ConnectTimeoutError()': /simple/requests/\nERROR: No matching distribution found for requests",
      "failure: repodata/repomd.xml from tools: [Errno 256] No more mirrors to try.",
    ],
    nearMiss: "Get:1 https://deb.example.com stable InRelease",
  },
  {
    name: "repository-key-import",
    fault: "host",
    summary: "Salt could not install a repository's signing key.",
    patterns: [
      { literal: "missing 'signedby' option when apt-key is missing", from: "salt" },
      { literal: "Error: key retrieval failed", from: "salt" },
      { literal: "Error: failed to add key", from: "salt" },
      { literal: "Error: Could not add key", from: "salt" },
      { literal: "gpg: keyserver receive failed" },
      { literal: "gpg: no valid OpenPGP data found" },
    ],
    titles: ["the signing key could not be fetched or installed"],
    why: "The key server does not answer, the address gives something other than a key, or gnupg is missing. Newer Debian and Ubuntu have no apt-key.",
    check: [
      { host: "curl -sSL URL", note: "whether the address gives a key" },
      { salt: "cmd.which gpg", note: "whether gnupg is installed" },
    ],
    fix: [
      {
        note: "use key_url with aptkey: False, and put [signed-by=/etc/apt/keyrings/NAME.gpg] in the repository's line",
      },
    ],
    samples: [
      "Failed to configure repo 'deb https://deb.example.com stable main': missing 'signedby' option when apt-key is missing",
      "Failed to configure repo 'tools': Error: key retrieval failed: gpg: keyserver receive failed: No data",
      "Error: failed to add key from https://deb.example.com/key.asc",
      "Error: Could not add key: /var/cache/salt/minion/key.asc",
      "gpg: keyserver receive failed: Server indicated a failure",
      "gpg: no valid OpenPGP data found.",
    ],
    nearMiss: "gpg: Total number processed: 1",
  },
  {
    name: "repository-changed",
    fault: "host",
    summary: "apt refuses a repository whose description or date is not as expected.",
    patterns: [
      { literal: "' value from '", regex: /E: Repository [^\n]{1,300} changed its '\w{1,20}' value/ },
      { literal: "E: Release file for ", regex: /is (?:not valid yet|expired)/ },
    ],
    titles: ["apt refuses a repository's Release file, for its date or for a changed name"],
    why: 'A new release of the system renames the old one, which apt wants confirmed. "Not valid yet" means that this host\'s clock is behind, and "expired" that it is ahead or the mirror is stale.',
    check: [{ host: "timedatectl", note: "whether the clock is right" }],
    fix: [
      {
        host: "apt-get update --allow-releaseinfo-change",
        note: "accepts a changed name; for a date, set the clock or change the mirror",
      },
    ],
    samples: [
      "E: Repository 'https://deb.example.com stable InRelease' changed its 'Suite' value from 'stable' to 'oldstable'",
      "E: Release file for https://deb.example.com/dists/stable/InRelease is not valid yet (invalid for another 3h 2min 1s).",
    ],
    nearMiss: "N: Repository 'tools' changed its 'Version' value from '12.4' to '12.5'",
  },
  {
    name: "repository-not-configured",
    fault: "host",
    summary: "pkgrepo.managed could not read or write a repository.",
    isSymptom: true,
    patterns: [
      { literal: "Failed to configure repo '", from: "salt" },
      { literal: "Failed to examine repo '", from: "salt" },
    ],
    titles: ["the repository could not be set up"],
    why: "The rest of the message is the package manager's. With apt the name must be a whole deb line, and the state refreshes every repository, so another one that is broken fails it too.",
    check: [{ salt: "pkg.refresh_db", note: "whether the repositories that it has already work" }],
    fix: [
      {
        note: "mend or remove the repository that the refresh complains of; otherwise give a whole deb line as name, or name and baseurl for dnf",
      },
    ],
    samples: [
      "Failed to configure repo 'tools': The repo does not exist and needs to be created, but none of the following was given: baseurl, mirrorlist",
      "Failed to examine repo 'tools': Error: repo 'tools' is not a well formatted definition",
    ],
    nearMiss: "Configured package repo 'tools'",
  },
];
