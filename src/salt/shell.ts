/** Quotes one word for a POSIX shell. Unprintable characters are spelled out, so that pasting is safe too. */
function quoteWord(word: string): string {
  if (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word)) return word;
  if (!/\p{C}/u.test(word)) return `'${word.replaceAll("'", `'\\''`)}'`;
  const spell = (char: string): string =>
    [...new TextEncoder().encode(char)].map((byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join("");
  return `$'${word.replace(/[\\'\p{C}]/gu, spell)}'`;
}

export const quoteCommand = (words: readonly string[]): string => words.map(quoteWord).join(" ");

/** Splits a typed command into words, up to a pipe, redirection or comment. Nothing if a quote is left open. */
export function splitCommand(line: string): string[] | undefined {
  const words: string[] = [];
  let word: string | undefined;
  let quote: string | undefined;
  for (let at = 0; at < line.length; at++) {
    const char = line.charAt(at);
    if (char === quote) quote = undefined;
    else if (char === "\\" && (!quote || (quote === '"' && /["\\$`]/.test(line.charAt(at + 1)))))
      word = (word ?? "") + line.charAt(++at);
    else if (quote) word = (word ?? "") + char;
    else if (char === "'" || char === '"') [quote, word] = [char, word ?? ""];
    else if ("|;&>".includes(char) || (char === "#" && word === undefined)) {
      if (char === ">" && word === "2") word = undefined;
      break;
    } else if (char !== " " && char !== "\t") word = (word ?? "") + char;
    else if (word !== undefined) {
      words.push(word);
      word = undefined;
    }
  }
  if (quote) return undefined;
  return word === undefined ? words : [...words, word];
}
