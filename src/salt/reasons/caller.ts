import { allOf, asRoot, not, notAsRoot, says, shows } from "./clues.js";
import { AFTER_UPGRADE, configured } from "./daemon-clues.js";
import type { Reason } from "./reason.js";
import { ownersOf } from "./steps.js";

const USES_ACL = shows(
  ["prose", "config", "command"],
  /publisher_acl|client_acl|external_auth| -a (?:pam|ldap)\b/,
  "other users are meant to run Salt",
);

export const CALLER_REASONS: Reason[] = [
  {
    name: "wrong-user",
    explains: ["not-permitted", "key-file-unreadable", "master-not-responding"],
    fault: "caller",
    summary: "A Salt command or daemon was run by a user who may not use Salt's files.",
    patterns: [
      { literal: "are you running as the correct user?", from: "salt" },
      { literal: "Try running as user ", regex: /Could not access (?<path>\/\S{1,200})\. Try/, from: "salt" },
    ],
    facts: [/No permissions to access "(?<path>\/[^"\n]{1,200})"/],
    titles: ["this user may not access {path}", "this user may not access Salt's files"],
    why: "Salt's commands use the daemon's keys, log and cache, which belong to root or to the daemon's user.",
    suspects: [
      {
        name: "not-root",
        title: ["it was run as {user}, and not as root", "it was not run as root"],
        shownBy: [allOf(notAsRoot, not(USES_ACL))],
        favouredBy: [allOf(says(/correct user\?|Try running as user/), not(USES_ACL))],
        ruledOutBy: [asRoot],
        fix: [{ note: "run the command with sudo" }],
      },
      {
        name: "files-not-owned",
        title: "the daemon's own user does not own Salt's files",
        fault: "host",
        why: "Since 3006 the packages run the master as the user salt. An upgrade, or a command that root ran, can leave files that belong to root.",
        favouredBy: [asRoot, AFTER_UPGRADE, configured(/^user: *(?!root\b)\w+/, "the daemon does not run as root")],
        fix: [
          {
            note: "give that path, and the daemon's pki, cache, log and run folders, to the user that its user setting names; then restart it",
          },
        ],
      },
      {
        name: "acl-folders-closed",
        title: "users of publisher_acl are not let into Salt's folders",
        fault: "master",
        favouredBy: [allOf(USES_ACL, not(asRoot))],
        ruledOutBy: [asRoot],
        fix: [
          {
            note: "let them enter /var/cache/salt/master, its jobs folder and /var/run/salt/master, and write to the master's log",
          },
        ],
      },
    ],
    check: [ownersOf("{path}", "who owns each part of the path")],
    fix: [],
    samples: [
      'No permissions to access "/var/log/salt/master", are you running as the correct user?',
      "Could not access /etc/salt/pki/master. Try running as user salt.",
    ],
    nearMiss: "No permissions were changed",
  },
  {
    name: "nodegroup-unknown",
    fault: "caller",
    summary: "A target names a nodegroup that the master does not know.",
    patterns: [
      {
        literal: "Failed nodegroup expansion: unknown nodegroup ",
        regex: /unknown nodegroup "(?<nodegroup>[^"\n]{1,100})"/,
        from: "master",
      },
    ],
    titles: ["the master knows no nodegroup {nodegroup}", "the master does not know the nodegroup"],
    why: "A command reads the nodegroups anew, but the running master knows only those that it read at start. That matters for N@ inside a target or another group.",
    check: [{ master: "salt-run config.get nodegroups", note: "those in the configuration now" }],
    fix: [{ note: "define it under nodegroups, and restart the master" }],
    samples: ['Failed nodegroup expansion: unknown nodegroup "web"'],
    nearMiss: "nodegroups:\n  web: 'web*'",
  },
  {
    name: "target-invalid",
    fault: "caller",
    summary: "A compound target does not parse.",
    patterns: [{ literal: "Invalid compound target: ", from: "salt" }],
    titles: ["the compound target does not parse"],
    why: "Its words are split at spaces, so brackets need a space on each side, and terms need and, or, or not between them. The command itself says only that nobody matched.",
    check: [{ master: "salt -C TARGET --preview-target", note: "who matches; it sends nothing" }],
    fix: [{ note: "write it as in 'web* and ( G@os:Debian or G@os:Ubuntu )', in quotes" }],
    samples: ["Invalid compound target: (web* or db*) and"],
    nearMiss: "compound target: web* and G@os:Debian",
  },
  {
    name: "step-no-minions",
    fault: "states",
    summary: "No minion answered a step of an orchestration.",
    patterns: [{ literal: "No minions returned", regex: /No minions returned(?! \w)/, from: "salt" }],
    titles: ["no minion answered this step of the orchestration"],
    why: "A step's tgt is a glob unless tgt_type says otherwise, and it is matched on the master when the step starts.",
    suspects: [
      {
        name: "target-matches-nobody",
        title: "its target matches nobody",
        fix: [{ note: "correct tgt; if nobody need match, set expect_minions: False" }],
      },
      {
        name: "tgt-type-missing",
        title: "its target is not a glob, and it has no tgt_type",
        favouredBy: [
          allOf(
            shows("sls", /- tgt: *['"]?(?:[GILEPNS]@|\w+:\w|[\w.*-]+(?:,| and | or ))/, "the target is not a glob"),
            not(shows("sls", /tgt_type|expr_form/, "")),
          ),
        ],
        ruledOutBy: [shows("sls", /- tgt_type: *\w+/, "the SLS sets tgt_type")],
        fix: [{ note: "set tgt_type to grain, pillar, list or compound" }],
      },
      {
        name: "not-ready",
        title: "its minions were not connected yet",
        fault: "minion",
        favouredBy: [
          shows(
            ["sls", "prose"],
            /system\.reboot|cloud\.(?:profile|create)|key\.accept|salt\/(?:auth|key|cloud)/,
            "the minions are new, or have just restarted",
          ),
        ],
        fix: [{ note: "put a salt.wait_for_event for salt/minion/*/start before the step" }],
      },
    ],
    check: [{ master: "salt -C TARGET --preview-target", note: "who matches the step's target" }],
    fix: [],
    samples: ["No minions returned"],
    nearMiss: "No minions returned an error",
  },
  {
    name: "probe-failed",
    fault: "minion",
    summary: "A minion answered the command's probe with an error.",
    severity: "warning",
    isSymptom: true,
    patterns: [
      { literal: "saltutil returning errors on minion ", regex: /on minion (?<minion>\S{1,255})/, from: "salt" },
    ],
    titles: ["it answered saltutil.find_job with an error, so the command stopped waiting for it"],
    why: "A waiting command asks each minion whether it still runs the job. A minion in blackout mode, or one whose modules did not load, answers that with an error.",
    check: [{ salt: "saltutil.running", note: "shows the error itself" }],
    fix: [{ master: "salt-run jobs.lookup_jid JID", note: "gets the job's own return, if one came" }],
    samples: ["saltutil returning errors on minion web1"],
    nearMiss: "saltutil.find_job returned nothing",
  },
  {
    name: "option-unknown",
    fault: "caller",
    summary: "A Salt command was given an option that it does not have.",
    patterns: [
      {
        literal: ": error: no such option: ",
        regex: /\b(?<command>salt(?:-[a-z]{2,8})?): error: no such option: (?<option>-[\w-]{1,40})/,
        from: "salt",
      },
    ],
    titles: ["{command} has no option {option}", "the command has no such option"],
    why: "Each of Salt's commands has its own options: --local, for one, is salt-call's. A word that starts with a dash is taken for an option even after the function's name.",
    check: [{ host: "{command} --help", note: "the options that it has" }],
    fix: [{ note: "write a function's arguments as name=value, and put a whole shell command in quotes" }],
    samples: ["salt: error: no such option: --local"],
    nearMiss: "pip: error: no such option: --colour",
  },
];
