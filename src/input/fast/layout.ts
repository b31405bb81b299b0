// What the scanner in `assembly/` and its caller agree on. Both compile this file, so it holds only whole numbers.

/** The fields of the row that describes an event. Positions are addresses in the scanner's memory. */
export const START = 0;
export const END = 1;
/** How many numbers the row has, with those that follow its fields. */
export const SIZE = 2;
export const FRAMING = 3;
/** How many lines it took, and how many of them stand before and after its data. */
export const LINES = 4;
export const LINES_BEFORE = 5;
export const BLANK_LINES = 6;
export const TAG_START = 7;
export const TAG_END = 8;
export const DATA_START = 9;
export const DATA_END = 10;
export const TOPIC = 11;
/** Words: the minion, the jid or the beacon's name, the function, and the stamp up to its minute. */
export const MINION = 12;
export const SUBJECT = 13;
export const FUNCTION = 14;
export const STAMP_MINUTE = 15;
export const STAMP_MICROS = 16;
export const TRAITS = 17;
export const BODY = 18;
export const BODY_START = 19;
export const BODY_END = 20;
/** Of a scheduled run: the word for the JSON of its arguments, and where its jid stands, which is never a word. */
export const ARGUMENTS = 21;
export const JID_START = 22;
export const JID_END = 23;
/**
 * How many of a state run's plain successes need no parsing. If there are any, the start and end of each other member
 * follow the fields. If not, long lists of ids do: for each its key, start, end and length, and then its words.
 */
export const OMITTED = 24;
/** The first four bytes of a body that is text, which spare the caller a look at the input. */
export const TEXT_HEAD = 25;
/** A hash of the `__sls__` of a run's states, in their order, by which the caller knows a list that it has read before. */
export const SLS_HASH = 26;
/** A row is copied four fields at a time. */
export const FIELDS = 28;

/** The key of such a list. */
export const MINIONS_KEY = 0;
export const TARGET_KEY = 1;
export const PRESENT_KEY = 2;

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

/** Addresses. The first bytes stay zero, so that a position of 0 fails whatever is tried next. */
export const RECORD_AT = 64;
/** Each is a key, and the start and end of its list. */
export const LISTS = 256;
export const MOST_LISTS = 4;
/** Where the compiler puts the scanner's own constants. */
export const CONSTANTS = 512;
/** The keys that objects of some kinds had last: a state's, and then those of events, by their tags. */
export const SHAPES = 4096;
export const SHAPE_SIZE = 1024;
export const SHAPES_PER_FORM = 17;
/** Each is a start, an end, and a duration of eight bytes, which is -1 for a member that must be parsed. */
export const MEMBERS = SHAPES + 2 * SHAPES_PER_FORM * SHAPE_SIZE;
export const MOST_MEMBERS = 32768;
/** The words of the list that was read last. */
export const NAMES = MEMBERS + 16 * MOST_MEMBERS;
export const MOST_NAMES = 65536;
export const ROWS = NAMES + 4 * MOST_NAMES;
/** No row begins past this, and the largest fits after it. */
export const LAST_ROW = ROWS + 1048576;
/** For each word, the address of its spelling. The four bytes before that hold its length. */
export const WORDS = LAST_ROW + 4 * MOST_LISTS * MOST_NAMES + 4096;
export const MOST_WORDS = 131072;
export const SLOTS = WORDS + 4 * MOST_WORDS;
export const SPELLINGS = SLOTS + 8 * MOST_WORDS;
export const INPUT = SPELLINGS + 64 * MOST_WORDS;
/** A larger event is left to the plain parser. */
export const INPUT_SIZE = 8388608;
export const MEMORY_SIZE = INPUT + INPUT_SIZE + 65536;
