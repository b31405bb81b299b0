import { CLEAR_OUT, firstWith, firstWithout, leftInClearOut } from "../names/history.js";
import { mayHave, type Name } from "../names/table.js";
import {
  allOf,
  anyOf,
  asker,
  type Clue,
  not,
  ofRelease,
  releaseBefore,
  releaseFrom,
  releaseIsSure,
  when,
} from "./clues.js";
import type { Suspect } from "./reason.js";
import { inPillar, inReactor } from "./rendering.js";
import type { Scene } from "./scene.js";
import { minionRelease } from "./steps.js";
import { inTables, OWN_FOLDER, refused, type Use } from "./wrong-function.js";

/** Pillar and reactor files are rendered by the master, whatever the minion runs and has synced. */
export const isRenderedOnMaster = anyOf(inPillar, inReactor);
const isOwnRelease = allOf(releaseIsSure, not(isRenderedOnMaster));

const knows = (name: string): Clue => when(({ facts }) => facts[name]);

/** That a function or an argument is only in other releases than this host's. `nameIn` finds it in the tables. */
export function inOtherRelease(nameIn: (scene: Scene) => Name | undefined, what: string): Suspect[] {
  const dated =
    (date: (name: Name, release: string | undefined) => string | undefined): Clue =>
    (scene) => {
      const [name, { release }] = [nameIn(scene), scene.situation];
      const other = name && (!release || !mayHave(release, name)) && date(name, release);
      if (!other) return undefined;
      return [{ note: "", facts: { other } }, ...(release ? (ofRelease(() => true)(scene) ?? []) : [])];
    };
  const [came, went] = [dated(firstWith), dated(firstWithout)];
  const isProof = allOf(knows("release"), isOwnRelease);
  return [
    {
      name: "newer-than-release",
      title: [
        "it is newer than Salt {release}: {other} has it",
        "older releases lack it: {other} has it",
        "it is newer than this release",
      ],
      why: "The manual on the web describes the newest release.",
      isRare: true,
      shownBy: [allOf(came, isProof)],
      favouredBy: [came],
      check: minionRelease("its release"),
      fix: [{ note: `upgrade to {other} or later, the master first, or do without this ${what}` }],
    },
    {
      name: "removed-from-release",
      title: ["it is gone from Salt {other} and later", "it was removed from Salt"],
      why: "Salt removes what it has deprecated, and older releases warn of that in the log.",
      isRare: true,
      shownBy: [allOf(went, not(came), isProof)],
      favouredBy: [allOf(went, not(came))],
      check: minionRelease("its release"),
      fix: [{ note: `the release notes up to {other} say what takes the place of this ${what}` }],
    },
  ];
}

export const hasLeftSalt = (use: Use): Clue =>
  allOf(
    not(refused),
    inTables(
      use,
      ({ kind, moduleName, module }) => leftInClearOut(kind, moduleName) && { extension: module?.extension },
    ),
  );

export function leftSalt(use: Use): Suspect {
  const hasLeft = hasLeftSalt(use);
  return {
    name: "left-salt",
    title: [`{module} left Salt in ${CLEAR_OUT}`, `its module left Salt in ${CLEAR_OUT}`],
    fault: "host",
    why: "Salt 3008 dropped hundreds of modules. Some became extensions, which are installed separately.",
    isRare: true,
    shownBy: [allOf(hasLeft, releaseFrom(CLEAR_OUT), isOwnRelease)],
    // An older release would have found the file, and told why it did not load.
    favouredBy: [hasLeft, allOf(hasLeft, anyOf(releaseFrom(CLEAR_OUT), asker(/\b3008(?:\.\d+)?\b/, "3008 is named")))],
    ruledOutBy: [releaseBefore(CLEAR_OUT)],
    check: [
      {
        salt: "test.version",
        gives: "release",
        note: "whether it runs 3008 or later",
        only: when(() => use !== "runner"),
      },
      { host: "salt-pip list", note: "the extensions that it has" },
    ],
    fix: [
      {
        host: "salt-pip install {extension}",
        note: "the extension that has it; then restart the daemon",
        only: knows("extension"),
      },
      {
        note: `saltscope knows of no extension for it: look for one, or copy the module from 3007 into ${OWN_FOLDER[use]} and sync it`,
        only: not(knows("extension")),
      },
    ],
  };
}
