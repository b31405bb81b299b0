import { anyOf, type Clue, excerpt, fact, marked, not, says, setupIs, shows, typed, when } from "./clues.js";
import { SHOW_RENDERED, SHOW_SLS, type Step } from "./steps.js";

export const SLS =
  /Rendering SLS ['"]?(?:(?<saltenv>\w[\w./-]{0,60}):)?(?<sls>\w[\w./-]{0,200})['"]? failed(?:, render error)?:\s{1,40}/;

/**
 * An error that an SLS or a file's template can raise. One expression takes both the error and the SLS, if one is
 * named, so the name is never that of a neighbour.
 */
export const inTemplate = (error: RegExp): RegExp => new RegExp(`(?:${SLS.source})?${error.source}`);

const wrappedBy = (name: string): Clue => when(({ error }) => error?.reason?.name === name);

export const inPillar = wrappedBy("pillar-render-error");
export const inReactor = wrappedBy("reactor-failed");
/** The template is the source of a file, and not an SLS. */
export const inManagedFile = anyOf(
  says(/Unable to manage file/),
  when(({ error }) => error?.cause === "state-failed" && error.fun?.startsWith("file.")),
);
export const inOrchestration = anyOf(
  typed(/^salt-run .{0,200}\bstate\.orch/, "an orchestration is rendered on the master"),
  fact("function", /\bstate\.orch/),
);
const inTop = says(/render top file|Top file failed/);
const inStates = not(anyOf(inPillar, inReactor, inManagedFile, inTop));

/** A line of the template, be it in Salt's excerpt or in a pasted file. */
export const written = (pattern: RegExp, note: string): Clue =>
  anyOf(excerpt(new RegExp(pattern.source, "m"), note), shows("sls", pattern, note));

/** The marked line. Where Salt marks none, any line of a pasted file. */
export const atFault = (pattern: RegExp, note: string): Clue => {
  const [own, pasted] = [marked(pattern), shows("sls", pattern, note)];
  return (scene) => (scene.error?.excerpt ? own(scene) : pasted(scene));
};

export const findInStates = (text: string, note: string, after = 0): Step => ({
  master: `grep -rnF ${after > 0 ? `-A ${after} ` : ""}-e ${text} /srv/salt`,
  note,
});

/** With no master the error is logged on the console, whatever the message says. */
export const RENDER_PILLAR: Step[] = [
  { salt: "pillar.ls", only: setupIs("masterless"), note: "renders the pillar, and prints the error with its line" },
  {
    master: "salt-run pillar.show_pillar {minion}",
    note: "renders its pillar, and prints the error with its line; it may print secrets",
  },
];

const onlyIn = (where: Clue, steps: Step[]): Step[] =>
  steps.map((step) => ({ ...step, only: (scene) => where(scene) && (step.only ? step.only(scene) : []) }));

/** Renders the faulty file again. `ofSls` does so for states, which are not served as a pillar or a reactor's file is. */
const again = (ofSls: Step): Step[] => [
  { ...ofSls, only: inStates },
  ...onlyIn(inPillar, RENDER_PILLAR),
  { master: "cat -n {path}", only: inReactor, note: "the reactor file" },
  { salt: "state.show_top", only: inTop, note: "renders the top files of all saltenvs" },
  {
    salt: "state.sls_id {id} {sls} test=True",
    only: inManagedFile,
    note: "renders the file's template, and writes nothing",
  },
];

export const RENDER_AGAIN = again(SHOW_SLS);
export const RENDER_JINJA = again(SHOW_RENDERED);
