import { groupBy } from "../../salt/values.js";
import type { Guide, GuidedArgument, GuidedCommand, GuidedOption, Offer, OptionGroup } from "./definition.js";

export interface OptionTopic {
  /** As in `-f, --format <format>`. */
  term: string;
  /** The short name, if there is one, and the long one. */
  names: string[];
  /** The description, without the choices and the default. */
  summary: string;
  text: string;
  value: { name: string; isOptional: boolean; offer: Offer } | undefined;
  isShared: boolean;
}

export interface ArgumentTopic {
  name: string;
  /** As in `[files...]`. */
  term: string;
  text: string;
  isRepeated: boolean;
  offer: Offer;
}

/** One command as plain data. The help, the man page, the completions and the reference are all written from this. */
export interface Topic extends Pick<Guide, "summary" | "about" | "examples" | "exits"> {
  name: string;
  usage: string;
  arguments: ArgumentTopic[];
  groups: (OptionGroup & { options: OptionTopic[] })[];
  commands: Topic[];
}

const OTHER: OptionGroup = { heading: "Other" };

const HELP_OPTION: OptionTopic = {
  term: "-h, --help",
  names: ["-h", "--help"],
  summary: "show the help",
  text: "show the help",
  value: undefined,
  isShared: true,
};

export const optionsOf = ({ groups }: Topic): OptionTopic[] => groups.flatMap(({ options }) => options);

export const eitherOf = (words: readonly string[]): string =>
  words.length > 1 ? `${words.slice(0, -1).join(", ")} or ${words.at(-1)}` : words.join("");

function optionTopic(option: GuidedOption, { guide, parent, options }: GuidedCommand): OptionTopic {
  const { flags, short, long = "", description } = option;
  const {
    choices = option.argChoices,
    preset = option.defaultValueDescription ?? option.defaultValue ?? option.presetArg,
  } = guide.narrows?.[long] ?? {};
  const name = /[<[](.*)[>\]]/.exec(flags)?.[1];
  return {
    term: flags,
    names: short ? [short, long] : [long],
    summary: description,
    text: `${description}${choices ? `: ${eitherOf(choices)}` : ""}${preset ? ` (default: ${preset})` : ""}`,
    value: name ? { name, isOptional: option.optional, offer: option.offer ?? { words: choices } } : undefined,
    isShared: parent === null || !options.includes(option),
  };
}

function argumentTopic(argument: GuidedArgument): ArgumentTopic {
  const inner = argument.name() + (argument.variadic ? "..." : "");
  return {
    name: argument.name(),
    term: argument.required ? `<${inner}>` : `[${inner}]`,
    text: argument.description,
    isRepeated: argument.variadic,
    offer: argument.offer ?? { words: argument.argChoices },
  };
}

export function topicOf(command: GuidedCommand): Topic {
  const { guide, parent } = command;
  const shared = parent?.options.filter(({ long = "" }) => long !== "--version" && guide.takes(long)) ?? [];
  const options = [...command.options, ...shared];
  const byGroup = groupBy(options, ({ group }) => group ?? OTHER);
  const topicsIn = (group: OptionGroup): OptionTopic[] =>
    (byGroup.get(group) ?? []).map((option) => optionTopic(option, command));
  const args = command.registeredArguments.map(argumentTopic);
  const usage = [
    parent?.name(),
    command.name(),
    !parent && "[command]",
    options.length > 0 && "[options]",
    ...args.map(({ term, offer }) => (offer.isCommandLine ? `-- ${term}` : term)),
  ];
  return {
    name: command.name(),
    usage: usage.filter(Boolean).join(" "),
    summary: guide.summary,
    about: guide.about,
    examples: guide.examples,
    exits: guide.exits,
    arguments: args,
    groups: [
      ...[...byGroup.keys()]
        .filter((group) => group !== OTHER)
        .map((group) => ({ ...group, options: topicsIn(group) })),
      { ...OTHER, options: [...topicsIn(OTHER), HELP_OPTION] },
    ],
    commands: command.commands.map(topicOf),
  };
}

/** Names the shared options that a command takes, or those that it does not, whichever are fewer. */
export function sharedOptionsNote(program: Topic, command: Topic): string | undefined {
  const longNames = (topic: Topic): string[] =>
    optionsOf(topic)
      .flatMap(({ names, isShared }) => (isShared ? names.slice(-1) : []))
      .filter((name) => name !== "--help" && name !== "--version");
  const taken = longNames(command);
  const others = longNames(program).filter((name) => !taken.includes(name));
  if (others.length === 0 || taken.length === 0) return undefined;
  return others.length < taken.length
    ? `It has no use for ${eitherOf(others)}.`
    : `Of the shared options, it takes only ${taken.join(", ")}.`;
}
