import type { ParsedError } from "../errors/parsed-error.js";
import { type Frame, isSaltsFile } from "../errors/traceback.js";
import { type Clue, when } from "../reasons/clues.js";
import type { Reason, Suspect } from "../reasons/reason.js";
import type { Scene } from "../reasons/scene.js";
import type { Step } from "../reasons/steps.js";
import { knownFaultsIn } from "./catalog.js";
import { concerns, fixesAfter, issueAddress, type KnownFault, releasesOf, TRACKER } from "./known-fault.js";

/** It asks no daemon, since the fault may keep that from answering. */
const askVersion = (note: string): Step => ({ host: "salt-call --version", gives: "release", note });

const whyOf = (fault: KnownFault): string =>
  `It is a known ${fault.isHarmless ? "and harmless " : ""}fault in Salt, ${releasesOf(fault)}: ${issueAddress(fault)}.`;

function fixOf(fault: KnownFault, release: string | undefined): Step[] {
  const [fix, ...others] = fixesAfter(fault, release);
  const aim = fault.isHarmless ? "to be rid of the message" : "to fix it for good";
  const target = others.length > 0 ? `the fix for its series: ${[fix, ...others].join(", ")}` : `${fix} or later`;
  return [fault.workaround, fix && `${aim}, upgrade Salt to ${target}`].flatMap((note) => (note ? { note } : []));
}

function suspectOf(fault: KnownFault, { situation: { release }, error }: Scene): Suspect {
  const isConcerned = concerns(fault, release);
  const note = `it runs Salt ${release}, which ${isConcerned ? "has" : "does not have"} that fault`;
  const speaks: Clue[] = [when(() => true, isConcerned ? note : "")];
  // A loose signature, and a release that is not known, each lower its standing by one.
  const doubts = Number(fault.isLoose === true) + Number(isConcerned === undefined);
  return {
    name: fault.name,
    title: `${fault.title} (Salt's issue ${fault.issue})`,
    fault: "salt",
    why: whyOf(fault),
    ...(isConcerned === false
      ? { ruledOutBy: [when(() => true, note)] }
      : [{ shownBy: speaks }, { favouredBy: speaks }][doubts]),
    // With nothing to speak for it, it would only water down what the catalogue says.
    isRare: fault.isLoose && !isConcerned && error?.reason !== undefined,
    check: askVersion(`whether this version has the fault: ${releasesOf(fault)}`),
    fix: fixOf(fault, release),
  };
}

/** Python raises these for a mistake in the code. Salt reports what it expects to go wrong in other ways. */
const MISTAKE = /^(?:Type|Attribute|Key|Index|Name|UnboundLocal|Value|Assertion|Recursion|Unicode(?:De|En)code)Error\b/;
/** This is how the loader says that a function did not load, which is seldom a bug. */
const NOT_LOADED = /^KeyError: u?'\w+\.\w+'/;
const LOADERS_NAME = /name '__(?:salt|opts|grains|pillar|env|context|utils|states|low|proxy)__' is not defined/;
const IN_PACKAGE = /(?:^|(?:-packages|pyall|py3)\/)(salt\/[\w/]+\.py)$/;
const OTHERS_CODE = /-packages\/(?!salt\/|tornado\/)|\/extras-|\/extmods\/|^<template>/;
const STANDARD_LIBRARY = /^<|\/lib(?:64)?\/python|\/Python\d*\/lib\//i;

/** The last of Salt's frames, if no template, custom module, extension or other library had a part in the exception. */
function saltsOwnFrame(frames: Frame[]): Frame | undefined {
  const all = frames.map((frame) => ({ ...frame, file: frame.file.replaceAll("\\", "/") }));
  const isOwn = ({ file }: Frame): boolean =>
    !OTHERS_CODE.test(file) && (isSaltsFile(file) || STANDARD_LIBRARY.test(file));
  const last = all.every(isOwn) ? all.findLast(({ file }) => IN_PACKAGE.test(file)) : undefined;
  return last && { ...last, file: IN_PACKAGE.exec(last.file)?.[1] ?? "" };
}

/** For an error that nothing explains, and that arose wholly in Salt's code. */
function unknownFaultSuspects({ reason, exceptions, words, isForeign, file, cause }: ParsedError): Suspect[] {
  if (reason || isForeign || file || (cause && cause !== "state-failed" && cause !== "exception")) return [];
  const raised = exceptions?.findLast(({ line }) => line !== undefined);
  const frame =
    raised?.line && MISTAKE.test(raised.line) && !NOT_LOADED.test(raised.line)
      ? saltsOwnFrame(raised.frames)
      : undefined;
  const name = exceptions || !cause ? undefined : LOADERS_NAME.exec(words)?.[0];
  if (!frame && !name) return [];
  const where = frame && [frame.function, frame.file].filter(Boolean).join(" in ");
  const terms = [name ?? raised?.line?.slice(0, 100), frame?.function?.replace(/^<.*/, "")].filter(Boolean);
  // A step reads braces as the name of a fact.
  const search = terms.map((each) => `"${each?.replace(/[{}"]/g, "")}"`).join(" and ");
  return [
    {
      name: "fault-in-salt",
      title: `Salt's own code has a fault${where ? `, at ${where}` : ""}`,
      fault: "salt",
      why: `${frame ? "The traceback lies wholly in Salt's own code" : "Salt's loader should have given the module that name"}, and saltscope knows of no such fault in this version.`,
      favouredBy: [when(() => true)],
      check: askVersion("the version of Salt, which decides whether there is a fix"),
      fix: [
        { note: `search ${TRACKER} for ${search}` },
        {
          note: "try the newest version of the same series on one host; if it fails too, report it with salt-call --versions-report",
        },
      ],
    },
    {
      name: "unexpected-input",
      title: "Salt was given an argument or setting of a kind that it does not expect",
      fix: [
        {
          note: "compare the arguments with the function's manual: look for an empty value, or a list or number in place of text",
        },
      ],
    },
  ];
}

/** The faults of Salt's own that may be behind a scene's error. They are weighed with the finding's other suspects. */
export function faultsOfSalt(scene: Scene): Suspect[] {
  const { error, facts, situation, command } = scene;
  if (!error) return [];
  const known = knownFaultsIn(error, facts.function ?? command?.words.find((word) => /^\w+\.\w+$/.test(word)));
  const isOpen = known.some((fault) => concerns(fault, situation.release) !== false);
  return [...known.map((fault) => suspectOf(fault, scene)), ...(isOpen ? [] : unknownFaultSuspects(error))];
}

/** A known fault in the shape of a reason, for `explain` and the manual. */
export const asReason = (fault: KnownFault): Reason => ({
  name: fault.name,
  fault: "salt",
  summary: `In some releases, ${fault.title}.`,
  patterns: [],
  titles: [fault.title],
  why: whyOf(fault),
  check: [askVersion("whether this version has the fault")],
  fix: fixOf(fault, undefined),
  samples: [fault.sample],
  nearMiss: "",
});
