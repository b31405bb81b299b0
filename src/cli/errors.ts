import { type Rejection, rejectionText } from "../input/unrecognised.js";

export const EXIT = { fine: 0, findings: 1, trouble: 2, unfinished: 3 } as const;

/** The tool cannot do its job, for a reason that the user can mend. It is told in one line. */
export class UserError extends Error {}

const REASONS: Record<string, string> = {
  ENOENT: "no such file or folder",
  EACCES: "permission denied",
  EPERM: "permission denied",
  EISDIR: "it is a folder",
  ENOTDIR: "a part of the path is not a folder",
  EEXIST: "it exists already",
  ENOSPC: "the disk is full",
  EADDRINUSE: "the address is in use",
  ELOOP: "too many symbolic links",
};

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

export function reasonOf(error: unknown): string {
  return REASONS[codeOf(error) ?? ""] ?? (error instanceof Error ? error.message : String(error));
}

const MOST_TOLD = 3;

/** The input was read, and holds nothing of Salt's. */
export class UnrecognisedInput extends UserError {
  constructor(readonly rejections: Rejection[]) {
    const told = rejections.slice(0, MOST_TOLD).map(rejectionText);
    super(
      [...told, ...(rejections.length > MOST_TOLD ? [`and ${rejections.length - MOST_TOLD} more`] : [])].join("; "),
    );
  }
}

/** Ends a command whose reader has gone. That is no error. */
export class SeenEnough extends Error {}
