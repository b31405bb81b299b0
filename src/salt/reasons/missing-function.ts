import { isChosenByGrains, nearestModule } from "../names/call.js";
import { CLEAR_OUT, firstWith, firstWithout, leftInClearOut, OLDEST } from "../names/history.js";
import { mayHave, type Name, tableOf } from "../names/table.js";
import {
  allOf,
  alsoLogged,
  anyOf,
  asker,
  type Clue,
  fact,
  not,
  ofRelease,
  releaseBefore,
  releaseFrom,
  releaseIsSure,
  says,
  shows,
  tried,
  when,
} from "./clues.js";
import type { Suspect } from "./reason.js";
import type { Scene } from "./scene.js";
import { minionRelease, restartMinion, type Step, SYNC_MODULES } from "./steps.js";
import { callIn, inTables, listFunctions, ownFile, refused, type Use, wrongFunction } from "./wrong-function.js";

/** What `__virtual__` gave as its reason. */
const REFUSAL = /__virtual__ returned False: (?<refusal>[^\n]{1,200}?)\.?(?= {2}|\\n|\n|$)/;

const OWN_FOLDER: Record<Use, string> = {
  state: "_states",
  execution: "_modules",
  indirect: "_modules",
  runner: "_runners",
};

/** Pillar is rendered by the master, whatever the minion runs. */
const isOwnRelease = allOf(
  releaseIsSure,
  when(({ error }) => error?.cause !== "pillar-error"),
);

const knows = (name: string): Clue => when(({ facts }) => facts[name]);

/** Salt logs a refusal at trace level only. */
const whyNotLoaded = (use: Use): Step => ({
  host: use === "runner" ? "salt-run -l trace -d {module}" : "salt-call -l trace sys.doc {module}",
  note: 'the line "Error loading" for this module says what it lacks; the rest may hold secrets',
});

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

const hasLeftSalt = (use: Use): Clue =>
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

const LACKS_PROGRAM =
  /\b(?:binar(?:y|ies)|executable|command|utility|tool)s?\b.{0,60}\b(?:not|missing|unavailable)\b|\bnot (?:found )?in (?:the )?\$?path\b|\b(?:no|not find|missing|requires?)\b.{0,60}\b(?:binary|executable)\b/i;
const LACKS_LIBRARY = /\bimport|\blibrar(?:y|ies)\b|\bpython\b|\bno module named\b/i;
const LACKS_SOMETHING = /\b(?:not (?:be )?(?:found|installed)|unavailable|missing|requires?)\b/i;
const OTHER_SYSTEM = /\b(?:only|not)\b.{0,50}\b(?:windows|linux|mac ?os|darwin|\w+bsd|solaris|sunos|smartos|proxy)\b/i;

/** The causes for which a module that is there does not load. */
function notLoaded(use: Use): Suspect[] {
  const isGone = allOf(hasLeftSalt(use), not(releaseBefore(CLEAR_OUT)));
  const byGrains = inTables(use, ({ kind, moduleName }) => kind !== "runner" && isChosenByGrains(moduleName));
  const refusedFor = (pattern: RegExp): Clue => allOf(not(byGrains), says(REFUSAL), fact("refusal", pattern));
  const withPrograms = inTables(use, ({ moduleName, module }) => {
    const programs = (tableOf("execution").get(moduleName) ?? module)?.programs ?? [];
    return { program: programs.length === 1 ? programs[0] : undefined };
  });
  const sameRun: Step = {
    note: "a state that installs it in the same run needs reload_modules: True",
    only: when(() => use === "state"),
  };
  return [
    {
      name: "unknown-system",
      title: "Salt has no provider for this system, as its grains describe it",
      fault: "host",
      why: "Salt picks the provider by grains such as os and os_family. It does not know every distribution, a custom grain can override them, and 3008 dropped the providers for several systems.",
      isRare: true,
      favouredBy: [
        allOf(
          byGrains,
          anyOf(
            refused,
            inTables(use, ({ known, module }) => module && known?.isPartial === false && !firstWithout(module)),
          ),
        ),
      ],
      check: { salt: "grains.item os os_family osrelease kernel init", note: "what Salt takes the system for" },
      fix: [
        {
          note: "set os_family in the minion's grains to the family that the system belongs to, or remove a wrong override; then restart the minion",
        },
        { note: "or upgrade to a release of Salt that knows this distribution" },
        { note: "where no init runs, as in most containers, leave services out", only: fact("module", /^service$/) },
      ],
    },
    {
      name: "other-provider",
      title: "this system's provider of the module has no such function",
      why: "Each kind of system has its own provider of this module, and they do not all have the same functions.",
      isRare: true,
      favouredBy: [
        allOf(
          not(refused),
          not(isGone),
          inTables(use, ({ known }) => known?.isPartial, "only some providers have it"),
        ),
      ],
      check: listFunctions(use),
      fix: [{ note: "use one that is listed, or call this one only on the systems that have it" }],
    },
    {
      name: "program-missing",
      title: [
        "the program {program} is not on the daemon's PATH",
        "a program that it needs is not on the daemon's PATH",
      ],
      fault: "host",
      why: "A module loads only if it finds its program. A daemon's PATH is often shorter than a shell's.",
      isRare: true,
      shownBy: [allOf(withPrograms, anyOf(refusedFor(LACKS_PROGRAM), refusedFor(/\b{program}\b.{0,20} not found/)))],
      check: { salt: "cmd.which {program}", note: "whether the minion finds it", only: when(() => use !== "runner") },
      fix: [{ note: "install the program, then run saltutil.refresh_modules or restart the daemon" }, sameRun],
    },
    {
      name: "library-missing",
      title: "Salt's Python lacks a library that it needs",
      fault: "host",
      why: "Since 3006 Salt's packages bring their own Python, which does not see what apt, dnf or the system's pip installed.",
      isRare: true,
      shownBy: [refusedFor(LACKS_LIBRARY)],
      check: { host: "salt-pip list", note: "what Salt's own Python has" },
      fix: [
        { host: "salt-pip install PACKAGE", note: "the library that the message names; then restart the daemon" },
        sameRun,
      ],
    },
    {
      name: "other-system",
      title: "the module is for another kind of system",
      why: "The module's own reason says where it works.",
      isRare: true,
      shownBy: [refusedFor(OTHER_SYSTEM)],
      check: { salt: "grains.item kernel os", note: "what the system is" },
      fix: [{ note: "target only the systems that have it, or put it under a test of the grain kernel" }],
    },
    {
      name: "not-loaded",
      title: ["{module} lacks something that it needs in order to load", "its module did not load"],
      fault: "host",
      why: "A module loads only where it finds what it needs. A state module needs the execution module behind it.",
      shownBy: [refusedFor(LACKS_SOMETHING)],
      favouredBy: [allOf(refused, not(byGrains))],
      ruledOutBy: [inTables(use, ({ module }) => module?.mayNotLoad === false)],
      check: whyNotLoaded(use),
      fix: [
        {
          note: "install what it lacks, a library with salt-pip; then run saltutil.refresh_modules or restart the daemon",
        },
        sameRun,
      ],
    },
  ];
}

function notSynced(use: Use): Suspect[] {
  const isForeign = inTables(
    use,
    (call) => (use === "indirect" || call.member !== undefined) && !call.module && !nearestModule(call),
    "no release of Salt from 3005 on has a module {module}",
  );
  const isOwn = allOf(not(refused), anyOf(ownFile, isForeign));
  const wasSynced = tried(/\bsync_(?:all|modules|states|runners)\b/, "it was synced");
  const sync: Step =
    use === "runner"
      ? { master: "salt-run saltutil.sync_runners", note: "copies your own runners into place" }
      : SYNC_MODULES;
  return [
    {
      name: "not-synced",
      title: "it is a custom module that is not synced",
      fault: "host",
      why: `A module in ${OWN_FOLDER[use]} is used only after a sync. A highstate syncs first, but other calls do not.`,
      favouredBy: [isOwn],
      ruledOutBy: [
        refused,
        wasSynced,
        allOf(
          not(ownFile),
          inTables(use, ({ module }) => module !== undefined),
        ),
        inTables(use, ({ member }) => use !== "indirect" && member === undefined),
      ],
      check: {
        master: "salt-run fileserver.file_list",
        note: `whether it is served from ${OWN_FOLDER[use]}, at the top of a file root`,
      },
      fix: [sync, { note: "if it comes from an extension, install that with salt-pip and restart the daemon" }],
    },
    {
      name: "own-module-fails",
      title: "your own module is not served from the right folder, or fails when it is imported",
      why: `A sync copies only what lies in ${OWN_FOLDER[use]} at the top of a file root, and a module that raises an error is left out.`,
      isRare: true,
      favouredBy: [
        allOf(isOwn, wasSynced),
        allOf(isOwn, alsoLogged("custom-module-broken", "a module failed to load")),
      ],
      check: whyNotLoaded(use),
      fix: [
        { note: `mend the error that it logs; if it logs none, move the file to ${OWN_FOLDER[use]} and sync again` },
      ],
    },
  ];
}

/** A function that every release has, in a module that needs nothing. */
function alwaysThere(use: Use): Suspect[] {
  const isBasic = allOf(
    not(refused),
    inTables(use, ({ known, module }) => known && !module?.mayNotLoad && !firstWith(known) && !firstWithout(known)),
  );
  const isOld = releaseBefore(OLDEST);
  return [
    {
      name: "disabled",
      title: "the configuration turns modules off",
      fault: "host",
      isRare: true,
      favouredBy: [allOf(not(refused), shows("config", /^(?:disable|whitelist)_modules:/, "this limits the modules"))],
      check: { salt: "config.get disable_modules", note: "and likewise whitelist_modules" },
      fix: [{ note: "allow {module} there, and restart the daemon" }],
    },
    {
      name: "old-release",
      title: ["Salt {release} is too old to have it", "the release is too old to have it"],
      fault: "host",
      why: "Salt 3005 has it. saltscope does not know the names of older releases.",
      isRare: true,
      favouredBy: [allOf(isBasic, isOld)],
      check: listFunctions(use),
      fix: [{ note: "upgrade Salt, the master first" }],
    },
    {
      name: "salt-changed",
      title: "Salt's own files changed under the running daemon, or a custom module hides this one",
      fault: "host",
      why: "Every release from 3005 on has this function, and its module needs nothing to load.",
      isRare: true,
      favouredBy: [allOf(isBasic, not(isOld))],
      check: {
        host: "salt-call --local sys.doc {function}",
        note: "whether a fresh process has it",
        only: when(() => use !== "runner"),
      },
      fix: [
        { ...restartMinion("loads the files that are there now"), only: when(() => use !== "runner") },
        {
          note: `if a fresh process lacks it too, look for {module}.py in ${OWN_FOLDER[use]}, and else reinstall Salt`,
        },
      ],
    },
  ];
}

/** Why Salt has no function by a name. The facts `function` and `module` give it. */
export const missingFunction = (use: Use): Suspect[] => [
  ...wrongFunction(use),
  leftSalt(use),
  ...inOtherRelease((scene) => knownIn(use, scene), "function"),
  ...notLoaded(use),
  ...notSynced(use),
  ...alwaysThere(use),
];

/** The function as the tables have it, unless its module's refusal or departure says more. */
function knownIn(use: Use, scene: Scene): Name | undefined {
  const { kind, moduleName, known } = callIn(use, scene);
  return refused(scene) || leftInClearOut(kind, moduleName) ? undefined : known;
}
