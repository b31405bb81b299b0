import { asker, fact, says, shows, tried } from "./clues.js";
import { AFTER_UPGRADE, COMES_AND_GOES, MINION_IS_NEWER, SEVERAL_MASTERS } from "./daemon-clues.js";
import { MINION_NEWER, TRANSPORT_DIFFERS, WORKERS_BUSY } from "./link-suspects.js";
import type { Reason } from "./reason.js";
import { minionRelease, resolveName } from "./steps.js";

export const REPLY_REASONS: Reason[] = [
  {
    name: "request-expired",
    fault: "link",
    summary: "The master dropped a request that seemed older than request_server_ttl.",
    patterns: [
      {
        literal: "with expired ttl: ",
        regex: /Received request from (?<minion>\S{1,255}) with expired ttl/,
        from: "master",
      },
    ],
    titles: ["the master dropped its request as too old"],
    why: "The master compares the time in each request with its own clock.",
    suspects: [
      {
        name: "clock-behind",
        title: "the minion's clock is behind the master's",
        fault: "minion",
        favouredBy: [says(/expired ttl: \d{4}/, "no request waits that long for a worker")],
        fix: [{ note: "synchronise both clocks; request_server_ttl is how far they may differ" }],
      },
      WORKERS_BUSY,
    ],
    check: [
      { master: "timedatectl", note: "the master's clock, and whether it is synchronised" },
      { minion: "timedatectl", windows: "w32tm /query /status", note: "its clock" },
    ],
    fix: [],
    samples: ["Received request from web1 with expired ttl: 412 > 300"],
    nearMiss: "The DNS record has an expired ttl",
  },
  {
    name: "request-unreadable",
    explains: ["session-key-stale"],
    fault: "link",
    summary: "The master received something on its request port that it could not decode.",
    severity: "warning",
    isSymptom: true,
    patterns: [
      { literal: "Bad load from minion", from: "master" },
      { literal: "payload and load must be a dict", from: "master" },
    ],
    titles: ["the master received a request that it could not decode"],
    why: "The log does not name the sender. Other minions are not harmed by it.",
    suspects: [
      {
        name: "not-a-minion",
        title: "a port scanner or a health check writes to port 4506",
        favouredBy: [
          asker(/\bscann?(?:er|ing)?\b|nessus|qualys|health ?check|load[ -]?balancer/i, "something probes the port"),
        ],
        fix: [{ note: "let only minions reach port 4506" }],
      },
      {
        name: "session-key-stale",
        title: "a minion still uses a session key that the master has replaced",
        why: "The master makes a new key at each start and when a minion's key is deleted. Minions sign in again by themselves, so a burst of these does no harm.",
        favouredBy: [says(/message authentication failed/)],
        fix: [
          {
            note: "if it goes on, restart the minions that do not answer, and look for one whose key was deleted while it ran",
          },
        ],
      },
      { ...MINION_NEWER, isRare: false },
      TRANSPORT_DIFFERS,
    ],
    check: [
      { master: "salt-run manage.versions", note: "minions on other releases, or not answering" },
      { master: "ss -tn sport = :4506", note: "who is connected" },
    ],
    fix: [],
    samples: [
      "Bad load from minion: UnpackValueError: Unpack failed: incomplete input",
      "payload and load must be a dict. Payload was: 71 and load was None",
    ],
    nearMiss: "Bad load average on web1",
  },
  {
    name: "returns-differ",
    silences: false,
    fault: "minion",
    summary: "The master received two different returns for one job from one id.",
    releases: "3006.26, 3007.15, 3008.2 and later",
    severity: "warning",
    patterns: [
      {
        literal: "with a *differing* payload",
        regex: /Duplicate return from minion (?<minion>\S{1,255}) for jid (?<jid>\w{1,40})/,
        from: "master",
      },
    ],
    titles: ["two different returns came for one job, and the master kept the first"],
    why: "The job probably ran twice: in two daemons on one host, or on two hosts that share the id and the key.",
    check: [
      {
        minion: "pgrep -af salt-minion",
        windows: "Get-Process salt-minion",
        note: "more than one daemon, not counting child processes",
      },
      {
        master: "salt {minion} grains.item machine_id ipv4",
        note: "answers that change from run to run mean two hosts",
      },
    ],
    fix: [{ note: "stop the extra daemon, or give the second host an id and a key of its own" }],
    samples: [
      "Duplicate return from minion web1 for jid 20260301101500123456 with a *differing* payload; ignoring the second return.",
    ],
    nearMiss:
      "Duplicate return from minion web1 for jid 20260301101500123456; payload matches the cached return, ignoring",
  },
  {
    name: "return-repeated",
    silences: false,
    fault: "link",
    summary: "The master received a second return for one job from one id.",
    releases: "up to 3006.25, 3007.14 and 3008.1",
    severity: "warning",
    isSymptom: true,
    patterns: [
      {
        literal: "An extra return was detected from minion ",
        regex: /from minion (?<minion>[^\s,]{1,255})/,
        from: "master",
      },
    ],
    titles: ["a return reached the master twice"],
    why: "The master keeps the first return, and drops the second. It is hardly ever the attack that the message speaks of.",
    suspects: [
      { ...WORKERS_BUSY, title: "the master was slow to confirm the first, so the minion sent it again" },
      {
        name: "second-daemon",
        title: "a second daemon or a clone answers under this id",
        fault: "minion",
        check: {
          minion: "pgrep -af salt-minion",
          windows: "Get-Process salt-minion",
          note: "more than one daemon, not counting child processes",
        },
        fix: [{ note: "stop the extra daemon, or give the second host an id and a key of its own" }],
      },
      {
        name: "relayed-twice",
        title: "it reaches the master by two ways",
        favouredBy: [SEVERAL_MASTERS, asker(/\bsyndics?\b/i, "returns pass through a syndic")],
        check: { salt: "config.get master", note: "the same master under two names, or two syndics" },
        fix: [{ note: "list each master once; with two syndics above a minion the message does no harm" }],
      },
    ],
    check: [
      {
        master: "grep -F replay /var/log/salt/master",
        gives: "master-log",
        note: "many minions at once mean a slow master, and always the same one a second daemon",
      },
    ],
    fix: [],
    samples: ["An extra return was detected from minion web1, please verify the minion, this could be a replay attack"],
    nearMiss: "Got return from web1 for job 20260301101500123456",
  },

  {
    name: "reply-mismatched",
    fault: "link",
    isSymptom: true,
    summary: "A reply from the master did not belong to the request that was waiting for it.",
    patterns: [
      { literal: "Nonce verification error", from: "salt" },
      { literal: "The payload nonce did not validate", from: "minion" },
    ],
    explains: ["sign-in-failed"],
    titles: ["a reply from the master did not belong to its request"],
    why: "Each request carries a random number, which the reply must repeat. A late reply to an earlier request has another.",
    suspects: [
      WORKERS_BUSY,
      { ...MINION_NEWER, isRare: false },
      {
        name: "requests-crossed",
        title: "several of its requests share one connection, which some releases get wrong",
        fault: "minion",
        favouredBy: [
          SEVERAL_MASTERS,
          shows(["sls", "config"], /\bparallel: *True|^multiprocessing: *False/i, "jobs or states run side by side"),
        ],
        check: minionRelease("whether a later release of its series exists"),
        fix: [{ note: "upgrade the master and then the minion to the latest release of their series" }],
      },
    ],
    check: [{ master: "salt-run manage.versions", note: "whether any minion is newer than the master" }],
    fix: [],
    samples: ["salt.exceptions.SaltClientError: Nonce verification error", "The payload nonce did not validate."],
    nearMiss: "The nonce was used before",
  },
  {
    name: "session-key-stale",
    fault: "link",
    isSymptom: true,
    silences: false,
    summary: "A message was encrypted with a session key that its receiver does not have.",
    patterns: [
      {
        literal: "message authentication failed",
        regex: /AuthenticationError(?:: |\(')message authentication failed/,
        from: "salt",
      },
      { literal: "Failed to authenticate message", from: "salt" },
    ],
    titles: ["a message could not be decrypted with the current session key"],
    why: "The master and its minions share a session key, which is not the key that salt-key accepts.",
    suspects: [
      {
        name: "key-rotated",
        title: "the master has just replaced that key",
        why: "It does so at each start, daily, and whenever a minion's key is deleted. Minions then sign in again by themselves.",
        favouredBy: [
          tried(/salt-key .{0,10}-[dD]\b|restart\w* .{0,10}master/, "the master was restarted, or a key deleted"),
          COMES_AND_GOES,
        ],
        fix: [{ note: "run the job again; where keys are deleted often, set ping_on_rotate: True on the master" }],
      },
      {
        name: "masters-behind-one-name",
        title: "its requests and its jobs go to different masters",
        favouredBy: [SEVERAL_MASTERS],
        check: resolveName("{master}", "whether the name leads to several masters"),
        fix: [{ note: "send both ports of a minion to the same master, or list the masters in its configuration" }],
      },
      MINION_NEWER,
    ],
    check: [{ salt: "test.ping", note: "if it answers now, the key was only being replaced" }],
    fix: [],
    samples: ["salt.exceptions.AuthenticationError: message authentication failed", "Failed to authenticate message"],
    nearMiss: "cipher: message authentication failed",
  },
  {
    name: "request-unknown",
    fault: "master",
    severity: "warning",
    silences: false,
    summary: "The master was asked for an internal function that it does not offer.",
    patterns: [
      { literal: "Requested method not exposed: ", regex: /exposed: (?<method>\w{1,60})/, from: "master" },
      {
        literal: "which is unavailable on the master",
        regex: /Received function (?<method>\w{1,60}) which/,
        from: "master",
      },
    ],
    titles: [
      "the master was asked for {method}, which it does not offer",
      "the master was asked for a function that it does not offer",
    ],
    why: "Minions call a fixed set of functions on the master, and that set changes between releases.",
    suspects: [
      {
        name: "releases-differ",
        title: "a minion runs a release whose requests this master does not know",
        favouredBy: [MINION_IS_NEWER, AFTER_UPGRADE],
        fix: [{ note: "upgrade the master first, restart it, and then bring the minions to its release" }],
      },
      {
        name: "probed",
        title: "a scanner is trying an old exploit, which this master refuses",
        fault: "link",
        shownBy: [fact("method", /^_(?:prep_auth_info|send_pub)$/, "no minion calls this function")],
        fix: [{ note: "let only minions reach ports 4505 and 4506" }],
      },
    ],
    check: [{ master: "salt-run manage.versions", note: "minions on other releases" }],
    fix: [],
    samples: [
      "Requested method not exposed: _ext_nodes",
      "Received function _file_find which is unavailable on the master, returning False",
    ],
    nearMiss: "The port is not exposed",
  },
];
