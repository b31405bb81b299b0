import { byVirtualName, type Call, callOf, nearestMember, nearestModule } from "../names/call.js";
import { firstWithout, isCovered } from "../names/history.js";
import { functionNamed, functionsOf } from "../names/names.js";
import type { Kind } from "../names/table.js";
import { allOf, anyOf, type Clue, not, says, shows, typed, typedAnywhere, when } from "./clues.js";
import type { Suspect } from "./reason.js";
import type { Facts, Scene } from "./scene.js";
import type { Step } from "./steps.js";

/** How the function was asked for. `indirect` is an execution function in a template or under `module.run`. */
export type Use = Kind | "indirect";

const MOST_LISTED = 12;

export const OWN_FOLDER: Record<Use, string> = {
  state: "_states",
  execution: "_modules",
  indirect: "_modules",
  runner: "_runners",
};

const kindOf = (use: Use): Kind => (use === "indirect" ? "execution" : use);

export const callIn = (use: Use, { facts }: Scene): Call => callOf(kindOf(use), facts.function ?? facts.module ?? "");

/** A clue from the tables of names. It may give facts, in place of a plain yes. */
export const inTables =
  (use: Use, read: (call: Call, scene: Scene) => Facts | boolean | undefined, note = ""): Clue =>
  (scene) => {
    const found = read(callIn(use, scene), scene);
    return found ? [{ note, facts: found === true ? undefined : found }] : undefined;
  };

/** The loader found the module's file, so the name is right as far as the dot. */
export const refused = says(/__virtual__ returned False/);

/** The input shows a file of the user's own by the module's name. */
export const ownFile = shows(
  ["prose", "command", "output", "listing", "log"],
  /_(?:modules|states|runners)[/\\]{module}\.py\b/,
  "this is a module of your own",
);

export const listFunctions = (use: Use): Step =>
  use === "runner"
    ? { master: "salt-run -d {module}", note: "the functions that this runner has" }
    : {
        salt: `sys.list_${use === "state" ? "state_" : ""}functions {module}`,
        note: "the functions that it has; none if the module did not load",
      };

const meant = (name: string | undefined): Facts | undefined => (name ? { meant: name } : undefined);

/** A clue about a name that no release has for this use. */
const ofUnknown = (use: Use, read: Parameters<typeof inTables>[1], note?: string): Clue =>
  allOf(
    not(refused),
    not(ownFile),
    inTables(use, (call, scene) => !call.known && read(call, scene), note),
  );

const isOfKind = (use: Use, other: Kind): Clue => ofUnknown(use, ({ fun }) => functionNamed(other, fun) !== undefined);

const isBare = ofUnknown("execution", ({ member }) => member === undefined, "a function's name has a dot in it");

/** Mistakes that only a command line can hold. */
const ON_COMMAND_LINE: Suspect[] = [
  {
    name: "target-split",
    title: "the target became several words, and one was taken for the function",
    fault: "caller",
    why: "The word after the target is the function. The shell replaces a bare * by the names of files, and a list of minions takes commas.",
    isRare: true,
    shownBy: [
      typed(
        /^salt(?:-ssh)? (?:-\S+ ){0,5}[\w.-]{0,60}\*[\w.*-]{0,60} (?!{function}(?: |$))[a-z]\w+\.\w+/,
        "the target is not quoted",
      ),
      ofUnknown("execution", ({ fun }, { command }) => {
        const words = command?.words ?? [];
        const rest = words.includes(fun) ? words.slice(words.indexOf(fun) + 1, words.indexOf(fun) + 6) : [];
        return !callOf("execution", fun).module && rest.some((word) => functionNamed("execution", word));
      }),
    ],
    fix: [{ note: "quote the target, as in '*', or list the minions as -L 'one,two'" }],
  },
  {
    name: "module-omitted",
    title: ["the function's whole name is {meant}", "the module's name is missing before it"],
    fault: "caller",
    why: "A function is called as module.function.",
    isRare: true,
    shownBy: [
      ofUnknown("execution", ({ fun }) =>
        meant(
          ["state", "test", "saltutil"]
            .map((module) => `${module}.${fun}`)
            .find((name) => fun !== "test" && functionNamed("execution", name)),
        ),
      ),
    ],
    fix: [{ note: "call it as {meant}" }],
  },
  {
    name: "sls-as-function",
    title: "that is the name of an SLS, where a function belongs",
    fault: "caller",
    why: "After the target comes a function. An SLS is applied by the function state.apply, which takes its name without .sls.",
    isRare: true,
    shownBy: [
      ofUnknown("execution", ({ fun }) => fun.endsWith(".sls") && { slsName: fun.slice(0, -".sls".length) }),
      allOf(
        ofUnknown("execution", ({ fun }) => ({ slsName: fun, slsPath: fun.replaceAll(".", "/") })),
        anyOf(
          shows(
            ["prose", "command", "output", "listing"],
            /(?<![\w.-]){slsPath}(?:\/init)?\.sls\b/,
            "an SLS has that name",
          ),
          typedAnywhere(/\bstate\.(?:apply|sls) {slsName}(?![\w.-])/, "it is applied as an SLS here"),
        ),
      ),
    ],
    favouredBy: [
      allOf(
        isBare,
        inTables("execution", ({ fun }) => ({ slsName: fun })),
      ),
    ],
    check: { salt: "state.sls_exists {slsName}", note: "whether there is such an SLS" },
    fix: [
      { salt: "state.apply {slsName} test=True", note: "shows what it would change; leave out test=True to apply it" },
    ],
  },
];

function ofOtherKinds(use: Use): Suspect[] {
  const asState: Suspect = {
    name: "state-as-function",
    title: "it is a state, which cannot be called as a function",
    why: "States and execution functions have separate names: pkg.installed is a state, and pkg.install a function.",
    isRare: true,
    shownBy: [isOfKind(use, "state")],
    fix: [
      ...(use === "execution"
        ? [{ salt: "state.single {function} name=NAME test=True", note: "tries one state" }]
        : []),
      { note: "write it as a state in an SLS, or call one of the module's execution functions" },
    ],
  };
  const asRunner: Suspect = {
    name: "runner-as-function",
    title: "it is a runner, which runs on the master",
    why: "Minions have execution functions. Runners are the master's, and are called with salt-run.",
    isRare: true,
    shownBy: [isOfKind(use, "runner")],
    fix: [
      use === "execution"
        ? { note: "on the master, and with no target: salt-run {function}" }
        : { note: "in an orchestration, call it through the state salt.runner, or in Jinja through saltutil.runner" },
    ],
  };
  const asFunction: Suspect = {
    name: use === "state" ? "function-as-state" : "function-as-runner",
    title: `it is an execution function, and not a ${use}`,
    why: "States, runners and execution functions have separate names, though many modules have the same name in each.",
    isRare: true,
    shownBy: [
      allOf(
        isOfKind(use, "execution"),
        inTables(use, (call) => meant(nearestMember(call)) ?? true),
      ),
    ],
    fix:
      use === "state"
        ? [
            { note: "write the state {meant}", only: when(({ facts }) => facts.meant) },
            { note: "where no state does the same, call the function through the state module.run" },
          ]
        : [
            {
              note: "send it to minions, as salt TARGET {function}; on the master alone, salt-run salt.cmd {function}",
            },
          ],
  };
  return kindOf(use) === "execution" ? [asState, asRunner] : use === "state" ? [asFunction] : [asFunction, asState];
}

/** The causes that lie in the name itself. Where several are shown, the first is told. */
export const wrongFunction = (use: Use): Suspect[] => [
  ...(use === "execution" ? ON_COMMAND_LINE : []),
  ...ofOtherKinds(use),
  {
    name: "file-as-module",
    title: ["Salt loads that file under another name: it is {meant}", "Salt loads that file under another name"],
    why: "Salt's manual lists a module under its file's name, but it is called by its virtual name.",
    isRare: true,
    shownBy: [ofUnknown(use, (call) => meant(byVirtualName(call)))],
    fix: [{ note: "write {meant}" }],
  },
  {
    name: "misspelt",
    title: ["it is a misspelling of {meant}", "the name is misspelt"],
    why: "No release of Salt from 3005 on has that name.",
    shownBy: [ofUnknown(use, (call, { situation }) => meant(nearestMember(call, situation.release)))],
    favouredBy: [
      ofUnknown(use, (call, { situation }) => !call.module && meant(nearestModule(call, situation.release))),
    ],
    ruledOutBy: [refused, inTables(use, ({ known }) => known !== undefined)],
    check: listFunctions(use),
    fix: [
      { note: "write {meant}", only: when(({ facts }) => facts.meant) },
      { note: "use the name as it is listed", only: when(({ facts }) => !facts.meant) },
    ],
  },
  noSuchFunction(use),
];

function noSuchFunction(use: Use): Suspect {
  const lacksIt = ofUnknown(use, ({ kind, module, moduleName, member }, { situation }) => {
    const names = functionsOf(kind, moduleName, situation.release).filter((name) => !name.startsWith("mod_"));
    const isFew = names.length > 0 && names.length <= MOST_LISTED;
    return module && member !== undefined && { functions: isFew ? names.join(", ") : undefined };
  });
  // An extension, or a release that was not read, may have more functions.
  const isAllKnown = inTables(
    use,
    ({ module }, { situation: { release } }) => module && !firstWithout(module) && (!release || isCovered(release)),
  );
  return {
    name: "no-such-function",
    title: ["Salt's module {module} has no such function", "the module has no such function"],
    why: "No release of Salt from 3005 on has that name.",
    isRare: true,
    shownBy: [allOf(lacksIt, isAllKnown)],
    favouredBy: [lacksIt],
    check: listFunctions(use),
    fix: [
      { note: "use one of its functions: {functions}", only: when(({ facts }) => facts.functions) },
      { note: "use one of its functions", only: when(({ facts }) => !facts.functions) },
    ],
  };
}
