import type { Offer } from "./definition.js";
import { type ArgumentTopic, type OptionTopic, optionsOf, type Topic } from "./topic.js";

/** A longer list of words is written once, as an array, however many options offer it. */
const MOST_WORDS_IN_PLACE = 20;

const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
const escaped = (text: string): string => text.replace(/[\\[\]:]/g, "\\$&");

/** The long lists, each with the name of its array. */
type Lists = Map<string, string>;

function actionOf({ words, isList, paths }: Offer, lists: Lists): string {
  const pathAction = paths && (paths === "files" ? "_files" : "_files -/");
  if (!words) return pathAction ?? " ";
  const spelled = words.join(" ");
  if (words.length > MOST_WORDS_IN_PLACE && !lists.has(spelled)) lists.set(spelled, `saltscope_words${lists.size + 1}`);
  const add = `${isList ? "_sequence " : ""}compadd ${lists.has(spelled) ? `-a ${lists.get(spelled)}` : `- ${spelled}`}`;
  // Without the leading space, zsh would give _alternative options that it does not know.
  return pathAction ? ` _alternative "names\\:name\\:${add}" "files\\:file\\:${pathAction}"` : add;
}

function optionSpecs({ names, summary, value }: OptionTopic, lists: Lists): string[] {
  const scope = value?.offer.isList ? "*" : `(${names.join(" ")})`;
  const tail = value ? `${value.isOptional ? "::" : ":"}${value.name}:${actionOf(value.offer, lists)}` : "";
  return names.map((name) => {
    const joint = value ? (name.startsWith("--") ? "=" : "+") : "";
    return quoted(`${scope}${name}${joint}[${escaped(summary)}]${tail}`);
  });
}

const argumentSpec = ({ name, isRepeated, offer }: ArgumentTopic, lists: Lists): string =>
  quoted(`${isRepeated ? "*" : ""}:${name}:${offer.isCommandLine ? "(--)" : actionOf(offer, lists)}`);

function call(indent: string, head: string, specs: string[]): string[] {
  return [`${indent}${head} \\`, ...specs.map((spec, at) => `${indent}  ${spec}${at < specs.length - 1 ? " \\" : ""}`)];
}

const HAND_OVER = [
  "      if (( dashes < CURRENT )); then",
  "        shift dashes words",
  "        (( CURRENT -= dashes ))",
  "        _normal",
  "        return",
  "      fi",
];

export function renderZsh(program: Topic): string[] {
  const lists: Lists = new Map();
  const specsOf = (topic: Topic): string[] => optionsOf(topic).flatMap((option) => optionSpecs(option, lists));
  const branch = (pattern: string, topic: Topic): string[] => [
    `    ${pattern})`,
    ...(topic.arguments.some(({ offer }) => offer.isCommandLine) ? HAND_OVER : []),
    ...call("      ", "_arguments -s -S", [
      ...specsOf(topic),
      ...topic.arguments.map((each) => argumentSpec(each, lists)),
    ]),
    "      ;;",
  ];
  const first = call("  ", "_arguments -C -s -S", [
    ...specsOf(program),
    "'(-): :->first'",
    "'(-)*:: :->rest' && return",
  ]);
  const branches = [...program.commands.flatMap((command) => branch(command.name, command)), ...branch("*", program)];
  return [
    "#compdef saltscope",
    '# Completes saltscope in zsh. "saltscope generate zsh" writes this file.',
    "",
    "_saltscope() {",
    "  local curcontext=$curcontext state state_descr line",
    "  local -A opt_args",
    ...[...lists].map(([words, name]) => `  local -a ${name}=(${words})`),
    "  local -a saltscope_commands=(",
    ...program.commands.map(({ name, summary }) => `    ${quoted(`${name}:${summary}`)}`),
    "  )",
    ...first,
    "  if [[ $state == first ]]; then",
    "    _alternative 'commands:command:{_describe command saltscope_commands}' 'files:file:_files'",
    "    return",
    "  fi",
    "  [[ $state == rest ]] || return",
    "",
    "  # The words now begin with the command, or else with the first file.",
    "  local dashes=$words[(i)--]",
    "  case $words[1] in",
    ...branches,
    "  esac",
    "}",
    "",
    "# The file works both from a folder of $fpath and through source.",
    "if [[ $funcstack[1] == _saltscope ]]; then",
    '  _saltscope "$@"',
    "else",
    "  compdef _saltscope saltscope",
    "fi",
  ];
}
