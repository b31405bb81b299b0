import { allOf, alsoLogged, fact, not, onWindows, says, shows } from "./clues.js";
import type { Reason } from "./reason.js";
import { madeLater, NOT_ROOT, usesDirectory } from "./state-suspects.js";
import { minionLog, ownersOf, SHOW_SLS } from "./steps.js";

export const ACCOUNT_REASONS: Reason[] = [
  {
    name: "id-change-refused",
    fault: "states",
    summary: "user.present will not change an existing user's uid or gid unless told to.",
    patterns: [
      {
        literal: " not permitted, set allow_",
        regex: /Changing (?<kind>[ug]id) \((?<old>\d{1,10}) -> (?<wanted>[\w.-]{1,64})\)/,
        from: "salt",
      },
    ],
    titles: [
      "the user has the {kind} {old}, and the state may not change it to {wanted}",
      "the state may not change the user's uid or gid",
    ],
    why: "The account exists with another number, often given by a package or an installer. Files elsewhere would keep the old one.",
    check: [{ salt: "user.info {name}", note: "the numbers that it has" }],
    fix: [
      {
        note: "use those in the state, or set allow_uid_change or allow_gid_change and change the owner of its files yourself",
      },
    ],
    samples: ["Changing uid (1001 -> 2001) not permitted, set allow_uid_change to True to force this change."],
    nearMiss: "Changing uid is permitted",
  },
  {
    name: "id-taken",
    explains: ["account-not-changed"],
    fault: "states",
    summary: "Another account already has the uid, gid or name that a state asks for.",
    patterns: [
      {
        literal: " is already taken by group ",
        regex: /gid (?<gid>\d{1,10}) is already taken by group (?<group>\w[\w.-]{0,63})/,
        from: "salt",
      },
      { literal: " is not unique", regex: /useradd: UID (?<uid>\d{1,10}) is not unique/ },
      {
        literal: "' already exists",
        regex: /(?:group(?:add|mod)|usermod): (?:UID '(?<uid>\d{1,10})|GID '(?<gid>\d{1,10}))' already/,
      },
      { literal: "if you want to add this user to that group, use -g", regex: /group (?<group>\w[\w.-]{0,63}) exists/ },
    ],
    titles: [
      "the gid {gid} already belongs to the group {group}",
      "the gid {gid} already belongs to another group",
      "the uid {uid} already belongs to another user",
      "useradd will not make the user's own group, as {group} exists already",
      "the number or name belongs to another account",
    ],
    why: "Accounts made without a number take the next free one, so a fixed number can be gone on some hosts. useradd also refuses to make a user's own group if the name is taken.",
    check: [
      { host: "getent passwd {uid}", only: fact("uid"), note: "the user who has it" },
      { host: "getent group {gid}", only: fact("gid"), note: "the group that has it" },
      { salt: "group.info {group}", only: says(/use -g/), note: "the group that is there" },
    ],
    fix: [
      {
        note: "choose a number outside the range that the system hands out, or leave it out",
        only: not(says(/use -g/)),
      },
      { note: "set gid: {group} on the user.present", only: says(/use -g/) },
    ],
    samples: [
      "Group deploy is not present but gid 1001 is already taken by group ops",
      "useradd: UID 1001 is not unique",
      "groupadd: GID '1001' already exists",
      "useradd: group deploy exists - if you want to add this user to that group, use -g.",
    ],
    nearMiss: "The name is not unique",
  },
  {
    name: "account-not-changed",
    fault: "host",
    summary: "The system's tools did not create or change an account.",
    isSymptom: true,
    patterns: [
      { literal: "Failed to create new user ", regex: /new user (?<account>\w[\w.@$-]{0,63})/, from: "salt" },
      { literal: "Failed to create new group ", regex: /new group (?<account>\w[\w.@$-]{0,63})/, from: "salt" },
      { literal: "These values could not be changed: ", from: "salt" },
      {
        literal: " created but failed to set",
        regex: /User (?<account>\w[\w.@$-]{0,63}) created but failed to set (?<setting>\w{1,20})/,
        from: "salt",
      },
    ],
    facts: [/could not be changed: \{u?'(?<setting>\w{1,20})'/],
    titles: [
      "the account's {setting} could not be changed",
      "the account {account} could not be created",
      "some of the account's settings could not be changed",
    ],
    why: "The state does not repeat what the system's tool said. That is in the minion's log, just before the state's own error.",
    suspects: [
      {
        name: "group-or-id",
        title: "the system refuses a value, such as a missing group or a number that is taken",
        fault: "states",
        check: { salt: "group.getent", note: "the groups and their numbers" },
        fix: [{ note: "create the primary group first and name it in gid, and choose a uid that is free" }],
      },
      {
        name: "directory-account",
        title: "the account lives in LDAP or a domain, where local tools cannot change it",
        favouredBy: [usesDirectory],
        check: {
          host: "grep -c ^{name}: /etc/passwd",
          windows: "net user {name}",
          note: "whether it is a local account",
        },
        fix: [{ note: "manage it in the directory; group.present with addusers puts it in a local group" }],
      },
      {
        name: "account-in-use",
        title: "a process runs as the user, so usermod refuses",
        isRare: true,
        favouredBy: [fact("setting", /^(?:uid|home)/)],
        ruledOutBy: [onWindows],
        check: { host: "ps -f -u {name}", note: "its processes" },
        fix: [{ note: "stop them first, or leave uid and home as they are" }],
      },
      {
        name: "password-policy",
        title: "the password does not meet the Windows password policy",
        fault: "states",
        isRare: true,
        shownBy: [
          shows(["log", "output"], /password does not meet the password policy/, "Windows refused the password"),
        ],
        favouredBy: [allOf(onWindows, says(/new user|passw/))],
        check: { host: "net accounts", windows: "net accounts", note: "the policy" },
        fix: [
          { note: "give a password in plain text that is long and complex enough, and does not hold the user's name" },
        ],
      },
      NOT_ROOT,
    ],
    check: [minionLog("the error of useradd, usermod or Windows")],
    fix: [],
    samples: [
      "Failed to create new user deploy",
      "Failed to create new group deploy",
      "These values could not be changed: {'home': '/srv/deploy'}",
      "User deploy created but failed to set password to XXX-REDACTED-XXX",
    ],
    nearMiss: "New user deploy created",
  },
  {
    name: "ssh-key-invalid",
    fault: "states",
    summary: "ssh_auth was given something that is not a public key.",
    patterns: [{ literal: "Invalid public ssh key", from: "salt" }],
    titles: ["the SSH key is not valid as it is written"],
    why: "The key must be one unbroken base64 word. Folding it over lines in YAML adds spaces, and a key that is cut short does not decode.",
    check: [{ ...SHOW_SLS, note: "the key after rendering" }],
    fix: [
      { note: "put only the base64 part in name, with enc and comment beside it, or give the .pub file as source" },
    ],
    samples: ["Invalid public ssh key, most likely has spaces or invalid syntax"],
    nearMiss: "The authorized host key is already present",
  },
  {
    name: "ssh-key-not-added",
    fault: "states",
    summary: "ssh_auth could not write a user's authorized_keys.",
    patterns: [{ literal: "Failed to add the ssh key. ", from: "salt" }],
    titles: ["the SSH key could not be added"],
    why: "Salt says this both when it has no home folder to write to, and when source gave it no key.",
    suspects: [
      {
        name: "key-file-missing",
        title: "the file given as source is missing, or holds no public key",
        favouredBy: [alsoLogged("source-not-found", "a source was not found")],
        check: { salt: "cp.get_file_str SOURCE", note: "the source as the minion gets it" },
        fix: [{ note: "point source at a salt:// file with one public key to a line" }],
      },
      madeLater("the user and its home", /\buser\.present\b/, {
        salt: "user.info ACCOUNT",
        note: "whether the user exists, and its home",
      }),
    ],
    check: [minionLog("which of the two it was")],
    fix: [],
    samples: ["Failed to add the ssh key. Is the home directory available, and/or does the key file exist?"],
    nearMiss: "Added the ssh key",
  },
  {
    name: "runas-failed",
    fault: "host",
    summary: "Salt could not log in as a command's runas user to read its environment.",
    isSymptom: true,
    patterns: [{ literal: "Environment could not be retrieved for ", from: "salt" }],
    facts: [/for [Uu]ser '(?<user>\w[\w.@$-]{0,63})'/],
    titles: [
      "the environment of the user {user} could not be read",
      "the environment of the runas user could not be read",
    ],
    why: "Salt runs its own Python in a login shell of that user, to learn the user's environment.",
    suspects: [
      {
        name: "login-fails",
        title: "the user's login is refused, or its profile exits, waits or prints",
        favouredBy: [says(/account (?:has expired|is currently not available)|Authentication failure|su: /i)],
        fix: [{ note: "unlock the account, and let its profile do nothing interactive when there is no terminal" }],
      },
      {
        name: "python-unreadable",
        title: "the user may not run Salt's own Python",
        why: "From 3006 on that Python lies under /opt/saltstack/salt, which a strict umask can close to other users.",
        favouredBy: [says(/python[\d.]{0,5}: Permission denied/)],
        check: ownersOf("/opt/saltstack/salt/bin/python3", "whether others may read and run it"),
        fix: [{ note: "let the user read and run the files of that Python" }],
      },
    ],
    check: [{ host: "su - {user} -s /bin/sh -c env", note: "the same login by hand" }],
    fix: [],
    samples: ["Environment could not be retrieved for user 'deploy': stderr=b'' stdout=b''"],
    nearMiss: "The environment was retrieved for user 'deploy'",
  },
];
