import type { Reason } from "./reason.js";

export const PROTOCOL_REASONS: Reason[] = [
  {
    name: "version-mismatch",
    fault: "minion",
    summary: "The master refuses the minion's sign-in protocol as too old.",
    releases: "masters that have minimum_auth_version",
    patterns: [
      {
        literal: "Rejected authentication attempt ",
        regex:
          /(?:from minion '(?<minion>[^'\s]{1,255})' )?using protocol version (?<version>\d{1,3}) \(minimum required: (?<minimum>\d{1,3})/,
        from: "master",
      },
      { literal: "Sign-in attempt failed: bad load", from: "minion" },
    ],
    titles: [
      "it signs in with protocol {version}, and the master's minimum_auth_version is {minimum}",
      'the master answered its sign-in with "bad load", as it does to a minion that is too old',
    ],
    why: "An upgraded master refuses the older sign-in protocol by default. No event fires, so on the bus the minion only looks dead.",
    check: [
      { host: "salt-call --version", note: "its release" },
      { master: "grep -F protocol /var/log/salt/master", note: "the sign-ins that were refused for this" },
    ],
    fix: [
      { note: "upgrade the minion by other means than Salt, since jobs do not reach it" },
      {
        note: "or lower minimum_auth_version on the master and restart it, only until the upgrade: the old protocol is less safe",
      },
    ],
    samples: [
      "Rejected authentication attempt from minion 'web1' using protocol version 2 (minimum required: 3)",
      "Rejected authentication attempt using protocol version 2 (minimum required: 3)",
      "Sign-in attempt failed: bad load",
    ],
    nearMiss: "Rejected authentication attempt for user dana",
  },
  {
    name: "algorithm-mismatch",
    fault: "link",
    summary: "The minion uses an encryption or signing algorithm that its master does not support.",
    patterns: [
      {
        literal: "algorithm that is not supported by it's Master",
        regex: /using an? (?<kind>encryption|signing) algorithm/,
        from: "minion",
      },
      { literal: "Sign-in attempt failed: ", regex: /'bad (?:enc|sig) algo'/, from: "minion" },
    ],
    titles: [
      "the master does not support the minion's {kind}_algorithm",
      "the master does not support an algorithm that the minion signs in with",
    ],
    why: "A master in FIPS mode refuses SHA-1, which is the minion's default. An older master knows nothing else.",
    check: [
      { host: "salt-call --local config.get encryption_algorithm", note: "what the minion encrypts with" },
      { host: "salt-call --local config.get signing_algorithm", note: "what the minion signs with" },
    ],
    fix: [
      {
        note: "for a master in FIPS mode, set encryption_algorithm: OAEP-SHA224 and signing_algorithm: PKCS1v15-SHA224, and restart the minion",
      },
      { note: "if the master is the older of the two, upgrade it first" },
    ],
    samples: [
      "This minion is using a encryption algorithm that is not supported by it's Master. Please check your minion configutation.",
      "Sign-in attempt failed: {'enc': 'clear', 'load': {'ret': 'bad sig algo'}}",
    ],
    nearMiss: "Unable to negotiate: no matching host key algorithm",
  },
  {
    name: "publish-signature",
    fault: "link",
    summary: "The minion dropped a message from the master whose signature was missing or wrong.",
    patterns: [
      { literal: "Message signature failed to validate", from: "minion" },
      { literal: "Message signing is enabled but the payload has no signature", from: "minion" },
    ],
    titles: ["it drops the master's messages, as their signature does not verify"],
    why: "The minion checks signatures against the master key that it saved. That fails if the sender has another key, or does not sign.",
    check: [
      { master: "salt-run config.get sign_pub_messages", note: "must be on if the minion's is" },
      { master: "salt-key -F master", note: "the master's fingerprint" },
      { host: "salt-call --local key.finger_master", note: "the one that the minion trusts" },
    ],
    fix: [
      {
        note: "make sign_pub_messages agree, choose a publish_signing_algorithm that the minion knows, and give all masters behind one name the same key",
      },
    ],
    samples: [
      "salt.exceptions.AuthenticationError: Message signature failed to validate.",
      "salt.exceptions.AuthenticationError: Message signing is enabled but the payload has no signature.",
    ],
    nearMiss: "The signature of the package is valid",
  },
  {
    name: "return-unsigned",
    fault: "minion",
    summary: "The master demands signed returns, and dropped one that was not signed.",
    patterns: [{ literal: "Master is requiring minions to sign their messages", from: "master" }],
    facts: [/in this payload from (?<minion>\S{1,255})\.(?!\S)/],
    titles: ["the master drops its returns, as they are not signed"],
    why: "The master has require_minion_sign_messages on. The job did run.",
    check: [{ host: "salt-call --local config.get minion_sign_messages", note: "whether it signs" }],
    fix: [{ note: "set minion_sign_messages: True on the minion, and restart it" }],
    samples: [
      "_return: Master is requiring minions to sign their messages, but there is no signature in this payload from web1.example.com.",
    ],
    nearMiss: "require_minion_sign_messages: True",
  },
  {
    name: "job-undecryptable",
    fault: "link",
    summary: "The minion could not decrypt a job, even after signing in again.",
    patterns: [{ literal: "Payload decryption failed even after re-authenticating", from: "minion" }],
    facts: [/re-authenticating with master (?<master>\w[\w.:-]{0,252})/],
    titles: ["it cannot decrypt the jobs that it receives"],
    why: "The key for jobs comes over port 4506, and the jobs over 4505. Behind a load balancer the two can lead to different masters.",
    check: [{ host: "ss -tnp", note: "where its connections to 4505 and 4506 go" }],
    fix: [
      { host: "systemctl restart salt-minion", note: "it makes both connections anew" },
      {
        note: "to fix it for good: send both ports to the same master, or list the masters in the minion's configuration",
      },
    ],
    samples: ["Payload decryption failed even after re-authenticating with master 192.0.2.10"],
    nearMiss: "Decryption of the backup failed",
  },
  {
    name: "serial-replayed",
    fault: "link",
    summary: "The minion dropped a job whose serial number was not above the last one.",
    patterns: [{ literal: "A message with an invalid serial was received", from: "minion" }],
    titles: ["it dropped a job as a replay"],
    why: "The master numbers what it publishes, and a minion refuses a number that it has passed. Masters that share an address, or jobs that arrive out of order, look like a replay.",
    check: [{ host: "salt-call --local config.get master", note: "whether that name leads to more than one master" }],
    fix: [{ host: "systemctl restart salt-minion", note: "it signs in afresh; then send the job again" }],
    samples: [
      "A message with an invalid serial was received.\nthis serial: 41\nlast serial: 57\nThe minion will not honor this request.",
    ],
    nearMiss: "The certificate has an invalid serial number",
  },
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
    why: "The master compares the request's time with its own clock. The minion's clock is behind, or the request waited too long for a worker.",
    check: [
      { master: "timedatectl", note: "the master's clock, and whether it is synchronised" },
      { host: "timedatectl", note: "its clock" },
    ],
    fix: [{ note: "synchronise both clocks; if they agree, raise request_server_ttl" }],
    samples: ["Received request from web1 with expired ttl: 412 > 300"],
    nearMiss: "The DNS record has an expired ttl",
  },
  {
    name: "request-unreadable",
    fault: "link",
    summary: "The master received something on its request port that it could not decode.",
    severity: "warning",
    isSymptom: true,
    patterns: [{ literal: "Bad load from minion", from: "master" }],
    titles: ["the master received a request that it could not decode"],
    why: "The sender uses another transport or a very different release, or is no minion at all, such as a port scanner. The log does not name it.",
    check: [
      { master: "salt-run manage.versions", note: "minions on other releases, or not answering" },
      { master: "ss -tn sport = :4506", note: "who is connected" },
    ],
    fix: [{ note: "give every minion the master's transport, and keep scanners and health checks off port 4506" }],
    samples: ["Bad load from minion: UnpackValueError: Unpack failed: incomplete input"],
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
      { host: "pgrep -af salt-minion", note: "more than one daemon, not counting child processes" },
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
    why: "A minion sends its return again when the master is slow to confirm it, so many minions at once point to a busy master. Always the same one points to a second daemon or a clone.",
    check: [{ master: "grep -F replay /var/log/salt/master", note: "one minion, or many at once" }],
    fix: [
      {
        note: "for many, lighten the master's load or raise worker_threads; for one, stop the second daemon or host that uses its id",
      },
    ],
    samples: ["An extra return was detected from minion web1, please verify the minion, this could be a replay attack"],
    nearMiss: "Got return from web1 for job 20260301101500123456",
  },
];
