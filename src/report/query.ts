import { passesAnyName } from "./selection.js";

/** What a word can be about. Each but `text` can be put before it, as in `minion:web1`. */
type Field = "minion" | "group" | "jid" | "fun" | "sls" | "user" | "cause" | "status" | "text";

type Names = readonly (string | null | undefined)[];

interface Word {
  field: Field | undefined;
  /** Any one may match. */
  patterns: string[];
}

/** Each word is a bit of a small integer. */
const MOST_WORDS = 30;

function wordOf(typed: string): Word[] {
  const [, field, value = ""] = /^(?:(minion|group|jid|fun|sls|user|cause|status):)?(.*)$/.exec(typed) ?? [];
  const patterns = value.split(",").filter(Boolean);
  return patterns.length === 0 ? [] : [{ field: field as Field | undefined, patterns }];
}

/** As on the command line, a glob or a named field's value matches a whole name. Any other word matches a part. */
function matches({ field, patterns }: Word, about: Field, names: string[]): boolean {
  if (field !== undefined && field !== about) return false;
  const takesParts = field === undefined || field === "jid";
  return (
    passesAnyName(patterns, names) || (takesParts && patterns.some((part) => names.some((name) => name.includes(part))))
  );
}

/** The words of a search. A set of them is a number, so that what a job, a minion and a finding each match adds up. */
export class Words {
  readonly all: number;
  private readonly words: Word[];

  constructor(text: string) {
    this.words = [...new Set(text.toLowerCase().split(/\s+/))].flatMap(wordOf).slice(0, MOST_WORDS);
    this.all = 2 ** this.words.length - 1;
  }

  /** The words that one of these names matches. */
  in(about: Field, names: Names): number {
    if (this.all === 0) return 0;
    const lower = names.flatMap((name) => name?.toLowerCase() ?? []);
    return this.words.reduce((set, word, bit) => (matches(word, about, lower) ? set | (1 << bit) : set), 0);
  }
}
