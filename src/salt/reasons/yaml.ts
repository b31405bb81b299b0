import type { Reason } from "./reason.js";
import { inSls } from "./templates.js";

export const YAML_REASONS: Reason[] = [
  {
    name: "yaml-duplicate-key",
    fault: "states",
    summary: "One file has the same key twice in a mapping.",
    patterns: [
      {
        literal: "Rendering SLS ",
        regex: inSls(/(?:while [\s\S]{1,160}?)?(?:found c|C)onflicting ID u?['"](?<key>[^'"\n]{1,200})['"]/),
        from: "salt",
      },
    ],
    titles: ["the SLS {sls} has the key {key} twice", "an SLS has the same key twice"],
    why: "Salt refuses a repeated key, be it a state's ID or a key further in. A Jinja loop repeats an ID that does not hold the loop's variable.",
    check: [
      {
        salt: "slsutil.renderer salt://PATH.sls default_renderer=jinja",
        note: "the text that YAML is given; it may hold secrets",
      },
    ],
    fix: [{ note: "give each state an ID of its own, and put what they share in name:" }],
    samples: [
      "Rendering SLS 'base:app' failed: while constructing a mapping\n  in \"<unicode string>\", line 1, column 1\nfound conflicting ID 'nginx'\n  in \"<unicode string>\", line 3, column 1",
    ],
    nearMiss: "The conflicting ID is 'nginx' and is found in SLS 'base:a' and SLS 'base:b'",
  },
  {
    name: "yaml-bad-character",
    fault: "states",
    summary: "An SLS has a tab, or a value that starts with a character that YAML reserves.",
    patterns: [
      {
        literal: "Rendering SLS ",
        regex: inSls(
          /(?:while [\s\S]{1,160}?)?(?:Illegal tab character|found a tab character|found character (?:\S{1,6} )?that cannot start any token)/,
        ),
        from: "salt",
      },
    ],
    titles: [
      "the SLS {sls} has a tab, or an unquoted value that starts with %, @ or a backtick",
      "an SLS has a tab, or an unquoted value that starts with %, @ or a backtick",
    ],
    why: "YAML is indented with spaces only, and reserves those characters. A value that Jinja fills in can bring them too.",
    check: [{ master: "grep -rnP \\t --include=*.sls /srv/salt", note: "the lines with tabs" }],
    fix: [{ note: "replace the tabs with spaces, and quote such values, or pass them through the yaml_encode filter" }],
    samples: [
      "Rendering SLS 'base:app' failed: found character that cannot start any token",
      "Rendering SLS 'base:app' failed: Illegal tab character; line 2",
    ],
    nearMiss: "yaml: line 2: found character that cannot start any token",
  },
  {
    name: "yaml-syntax",
    fault: "states",
    summary: "What an SLS renders to is not valid YAML.",
    patterns: [
      {
        literal: "Rendering SLS ",
        regex: inSls(
          /(?:while [\s\S]{1,160}?)?(?<detail>mapping values are not allowed|(?:could not|did not) f(?:i|ou)nd expected (?:'.'(?: or '.')?(?: indicator)?|<[a-z ]{1,20}>|key|node content|alphabetic or numeric character|comment or line break)|expected <block end>|(?:block )?sequence entries are not allowed|found (?:unacceptable key|unhashable key|undefined alias|unknown escape character|unexpected end of stream|unexpected ':'))/,
        ),
        from: "salt",
      },
    ],
    titles: ["the SLS {sls} is not valid YAML: {detail}", "an SLS is not valid YAML"],
    why: 'The usual causes are a wrong indent, a missing colon, and an unquoted value that holds ": " or several lines. Line numbers count in the text that Jinja produced, not in the file.',
    check: [
      {
        salt: "slsutil.renderer salt://PATH.sls default_renderer=jinja",
        note: "the text that YAML is given; it may hold secrets",
      },
    ],
    fix: [
      {
        note: "line up the indents there, and quote the value, or pass it through the json filter if Jinja fills it in",
      },
    ],
    samples: [
      "Rendering SLS 'base:app' failed: mapping values are not allowed in this context",
      "Rendering SLS 'base:app' failed: could not find expected ':'; line 7",
      "Rendering SLS 'base:app' failed: while parsing a block mapping\n  in \"<unicode string>\", line 2, column 3\ndid not find expected key",
    ],
    nearMiss: "error converting YAML to JSON: yaml: line 4: mapping values are not allowed in this context",
  },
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
    check: [{ master: "grep -rnF -A 5 -e {id} /srv/salt", note: "the state as it is written" }],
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
    ],
    titles: [
      "the state {id} in {sls} has an argument that reads as a second function",
      "a state has an argument that reads as a second function",
    ],
    why: 'Any plain string among the arguments is taken for a function\'s name. That is what "- name:value" is, without a space after the colon.',
    check: [{ master: "grep -rnF -A 10 -e {id} /srv/salt", note: "the state as it is written" }],
    fix: [{ note: 'write every argument as "- key: value", with the colon and the space' }],
    samples: [
      "Too many functions declared in state 'motd' in SLS 'base'. Please choose one of the following: mode:644, managed",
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
    check: [{ master: "grep -rnF -A 10 -e {id} /srv/salt", note: "the state as it is written" }],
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
    check: [{ master: "grep -rnF -A 15 -e {id} /srv/salt", note: "the states under that ID" }],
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
    ],
    titles: [
      "{id} in {sls} holds no state",
      "the SLS {sls} does not render to a mapping of IDs to states",
      "an SLS does not render to a mapping of IDs to states",
    ],
    why: "A colon is missing, a state's lines are not indented under its ID, or Jinja printed stray text. Pillar data in a state file reads the same.",
    check: [
      {
        salt: "slsutil.renderer salt://PATH.sls default_renderer=jinja",
        note: "the text that YAML is given; it may hold secrets",
      },
    ],
    fix: [{ note: 'start each state with "ID:" at the margin, and indent "module.function:" under it' }],
    samples: ["SLS web does not render to a dictionary", "ID port in SLS web is not a dictionary"],
    nearMiss: "The value of context is not a dictionary",
  },
];
