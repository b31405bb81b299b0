import { FROM_MASTER, FROM_MINION } from "../messages/speaker.js";
import type { Side } from "../observation.js";
import { TELLING_MESSAGE } from "../text/log-reader.js";

// A counted repeat would keep a place to go back to for each character, which takes three times as long.
const START = String.raw`\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d{3} \[salt[^[\]\n]*\]`;
const QUIET = String.raw`\[(?:DEBUG|TRACE|INFO|PROFILE|GARBAGE) *\](?:\[\d+\])? `;
const RENDERED = String.raw`Results of YAML rendering: \r?\n\w*Dict\(`;
/** Records below warning level that tell nothing, with another record after them, so that no line continues the last. */
const CHATTER = new RegExp(
  String.raw`(?:${START}${QUIET}(?!${TELLING_MESSAGE}|Executing |get_iter_returns )(?:${RENDERED}|[A-Za-z])[^\n\t\0]*\n){1,200}(?=${START}\[[A-Z]+ *\])`,
  "y",
);

/**
 * What matters wherever in a line it stands: an event, flattened state output, or a sign of the other side's log.
 * The engine skips ahead far better for two texts than for more, so each pair has a search of its own.
 */
const newsBeside = (...signs: RegExp[]): RegExp[] =>
  [/Sending event|get_event\(/, /Function: |Data failed/, ...signs].map(({ source }) => new RegExp(source, "g"));
const NEWS = {
  master: newsBeside(FROM_MINION),
  minion: newsBeside(FROM_MASTER),
  unknown: newsBeside(FROM_MINION, FROM_MASTER),
};

/** Finds the lines of a piece of a log that no reader could use, which at debug level are nearly all. */
export class LogChatter {
  /** How many lines `skip` last passed over. */
  lines = 0;
  /** Where each pattern was last found. */
  private readonly found = new Map<RegExp, number>();

  constructor(private readonly text: string) {}

  /** Gives the start of the next line that must be read. */
  skip(start: number, side: Side | undefined): number {
    const { text } = this;
    // The line with the news is left without its end, so that it can follow chatter, and be none.
    const newsEnd = text.indexOf("\n", Math.min(...NEWS[side ?? "unknown"].map((news) => this.next(news, start))));
    const before = newsEnd < 0 ? text : text.slice(0, newsEnd);
    let at = start;
    this.lines = 0;
    CHATTER.lastIndex = start;
    while (CHATTER.test(before))
      for (const end = CHATTER.lastIndex; at < end; this.lines++) at = text.indexOf("\n", at) + 1;
    return at;
  }

  private next(pattern: RegExp, from: number): number {
    let at = this.found.get(pattern) ?? -1;
    if (at < from) {
      pattern.lastIndex = from;
      at = pattern.exec(this.text)?.index ?? this.text.length;
      this.found.set(pattern, at);
    }
    return at;
  }
}
