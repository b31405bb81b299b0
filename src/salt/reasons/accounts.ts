import type { Reason } from "./reason.js";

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
    check: [{ salt: "user.info USER", note: "the numbers that it has" }],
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
    fault: "states",
    summary: "Another account already has the uid, gid or name that a state asks for.",
    patterns: [
      { literal: " is already taken by group ", regex: /gid (?<id>\d{1,10}) is already/, from: "salt" },
      { literal: " is not unique", regex: /useradd: UID (?<id>\d{1,10}) is not unique/ },
      { literal: "' already exists", regex: /(?:group(?:add|mod)|usermod): [UG]ID '(?<id>\d{1,10})' already/ },
      { literal: "if you want to add this user to that group, use -g" },
    ],
    titles: ["the id {id} already belongs to another account", "a group of the new user's name already exists"],
    why: "Accounts made without a number take the next free one, so a fixed number can be gone on some hosts. useradd also refuses to make a user's own group if the name is taken.",
    check: [
      { host: "getent passwd {id}", note: "the user who has it" },
      { host: "getent group {id}", note: "and the group" },
    ],
    fix: [
      {
        note: "choose numbers outside the range that the system hands out; for an existing group, name it as the user's gid",
      },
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
    ],
    titles: ["the account {account} could not be created", "some of the account's settings could not be changed"],
    why: "The state does not repeat what useradd or usermod said. Common causes are a missing group, a number that is taken, an account that lives in LDAP, and on Windows the password policy.",
    check: [
      {
        host: "grep -E -A 3 (user|group)(add|mod) /var/log/salt/minion",
        note: "the error that the system's tool gave",
      },
    ],
    fix: [
      {
        note: "create the primary group first, choose a free number, or manage a directory's account in the directory",
      },
    ],
    samples: [
      "Failed to create new user deploy",
      "Failed to create new group deploy",
      "These values could not be changed: {'home': '/srv/deploy'}",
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
    check: [{ salt: "state.show_sls SLS", note: "the key after rendering" }],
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
    why: "The user or the home folder does not exist yet, or the file given as source is missing or holds no key.",
    check: [
      { salt: "user.info USER", note: "whether the user exists, and its home" },
      { salt: "cp.get_file_str salt://PATH", note: "the source as the minion gets it" },
    ],
    fix: [{ note: "require the user.present that creates the home, and point source at a file of public keys" }],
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
    why: "Salt runs its own Python in a login shell of that user. That fails if PAM refuses the login, the profile exits or waits, or the user may not run that Python.",
    check: [{ host: "su - {user} -s /bin/sh -c env", note: "the same login by hand" }],
    fix: [
      { note: "unlock the account or mend its profile, and let it read and run the files under /opt/saltstack/salt" },
    ],
    samples: ["Environment could not be retrieved for user 'deploy': stderr=b'' stdout=b''"],
    nearMiss: "The environment was retrieved for user 'deploy'",
  },
];
