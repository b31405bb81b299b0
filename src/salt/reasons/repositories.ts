import { fact, not, says, shows } from "./clues.js";
import type { Reason } from "./reason.js";
import { NOT_ROOT, PROXY_UNKNOWN, URL_FACT } from "./state-suspects.js";
import { askServer, minionLog, SHOW_SLS } from "./steps.js";

const FOLLOW = ["package-not-found", "package-version-not-found", "package-dependencies", "package-not-confirmed"];

const LACKS_GNUPG = /gnupg2? and gnupg1 do not seem to be installed|dirmngr'?: No such file/;

export const REPOSITORY_REASONS: Reason[] = [
  {
    name: "repository-key",
    explains: [...FOLLOW, "repository-unreachable"],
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
    suspects: [
      {
        name: "keyring-unusable",
        title: "apt cannot read the keyring that it was given",
        isRare: true,
        why: "A keyring named .gpg must be binary and one named .asc armoured, and the user _apt must be able to read it.",
        shownBy: [says(/unsupported filetype|is not readable by user/)],
        fix: [{ note: "give the file the ending that fits its form, and mode: '0644'" }],
      },
    ],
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
    explains: [...FOLLOW, "repository-key", "repository-unreachable"],
    fault: "host",
    summary: "apt cannot read its list of sources.",
    patterns: [
      { literal: "Conflicting values set for option Signed-By" },
      {
        literal: "E: Malformed ",
        regex: /Malformed (?:entry|line) \d{1,5} in (?:list file|source list|sources file) (?<path>\/\S{1,200})/,
      },
      {
        literal: "is not known on line ",
        regex: /E: Type '[^\n]{1,100}' is not known on line (?<entry>\d{1,5}) in source list (?<path>\/\S{1,200})/,
      },
    ],
    facts: [
      /Malformed (?:entry|line) (?<entry>\d{1,5})/,
      /regarding source https?:\/\/(?<repository>\w[\w.-]{0,252})\//,
    ],
    titles: [
      "apt cannot parse entry {entry} of {path}",
      "apt has {repository} listed twice, with different keys",
      "apt has one repository listed twice, with different keys",
    ],
    why: "One bad entry stops every apt command. A changed pkgrepo.managed state can leave its old line beside the new one.",
    check: [
      { host: "cat -n {path}", only: fact("entry"), note: "the entry" },
      {
        host: "grep -rn -e ^deb -e ^URIs -e ^Signed-By /etc/apt/sources.list /etc/apt/sources.list.d",
        only: not(fact("entry")),
        note: "every entry",
      },
    ],
    fix: [
      {
        note: "mend or remove that entry by hand, since Salt cannot while apt fails; a line needs an address, a suite and a component",
        only: fact("entry"),
      },
      {
        note: "remove the older of the two entries by hand, since Salt cannot while apt fails",
        only: not(fact("entry")),
      },
      {
        note: "give the state a file of its own under sources.list.d; only there is clean_file safe, as it empties the whole file",
      },
    ],
    samples: [
      "E: Conflicting values set for option Signed-By regarding source https://deb.example.com/ stable: /usr/share/keyrings/example.gpg !=",
      "E: Malformed entry 1 in list file /etc/apt/sources.list.d/tools.list (Component)",
      "E: Type '<html>' is not known on line 1 in source list /etc/apt/sources.list.d/tools.list",
    ],
    nearMiss: "W: Target Packages (main/binary-amd64/Packages) is configured multiple times",
  },
  {
    name: "repository-unreachable",
    explains: [...FOLLOW, "pip-not-found"],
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
      URL_FACT,
    ],
    titles: [
      "packages cannot be fetched from the repository {repository}",
      "packages cannot be fetched from a repository",
    ],
    why: "One repository that cannot be read fails the refresh, and with it every package state.",
    suspects: [
      {
        name: "release-not-there",
        title: "the repository has nothing at that address for this release of the system",
        why: "Vendors drop a release at its end of life, and add a new one late. A codename or version from a grain may also be one that they do not use.",
        shownBy: [says(/no longer has a Release file|No URLs in mirrorlist/)],
        favouredBy: [
          says(/does not have a Release file/),
          says(/(?:Release|Packages|repomd\.xml)[^\n]{0,60}\b404\b|\b404\b[^\n]{0,200}repomd\.xml/),
          says(/mirrorlist\.centos\.org|repo: base\/[67]/),
        ],
        fix: [{ note: "point the repository at an address or archive that has this release, or remove it" }],
      },
      {
        name: "mirror-unreachable",
        title: "the mirror is down, or this host cannot reach it",
        favouredBy: [
          says(/timed out|Timeout|Connection refused|Could not connect|Unable to connect|unreachable|\b50[234]\b/),
        ],
        ruledOutBy: [says(/\b404\b/)],
        fix: [{ note: "let the host reach it, or use another mirror" }],
      },
      { ...PROXY_UNKNOWN, ruledOutBy: [says(/\b404\b/)] },
      {
        name: "lists-stale",
        title: "the host's lists name a build that the mirror no longer has",
        isRare: true,
        shownBy: [says(/\.deb\s{1,4}404\b|\.rpm: [^\n]{0,40}\b404\b/)],
        favouredBy: [says(/Hash Sum mismatch|unexpected size/)],
        fix: [{ salt: "pkg.refresh_db", note: "renews them; refresh: True does it in the state" }],
      },
      {
        name: "login-needed",
        title: "the repository wants a login or a subscription",
        isRare: true,
        favouredBy: [says(/\b40[13] +(?:- )?(?:Unauthorized|Forbidden)|Status code: 40[13]/)],
        fix: [{ note: "renew the host's login, client certificate or subscription for it" }],
      },
    ],
    check: [askServer("what the repository answers this host")],
    fix: [],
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
    explains: ["repository-key", "repository-unreachable"],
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
    facts: [URL_FACT],
    titles: ["the signing key could not be fetched or installed"],
    why: "Salt fetches the key, and hands it to gpg or apt-key.",
    suspects: [
      {
        name: "not-a-key",
        title: "the address gives something other than a key",
        favouredBy: [says(/no valid OpenPGP data/)],
        ruledOutBy: [says(/keyserver/)],
        check: askServer("whether the address gives a key"),
        fix: [{ note: "use the vendor's current address for the key, or serve the key from salt://" }],
      },
      {
        name: "keyserver-unreachable",
        title: "the key server does not answer, or lacks the key",
        favouredBy: [says(/keyserver/)],
        fix: [{ note: "use key_url in place of keyserver and keyid, or a key server on port 80" }],
      },
      {
        name: "gnupg-missing",
        title: "gnupg is not installed",
        shownBy: [says(LACKS_GNUPG), shows("log", LACKS_GNUPG, "apt-key says so")],
        check: { salt: "cmd.which gpg", note: "whether it is installed" },
        fix: [{ note: "install gnupg and dirmngr in a state that this one requires" }],
      },
      {
        name: "apt-key-gone",
        title: "this system has no apt-key, and the repository's line has no signed-by",
        fault: "states",
        isRare: true,
        shownBy: [says(/when apt-key is missing/)],
        fix: [
          {
            note: "use key_url with aptkey: False, and put [signed-by=/etc/apt/keyrings/NAME.gpg] in the repository's line",
          },
        ],
      },
    ],
    check: [minionLog("what gpg or apt-key printed")],
    fix: [],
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
    explains: [...FOLLOW, "repository-unreachable"],
    fault: "host",
    summary: "apt refuses a repository whose description or date is not as expected.",
    patterns: [
      { literal: "' value from '", regex: /E: Repository [^\n]{1,300} changed its '\w{1,20}' value/ },
      { literal: "E: Release file for ", regex: /is (?:not valid yet|expired)/ },
    ],
    titles: ["apt refuses a repository's Release file"],
    why: "apt checks the name and the dates in a Release file against what it saw before, and against the clock.",
    suspects: [
      {
        name: "suite-renamed",
        title: "the repository changed its description, which apt wants confirmed",
        shownBy: [says(/changed its '/)],
        check: { salt: "pkg.list_repos", note: "whether it is still the repository that you want" },
        fix: [{ host: "apt-get update --allow-releaseinfo-change", note: "accepts the change" }],
      },
      {
        name: "clock-wrong",
        title: "this host's clock is wrong",
        shownBy: [says(/is not valid yet/)],
        fix: [{ note: "set the clock, and keep it in step with NTP" }],
      },
      {
        name: "mirror-stale",
        title: "the mirror is no longer updated",
        favouredBy: [says(/is expired/)],
        fix: [{ note: "use another mirror, or for a release at its end of life the archive" }],
      },
    ],
    check: [{ host: "timedatectl", note: "whether the clock is right" }],
    fix: [],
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
      { literal: "Failed to confirm config of repo '", from: "salt" },
    ],
    titles: ["the repository could not be set up"],
    why: "The state writes the definition, and then refreshes every repository that the host has.",
    suspects: [
      {
        name: "definition-wrong",
        title: "the state's arguments do not make a definition for this package manager",
        fault: "states",
        shownBy: [
          says(
            /not a well formatted definition|none of the following was given|name was not given|Cannot have 'key_url'/,
          ),
        ],
        check: SHOW_SLS,
        fix: [
          {
            note: "for apt, give a whole deb line as name and an https or salt:// key_url; for dnf, give name, humanname and baseurl",
          },
        ],
      },
      {
        name: "other-repository",
        title: "a repository on the host is broken, and fails the refresh",
        favouredBy: [says(/\b[EW]: /)],
        fix: [{ note: "mend or remove the repository that the refresh complains of" }],
      },
      NOT_ROOT,
    ],
    check: [{ salt: "pkg.refresh_db", note: "whether the repositories that it has already work" }],
    fix: [],
    samples: [
      "Failed to configure repo 'tools': The repo does not exist and needs to be created, but none of the following was given: baseurl, mirrorlist",
      "Failed to examine repo 'tools': Error: repo 'tools' is not a well formatted definition",
      "Failed to confirm config of repo 'tools': list index out of range",
    ],
    nearMiss: "Configured package repo 'tools'",
  },
];
