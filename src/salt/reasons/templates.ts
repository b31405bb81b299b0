import { allOf, anyOf, fact, not, says, setupIs } from "./clues.js";
import { JINJA_MISTAKES } from "./jinja-mistakes.js";
import { missingFunction } from "./missing-function.js";
import type { Reason } from "./reason.js";
import { inPillar, inTemplate, RENDER_AGAIN, written } from "./rendering.js";
import { minionRelease, SYNC_MODULES } from "./steps.js";
import { UNDEFINED_SUSPECTS } from "./undefined-values.js";
import { listFunctions } from "./wrong-function.js";

const ANSIBLE_FILTERS =
  /^(?:(?:to|from)_(?:nice_)?(?:json|yaml)|b64(?:en|de)code|bool|combine|dict2items|items2dict|ternary|mandatory|basename|dirname|(?:password_)?hash|regex_findall|type_debug)$/;

export const TEMPLATE_REASONS: Reason[] = [
  {
    name: "template-function-missing",
    explains: ["undefined-value"],
    fault: "states",
    summary: "A template calls a Salt function that is not available where it is rendered.",
    patterns: [
      {
        literal: "Jinja variable ",
        regex: inTemplate(
          /Jinja variable '[\w.]{0,60}(?:AliasedLoader|LazyLoader|FunctionWrapper)(?: object'|' object) has no attribute u?'(?<function>\w[\w.]{0,100})'/,
        ),
        from: "salt",
      },
    ],
    facts: [/object' has no attribute u?'(?<module>\w{1,60})/],
    titles: [
      "the SLS {sls} calls {function}, which is not available there",
      "a template calls {function}, which is not available there",
      "a template calls a Salt function that is not available there",
    ],
    why: "Jinja can call only the modules that have loaded where the file is rendered, before any state of the run.",
    suspects: missingFunction("indirect"),
    check: [listFunctions("indirect")],
    fix: [],
    samples: [
      "Rendering SLS 'base:app' failed: Jinja variable 'salt.utils.templates.AliasedLoader object' has no attribute 'inventory.lookup'; line 1",
    ],
    nearMiss: "Jinja variable 'dict object' has no attribute 'port'",
  },
  {
    name: "undefined-value",
    fault: "states",
    summary: "A template uses a variable or a key that is not defined.",
    patterns: [
      {
        literal: "Jinja variable ",
        regex: inTemplate(
          /Jinja variable '[^'\n]{1,100}' has no attribute u?'(?<key>[^'\n]{1,100})'(?:; line (?<line>\d{1,6}))?/,
        ),
        from: "salt",
      },
      {
        literal: "Jinja variable ",
        regex: inTemplate(/Jinja variable u?'(?<variable>\w{1,100})' is undefined(?:; line (?<line>\d{1,6}))?/),
        from: "salt",
      },
      { literal: "Jinja variable ", regex: inTemplate(/Jinja variable [^\n]{1,100} has no element/), from: "salt" },
      { literal: "Jinja error: ", regex: inTemplate(/Jinja error: [^\n]{0,100}StrictUndefined/), from: "salt" },
      {
        literal: "Jinja variable No ",
        regex: inTemplate(/Jinja variable No (?:first|last) item, sequence was empty/),
        from: "salt",
      },
      {
        literal: "Jinja error: 'dict object' has no attribute ",
        regex: inTemplate(/Jinja error: 'dict object' has no attribute u?'(?<key>[^'\n]{1,100})'/),
        from: "salt",
      },
    ],
    titles: [
      "the SLS {sls} uses the key {key}, which is not defined (line {line})",
      "the SLS {sls} uses the key {key}, which is not defined",
      "the SLS {sls} uses the variable {variable}, which is not defined",
      "a template uses the key {key}, which is not defined",
      "a template uses the variable {variable}, which is not defined",
      "the SLS {sls} uses a value that is not defined",
      "a template uses a value that is not defined",
    ],
    why: "Jinja stops at any name or key that it does not find. The line may be in a file that the SLS imports.",
    suspects: UNDEFINED_SUSPECTS,
    check: [],
    fix: [],
    samples: [
      "Rendering SLS 'base:app' failed: Jinja variable 'dict object' has no attribute 'database'; line 3",
      "Unable to manage file: Jinja variable 'port' is undefined; line 12",
      "Rendering SLS 'base:app' failed: Jinja variable list object has no element 0",
      "Rendering SLS 'base:app' failed: Jinja error: argument of type 'StrictUndefined' is not iterable",
      "Rendering SLS 'base:app' failed: Jinja variable No first item, sequence was empty.",
      "Rendering SLS 'base:app' failed: Jinja error: 'dict object' has no attribute 'port'",
    ],
    nearMiss: "AttributeError: 'NoneType' object has no attribute 'send'",
  },
  {
    name: "jinja-filter-unknown",
    explains: ["jinja-syntax"],
    fault: "states",
    summary: "A template uses a filter or a test that this Salt does not have.",
    patterns: [
      {
        literal: "Jinja syntax error: ",
        regex: inTemplate(/Jinja syntax error: [Nn]o (?<kind>filter|test) named '(?<name>[\w.]{1,60})'/),
        from: "salt",
      },
    ],
    facts: [/(?:filter|test) named '(?<prefix>[a-z]{3,30})_/],
    titles: [
      "the SLS {sls} uses the unknown Jinja {kind} {name}",
      "a template uses the unknown Jinja {kind} {name}",
      "a template uses an unknown Jinja filter or test",
    ],
    why: "The filters are those of the Salt and Jinja that render the file, which for states are the minion's.",
    suspects: [
      {
        name: "filter-of-ansible",
        title: "it is Ansible's, and Salt does not have it",
        isRare: true,
        shownBy: [fact("name", ANSIBLE_FILTERS)],
        fix: [
          {
            note: "use Salt's own: tojson, yaml, load_json, load_yaml, to_bool, base64_encode, or salt['slsutil.merge'] for combine",
          },
        ],
      },
      {
        name: "filter-misspelt",
        title: "no {kind} has that name",
        fix: [
          {
            note: "spell it as the manual of Jinja or Salt does; a method of Python, such as split, is called with a dot",
          },
        ],
      },
      {
        name: "filter-too-new",
        title: "its Salt or Jinja is older than the {kind}",
        favouredBy: [
          fact(
            "name",
            /^(?:tojson|equalto|eq|in|match|unique|items|boolean|regex_\w+|json_query|traverse|flatten|\w+_dict_key_value|to_bool|yaml_\w+)$/,
          ),
        ],
        check: minionRelease("its releases of Salt and Jinja"),
        fix: [
          {
            note: "upgrade the minion, or its Jinja; until then, json does for tojson, and a loop with an if for a test",
          },
        ],
      },
      {
        name: "filter-not-loaded",
        title: "it comes from a module of your own, which has not loaded",
        favouredBy: [written(/salt(?:\[['"]|\.){prefix}_\w{1,40}\./, "calls a module with the same prefix")],
        fix: [
          SYNC_MODULES,
          { note: "a filter exists only once its module is imported, so call a function of that module instead" },
        ],
      },
    ],
    check: [minionRelease("its releases of Salt and Jinja")],
    fix: [],
    samples: ["Rendering SLS 'base:app' failed: Jinja syntax error: No filter named 'to_nice_json'.; line 1"],
    nearMiss: "Jinja syntax error: unexpected '}'; line 4",
  },
  {
    name: "jinja-syntax",
    fault: "states",
    summary: "A template is not valid Jinja.",
    patterns: [
      {
        literal: "Jinja syntax error: ",
        regex: inTemplate(
          /Jinja syntax error: (?:(?<detail>[^\n;]{1,100}?)(?=\.\s|\.?(?:[;\n]|$)))?(?:[^\n;]{0,300}; line (?<line>\d{1,6}))?/,
        ),
        from: "salt",
      },
    ],
    titles: [
      "the SLS {sls} has a Jinja error at line {line}: {detail}",
      "the SLS {sls} has a Jinja error: {detail}",
      "a template has a Jinja error: {detail}",
      "a template is not valid Jinja",
    ],
    why: "Jinja reads the whole file before YAML does, and names the line at which it could not go on.",
    suspects: JINJA_MISTAKES,
    check: RENDER_AGAIN,
    fix: [],
    samples: ["Rendering SLS 'base:app' failed: Jinja syntax error: expected token ':', got '}'; line 4"],
    nearMiss: "bash: syntax error near unexpected token `fi'",
  },
  {
    name: "template-not-found",
    explains: ["template-not-fetched"],
    fault: "states",
    summary: "A template imports or includes a file that the file server does not have.",
    patterns: [
      { literal: "TemplateNotFound: ", regex: /TemplateNotFound: (?<template>[\w./][\w./-]{0,200})/, from: "salt" },
      {
        literal: "Jinja error: ",
        regex: /Jinja error: (?<template>[\w./][\w./-]{0,200}\.(?:jinja2?|j2|sls|ya?ml|json))(?![\w:]| [a-z])/,
        from: "salt",
      },
    ],
    facts: [/Rendering SLS '(?<saltenv>\w[\w./-]{0,60}):(?<sls>\w[\w./-]{0,200})' failed: Jinja error/],
    titles: [
      "the SLS {sls} imports {template}, which was not found",
      "the imported template {template} was not found",
      "an imported template was not found",
    ],
    why: "The path counts from the root of the saltenv, not from the importing file, unless it starts with ./ or ../.",
    suspects: [
      {
        name: "path-on-disk",
        title: "an import takes neither a path on disk nor salt://",
        isRare: true,
        shownBy: [fact("template", /^\/(?:srv|etc|opt|home|var)\//), says(/TemplateNotFound: salt:\/\//)],
        fix: [{ note: "write the path from the root of the saltenv, as in app/map.jinja" }],
      },
      {
        name: "not-sent-by-ssh",
        title: "salt-ssh did not send the file along",
        isRare: true,
        why: "salt-ssh sends only the files that states name, and not those that a file's template imports.",
        favouredBy: [setupIs("salt-ssh")],
        fix: [{ note: "add --extra-filerefs salt://{template}, or list it under extra_filerefs in the Saltfile" }],
      },
      {
        name: "not-in-pillar-roots",
        title: "a pillar file imports from pillar_roots, and not from the states",
        isRare: true,
        favouredBy: [inPillar],
        check: { master: "salt-run config.get pillar_roots", note: "where the path counts from" },
        fix: [{ note: "put the file under pillar_roots, and import it by its whole path from there" }],
      },
      {
        name: "path-not-from-root",
        title: "the path is not counted from the root of the saltenv",
        favouredBy: [allOf(fact("template", /^[^/]+$/), not(anyOf(inPillar, setupIs("salt-ssh"))))],
        fix: [{ note: "import it by its whole path from the root, or as tpldir ~ '/NAME' if it lies beside the SLS" }],
      },
      {
        name: "template-not-served",
        title: "the file, or its formula, is not in that saltenv",
        fix: [{ note: "add the file, or add the folder above the formula's own to file_roots or gitfs_remotes" }],
      },
    ],
    check: [{ salt: "cp.list_master saltenv={saltenv}", note: "the paths that the master serves" }],
    fix: [],
    samples: [
      "jinja2.exceptions.TemplateNotFound: app/map.jinja",
      "Rendering SLS 'base:app' failed: Jinja error: app/map.jinja",
    ],
    nearMiss: "Jinja error: division by zero",
  },
];
