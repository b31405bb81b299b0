import type { Facts } from "../../salt/reasons/scene.js";

const FACT = /\{(\w+)\}/g;

/** Salt would read a word with `=` as a keyword, and any command one with a leading dash as an option. */
const isUsable = (value: string | undefined): value is string => value !== undefined && !/^-|=|…|\*\*\*/.test(value);

const placeholderOf = (name: string): string => name.replace(/[A-Z]/g, "_$&").toUpperCase();

/** An unknown fact becomes its name in capitals. */
export const fill = (template: string, facts: Facts): string =>
  template.replace(FACT, (_, name: string) => facts[name] ?? placeholderOf(name));

/** The first of the templates whose facts are all known, filled in; else the last. */
export function firstKnown(templates: string | string[], facts: Facts): string {
  const all = [templates].flat();
  const known = all.find((each) => [...each.matchAll(FACT)].every(([, name = ""]) => facts[name] !== undefined));
  return fill(known ?? all.at(-1) ?? "", facts);
}

/** A command's words. A word in capitals stands for a fact too, and a `keyword={name}` with an unknown fact is left out. */
export function wordsOf(template: string, facts: Facts): string[] {
  return template.split(" ").flatMap((word) => {
    const own = /^[A-Z]{3,}$/.test(word) ? facts[word.toLowerCase()] : undefined;
    if (isUsable(own)) return own;
    const lacksFact = [...word.matchAll(FACT)].some(([, name = ""]) => !isUsable(facts[name]));
    if (lacksFact && /^\w+=\{\w+\}$/.test(word)) return [];
    return word.replace(FACT, (_, name: string) => (isUsable(facts[name]) ? facts[name] : placeholderOf(name)));
  });
}
