import { maskBlocks } from "./secrets/blocks.js";
import { safeCommandLine, withSafeCommands } from "./secrets/command-line.js";
import { GivenSecrets } from "./secrets/given.js";
import { maskMarked } from "./secrets/marked.js";
import { commandsIn, possibleCommandsIn } from "./secrets/quoted-commands.js";
import { maskRandom } from "./secrets/random.js";

export type Mask = (text: string) => string;

/** For a user who asked for the data. */
export const unmasked: Mask = (text) => text;

/** Masks what looks like a password, token or key. It cannot know an ordinary word that nothing marks as one. */
export function maskSecrets(text: string): string {
  const lines = maskBlocks(withSafeCommands(text, commandsIn(text)));
  const marked = maskMarked(lines);
  // A secret that is marked once may be repeated bare.
  const mayRepeat = marked !== text || possibleCommandsIn(text).length > 0;
  return maskRandom(mayRepeat ? new GivenSecrets().readMessage(text).mask(marked) : marked);
}

/** Also masks the values that were given by name. Most returns have no text to mask, so `read` waits for the first. */
export function maskWith(read: (given: GivenSecrets) => GivenSecrets, mask: Mask = maskSecrets): Mask {
  if (mask === unmasked) return mask;
  let given: GivenSecrets | undefined;
  return (text) => {
    given ??= read(new GivenSecrets());
    // Commands go first, then the job's own secrets, and patterns last: each is known only while it is whole.
    return mask === maskSecrets ? mask(given.mask(text)) : given.mask(mask(given.hideCommands(text)));
  };
}

/** The mask for a job's errors, which may repeat its arguments. */
export const maskFor = (args: unknown, fun?: string): Mask => maskWith((given) => given.readArguments(args, fun));

/**
 * A typed command line as a report may quote it: `net user bob hunter2 /add` gives `net user … /add`.
 * Use this for any command of the input that a finding shows, unless the user asked for the data.
 */
export const quoteTypedCommand = (line: string): string => maskSecrets(safeCommandLine(line));
