// What the scanner in `assembly/` and its caller agree on. Both compile this file, so it holds only whole numbers.

/** The fields of the record that describes the event just scanned. Positions are addresses in the scanner's memory. */
export const FRAMING = 0;
/** How many lines it took, and how many of them stand before and after its data. */
export const LINES = 1;
export const LINES_BEFORE = 2;
export const BLANK_LINES = 3;
export const TAG_START = 4;
export const TAG_END = 5;
export const DATA_START = 6;
export const DATA_END = 7;
export const TOPIC = 8;
/** Words: the minion, the jid, the beacon's name, the function, and the stamp up to its minute. */
export const MINION = 9;
export const JID = 10;
export const BEACON_NAME = 11;
export const FUNCTION = 12;
export const STAMP_MINUTE = 13;
export const STAMP_MICROS = 14;
export const TRAITS = 15;
export const BODY = 16;
export const BODY_START = 17;
export const BODY_END = 18;
/** How many of the body's members are listed at `MEMBERS`, and how many of those are plain successes. */
export const MEMBER_COUNT = 19;
export const QUIET_COUNT = 20;
/** How many long lists are listed at `LISTS`. */
export const LIST_COUNT = 21;
/** It grows whenever the words are forgotten. */
export const GENERATION = 22;
export const LAST_WORD = 23;
/** Of a scheduled run: the word for the JSON of its arguments, and where its jid ends, which is never a word. */
export const ARGUMENTS = 24;
export const JID_END = 25;
export const FIELDS = 26;

/** `FRAMING`: as `state.event` prints it, with `pretty=True`, as salt-api sends it, and as a line of `{tag, data}`. */
export const PLAIN = 0;
export const PRETTY = 1;
export const STREAMED = 2;
export const WRAPPED = 3;

/** `TOPIC`. An event is other than `OTHER` only if its ids and its stamp are spelt as usual. */
export const OTHER = 0;
export const RETURN = 1;
export const BEACON = 2;
export const REFRESH = 3;

/** `TRAITS` are bits. */
export const HAS_CMD = 1;
export const HAS_RETCODE_0 = 2;
export const HAS_SUCCESS = 4;
export const HAS_USER = 8;
/** It names a target, as a run does that the minion began itself. */
export const HAS_TARGET = 16;
/** A beacon's tag goes on after its name. */
export const HAS_LONGER_TAG = 32;
export const IS_SCHEDULED = 64;

/** `BODY`: what a return returned. A record is an object with nothing in it that could be a state or an error. */
export const DOUBTFUL = 0;
export const SIMPLE = 1;
export const TEXT = 2;
export const EMPTY = 3;
export const RECORD = 4;
export const QUIET_STATES = 5;

/** Which states are more than plain successes: the failed ones, also those with changes, or also the slowest. */
export const FAILURES = 0;
export const CHANGES = 1;
export const TIMES = 2;

/** What `scan` gives in place of the event's end. */
export const DECLINED = 0;
export const UNFINISHED = 1;

/** Addresses. The first bytes stay zero, so that a position of 0 fails whatever is tried next. */
export const RECORD_AT = 64;
/** Each is the start and end of a key, and the start and end of its list. */
export const LISTS = 256;
export const MOST_LISTS = 4;
/** Where the compiler puts the scanner's own constants. */
export const CONSTANTS = 512;
/** Each is a start, an end, and a duration of eight bytes, which is -1 for a member that must be parsed. */
export const MEMBERS = 4096;
export const MOST_MEMBERS = 32768;
/** The words of the list that was read last. */
export const NAMES = MEMBERS + 16 * MOST_MEMBERS;
export const MOST_NAMES = 65536;
/** For each word, the address of its spelling. The four bytes before that hold its length. */
export const WORDS = NAMES + 4 * MOST_NAMES;
export const MOST_WORDS = 131072;
export const SLOTS = WORDS + 4 * MOST_WORDS;
export const SPELLINGS = SLOTS + 8 * MOST_WORDS;
export const INPUT = SPELLINGS + 64 * MOST_WORDS;
/** A larger event is left to the plain parser. */
export const INPUT_SIZE = 8388608;
export const MEMORY_SIZE = INPUT + INPUT_SIZE + 65536;
