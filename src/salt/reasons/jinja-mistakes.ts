import { allOf, marked, not, says } from "./clues.js";
import type { Suspect } from "./reason.js";
import { atFault } from "./rendering.js";

const NESTED_BRACES = /\{[{%](?:(?![%}]\})[^'"]|'[^']{0,100}'|"[^"]{0,100}"){0,200}?\{\{/;
const WANTS_COLON = says(/expected token ':', got '\}'|got '\{'/);
const OTHER_LANGUAGE = /\{\{-? *(?:[.$]\w|(?:range|if|with|json|template|index) +[.$"]|end *-?\}\})|%\{%/;

/** The mistakes behind Jinja's syntax errors. Of those that the input shows, the first is told. */
export const JINJA_MISTAKES: Suspect[] = [
  {
    name: "comment-opened",
    title: "{# opens a Jinja comment that nothing closes",
    why: "A shell script has those two characters where it takes a variable's length, and Jinja reads them whatever the file's language.",
    isRare: true,
    shownBy: [says(/Missing end of comment tag/)],
    fix: [{ note: "if it is a comment, close it with #}; otherwise put the line between {% raw %} and {% endraw %}" }],
  },
  {
    name: "tag-misspelt",
    title: "Jinja has no tag '{tag}'",
    isRare: true,
    shownBy: [says(/unknown tag '(?<tag>else?if|elsif|end|fi|done|foreach|endelse|enfif|enif|end_\w{2,5})'/)],
    fix: [{ note: "the tags are if, elif, else and endif, and for and endfor, each in one word" }],
  },
  {
    name: "tag-in-yaml-comment",
    title: "Jinja also reads the lines that # comments out",
    why: "Jinja runs before YAML, and does not know YAML's comments.",
    isRare: true,
    shownBy: [marked(/^\s*#.{0,200}\{[{%]/)],
    fix: [{ note: "comment it out with {# and #}, or delete the line" }],
  },
  {
    name: "block-not-closed",
    title: "the {block} block has no end{block}",
    why: "Jinja notices only where the file or the outer block ends, so the line that it names may be far from the gap.",
    isRare: true,
    shownBy: [
      allOf(
        says(/Unexpected end of template|unknown tag 'end/),
        says(/needs to be\s+closed\s+is\s+'(?<block>\w{2,12})'/),
      ),
    ],
    fix: [
      { note: "add {% end{block} %} where that block should end, or see that the right kind of end tag stands there" },
    ],
  },
  {
    name: "end-without-start",
    title: "no open block goes with that {tag}",
    isRare: true,
    shownBy: [says(/unknown tag '(?<tag>end[a-z]{2,8}|else|elif)'/)],
    fix: [
      { note: "delete it, or mend the tag above that should open the block: it must start with {%, with no space" },
    ],
  },
  {
    name: "statement-without-keyword",
    title: "a {% %} tag starts with '{tag}', which is no keyword of Jinja's",
    isRare: true,
    shownBy: [says(/unknown tag '(?<tag>\w{1,60})'/)],
    fix: [{ note: "write set before an assignment, and do before a call; to print a value, use {{ }}" }],
  },
  {
    name: "curly-quotes",
    title: "the line has typographic quotes, as text copied from a web page does",
    isRare: true,
    shownBy: [says(/unexpected char u?'(?:[‘’“”]|\\u201[89cd])'/)],
    fix: [{ note: "type the quotes again as plain ones" }],
  },
  {
    name: "dash-in-name",
    title: "a variable's name has a dash, which Jinja reads as a minus",
    isRare: true,
    shownBy: [marked(/\{%-? *(?:set|for|macro|.{1,100} (?:import|as)) \w+-\w/)],
    favouredBy: [says(/got '-'|can't assign to 'sub'/)],
    fix: [{ note: "use an underscore in the name, wherever it stands" }],
  },
  {
    name: "wrong-operator",
    title: "the condition uses an operator that Jinja does not have",
    isRare: true,
    favouredBy: [says(/unexpected char u?'[&!]'|'end of statement block', got '='/)],
    fix: [{ note: "compare with ==, and write and, or and not as words" }],
  },
  {
    name: "sandboxed",
    title: "Salt's sandbox forbids attributes that start with an underscore",
    isRare: true,
    shownBy: [says(/access to attribute '\w{1,60}' of .{1,60} is unsafe/)],
    fix: [{ note: "read such a key in brackets, and test a type with is mapping, is string or is list" }],
  },
  {
    name: "bracket-not-closed",
    title: "a tag, a bracket or a quote is not closed at or just before that line",
    favouredBy: [
      says(/unexpected '[%)\]}]'(?:, expected|;|$)|unexpected char u?(?:"'"|'"')|expected token '[,)\]]'/m),
      marked(/\{%[^%]{1,200}(?:[^%}]\}|% \})\s*$|\{\{[^}]{1,200}\}(?:[^}]{0,100})$/),
    ],
    ruledOutBy: [allOf(WANTS_COLON, marked(NESTED_BRACES))],
    fix: [{ note: "pair the brackets and quotes there, put commas between items, and end each tag with %} or }}" }],
  },
  {
    name: "braces-inside-tag",
    title: "{{ }} stands inside another tag",
    why: "Inside a tag a variable needs no braces. Jinja takes them for the start of a dictionary.",
    shownBy: [allOf(WANTS_COLON, atFault(NESTED_BRACES, "has {{ inside a tag"))],
    favouredBy: [WANTS_COLON, marked(NESTED_BRACES)],
    fix: [{ note: "write the bare name there, and join it to text with ~, as in 'users:' ~ name" }],
  },
  {
    name: "other-template-language",
    title: "braces that are meant for another program are read as Jinja",
    why: "Go templates, as Docker, Prometheus and Consul use them, and some log formats have the same braces as Jinja.",
    shownBy: [marked(OTHER_LANGUAGE)],
    favouredBy: [
      allOf(says(/unexpected (?:char u?'\$'|'\.')|tag name expected/), not(marked(NESTED_BRACES))),
      atFault(OTHER_LANGUAGE, "has another program's braces"),
    ],
    fix: [
      { note: "put that text between {% raw %} and {% endraw %}, or drop template: from a file that needs no Jinja" },
    ],
  },
];
