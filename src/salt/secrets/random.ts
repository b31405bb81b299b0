/** Not `***`, so that a finding's id can treat it as it does any request id. */
export const TOKEN_MASK = "[***]";

const SHORTEST = 16;
/** In one case only, or with slashes and dashes in it, a name looks more like a token. */
const SHORTEST_DOUBTFUL = 20;
/** Up to here, one long word among the abbreviations makes a name, as in `SQLServer2019SP1CU12x64`. */
const LONGEST_NAME = 30;
const RUN = /[\w+/-]{16,}={0,2}/g;
const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const UNSPEAKABLE = /^[^aeiouy]+$|[^aeiouy]{5}|q[^ul]|[jz][^aeiouy]|[^aeiouy][jq]|[^aeiouynu]x|v[^aeiouyc]|[^aeiouy]z/;
/** A random part of a file's path, and a fingerprint or a checksum, are things to look up. */
const KEPT_AFTER =
  /(?:(?:^|[\s'"=(:`])(?:\/(?:tmp|var|etc|usr|opt|srv|home|root|run|nix|mnt|dev|proc|sys|lib|data|snap)\/|salt:\/\/|[A-Z]:\\)[^\s'"=?,]*|\b(?:SHA|sha|MD|md)\d{1,3}[:=-])$/;
/** Another system's support asks for these. */
const REQUEST_ID = /(?:request|trace|correlation|host|x-amz)[ _-]?id(?:-2)?\W{1,5}$/i;
const LOOK_BACK = 300;

const isWord = (piece: string): boolean =>
  piece.length >= 3 && /[a-z]/.test(piece) && !UNSPEAKABLE.test(piece.toLowerCase());

/** Names are made of words. In a token, the cases and the digits take turns, and little can be pronounced. */
function isNoise(text: string): boolean {
  const pieces = text.match(PIECE) ?? [];
  const isLongWord = (piece: string): boolean =>
    /^[A-Z](?=[a-z]{5})(?:[^aeiou]*[aeiou]){2}/.test(piece) && isWord(piece);
  if (text.length < LONGEST_NAME && pieces.some(isLongWord)) return false;
  const inWords = pieces.reduce((sum, piece) => sum + (isWord(piece) ? piece.length : 0), 0);
  const turnsOften = pieces.length * 2.6 >= text.length;
  return pieces.length * 3.5 >= text.length && inWords < text.length * (turnsOften ? 0.6 : 0.5);
}

const hasBothCases = (text: string): boolean => /[a-z]/.test(text) && /[A-Z]/.test(text);

function isToken(word: string): boolean {
  if (word.length < SHORTEST || /^(?:0x|[A-Za-z]{0,8})[\da-f]+$|^[\dA-F]+$/.test(word)) return false;
  if (hasBothCases(word)) return isNoise(word);
  return (
    word.length >= SHORTEST_DOUBTFUL &&
    (word.match(/\d[a-z]/gi)?.length ?? 0) >= (/[a-z]/.test(word) ? 3 : 2) &&
    isUnspoken(word)
  );
}

const isUnspoken = (word: string): boolean =>
  (word.toLowerCase().match(/[a-z]{4,}/g) ?? []).filter(isWord).join("").length * 2 < word.length;

/** A part of a run that no token would hold by chance: a word, a number, or a word and its number. */
const isName = (part: string): boolean => /^(?:[a-z]{2,}|[A-Z]{3,}|[A-Z][a-z]{3,})\d{0,4}$|^v?\d+$/.test(part);

/** The start and the end of the token in a run. Base64 has separators in it, so it may span several parts. */
function tokenIn(run: string): [number, number] | undefined {
  // The commonest run is a jid.
  if (!/[A-Za-z]/.test(run)) return undefined;
  const parts = [...run.matchAll(/[A-Za-z\d]+/g)].filter(([part]) => !isName(part));
  const [first, last] = [parts[0], parts.at(-1)];
  if (!first || !last) return undefined;
  const to = last.index + last[0].length;
  const span = run.slice(first.index, to);
  const mixed = parts.filter(([part]) => part.length >= 5 && /[A-Z]/.test(part.slice(1)) && /[a-z]/.test(part));
  const isScattered =
    span.length >= SHORTEST_DOUBTFUL &&
    mixed.reduce((sum, [part]) => sum + part.length, 0) * 2 > span.length &&
    isNoise(span.replace(/[_+/-]/g, ""));
  if (!isScattered && !parts.some(([part]) => isToken(part))) return undefined;
  return [first.index, /^=+$/.test(run.slice(to)) ? run.length : to];
}

/** Masks long random-looking tokens. Jids, hexadecimal hashes, UUIDs and versions are none. */
export function maskRandom(text: string): string {
  return text.replace(RUN, (run: string, at: number) => {
    const [from, to] = tokenIn(run) ?? [];
    if (from === undefined) return run;
    const before = text.slice(Math.max(0, at + from - LOOK_BACK), at + from);
    return KEPT_AFTER.test(before) || REQUEST_ID.test(before) ? run : run.slice(0, from) + TOKEN_MASK + run.slice(to);
  });
}
