import { argumentsOf, functionNamed, functionsOf, REQUISITES, STATE_KEYWORDS } from "../names/names.js";
import type { Kind } from "../names/table.js";
import { nearestName } from "../nearest.js";
import { allOf, type Clue, says, when } from "./clues.js";
import { inOtherRelease } from "./other-release.js";
import type { Suspect } from "./reason.js";
import type { Facts, Scene } from "./scene.js";

const MOST_LISTED = 15;

/** Why a function refused the keyword in the fact `argument`. All are rare, since the message names the mistake. */
export function wrongKeyword(kindIn: (scene: Scene) => Kind): Suspect[] {
  const inTables = (scene: Scene) =>
    functionNamed(kindIn(scene), scene.facts.function ?? "")?.arguments?.find(
      ({ name }) => name === scene.facts.argument,
    );
  const ofUnknown =
    (read: (argument: string, names: string[], scene: Scene) => Facts | undefined): Clue =>
    (scene) => {
      const { function: fun = "", argument } = scene.facts;
      const own = argumentsOf(kindIn(scene), fun, scene.situation.release);
      // A function that takes any keyword has passed this one on, to one that is not known.
      const facts = argument && own && !own.takesAny && !inTables(scene) && read(argument, own.names, scene);
      return facts ? [{ note: "", facts }] : undefined;
    };
  // A short word is near to `use` or `name` by chance.
  const misspelt = ofUnknown((argument, names, scene) => {
    const meant = nearestName(
      argument,
      kindIn(scene) === "state" && argument.length > 4 ? [...names, ...REQUISITES, ...STATE_KEYWORDS] : names,
    );
    return meant && meant !== argument ? { meant } : undefined;
  });
  const listed = ofUnknown((argument, names, scene) => {
    const [kind, module = ""] = [kindIn(scene), scene.facts.function?.split(".")[0]];
    const takers = functionsOf(kind, module).filter((name) =>
      argumentsOf(kind, `${module}.${name}`)?.names.includes(argument),
    );
    const isFew = names.length > 0 && names.length <= MOST_LISTED;
    return {
      taker: takers.length === 1 ? `${module}.${takers[0]}` : undefined,
      arguments: isFew ? names.join(", ") : undefined,
    };
  });
  return [
    ...inOtherRelease(inTables, "argument"),
    {
      name: "misspelt",
      title: ["it is a misspelling of {meant}", "it is misspelt"],
      why: "No release of Salt from 3005 on has that argument there.",
      isRare: true,
      shownBy: [misspelt],
      fix: [{ note: "write {meant}" }],
    },
    {
      name: "not-its-argument",
      title: ["it belongs to {taker}", "no release from 3005 on gives it one of that name"],
      why: "The argument is another function's, or a wrong indent has turned part of a value into an argument.",
      isRare: true,
      shownBy: [listed],
      fix: [
        { note: "remove it, or indent it under the value that it is part of" },
        { note: "{function} takes {arguments}", only: when(({ facts }) => facts.arguments) },
      ],
    },
  ];
}

/** Python names the function that it could not call, which may be one further in. */
const ofCalled = (pattern: RegExp): Clue =>
  allOf(
    says(pattern),
    when(
      ({ facts }) => !facts.callee || !facts.function || facts.function.endsWith(`.${facts.callee.replace(/_$/, "")}`),
    ),
  );

/** Why a call's arguments did not fit, where no keyword is named. */
export const WRONG_ARGUMENTS: Suspect[] = [
  {
    name: "other-build",
    title: "this host's release, or its system's provider of the module, does not take it",
    why: "A function's arguments differ between releases, between vendors' builds, and between providers such as apt and yum.",
    isRare: true,
    favouredBy: [says(/keyword arguments are not valid/)],
    fix: [{ note: "leave it out on this host, or install the build of Salt that the caller was written for" }],
  },
  {
    name: "argument-missing",
    title: ["{lacking} was not given", "one that it needs was not given"],
    why: "A word with = in it is taken for a keyword, so it does not count as a plain argument.",
    shownBy: [
      ofCalled(/\b(?<callee>\w{1,60})\(\) missing \d+ required [\w -]{1,30}: (?<lacking>'[\w', ]{1,100}')/),
      ofCalled(/\b(?<callee>\w{1,60})\(\) takes at least \d+ argument/),
    ],
    fix: [{ note: "give it, best as keyword=value" }],
  },
  {
    name: "too-many-arguments",
    title: "it was given more than it takes",
    why: "The shell splits a value at each space that is not quoted.",
    isRare: true,
    shownBy: [
      ofCalled(/\b(?<callee>\w{1,60})\(\) (?:takes [\w ]{1,40} but \d+ (?:was|were) given|got multiple values)/),
    ],
    fix: [{ note: "quote each value that has spaces, and pass a list as '[one, two]'" }],
  },
  {
    name: "value-of-other-type",
    title: "a value arrived as another type than was meant",
    why: "Salt reads each argument as YAML, so text can arrive as a number, a mapping or None.",
    favouredBy: [says(/\b(?:int|float|bool|dict|list)\b/)],
    check: { salt: "test.arg ARGUMENTS", note: "how the same arguments arrive" },
    fix: [{ note: "put a second pair of quotes around text that YAML would change" }],
  },
  {
    name: "error-inside",
    title: "the function failed further in, and Salt blames the arguments for any TypeError",
    fault: "host",
    favouredBy: [
      allOf(
        says(/\b(?<callee>\w{1,60})\(\) (?:missing|takes|got)/),
        when((scene) => !ofCalled(/./)(scene), "{callee} is not the function that was called"),
      ),
    ],
    check: { host: "salt-call -l debug {function} ARGUMENTS", note: "the traceback shows where it failed" },
    fix: [
      {
        note: "mend what the traceback's last frame is given: often a setting that is empty, or a library of another release",
      },
    ],
  },
];
