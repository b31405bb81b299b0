import { fact, says } from "./clues.js";
import type { Reason } from "./reason.js";
import { SHOW_SLS } from "./steps.js";

export const WINDOWS_SETTING_REASONS: Reason[] = [
  {
    name: "not-on-windows",
    fault: "states",
    summary: "A state has an argument that Windows does not support.",
    patterns: [
      { literal: "' option is not supported on Windows", regex: /The '(?<argument>\w{1,20})' option/, from: "salt" },
      { literal: "mode management is not supported on Windows", regex: /(?<argument>mode) management/, from: "salt" },
      { literal: "User/group ownership cannot be enforced on Windows", from: "salt" },
    ],
    titles: [
      "the state sets {argument}, which Windows does not have",
      "the state sets a user and group, which it cannot do on Windows",
    ],
    why: "Windows has access lists in place of owners, groups and modes, and Salt refuses the whole state.",
    check: [{ ...SHOW_SLS, note: "the arguments after rendering" }],
    fix: [
      {
        note: "leave the argument out where the grain kernel is Windows, and use win_owner and win_perms of a file state",
      },
    ],
    samples: [
      "The 'mode' option is not supported on Windows",
      "mode management is not supported on Windows",
      "User/group ownership cannot be enforced on Windows minions",
    ],
    nearMiss: "This option is supported on Windows",
  },
  {
    name: "policy-unknown",
    fault: "states",
    summary: "A Windows minion knows no group policy of that name.",
    patterns: [
      {
        literal: "Unable to find ",
        regex: /Unable to find (?<class>Machine|User) policy (?<policy>[^\n]{1,150})/,
        from: "salt",
      },
    ],
    titles: ["there is no {class} policy {policy}", "there is no such group policy"],
    why: "Salt looks the name up in its own table, and in the templates under C:\\Windows\\PolicyDefinitions.",
    suspects: [
      {
        name: "other-name",
        title: "the policy has another name or class on this release of Windows",
        fix: [
          {
            note: "use the name exactly as gpedit.msc shows it on that host, under computer_policy or user_policy as it belongs",
          },
        ],
      },
      {
        name: "template-missing",
        title: "its ADMX template is not on the minion",
        fault: "host",
        favouredBy: [fact("policy", /MSS:|LAPS|Chrome|Edge|Office|Firefox/)],
        fix: [{ note: "copy the ADMX and ADML files to PolicyDefinitions first, or set the value with lgpo_reg" }],
      },
    ],
    check: [{ salt: "lgpo.get_policy_info {policy} {class}", note: "try it with the name that gpedit.msc shows" }],
    fix: [],
    samples: ["Unable to find Machine policy Turn off Autoplay now"],
    nearMiss: "Unable to find a policy for this bucket",
  },
  {
    name: "domain-join-failed",
    fault: "host",
    summary: "A Windows minion could not join a domain.",
    isSymptom: true,
    patterns: [
      { literal: "Computer failed to join '", regex: /join '(?<domain>\w[\w.-]{0,252})'/, from: "salt" },
      { literal: "The specified domain either does not exist or could not be contacted" },
    ],
    titles: ["the host could not join {domain}", "the host could not join or reach its domain"],
    why: "Joining needs a domain controller that DNS can find, and an account that may add the computer.",
    suspects: [
      {
        name: "controller-not-found",
        title: "its name servers do not lead to a domain controller",
        favouredBy: [says(/could not be contacted/)],
        check: {
          host: "nltest /dsgetdc:{domain}",
          windows: "nltest /dsgetdc:{domain}",
          note: "the controller that it finds",
        },
        fix: [{ note: "set the domain's name servers before this state" }],
      },
      {
        name: "account-refused",
        title: "the login or account_ou is wrong, or the computer's account exists already",
        fault: "states",
        fix: [
          { note: "check username and account_ou, and set account_exists: True for a computer that the domain knows" },
        ],
      },
    ],
    check: [
      {
        host: "Get-Content -Tail 40 C:\\Windows\\debug\\NetSetup.LOG",
        windows: "Get-Content -Tail 40 C:\\Windows\\debug\\NetSetup.LOG",
        note: "Windows' own account of the attempt",
      },
    ],
    fix: [],
    samples: [
      "Computer failed to join 'corp.example.com'",
      "The specified domain either does not exist or could not be contacted.",
    ],
    nearMiss: "Computer added to 'corp.example.com'",
  },
];
