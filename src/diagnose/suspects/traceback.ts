import type { ParsedError } from "../../salt/errors/parsed-error.js";
import { isSaltsFile } from "../../salt/errors/traceback.js";
import { TRACKER } from "../../salt/known-faults/known-fault.js";
import { blamesRelease } from "../../salt/known-faults/release-change.js";
import { noKnownFault } from "../../salt/known-faults/suspects.js";
import { allOf, frames, when } from "../../salt/reasons/clues.js";
import type { Suspect } from "../../salt/reasons/reason.js";
import type { Step } from "../../salt/reasons/steps.js";
import type { Advice } from "../advice.js";

/** Python raises these for a mistake in code, or for data of a shape that the code does not expect. */
const SLIP = /^(?:Type|Key|Index|Attribute|Name|UnboundLocal|Value|Unicode\w+|Recursion)Error\b/;
const LIBRARY = /(?:site|dist)-packages[/\\](\w{1,60})/;
/** Templates, custom modules, extensions and libraries. Tornado is as good as a part of Salt. */
const OTHERS_CODE = /-packages[/\\](?!(?:salt|tornado)[/\\])|[/\\](?:extras-|extmods[/\\])|^<template>/;
/** This is how the loader says that a function did not load, which is seldom a bug. */
const NOT_LOADED = /^KeyError: u?'\w+\.\w+'/;
/** Python's words for a slip, as they read where Salt has caught it and dropped the traceback. */
const CAUGHT_SLIP =
  /\b(?:Type|Key|Index|Attribute|Name|UnboundLocal)Error\b[:(] ?[^\n]{1,80}|'\w{1,30}' object (?:has no attribute '\w{1,60}'|is not (?:iterable|subscriptable|callable))|\b(?:string|list) indices must be integers|\blist index out of range|\bunhashable type: '\w{1,20}'|\ba bytes-like object is required|\breferenced before assignment|\b(?:too many|not enough) values to unpack/;
const LOADERS_NAME = /name '__(?:salt|opts|grains|pillar|env|context|utils|states|low|proxy)__' is not defined/;

const RELEASES: Step = {
  host: "salt-call --local --versions-report",
  gives: "release",
  note: "the releases of Salt and its libraries",
};

export const OWN_CODE: Suspect = {
  name: "own-code",
  title: "line {raisedLine} of {raisedIn} raised it, and that code is not Salt's",
  fault: "states",
  why: "The traceback ends in the site's own code, so upgrading or restarting Salt will not help.",
  shownBy: [when(() => true)],
  fix: [
    { note: "mend that line, or the data that reaches it" },
    {
      note: "if that data is minions' answers: one that fails or is silent gives a string or False in place of its result",
      only: frames(/runners[/\\]/),
    },
    {
      salt: "saltutil.sync_all",
      only: when(({ facts }) => facts.raisedIn?.startsWith("_")),
      note: "then copies the mended module to the minion",
    },
  ],
};

const IN_SALT: Suspect[] = [
  {
    name: "value-malformed",
    title: [
      "an argument or setting has a type or shape that {raisedBy} does not expect",
      "an argument leads Salt down a path that is seldom taken",
    ],
    fault: "caller",
    check: [
      {
        salt: "state.show_sls {sls} saltenv={saltenv}",
        only: when(({ facts }) => facts.sls),
        note: "the arguments as Salt reads them",
      },
      {
        salt: "sys.doc {function}",
        only: when(({ facts, situation }) => facts.function && !facts.id && !situation.isOnMaster),
        note: "the arguments that it takes",
      },
    ],
    fix: [{ note: "look for an empty value, a string in place of a list or mapping, or a number that needs quotes" }],
  },
  {
    name: "salt-defect",
    title: ["this release of Salt has a defect in {raisedIn}", "this release of Salt has a defect"],
    fault: "salt",
    favouredBy: [when(({ facts }) => facts.isSaltsOwn, "the error arose wholly in Salt's own code"), blamesRelease].map(
      (clue) => allOf(noKnownFault, clue),
    ),
    check: RELEASES,
    fix: [
      { note: `search ${TRACKER} for {searchWords}` },
      { note: "try the latest version of your series on one host, or the last that worked" },
    ],
  },
  {
    name: "library-differs",
    title: [
      "the installed {library} is not a release that this Salt works with",
      "a Python library or a program that Salt calls is not the release that it expects",
    ],
    fault: "host",
    favouredBy: [when(({ facts }) => facts.library, "the exception was raised inside {library}")],
    check: { ...RELEASES, gives: undefined },
    fix: [{ note: "install the release that Salt's requirements name, into Salt's own Python (salt-pip)" }],
  },
];

/** What the frames say of an exception that the catalogue does not know. */
export function tracebackSuspects({
  exceptions,
  file,
  isForeign,
  words,
  cause,
}: ParsedError): Pick<Advice, "suspects" | "facts"> {
  const raised = exceptions?.at(-1);
  const frame = raised?.frames.at(-1);
  const name = cause && !exceptions && !isForeign && LOADERS_NAME.exec(words)?.[0];
  if (name) return { suspects: IN_SALT.slice(0, 2), facts: { isSaltsOwn: "yes", searchWords: `"${name}"` } };
  const slip = !raised && !isForeign && cause !== "render-error" && CAUGHT_SLIP.exec(words)?.[0];
  if (slip) return { suspects: IN_SALT, facts: { searchWords: `"${slip}"` } };
  if (!raised || !frame) return {};
  if (file?.line === frame.line && file.path.endsWith(".py"))
    return { suspects: [OWN_CODE], facts: { raisedIn: file.path, raisedLine: String(file.line) } };
  const salts = raised.frames.findLast((each) => isSaltsFile(each.file));
  if (isForeign || !salts || !SLIP.test(raised.line ?? "")) return {};
  const library = salts === frame ? undefined : LIBRARY.exec(frame.file)?.[1];
  const raisedIn = salts.file.replaceAll("\\", "/").replace(/^.*\/salt\//, "salt/");
  const isSaltsOwn =
    !file && !NOT_LOADED.test(raised.line ?? "") && !raised.frames.some((each) => OTHERS_CODE.test(each.file));
  const searchWords = `"${raised.line?.slice(0, 100)}" and ${salts.function}`;
  return {
    suspects: IN_SALT,
    facts: {
      raisedIn,
      raisedBy: `${salts.function}()`,
      library,
      searchWords,
      isSaltsOwn: isSaltsOwn ? "yes" : undefined,
    },
  };
}
