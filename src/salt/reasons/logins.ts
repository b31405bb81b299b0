import {
  allOf,
  alsoLogged,
  anyOf,
  asker,
  asRoot,
  fact,
  not,
  notAsRoot,
  releaseBefore,
  says,
  shows,
  tried,
  typed,
  typedBefore,
  worked,
  worksAsRoot,
} from "./clues.js";
import { AFTER_UPGRADE, configured, printed } from "./daemon-clues.js";
import type { Reason, Suspect } from "./reason.js";
import { restartMaster } from "./steps.js";

const WITH_EAUTH = typed(/ (?:-a ?|--e?auth[= ])\w+/, "the command logs in through external_auth");
const OF_EAUTH = says(/of type "(?:eauth|token)"|Pam auth failed/);
const AS_LOCAL_ROOT = allOf(asRoot, not(WITH_EAUTH));

const PAM_NEEDS_ROOT: Suspect = {
  name: "pam-needs-root",
  title: "a master that does not run as root cannot check passwords through PAM",
  fault: "master",
  why: "Since 3006 the packages run the master as the user salt, who may not read /etc/shadow.",
  favouredBy: [
    allOf(
      shows(["command", "config", "prose", "output", "log"], /\bpam\b|\/etc\/shadow/i, "the login goes through PAM"),
      anyOf(
        configured(/^user: *(?!root\b)\w+/, "the master does not run as root"),
        allOf(AFTER_UPGRADE, not(releaseBefore("3006"))),
        asker(/\bmaster\b.{0,40}\b(?:non-? ?root|unprivileged)\b/i, "the master does not run as root"),
        printed(/unix_chkpwd.{0,20}check pass; user unknown/, "PAM may not look the user up"),
        printed(/pam_unix\(.{0,60} euid=[1-9]\d*/, "PAM was asked by a user other than root"),
      ),
    ),
  ],
  ruledOutBy: [
    configured(/^user: *root\b/, "the master runs as root"),
    typed(/(?:-a ?|e?auth[=\x20'":]{1,4})(?:ldap|file|sharedsecret|rest)\b/, "the login does not go through PAM"),
  ],
  check: { master: "salt-run config.get user", note: "whether the master runs as root" },
  fix: [
    { note: "set user: root, or on Debian and Ubuntu add the master's user to the group shadow" },
    restartMaster("and salt-api too"),
  ],
};

export const LOGIN_REASONS: Reason[] = [
  {
    name: "not-permitted",
    followsCause: true,
    fault: "caller",
    summary: "The master did not let this user run the command.",
    patterns: [
      { literal: "Authentication error occurred", from: "salt" },
      { literal: "Authorization error occurred", from: "salt" },
      { literal: "Failed to authenticate! This is most likely because this user is not permitted", from: "salt" },
      { literal: "Authentication failure of type ", from: "master" },
      {
        literal: "Pam auth failed for ",
        regex: /Pam auth failed for (?<user>\w[\w.@-]{0,63}):\s*(?:$|\n|b?'')/,
        from: "master",
      },
      {
        literal: "does not have permissions to run ",
        regex: /(?<user>\w[\w.@-]{0,63}) does not have permissions to run (?<function>\w{1,60}\.\w{1,60})/,
        from: "master",
      },
    ],
    facts: [/occurred for user (?<user>\w[\w.@-]{0,62}\w)/],
    titles: [
      "publisher_acl_blacklist forbids {user} to run {function}",
      "the master refused the login or the rights of {user}",
      "the master refused the caller's login or rights",
    ],
    why: "The master gives one answer to a wrong login, to a missing right, and to a key of root's that it no longer knows.",
    suspects: [
      {
        name: "not-granted",
        title: [
          "{user} is not granted this function on this target",
          "the user is not granted this function on this target",
        ],
        why: "A user other than root needs an entry in publisher_acl, or in external_auth for a login, with the function and the target.",
        shownBy: [says(/Authorization error occurred|does not have permissions to run/)],
        favouredBy: [worksAsRoot, allOf(notAsRoot, not(WITH_EAUTH))],
        ruledOutBy: [AS_LOCAL_ROOT],
        check: [
          {
            master: "salt-run config.get external_auth",
            only: anyOf(WITH_EAUTH, OF_EAUTH),
            note: "what those who log in may run",
          },
          { master: "salt-run config.get publisher_acl", note: "what local users may run" },
        ],
        fix: [
          { note: "run the command with sudo", only: not(anyOf(WITH_EAUTH, OF_EAUTH)) },
          { note: "grant the user that function and target in publisher_acl or external_auth" },
          restartMaster("it reads them only at its start"),
        ],
      },
      {
        name: "login-wrong",
        title: "the password or token is wrong, or its backend does not know the user",
        ruledOutBy: [allOf(typed(/^salt/, "the command gave no login"), not(WITH_EAUTH))],
        check: {
          master: "salt-run -a pam test.arg",
          note: "tries the login alone; name your own backend in place of pam",
        },
        fix: [{ note: "log in afresh; for PAM, the master's user must be able to read /etc/shadow" }],
      },
      {
        name: "root-key-stale",
        title: "the running master no longer knows root's key in /var/cache/salt/master",
        fault: "master",
        why: "The master writes .root_key into its cache only when it starts, and root's commands prove themselves with that file.",
        shownBy: [
          allOf(
            typedBefore(/\brm .{0,20}\/var\/cache\/salt(?:\/master)?\/?\*?(?:\s|$)/, "the master's cache was removed"),
            not(tried(/restart.{0,20}salt-master|salt-master restart/, "")),
          ),
        ],
        favouredBy: [alsoLogged("master-down", "the master was stopped meanwhile")],
        ruledOutBy: [WITH_EAUTH, OF_EAUTH],
        check: {
          master: "ls -l /var/cache/salt/master/.root_key",
          note: "it must be there, and as old as the master's start",
        },
        fix: [restartMaster("it writes the key afresh")],
      },
      { ...PAM_NEEDS_ROOT, isRare: true, ruledOutBy: [...(PAM_NEEDS_ROOT.ruledOutBy ?? []), AS_LOCAL_ROOT] },
      {
        name: "cache-disk-full",
        title: "the disk with the master's cache is full",
        fault: "master",
        isRare: true,
        favouredBy: [alsoLogged(["disk-full", "job-cache-unwritable"], "the master cannot write")],
        check: { master: "df -h /var/cache/salt/master", note: "and df -i, for its inodes" },
        fix: [{ note: "make room there" }, restartMaster("it writes its keys afresh")],
      },
      {
        name: "eauth-module-missing",
        title: "the master has no authentication module {backend}",
        fault: "master",
        why: "The module did not load, so every login through it fails, whatever the password.",
        isRare: true,
        shownBy: [shows("log", /Could not LazyLoad (?<backend>\w{1,30})\.auth\b/, "{backend}.auth did not load")],
        check: { master: "salt-pip list", note: "whether the library or extension for {backend} is in Salt's Python" },
        fix: [
          { note: "install it with salt-pip, or sync a module of your own with salt-run saltutil.sync_all" },
          restartMaster("it loads the module"),
        ],
      },
    ],
    check: [
      {
        salt: "test.ping",
        only: not(asRoot),
        note: "run it as root: if even that is refused, the fault is the master's",
      },
    ],
    fix: [],
    samples: [
      "Authentication error occurred.",
      "Authorization error occurred.",
      "Pam auth failed for dana: ",
      "Failed to authenticate! This is most likely because this user is not permitted to execute commands, but there is a small possibility that a disk error occurred (check disk/inode usage).",
      'Authentication failure of type "eauth" occurred for user dana.',
      "dana does not have permissions to run cmd.run. Please contact your local administrator if you believe this is in error.",
    ],
    nearMiss: "Failed to authenticate SSH session",
  },
  {
    name: "api-client-disabled",
    fault: "master",
    summary: "salt-api refuses a client interface that is not enabled.",
    releases: "3006 and later",
    patterns: [{ literal: "Add to 'netapi_enable_clients'", from: "salt" }],
    facts: [/Client disabled: '(?<client>\w{1,30})'/],
    titles: ["salt-api has the client {client} disabled", "salt-api has this client disabled"],
    why: "Since 3006 every client interface is off until the master's configuration lists it.",
    check: [{ master: "salt-run config.get netapi_enable_clients", note: "those that are on" }],
    fix: [{ note: "add the client to netapi_enable_clients, and restart salt-master and salt-api" }],
    samples: ["Client disabled: 'local'. Add to 'netapi_enable_clients' master config option to enable."],
    nearMiss: "netapi_enable_clients: [local]",
  },
  {
    name: "api-login-refused",
    followsCause: true,
    explains: ["not-permitted"],
    fault: "caller",
    summary: "salt-api refused a login.",
    patterns: [
      { literal: "Could not authenticate using provided credentials", from: "salt" },
      {
        literal: "The specified external authentication system ",
        regex: /system "(?<eauth>\w{1,30})" is not available/,
        from: "master",
      },
    ],
    titles: ["the master does not offer the authentication system {eauth}", "salt-api refused the login"],
    why: "salt-api gives one answer whatever kept the master from accepting the login.",
    suspects: [
      {
        name: "not-listed",
        title: "external_auth has no entry for this system and user",
        fault: "master",
        shownBy: [fact("eauth")],
        check: { master: "salt-run config.get external_auth", note: "the systems and users that are allowed" },
        fix: [
          { note: "list the user under that system in external_auth; a group's name ends in %" },
          restartMaster("and salt-api too"),
        ],
      },
      PAM_NEEDS_ROOT,
      {
        name: "login-wrong",
        title: "the request's username, password or eauth is wrong",
        favouredBy: [worked(/^salt(?:-run)? .{0,40}(?:-a ?|--e?auth[= ])\w+/, "the login works on the command line")],
        fix: [{ note: "send all three fields, URL-encoded or as JSON; PAM does not let root log in" }],
      },
    ],
    check: [
      {
        master: "salt-run -a pam test.arg",
        note: "tries the login without salt-api; name your own backend in place of pam",
      },
    ],
    fix: [],
    samples: [
      "401 Unauthorized: Could not authenticate using provided credentials",
      'The specified external authentication system "ldap" is not available',
    ],
    nearMiss: "Could not authenticate to the database",
  },

  {
    name: "eauth-backend-broken",
    fault: "master",
    explains: ["not-permitted", "api-login-refused", "python-module-missing", "connection-refused"],
    summary: "The master cannot use the system that checks logins.",
    patterns: [
      { literal: "'auth.pam.python' config value does not exist", from: "master" },
      { literal: "LDAP authentication requires python-ldap module", from: "master" },
      { literal: "missing auth.ldap.", from: "master" },
      { literal: "Failed to bind to LDAP server ", from: "master" },
    ],
    facts: [/config value does not exist: (?<path>\/\S{1,200})/, /missing (?<option>auth\.ldap\.\w{1,40})/],
    titles: ["the master cannot check logins"],
    why: "The master asks PAM or an LDAP server about each login.",
    suspects: [
      {
        name: "pam-python-missing",
        title: [
          "auth.pam.python names {path}, which does not exist",
          "auth.pam.python names a file that does not exist",
        ],
        isRare: true,
        why: "Salt asks PAM through the system's own Python. Without it every login fails, whatever the password.",
        shownBy: [says(/auth\.pam\.python/)],
        check: { master: "which -a python3", note: "the Pythons that the host has" },
        fix: [{ note: "install the system's python3, or set auth.pam.python to one that exists" }],
      },
      {
        name: "ldap-library-missing",
        title: "python-ldap is not in Salt's Python",
        isRare: true,
        shownBy: [says(/requires python-ldap/)],
        fix: [{ master: "salt-pip install python-ldap", note: "it needs a compiler and OpenLDAP's headers" }],
      },
      {
        name: "ldap-setting-missing",
        title: "its configuration lacks {option}",
        isRare: true,
        shownBy: [fact("option")],
        fix: [{ note: "set {option} on the master" }],
      },
      {
        name: "ldap-login-wrong",
        title: "the LDAP server refuses the name or the password",
        shownBy: [says(/Invalid credentials/)],
        fix: [
          {
            note: "correct auth.ldap.binddn and bindpw; if the message names a user's own DN, that user's password is wrong",
          },
        ],
      },
      {
        name: "ldap-unreachable",
        title: "the LDAP server cannot be reached, or its certificate is not trusted",
        shownBy: [says(/Can't contact LDAP server/)],
        fix: [{ note: "correct auth.ldap.server, port and tls, and give the master the server's CA" }],
      },
    ],
    check: [{ master: "salt-run -a ldap test.arg", only: says(/ldap/i), note: "tries the login alone" }],
    fix: [restartMaster("and salt-api too")],
    samples: [
      "Error 'auth.pam.python' config value does not exist: /usr/bin/python3",
      "LDAP authentication requires python-ldap module",
      "missing auth.ldap.basedn in master config",
      "Failed to bind to LDAP server ldap://192.0.2.5:389 as cn=salt: {'desc': 'Invalid credentials'}",
    ],
    nearMiss: "auth.pam.python: /usr/bin/python3",
  },
];
