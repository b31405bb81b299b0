import { fact, says, shows } from "./clues.js";
import type { Reason } from "./reason.js";
import { SHOW_SLS } from "./steps.js";

export const ARGUMENT_REASONS: Reason[] = [
  {
    name: "run-syntax",
    fault: "states",
    summary: "A module.run state is not written in the form that the minion expects.",
    patterns: [
      { literal: "No function provided.", regex: /No function provided\.(?! \w)/, from: "salt" },
      { literal: "The following arguments are missing:", from: "salt" },
      { literal: "' failed: Missing arguments: ", from: "salt" },
    ],
    facts: [/(?:arguments are missing:|Missing arguments:) (?<missing>\w[\w, ]{0,100})/],
    titles: ["module.run was not given {missing}", "module.run was not given a function to call"],
    why: 'The old form has "- name: module.function", with m_name for the function\'s own name argument. The new form has "- module.function:" with the arguments indented under it. Before 3005, use_superseded chooses one for all states.',
    suspects: [
      {
        name: "argument-needs-prefix",
        title: "the old form keeps name, fun and state for itself",
        isRare: true,
        shownBy: [fact("missing", /\bm_(?:name|fun|state)/)],
        fix: [{ note: "pass the function's own argument as {missing}" }],
      },
      {
        name: "other-form",
        title: "it is written in one form, and the minion expects the other",
        favouredBy: [says(/No function provided/), shows("config", /^use_superseded/, "the new form is forced")],
        check: { salt: "config.get use_superseded", note: "whether the new form is forced" },
        fix: [
          {
            note: 'write "- module.function:" with its arguments under it; before 3005 that form needs use_superseded',
          },
        ],
      },
      {
        name: "argument-left-out",
        title: "an argument is left out, or not indented under the function",
        favouredBy: [fact("missing")],
        fix: [
          { note: "give every argument that has no default; in the new form, as a list under the function's name" },
        ],
      },
    ],
    check: [{ ...SHOW_SLS, note: "the arguments as Salt reads them" }],
    fix: [],
    samples: [
      "No function provided.",
      "The following arguments are missing: m_name",
      "'service.restart' failed: Missing arguments: name",
    ],
    nearMiss: "No function provided by the plugin",
  },
  {
    name: "context-not-mapping",
    fault: "states",
    summary: "A file state's context or defaults is not a mapping.",
    patterns: [{ literal: " must be formed as a dict", regex: /(?:Context|Defaults) must be formed/, from: "salt" }],
    titles: ["the state's context or defaults is not a mapping"],
    why: "Its keys were written as a list, or a variable rendered to text.",
    check: [{ ...SHOW_SLS, note: "the value after rendering" }],
    fix: [
      {
        note: 'write the keys without dashes, four spaces further in than "- context:", and pass a variable through the json filter',
      },
    ],
    samples: ["Context must be formed as a dict"],
    nearMiss: "The data must be formed as a dict",
  },
  {
    name: "contents-conflict",
    fault: "states",
    summary: "A file state has more than one source for its contents.",
    patterns: [
      { literal: "'source' cannot be used in combination with 'contents'", from: "salt" },
      { literal: "Only one of 'contents', ", from: "salt" },
    ],
    titles: ["the state gives the file's contents in more than one way"],
    why: "source, contents, contents_pillar and contents_grains exclude each other. An extend or a use can add the second.",
    check: [{ ...SHOW_SLS, note: "all the arguments that it ends up with" }],
    fix: [{ note: "keep one of them; to mix a file with pillar data, use source with template: jinja" }],
    samples: [
      "'source' cannot be used in combination with 'contents', 'contents_pillar', or 'contents_grains'",
      "Only one of 'contents', 'contents_pillar', and 'contents_grains' is permitted",
    ],
    nearMiss: "Only one of the files changed",
  },
  {
    name: "block-markers",
    fault: "states",
    summary: "file.blockreplace does not find its markers in the file.",
    patterns: [
      { literal: "Cannot edit marked block", from: "salt" },
      { literal: "Unterminated marked block", from: "salt" },
    ],
    titles: ["the file lacks a marker of the block"],
    why: "The block has never been added, or a marker was changed in the state or in the file.",
    check: [
      {
        host: "grep -nF -e MARKER {path}",
        windows: "Select-String -SimpleMatch MARKER {path}",
        note: "where each marker stands",
      },
    ],
    suspects: [
      {
        name: "end-marker-missing",
        title: "the block starts there and never ends",
        isRare: true,
        shownBy: [says(/Unterminated/)],
        fix: [{ note: "put the end marker back by hand, on a line of its own, and spelt as the state has it" }],
      },
    ],
    fix: [{ note: "set append_if_not_found: True for a new block, or spell the markers as the file has them" }],
    samples: [
      "Cannot edit marked block. Markers were not found in file.",
      "Unterminated marked block. End of file reached before marker_end.",
    ],
    nearMiss: "The marked block is up to date",
  },
  {
    name: "pkgs-malformed",
    fault: "states",
    summary: "A package state's pkgs or sources is not a list of the expected shape.",
    patterns: [
      {
        literal: "Invalidly formatted ",
        regex: /Invalidly formatted ['"]?(?:pkgs|sources)['"]? parameter/,
        from: "salt",
      },
    ],
    titles: ["the state's list of packages is malformed"],
    why: 'Each item of pkgs is a name or one "name: version", and each item of sources one "name: file". A Jinja variable can render to a nested list or to nothing.',
    check: [{ ...SHOW_SLS, note: "the list after rendering" }],
    fix: [{ note: "write one package to an item, and pass a list from Jinja through the json filter" }],
    samples: ["Invalidly formatted pkgs parameter. See minion log."],
    nearMiss: "Invalidly formatted date",
  },
  {
    name: "state-option-ignored",
    fault: "states",
    summary: "A state's slot or retry is malformed, so the state runs without it.",
    severity: "warning",
    patterns: [
      { literal: "Malformed slot: ", regex: /Malformed (?<option>slot)/, from: "salt" },
      { literal: "State is set to retry, but ", regex: /set to (?<option>retry)/, from: "salt" },
      { literal: "An invalid value was passed for the retry ", regex: /for the (?<option>retry)/, from: "salt" },
    ],
    titles: ["a state's {option} is malformed, and was not used as written", "a state's option is malformed"],
    why: "Salt only warns. A slot then stays in the argument as plain text, and a retry takes its defaults.",
    check: [{ ...SHOW_SLS, note: "the arguments as Salt reads them" }],
    fix: [
      { note: "write it as __slot__:salt:module.function(arguments)", only: fact("option", /slot/) },
      {
        note: 'write attempts and interval as numbers, with no dashes, four spaces further in than "- retry:"',
        only: fact("option", /retry/),
      },
    ],
    samples: [
      "Malformed slot: __slot__:cmd.run(hostname)",
      "State is set to retry, but retry: True or a valid dict for retry configuration was not found. Using retry defaults",
      "An invalid value was passed for the retry attempts, using default value '2'",
    ],
    nearMiss: "The state will be retried",
  },
];
