import { digest } from "../salt/fingerprint.js";
import { hashText } from "../salt/values.js";

const MOST_CALLS = 100_000;

/**
 * Keeps calls apart that differ only in what was redacted, since rules ask whether two jobs were the same call.
 * The second such call has `REDACTED-2` for its first removed value, and so on. A number tells nothing of the value.
 */
export class CallNumbers {
  /** By the redacted call, the number of each original. */
  private readonly numbers = new Map<string, Map<number, number>>();
  private size = 0;
  /** New numbers start above this, so that one which was forgotten is never given to another call. */
  private forgotten = 0;

  constructor(private readonly placeholder: string) {}

  numbered(fun: string | undefined, original: unknown[], redacted: unknown[]): unknown[] {
    const [text, placeholder] = [JSON.stringify(redacted), `"${this.placeholder}"`];
    if (!text.includes(placeholder)) return redacted;
    const number = this.numberOf(digest(`${fun} ${text}`), hashText(JSON.stringify(original)));
    return number === 1 ? redacted : JSON.parse(text.replace(placeholder, `"${this.placeholder}-${number}"`));
  }

  private numberOf(redacted: string, original: number): number {
    if (this.size >= MOST_CALLS) {
      this.numbers.clear();
      [this.forgotten, this.size] = [this.forgotten + this.size, 0];
    }
    const alike = this.numbers.get(redacted) ?? new Map<number, number>();
    const number = alike.get(original) ?? this.forgotten + alike.size + 1;
    if (!alike.has(original)) this.size++;
    this.numbers.set(redacted, alike.set(original, number));
    return number;
  }
}
