import type { Reason } from "./reason.js";

export const WINDOWS_REASONS: Reason[] = [
  {
    name: "windows-installer-failed",
    fault: "host",
    summary: "A Windows installer ended with an error.",
    patterns: [
      {
        literal: "; installer output:",
        regex: /Failed to install (?<package>\w[\w.+-]{0,100}); retcode: (?<code>-?\d{1,10})/,
        from: "minion",
      },
      { literal: "install status", regex: /\binstall status\W{1,40}failed/, from: "minion" },
    ],
    titles: ["the installer of {package} ended with code {code}", "a Windows installer failed"],
    why: "For an MSI, 1618 means that another installation is running, 1619 that the file cannot be opened, and 1603 any fatal error. Installers run as the minion's account, without a desktop.",
    check: [{ salt: "system.get_pending_reboot", note: "a pending reboot makes many installers fail" }],
    fix: [
      {
        note: "reboot if one is pending; otherwise add /l*v and a log file to an MSI's install_flags, run pkg.refresh_db and install again",
      },
    ],
    samples: [
      "Failed to install 7zip; retcode: 1603; installer output: ",
      "7zip:\n    ----------\n    install status:\n        failed",
    ],
    nearMiss: "install status:\n    success",
  },
  {
    name: "windows-file-in-use",
    fault: "host",
    summary: "Windows refused to change a file that another process has open.",
    patterns: [{ literal: "because it is being used by another process" }],
    titles: ["a file is in use by another process"],
    why: "Windows does not replace or delete an open file. The holder is usually the service that the file belongs to, or a virus scanner.",
    check: [{ host: "resmon", note: "search for the file under CPU, Associated Handles" }],
    fix: [
      {
        note: "stop the service first, with a service.dead state that has a prereq on this one; for a scanner, give the state retry",
      },
    ],
    samples: [
      "PermissionError: [WinError 32] The process cannot access the file because it is being used by another process: 'C:\\\\app\\\\agent.exe'",
    ],
    nearMiss: "The process cannot be found",
  },
  {
    name: "windows-account-unknown",
    fault: "states",
    summary: "Windows does not know an account that a state names.",
    patterns: [{ literal: "No mapping between account names and security IDs" }],
    titles: ["an account that was named is unknown to Windows"],
    why: "The account does not exist yet, or its domain cannot be reached. Built-in groups have other names in other languages.",
    check: [
      { salt: "user.list_users", note: "the local accounts" },
      { salt: "group.list_groups", note: "the local groups" },
    ],
    fix: [{ note: "create the account first, or write it as DOMAIN\\name" }],
    samples: [
      "pywintypes.error: (1332, 'LookupAccountName', 'No mapping between account names and security IDs was done.')",
    ],
    nearMiss: "No mapping found for the drive Z:",
  },
];
