/** Text that must stay text: no emphasis, links, HTML, mentions or references to other tickets. */
export function escapeMarkdown(text: string): string {
  return text
    .replace(/[\\`*[\]<>|~]|(?<![A-Za-z\d])_|_(?![A-Za-z\d])|&(?=#?\w+;)|^[#+-]/g, "\\$&")
    .replace(/(?<![\w`#.])[@#][\w-]+|\b(?:https?:\/\/|www\.)[^\s\\]+/g, "`$&`");
}

const longestBackticks = (text: string): number =>
  (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);

export function codeSpan(text: string): string {
  const fence = "`".repeat(longestBackticks(text) + 1);
  return fence.length > 1 ? `${fence} ${text} ${fence}` : `${fence}${text}${fence}`;
}

export function codeBlock(lines: string[], language: string, indent = ""): string {
  const fence = "`".repeat(Math.max(3, longestBackticks(lines.join("\n")) + 1));
  return [fence + language, ...lines, fence].map((line) => indent + line).join("\n");
}
