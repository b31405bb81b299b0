import type { Reason } from "./reason.js";

export const DATABASE_REASONS: Reason[] = [
  {
    name: "mysql-login",
    fault: "host",
    summary: "MySQL refused a login or a statement.",
    patterns: [{ literal: "Access denied for user '", regex: /for user '(?<user>[\w.-]{1,80})'@/ }],
    titles: ["MySQL denied access to {user}", "MySQL denied access"],
    why: "Salt logs in with the state's connection_ arguments, or mysql.user and mysql.pass from the configuration or pillar. Where root is known by its socket, a login over TCP fails.",
    check: [{ salt: "mysql.version", note: "whether the configured login works" }],
    fix: [
      {
        note: "give connection_user and connection_pass, or connection_unix_socket; states after a change of root's password need the new one",
      },
    ],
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
    titles: ["the MySQL server cannot be reached"],
    why: "It is not running yet, or listens on another socket or address than the client tries.",
    check: [{ host: "ss -lxtp", note: "the sockets and ports that mysqld or mariadbd has" }],
    fix: [
      { note: "require its service.running, and set connection_unix_socket or connection_host to where it listens" },
    ],
    samples: ["MySQL Error 2002: Can't connect to local MySQL server through socket '/tmp/mysql.sock' (2)"],
    nearMiss: "Can't connect to the printer",
  },
  {
    name: "mysql-library",
    fault: "host",
    summary: "Salt's Python has no MySQL client library.",
    patterns: [{ literal: "No python mysql client installed", from: "salt" }],
    titles: ["Salt's Python has no MySQL client library"],
    why: "The mysql modules need PyMySQL or mysqlclient in the Python that Salt runs on. Salt's own packages do not see the system's.",
    check: [{ host: "salt-pip list", note: "what Salt's own Python has" }],
    fix: [{ host: "salt-pip install pymysql", note: "then restart the minion" }],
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
    why: "The first line of pg_hba.conf that fits decides. With peer or ident, the system user who runs psql must have the role's name.",
    check: [{ note: "read the rules in pg_hba.conf, from the top" }],
    fix: [
      {
        note: "set user: postgres on the state, or db_user, db_password and db_host for a login that those rules allow",
      },
    ],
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
    check: [
      { host: "pg_isready", note: "whether the server answers" },
      { salt: "postgres.user_list", note: "whether Salt's login works" },
    ],
    fix: [
      {
        note: "require the server's service.running, and the states for the roles and databases that the statement names",
      },
    ],
    samples: ["Error connecting to Postgresql server"],
    nearMiss: "Connecting to Postgresql server",
  },
];
