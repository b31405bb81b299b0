import { parseLoose } from "../../salt/errors/loose.js";
import type { Failure, ParsedError } from "../../salt/errors/parsed-error.js";
import { judgeReturn } from "../../salt/returns.js";
import { GivenSecrets } from "../../salt/secrets/given.js";
import { type Mask, maskWith } from "../../salt/secrets.js";
import { isStateRun } from "../../salt/states.js";
import { detach, isData } from "../../salt/values.js";
import { parseLiteral } from "../text/literal.js";

const MOST_KNOWN = 1000;
const LONGEST_KNOWN = 10_000;

/** The first failure of a state run anywhere in a value. */
function failureWithin(value: unknown, mask: Mask, depth: number): Failure | undefined {
  if (typeof value !== "object" || value === null || depth > 5) return undefined;
  if (isStateRun(value) || (Array.isArray(value) && typeof value[0] === "string")) {
    const options = { mask, countsStates: false, isDamaged: true };
    return judgeReturn(undefined, { return: value }, options).failures[0];
  }
  for (const item of isData(value) ? Object.values(value) : (value as unknown[])) {
    const failure = failureWithin(item, mask, depth + 1);
    if (failure) return failure;
  }
  return undefined;
}

/** Says what errors mean. A daemon writes the same few again and again, so the answers are remembered. */
export class ErrorReader {
  /** The secrets that this source's commands were given, which its errors may repeat. */
  readonly given = new GivenSecrets();
  private readonly known = new Map<string, ParsedError>();
  private secretsKnown = 0;

  read(text: string): ParsedError {
    if (this.given.count !== this.secretsKnown) this.known.clear();
    this.secretsKnown = this.given.count;
    const known = this.known.get(text);
    if (known) return known;
    const start = text.search(/\{u?["']/);
    const mask = maskWith((given) => given.include(this.given).readMessage(text));
    const held = start < 0 ? undefined : failureWithin(parseLiteral(text, start).value, mask, 0);
    const error = parseLoose(text, held, mask);
    if (this.known.size >= MOST_KNOWN) this.known.clear();
    if (text.length < LONGEST_KNOWN) this.known.set(detach(text), error);
    return error;
  }
}
