import { allOf, fact, not, says, shows } from "./clues.js";
import { AFTER_UPGRADE, MINION_IS_NEWER, SEVERAL_MASTERS, unless } from "./daemon-clues.js";
import { MINION_NEWER } from "./link-suspects.js";
import type { Reason } from "./reason.js";
import { fingerprintOnMinion, masterLog, restartMinion } from "./steps.js";

export const PROTOCOL_REASONS: Reason[] = [
  {
    name: "version-mismatch",
    explains: ["master-unreachable"],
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
    suspects: [{ ...MINION_NEWER, ruledOutBy: [fact("minimum")] }],
    check: [
      { minion: "salt-call --version", gives: "release", note: "its release" },
      {
        master: "grep -F protocol /var/log/salt/master",
        gives: "master-log",
        note: "the sign-ins that were refused for this",
      },
    ],
    fix: unless(
      allOf(MINION_IS_NEWER, not(fact("minimum"))),
      { note: "upgrade the minion by other means than Salt, since jobs do not reach it" },
      {
        note: "or lower minimum_auth_version on the master and restart it, only until the upgrade: the old protocol is less safe",
      },
    ),
    samples: [
      "Rejected authentication attempt from minion 'web1' using protocol version 2 (minimum required: 3)",
      "Rejected authentication attempt using protocol version 2 (minimum required: 3)",
      "Sign-in attempt failed: bad load",
    ],
    nearMiss: "Rejected authentication attempt for user dana",
  },
  {
    name: "algorithm-mismatch",
    explains: ["master-unreachable", "master-key-changed"],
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
      { minion: "salt-call --local config.get encryption_algorithm", note: "what the minion encrypts with" },
      { minion: "salt-call --local config.get signing_algorithm", note: "what the minion signs with" },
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
    suspects: [
      {
        name: "other-master-key",
        title: "the sender's key is not the one that the minion saved",
        favouredBy: [SEVERAL_MASTERS],
        ruledOutBy: [says(/has no signature/, "there is no signature to verify")],
        check: {
          master: "salt-key -F master",
          note: "on each master; the fingerprints of master.pub must be the same",
        },
        fix: [{ note: "give all of its masters the same master.pem and master.pub, and restart them and the minion" }],
      },
      {
        name: "master-does-not-sign",
        title: "the master does not sign what it publishes",
        shownBy: [says(/has no signature/)],
        check: { master: "salt-run config.get sign_pub_messages", note: "must be on if the minion's is" },
        fix: [{ note: "set sign_pub_messages: True on the master, and restart it" }],
      },
      {
        name: "algorithm-unknown",
        title: "the master signs with an algorithm that the minion does not know",
        favouredBy: [
          shows(["config", "prose"], /publish_signing_algorithm|\bFIPS\b/i, "the algorithm is not the default"),
        ],
        check: {
          master: "salt-run config.get publish_signing_algorithm",
          note: "older minions know only PKCS1v15-SHA1",
        },
        fix: [{ note: "upgrade the minion, or choose a publish_signing_algorithm that it knows" }],
      },
    ],
    check: [
      { master: "salt-key -F master", note: "the master's fingerprint" },
      fingerprintOnMinion("key.finger_master", "the one that the minion trusts"),
    ],
    fix: [],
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
    check: [{ minion: "salt-call --local config.get minion_sign_messages", note: "whether it signs" }],
    fix: [{ note: "set minion_sign_messages: True on the minion, and restart it" }],
    samples: [
      "_return: Master is requiring minions to sign their messages, but there is no signature in this payload from web1.example.com.",
    ],
    nearMiss: "require_minion_sign_messages: True",
  },
  {
    name: "job-undecryptable",
    explains: ["session-key-stale"],
    fault: "link",
    summary: "The minion could not decrypt a job, even after signing in again.",
    patterns: [
      { literal: "Payload decryption failed even after re-authenticating", from: "minion" },
      { literal: "because it could not be decrypted", regex: /Discarding load from master /, from: "minion" },
    ],
    facts: [/re-authenticating with master (?<master>\w[\w.:-]{0,252})/],
    titles: ["it cannot decrypt the jobs that it receives"],
    why: "The key for jobs comes over port 4506, and the jobs over 4505. Behind a load balancer the two can lead to different masters.",
    check: [
      {
        minion: "ss -tnp",
        windows: "Get-NetTCPConnection -RemotePort 4505,4506",
        note: "where its connections to 4505 and 4506 go",
      },
    ],
    fix: [
      restartMinion("it makes both connections anew"),
      {
        note: "to fix it for good: send both ports to the same master, or list the masters in the minion's configuration",
      },
    ],
    samples: [
      "Payload decryption failed even after re-authenticating with master 192.0.2.10",
      "Discarding load from master 192.0.2.10 because it could not be decrypted",
    ],
    nearMiss: "Decryption of the backup failed",
  },
  {
    name: "serial-replayed",
    fault: "link",
    summary: "The minion dropped a job whose serial number was not above the last one.",
    patterns: [{ literal: "A message with an invalid serial was received", from: "minion" }],
    titles: ["it dropped a job as a replay"],
    why: "The master numbers what it publishes, and a minion refuses a number that it has passed. Masters that share an address, or jobs that arrive out of order, look like a replay.",
    check: [{ minion: "salt-call --local config.get master", note: "whether that name leads to more than one master" }],
    fix: [restartMinion("it signs in afresh; then send the job again")],
    samples: [
      "A message with an invalid serial was received.\nthis serial: 41\nlast serial: 57\nThe minion will not honor this request.",
    ],
    nearMiss: "The certificate has an invalid serial number",
  },
  {
    name: "master-too-old",
    fault: "master",
    explains: ["master-unreachable"],
    summary: "The master answers a sign-in in a form that the minion no longer accepts.",
    releases: "minions from 3002.8, 3003.4 and 3004.1 on, with a master from before those",
    patterns: [
      { literal: "Sign-in attempt failed: {", regex: /failed: \{(?:…|'enc': 'pub'|'pub_key')/, from: "minion" },
      { literal: "KeyError: 'sig'", frame: /salt[/\\]crypt\.py/, from: "minion" },
    ],
    titles: ["its master is too old for it, and does not sign its reply to a sign-in"],
    why: "A security release made masters sign that reply, and minions demand it. A master must be upgraded before its minions.",
    check: [{ master: "salt --version", note: "compare it with salt-call --version on the minion" }],
    fix: MINION_NEWER.fix,
    samples: [
      "Sign-in attempt failed: {'enc': 'pub', 'publish_port': 4505}",
      'Traceback (most recent call last):\n  File "/usr/lib/python3/dist-packages/salt/crypt.py", line 754, in handle_signin_response\n    clear_signature = payload["sig"]\nKeyError: \'sig\'',
    ],
    nearMiss: "Sign-in attempt failed: None",
  },
  {
    name: "master-raised",
    fault: "master",
    explains: ["master-unreachable"],
    summary: "The master raised an exception over a minion's request.",
    patterns: [{ literal: "Some exception handling minion payload", from: "minion" }],
    titles: ["the master raised an exception over its request"],
    why: "The master did answer, so the ports are open. Only the master's log has the traceback.",
    suspects: [
      {
        name: "files-not-owned",
        title: "the master's user may not use its keys or its cache",
        favouredBy: [AFTER_UPGRADE],
        fix: [{ note: "give /etc/salt/pki/master and /var/cache/salt/master to the user that the master runs as" }],
      },
      {
        name: "key-damaged",
        title: "the minion's public key does not parse",
        fix: [
          {
            note: "delete its key on the master, and its minion.pem and minion.pub; then restart it and accept the new key",
          },
        ],
      },
      { ...MINION_NEWER, isRare: false },
    ],
    check: [masterLog("the traceback under Some exception handling a payload from minion")],
    fix: [],
    samples: ["Sign-in attempt failed: Some exception handling minion payload"],
    nearMiss: "Some exception was handled",
  },
];
