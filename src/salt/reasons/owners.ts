import { type Clue, fact, says } from "./clues.js";
import type { Reason } from "./reason.js";
import { dryRun, lostValue, madeLater, usesDirectory } from "./state-suspects.js";
import { restartMinion, SHOW_SLS, type Step } from "./steps.js";

const OF_USER = says(/\bUser |invalid user/);
const FIND_OWNER: Step[] = [
  { salt: "user.info {user}", only: OF_USER, note: "whether the minion sees the user now" },
  { salt: "group.info {group}", only: fact("group"), note: "whether the minion sees the group now" },
];

/** Salt lists the letters of a string with commas between them. */
const spelledOut: Clue = ({ facts: { letters } }) =>
  letters === undefined ? undefined : [{ note: "", facts: { word: letters.replace(/(.),?/g, "$1") } }];

export const OWNER_REASONS: Reason[] = [
  {
    name: "owner-missing",
    explains: ["account-not-changed", "ssh-key-not-added", "runas-failed", "crontab-refused", "package-script-failed"],
    fault: "states",
    summary: "A state names a user or a group that the host does not have.",
    patterns: [
      {
        literal: " is not available",
        regex: /\bUser '?(?<user>\w[\w.@$:\\-]{0,63})'? is not available(?! [a-z])/,
        from: "salt",
      },
      {
        literal: " is not available",
        regex: /\bGroup '?(?<group>\w[\w.@$\\-]{0,63})'? is not available(?! [a-z])/,
        from: "salt",
      },
      {
        literal: "The following group(s) are not present: ",
        regex: /not present: (?:(?<letters>\w(?:,[\w .,-]){2,60})(?!\w)|(?<group>\w[\w.@$\\-]{0,63}))/,
        from: "salt",
      },
      {
        literal: "Default group with name ",
        regex: /with name ['"](?<group>\w[\w.@$-]{0,63})['"] is not present/,
        from: "salt",
      },
      { literal: "' does not exist", regex: /user(?:add|mod): group '(?<group>\w[\w.@$-]{0,63})' does not/ },
      { literal: "chown: invalid user: ", regex: /invalid user: ['‘](?<user>\w[\w.@$-]{0,63})/ },
    ],
    facts: [/\bGroup '?(?<group>\w[\w.@$\\-]{0,63})'? is not available/],
    titles: [
      "the user {user} and the group {group} do not exist",
      "the user {user} does not exist",
      "the group {group} does not exist",
      "Salt looked for the groups {letters}",
      "a user or a group does not exist",
    ],
    why: "Salt looks the account up on the minion when the state runs, and creates none by itself.",
    suspects: [
      {
        name: "never-created",
        title: "no state or package creates an account of that name on this system",
        check: FIND_OWNER,
        fix: [
          {
            note: "add a user.present or group.present and require it, or use this system's name: www-data, apache and nginx differ, as do sudo and wheel",
          },
        ],
      },
      madeLater("the account", /\b(?:user|group)\.present\b/, FIND_OWNER),
      {
        name: "directory-account",
        title: "the account lives in LDAP or a domain, and the running minion cannot see it",
        fault: "host",
        isRare: true,
        why: "A process reads nsswitch.conf once, so a minion that started before the host joined the directory knows only local accounts.",
        favouredBy: [usesDirectory, says(/(?:User|Group) '?[\w.-]{1,64}[@\\]/)],
        check: FIND_OWNER,
        fix: [restartMinion("it then sees the directory; if not, mend sssd or give the numeric id")],
      },
      {
        name: "string-for-list",
        title: "groups was given {word} as one string, where it takes a list",
        isRare: true,
        why: "Salt goes through a string letter by letter, and takes each for a group.",
        shownBy: [spelledOut],
        check: { ...SHOW_SLS, note: "groups after rendering" },
        fix: [{ note: 'write "- groups: [{word}]"; from a template, pass a list through the json filter' }],
      },
      {
        name: "owner-with-group",
        title: "user was given a user and a group in one, as for chown",
        isRare: true,
        shownBy: [says(/\bUser '?\w[\w.-]{0,63}:\w/)],
        fix: [{ note: "give user and group as two arguments" }],
      },
      lostValue("user"),
      dryRun("the account"),
    ],
    check: FIND_OWNER,
    fix: [],
    samples: [
      "User deploy is not available Group deploy is not available",
      "Group www-data is not available",
      "The following group(s) are not present: docker",
      'Default group with name "deploy" is not present',
      "useradd: group 'deploy' does not exist",
      "chown: invalid user: 'deploy:deploy'",
      "The following group(s) are not present: a,d,m",
    ],
    nearMiss: "The named service app is not available",
  },
  {
    name: "user-in-use",
    explains: ["account-not-changed"],
    fault: "host",
    summary: "An account cannot be changed while it has processes.",
    patterns: [
      {
        literal: "is currently used by process ",
        regex: /user (?<user>\w[\w.$-]{0,63}) is currently used by process (?<pid>\d{1,10})/,
      },
    ],
    titles: [
      "the user {user} cannot be changed while process {pid} runs as it",
      "a user cannot be changed while a process runs as it",
    ],
    why: "The system refuses to delete an account that is in use, or to change its uid or home.",
    check: [{ host: "ps -f -u {user}", note: "its processes" }],
    fix: [{ note: "stop its services and sessions first, or leave uid and home as they are" }],
    samples: ["usermod: user deploy is currently used by process 812"],
    nearMiss: "User deploy is present and up to date",
  },
];
