import { maskBlocks } from "./secrets/blocks.js";
import { GivenSecrets } from "./secrets/given.js";
import { maskMarked } from "./secrets/marked.js";
import { maskRandom } from "./secrets/random.js";

export type Mask = (text: string) => string;

/** For a user who asked for the data. */
export const unmasked: Mask = (text) => text;

/** Masks what looks like a password, token or key. It cannot know an ordinary word that nothing marks as one. */
export function maskSecrets(text: string): string {
  const lines = maskBlocks(text);
  const marked = maskMarked(lines);
  // A secret that is marked once may be repeated bare.
  return maskRandom(marked === lines ? marked : new GivenSecrets().readMessage(lines).mask(marked));
}

/** Also masks the values that were given by name. Most returns have no text to mask, so `read` waits for the first. */
export function maskWith(read: (given: GivenSecrets) => GivenSecrets, mask: Mask = maskSecrets): Mask {
  if (mask === unmasked) return mask;
  let given: GivenSecrets | undefined;
  return (text) => {
    given ??= read(new GivenSecrets());
    // What was given goes first, since a pattern may take only a part of it.
    return mask(given.mask(text));
  };
}

/** The mask for a job's errors. `earlier` is what its other events gave away. */
export const maskFor = (args: unknown, fun?: string, earlier?: GivenSecrets): Mask =>
  maskWith((given) => given.include(earlier).readArguments(args, fun));
