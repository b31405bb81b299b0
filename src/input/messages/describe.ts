import type { Failure } from "../../salt/failure.js";
import { judgeReturn } from "../../salt/returns.js";
import { maskSecrets } from "../../salt/secrets.js";
import { isStateRun } from "../../salt/states.js";
import { type Trouble, troubleIn } from "../../salt/trouble.js";
import { detach, isData } from "../../salt/values.js";
import { parseLiteral } from "../text/literal.js";

const MOST_KNOWN = 1000;
const LONGEST_KNOWN = 10_000;

/** The first failure of a state run anywhere in a value. */
function failureWithin(value: unknown, depth: number): Failure | undefined {
  if (typeof value !== "object" || value === null || depth > 5) return undefined;
  if (isStateRun(value) || (Array.isArray(value) && typeof value[0] === "string")) {
    const options = { mask: maskSecrets, countsStates: false, isDamaged: true };
    return judgeReturn(undefined, { return: value }, options).failures[0];
  }
  for (const item of isData(value) ? Object.values(value) : (value as unknown[])) {
    const failure = failureWithin(item, depth + 1);
    if (failure) return failure;
  }
  return undefined;
}

/** Says what errors mean. A daemon writes the same few again and again, so the answers are remembered. */
export class TroubleReader {
  private readonly known = new Map<string, Trouble>();

  read(text: string): Trouble {
    const known = this.known.get(text);
    if (known) return known;
    const start = text.search(/\{u?["']/);
    const trouble = troubleIn(text, start < 0 ? undefined : failureWithin(parseLiteral(text, start).value, 0));
    if (this.known.size >= MOST_KNOWN) this.known.clear();
    if (text.length < LONGEST_KNOWN) this.known.set(detach(text), trouble);
    return trouble;
  }
}
