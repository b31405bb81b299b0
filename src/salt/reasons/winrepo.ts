import { fact, not, printedBy, says, shows, tried } from "./clues.js";
import type { Reason } from "./reason.js";
import { dryRun } from "./state-suspects.js";

export const WINREPO_REASONS: Reason[] = [
  {
    name: "winrepo-empty",
    explains: ["package-not-found"],
    fault: "host",
    summary: "A Windows minion has no package database, or no definition of a package in it.",
    patterns: [
      { literal: "Not able to read repo file", from: "minion" },
      { literal: "Windows repo cache doesn't exist", from: "minion" },
      {
        literal: " not found in the repository.",
        regex: /Package (?<package>\w[\w.+-]{0,100}) not found in the repository/,
        from: "minion",
      },
      {
        literal: "Unable to locate package ",
        regex: /(?<package>\w[\w.+-]{0,100})['"]?:\s{1,40}['"]?Unable to locate package \k<package>(?!\w)/,
        from: "minion",
      },
      {
        literal: "Error: ",
        frame: /win_pkg\.py in (?:get_repo_data|_get_name_map|_get_package_info)$/,
        from: "minion",
      },
    ],
    titles: [
      "the Windows package database has no {package}",
      "the Windows package database is missing or cannot be read",
    ],
    why: "The minion builds it from the definitions under salt://win/repo-ng, and only when it is told to refresh.",
    suspects: [
      {
        name: "not-refreshed",
        title: "the minion has not built it since the definitions came",
        ruledOutBy: [tried(/refresh_db/, "it was refreshed")],
        fix: [{ salt: "pkg.refresh_db", note: "builds it" }],
      },
      {
        name: "not-served",
        title: "the master serves no definitions under win/repo-ng",
        fault: "master",
        favouredBy: [printedBy(/refresh_db/, /total\W{1,4}0\b/, "the refresh found no definition")],
        check: { salt: "cp.list_master prefix=win/repo-ng", note: "whether the master serves definitions" },
        fix: [
          { master: "salt-run winrepo.update_git_repos", tried: /update_git_repos/, note: "fetches them" },
          {
            note: "keep winrepo_dir_ng under the file_roots of this saltenv, readable to the master's user, and refresh again",
          },
        ],
      },
      {
        name: "other-name",
        title: "its definition has another name, or does not render",
        fault: "states",
        ruledOutBy: [not(fact("package"))],
        check: { salt: "pkg.get_repo_data", note: "the names that the minion has built" },
        fix: [{ note: "use the top key of the definition, not its file's name or full_name" }],
      },
    ],
    check: [
      {
        salt: "pkg.refresh_db verbose=True",
        note: "the definitions that it finds and builds; none means that the master serves none",
      },
    ],
    fix: [],
    samples: [
      "Not able to read repo file: [Errno 2] No such file or directory: 'C:\\\\salt\\\\winrepo.p'",
      "Windows repo cache doesn't exist, pkg.refresh_db likely needed",
      "Package 7zip not found in the repository.",
      "7zip:\n    Unable to locate package 7zip",
      "  File \"salt/modules/win_pkg.py\", line 2100, in _get_package_info\n    return get_repo_data(saltenv).get('repo', {}).get(name, {})\nAttributeError: 'NoneType' object has no attribute 'get'",
    ],
    nearMiss: "E: Unable to locate package 7zip",
  },
  {
    name: "winrepo-definition",
    explains: ["winrepo-empty"],
    fault: "states",
    summary: "Some Windows package definitions do not compile.",
    patterns: [{ literal: "Error occurred while generating repo db", from: "minion" }],
    titles: ["some Windows package definitions do not compile"],
    why: "Every SLS under win/repo-ng is rendered as a definition. One that is broken, needs a newer minion, or is an ordinary state file fails the refresh.",
    check: [{ salt: "pkg.refresh_db verbose=True failhard=False", note: "each failing file with its error" }],
    fix: [{ note: "mend those files or move them out of that folder, then refresh again" }],
    samples: ["Error occurred while generating repo db. Additional info follows:\nfailed:\n    1"],
    nearMiss: "Generated the repo db",
  },
  {
    name: "chocolatey-missing",
    explains: ["state-unavailable"],
    fault: "host",
    summary: "A Windows minion has no Chocolatey.",
    patterns: [{ literal: "Chocolatey not installed. Use chocolatey.bootstrap", from: "salt" }],
    titles: ["the minion finds no Chocolatey"],
    why: "The chocolatey states do not install Chocolatey itself. One in an unusual folder is found only through the PATH with which the minion started.",
    suspects: [
      dryRun("Chocolatey"),
      {
        name: "not-on-its-path",
        title: "Chocolatey is installed, and the minion does not find it",
        isRare: true,
        favouredBy: [
          shows(
            ["output", "prose"],
            /existing Chocolatey installation|^\s*Chocolatey v\d|\bchocolatey is (?:already )?installed/i,
            "it is installed",
          ),
        ],
        fix: [{ note: "restart the minion, so that it reads the PATH anew; if that does not help, upgrade Salt" }],
      },
    ],
    check: [{ salt: "cmd.which choco", note: "where the minion finds it, if at all" }],
    fix: [
      {
        salt: "chocolatey.bootstrap",
        only: not(shows(["output", "prose"], /existing Chocolatey installation/, "")),
        note: "installs it; if it is there already, restart the minion",
      },
    ],
    samples: ["Chocolatey not installed. Use chocolatey.bootstrap to install the Chocolatey package manager."],
    nearMiss: "Chocolatey is already installed",
  },
  {
    name: "chocolatey-failed",
    fault: "host",
    summary: "Chocolatey ended with an error.",
    isSymptom: true,
    patterns: [{ literal: "Running chocolatey failed", from: "salt" }],
    titles: ["Chocolatey failed"],
    why: "Salt only runs choco, as LocalSystem. The rest of the message is its output.",
    suspects: [
      {
        name: "installer-failed",
        title: "the package's own download or installer failed",
        shownBy: [says(/Checksum for [^\n]{1,300} did not meet/)],
        favouredBy: [says(/Error while running|Exit code was/)],
        fix: [{ note: "mend what the log shows; for a wrong checksum, use a newer version of the package" }],
      },
      {
        name: "not-in-source",
        title: "no source that it could read has that package and version",
        shownBy: [says(/was not found with the source/)],
        check: { salt: "chocolatey.list_sources", note: "the sources that it asks" },
        fix: [{ note: "correct the name, version or source; behind a proxy, set it with choco config" }],
      },
    ],
    check: [
      {
        host: "Get-Content -Tail 80 C:\\ProgramData\\chocolatey\\logs\\chocolatey.log",
        windows: "Get-Content -Tail 80 C:\\ProgramData\\chocolatey\\logs\\chocolatey.log",
        note: "Chocolatey's own log",
      },
    ],
    fix: [],
    samples: ["Running chocolatey failed: agent not installed. The package was not found with the source(s) listed."],
    nearMiss: "Chocolatey installed 1/1 packages.",
  },
];
