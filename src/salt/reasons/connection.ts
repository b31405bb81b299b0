import { allOf, alsoLogged, asker, not, worksAsRoot } from "./clues.js";
import { COMES_AND_GOES, keyListedAs, MINION_IS_NEWER, ON_MASTER, PORTS_ARE_OPEN, UNDER_LOAD } from "./daemon-clues.js";
import {
  LISTENS_ON_LOOPBACK,
  MASTER_STOPPED,
  MINION_NEWER,
  NOT_MASTERLESS,
  ONE_MASTER_DOWN,
  PORT_BLOCKED,
  SOCKET_PERMISSIONS,
  TRANSPORT_DIFFERS,
  WORKERS_BUSY,
} from "./link-suspects.js";
import type { Reason, Suspect } from "./reason.js";
import { MASTER_STATUS, reachPort, restartMinion } from "./steps.js";

const CONNECTION_CUT: Suspect = {
  ...PORT_BLOCKED,
  title: "its connection to the master's port 4506 is cut or blocked",
  fix: [restartMinion("it connects anew, once TCP 4505 and 4506 are open to the master")],
};

const IDLE_DROPPED: Suspect = {
  name: "idle-connection-dropped",
  title: "a firewall, NAT or load balancer drops the idle connection",
  fault: "link",
  why: "Such a device forgets a quiet connection and tells neither side, so the next request waits in vain.",
  favouredBy: [
    asker(
      /\bidle\b|inactiv|\bNAT\b|\bazure\b|\bVPN\b|load[ -]?balancer|(?:second|2nd) (?:try|attempt|time) (?:it )?works/i,
      "the link has a device that ends quiet connections, or fails after a pause",
    ),
  ],
  ruledOutBy: [ON_MASTER],
  check: { salt: "config.get tcp_keepalive_idle", note: "it must be below that device's idle timeout" },
  fix: [
    { note: "set tcp_keepalive_idle: 60 and master_alive_interval: 60 on the minion" },
    restartMinion("it reads them"),
  ],
};

export const CONNECTION_REASONS: Reason[] = [
  {
    name: "master-unreachable",
    explains: ["connection-refused", "server-unreachable"],
    fault: "link",
    summary: "The minion gets no answer when it signs in to the master.",
    patterns: [
      { literal: "Attempt to authenticate with the salt master failed with timeout error", from: "minion" },
      {
        literal: "Error while bringing up minion for multi-master",
        regex: /responding\?(?!\s{1,20}The error message was)/,
        from: "minion",
      },
      {
        literal: "TCP Message Client encountered an exception while connecting to ",
        regex: /connecting to (?<master>\w[\w.:-]{0,252}):\d{1,5}:/,
        from: "salt",
      },
    ],
    facts: [/Is master at (?<master>\w[\w.:-]{0,252}) responding/],
    titles: ["it gets no answer from the master at {master}", "it gets no answer from the master on port 4506"],
    why: 'Its sign-in timed out, which is not what a refused key looks like. The log says "multi-master" even where there is only one master.',
    suspects: [
      LISTENS_ON_LOOPBACK,
      NOT_MASTERLESS,
      { ...MINION_NEWER, favouredBy: [MINION_IS_NEWER, allOf(PORTS_ARE_OPEN, not(UNDER_LOAD))] },
      TRANSPORT_DIFFERS,
      ONE_MASTER_DOWN,
      PORT_BLOCKED,
      MASTER_STOPPED,
      { ...WORKERS_BUSY, favouredBy: [UNDER_LOAD, COMES_AND_GOES, PORTS_ARE_OPEN] },
    ],
    check: [
      reachPort(
        4506,
        "a timeout means a firewall, a refusal a stopped master, and an answer a master that is busy or older",
      ),
    ],
    fix: [],
    samples: [
      "Unable to sign_in to master: Attempt to authenticate with the salt master failed with timeout error",
      "Error while bringing up minion for multi-master. Is master at salt.example.com responding?",
      "TCP Message Client encountered an exception while connecting to 192.0.2.10:4506: StreamClosedError('Stream is closed'), will reconnect in 1 seconds",
    ],
    nearMiss:
      "Error while bringing up minion for multi-master. Is master at salt.example.com responding? The error message was Unable to sign_in to master: Invalid signature",
  },
  {
    name: "publish-port",
    fault: "link",
    summary: "The minion talks to the master, and receives no jobs from it.",
    patterns: [],
    titles: ["it talks to the master but gets no jobs, so port 4505 is probably blocked"],
    why: "Sign-ins, returns and events use port 4506, and jobs come over 4505. With only 4505 cut off the minion looks alive, and no log says why.",
    check: [
      reachPort(4505, "whether the port for jobs can be reached"),
      {
        minion: "ss -tn dport = :4505",
        windows: "Get-NetTCPConnection -RemotePort 4505",
        note: "whether the minion is connected to it",
      },
    ],
    fix: [
      { note: "open TCP 4505 from the minion to the master" },
      restartMinion("if the port is open, as the connection may have gone stale"),
    ],
    samples: [],
    nearMiss: "",
  },
  {
    name: "connection-stale",
    fault: "link",
    summary: "The minion's regular ping to the master got no answer.",
    patterns: [
      { literal: "Master Ping failed. Attempting to restart minion", from: "minion" },
      { literal: "Attempt to ping master failed", from: "minion" },
    ],
    titles: ["its regular ping to the master failed"],
    why: "With ping_interval set, a minion asks the master for a sign of life, and may restart itself when none comes.",
    suspects: [IDLE_DROPPED, MASTER_STOPPED, WORKERS_BUSY],
    check: [reachPort(4506, "if the master answers now, the old connection was dropped")],
    fix: [],
    samples: ["** Master Ping failed. Attempting to restart minion**", "Attempt to ping master failed."],
    nearMiss: "Ping to the gateway failed",
  },
  {
    name: "request-timeout",
    fault: "link",
    summary: "A request to the master got no answer in time.",
    isSymptom: true,
    patterns: [
      {
        literal: "The minion failed to return the job information for job ",
        regex: /for job (?<jid>\w{1,40})/,
        from: "minion",
      },
      { literal: "Timeout encountered while sending ", from: "minion" },
      { literal: "Request timed out while waiting for a response", from: "salt" },
      { literal: "Message timed out", from: "salt" },
      { literal: "SaltReqTimeoutError: ", from: "salt" },
      { literal: "TimeoutError: Request timed out", from: "salt" },
      { literal: "Unable to send mine data to master", from: "minion" },
      { literal: "Master is unavailable (Connection Cancelled)", from: "salt" },
    ],
    titles: ["the return of job {jid} timed out on its way to the master", "a request to the master timed out"],
    why: "The request went to the master's port 4506, and no worker's answer came back. A job whose return timed out has still run.",
    suspects: [
      WORKERS_BUSY,
      CONNECTION_CUT,
      MASTER_STOPPED,
      { ...IDLE_DROPPED, isRare: true },
      MINION_NEWER,
      TRANSPORT_DIFFERS,
      ONE_MASTER_DOWN,
      { ...SOCKET_PERMISSIONS, isRare: true, favouredBy: [worksAsRoot] },
    ],
    check: [
      {
        ...reachPort(4506, "a timeout means the link, a refusal a stopped master, and an answer busy workers"),
        only: not(ON_MASTER),
      },
      { ...MASTER_STATUS, only: ON_MASTER },
    ],
    fix: [],
    samples: [
      "The minion failed to return the job information for job 20260301101500123456. This is often due to the master being shut down or overloaded.",
      "TimeoutError: Request timed out",
      "Timeout encountered while sending {'cmd': '_return', 'id': 'web1'} request. id=1",
      "Request timed out while waiting for a response. reconnecting.",
      "Message timed out",
      "SaltReqTimeoutError: after 60 seconds. (Try 1 of 3)",
      "Unable to send mine data to master.",
      "Master is unavailable (Connection Cancelled).",
    ],
    nearMiss: "Connection timed out",
  },
  {
    name: "return-dropped",
    fault: "link",
    summary: "The minion finished a job while it had no connection, and dropped the return.",
    isSymptom: true,
    patterns: [
      {
        literal: "Minion not connected, cannot return data for job ",
        regex: /for job (?<jid>\w{1,40})/,
        from: "minion",
      },
    ],
    titles: [
      "job {jid} ran, and its return was dropped for lack of a connection",
      "a job ran, and its return was dropped for lack of a connection",
    ],
    why: "A minion does not keep returns to send them later. The master will never hear of this one.",
    check: [
      reachPort(4506, "whether the master answers now"),
      { host: "salt-call --local saltutil.find_cached_job {jid}", note: "the result, if cache_jobs is on" },
    ],
    fix: [{ note: "restore the connection, and see what the job did before you send it again" }],
    samples: ["Minion not connected, cannot return data for job 20260301101500123456"],
    nearMiss: "Returning information for job: 20260301101500123456",
  },
  {
    name: "sign-in-failed",
    followsCause: true,
    fault: "link",
    summary: "The minion has not managed to sign in to a master.",
    isSymptom: true,
    patterns: [
      { literal: "Minion unable to successfully connect to a Salt Master", from: "minion" },
      { literal: "No master could be reached", from: "minion" },
      { literal: "Unable to sign_in to master", from: "minion" },
      { literal: "Sign-in attempt failed: ", from: "minion" },
      { literal: "Error while bringing up minion for multi-master", from: "minion" },
      { literal: "Attempt to authenticate with the salt master failed", from: "minion" },
      { literal: "Could not authenticate with master. Mine data", from: "minion" },
      { literal: "No connection to master found. Scheduled jobs will not run", from: "minion" },
    ],
    facts: [/Is master at (?<master>\w[\w.:-]{0,252}) responding/],
    titles: ["it has not managed to sign in to the master at {master}", "it has not managed to sign in to a master"],
    why: "A minion logs this both when no master answers and when one refuses the minion. The lines before it in the log tell which.",
    suspects: [
      MINION_NEWER,
      LISTENS_ON_LOOPBACK,
      NOT_MASTERLESS,
      TRANSPORT_DIFFERS,
      ONE_MASTER_DOWN,
      PORT_BLOCKED,
      {
        name: "key-not-accepted",
        title: "the master has not accepted its key",
        fault: "master",
        favouredBy: [keyListedAs("Unaccepted"), keyListedAs("Denied")],
        ruledOutBy: [alsoLogged("request-timeout", "its requests get no answer at all")],
        check: { master: "salt-key -L", note: "where its key is listed" },
        fix: [{ master: "salt-key -a {minion}", note: "on each master; for a denied key, delete the old one first" }],
      },
      MASTER_STOPPED,
    ],
    check: [
      {
        minion: "salt-call -l debug test.ping",
        gives: "debug-log",
        note: "shows whether signing in times out, or the key is refused",
      },
      reachPort(4506, "whether the master answers; try 4505 too, and each master"),
    ],
    fix: [],
    samples: [
      "Minion unable to successfully connect to a Salt Master.",
      "No master could be reached or all masters denied the minion's connection attempt.",
      "Unable to sign_in to master: Attempt to authenticate with the salt master failed",
      "Sign-in attempt failed: None",
      "Error while bringing up minion for multi-master. Is master at salt.example.com responding? The error message was Invalid nonce",
      "Attempt to authenticate with the salt master failed",
      "Could not authenticate with master. Mine data will not be transmitted.",
      "No connection to master found. Scheduled jobs will not run.",
    ],
    nearMiss: "Minion is ready to receive requests!",
  },
];
