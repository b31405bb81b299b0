import type { Reason } from "./reason.js";

export const PACKAGE_REASONS: Reason[] = [
  {
    name: "package-locked",
    fault: "host",
    summary: "Another process holds the package manager's lock.",
    patterns: [
      { literal: "Could not get lock " },
      { literal: "dpkg frontend lock was locked by another process" },
      {
        literal: "System management is locked by the application with pid ",
        regex: /with pid (?<pid>\d{1,10}) \((?<process>[^)\n]{1,40})\)/,
      },
      { literal: "Another app is currently holding the yum lock" },
      { literal: "can't create transaction lock on ", regex: /\(Resource temporarily unavailable\)/ },
    ],
    facts: [/held by process (?<pid>\d{1,10}) \((?<process>[^)\n]{1,40})\)/],
    titles: [
      "{process} (pid {pid}) holds the package manager's lock",
      "another process holds the package manager's lock",
    ],
    why: "Only one package manager runs at a time. Soon after a boot the other one is usually unattended-upgrades or cloud-init.",
    check: [
      { host: "lslocks", note: "who holds it now; yum and zypper keep the pid in /var/run/yum.pid and zypp.pid" },
    ],
    fix: [
      { note: "let that process finish, and never delete the lock file" },
      { note: "to fix it for good: give the state retry: {attempts: 10, interval: 30}" },
    ],
    samples: [
      "E: Could not get lock /var/lib/dpkg/lock-frontend. It is held by process 812 (unattended-upgr)",
      "dpkg: error: dpkg frontend lock was locked by another process with pid 812",
      "System management is locked by the application with pid 812 (zypper).",
      "Another app is currently holding the yum lock; waiting for it to exit...",
      "error: can't create transaction lock on /var/lib/rpm/.rpm.lock (Resource temporarily unavailable)",
    ],
    nearMiss: "E: Could not open lock file /var/lib/dpkg/lock-frontend - open (13: Permission denied)",
  },
  {
    name: "dpkg-interrupted",
    fault: "host",
    summary: "An earlier run of dpkg was cut short.",
    patterns: [{ literal: "dpkg was interrupted, you must manually run" }],
    titles: ["an earlier run of dpkg was cut short, and apt refuses to go on"],
    why: "A reboot, a full disk or a killed process left packages half configured. Every install fails until that is finished.",
    check: [{ host: "dpkg --audit", note: "the packages concerned" }],
    fix: [{ host: "dpkg --configure -a", note: "finishes the interrupted run" }],
    samples: ["E: dpkg was interrupted, you must manually run 'dpkg --configure -a' to correct the problem."],
    nearMiss: "The download was interrupted",
  },
  {
    name: "rpmdb-damaged",
    fault: "host",
    summary: "The RPM database cannot be opened.",
    patterns: [{ literal: "rpmdb open failed" }, { literal: "DB_RUNRECOVERY", regex: /rpmdb|error: db\d/ }],
    titles: ["the RPM database cannot be opened"],
    why: "It was usually damaged when rpm or yum was killed, or the disk was full. A user who may not read it is told the same.",
    check: [{ host: "rpm -q rpm", note: "as root: whether it opens now" }],
    fix: [{ host: "rpm --rebuilddb", note: "once no package manager runs, and you have a copy of /var/lib/rpm" }],
    samples: [
      "Error: rpmdb open failed",
      "error: db5 error(-30973) from dbenv->failchk: BDB0087 DB_RUNRECOVERY: Fatal error, run database recovery",
    ],
    nearMiss: "Warning: RPMDB altered outside of yum.",
  },
  {
    name: "package-held",
    fault: "host",
    summary: "A package is held at its version, and the change needs another.",
    patterns: [
      { literal: "Held packages were changed and -y was used without" },
      { literal: "could not be updated because they are being held", from: "salt" },
    ],
    titles: ["a package that would have to change is on hold"],
    why: "Somebody pinned it with apt-mark hold, a version lock or pkg.hold. It may be a dependency of what the state installs.",
    check: [{ host: "apt-mark showhold", note: "the holds; with dnf, dnf versionlock list" }],
    fix: [
      {
        salt: "pkg.unhold PACKAGE",
        note: "once you know why it is held; with dnf, update_holds: True on the state does it for one run",
      },
    ],
    samples: [
      "E: Held packages were changed and -y was used without --allow-change-held-packages.",
      "The following package(s) could not be updated because they are being held: nginx. Set 'update_holds' to True to temporarily unhold these packages so that they can be updated.",
    ],
    nearMiss: "E: Unable to correct problems, you have held broken packages.",
  },
  {
    name: "package-dependencies",
    fault: "host",
    summary: "The package manager cannot satisfy a package's dependencies.",
    patterns: [
      { literal: "have unmet dependencies" },
      { literal: "E: Unmet dependencies" },
      { literal: "you have held broken packages" },
      { literal: "nothing provides ", regex: /nothing provides '?(?<dependency>[^\s']{1,100})[^\n]{0,60} needed by/ },
      { literal: "Requires: ", regex: /Error: Package: [^\n]{1,200}\s{1,40}Requires: (?<dependency>\S{1,100})/ },
    ],
    facts: [/Depends: (?<dependency>\w[\w.+:-]{0,100})[^\n]{0,60} but /],
    titles: ["the dependency {dependency} cannot be satisfied", "a package's dependencies cannot be satisfied"],
    why: 'A repository is missing or is meant for another release, or a pinned version needs its companions pinned too. apt speaks of "held broken packages" even when nothing is held.',
    check: [
      { salt: "pkg.list_repo_pkgs {dependency}", note: "the versions on offer" },
      { salt: "pkg.list_repos", note: "whether each repository is for this release" },
    ],
    fix: [
      {
        note: "enable the repository that has the dependency, or install versions that fit together in one state's pkgs",
      },
    ],
    samples: [
      "The following packages have unmet dependencies:\n agent : Depends: libssl1.1 (>= 1.1.0) but it is not installable",
      "E: Unmet dependencies. Try 'apt --fix-broken install' with no packages (or specify a solution).",
      "E: Unable to correct problems, you have held broken packages.",
      "  - nothing provides libsodium needed by agent-2.1-1.x86_64",
      "Error: Package: agent-2.1-1.x86_64 (tools)\n           Requires: libsodium",
    ],
    nearMiss: "Dependencies resolved.",
  },
  {
    name: "package-version-not-found",
    fault: "states",
    summary: "No repository offers the version of a package that was asked for.",
    patterns: [
      {
        literal: "E: Version '",
        regex: /Version '(?<version>[^'\s]{1,100})' for '(?<package>\w[^'\s]{0,100})' was not found/,
      },
      { literal: "No version matching '", from: "salt" },
      {
        literal: " not found for package ",
        regex: /Version (?<version>\S{1,100}) not found for package (?<package>\w[\w.+-]{0,100})/,
        from: "salt",
      },
    ],
    titles: [
      "no repository offers version {version} of {package}",
      "no repository offers the version that was asked for",
    ],
    why: "Many repositories keep only the newest build. The version must also be written in full, with its epoch and revision.",
    check: [{ salt: "pkg.list_repo_pkgs {package}", note: "the versions on offer" }],
    fix: [
      { note: "ask for one of those, or use a wildcard such as 1.24.*, or keep the old build in a mirror of your own" },
    ],
    samples: [
      "E: Version '1.24.0' for 'nginx' was not found",
      "No version matching 'nginx1.24.*' could be found (available: 1.26.1-2.el9)",
      "Version 9.20 not found for package 7zip",
    ],
    nearMiss: "E: Unable to locate package nginx",
  },
  {
    name: "package-not-found",
    fault: "states",
    summary: "None of the host's repositories offers a package of that name.",
    patterns: [
      { literal: "Unable to locate package ", regex: /locate package (?<package>\w[\w.+:-]{0,100})/ },
      {
        literal: "has no installation candidate",
        regex: /Package '?(?<package>\w[\w.+:-]{0,100})'? has no installation/,
      },
      { literal: "Unable to find a match: ", regex: /a match: (?<package>\w[\w.+:-]{0,100})/ },
      { literal: "No package ", regex: /No package (?<package>\w[\w.+:-]{0,100}) available\./ },
      { literal: "No provider of '", regex: /No provider of '\+?(?<package>\w[^'\s]{0,100})' found/ },
      { literal: "' not found.", regex: /\bPackage '(?<package>\w[^'\s]{0,100})' not found\./ },
      {
        literal: "no possible matches were found in the package db",
        regex: /package db: (?<package>\w[\w.+:-]{0,100})/,
        from: "salt",
      },
      { literal: "No information found for '", regex: /found for '(?<package>\w[^'\s]{0,100})'/, from: "salt" },
      { literal: "error: target not found: ", regex: /not found: (?<package>\w[\w.+-]{0,100})/ },
    ],
    titles: ["no repository offers the package {package}", "no repository offers the package"],
    why: "It has another name on this system, its repository is not set up, or the host's package lists are stale.",
    check: [
      { salt: "pkg.list_repo_pkgs {package}", note: "what the host's lists hold" },
      { salt: "pkg.list_repos", note: "the repositories that it has" },
    ],
    fix: [
      {
        salt: "pkg.refresh_db",
        note: "renews the lists; for Windows, first run winrepo.update_git_repos on the master",
      },
      { note: "use this system's name for it, or make the state require the pkgrepo.managed that provides it" },
    ],
    samples: [
      "E: Unable to locate package acme-agent",
      "E: Package 'python-pip' has no installation candidate",
      "No match for argument: acme-agent\nError: Unable to find a match: acme-agent",
      "No package acme-agent available.",
      "No provider of 'acme-agent' found.",
      "Zypper command failure: Package 'acme-agent' not found.",
      "The following package(s) were not found, and no possible matches were found in the package db: acme-agent",
      "No information found for 'acme-agent'.",
      "error: target not found: acme-agent",
    ],
    nearMiss: "'perl(YAML)' not found in package names. Trying capabilities.",
  },
  {
    name: "package-file-conflict",
    fault: "host",
    summary: "Two packages contain the same file.",
    patterns: [
      {
        literal: "which is also in package ",
        regex: /trying to overwrite '(?<path>[^'\n]{1,200})', which is also in package (?<package>\w[\w.+:-]{0,100})/,
      },
      {
        literal: "conflicts with file from package ",
        regex:
          /file (?<path>\/\S{1,200}) from install of \S{1,200} conflicts with file from package (?<package>\w[\w.+:-]{0,100})/,
      },
    ],
    titles: ["{path} already belongs to the package {package}", "a file already belongs to another package"],
    why: "Usually the same software is installed under another name, or from another repository.",
    check: [{ salt: "pkg.owner {path}", note: "the package that has it now" }],
    fix: [{ note: "if that package is being replaced, remove it first with a pkg.removed state" }],
    samples: [
      "trying to overwrite '/usr/bin/agent', which is also in package agent-legacy 1.4-1",
      "file /usr/bin/agent from install of agent-2.1-1.x86_64 conflicts with file from package agent-legacy-1.4-1.x86_64",
    ],
    nearMiss: "Package agent conflicts with the policy",
  },
  {
    name: "package-script-failed",
    fault: "host",
    summary: "A package's own install or removal script failed.",
    isSymptom: true,
    patterns: [
      { literal: " returned error exit status ", regex: /(?:pre|post)-(?:installation|removal) script/ },
      { literal: "scriptlet failed, exit status" },
    ],
    facts: [/error processing (?:package )?(?<package>\w[\w.+:-]{0,100}) \(--/],
    titles: ["a script of the package {package} failed", "a package's own script failed"],
    why: "Such a script often starts the service, which fails on its configuration or its port. With dpkg the package stays half configured, and later installs fail on it too.",
    check: [
      { host: "tail -n 60 /var/log/apt/term.log", note: "what the script printed; with dnf, /var/log/dnf.rpm.log" },
      { host: "systemctl --failed", note: "a service that it could not start" },
    ],
    fix: [{ note: "get that service to start, then run dpkg --configure -a, or with dnf reinstall the package" }],
    samples: [
      "dpkg: error processing package nginx (--configure):\n installed nginx package post-installation script subprocess returned error exit status 1",
      "error: %pre(agent-2.1-1.x86_64) scriptlet failed, exit status 1",
    ],
    nearMiss: "Running scriptlet: agent-2.1-1.x86_64",
  },
  {
    name: "package-not-confirmed",
    fault: "states",
    summary: "After installing, Salt did not find the package under the name and version that the state gives.",
    isSymptom: true,
    patterns: [
      {
        literal: "The following packages failed to install/update: ",
        regex: /install\/update: (?<package>\w[\w.+-]{0,100})/,
        from: "salt",
      },
    ],
    titles: [
      "{package} is not installed under the name and version that the state gives",
      "a package is not installed under the name and version that the state gives",
    ],
    why: "Either the install failed, or it worked and the package is listed differently. That happens with a virtual package, a version without its epoch, and a wrong full_name on Windows.",
    check: [
      { salt: "pkg.version {package}", note: "the version that Salt sees, if any" },
      { salt: "pkg.list_pkgs", note: "the names of what is installed" },
    ],
    fix: [
      {
        note: "use the name and version from that list; if it is not there, run pkg.install to see the package manager's own error",
      },
    ],
    samples: ["The following packages failed to install/update: vim"],
    nearMiss: "The following packages were installed/updated: vim",
  },
];
