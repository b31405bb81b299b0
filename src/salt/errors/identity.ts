import { generalize } from "../fingerprint.js";
import { thingOf } from "../reasons/precedence.js";
import type { ReasonMatch } from "../reasons/reason-match.js";
import type { ParsedError } from "./parsed-error.js";

/** A shorter text may stand in two errors by chance. */
const SHORTEST_GIST = 8;
/** What Salt puts before an error, which differs with the place where it shows it. */
const WRAPPERS =
  /^(?:Comment: |ERROR(?: executing '\S+')?: |Error running '\S+': |Unable to manage file: |Pillar render error: |Rendering exception occurred: |An exception occurred in this state: |[\w.]*(?:Error|Exception): )+/;

/** The line by which an error outside any return is cited. */
export const quotedLine = ({ reason, message }: ParsedError): string => reason?.line || message;

const lettersOf = (text: string): string => generalize(text).replace(/[^\p{L}\p{N}]+/gu, "");

/** Whether this line, as it was shown once, is part of the error. */
export function holdsLine(error: ParsedError, line: string | undefined): boolean {
  const gist = lettersOf((line ?? "").replace(WRAPPERS, "").replace(/; line \d+.*|\S*…$/, ""));
  const { message, detail, words, source, streams = [], exceptions = [] } = error;
  const texts = [message, detail, words, source, ...streams, ...exceptions.map((each) => each.line)];
  return gist.length >= SHORTEST_GIST ? texts.some((text) => text && lettersOf(text).includes(gist)) : line === message;
}

function isSameMatch(a: ReasonMatch | undefined, b: ReasonMatch | undefined): boolean {
  const [mine, theirs] = [a && thingOf(a), b && thingOf(b)];
  return a !== undefined && a.name === b?.name && (mine === undefined || theirs === undefined || mine === theirs);
}

export const isInSameFile = ({ file: a }: ParsedError, { file: b }: ParsedError): boolean =>
  a !== undefined && a.path === b?.path && a.line === b.line;

/** Whether two places of the input show one error, as a log's record and the return that it is about do. */
export function isSameError(a: ParsedError, b: ParsedError): boolean {
  if (isInSameFile(a, b)) return true;
  if (a.reason && b.reason)
    return (
      isSameMatch(a.reason, b.reason) || isSameMatch(a.reason.inner, b.reason) || isSameMatch(a.reason, b.reason.inner)
    );
  if (a.cause && a.cause === b.cause && a.sls !== undefined && a.sls === b.sls) return true;
  // A failed state's changes are logged as a bare dictionary.
  return a.message === "{…}" || holdsLine(b, a.detail ?? a.message) || holdsLine(a, b.message);
}
