import { allOf, anyOf, type Clue, fact, marked, not, says, shows, typed, when, worksElsewhere } from "./clues.js";
import type { Suspect } from "./reason.js";
import { atFault, inManagedFile, inOrchestration, inPillar, inReactor, RENDER_AGAIN } from "./rendering.js";
import { PILLAR_KEYS, refreshPillar } from "./steps.js";

const reads = (source: string): Clue => when(({ error }) => error?.reads?.some((each) => each.source === source));
const OF_KEY = fact("key");
const OF_VARIABLE = fact("variable");
const SYSTEM =
  /^(?:Debian|Ubuntu|RedHat|CentOS|AlmaLinux|Rocky|Fedora|Amazon|Oracle|OEL|Suse|SUSE|openSUSE|SLES|Leap|Arch|Gentoo|Alpine|FreeBSD|OpenBSD|MacOS|Windows|Raspbian|Mint)\b/;
const FROM_PILLAR = /\bpillar(?:\[[^\]]{1,60}\]|\.\w+){0,5}?(?:\[['"]|\.){key}\b/;
const FROM_EVENT = /\bdata(?:\[[^\]]{1,60}\]|\.\w+){0,5}?(?:\[['"]|\.){key}\b/;
const READS_PILLAR = anyOf(marked(FROM_PILLAR), shows("sls", FROM_PILLAR, "reads '{key}' from the pillar"));
/** The grain is only the key here, so it is the mapping that lacks something. */
const BY_GRAIN = marked(/[\w\])]\[ *(?:salt\[['"])?grains\b/);
const IS_EMPTY = says(/(?:list|tuple) object has no element|sequence was empty/);
const IS_SET = shows("sls", /\{%-? *(?:set|for|import\w* \S+ as|from \S+ import) {variable}\b/, "sets '{variable}'");

export const LOOKUP_FOUND_NOTHING: Suspect = {
  name: "lookup-found-nothing",
  title: "a lookup gave None, as grains.filter_by does for a system that its map lacks",
  isRare: true,
  favouredBy: [says(/Jinja variable 'None' has no attribute|'NoneType'/)],
  check: { salt: "grains.item os os_family", note: "whether the map has a key for these" },
  fix: [{ note: "add this system to the map or give it a default; a pillar key with nothing after it is None too" }],
};

/** What is wrong with a bare name. */
const OF_VARIABLES: Suspect[] = [
  {
    name: "given-as-pillar",
    title: "the command gives '{variable}' as pillar, and the template reads it as a bare variable",
    why: "What pillar= passes is only in the pillar. It does not become a variable of the template.",
    isRare: true,
    shownBy: [
      typed(/pillar=.{0,500}?["'{, ]{variable}\\?["']? ?:/, "'{variable}' is a key of pillar= here"),
      when(
        ({ givenPillar, facts }) => givenPillar.includes(facts.variable ?? ""),
        "the job was given '{variable}' in pillar=",
      ),
    ],
    fix: [{ note: "write pillar['{variable}'] in the template, or first set {variable} to that" }],
  },
  {
    name: "event-outside-reactor",
    title: "'{variable}' exists only in the reactor file itself",
    why: "Only the file that the reactor setting names is given data and tag. An SLS or orchestration that it starts, or that is run by hand, has neither.",
    isRare: true,
    shownBy: [
      allOf(fact("variable", /^(?:data|tag)$/), shows(["prose", "config", "log", "command"], /\breactor/i, "")),
    ],
    favouredBy: [allOf(fact("variable", /^(?:data|tag)$/), not(inManagedFile), not(IS_SET))],
    fix: [{ note: "pass what is needed from the reactor file as pillar, and read it here with salt['pillar.get']" }],
  },
  {
    name: "ansible-variable",
    title: "'{variable}' is a variable of Ansible's, which Salt does not set",
    isRare: true,
    shownBy: [fact("variable", /^(?:ansible_\w+|inventory_hostname|hostvars|group_names)$/)],
    check: { salt: "grains.ls", note: "the facts that Salt has in its place" },
    fix: [{ note: "read a grain instead, such as grains['id'], or the mine for another host's data" }],
  },
  {
    name: "name-in-yaml-comment",
    title: "Jinja also reads the lines that # comments out",
    isRare: true,
    favouredBy: [marked(/^\s*#.{0,200}\{[{%]/)],
    fix: [{ note: "comment it out with {# and #}, or delete the line" }],
  },
  {
    name: "name-has-dash",
    title: "a name has a dash in it, which Jinja reads as a minus",
    why: "In a.b-c Jinja looks up a.b and c, and subtracts one from the other.",
    isRare: true,
    favouredBy: [
      atFault(
        /\{[{%][^'"{}]{0,100}?(?:\.{key}-[a-z]|\b{variable}-[a-z]|[a-z]-{variable}\b)/,
        "has a dash inside a name",
      ),
      marked(/\bpillar(?:\.\w+){0,5}\.{key}-[a-z]/),
    ],
    fix: [
      { note: "write such a key in brackets and quotes, as in pillar['my-key']; in a variable, use an underscore" },
    ],
  },
  {
    name: "text-not-quoted",
    title: "'{variable}' is meant as text, and has no quotes",
    isRare: true,
    favouredBy: [
      allOf(
        atFault(/(?:\b(?:pillar|grains|salt)\[|\.get['"]?\]?\(|[=!]= ?){variable}\b(?![([])/, "has the bare word"),
        not(IS_SET),
      ),
    ],
    fix: [{ note: "write '{variable}' in quotes; if it is a variable after all, set it above that line" }],
  },
  {
    name: "context-not-passed",
    title: "the state does not pass '{variable}' to the file's template",
    why: "A file's template is rendered by itself. It sees pillar, grains and what its state passes as context or defaults, but no variable of the SLS.",
    isRare: true,
    favouredBy: [allOf(inManagedFile, IS_SET, not(shows("sls", /^\s+(?:- )?{variable}: /, "")))],
    fix: [{ note: 'pass {variable} under "- context:", four spaces further in, or import it in the template itself' }],
  },
  {
    name: "import-without-context",
    title: "an imported file uses '{variable}', and is imported without context",
    why: 'An imported file or macro does not see the variables of the file that imports it, unless the import ends in "with context".',
    isRare: true,
    favouredBy: [
      allOf(fact("variable", /^(?:salt|pillar|grains|opts)$/), not(inReactor)),
      allOf(
        OF_VARIABLE,
        when(({ error }) => error?.file),
        shows("sls", /\{%-? *(?:from|import) (?!.*with context).{1,200}%\}/, "imports without context"),
      ),
    ],
    fix: [{ note: 'end the import with "with context", or pass the value to the macro as an argument' }],
  },
];

/** What is wrong with a key, where the kind of file or the key itself tells. */
const OF_KEYS: Suspect[] = [
  {
    name: "module-not-loaded",
    title: "the template calls the module {key}, which did not load on this host",
    why: "A module that has no provider for the system, or lacks what it needs, is left out of salt.",
    fault: "host",
    isRare: true,
    shownBy: [marked(/(?<![\w.])salt\.{key}\.\w+\(/)],
    check: {
      host: "salt-call -l trace sys.doc {key}",
      note: 'the line "Error loading" for this module says what it lacks',
    },
    fix: [{ note: "install what it lacks, or correct the module's name" }],
  },
  {
    name: "event-lacks-key",
    title: ["the event has no field '{key}' at that level", "the event lacks a field that the reactor reads"],
    why: "A reactor file gets the event as data. What a minion sends with event.send is under data['data'], and not every event has an id.",
    isRare: true,
    shownBy: [allOf(inReactor, marked(FROM_EVENT))],
    favouredBy: [allOf(OF_KEY, inReactor), allOf(marked(FROM_EVENT), not(anyOf(inPillar, inManagedFile, fact("sls"))))],
    check: { master: "salt-run state.event pretty=True", note: "the fields that the event really has" },
    fix: [{ note: "read the field where the event has it; the file is read anew for each event" }],
  },
  {
    name: "colon-in-key",
    title: "'{key}' is a path, which only salt['pillar.get'] and salt['grains.get'] follow",
    why: "pillar and grains are plain dictionaries, so brackets take the whole text for one key.",
    isRare: true,
    shownBy: [fact("key", /^[a-z_][\w-]*(?::[a-z_][\w-]*)+$/i)],
    fix: [{ note: "write salt['pillar.get']('{key}'), or one pair of brackets for each level" }],
  },
  {
    name: "pillar-reads-pillar",
    title: "a pillar file reads the pillar, which is not there yet",
    why: "While the pillar is being compiled, one of its files cannot see what another defines.",
    isRare: true,
    shownBy: [allOf(inPillar, marked(FROM_PILLAR))],
    favouredBy: [allOf(inPillar, not(OF_VARIABLE), anyOf(reads("pillar"), READS_PILLAR))],
    fix: [
      { note: "put the shared values in a file of their own, and load it in both with import_yaml" },
      { note: "if the value comes from an external pillar, set ext_pillar_first: True on the master" },
    ],
  },
  {
    name: "rendered-on-master",
    title: "the file is rendered on the master, which has no minion's pillar",
    why: "An orchestration or a reactor file sees only the master's own pillar, and what the caller passes with pillar=.",
    isRare: true,
    favouredBy: [allOf(anyOf(inOrchestration, inReactor), READS_PILLAR), allOf(inReactor, marked(FROM_PILLAR))],
    fix: [
      {
        note: "pass the value with pillar=, or fetch a minion's with salt['saltutil.runner']('pillar.show_pillar', kwarg={'minion': ID})",
      },
    ],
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
  LOOKUP_FOUND_NOTHING,
  {
    name: "mine-empty",
    title: "mine.get gave nothing for a host that the template asks for",
    why: "The mine has nothing for a minion that is gone, has lost its key, or has sent no such data.",
    isRare: true,
    favouredBy: [allOf(reads("mine"), not(OF_VARIABLE))],
    check: { salt: "mine.get * {mineFunction}", note: "whether every host that the template asks for is there" },
    fix: [
      {
        note: "take hosts that are gone out of the list that the template loops over (often in pillar), or skip an empty result",
      },
    ],
  },
  {
    name: "interface-missing",
    title: ["the host has no interface {key}", "the interface that the template reads has no address"],
    isRare: true,
    shownBy: [allOf(fact("key", /^(?:eth|en[opsx]|bond|em|br|wlan)\d/), marked(/_interfaces\b/))],
    favouredBy: [allOf(IS_EMPTY, marked(/_interfaces\b|\bip_?addrs\b|\bfqdn_ip4\b/))],
    check: { salt: "grains.item ip4_interfaces fqdn_ip4", note: "its interfaces and addresses" },
    fix: [{ note: "take the interface's name from pillar, or pick the address by subnet with network.ip_addrs cidr=" }],
  },
  {
    name: "grain-missing",
    title: ["the minion has no grain '{key}'", "the minion lacks a grain that the template reads"],
    isRare: true,
    shownBy: [marked(/\bgrains(?:\[['"]|\.){key}\b(?!-)/)],
    favouredBy: [
      allOf(reads("grains"), not(anyOf(OF_VARIABLE, IS_EMPTY, BY_GRAIN))),
      shows("sls", /\bgrains(?:\[['"]|\.){key}\b/, "reads the grain '{key}'"),
    ],
    check: { salt: "grains.ls", note: "the grains that it has" },
    fix: [
      { note: "set the grain in an earlier run, or read it with a default: salt['grains.get']('name', 'default')" },
      { salt: "saltutil.sync_grains", note: "if it comes from a module in _grains" },
    ],
  },
  {
    name: "list-too-short",
    title: "a list is empty, or shorter than the template expects",
    isRare: true,
    favouredBy: [allOf(IS_EMPTY, not(reads("mine")), not(marked(/_interfaces\b|\bip_?addrs\b|\bfqdn_ip4\b/)))],
    check: RENDER_AGAIN,
    fix: [
      {
        note: "see what the call, split or match before the index gives for this minion, and test for an empty result",
      },
    ],
  },
];

/** Of those that the input shows, the first is told. */
export const UNDEFINED_SUSPECTS: Suspect[] = [
  ...OF_VARIABLES,
  ...OF_KEYS,
  {
    name: "pillar-lacks-key",
    title: ["its pillar has no key '{key}' there", "its pillar lacks a value that the template reads"],
    fault: "pillar",
    why: "The key is spelt or nested differently in the pillar, or the pillar's top file does not give this minion the file that has it.",
    shownBy: [allOf(marked(FROM_PILLAR), not(anyOf(marked(/\.{key}-[a-z]/), inOrchestration, inReactor)))],
    favouredBy: [
      allOf(reads("pillar"), not(anyOf(inOrchestration, IS_EMPTY))),
      worksElsewhere,
      allOf(shows("sls", /\bpillar\S{0,100}\b{key}\b/, "reads '{key}' from the pillar"), not(inOrchestration)),
    ],
    ruledOutBy: [OF_VARIABLE, inPillar, inReactor],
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
    favouredBy: [allOf(BY_GRAIN, not(reads("pillar")), not(marked(/\bgrains(?:\[['"]|\.){key}\b/)))],
    ruledOutBy: [OF_VARIABLE],
    check: RENDER_AGAIN,
    fix: [{ note: "add the entry to the map or its defaults, or read it with .get()" }],
  },
  {
    name: "variable-not-set",
    title: "nothing sets '{variable}' before that line",
    why: 'It is misspelt, or set only inside a loop, a condition or another file. A file\'s template sees only what its state passes as context or defaults, and an imported file needs "with context".',
    isRare: true,
    favouredBy: [allOf(OF_VARIABLE, not(anyOf(...OF_VARIABLES.flatMap(({ favouredBy = [] }) => favouredBy))))],
    check: { master: "grep -rnw -e {variable} /srv/salt /srv/pillar", note: "where it is set, and where it is used" },
    fix: [
      { note: "pass it in the state's context:, or import it in the template", only: inManagedFile },
      { note: "set or import it above that line; if it is meant as plain text, put it in quotes" },
    ],
  },
];
