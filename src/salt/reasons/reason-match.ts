/** Which of Salt's programs writes a message. */
export type Writer = "minion" | "master" | "salt";

export interface ReasonMatch {
  /** The reason's name. */
  name: string;
  facts: Record<string, string>;
  literal: string;
  /** The line that holds the literal, and the lines from which the same match can be made again. */
  line: string;
  excerpt: string;
  from?: Writer;
  /** The reason of the error that this one wraps. */
  inner?: ReasonMatch;
}
