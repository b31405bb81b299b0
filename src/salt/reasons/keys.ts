import type { Reason } from "./reason.js";

export const KEY_REASONS: Reason[] = [
  {
    name: "key-pending",
    fault: "master",
    summary: "The minion's key waits to be accepted on the master.",
    patterns: [
      { literal: "The Salt Master has cached the public key for this node", from: "minion" },
      { literal: "has the minion key been accepted?", from: "minion" },
    ],
    titles: ["its key has not been accepted on the master"],
    why: "A minion gets no jobs until its key is accepted. The daemon keeps trying, and connects by itself soon afterwards.",
    check: [
      { master: "salt-key -f {minion}", note: "the fingerprint that the master holds" },
      { host: "salt-call --local key.finger", note: "the minion's own fingerprint" },
    ],
    fix: [{ master: "salt-key -a {minion}", note: "once the two fingerprints agree" }],
    samples: [
      "The Salt Master has cached the public key for this node, this salt minion will wait for 10 seconds before attempting to re-authenticate",
      "Minion failed to authenticate with the master, has the minion key been accepted?",
    ],
    nearMiss: "Authentication accepted from web1",
  },
  {
    name: "key-denied",
    fault: "minion",
    summary: "A host signed in under an id for which the master holds another key.",
    patterns: [
      {
        literal: "failed, the public key",
        regex:
          /Authentication attempt from (?<minion>\S{1,255}) failed, the public keys? (?:in pending )?did not match/,
        from: "master",
      },
    ],
    titles: ["its key was denied, as the master holds another key for this id"],
    why: "The host was rebuilt and has a new key, or two hosts use one id. If there are two, the one with the accepted key still works.",
    check: [
      { master: "salt-key -f {minion}", note: "the key that was there first, and the denied one" },
      { host: "salt-call --local key.finger", note: "which of them is its own" },
    ],
    fix: [
      { note: "if two hosts share the id, give the newer one its own in /etc/salt/minion_id, and restart its minion" },
      { master: "salt-key -d {minion}", note: "for a rebuilt host, once you know that nothing uses the old key" },
      { note: "then restart the minion, which exits when it is denied, and accept its new key with salt-key -a" },
    ],
    samples: [
      "Authentication attempt from web1 failed, the public keys did not match. This may be an attempt to compromise the Salt cluster.",
      "Authentication attempt from web1 failed, the public key in pending did not match. This may be an attempt to compromise the Salt cluster.",
    ],
    nearMiss: "Authentication request from web1",
  },
  {
    name: "key-rejected",
    fault: "master",
    summary: "The master turned the minion's key away, as rejected or as denied.",
    patterns: [{ literal: "The Salt Master has rejected this minion", from: "minion" }],
    titles: ["the master refuses its key: it was rejected, or another key holds this id"],
    why: 'The minion says "rejected" both when somebody rejected its key and when the master has another key for its id. It then exits, unless rejected_retry is set.',
    check: [
      { master: "salt-key -f {minion}", note: "whether it is listed as rejected or as denied" },
      { host: "salt-call --local key.finger", note: "the minion's own fingerprint" },
    ],
    fix: [
      {
        master: "salt-key -d {minion}",
        note: "once you know that it was not rejected on purpose, and that no other host uses this id",
      },
      { host: "systemctl restart salt-minion", note: "it offers its key again" },
      { master: "salt-key -a {minion}", note: "once the fingerprints agree" },
    ],
    samples: [
      "The Salt Master has rejected this minion's public key!\nTo repair this issue, delete the public key for this minion on the Salt Master and restart this minion.",
    ],
    nearMiss: "Key for minion web1 rejected.",
  },
  {
    name: "master-finger",
    explains: ["master-key-changed"],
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
    explains: ["master-key-changed"],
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
    ],
    titles: [
      "the signature on the key of {master} does not verify",
      "only one of the minion and the master is set up for a signed master key",
    ],
    why: "The master's master_sign_pubkey and the minion's verify_master_pubkey_sign must be on together. The minion also needs that master's master_sign.pub.",
    check: [
      { master: "salt-run config.get master_sign_pubkey", note: "whether the master signs" },
      { host: "salt-call --local config.get verify_master_pubkey_sign", note: "whether the minion verifies" },
    ],
    fix: [
      {
        note: "make the two settings agree, copy master_sign.pub from the master's pki folder to the minion's, and restart the minion",
      },
    ],
    samples: [
      "Received signed public-key from master salt.example.com but signature verification failed!",
      "The master did not send its public-key signature, but signature verification is enabled on the minion.",
      "The masters sent its public-key signature, but signature verification is not enabled on the minion.",
    ],
    nearMiss: "Received signed and verified master pubkey from master salt.example.com",
  },
  {
    name: "master-key-changed",
    fault: "master",
    summary: "The master's key is not the one that the minion saved when it first connected.",
    patterns: [
      { literal: "The master key has changed", from: "minion" },
      { literal: "The Salt Master server's public key did not authenticate", from: "minion" },
      { literal: "Token failed to decrypt", from: "master" },
      { literal: "Invalid master key", from: "minion" },
    ],
    titles: ["the master's key is not the one that the minion saved as minion_master.pub"],
    why: "The master was rebuilt or restored without its keys, or its name now leads to another master. An impostor would look the same.",
    check: [
      { master: "salt-key -F master", note: "the fingerprint of master.pub now" },
      { host: "salt-call --local key.finger_master", note: "the one that it trusts" },
    ],
    fix: [
      {
        note: "if you still have the old master.pem and master.pub, put them back and restart the master: that mends every minion at once",
      },
      {
        host: "rm /etc/salt/pki/minion/minion_master.pub",
        note: "only if those are lost, and once you know that the new master is yours",
      },
      { host: "systemctl restart salt-minion", note: "it saves the new key" },
    ],
    samples: [
      "The master key has changed, the salt master could have been subverted, verify salt master's public key",
      "The Salt Master server's public key did not authenticate!",
      "Token failed to decrypt: ValueError('Decryption failed')",
      "Unable to sign_in to master: Invalid master key",
    ],
    nearMiss: "Rotating master AES key",
  },
  {
    name: "minion-unverified",
    fault: "minion",
    summary: "A request named a minion whose accepted key does not fit it, or is gone.",
    patterns: [
      { literal: "Minion token did not validate: ", regex: /did not validate: (?<minion>\S{1,255})/, from: "master" },
      {
        literal: "Salt minion claiming to be ",
        regex: /claiming to be (?<minion>\S{1,255}) (?:has )?attempted/,
        from: "master",
      },
    ],
    titles: ["the master could not verify a request against the key accepted for this id"],
    why: "The key was replaced or deleted while the minion ran, or a clone uses its id. The master drops such requests.",
    check: [
      { master: "salt-key -f {minion}", note: "the key that the master holds" },
      { host: "salt-call --local key.finger", note: "the minion's own fingerprint" },
    ],
    fix: [
      {
        note: "restart that minion, so that it signs in afresh; if the fingerprints differ, look for a second host with this id",
      },
    ],
    samples: [
      "Minion token did not validate: web1",
      "Salt minion claiming to be web1 has attempted to communicate with the master and could not be verified",
    ],
    nearMiss: "Authentication request from web1",
  },
];
