import type { Offer } from "./definition.js";
import { type OptionTopic, optionsOf, type Topic } from "./topic.js";

/** The part of the script that is the same whatever the commands are. It does not need the bash-completion package. */
const DRIVER = `# Bash breaks words at = and :, so this joins them again, up to the cursor.
_saltscope_split() {
  local line=\${COMP_LINE:0:COMP_POINT} at
  for ((at = 0; at <= COMP_CWORD; at++)); do
    if ((at == 0)) || [[ $line == [[:space:]]* ]]; then
      line=\${line#"\${line%%[![:space:]]*}"}
      typed+=("")
    fi
    typed[\${#typed[@]} - 1]+=\${line:0:\${#COMP_WORDS[at]}}
    line=\${line:\${#COMP_WORDS[at]}}
  done
}

# Completes the words after -- as the command line that they are.
_saltscope_hand_over() {
  local at=1 spec rest
  while [[ \${COMP_WORDS[at - 1]} != -- ]]; do ((at++)); done
  if declare -F _command_offset >/dev/null; then
    # bash-completion also loads the other command's completion, and expects these variables.
    local cur prev words cword
    _init_completion && _command_offset "$at"
  elif ((at == COMP_CWORD)); then
    compopt -o filenames
    mapfile -t COMPREPLY < <(compgen -c -- "$1")
  elif spec=$(complete -p -- "\${COMP_WORDS[at]##*/}" 2>/dev/null) && [[ $spec =~ -F\\ ([^ ]+) ]]; then
    rest=\${COMP_LINE#* -- }
    ((COMP_POINT -= \${#COMP_LINE} - \${#rest}, COMP_CWORD -= at))
    COMP_LINE=$rest
    COMP_WORDS=("\${COMP_WORDS[@]:at}")
    "\${BASH_REMATCH[1]}" "\${COMP_WORDS[0]}" "$1" "\${COMP_WORDS[COMP_CWORD - 1]}"
  else
    compopt -o default
  fi
}

_saltscope_reply() {
  local before=""
  [[ $is_list && $1 == *,* ]] && before=\${1%,*},
  mapfile -t COMPREPLY < <(compgen -P "$before" -W "$choices" -- "\${1#"$before"}")
  if [[ $paths == folders ]]; then
    compopt -o dirnames
  elif [[ $paths && \${#COMPREPLY[@]} == 0 ]]; then
    compopt -o default
  elif [[ $paths && $1 ]]; then
    compopt -o filenames
    mapfile -t -O "\${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$1")
  fi
}

_saltscope() {
  local typed=() command="" option="" position=0 options_ended="" choices="" is_list="" paths="" word
  COMPREPLY=()
  _saltscope_split
  for word in "\${typed[@]:1:\${#typed[@]}-2}"; do
    if [[ $option && $word != -?* ]]; then
      option=""
    elif [[ $word == -- ]]; then
      option="" options_ended=1
    elif [[ $word == -?* && ! $options_ended ]]; then
      _saltscope_note_option "$word"
    elif [[ ! $command && $position == 0 ]] && _saltscope_is_command "$word"; then
      command=$word
    else
      ((position += 1))
    fi
  done
  word=\${typed[\${#typed[@]} - 1]}
  if [[ $options_ended ]] && _saltscope_runs_another "$command"; then
    _saltscope_hand_over "$2"
    return
  elif [[ $options_ended ]]; then
    _saltscope_arguments "$command" "$position"
  elif [[ $word == --*=* ]]; then
    _saltscope_values "$command" "\${word%%=*}"
  elif [[ $word == -* ]]; then
    _saltscope_options "$command"
  elif [[ $option ]]; then
    _saltscope_values "$command" "$option"
  else
    _saltscope_arguments "$command" "$position"
  fi
  _saltscope_reply "$2"
}

complete -F _saltscope saltscope`;

type Branch = [pattern: string, action: string];

const assignments = ({ words, isList, paths }: Offer): string =>
  [words && `choices="${words.join(" ")}"`, isList && "is_list=1", paths && `paths=${paths}`].filter(Boolean).join(" ");

/** A function of the script that is one `case`, in which the first branch that fits is taken. */
const caseFunction = (name: string, subject: string, branches: Branch[]): string[] => [
  `_saltscope_${name}() {`,
  `  case ${subject} in`,
  ...branches.flatMap(([pattern, action]) => (action ? [`    ${pattern}) ${action} ;;`] : [])),
  "  esac",
  "}",
  "",
];

function valueBranches(program: Topic): Branch[] {
  const shared = optionsOf(program);
  const isAsShared = ({ term, text }: OptionTopic): boolean =>
    shared.some((other) => other.term === term && other.text === text);
  const branchesOf = (options: OptionTopic[], command: string): Branch[] =>
    options.map(({ names, value }) => [
      names.map((name) => `${command}:${name}`).join(" | "),
      assignments(value?.offer ?? {}),
    ]);
  const ownOf = (command: Topic): OptionTopic[] => optionsOf(command).filter((option) => !isAsShared(option));
  return [
    ...program.commands.flatMap((command) => branchesOf(ownOf(command), command.name)),
    ...branchesOf(shared, "*"),
  ];
}

function argumentBranches(program: Topic): Branch[] {
  // Only the last argument can be repeated, so it takes every position that the others leave.
  const branchesOf = ({ arguments: args }: Topic, command: string): Branch[] =>
    args.map(({ offer, isRepeated }, at) => [
      `${command}:${isRepeated ? "*" : at}`,
      assignments(offer.isCommandLine ? { words: ["--"] } : offer) || ":",
    ]);
  return [
    [":0", assignments({ ...program.arguments[0]?.offer, words: program.commands.map(({ name }) => name) })],
    ...branchesOf(program, ""),
    ...program.commands.flatMap((command) => branchesOf(command, command.name)),
  ];
}

/** These note whether the next word is an option's value. Short options can be run together, as in `-pf json`. */
function optionBranches(topics: Topic[]): Branch[] {
  const options = topics.flatMap(optionsOf);
  const withValue = new Set(options.flatMap(({ names, value }) => (value ? names : [])));
  const switches = new Set(options.flatMap(({ names, value }) => (value ? [] : names)));
  const letters = [...switches].flatMap((name) => (name.length === 2 ? name.slice(1) : []));
  return [
    [[...withValue].join(" | "), "option=$1"],
    [`-[${letters.join("")}]?*`, `_saltscope_note_option "-\${1#-?}"`],
    ["*", 'option=""'],
  ];
}

export function renderBash(program: Topic): string[] {
  const { commands } = program;
  const isAmong = (topics: Topic[]): Branch[] => [
    [topics.map(({ name }) => name).join(" | "), "true"],
    ["*", "false"],
  ];
  const runners = commands.filter((command) => command.arguments.some(({ offer }) => offer.isCommandLine));
  const namesOf = (topic: Topic): string => assignments({ words: optionsOf(topic).flatMap(({ names }) => names) });
  return [
    '# Completes saltscope in bash 4 or later. "saltscope generate bash" writes this file.',
    "",
    ...caseFunction("is_command", "$1", isAmong(commands)),
    ...caseFunction("runs_another", "$1", isAmong(runners)),
    ...caseFunction("note_option", "$1", optionBranches([program, ...commands])),
    ...caseFunction("options", "$1", [
      ...commands.map((command): Branch => [command.name, namesOf(command)]),
      ["*", namesOf(program)],
    ]),
    ...caseFunction("values", "$1:$2", valueBranches(program)),
    ...caseFunction("arguments", "$1:$2", argumentBranches(program)),
    DRIVER,
  ];
}
