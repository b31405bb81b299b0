import { allOf, anyOf, asker, fact, not, says, tried } from "./clues.js";
import { MINION_IS_NEWER, SEVERAL_MASTERS, unless } from "./daemon-clues.js";
import { MINION_NEWER } from "./link-suspects.js";
import type { Reason } from "./reason.js";
import { fingerprintOnMinion, restartMinion } from "./steps.js";

const REMOVED_SAVED_KEY = allOf(
  tried(
    /\b(?:rm|del|remov\w+|delet\w+)\b.{0,80}minion_master\.pub/i,
    "the saved key was removed, and the error came back",
  ),
  not(asker(/\b(?:fix(?:ed|es)|solved|resolved|works? (?:again|now))\b/i, "")),
);
const SAVED_KEY_IS_FRESH = anyOf(SEVERAL_MASTERS, REMOVED_SAVED_KEY, MINION_IS_NEWER);
const NOTE_ON_REMOVING = "only if those are lost, and once you know that the new master is yours";

export const MASTER_KEY_REASONS: Reason[] = [
  {
    name: "master-finger",
    explains: ["master-key-changed", "master-unreachable"],
    fault: "minion",
    summary: "The master's key does not have the fingerprint that the minion's master_finger demands.",
    patterns: [{ literal: "The specified fingerprint in the master configuration file", from: "minion" }],
    titles: ["the master's key does not match the minion's master_finger"],
    why: "Despite the message, the setting is in the minion's configuration. The fingerprints also differ when the two sides use different values of hash_type.",
    check: [
      { master: "salt-key -F master", note: "the true fingerprint of master.pub" },
      { host: "salt-call --local config.get master_finger", note: "what the minion expects" },
    ],
    fix: [
      {
        note: "once you know that it reaches the right master, set master_finger to that fingerprint and start the minion, which has exited",
      },
    ],
    samples: [
      "The specified fingerprint in the master configuration file:\n0a:1b:2c\nDoes not match the authenticating master's key:\n3d:4e:5f",
    ],
    nearMiss: "master_finger: 0a:1b:2c",
  },
  {
    name: "master-signature",
    explains: ["master-key-changed", "master-unreachable"],
    fault: "link",
    summary: "The minion and the master disagree about the signature on the master's key.",
    patterns: [
      {
        literal: "but signature verification failed!",
        regex: /public-key from master (?<master>\w[\w.:-]{0,252}) but/,
        from: "minion",
      },
      { literal: "The master did not send its public-key signature", from: "minion" },
      { literal: "sent its public-key signature, but signature verification is not enabled", from: "minion" },
      { literal: "Verification public key ", regex: /key .{1,200} does not exist/, from: "minion" },
      { literal: "The masters public could not be verified", from: "minion" },
    ],
    titles: [
      "the signature on the key of {master} does not verify",
      "the master's key cannot be verified by its signature",
    ],
    why: "The master's master_sign_pubkey and the minion's verify_master_pubkey_sign must be on together. The minion also needs that master's master_sign.pub.",
    suspects: [
      {
        name: "master-does-not-sign",
        title: "the minion demands a signature, and the master sends none",
        shownBy: [says(/did not send its public-key signature/)],
        check: { master: "salt-run config.get master_sign_pubkey", note: "whether the master signs" },
        fix: [
          {
            note: "set master_sign_pubkey: True on the master and restart it, or take verify_master_pubkey_sign off the minion",
          },
        ],
      },
      {
        name: "minion-does-not-verify",
        title: "the master signs its key, and the minion is not set to verify it",
        shownBy: [says(/verification is not enabled/)],
        fix: [
          {
            note: "set verify_master_pubkey_sign: True on the minion, and copy the master's master_sign.pub into its pki folder",
          },
        ],
      },
      {
        name: "signing-key-wrong",
        title: "the minion does not have this master's master_sign.pub",
        why: "Each master makes a signing key of its own unless it is given one. All masters of a minion must share master_sign.pem and master_sign.pub.",
        shownBy: [says(/verification failed|does not exist|could not be verified/)],
        check: {
          master: "sha256sum /etc/salt/pki/master/master_sign.pub",
          note: "compare it with the file in the minion's pki folder",
        },
        fix: [
          {
            note: "give every master the same signing pair, and copy its master_sign.pub into the minion's pki folder",
          },
        ],
      },
    ],
    check: [
      { master: "salt-run config.get master_sign_pubkey", note: "whether the master signs" },
      { host: "salt-call --local config.get verify_master_pubkey_sign", note: "whether the minion verifies" },
    ],
    fix: [restartMinion("it signs in afresh")],
    samples: [
      "Received signed public-key from master salt.example.com but signature verification failed!",
      "The master did not send its public-key signature, but signature verification is enabled on the minion.",
      "The masters sent its public-key signature, but signature verification is not enabled on the minion.",
      "Verification public key /etc/salt/pki/minion/master_sign.pub does not exist. You need to copy it from the master to the minions pki directory",
      "The masters public could not be verified. Is the verification pubkey master_sign.pub up to date?",
    ],
    nearMiss: "Received signed and verified master pubkey from master salt.example.com",
  },
  {
    name: "master-key-changed",
    explains: ["master-unreachable", "publish-signature", "session-key-stale"],
    fault: "master",
    summary: "The master's key is not the one that the minion saved when it first connected.",
    patterns: [
      { literal: "The master key has changed", from: "minion" },
      { literal: "The Salt Master server's public key did not authenticate", from: "minion" },
      { literal: "Token failed to decrypt", from: "master" },
      { literal: "Invalid master key", from: "minion" },
      { literal: "The payload signature did not validate", from: "minion" },
      { literal: "sign_in to master: Invalid signature", from: "minion" },
      { literal: "The master failed to decrypt the random minion token", from: "minion" },
    ],
    facts: [/found at:\s{1,20}(?<savedKey>(?:\/|[A-Za-z]:\\)[^\n]{1,200}master\.pub)/],
    titles: ["the master's key is not the one that the minion saved as minion_master.pub"],
    why: "The master was rebuilt or restored without its keys, or its name now leads to another master. An impostor would look the same.",
    suspects: [
      {
        name: "masters-differ",
        title: "its masters do not share one key",
        isRare: true,
        why: "A minion saves one master key. Several masters need the same master.pem and master.pub, or must sign their keys.",
        favouredBy: [SEVERAL_MASTERS],
        check: { master: "salt-key -F master", note: "on each master; the fingerprints must be the same" },
        fix: [{ note: "copy master.pem and master.pub from the first master to the others, and restart those" }],
      },
      MINION_NEWER,
      {
        name: "same-key-refused",
        title: "the master's key reads differently at each sign-in, or to this release",
        isRare: true,
        why: "A key that was saved afresh is refused again. So the name leads to several masters, master.pub does not belong to master.pem, or the two copies differ only in their line endings, which some releases compare.",
        favouredBy: [allOf(REMOVED_SAVED_KEY, not(SEVERAL_MASTERS), not(MINION_IS_NEWER))],
        check: {
          master: "openssl rsa -pubout -in /etc/salt/pki/master/master.pem",
          note: "it must equal master.pub and the minion's minion_master.pub, to the last newline",
        },
        fix: [{ note: "make those three agree, and bring the master and the minion to the same release" }],
      },
    ],
    check: [
      { master: "salt-key -F master", note: "the fingerprint of master.pub now" },
      fingerprintOnMinion("key.finger_master", "the one that it trusts"),
    ],
    fix: unless(
      SAVED_KEY_IS_FRESH,
      {
        note: "if you still have the old master.pem and master.pub, put them back and restart the master: that mends every minion at once",
      },
      { minion: "rm {savedKey}", windows: "Remove-Item {savedKey}", only: fact("savedKey"), note: NOTE_ON_REMOVING },
      {
        minion: "rm /etc/salt/pki/minion/minion_master.pub",
        windows: "Remove-Item /etc/salt/pki/minion/minion_master.pub",
        only: not(fact("savedKey")),
        note: NOTE_ON_REMOVING,
      },
      restartMinion("it saves the new key; a rebuilt master must then accept the minion's"),
    ),
    samples: [
      "The master key has changed, the salt master could have been subverted, verify salt master's public key",
      "The Salt Master server's public key did not authenticate!",
      "Token failed to decrypt: ValueError('Decryption failed')",
      "Unable to sign_in to master: Invalid master key",
      "The payload signature did not validate.",
      "Unable to sign_in to master: Invalid signature",
      "The master failed to decrypt the random minion token",
    ],
    nearMiss: "Rotating master AES key",
  },
];
