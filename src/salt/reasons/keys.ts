import { allOf, anyOf, asker, fact, not, says, tried } from "./clues.js";
import { keyListedAs, unless } from "./daemon-clues.js";
import { MINION_NEWER } from "./link-suspects.js";
import type { Reason, Suspect } from "./reason.js";
import { fingerprintOnMinion, restartMinion, type Step } from "./steps.js";

const OWN_FINGERPRINT: Step = fingerprintOnMinion("key.finger", "the minion's own fingerprint");

const REPLACE_KEY: Step[] = [
  {
    master: "salt-key -d {minion}",
    note: "once you know that it was not rejected on purpose, and that no other host uses this id",
  },
  restartMinion("it exits when it is refused, and offers its key again when it starts"),
  { master: "salt-key -a {minion}", note: "once the fingerprints agree" },
];

/** The rule that found the refusal saw the minion answer jobs after it. */
const STILL_ANSWERS = fact("stillAnswers");

const IS_CLONE = asker(
  /\bclon(?:e|ed|es|ing)\b|golden image|from (?:an? |the same )(?:VM )?(?:template|image|AMI)\b|same (?:host ?name|minion.id)/i,
  "the host is a copy of another",
);

const SHARED_ID: Suspect = {
  name: "shared-id",
  title: "two hosts use this id",
  why: "A minion keeps its id in /etc/salt/minion_id, so a copy of a host goes on using the id of the original.",
  isRare: true,
  shownBy: [STILL_ANSWERS],
  favouredBy: [IS_CLONE],
  check: { minion: "salt-call --local grains.get id", note: "the id that this host really uses" },
  fix: [
    { note: "on the copy, write an id of its own into /etc/salt/minion_id, and remove minion.pem and minion.pub" },
    restartMinion("it signs in under the new id; then accept that"),
  ],
};

const SAYS_ACCEPTED = anyOf(
  asker(
    /\bkeys? (?:is|are|was|has been|shows? as) (?:already )?accepted|(?<!not |n't |never )\b(?:I|we|have|already) accepted (?:the|its|this) (?:minion(?:'s)? )?key/i,
    "the key is said to be accepted",
  ),
  allOf(fact("minion"), keyListedAs("Accepted")),
);

export const KEY_REASONS: Reason[] = [
  {
    name: "key-pending",
    explains: ["master-unreachable"],
    fault: "master",
    summary: "The minion's key waits to be accepted on the master.",
    patterns: [
      { literal: "The Salt Master has cached the public key for this node", from: "minion" },
      { literal: "has the minion key been accepted?", from: "minion" },
    ],
    titles: ["its key has not been accepted on the master"],
    why: "A minion gets no jobs until its key is accepted. The daemon keeps trying, and connects by itself soon afterwards.",
    suspects: [
      {
        name: "pending-on-one",
        title: "only another of its masters has accepted it",
        isRare: true,
        why: "Each master accepts keys for itself. This one leaves the minion out of its jobs, and reports no silence.",
        shownBy: [STILL_ANSWERS],
        fix: [
          {
            master: "salt-key -a {minion}",
            note: "the one that lists it as unaccepted, once the two fingerprints agree",
          },
        ],
      },
      {
        name: "accepted-elsewhere",
        title: "the key was accepted under another id, or on another master",
        isRare: true,
        why: "The master that this minion reaches holds its key as pending. Each master accepts keys for itself, and salt-call as another user, or with another -c, has a key of its own.",
        favouredBy: [allOf(SAYS_ACCEPTED, not(keyListedAs("Unaccepted")))],
        check: { minion: "salt-call --local grains.item id master", note: "the id and the master that it really uses" },
        fix: [],
      },
    ],
    check: [{ master: "salt-key -f {minion}", note: "the fingerprint that the master holds" }, OWN_FINGERPRINT],
    fix: [{ master: "salt-key -a {minion}", note: "once the two fingerprints agree" }],
    samples: [
      "The Salt Master has cached the public key for this node, this salt minion will wait for 10 seconds before attempting to re-authenticate",
      "Minion failed to authenticate with the master, has the minion key been accepted?",
    ],
    nearMiss: "Authentication accepted from web1",
  },
  {
    name: "key-denied",
    explains: ["key-rejected", "minion-unverified", "key-pending"],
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
    suspects: [SHARED_ID],
    check: [
      { master: "salt-key -f {minion}", note: "the key that was there first, and the denied one" },
      OWN_FINGERPRINT,
    ],
    fix: unless(
      IS_CLONE,
      { note: "if two hosts share the id, give the newer one its own in /etc/salt/minion_id, and restart its minion" },
      { master: "salt-key -d {minion}", note: "for a rebuilt host, once you know that nothing uses the old key" },
      ...REPLACE_KEY.slice(1),
    ),
    samples: [
      "Authentication attempt from web1 failed, the public keys did not match. This may be an attempt to compromise the Salt cluster.",
      "Authentication attempt from web1 failed, the public key in pending did not match. This may be an attempt to compromise the Salt cluster.",
    ],
    nearMiss: "Authentication request from web1",
  },
  {
    name: "key-rejected",
    explains: ["master-unreachable"],
    fault: "master",
    summary: "The master turned the minion's key away, as rejected or as denied.",
    patterns: [{ literal: "The Salt Master has rejected this minion", from: "minion" }],
    titles: ["the master refuses its key"],
    why: 'The minion says "rejected" both when somebody rejected its key and when the master has another key for its id. It then exits, unless rejected_retry is set.',
    suspects: [
      {
        name: "old-key-kept",
        title: "the master holds another key for this id",
        why: 'A host that is rebuilt or reinstalled makes a new key. The master denies it while it has the old one, and the minion calls that "rejected".',
        shownBy: [keyListedAs("Denied")],
        favouredBy: [
          asker(/\bre-?(?:install|buil[dt]|imag|creat|provision|deploy)/i, "the host was set up anew"),
          SAYS_ACCEPTED,
        ],
        ruledOutBy: [fact("refusal", /^re/, "the master's event says that it was rejected")],
        check: { master: "salt-key -f {minion}", note: "it lists the id twice, once as denied" },
        fix: REPLACE_KEY,
      },
      {
        name: "rejected-by-hand",
        title: "the key was rejected on the master",
        why: "salt-key -r or -R, or a match in autoreject_file, rejects a key until somebody deletes it.",
        shownBy: [fact("refusal", /^re/), keyListedAs("Rejected")],
        check: { master: "salt-key -l rejected", note: "the rejected keys" },
        fix: REPLACE_KEY,
      },
      {
        ...SHARED_ID,
        isRare: false,
        ruledOutBy: [fact("refusal", /^re/, "the master's event says that it was rejected")],
      },
    ],
    check: [{ master: "salt-key -f {minion}", note: "whether it is listed as rejected or as denied" }, OWN_FINGERPRINT],
    fix: [],
    samples: [
      "The Salt Master has rejected this minion's public key!\nTo repair this issue, delete the public key for this minion on the Salt Master and restart this minion.",
    ],
    nearMiss: "Key for minion web1 rejected.",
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
      { literal: "Unable to decrypt token: ", from: "master" },
    ],
    titles: ["the master could not verify a request against the key accepted for this id"],
    why: "Each request carries a token that is made with the minion's key. The master drops a request whose token does not fit.",
    suspects: [
      {
        name: "key-replaced",
        title: "its key was deleted or replaced while it ran",
        favouredBy: [
          tried(/salt-key .{0,10}-[dD]\b|\b(?:delet|remov|regenerat)\w+ .{0,20}keys?\b/, "a key was deleted"),
          says(/key could not be read/),
        ],
        fix: [restartMinion("it signs in afresh; then accept its key")],
      },
      { ...SHARED_ID, isRare: false },
      MINION_NEWER,
    ],
    check: [{ master: "salt-key -f {minion}", note: "the key that the master holds, if any" }, OWN_FINGERPRINT],
    fix: [],
    samples: [
      "Minion token did not validate: web1",
      "Salt minion claiming to be web1 has attempted to communicate with the master and could not be verified",
      "Unable to decrypt token: Invalid signature",
    ],
    nearMiss: "Authentication request from web1",
  },
];
