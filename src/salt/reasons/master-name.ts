import { allOf, anyOf, fact, not } from "./clues.js";
import { configured, PORT_IS_CLOSED, unless } from "./daemon-clues.js";
import { NOT_MASTERLESS, PORT_BLOCKED } from "./link-suspects.js";
import type { Reason } from "./reason.js";
import { resolveName, restartMinion } from "./steps.js";

const HAS_DEFAULT_NAME = fact("master", /^salt$/, "salt is the name that a minion uses when it is given none");
const SETS_OTHER_NAME = configured(
  /^\s*master: *['"]?(?!salt['"]?\s*$)(?<setName>\w[\w.:-]{0,252})/,
  "the configuration names {setName}",
);
const HAS_ADDRESS = fact("master", /^[\d.]+$/, "an address needs no lookup");
const ACTS_ALONE = anyOf(...(NOT_MASTERLESS.favouredBy ?? []));

export const MASTER_NAME_REASONS: Reason[] = [
  {
    name: "master-unresolved",
    explains: ["name-unresolved", "master-unreachable"],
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
      { literal: "No master could be resolved", from: "minion" },
    ],
    titles: ["it cannot resolve the master's name, {master}", "it cannot resolve the master's name"],
    why: "The name is that of its master setting, or salt if it has none. Some older releases say the same when the name resolves and the master's port is closed.",
    suspects: [
      { ...NOT_MASTERLESS, shownBy: [allOf(HAS_DEFAULT_NAME, ACTS_ALONE)] },
      {
        name: "setting-not-read",
        title: "it has not read the setting master: {setName}",
        isRare: true,
        why: "A minion reads its configuration only at its start, from /etc/salt/minion and the .conf files of minion.d. The key must start its line.",
        favouredBy: [allOf(HAS_DEFAULT_NAME, SETS_OTHER_NAME)],
        check: { minion: "salt-call --local config.get master", note: "the name that it reads now" },
        fix: [
          { note: "put the setting in /etc/salt/minion.d/master.conf, with no indent and a space after the colon" },
          restartMinion("it reads the setting"),
        ],
      },
      {
        name: "master-not-set",
        title: "it has been given no master but the default",
        isRare: true,
        shownBy: [allOf(HAS_DEFAULT_NAME, not(SETS_OTHER_NAME), not(ACTS_ALONE))],
        fix: [
          {
            note: "set master: to your master's name or address in /etc/salt/minion.d/master.conf; with no master at all, use salt-call --local",
          },
          restartMinion("it reads the setting"),
        ],
      },
      {
        ...PORT_BLOCKED,
        isRare: true,
        shownBy: [],
        favouredBy: [HAS_ADDRESS, PORT_IS_CLOSED],
        why: "Some releases try the master's port as part of the lookup, and report a closed port in the same words.",
      },
    ],
    check: [
      resolveName("{master}", "whether the name resolves there"),
      { minion: "salt-call --local config.get master", note: "the name that it is set to use" },
    ],
    fix: [
      ...unless(anyOf(HAS_ADDRESS, ACTS_ALONE, allOf(HAS_DEFAULT_NAME, SETS_OTHER_NAME)), {
        note: 'add the name to DNS or /etc/hosts; a minion that says "Retrying" then connects by itself',
      }),
      ...unless(HAS_DEFAULT_NAME, {
        note: "if the name is wrong, correct master: in the minion's configuration, and restart the minion",
      }),
    ],
    samples: [
      "Master hostname: 'salt' not found or not responsive. Retrying in 30 seconds",
      "Master address: 'salt.example.com' could not be resolved. Invalid or unresolveable address. Set 'master' value in minion config.",
      "DNS lookup or connection check of 'salt' failed.",
      "No master could be resolved",
    ],
    nearMiss: "Master hostname: salt.example.com",
  },
];
