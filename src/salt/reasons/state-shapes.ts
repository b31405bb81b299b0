import { allOf, fact, says, shows } from "./clues.js";
import type { Reason, Suspect } from "./reason.js";
import { findInStates } from "./rendering.js";
import { SHOW_RENDERED } from "./steps.js";

const AS_WRITTEN = findInStates("{id}", "the state as it is written", 10);

/** A file that holds no states gives any of these errors, according to what it does hold. */
const NOT_STATES: Suspect[] = [
  {
    name: "top-run-as-sls",
    title: "the top file was run as if it held states",
    why: "top.sls only says which minion gets which SLS.",
    isRare: true,
    shownBy: [fact("sls", /^top$/)],
    check: { salt: "state.show_top", note: "what the top file gives this minion" },
    fix: [{ note: "run state.apply with no name, and see that no top file or include lists top" }],
  },
  {
    name: "pillar-run-as-sls",
    title: "a file of pillar data is run as states",
    isRare: true,
    favouredBy: [
      fact("sls", /(?:^|\.)pillars?(?:\.|$)/),
      shows(
        ["prose", "command"],
        /\b{sls}\.sls\b.{0,60}\/pillar\b|\/pillar\/{sls}\.sls|pillar\.(?:get|item) {id}/,
        "it is a pillar file",
      ),
    ],
    check: { master: "salt-run config.get file_roots", note: "whether the pillar's folder lies inside these" },
    fix: [{ note: "list the file in the pillar's own top.sls only, and keep pillar_roots apart from file_roots" }],
  },
  {
    name: "definition-run-as-sls",
    title: "a definition of a Windows package is run as states",
    why: "Such a file ends in .sls too, but only tells pkg.installed where the installer is.",
    isRare: true,
    shownBy: [
      allOf(
        shows("sls", /^['"]?{id}['"]?:\s*$/, ""),
        shows("sls", /^\s+(?:un)?installer: /, "this is a package's definition"),
      ),
    ],
    fix: [
      { note: "move the file to /srv/salt/win/repo-ng" },
      { salt: "pkg.refresh_db", note: "reads it there; then install {id} with a pkg.installed state" },
    ],
  },
];

export const STATE_SHAPE_REASONS: Reason[] = [
  {
    name: "state-not-a-list",
    fault: "states",
    summary: "A state's arguments are not written as a list.",
    patterns: [
      {
        literal: "is not formed as a list",
        regex: /State '(?<id>[^\n]{1,200}?)' in SLS '(?<sls>\w[\w./-]{0,200})' is not formed as a list/,
        from: "salt",
      },
      {
        literal: "contains a short declaration",
        regex: /ID '(?<id>[^\n]{1,200}?)' in SLS '(?<sls>\w[\w./-]{0,200})' contains a short/,
        from: "salt",
      },
    ],
    titles: [
      "the state {id} in {sls} has no list of arguments after its colon",
      "a state has no list of arguments after its colon",
    ],
    why: 'After "module.function:" Salt expects lines that start with a dash and a space. A Jinja condition that leaves them all out has the same effect.',
    check: [AS_WRITTEN],
    suspects: [
      ...NOT_STATES,
      {
        name: "trailing-colon",
        title: "a function with no arguments must not end in a colon",
        isRare: true,
        shownBy: [says(/with a trailing colon/)],
        fix: [{ note: "drop the colon, or write [] after it; if it should have arguments, indent them under it" }],
      },
      {
        name: "dash-without-space",
        title: "an argument has no space after its dash",
        isRare: true,
        favouredBy: [shows("sls", /^\s+-[a-z_]+:/, "has no space after the dash")],
        fix: [{ note: 'start each argument with "- "' }],
      },
    ],
    fix: [{ note: 'start each argument with "- "; for a state without any, drop the colon or write []' }],
    samples: [
      "State 'nginx' in SLS 'web' is not formed as a list",
      "ID 'nginx' in SLS 'web' contains a short declaration (pkg.installed) with a trailing colon. When not passing any arguments to a state, the colon must be omitted.",
    ],
    nearMiss: "The require statement in state 'nginx' in SLS 'web' needs to be formed as a list",
  },
  {
    name: "state-too-many-functions",
    fault: "states",
    summary: "A state seems to name more than one function.",
    patterns: [
      {
        literal: "Too many functions declared in state ",
        regex: /in state '(?<id>[^\n]{1,200}?)' in SLS '(?<sls>\w[\w./-]{0,200})'/,
        from: "salt",
      },
      {
        literal: "a function with whitespace is not supported",
        regex: /in state "(?<id>[^\n]{1,200}?)" in SLS "(?<sls>\w[\w./-]{0,200})"/,
        from: "salt",
      },
    ],
    facts: [
      /one of the following: (?:\w{1,40}, ){0,3}(?<argument>\w{1,40}):\S/,
      /The function "(?<argument>\w{1,40})[ :]/,
    ],
    titles: [
      "the argument {argument} of {id} in {sls} lacks its colon or the space after it",
      "the state {id} in {sls} has an argument that reads as a second function",
      "a state has an argument that reads as a second function",
    ],
    why: 'Any plain string among the arguments is taken for a function\'s name. That is what "- name:value" is, without a space after the colon.',
    check: [AS_WRITTEN],
    suspects: NOT_STATES,
    fix: [{ note: 'write every argument as "- key: value", with the colon and the space' }],
    samples: [
      "Too many functions declared in state 'motd' in SLS 'base'. Please choose one of the following: mode:644, managed",
      'The function "mode 644" in state "motd" in SLS "base" has whitespace, a function with whitespace is not supported, perhaps this is an argument that is missing a ":"',
    ],
    nearMiss: "Too many open files",
  },
  {
    name: "state-no-function",
    fault: "states",
    summary: "A state names a module and no function.",
    patterns: [
      {
        literal: "No function declared in state ",
        regex: /in state '(?<id>[^\n]{1,200}?)' in SLS '(?<sls>\w[\w./-]{0,200})'/,
        from: "salt",
      },
    ],
    titles: ["the state {id} in {sls} names no function", "a state names no function"],
    why: "Directly under its ID a state needs module.function. An argument that is indented to that level is taken for a module too.",
    check: [AS_WRITTEN],
    suspects: NOT_STATES,
    fix: [{ note: "write the function after the module, as in pkg.installed, with the arguments as a list under it" }],
    samples: ["No function declared in state 'nginx' in SLS 'web'"],
    nearMiss: "No function named nginx",
  },
  {
    name: "state-module-twice",
    fault: "states",
    summary: "One ID has two states of the same module.",
    patterns: [
      {
        literal: "contains multiple state declarations of the same type",
        regex: /ID '(?<id>[^\n]{1,200}?)' in SLS '(?<sls>\w[\w./-]{0,200})' contains multiple/,
        from: "salt",
      },
    ],
    titles: ["the ID {id} in {sls} uses one state module twice", "an ID uses one state module twice"],
    why: "An ID may hold pkg.installed and service.running, but not both file.directory and file.managed.",
    check: [AS_WRITTEN],
    fix: [{ note: "move the second state under an ID of its own" }],
    samples: ["ID 'app' in SLS 'web' contains multiple state declarations of the same type"],
    nearMiss: "ID 'app' in SLS 'web' contains a requisite",
  },
  {
    name: "sls-not-a-mapping",
    fault: "states",
    summary: "An SLS, or an ID in it, renders to text or a list where states should be.",
    patterns: [
      {
        literal: "does not render to a dictionary",
        regex: /SLS (?<sls>\w[\w./-]{0,200}) does not render to/,
        from: "salt",
      },
      {
        literal: " is not a dictionary",
        regex: /ID (?<id>[^\n]{1,200}?) in SLS (?<sls>\w[\w./-]{0,200}) is not a dictionary/,
        from: "salt",
      },
      {
        literal: " is not formatted as a dictionary",
        regex: /The type (?<id>[^\n]{1,200}?) in [^\n]{1,200} is not formatted/,
        from: "salt",
      },
    ],
    titles: [
      "{id} in {sls} holds no state",
      "the SLS {sls} does not render to a mapping of IDs to states",
      "an SLS does not render to a mapping of IDs to states",
    ],
    why: "An SLS is a mapping of IDs, each of which holds a mapping of functions.",
    suspects: [
      ...NOT_STATES,
      {
        name: "id-left-out",
        title: "a function stands at the margin, with no ID above it",
        isRare: true,
        shownBy: [
          fact("id", /^(?:pkg|file|cmd|service|user|module)\.(?:installed|managed|run|running|present|directory)$/),
        ],
        fix: [{ note: "write an ID above it, and indent the function and its arguments under that" }],
      },
      {
        name: "include-misspelt",
        title: "the keyword is include, in lower case and singular",
        isRare: true,
        shownBy: [fact("id", /^(?:[Ii]ncludes|Include|import)$/)],
        fix: [{ note: "write include:" }],
      },
      {
        name: "not-under-id",
        title: "a colon is missing, or the lines of a state are not indented under its ID",
        fix: [
          { note: 'start each state with "ID:" at the margin, and indent "module.function:" under it, with no dash' },
        ],
      },
      {
        name: "jinja-left-nothing",
        title: "Jinja left an ID with nothing under it, or printed stray text",
        fix: [
          {
            note: "put the ID inside the same condition or loop as its state, and call functions with {% do %}, not {{ }}",
          },
        ],
      },
      {
        name: "data-not-states",
        title: "the file holds plain data",
        fix: [
          {
            note: "keep data in the pillar, as key: value with a space, or in a file that states load with import_yaml",
          },
        ],
      },
    ],
    check: [SHOW_RENDERED],
    fix: [],
    samples: [
      "SLS web does not render to a dictionary",
      "ID port in SLS web is not a dictionary",
      "The type port in web is not formatted as a dictionary",
    ],
    nearMiss: "The value of context is not a dictionary",
  },
  {
    name: "id-not-text",
    fault: "states",
    summary: "YAML reads a state's ID or name as a number, a boolean, a list or nothing.",
    patterns: [
      {
        literal: "is not formed as a string, but is ",
        regex: /formed as a string, but is (?:a|type) (?<type>\w{1,30})/,
        from: "salt",
      },
    ],
    facts: [/ID '(?<id>[^'\n]{1,100})' in SLS '(?<sls>\w[\w./-]{0,200})' is not formed as a string/],
    titles: [
      "the ID or name {id} in {sls} is read as {type}, and not as text",
      "a state's ID or name is not read as text",
    ],
    why: "Without quotes, YAML reads digits as a number, yes, no, on and off as booleans, and an empty value as None.",
    check: [SHOW_RENDERED],
    suspects: [
      {
        name: "name-empty",
        title: "Jinja filled in nothing there",
        isRare: true,
        favouredBy: [fact("type", /^NoneType$/)],
        fix: [{ note: "give the minion the pillar or grain that the name is made from" }],
      },
      {
        name: "name-is-list",
        title: "name takes one value",
        isRare: true,
        shownBy: [fact("type", /list|dict/i)],
        fix: [{ note: "use names: for several, or pkgs: for packages, or pick one item of the value" }],
      },
    ],
    fix: [{ note: "put it in quotes" }],
    samples: ["ID '8080' in SLS 'web' is not formed as a string, but is a int. It may need to be quoted."],
    nearMiss: "The port is not formed as a string",
  },
  {
    name: "argument-malformed",
    fault: "states",
    summary: "One item among a state's arguments holds several keys, or names is not a list.",
    patterns: [
      { literal: "Multiple dictionaries defined in argument of state ", from: "salt" },
      { literal: "The 'names' argument in state ", from: "salt" },
    ],
    facts: [/state '(?<id>[^'\n]{1,200})' in SLS '(?<sls>\w[\w./-]{0,200})'/],
    titles: [
      "an argument of {id} in {sls} has a wrong dash or indent",
      "an argument of a state has a wrong dash or indent",
    ],
    why: "Each argument is one item with one key. Keys that are only two spaces further in than its dash stand beside that key, and not under it.",
    check: [AS_WRITTEN],
    fix: [
      {
        note: "give each argument, and each of the names, its own dash; indent a mapping under an argument by four spaces",
      },
    ],
    samples: [
      "Multiple dictionaries defined in argument of state 'motd' in SLS 'base'",
      "The 'names' argument in state 'tools' in SLS 'base' needs to be formed as a list",
    ],
    nearMiss: "Multiple dictionaries were merged",
  },
];
