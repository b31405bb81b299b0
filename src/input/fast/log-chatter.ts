import { FROM_MASTER, FROM_MINION } from "../messages/speaker.js";
import type { Side } from "../observation.js";
import { TELLING_MESSAGE } from "../text/log-reader.js";

const START = String.raw`\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d{3} \[salt[^[\]\n]{0,100}\]`;
const QUIET = String.raw`\[(?:DEBUG|TRACE|INFO|PROFILE|GARBAGE) *\](?:\[\d{1,10}\])? `;
const RENDERED = String.raw`Results of YAML rendering: \r?\n\w*Dict\(`;
/** A record below warning level that tells nothing, with another record after it, so that no line continues it. */
const CHATTER = new RegExp(
  String.raw`${START}${QUIET}(?!${TELLING_MESSAGE}|Executing |get_iter_returns )(?:${RENDERED}|[A-Za-z])[^\n\t\0]*\n(?=${START}\[[A-Z]+ *\])`,
  "y",
);

/** What matters wherever in a line it stands: an event, flattened state output, or a sign of the other side's log. */
const newsBeside = (...signs: RegExp[]): RegExp =>
  new RegExp(
    [String.raw`Sending event|get_event\(|Function: |Data failed`, ...signs.map(({ source }) => source)].join("|"),
    "g",
  );
const NEWS = {
  master: newsBeside(FROM_MINION),
  minion: newsBeside(FROM_MASTER),
  unknown: newsBeside(FROM_MINION, FROM_MASTER),
};

/** Finds the lines of a piece of a log that no reader could use, which at debug level are nearly all. */
export class LogChatter {
  /** How many lines `skip` last passed over. */
  lines = 0;
  private news: { pattern: RegExp | undefined; at: number } = { pattern: undefined, at: 0 };

  constructor(private readonly text: string) {}

  /** Gives the start of the next line that must be read. */
  skip(start: number, side: Side | undefined): number {
    const { text } = this;
    let at = start;
    this.lines = 0;
    CHATTER.lastIndex = start;
    while (CHATTER.test(text) && CHATTER.lastIndex <= this.nextNews(at, NEWS[side ?? "unknown"])) {
      const end = CHATTER.lastIndex;
      for (; at < end; this.lines++) at = text.indexOf("\n", at) + 1;
    }
    return at;
  }

  private nextNews(from: number, pattern: RegExp): number {
    if (pattern !== this.news.pattern || from > this.news.at) {
      pattern.lastIndex = from;
      this.news = { pattern, at: pattern.exec(this.text)?.index ?? this.text.length };
    }
    return this.news.at;
  }
}
