import { allOf, anyOf, type Clue, excerpt, fact, marked, says, shows, when } from "./clues.js";
import type { Suspect } from "./reason.js";
import { atFault } from "./rendering.js";

const detail = (pattern: RegExp): Clue => fact("detail", pattern);
const WANTS_COLON = detail(/expected ':'/);
const SECOND_COLON = detail(/^mapping values/);

/** YAML notices a missing colon only on the next line. */
const above = (pattern: RegExp): Clue =>
  when(({ error }) => {
    const { lines = [], marked = 0 } = error?.excerpt ?? {};
    return pattern.test(lines.slice(0, marked).findLast((line) => line.trim() !== "") ?? "");
  });

export const JINJA_LEFT_OVER: Suspect = {
  name: "jinja-left-over",
  title: "a Jinja tag reached YAML without being rendered",
  why: "Jinja did not take it for a tag: there is a space inside its opening braces, or the file's first line or the renderer setting leaves Jinja out.",
  isRare: true,
  shownBy: [marked(/^\s*\{ ?%|\{ \{|: \{\{ ?[a-z]\w*[\w.]* ?\}\}/)],
  favouredBy: [detail(/unhashable|unacceptable key/)],
  fix: [{ note: "write {% and {{ with no space inside, and see that a #! line at the top has jinja before yaml" }],
};

/** The mistakes behind YAML's syntax errors. Of those that the input shows, the first is told. */
export const YAML_MISTAKES: Suspect[] = [
  {
    name: "backslash-in-quotes",
    title: "a backslash stands between double quotes, where YAML reads it as an escape",
    isRare: true,
    shownBy: [detail(/unknown escape|hex\w+ number/)],
    fix: [{ note: "put a Windows path or a regular expression in single quotes" }],
  },
  {
    name: "star-not-quoted",
    title: "a value or a target starts with * or &, which YAML reads as an alias or an anchor",
    isRare: true,
    shownBy: [detail(/alphabetic or numeric/)],
    favouredBy: [detail(/undefined alias/)],
    fix: [{ note: "put it in quotes, as in '*' or '*/5'; a real alias needs its anchor above it, in the same file" }],
  },
  {
    name: "quote-not-closed",
    title: "a quote is never closed",
    isRare: true,
    shownBy: [detail(/end of stream/)],
    fix: [{ note: "close it; pass a value that may hold quotes through the yaml_encode filter" }],
  },
  {
    name: "python-value",
    title: "Jinja printed a list or a dictionary as Python writes it, which is not YAML",
    why: "{{ value }} gives Python's own notation. Since 2019.2 Salt's YAML no longer accepts the u'' in it.",
    isRare: true,
    shownBy: [marked(/[[{ ]u'[^']{0,200}'[:,\]]|OrderedDict\(|dict_(?:keys|values|items)\(/)],
    favouredBy: [detail(/unexpected ':'/)],
    fix: [{ note: "pass the value through a filter: {{ value | tojson }}" }],
  },
  JINJA_LEFT_OVER,
  {
    name: "lines-joined",
    title: "a dash in a Jinja tag has removed a line break or an indent that YAML needs",
    why: "{%- removes all white space before the tag, and -%} all that follows it, the next line's indent too.",
    isRare: true,
    favouredBy: [
      marked(/\w(?::| {2,})- \w+:/),
      allOf(
        SECOND_COLON,
        shows("sls", /^\s*\{%- (?:if|for|else|endif|endfor)\b.{0,200}-%\}\s*$/, "trims on both sides"),
      ),
    ],
    fix: [{ note: "take the dashes out of the tags around that line: empty lines do YAML no harm" }],
  },
  {
    name: "indent-wrong",
    title: "a line is indented differently from its neighbours",
    favouredBy: [detail(/expected (?:key|<block end>|'-' indicator|<document start>)|sequence entries/)],
    fix: [{ note: "line up the keys and dashes of one level, with two more spaces for each level below" }],
  },
  {
    name: "colon-missing",
    title: "a key lacks its colon, or the space after it",
    why: "YAML notices only on the next line, so look just above the one that it names.",
    shownBy: [
      allOf(above(/^\s+\w+\.\w+\s*$/), marked(/^\s+- /)),
      allOf(above(/^[^\s#-][^:]*$/), marked(/^\s+\w+\.\w+:?\s*$/)),
    ],
    favouredBy: [allOf(WANTS_COLON, anyOf(marked(/^\s*[\w-]+:[^\s/]/), above(/^\s*[\w-]+:[^\s/]/)))],
    fix: [
      {
        note: "end each ID, and each function that has arguments, with a colon; write a space between a colon and its value",
      },
    ],
  },
  {
    name: "value-not-quoted",
    title: 'a value is not quoted, though it holds ": ", brackets or several lines',
    why: "Jinja pastes a value in as plain text. Its second line starts at the margin, and YAML reads its punctuation as syntax.",
    favouredBy: [
      allOf(SECOND_COLON, atFault(/^\s*(?:- )?[\w.-]+: +[^\s'"{[|>#][^#{]{0,200}?:(?: |$)/, "has a second colon")),
      allOf(WANTS_COLON, excerpt(/^ +(?:- )?[\w-]+: (?:\|-?\n +)?\S.*\n[^\s#][^\n:]*$/m)),
      allOf(
        WANTS_COLON,
        shows("sls", /contents: +\{\{(?!.*(?:yaml|json|indent))/, "puts a value into YAML with no filter"),
      ),
      detail(/expected ','/),
    ],
    fix: [
      { note: "quote the value, or pass it through the yaml_encode or tojson filter if Jinja fills it in" },
      { note: "for a file's text from the pillar, use contents_pillar", only: WANTS_COLON },
    ],
  },
];

export const BAD_CHARACTERS: Suspect[] = [
  JINJA_LEFT_OVER,
  {
    name: "tab",
    title: "a line is indented with a tab",
    shownBy: [says(/tab character|found character '\\t'/), marked(/^ *\t/)],
    favouredBy: [shows("sls", /^ *\t/, "has a tab")],
    ruledOutBy: [says(/found character '[%@`]'/)],
    check: { master: "grep -rnP \\t --include=*.sls /srv/salt /srv/pillar", note: "the lines with tabs" },
    fix: [{ note: "replace the tabs with spaces" }],
  },
  {
    name: "reserved-character",
    title: "a value starts with %, @ or a backtick, and is not quoted",
    shownBy: [marked(/(?:: |- )[%@`]/), says(/found character '[@`]'/)],
    favouredBy: [shows("sls", /(?:: |- )[%@`]/, "starts a value with such a character")],
    fix: [{ note: "quote the value, or pass it through the yaml_encode filter if Jinja fills it in" }],
  },
];
