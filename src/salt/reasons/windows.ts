import { fact } from "./clues.js";
import type { Reason } from "./reason.js";
import { dryRun, madeLater, worksByHand } from "./state-suspects.js";

export const WINDOWS_REASONS: Reason[] = [
  {
    name: "windows-installer-failed",
    explains: ["package-not-confirmed"],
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
    why: "Installers run as the minion's account, LocalSystem, with no desktop and no network drives.",
    suspects: [
      {
        name: "flags-wrong",
        title: "it needs other flags to run unattended as LocalSystem",
        fault: "states",
        shownBy: [fact("code", /^1639$/)],
        favouredBy: [worksByHand],
        fix: [
          {
            note: "add /l*v and a log file to an MSI's install_flags, run pkg.refresh_db and install again; use_scheduler: True helps some installers",
          },
        ],
      },
      { name: "reboot-pending", title: "a reboot is pending", fix: [{ note: "reboot, and install again" }] },
      {
        name: "other-version",
        title: "another version of the product is installed",
        shownBy: [fact("code", /^1638$/)],
        check: { salt: "pkg.list_pkgs", note: "what is installed" },
        fix: [{ note: "remove that version first" }],
      },
      {
        name: "installer-busy",
        title: "another installation is running",
        isRare: true,
        shownBy: [fact("code", /^1618$/)],
        fix: [{ note: "give the state retry: {attempts: 5, interval: 60}" }],
      },
      {
        name: "installer-unreadable",
        title: "the installer's file cannot be opened, or is no MSI",
        fault: "states",
        isRare: true,
        shownBy: [fact("code", /^16(?:19|20)$/)],
        fix: [{ note: "check the definition's installer address, and set msiexec only for an MSI" }],
      },
    ],
    check: [{ salt: "system.get_pending_reboot", note: "a pending reboot makes many installers fail" }],
    fix: [],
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
    facts: [/another process: u?'(?<path>[A-Za-z]:[^'\n]{1,200})'/],
    titles: ["{path} is in use by another process", "a file is in use by another process"],
    why: "Windows does not replace or delete an open file. The holder is usually the service that the file belongs to, or a virus scanner.",
    check: [{ host: "resmon", windows: "resmon", note: "search for the file under CPU, Associated Handles" }],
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
    explains: ["owner-missing", "account-not-changed"],
    fault: "states",
    summary: "Windows does not know an account that a state names.",
    patterns: [
      { literal: "No mapping between account names and security IDs" },
      { literal: "Invalid user/group or sid: ", regex: /or sid: (?<account>\w[\w .@$\\-]{0,63})/, from: "salt" },
    ],
    titles: ["Windows does not know the account {account}", "an account that was named is unknown to Windows"],
    why: "Windows looks the name up among its own accounts, and then in its domain.",
    suspects: [
      {
        name: "other-name",
        title: "the account has another name here",
        favouredBy: [fact("account", /^(?:root|Administrators|Users|Everyone)$/)],
        fix: [
          {
            note: "write it as DOMAIN\\name in single quotes; built-in groups have other names in other languages, so give their SID",
          },
        ],
      },
      madeLater("the account", /\b(?:user|group)\.present\b/),
      {
        name: "domain-unreachable",
        title: "its domain cannot be reached",
        fault: "host",
        check: {
          host: "Test-ComputerSecureChannel",
          windows: "Test-ComputerSecureChannel",
          note: "whether the host reaches its domain",
        },
        fix: [{ note: "join the domain and reboot before this state runs" }],
      },
      dryRun("the account"),
    ],
    check: [
      { salt: "user.list_users", note: "the local accounts" },
      { salt: "group.list_groups", note: "the local groups" },
    ],
    fix: [],
    samples: [
      "pywintypes.error: (1332, 'LookupAccountName', 'No mapping between account names and security IDs was done.')",
      "Invalid user/group or sid: deploy",
    ],
    nearMiss: "No mapping found for the drive Z:",
  },
];
