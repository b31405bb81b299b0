export interface Term {
  /** A `tgt_type`: what the term is matched against. */
  type: string;
  value: string;
  isNegated: boolean;
}

export const TYPE_OF_PREFIX = new Map([
  ["G", "grain"],
  ["P", "grain_pcre"],
  ["I", "pillar"],
  ["J", "pillar_pcre"],
  ["S", "ipcidr"],
  ["L", "list"],
  ["E", "pcre"],
  ["N", "nodegroup"],
  ["R", "range"],
  ["T", "resource"],
]);

export interface Compound {
  terms: Term[];
  /** Why Salt cannot evaluate the expression. */
  fault?: string;
}

function termOf(word: string, isNegated: boolean): Term {
  // Grain and pillar prefixes may name another delimiter, as in `G#@a#b`.
  const [, letter, value] = /^([GPIJ](?=.@)|[A-Z](?=@)).??@(.+)$/s.exec(word) ?? [];
  const type = TYPE_OF_PREFIX.get(letter ?? "");
  return type && value ? { type, value, isNegated } : { type: "glob", value: word, isNegated };
}

/** Reads `and`, `or`, `not` and parentheses, each a word of its own. `a not b` means `a and not b`. */
export function parseCompound(words: string[]): Compound {
  const terms: Term[] = [];
  const groups: boolean[] = [];
  let fault: string | undefined;
  let isNegated = false;
  let wantsOperand = true;
  for (const word of words) {
    const isGroupNegated = groups.at(-1) ?? false;
    if (word === "not") {
      isNegated = !isNegated;
      wantsOperand = true;
    } else if (word === "and" || word === "or") {
      if (wantsOperand) fault ??= `"${word}" has nothing on its left`;
      wantsOperand = true;
    } else if (word === ")") {
      if (groups.pop() === undefined) fault ??= `a ")" closes nothing`;
      else if (wantsOperand) fault ??= `a ")" follows an operator`;
      wantsOperand = false;
    } else {
      if (!wantsOperand) fault ??= `two terms have no "and" or "or" between them`;
      if (word === "(") groups.push(isNegated !== isGroupNegated);
      else terms.push(termOf(word, isNegated !== isGroupNegated));
      isNegated = false;
      wantsOperand = word === "(";
    }
  }
  if (groups.length > 0) fault ??= `a "(" is never closed`;
  if (wantsOperand && words.length > 0) fault ??= "it ends with an operator";
  return { terms, fault };
}
