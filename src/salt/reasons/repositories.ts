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
    ],
    nearMiss: "Get:1 https://deb.example.com stable InRelease",
  },
];
