import { blamesRelease } from "../known-faults/release-change.js";
import { isChosenByGrains, nearestModule } from "../names/call.js";
import { CLEAR_OUT, firstWith, firstWithout, leftInClearOut, OLDEST } from "../names/history.js";
import { libraryOf } from "../names/libraries.js";
import { type Name, tableOf } from "../names/table.js";
import { allOf, alsoLogged, anyOf, type Clue, fact, not, releaseBefore, says, shows, tried, when } from "./clues.js";
import { hasLeftSalt, inOtherRelease, isRenderedOnMaster, leftSalt } from "./other-release.js";
import type { Suspect } from "./reason.js";
import type { Scene } from "./scene.js";
import { restartMinion, type Step, SYNC_MODULES } from "./steps.js";
import {
  callIn,
  inTables,
  listFunctions,
  OWN_FOLDER,
  ownFile,
  refused,
  type Use,
  wrongFunction,
} from "./wrong-function.js";

/** What `__virtual__` gave as its reason. */
const REFUSAL = /__virtual__ returned False: (?<refusal>[^\n]{1,200}?)\.?(?= {2}|\\n|\n|$)/;

/** Salt logs a refusal at trace level only. */
const whyNotLoaded = (use: Use): Step => ({
  host: use === "runner" ? "salt-run -l trace -d {module}" : "salt-call -l trace sys.doc {module}",
  note: 'the line "Error loading" for this module says what it lacks; the rest may hold secrets',
});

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
  const withLibrary = inTables(use, ({ moduleName }) => ({ library: libraryOf(moduleName) }));
  const lacksKnownLibrary = allOf(withLibrary, fact("library"));
  const sameRun: Step =
    use === "state"
      ? { note: "a state that installs it in the same run needs reload_modules: True" }
      : {
          note: "Jinja runs before any state, so install it in an earlier run, and guard the call with {% if '{function}' in salt %}",
          only: says(/Jinja variable /),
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
      title: ["Salt's Python lacks the library {library}", "Salt's Python lacks a library that it needs"],
      fault: "host",
      why: "Since 3006 Salt's packages bring their own Python, which does not see what apt, dnf or the system's pip installed.",
      isRare: true,
      shownBy: [allOf(refusedFor(LACKS_LIBRARY), withLibrary)],
      favouredBy: [allOf(refused, lacksKnownLibrary)],
      check: { host: "salt-pip list", note: "what Salt's own Python has" },
      fix: [
        { host: "salt-pip install {library}", note: "the library that it needs; then restart the daemon" },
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
      shownBy: [allOf(refusedFor(LACKS_SOMETHING), not(lacksKnownLibrary))],
      favouredBy: [allOf(refused, not(byGrains), not(lacksKnownLibrary))],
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
  const sync: Step[] =
    use === "runner"
      ? [{ master: "salt-run saltutil.sync_runners", note: "copies your own runners into place" }]
      : [
          { ...SYNC_MODULES, only: not(isRenderedOnMaster) },
          {
            master: "salt-run saltutil.sync_modules",
            only: isRenderedOnMaster,
            note: "this file is rendered there, so the master needs the module",
          },
        ];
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
      fix: [...sync, { note: "if it comes from an extension, install that with salt-pip and restart the daemon" }],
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
      favouredBy: [allOf(isBasic, not(isOld), not(blamesRelease))],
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
