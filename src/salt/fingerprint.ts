import type { Failure } from "./errors/parsed-error.js";
import { TOKEN_MASK } from "./secrets/random.js";
import { hashText } from "./values.js";

/** What differs between hosts in one and the same error. Short numbers stay, since 404 and 500 are different errors. */
const VARIABLE_PARTS: [RegExp, string][] = [
  [/\b(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? )?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) +\d{1,2}\b/g, "#"],
  [/\d{4}-\d\d-\d\d[T ]?|\b\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d+)?/g, "#"],
  [/(?<![\w/])(?:[A-Z]:\\|\/)[^\s'":,;)]+/g, "/"],
  [/\b\d{1,3}(?:\.\d{1,3}){3}\b|\b(?:[0-9a-f]{0,4}:){3,7}[0-9a-f]{1,4}\b/g, "@"],
  [/\b[a-z][a-z\d-]*(?:\.[a-z\d-]+)+\.(?:[a-z]{2,3}|local|internal|corp|example|cloud|test)\b/g, "@"],
  [/\b(host|server|node|on|from|to)(:? ['"]?)[a-z][a-z-]*\d[a-z\d-]*/g, "$1$2@"],
  [/\b(pid|process)([ =:]{1,3})\d+/gi, "$1$2#"],
  [/\[\d+\]:|\b0x[0-9a-f]+\b|\b(?=[a-f-]*\d)[0-9a-f-]{8,}\b|\d{4,}/gi, "#"],
  [/\b\d+(?:\.\d+)? ?(?:ms|s|secs?|seconds?|minutes?|bytes|[kKMG]i?B)\b/g, "#"],
];

/** A request id or a token: a word in which digits and the two cases take turns, as they do in no name. */
function isToken(word: string): boolean {
  const turns = word.match(/[\d#](?=[A-Za-z])|[A-Za-z](?=[\d#])|[a-z](?=[A-Z])/g)?.length ?? 0;
  if (!/[\d#]/.test(word)) return word.length >= 16 && (turns * 4 >= word.length || !/[a-z]/.test(word));
  return turns >= 4 || (word.length >= 9 && !/[a-z]/.test(word));
}

const withoutTokens = (text: string): string =>
  text.replaceAll(TOKEN_MASK, "#").replace(/[A-Za-z\d#+]{8,}={0,2}/g, (word) => (isToken(word) ? "#" : word));

const withoutVariables = (text: string): string =>
  VARIABLE_PARTS.reduce((rest, [pattern, stand]) => rest.replace(pattern, stand), text);

export const generalize = (text: string): string => withoutTokens(withoutVariables(text));

/** Two hashes, of the text and of its reverse, since one error must never hide behind another. */
export const digest = (text: string): string =>
  [text, text.split("").reverse().join("")].map((each) => (hashText(each) >>> 0).toString(36)).join("");

function withoutHost(text: string, minion: string): string {
  let general = text;
  for (const name of [minion, minion.split(".")[0] ?? ""]) {
    if (!name || name.length > 255 || !general.includes(name)) continue;
    const escaped = name.replace(/[^\w]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
    general = general.replace(new RegExp(`(?<![A-Za-z0-9])${escaped}(?![A-Za-z0-9])`, "g"), "@");
  }
  return general;
}

const isAboutFunction = (cause: string): boolean =>
  cause === "exception" || cause === "nonzero-exit" || cause === "function-unavailable";

/** Text that is equal for one error on many minions, and differs for different errors. `known` saves repeated work. */
export function fingerprint(
  failure: Failure,
  fun: string | undefined,
  minion: string,
  known: Map<string, string>,
): string {
  const { cause, sls, stateId = "", exitCode } = failure;
  const source = cause === "render-error" ? (failure.source ?? "") : "";
  if (cause === "state-locked" || cause === "no-top-match") return "";
  const general = (text: string): string => {
    const own = withoutHost(text, minion);
    const result = known.get(own) ?? generalize(own);
    known.set(own, result);
    return result;
  };
  if (cause === "state-failed")
    return [withoutHost(stateId, minion), failure.fun, exitCode, general(failure.message)].join("\n");
  const subject = isAboutFunction(cause) ? (failure.fun ?? fun) : withoutHost(sls ?? "", minion);
  return [subject, exitCode, general(source), general(failure.message)].join("\n");
}

/** What failed: a state, an SLS or a function. A finding's id follows from this, and never from the error's text. */
export function subjectOf(
  { cause, sls = "", stateId = "", fun }: { cause: string; sls?: string; stateId?: string; fun?: string },
  jobsFunction: string | undefined,
  minion: string | undefined,
): string {
  const what =
    cause === "state-failed" || cause === "conflicting-ids"
      ? `${stateId} ${fun}`
      : isAboutFunction(cause)
        ? (fun ?? jobsFunction ?? "")
        : sls;
  return `${minion === undefined ? "master-" : ""}${digest(withoutHost(what, minion ?? ""))}`;
}

/** The first few words of an error that no job holds, which are all that it has for a subject. */
export const openingOf = (words: string): string =>
  generalize(words.trim().split(/[:\n]/, 1)[0] ?? "")
    .split(/\s+/, 6)
    .join(" ");
