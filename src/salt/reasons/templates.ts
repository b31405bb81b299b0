import { allOf, anyOf, fact, marked, not, says, shows, typed, when, worksElsewhere } from "./clues.js";
import type { Reason, Suspect } from "./reason.js";
import { PILLAR_KEYS, refreshPillar, SHOW_SLS } from "./steps.js";

const SLS =
  /Rendering SLS ['"]?(?:(?<saltenv>\w[\w./-]{0,60}):)?(?<sls>\w[\w./-]{0,200})['"]? failed(?:, render error)?:\s{1,40}/;

/** The error of an SLS that did not render. One expression takes both, so the name is never that of a neighbour. */
export const inSls = (error: RegExp): RegExp => new RegExp(SLS.source + error.source);

/** The same for an error that a file's template can raise too, in which case no SLS is named. */
export const inTemplate = (error: RegExp): RegExp => new RegExp(`(?:${SLS.source})?${error.source}`);

const reads = (source: string): ReturnType<typeof when> =>
  when(({ error }) => error?.reads?.some((each) => each.source === source));
const OF_KEY = fact("key");
const OF_VARIABLE = fact("variable");
const SYSTEM =
  /^(?:Debian|Ubuntu|RedHat|CentOS|AlmaLinux|Rocky|Fedora|Amazon|Oracle|OEL|Suse|SUSE|openSUSE|SLES|Leap|Arch|Gentoo|Alpine|FreeBSD|OpenBSD|MacOS|Windows|Raspbian|Mint)\b/;

const UNDEFINED_SUSPECTS: Suspect[] = [
  {
    name: "given-as-pillar",
    title: "the command gives '{variable}' as pillar, and the template reads it as a bare variable",
    why: "What pillar= passes is only in the pillar. It does not become a variable of the template.",
    isRare: true,
    shownBy: [
      typed(/pillar=.{0,500}?["'{, ]{variable}["']? ?:/, "'{variable}' is a key of pillar= here"),
      when(
        ({ givenPillar, facts }) => givenPillar.includes(facts.variable ?? ""),
        "the job was given '{variable}' in pillar=",
      ),
    ],
    fix: [{ note: "write pillar['{variable}'] in the template, or first set {variable} to that" }],
  },
  {
    name: "event-lacks-key",
    title: ["the event has no field '{key}' at that level", "the event lacks a field that the reactor reads"],
    why: "A reactor file gets the event as data. What a minion sends with event.send is under data['data'], and not every event has an id.",
    isRare: true,
    favouredBy: [allOf(OF_KEY, anyOf(marked(/\bdata(?:\[|\.)/), says(/reactor/i)))],
    check: { master: "salt-run state.event pretty=True", note: "the fields that the event really has" },
    fix: [{ note: "read the field where the event has it; the file is read anew for each event" }],
  },
  {
    name: "event-outside-reactor",
    title: "'{variable}' exists only in the reactor file itself",
    why: "Only the file that the reactor setting names is given data and tag. An SLS or orchestration that it starts, or that is run by hand, has neither.",
    isRare: true,
    shownBy: [fact("variable", /^(?:data|tag)$/)],
    fix: [{ note: "pass what is needed from the reactor file as pillar, and read it here with salt['pillar.get']" }],
  },
  {
    name: "map-lacks-system",
    title: "the formula's map has no entry for '{key}'",
    why: "A map picks its values by the os or os_family grain, and this system is not among its keys.",
    isRare: true,
    shownBy: [fact("key", SYSTEM)],
    check: { salt: "grains.item os os_family osfinger", note: "the names by which the map is looked up" },
    fix: [{ note: "add an entry for {key} to the map, or look it up by os_family, with a default" }],
  },
  {
    name: "lookup-found-nothing",
    title: "a lookup gave None, as grains.filter_by does for a system that its map lacks",
    isRare: true,
    favouredBy: [says(/Jinja variable 'None' has no attribute/)],
    check: { salt: "grains.item os os_family", note: "whether the map has a key for these" },
    fix: [{ note: "add this system to the map or give it a default; a pillar key with nothing after it is None too" }],
  },
  {
    name: "mine-empty",
    title: "mine.get gave nothing for a host that the template asks for",
    why: "The mine has nothing for a minion that is gone, has lost its key, or has sent no such data.",
    isRare: true,
    favouredBy: [reads("mine")],
    check: { salt: "mine.get * {mineFunction}", note: "whether every host that the template asks for is there" },
    fix: [
      {
        note: "take hosts that are gone out of the list that the template loops over (often in pillar), or skip an empty result",
      },
    ],
  },
  {
    name: "grain-missing",
    title: ["the minion has no grain '{key}'", "the minion lacks a grain that the template reads"],
    isRare: true,
    shownBy: [marked(/\bgrains(?:\[['"]|\.){key}\b/)],
    favouredBy: [allOf(reads("grains"), not(OF_VARIABLE))],
    check: { salt: "grains.ls", note: "the grains that it has" },
    fix: [{ note: "set the grain, or read it with a default: salt['grains.get']('name', 'default')" }],
  },
  {
    name: "pillar-lacks-key",
    title: ["its pillar has no key '{key}' there", "its pillar lacks a value that the template reads"],
    fault: "pillar",
    why: "The key is spelt or nested differently in the pillar, or the pillar's top file does not give this minion the file that has it.",
    shownBy: [marked(/\bpillar(?:\[[^\]]{1,60}\]|\.\w+){0,5}?(?:\[['"]|\.){key}\b/)],
    favouredBy: [
      reads("pillar"),
      worksElsewhere,
      shows("sls", /\bpillar\S{0,100}\b{key}\b/, "reads '{key}' from the pillar"),
    ],
    ruledOutBy: [OF_VARIABLE],
    check: PILLAR_KEYS,
    fix: [
      { note: "spell the key as the pillar has it, or give this minion that pillar file in the pillar's top.sls" },
      { note: "if the value is optional, read it with a default: salt['pillar.get']('a:b', 'default')" },
      refreshPillar("afterwards"),
    ],
  },
  {
    name: "map-lacks-key",
    title: [
      "a map or a list that the template builds has no '{key}'",
      "a map or a list that the template builds lacks that entry",
    ],
    ruledOutBy: [OF_VARIABLE],
    check: SHOW_SLS,
    fix: [{ note: "add the entry to the map or its defaults, or read it with .get()" }],
  },
  {
    name: "variable-not-set",
    title: "nothing sets '{variable}' before that line",
    why: 'It is misspelt, or set only inside a loop, a condition or another file. A file\'s template sees only what its state passes as context or defaults, and an imported file needs "with context".',
    isRare: true,
    favouredBy: [OF_VARIABLE],
    check: { master: "grep -rnw -e {variable} /srv/salt", note: "where it is set, and where it is used" },
    fix: [
      {
        note: "pass it in the state's context:, or import it in the template",
        only: when(({ error }) => error?.cause === "state-failed"),
      },
      { note: "set or import it above that line; if it is meant as plain text, put it in quotes" },
    ],
  },
];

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
          /Jinja variable '[\w.]{0,60}(?:AliasedLoader|LazyLoader|FunctionWrapper) object' has no attribute u?'(?<function>\w[\w.]{0,100})'/,
        ),
        from: "salt",
      },
    ],
    titles: [
      "the SLS {sls} calls {function}, which is not available there",
      "a template calls {function}, which is not available there",
      "a template calls a Salt function that is not available there",
    ],
    why: "The name is wrong, a custom module is not synced, or the module lacks a program or library. Jinja runs before any state, so it cannot use what the same run installs.",
    check: [{ salt: "sys.list_functions {function}", note: "whether the minion has it" }],
    fix: [
      { salt: "saltutil.sync_modules", note: "for a module of your own" },
      {
        note: "otherwise install what the module needs in an earlier run, or guard the call with {% if 'module.function' in salt %}",
      },
    ],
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
    titles: [
      "the SLS {sls} uses the unknown Jinja {kind} {name}",
      "a template uses the unknown Jinja {kind} {name}",
      "a template uses an unknown Jinja filter or test",
    ],
    why: "The filters are those of the Salt and Jinja that render the file, which for states are the minion's. Ansible's filters are mostly not among them.",
    check: [{ salt: "test.versions_report", note: "its releases of Salt and Jinja" }],
    fix: [
      {
        note: "use a filter that those releases have, such as json or yaml for Ansible's to_json and to_yaml, or upgrade the minion",
      },
    ],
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
    why: "Usually a block or a bracket is not closed, or {{ }} stands inside another tag. Jinja also reads lines that YAML's # comments out.",
    check: [{ salt: "cp.get_file_str salt://PATH", note: "the file as the minion gets it" }],
    fix: [
      { note: "close the block or bracket at or before that line, and write variables inside tags without braces" },
      { note: "put text that only looks like Jinja, such as {# in a shell script, between {% raw %} and {% endraw %}" },
    ],
    samples: ["Rendering SLS 'base:app' failed: Jinja syntax error: expected token ':', got '}'; line 4"],
    nearMiss: "bash: syntax error near unexpected token `fi'",
  },
  {
    name: "template-not-found",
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
    check: [{ salt: "cp.list_master saltenv={saltenv} prefix={template}", note: "whether the master serves it" }],
    fix: [
      { note: "import it by its whole path from the root, or add the file to that saltenv" },
      { note: "with salt-ssh, send it along with --extra-filerefs" },
    ],
    samples: [
      "jinja2.exceptions.TemplateNotFound: app/map.jinja",
      "Rendering SLS 'base:app' failed: Jinja error: app/map.jinja",
    ],
    nearMiss: "Jinja error: division by zero",
  },
  {
    name: "text-encoding",
    fault: "states",
    summary: "Text is not in the encoding in which it was read or written.",
    isSymptom: true,
    patterns: [{ literal: " codec can't ", regex: /'(?<codec>[\w-]{1,20})' codec can't (?:de|en)code/ }],
    titles: ["some text is not valid {codec}", "some text is not in the expected encoding"],
    why: "A file was saved in another encoding, or a binary file is treated as a template. With ascii or charmap, the process runs without a UTF-8 locale.",
    check: [
      { master: "file --mime-encoding PATH", note: "the encoding of the SLS or template" },
      { host: "salt-call --local grains.item locale_info", note: "the locale there" },
    ],
    fix: [{ note: "save the file as UTF-8, drop template: for a binary file, or start the daemon with LANG=C.UTF-8" }],
    samples: [
      "Rendering SLS app failed, render error: 'utf-8' codec can't decode byte 0xe9 in position 5: invalid continuation byte",
    ],
    nearMiss: "LookupError: unknown encoding: utf-9",
  },
  {
    name: "template-raised",
    fault: "states",
    summary: "Code in a template raised an error while it was rendered.",
    isSymptom: true,
    patterns: [
      { literal: "Jinja error: ", regex: inTemplate(/Jinja error: /), from: "salt" },
      {
        literal: "Problem running salt function in Jinja template",
        regex: inTemplate(/Problem running salt function/),
        from: "salt",
      },
    ],
    titles: [
      "an expression or a call in {sls} failed while it was rendered",
      "an expression or a call in a template failed while it was rendered",
    ],
    why: "A value has another type than the template expects, or a function that it calls failed. Jinja runs before any state, so it cannot use what the same run creates.",
    check: [
      {
        salt: "state.show_sls {sls} saltenv={saltenv}",
        note: "renders it again without applying it, and marks the line",
      },
    ],
    fix: [
      {
        note: "convert the value with a filter such as int or string, or move the call into a state or a slot so that it runs in its turn",
      },
    ],
    samples: [
      "Rendering SLS 'base:app' failed: Jinja error: can only concatenate str (not \"int\") to str",
      "Rendering SLS 'base:app' failed: Problem running salt function in Jinja template: Unable to read the inventory; line 1",
    ],
    nearMiss: "Jinja syntax error: unexpected '}'",
  },
];
