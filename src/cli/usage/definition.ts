import { Argument, Command, Option } from "commander";

/** What a shell may offer where a value is to be typed. */
export interface Offer {
  words?: readonly string[];
  /** Several of the words may be given, with commas between them. */
  isList?: boolean;
  paths?: "files" | "folders";
  /** Another command line, which that command's own completion takes over. */
  isCommandLine?: boolean;
}

export interface OptionGroup {
  heading: string;
  note?: string;
}

export interface Example {
  /** A whole line for a shell. */
  line: string;
  purpose: string;
}

/** What the help, the man page and the reference say of a command. */
export interface Guide {
  /** One line, for the list of commands. */
  summary: string;
  about: string;
  examples: [Example, ...Example[]];
  exits: [status: number, meaning: string][];
  /** The shared options that it takes, by their long names. The others are refused or have no effect. */
  takes(option: string): boolean;
  /** Where it takes only some of a shared option's choices, or has another default. */
  narrows?: Record<string, { choices?: string[]; preset?: string }>;
}

/** These three add what commander has no place for, so that each command and option is defined once. */
export class GuidedOption extends Option {
  group: OptionGroup | undefined;
  offer: Offer | undefined;

  offers(offer: Offer): this {
    this.offer = offer;
    return this;
  }
}

export class GuidedArgument extends Argument {
  constructor(
    name: string,
    description: string,
    readonly offer?: Offer,
  ) {
    super(name, description);
  }
}

export class GuidedCommand extends Command {
  declare readonly commands: readonly GuidedCommand[];
  declare readonly options: readonly GuidedOption[];
  declare readonly registeredArguments: readonly GuidedArgument[];
  declare parent: GuidedCommand | null;

  constructor(
    name: string,
    readonly guide: Guide,
  ) {
    super(name);
    this.description(guide.summary);
  }

  override createOption(flags: string, description?: string): GuidedOption {
    return new GuidedOption(flags, description);
  }
}

export function inGroup(group: OptionGroup, ...options: GuidedOption[]): GuidedOption[] {
  for (const option of options) option.group = group;
  return options;
}
