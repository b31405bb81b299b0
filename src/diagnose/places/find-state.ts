import { maskSecrets, quoteTypedCommand } from "../../salt/secrets.js";
import { type Declaration, namesOf } from "../../salt/sls/declarations.js";
import { BLANK, canRenderTo, isLiteral } from "../../salt/sls/template.js";
import type { Examination } from "./examiner.js";
import { type Sls, slsNameOf, splitSls } from "./sls-files.js";

export interface FoundState {
  sls: Sls;
  state: Declaration;
}

/** What a run says of one state. */
export interface Wanted {
  id: string;
  name?: string;
  fun?: string;
  sls?: string;
}

/** Whether a text of an SLS can be this text of a report, in which a command's values and secrets are left out. */
export function canBe(pattern: string, shown: string): boolean {
  if (canRenderTo(pattern, shown)) return true;
  if (!/…|\*\*\*/.test(shown)) return false;
  const [safe, masked] = [quoteTypedCommand(pattern), maskSecrets(pattern)];
  return [safe, masked].some((each) => canRenderTo(isLiteral(pattern) ? each : each.replaceAll("…", BLANK), shown));
}

function hasFunction({ module, function: own }: Declaration, fun: string | undefined): boolean {
  if (fun === undefined) return true;
  const [wantedModule = "", wanted = ""] = fun.split(".");
  return canRenderTo(module, wantedModule) && (wanted === "mod_watch" || canRenderTo(own ?? BLANK, wanted));
}

/** The SLS files that the job asked for by name, with their includes. None for a highstate. */
export function filesOfRun({ files, occurrence: { job } }: Examination): Sls[] {
  return files.withIncludes(job?.sls?.split(",").flatMap((name) => files.named(name) ?? []) ?? []);
}

export const statesIn = (all: Sls[]): FoundState[] => all.flatMap((sls) => sls.states.map((state) => ({ sls, state })));

/** Leaves out those that say less than another: `{{ x }}` beside `user-{{ x }}`, and that beside `user-bob`. */
function mostSpecific(found: FoundState[], textOf: (each: FoundState) => string): FoundState[] {
  const texts = found.map(textOf);
  return found.filter((_, at) => {
    const own = texts[at] as string;
    // Two files need not be in one run, so there a pattern that spells out most of the text is as good.
    const mayYield = (other: string, to: number): boolean =>
      found[to]?.sls === found[at]?.sls || own.replaceAll(BLANK, "").length * 2 < other.length;
    return !texts.some((other, to) => canRenderTo(own, other) && !canRenderTo(other, own) && mayYield(other, to));
  });
}

/** The declarations that can be this state. There are several where nothing in the run tells them apart. */
export function findStates(examination: Examination, { id: given, name, fun, sls }: Wanted): FoundState[] {
  const { files, tree } = examination;
  const id = fun?.endsWith(".mod_watch") ? given.replace(/^listener_/, "") : given;
  const nameOf = ({ state }: FoundState): string | undefined =>
    namesOf(state).find((each) => canBe(each.name, name ?? ""))?.name;
  const among = (all: Sls[], isOwnFile: boolean): FoundState[] => {
    const fitting = statesIn(all).filter(
      ({ state }) => !state.isExtension && canBe(state.id, id) && hasFunction(state, fun),
    );
    const named = name === undefined ? fitting : fitting.filter((each) => nameOf(each) !== undefined);
    // An ID that is all Jinja fits any state, so outside the run's own SLS its name must say more.
    const isTelling = (each: FoundState): boolean => /[^\ue000\W_]/.test(each.state.id + (nameOf(each) ?? ""));
    const left =
      named.length > 0
        ? named.filter((each) => isOwnFile || isTelling(each))
        : fitting.filter(({ state }) => isLiteral(state.id));
    return mostSpecific(
      mostSpecific(left, ({ state }) => state.id),
      (each) => nameOf(each) ?? BLANK,
    );
  };
  const own = sls === undefined ? undefined : files.named(sls);
  if (own) return among(files.withImports(own), true);
  if (sls !== undefined && tree.isWhole) return [];
  const inRun = among(filesOfRun(examination), false);
  // A file's root may be guessed wrongly, but one whose path ends otherwise is another SLS.
  const mayBeOwn = ({ file }: Sls): boolean => {
    const [a, b] = [`.${slsNameOf(file)}`, `.${splitSls(sls ?? "")[0]}`];
    return sls === undefined || !file.name?.includes("/") || a.endsWith(b) || b.endsWith(a);
  };
  return inRun.length > 0 ? inRun : among(files.holding(fun?.split(".")[0] ?? ":").filter(mayBeOwn), false);
}

/** The state that a finding is about: the one that failed, or the one that the compiler names. */
export function stateOf(examination: Examination): FoundState[] {
  const { error, facts } = examination.scene;
  if (error?.cause === "state-failed" && error.stateId !== undefined && !error.isUnseen)
    return findStates(examination, {
      id: error.stateId,
      name: error.command,
      fun: error.fun,
      sls: error.sls ?? error.reason?.facts.sls,
    });
  const id = error?.reason?.facts.id;
  return id === undefined ? [] : findStates(examination, { id, sls: facts.sls });
}
