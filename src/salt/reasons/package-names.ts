import { allOf, anyOf, asker, fact, not, onWindows, says, shows, tried } from "./clues.js";
import type { Reason, Suspect } from "./reason.js";
import { dryRun, lostValue, madeLater, worksByHand } from "./state-suspects.js";
import { minionLog, SHOW_SLS, type Step } from "./steps.js";

const ON_OFFER: Step = {
  salt: "pkg.list_repo_pkgs {package}",
  only: not(onWindows),
  note: "the versions that the host's lists hold",
};
const REFRESH: Step = {
  salt: "pkg.refresh_db",
  tried: /refresh_db|apt(?:-get)? update/,
  note: "renews the lists; refresh: True does it in the state",
};
const LISTS_STALE: Suspect = {
  name: "lists-stale",
  title: "the host's package lists are out of date",
  fault: "host",
  ruledOutBy: [
    tried(/refresh_db|apt(?:-get)? update|(?:yum|dnf) (?:clean|makecache)/, "the lists were renewed"),
    shows("sls", /refresh: *true/i, "the state renews the lists"),
  ],
  fix: [REFRESH],
};

/** On Windows, Salt reports a status for a package only if it does not find it in the list afterwards. */
const INSTALLER_SUCCEEDED = anyOf(
  shows("log", /'install status': 'success'/, "the installer succeeded"),
  allOf(shows("output", /^\s+install status:$/, ""), shows("output", /^\s+success$/, "the installer succeeded")),
);

export const PACKAGE_NAME_REASONS: Reason[] = [
  {
    name: "package-version-not-found",
    explains: ["package-not-found", "package-not-confirmed"],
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
    why: "The version must be one that the host's lists hold, letter for letter.",
    suspects: [
      {
        name: "version-incomplete",
        title: "the version is not written in full, with its epoch and revision",
        favouredBy: [allOf(says(/E: Version/), fact("version", /^[\d.]+$/, "the version has no revision"))],
        fix: [{ note: "write it as the list does, in quotes, or use a wildcard such as '1.24.*'" }],
      },
      {
        name: "version-withdrawn",
        title: "the repository does not keep that version",
        fault: "host",
        favouredBy: [fact("version", /-\d/, "the version is written in full")],
        fix: [{ note: "ask for one that is on offer, or keep the old build in a mirror of your own" }],
      },
      LISTS_STALE,
      {
        name: "version-as-number",
        title: "YAML read the version as a number, and dropped its last zero",
        isRare: true,
        shownBy: [allOf(fact("version", /^\d+\.\d+$/), shows("sls", /: {version}0{1,3}\s*$/, "this is not in quotes"))],
        fix: [{ note: "put the version in quotes" }],
      },
      lostValue("version"),
    ],
    check: [ON_OFFER, { salt: "pkg.list_available {package}", only: onWindows, note: "the versions that are defined" }],
    fix: [],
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
      { literal: "Unable to locate package ", regex: /locate package (?:\[?u?')?(?<package>\w[\w.+:-]{0,100})/ },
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
      {
        literal: "' not found (possible matches: ",
        regex: /Package '(?<package>\w[^'\s]{0,100})' not found/,
        from: "salt",
      },
    ],
    titles: ["no repository offers the package {package}", "no repository offers the package"],
    why: "The package manager looked for that exact name in the lists that it has.",
    suspects: [
      {
        name: "other-name",
        title: "the package has another name on this system",
        favouredBy: [
          says(/possible matches: |However the following packages replace it/),
          fact("package", /^python2?-|^python$/, "newer systems name these python3"),
          allOf(says(/E: /), fact("package", /-devel$|^httpd$/, "that is a Red Hat name")),
          allOf(not(says(/E: /)), fact("package", /-dev$|^apache2$|^build-essential$/, "that is a Debian name")),
        ],
        ruledOutBy: [worksByHand],
        fix: [{ note: "use this system's name for it, from a map by os_family if the state serves several" }],
      },
      {
        ...madeLater("its repository", /\bpkgrepo\.managed\b|epel-release/, {
          salt: "pkg.list_repos",
          note: "the repositories that it has",
        }),
        name: "repository-missing",
        title: "its repository was not set up when the state ran",
        fix: [
          {
            note: "set the repository up in a state that this one requires; one that is written as a plain file also needs refresh: True here",
          },
        ],
      },
      LISTS_STALE,
      {
        name: "id-as-name",
        title: "the state has no name or pkgs, so its ID is taken for the package",
        isRare: true,
        favouredBy: [
          allOf(fact("id", /^{package}$/), fact("id", /^install[_-]|[_-](?:packages|pkgs?|install(?:ed)?)$/i)),
        ],
        check: SHOW_SLS,
        fix: [{ note: "give the package as name, or several as a list under pkgs" }],
      },
      {
        name: "python-text",
        title: "a template printed a Python list or string, quotes and all, in place of the name",
        why: "Jinja prints a list as Python writes it. On Python 2 that puts u before each string, which from 2019.2 on Salt's YAML does not take off.",
        isRare: true,
        shownBy: [says(/(?:package|match:) (?:\[u?|u)'\w/)],
        check: SHOW_SLS,
        fix: [{ note: "pass the list through the json filter, as in pkgs: {{ pkgs | json }}" }],
      },
      lostValue("package"),
      dryRun("its repository"),
    ],
    check: [
      {
        ...ON_OFFER,
        note: "empty if no repository has that name; if it is there now, the lists were stale or the repository came later",
      },
    ],
    fix: [],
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
      "Package 'vim' not found (possible matches: vim-enhanced)",
    ],
    nearMiss: "'perl(YAML)' not found in package names. Trying capabilities.",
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
      {
        literal: "The following packages failed to update: ",
        regex: /to update: (?<package>\w[\w.+-]{0,100})/,
        from: "salt",
      },
    ],
    titles: [
      "after the install, Salt does not find {package} as the state names it",
      "after the install, Salt does not find the package as the state names it",
    ],
    why: "Salt judges by the list of installed packages, not by what the package manager said.",
    suspects: [
      {
        name: "still-installing",
        title: "the installer runs as a scheduled task, and Salt looked before it had ended",
        why: "With use_scheduler in the package's definition, Salt starts the installer and does not wait for it.",
        isRare: true,
        shownBy: [shows(["output", "log"], /\btask started\b/, "Salt only started the installer")],
        fix: [{ note: "look at the version again in a few minutes; the next run of the state then succeeds" }],
      },
      {
        name: "listed-otherwise",
        title: "it is installed under another name",
        why: "The package manager accepts a virtual name or an alias, and lists the real package. On Windows the definition's full_name must be the name in Programs and Features.",
        shownBy: [INSTALLER_SUCCEEDED],
        favouredBy: [
          asker(
            /\b(?:is|was|gets?|are|were) (?:actually|in fact|indeed|successfully|correctly) installed|\binstall(?:s|ed) (?:fine|successfully|correctly)/i,
            "it is said to be installed",
          ),
          shows("output", /^\s+new:\s*$/, "the run did install something"),
        ],
        ruledOutBy: [allOf(says(/install\/update: \S{1,100}=/), not(INSTALLER_SUCCEEDED))],
        check: { salt: "pkg.list_pkgs", note: "the names of what is installed" },
        fix: [
          {
            note: "use the name from that list, in the state or as full_name; resolve_capabilities: True lets zypper take an alias",
          },
        ],
      },
      {
        name: "version-differs",
        title: "the installed version is written differently from the state's",
        favouredBy: [says(/install\/update: \S{1,100}=/)],
        fix: [{ note: "write the version as Salt lists it, with its epoch and release, or set ignore_epoch: True" }],
      },
      {
        name: "not-installed",
        title: "the package manager did not install it",
        fault: "host",
        check: minionLog("what the package manager printed"),
        fix: [
          { note: "install it by hand to see why; an exclude, a pin or a hold can make it skip a package silently" },
        ],
      },
    ],
    check: [{ salt: "pkg.version {package}", note: "the version that Salt sees under that name, if any" }],
    fix: [],
    samples: ["The following packages failed to install/update: vim", "The following packages failed to update: vim"],
    nearMiss: "The following packages were installed/updated: vim",
  },
  {
    name: "package-not-removed",
    fault: "host",
    summary: "A package was still installed after Salt had removed it.",
    isSymptom: true,
    patterns: [
      {
        literal: "The following packages failed to ",
        regex: /failed to (?:remove|purge): (?<package>\w[\w.+-]{0,100}\w)/,
        from: "salt",
      },
    ],
    titles: ["{package} is still installed after its removal", "a package is still installed after its removal"],
    why: "Salt judges by the list of installed packages, right after the package manager or uninstaller has ended.",
    suspects: [
      {
        name: "removal-refused",
        title: "the package is protected or held, or its uninstaller failed",
        check: minionLog("what the package manager printed"),
        fix: [
          { note: "remove it by hand to see why; on Windows, check the definition's uninstaller and uninstall_flags" },
        ],
      },
      {
        name: "uninstaller-detached",
        title: "its uninstaller went on in the background",
        ruledOutBy: [says(/\bE: |dpkg|\brpm\b/)],
        fix: [{ note: "give the uninstaller its flag for waiting, or the state retry" }],
      },
    ],
    check: [{ salt: "pkg.version {package}", note: "if it is gone now, Salt only looked too early" }],
    fix: [],
    samples: ["The following packages failed to remove: agent."],
    nearMiss: "All targeted packages were removed.",
  },
];
