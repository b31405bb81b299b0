import type { Reason } from "./reason.js";

export const CONNECTION_REASONS: Reason[] = [
  {
    name: "master-unresolved",
    fault: "minion",
    summary: "The minion cannot resolve its master's name.",
    patterns: [
      {
        literal: "Master hostname: ",
        regex: /Master hostname: '(?<master>\w[\w.:-]{0,252})' not found/,
        from: "minion",
      },
      {
        literal: "Master address: ",
        regex: /Master address: '?(?<master>\w[\w.:-]{0,252})'? could not be resolved/,
        from: "minion",
      },
      {
        literal: "DNS lookup or connection check of '",
        regex: /check of '(?<master>\w[\w.:-]{0,252})' failed/,
        from: "minion",
      },
    ],
    titles: ["it cannot resolve the master's name, {master}", "it cannot resolve the master's name"],
    why: "The name is that of its master setting, or salt if it has none. Some older releases say the same when the name resolves and the master's port is closed.",
    check: [
      { host: "getent hosts {master}", note: "whether the name resolves there" },
      { host: "salt-call --local config.get master", note: "the name that it is set to use" },
    ],
    fix: [
      { note: 'add the name to DNS or /etc/hosts; a minion that says "Retrying" then connects by itself' },
      { note: "or set master: to the right name in /etc/salt/minion.d/master.conf, and restart the minion" },
    ],
    samples: [
      "Master hostname: 'salt' not found or not responsive. Retrying in 30 seconds",
      "Master address: 'salt.example.com' could not be resolved. Invalid or unresolveable address. Set 'master' value in minion config.",
      "DNS lookup or connection check of 'salt' failed.",
    ],
    nearMiss: "Master hostname: salt.example.com",
  },
  {
    name: "master-unreachable",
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
    why: 'Port 4506 is blocked, or the master is down or too busy to answer in time. The log says "multi-master" even where there is only one master.',
    check: [
      { host: "nc -vz -w 5 {master} 4506", note: "the port for signing in and for returns" },
      { host: "nc -vz -w 5 {master} 4505", note: "the port for jobs" },
      { master: "systemctl status salt-master", note: "whether the master runs" },
    ],
    fix: [
      { note: "start the master, or open TCP 4505 and 4506 from the minion to it" },
      {
        note: "if both ports answer, see that both sides use the same transport, and raise auth_timeout for a slow master",
      },
    ],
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
      { host: "nc -vz -w 5 MASTER 4505", note: "whether the port for jobs can be reached" },
      { host: "ss -tn dport = :4505", note: "whether the minion is connected to it" },
    ],
    fix: [
      { note: "open TCP 4505 from the minion to the master" },
      { host: "systemctl restart salt-minion", note: "if the port is open, as the connection may have gone stale" },
    ],
    samples: [],
    nearMiss: "",
  },
  {
    name: "connection-stale",
    fault: "link",
    summary: "The minion's regular ping to the master got no answer.",
    patterns: [{ literal: "Master Ping failed. Attempting to restart minion", from: "minion" }],
    titles: ["its ping to the master failed, so it tries to restart"],
    why: "The master was away, or a firewall or NAT dropped the idle connection without telling either side.",
    check: [{ host: "nc -vz -w 5 MASTER 4506", note: "whether the master answers now" }],
    fix: [
      {
        note: "set tcp_keepalive_idle below the firewall's idle timeout, and master_alive_interval so that the minion notices a lost connection",
      },
    ],
    samples: ["** Master Ping failed. Attempting to restart minion**"],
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
    ],
    titles: ["the return of job {jid} timed out on its way to the master", "a request to the master timed out"],
    why: "The connection to port 4506 was cut, or the master was down or had no free worker. A job whose return timed out has still run.",
    check: [
      { host: "nc -vz -w 5 MASTER 4506", note: "whether the master's port answers" },
      { master: "top -bcn 1", note: "whether the master runs, and its workers are all busy" },
    ],
    fix: [
      { note: "if only some minions show it, restore their connection to port 4506" },
      { note: "if many do, send large jobs in batches (-b), speed up the pillar, or raise worker_threads" },
    ],
    samples: [
      "The minion failed to return the job information for job 20260301101500123456. This is often due to the master being shut down or overloaded.",
      "TimeoutError: Request timed out",
      "Timeout encountered while sending {'cmd': '_return', 'id': 'web1'} request. id=1",
      "Request timed out while waiting for a response. reconnecting.",
      "Message timed out",
      "SaltReqTimeoutError: after 60 seconds. (Try 1 of 3)",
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
      { host: "nc -vz -w 5 MASTER 4506", note: "whether the master answers now" },
      { host: "salt-call --local saltutil.find_cached_job {jid}", note: "the result, if cache_jobs is on" },
    ],
    fix: [{ note: "restore the connection, and see what the job did before you send it again" }],
    samples: ["Minion not connected, cannot return data for job 20260301101500123456"],
    nearMiss: "Returning information for job: 20260301101500123456",
  },
  {
    name: "sign-in-failed",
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
    ],
    facts: [/Is master at (?<master>\w[\w.:-]{0,252}) responding/],
    titles: ["it has not managed to sign in to the master at {master}", "it has not managed to sign in to a master"],
    why: "A minion logs this both when no master answers and when one refuses the minion. The lines before it in the log tell which.",
    check: [
      { host: "nc -vz -w 5 {master} 4506", note: "whether the master answers; try 4505 too, and each master" },
      { master: "salt-key -f {minion}", note: "whether its key is accepted" },
      { host: "salt-call -l debug test.ping", note: "shows the step at which signing in stops" },
    ],
    fix: [{ note: "open TCP 4505 and 4506 to each master, and have the minion's key accepted on each" }],
    samples: [
      "Minion unable to successfully connect to a Salt Master.",
      "No master could be reached or all masters denied the minion's connection attempt.",
      "Unable to sign_in to master: Attempt to authenticate with the salt master failed",
      "Sign-in attempt failed: None",
      "Error while bringing up minion for multi-master. Is master at salt.example.com responding? The error message was Invalid nonce",
      "Attempt to authenticate with the salt master failed",
      "Could not authenticate with master. Mine data will not be transmitted.",
    ],
    nearMiss: "Minion is ready to receive requests!",
  },
];
