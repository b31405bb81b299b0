import type { Reason } from "./reason.js";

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
    titles: ["module.run was not given its function, or not all of that function's arguments"],
    why: 'The old form has "- name: module.function", with m_name for the function\'s own name argument. The new form has "- module.function:" with the arguments indented under it. Before 3005, use_superseded chooses one for all states.',
    check: [
      { salt: "config.get use_superseded", note: "whether the new form is forced" },
      { salt: "sys.argspec FUNCTION", note: "the arguments that it needs" },
    ],
    fix: [{ note: "write the state wholly in one form, with every argument that has no default" }],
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
    check: [{ salt: "state.show_sls SLS", note: "the value after rendering" }],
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
    check: [{ salt: "state.show_sls SLS", note: "all the arguments that it ends up with" }],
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
    titles: ["the file lacks one or both of the block's markers"],
    why: "The block has never been added, or a marker was changed in the state or in the file.",
    check: [{ host: "grep -nF -e MARKER PATH", note: "where each marker stands" }],
    fix: [
      { note: "set append_if_not_found: True for a new block; if only the end marker is missing, put it back by hand" },
    ],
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
    check: [{ salt: "state.show_sls SLS", note: "the list after rendering" }],
    fix: [{ note: "write one package to an item, and pass a list from Jinja through the json filter" }],
    samples: ["Invalidly formatted pkgs parameter. See minion log."],
    nearMiss: "Invalidly formatted date",
  },
];
