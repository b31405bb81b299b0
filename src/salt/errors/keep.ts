import { findReason } from "../reasons/match.js";
import { commandsOfState } from "../secrets/command-line.js";
import { type Mask, maskWith } from "../secrets.js";
import { clip, detach } from "../values.js";
import type { ParsedError } from "./parsed-error.js";

const LONGEST_MESSAGE = 300;
/** Of an error's words, so much of the start and of the end is kept, for clues to be looked for in. */
const KEPT_ENDS = 600;
const [MOST_EXCEPTIONS, MOST_FRAMES] = [3, 12];
const SHORT_TEXTS = ["detail", "command", "awaits", "sls", "source", "stateId", "fun", "lockedBy"] as const;

/** Masks before it shortens, since half a secret would no longer be recognised. */
export function keepText(text: string, mask: Mask): string {
  return clip(mask(text.slice(0, 10 * LONGEST_MESSAGE)), LONGEST_MESSAGE);
}

/** Also shows a state's command line only in its safe form, and masks a secret that one part names and another repeats. */
export function maskOfError(error: Partial<ParsedError>, mask: Mask): Mask {
  const { words = "", streams = [], excerpt, command = "", stateId, fun } = error;
  return maskWith((given) => {
    for (const line of commandsOfState(fun, stateId, command)) given.readCommand(line);
    return [command, words, ...streams, ...(excerpt?.lines ?? [])].reduce(
      (read, text) => read.readMessage(text),
      given,
    );
  }, mask);
}

function keepWords(words: string, mask: Mask): string {
  const isLong = words.length > 4 * KEPT_ENDS;
  const masked = mask(isLong ? `${words.slice(0, 2 * KEPT_ENDS)}\n${words.slice(-2 * KEPT_ENDS)}` : words);
  return detach(isLong ? `${masked.slice(0, KEPT_ENDS)}\n${masked.slice(-KEPT_ENDS)}` : masked);
}

/** Finds the error's reason, and keeps of its text only what is short and masked. */
export function keepError<T extends ParsedError>(error: T, jobMask: Mask): T {
  const mask = maskOfError(error, jobMask);
  const keep = (text: string): string => keepText(text, mask);
  const { message, words, streams, exceptions, excerpt, file, definedIn, reads } = error;
  const reason = error.reason ?? (error.awaits ? undefined : findReason(error, mask));
  const kept: T = { ...error, reason, message: keep(message) };
  kept.words = words === message && message.length <= LONGEST_MESSAGE ? kept.message : keepWords(words, mask);
  for (const key of SHORT_TEXTS) kept[key] &&= keep(error[key] ?? "");
  kept.streams = streams?.map((text) => detach(text.slice(-KEPT_ENDS)));
  kept.exceptions = exceptions?.slice(-MOST_EXCEPTIONS).map(({ line, frames, isHandled }) => ({
    line: line && keep(line),
    frames: frames
      .slice(-MOST_FRAMES)
      .map((frame) => ({ ...frame, file: detach(frame.file), function: frame.function && detach(frame.function) })),
    isHandled,
  }));
  kept.excerpt = excerpt && { ...excerpt, lines: excerpt.lines.map(keep) };
  kept.file = file && { ...file, path: keep(file.path) };
  kept.definedIn = definedIn?.map(keep);
  kept.reads = reads?.map(({ source, name }) => ({ source, name: name && keep(name) }));
  return kept;
}
