import { exactGlob } from "../salt/glob.js";
import { reasonNamed, silencesMinion } from "../salt/reasons/catalog.js";
import { reasonByRule } from "../salt/reasons/match.js";
import type { Reason, ReasonMatch, StepTemplate } from "../salt/reasons/reason.js";
import { quoteCommand } from "../salt/shell.js";
import type { Advice, Suggestion } from "./advice.js";
import { isNamed, onMinion } from "./commands.js";

/** Where an error arose, and what is known of it beyond its own text. */
export interface Scene {
  minion: { id: string } | undefined;
  isOnMaster: boolean;
  /** Used in commands where the text has no such fact. A title claims only what the text shows. */
  known?: Partial<Record<string, string>>;
}

type Facts = Partial<Record<string, string>>;

const FACT = /\{(\w+)\}/g;

/** Salt would read a word with `=` as a keyword, and any command one with a leading dash as an option. */
const isUsable = (value: string | undefined): value is string => value !== undefined && !/^-|=|…|\*\*\*/.test(value);

function wordsOf(template: string, facts: Facts): string[] {
  return template.split(" ").flatMap((word) => {
    const own = /^[A-Z]{3,}$/.test(word) ? facts[word.toLowerCase()] : undefined;
    if (isUsable(own)) return own;
    const lacksFact = [...word.matchAll(FACT)].some(([, name = ""]) => !isUsable(facts[name]));
    if (lacksFact && /^\w+=\{\w+\}$/.test(word)) return [];
    return word.replace(FACT, (_, name: string) => (isUsable(facts[name]) ? facts[name] : name.toUpperCase()));
  });
}

const fill = (template: string, facts: Facts): string =>
  template.replace(FACT, (_, name: string) => facts[name] ?? name.toUpperCase());

function suggestionOf(step: StepTemplate, reason: Reason, facts: Facts, { minion, isOnMaster }: Scene): Suggestion {
  const note = fill(step.note, facts);
  // An id that no glob can spell exactly must not reach a command that deletes or accepts keys.
  const glob = minion && isNamed(minion) && !exactGlob(minion.id).includes("?") ? exactGlob(minion.id) : undefined;
  const words = wordsOf(step.salt ?? step.host ?? step.master ?? "", { ...facts, minion: glob });
  if (step.salt) return { command: onMinion(minion ?? (isOnMaster ? { id: "MINION" } : undefined), ...words), note };
  if (step.master) return { command: words, note: `on the master: ${note}` };
  if (!step.host) return { note };
  const isAboutMinion = silencesMinion(reason) && reason.fault !== "host";
  return { command: words, note: `on the ${isAboutMinion ? "minion" : isOnMaster ? "master" : "host"}: ${note}` };
}

/** The catalogue's texts for a reason, with its facts filled in. */
export function adviceOfReason(match: ReasonMatch, scene: Scene): Omit<Advice, "evidence"> {
  const reason = reasonNamed(match.name) as Reason;
  const facts = { ...scene.known, ...match.facts };
  const title = reason.titles.find((each) => [...each.matchAll(FACT)].every(([, name = ""]) => name in match.facts));
  const steps = (templates: StepTemplate[]): Suggestion[] =>
    templates.map((step) => suggestionOf(step, reason, facts, scene));
  return {
    title: fill(title ?? reason.summary, facts),
    why: reason.why,
    check: steps(reason.check),
    fix: steps(reason.fix),
  };
}

export interface Explanation extends Pick<Reason, "fault" | "summary" | "releases" | "why"> {
  reason: string;
  example: string | undefined;
  check: { command: string | null; note: string }[];
  fix: Explanation["check"];
}

/** A reason in general, for `explain` and the manual. */
export function explanationOf({ name, fault, summary, releases, why, samples }: Reason): Explanation {
  const { check, fix } = adviceOfReason(reasonByRule(name), { minion: { id: "ID" }, isOnMaster: false });
  const steps = (suggestions: Suggestion[]): Explanation["check"] =>
    suggestions.map(({ command, note }) => ({ command: command ? quoteCommand(command) : null, note }));
  return { reason: name, fault, summary, releases, why, example: samples[0], check: steps(check), fix: steps(fix) };
}
