import { says } from "./clues.js";
import type { Reason } from "./reason.js";
import { NOT_ROOT, worksByHand } from "./state-suspects.js";

/** What a package manager goes on to say once it cannot work. */
const FOLLOW = [
  "package-not-found",
  "package-version-not-found",
  "package-dependencies",
  "package-not-confirmed",
  "package-not-removed",
  "repository-not-configured",
];

export const PACKAGE_REASONS: Reason[] = [
  {
    name: "package-locked",
    explains: FOLLOW,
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
    explains: FOLLOW,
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
    explains: FOLLOW,
    fault: "host",
    summary: "The RPM database cannot be opened.",
    patterns: [{ literal: "rpmdb open failed" }, { literal: "DB_RUNRECOVERY", regex: /rpmdb|error: db\d/ }],
    titles: ["the RPM database cannot be opened"],
    why: "It was usually damaged when rpm or yum was killed, or the disk was full. A user who may not read it is told the same.",
    suspects: [NOT_ROOT],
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
    explains: ["package-dependencies", "package-not-confirmed"],
    fault: "host",
    summary: "A package is held at its version, and the change needs another.",
    patterns: [
      { literal: "Held packages were changed and -y was used without" },
      { literal: "could not be updated because they are being held", from: "salt" },
    ],
    facts: [/being held: (?<package>\w[\w.+-]{0,100}\w)/],
    titles: ["{package} is on hold, and would have to change", "a package that would have to change is on hold"],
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
    explains: ["package-not-found", "package-not-confirmed"],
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
    why: 'The package needs another that cannot be installed beside what is there. apt speaks of "held broken packages" even when nothing is held.',
    suspects: [
      {
        name: "dependency-not-offered",
        title: "no enabled repository has it for this release of the system",
        favouredBy: [says(/but it is not installable|nothing provides/)],
        check: { salt: "pkg.list_repos", note: "whether each repository is for this release" },
        fix: [
          {
            note: "enable the repository that has it, such as EPEL or CRB, or use the vendor's build for this release; fromrepo hides all other repositories",
          },
        ],
      },
      {
        name: "versions-differ",
        title: "one package is pinned to a version, and its companions are not",
        fault: "states",
        why: "The package manager picks the newest version of each dependency, while the pinned package needs its own.",
        favouredBy: [says(/Depends: \S{1,100} \(= [^)\n]{1,60}\) but \S{1,60} is to be installed/)],
        fix: [{ note: "list them all with the same version in one state's pkgs" }],
      },
      {
        name: "already-broken",
        title: "an earlier install left the host's packages broken",
        favouredBy: [says(/--fix-broken install|apt-get -f install/)],
        check: { host: "apt-get check", note: "fails if they are broken with nothing new installed" },
        fix: [{ host: "apt-get --fix-broken install", note: "read what it would remove before you agree" }],
      },
    ],
    check: [{ salt: "pkg.list_repo_pkgs {dependency}", note: "the versions on offer" }],
    fix: [],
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
    name: "package-file-conflict",
    explains: ["package-dependencies"],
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
    explains: ["package-not-confirmed", "package-not-removed", "service-failed"],
    fault: "host",
    summary: "A package's own install or removal script failed.",
    isSymptom: true,
    patterns: [
      { literal: " returned error exit status ", regex: /(?:pre|post)-(?:installation|removal) script/ },
      { literal: "scriptlet failed, exit status" },
    ],
    facts: [/error processing (?:package )?(?<package>\w[\w.+:-]{0,100}) \(--/],
    titles: ["a script of the package {package} failed", "a package's own script failed"],
    why: "With dpkg the package then stays half configured, and every later install fails on it too.",
    suspects: [
      {
        name: "service-wont-start",
        title: "the script starts the service, which fails",
        favouredBy: [says(/invoke-rc\.d: initscript|Job for \S{1,100} failed/)],
        check: { host: "systemctl --failed", note: "the service that it could not start" },
        fix: [
          {
            note: "mend its configuration or free its port, then run dpkg --configure -a, or with dnf reinstall the package",
          },
        ],
      },
      {
        name: "script-asks",
        title: "the script wants an answer, such as consent to a licence",
        fault: "states",
        favouredBy: [says(/licen[sc]e|EULA/i), worksByHand],
        fix: [{ note: "give the answer beforehand, with a debconf.set state or the variable that the vendor names" }],
      },
    ],
    check: [
      { host: "tail -n 60 /var/log/apt/term.log", note: "what the script printed; with dnf, /var/log/dnf.rpm.log" },
    ],
    fix: [],
    samples: [
      "dpkg: error processing package nginx (--configure):\n installed nginx package post-installation script subprocess returned error exit status 1",
      "error: %pre(agent-2.1-1.x86_64) scriptlet failed, exit status 1",
    ],
    nearMiss: "Running scriptlet: agent-2.1-1.x86_64",
  },
  {
    name: "package-downgrade",
    explains: ["package-not-confirmed"],
    fault: "states",
    summary: "apt will not go back to an older version unasked.",
    patterns: [{ literal: "Packages were downgraded and -y was used without" }],
    titles: ["apt would have to downgrade a package, and was not allowed to"],
    why: "The state's version, or a pin in /etc/apt/preferences.d, is older than what is installed. It may be that of a dependency.",
    check: [{ host: "apt-cache policy PACKAGE", note: "the installed version, the candidate and the pins" }],
    fix: [
      {
        note: "raise the version or the pin; if the downgrade is meant, give each package that goes back its version in pkgs",
      },
    ],
    samples: ["E: Packages were downgraded and -y was used without --allow-downgrades."],
    nearMiss: "0 upgraded, 0 newly installed, 1 downgraded",
  },
  {
    name: "package-asks-about-file",
    explains: ["package-dependencies"],
    fault: "states",
    summary: "dpkg asked what to do with a changed configuration file, and nobody could answer.",
    patterns: [{ literal: "on stdin at conffile prompt" }],
    facts: [/Configuration file [`'](?<path>\/[^'\n]{1,200})'/],
    titles: [
      "dpkg asked whether to keep {path}, and got no answer",
      "dpkg asked whether to keep a configuration file, and got no answer",
    ],
    why: "The file was changed, or written before its package came. pkg.installed answers that question, and apt-get or dpkg in a command does not.",
    check: [{ host: "dpkg --audit", note: "the packages that are left half configured" }],
    fix: [
      { host: "dpkg --force-confold --configure -a", note: "finishes them, and keeps your files" },
      { note: "install with pkg.installed, before the state that writes the file" },
    ],
    samples: ["dpkg: error processing package agent (--configure):\n end of file on stdin at conffile prompt"],
    nearMiss: "Installing new version of config file /etc/agent.conf",
  },
];
