import { fact, says, shows } from "./clues.js";
import type { Reason } from "./reason.js";
import { dryRun, madeLater, worksByHand } from "./state-suspects.js";
import { restartMinion } from "./steps.js";

export const DATABASE_REASONS: Reason[] = [
  {
    name: "mysql-login",
    fault: "host",
    summary: "MySQL refused a login or a statement.",
    patterns: [{ literal: "Access denied for user '", regex: /for user '(?<user>[\w.-]{1,80})'@/ }],
    titles: ["MySQL denied access to {user}", "MySQL denied access"],
    why: "Salt logs in with the state's connection_ arguments, or with mysql.user and mysql.pass from the configuration or pillar.",
    suspects: [
      {
        name: "no-password",
        title: "Salt sent no password",
        fault: "states",
        why: "The state's password is the one to set. The one to log in with is connection_pass, and once root has a password every state needs it.",
        shownBy: [says(/using password: NO/)],
        ruledOutBy: [says(/using password: YES/)],
        fix: [{ note: "give connection_user and connection_pass, or mysql.pass in the pillar" }],
      },
      {
        name: "password-wrong",
        title: "the password is not that of this user from this host",
        favouredBy: [says(/using password: YES/)],
        fix: [
          { note: "give the present password, in quotes; states after a change of root's password need the new one" },
        ],
      },
      {
        name: "socket-login",
        title: "the account may log in only through the socket",
        shownBy: [says(/\b1698\b/)],
        fix: [{ note: "set connection_unix_socket, or mysql.unix_socket in the configuration" }],
      },
      {
        name: "grant-missing",
        title: "the account has no right to that database",
        isRare: true,
        shownBy: [says(/' to database '/)],
        fix: [{ note: "log in as an account that has it, with the grant option if it is to grant" }],
      },
    ],
    check: [{ salt: "mysql.version", note: "whether the configured login works" }],
    fix: [],
    samples: ["MySQL Error 1045: Access denied for user 'root'@'localhost' (using password: NO)"],
    nearMiss: "Access denied for this page",
  },
  {
    name: "mysql-unreachable",
    fault: "host",
    summary: "The MySQL server does not answer.",
    patterns: [
      {
        literal: "Can't connect to ",
        regex: /Can't connect to (?:(?:local )?MySQL server|local server through socket)/,
      },
    ],
    facts: [/through socket '(?<socket>\/[\w./-]{1,100})'/],
    titles: ["no MySQL server answers at {socket}", "the MySQL server cannot be reached"],
    why: "Salt's client library has its own defaults, and does not read the server's configuration.",
    suspects: [
      {
        name: "other-socket",
        title: "the server listens on another socket or address",
        fault: "states",
        favouredBy: [fact("socket", /^\/tmp\//), worksByHand],
        fix: [{ note: "set connection_unix_socket or connection_host to where it listens" }],
      },
      { ...madeLater("the server", /\bservice\.running\b/), title: "the server was not running when the state ran" },
      dryRun("the server"),
    ],
    check: [{ host: "ss -lxtp", note: "the sockets and ports that mysqld or mariadbd has" }],
    fix: [],
    samples: ["MySQL Error 2002: Can't connect to local MySQL server through socket '/tmp/mysql.sock' (2)"],
    nearMiss: "Can't connect to the printer",
  },
  {
    name: "mysql-library",
    explains: ["state-unavailable", "python-module-missing"],
    fault: "host",
    summary: "Salt's Python has no MySQL client library.",
    patterns: [{ literal: "No python mysql client installed", from: "salt" }],
    titles: ["Salt's Python has no MySQL client library"],
    why: "The mysql modules need PyMySQL or mysqlclient in the Python that Salt runs on. Salt's own packages do not see the system's.",
    check: [{ host: "salt-pip list", note: "what Salt's own Python has" }],
    fix: [
      { host: "salt-pip install pymysql", note: "before 3006, install the system's python3-pymysql" },
      restartMinion("it loads the library"),
    ],
    samples: ["'mysql' __virtual__ returned False: No python mysql client installed."],
    nearMiss: "The mysql client is installed",
  },
  {
    name: "postgres-login",
    fault: "host",
    summary: "PostgreSQL refused a login.",
    patterns: [
      {
        literal: 'authentication failed for user "',
        regex: /(?:Peer|Ident|password) authentication failed for user "(?<user>[\w.-]{1,63})"/,
      },
      { literal: "no pg_hba.conf entry for " },
      { literal: "fe_sendauth: no password supplied" },
    ],
    titles: ["PostgreSQL refused the login of {user}", "PostgreSQL refused the login"],
    why: "The first line of pg_hba.conf that fits decides how a login is checked.",
    suspects: [
      {
        name: "password-wrong",
        title: "the role's password is missing or wrong",
        shownBy: [says(/password authentication failed|no password supplied/)],
        fix: [
          { note: "give db_user and db_password, or set user: postgres and no db_host to log in through the socket" },
        ],
      },
      {
        name: "other-system-user",
        title: "psql ran as a system user with another name than the role",
        fault: "states",
        shownBy: [says(/(?:Peer|Ident) authentication/)],
        fix: [{ note: "set user: postgres on the state, or db_host and db_password for a login by password" }],
      },
      {
        name: "no-rule",
        title: "pg_hba.conf has no line for this host, role and database",
        shownBy: [says(/no pg_hba\.conf entry/)],
        fix: [{ note: "add one, and reload the server" }],
      },
    ],
    check: [{ note: "read the rules in pg_hba.conf, from the top" }],
    fix: [],
    samples: [
      'psql: error: FATAL:  Peer authentication failed for user "app"',
      'FATAL:  no pg_hba.conf entry for host "192.0.2.7", user "app", database "app"',
      "psql: error: fe_sendauth: no password supplied",
    ],
    nearMiss: 'Authentication succeeded for user "app"',
  },
  {
    name: "postgres-failed",
    fault: "host",
    summary: "A psql command that Salt ran failed.",
    isSymptom: true,
    patterns: [{ literal: "Error connecting to Postgresql server", from: "salt" }],
    titles: ["a psql command failed"],
    why: "Salt logs this whenever psql fails, for a refused statement as well as for a server that is down. psql's own error is in the lines before it.",
    suspects: [
      {
        name: "server-down",
        title: "the server was not running",
        check: { host: "pg_isready", note: "whether the server answers" },
        fix: [{ note: "require the server's service.running" }],
      },
      {
        name: "statement-refused",
        title: "the server refused the statement",
        fault: "states",
        favouredBy: [shows("log", /stderr: ERROR: /, "the server answered with an error")],
        fix: [{ note: "require the states for the roles and databases that the statement names" }],
      },
      dryRun("the server"),
    ],
    check: [{ salt: "postgres.user_list", note: "if this works, the server is up and Salt's login is good" }],
    fix: [],
    samples: ["Error connecting to Postgresql server"],
    nearMiss: "Connecting to Postgresql server",
  },
];
