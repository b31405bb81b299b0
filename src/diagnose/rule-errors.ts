import { maskSecrets } from "../salt/secrets.js";
import { clip } from "../salt/values.js";

const LONGEST_MESSAGE = 200;

/** Runs rules, so that one which throws costs only its own findings. It remembers which did, for the report. */
export class RuleErrors {
  /** The first error of each rule, by its code. */
  readonly byCode = new Map<string, string>();

  attempt<T>(code: string, action: () => T): T | undefined {
    try {
      return action();
    } catch (error) {
      // The message may quote the input.
      if (!this.byCode.has(code)) this.byCode.set(code, clip(maskSecrets(String(error)), LONGEST_MESSAGE));
      return undefined;
    }
  }
}
