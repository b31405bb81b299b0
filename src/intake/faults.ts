/** Bytes that cannot be read, or not to their end. The message says why, without the file's name. */
export class Unreadable extends Error {}

/** An archive or a compressed file keeps some of its content back, as it is broken or encrypted. */
export class Damaged extends Unreadable {}

/** An input is past one of the stated limits. */
export class PastLimit extends Damaged {}

/** It unpacks to more than the limit. */
export class Overgrown extends PastLimit {}

/** Blames the format, unless the error is that of the bytes beneath it. */
export function damageTo(format: string, cause?: unknown): Unreadable {
  return cause instanceof Unreadable
    ? cause
    : new Damaged(`the ${format} data is cut short or damaged; what came before the damage was read`, { cause });
}

export const whyOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
