import type { Reason } from "./reason.js";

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
    why: "The minion builds it from the definitions under salt://win/repo-ng. It is empty until the master has fetched them into its file_roots and the minion has refreshed.",
    check: [
      { salt: "cp.list_master prefix=win/repo-ng", note: "whether the master serves definitions" },
      { salt: "pkg.get_repo_data", note: "what the minion has built" },
    ],
    fix: [
      {
        master: "salt-run winrepo.update_git_repos",
        note: "fetches them into winrepo_dir_ng, which must lie under file_roots",
      },
      { salt: "pkg.refresh_db", note: "builds the database" },
    ],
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
];
