import type { Reason } from "./reason.js";

export const COMPILING_REASONS: Reason[] = [
  {
    name: "requisite-missing",
    fault: "states",
    summary: "A requisite names a state that is not part of the run.",
    patterns: [
      {
        literal: "Referenced state does not exist for requisite ",
        regex:
          /requisite \[\w{1,20}: \((?<requisite>[^\n]{1,200}?)\)\] in state \[(?<id>[^\n]{1,200}?)\] in SLS \[(?<sls>\w[\w./-]{0,200})\]/,
        from: "salt",
      },
      { literal: "The following requisites were not found", from: "salt" },
      {
        literal: "Referenced state ",
        regex: /Referenced state (?<requisite>\w{1,40}: [^\n]{1,200}?) does not exist/,
        from: "salt",
      },
    ],
    facts: [/requisites were not found:\s{1,80}\w{1,20}:\s{1,80}(?<requisite>\w{1,40}: \S{1,200})/],
    titles: [
      "{id} in {sls} depends on {requisite}, which is not in this run",
      "a state depends on {requisite}, which is not in this run",
      "a state depends on another that is not in this run",
    ],
    why: "A requisite points at a state by its module and its ID or name, not at a package or file on the host. That state's SLS must be part of the same run.",
    check: [{ salt: "state.show_sls {sls}", note: "the IDs that the SLS and its includes define" }],
    fix: [{ note: "include the SLS that defines that state, or spell its module and ID as they are there" }],
    samples: [
      "Referenced state does not exist for requisite [require: (pkg: nginx)] in state [app] in SLS [web]",
      "The following requisites were not found:\n                   require:\n                       pkg: nginx\n",
      "Referenced state file: /etc/app.conf does not exist",
    ],
    nearMiss: "One or more requisite failed: web.nginx",
  },
  {
    name: "requisite-loop",
    fault: "states",
    summary: "States depend on each other in a circle.",
    patterns: [
      { literal: "Recursive requisites were found", from: "salt" },
      { literal: "A recursive requisite was found", from: "salt" },
      { literal: "Recursive requisite found", from: "salt" },
    ],
    facts: [
      /SLS "(?<sls>\w[\w./-]{0,200})" ID "(?<id>[^"\n]{1,200})" ID "(?<other>[^"\n]{1,200})"/,
      /were found: \(\{'SLS': '(?<sls>\w[\w./-]{0,200})', 'ID': '(?<id>[^'\n]{1,200})'[^}]{0,300}\}, '\w{1,20}', \{'SLS': '[^'\n]{1,200}', 'ID': '(?<other>[^'\n]{1,200})'/,
    ],
    titles: ["the requisites of {id} and {other} are part of a loop", "the requisites of some states form a loop"],
    why: "None of them can run first. Requisites that end in _in point the other way, and one on a whole SLS or a shared name covers more states than it seems to.",
    check: [{ salt: "state.show_sls {sls}", note: "the states with their requisites" }],
    fix: [{ note: "remove one requisite of the loop, or point it at a single ID" }],
    samples: [
      "Recursive requisites were found: ({'SLS': 'web', 'ID': 'config'}, 'require', {'SLS': 'web', 'ID': 'nginx'}), ({'SLS': 'web', 'ID': 'nginx'}, 'require', {'SLS': 'web', 'ID': 'config'})",
      'A recursive requisite was found, SLS "web" ID "config" ID "nginx"',
      "Recursive requisite found",
    ],
    nearMiss: "RecursionError: maximum recursion depth exceeded",
  },
  {
    name: "requisite-malformed",
    fault: "states",
    summary: 'A requisite is not written as a list of "module: ID".',
    patterns: [
      { literal: "Invalid requisite type ", from: "salt" },
      { literal: "needs to be formed as a list", regex: /statement in state/, from: "salt" },
      { literal: "is not formed as a single key dictionary", from: "salt" },
    ],
    facts: [/in state '(?<id>[^'\n]{1,200})',? in SLS '(?<sls>\w[\w./-]{0,200})'/],
    titles: ['a requisite of {id} in {sls} is not a list of "module: ID"', 'a requisite is not a list of "module: ID"'],
    why: 'Each item names only the module, as in "- pkg: nginx", without the function. Arguments that are indented too far become part of the requisite.',
    check: [{ master: "grep -rnF -A 15 -e {id} /srv/salt", note: "the state as it is written" }],
    fix: [{ note: 'write one "- module: ID" to a line, indented under the requisite' }],
    samples: [
      "Invalid requisite type 'pkg.installed' in state 'app', in SLS 'web'. Requisite types must not contain dots, did you mean 'pkg'?",
      "The require statement in state 'app' in SLS 'web' needs to be formed as a list",
      "Requisite declaration nginx in state app in SLS web is not formed as a single key dictionary",
    ],
    nearMiss: "The following requisites were not found",
  },
  {
    name: "extend-missing",
    fault: "states",
    summary: "An SLS extends an ID that is not part of the run.",
    patterns: [
      {
        literal: "Cannot extend ID ",
        regex: /Cannot extend ID '(?<id>[^'\n]{1,200})' in '(?<saltenv>\w[\w./-]{0,60}):(?<sls>\w[\w./-]{0,200})'/,
        from: "salt",
      },
    ],
    titles: ["the SLS {sls} extends {id}, which is not in this run", "an SLS extends an ID that is not in this run"],
    why: "Requisites such as watch_in and require_in extend the state that they name, so this appears without any extend block too.",
    check: [{ master: "grep -rnF -e {id} /srv/salt", note: "which SLS defines it" }],
    fix: [{ note: "include that SLS and see that nothing excludes it, or spell the ID as it is there" }],
    samples: ["Cannot extend ID 'nginx' in 'base:app'. It is not part of the high state."],
    nearMiss: "Cannot extend volume group vg0",
  },
  {
    name: "include-not-found",
    fault: "states",
    summary: "An SLS includes another that the file server does not have.",
    patterns: [
      {
        literal: "Unknown include: Specified SLS ",
        regex: /Specified SLS (?<saltenv>\w[\w./-]{0,60}): (?<sls>\w[\w./-]{0,200}) is not/,
        from: "salt",
      },
      {
        literal: "Specified SLS ",
        regex: /Specified SLS (?<sls>\w[\w./-]{0,200}) in saltenv (?<saltenv>\w[\w./-]{0,60}) is not available/,
        from: "salt",
      },
    ],
    titles: ["the SLS {sls} is not in saltenv {saltenv}", "an included SLS was not found"],
    why: "An include counts from the root of the same saltenv, with dots for folders and without .sls. A formula that it relies on may not be installed.",
    check: [{ salt: "cp.list_states saltenv={saltenv}", note: "the names that the master serves" }],
    fix: [{ note: "include it by one of those names, or add its formula to file_roots or gitfs_remotes" }],
    samples: [
      "Unknown include: Specified SLS base: nginx.config is not available on the salt master in saltenv(s): base",
      "Specified SLS nginx.config in saltenv base is not available on the salt master or through a configured fileserver",
    ],
    nearMiss: "Specified SLS 'secrets' in environment 'base' is not available on the salt master",
  },
  {
    name: "state-disabled",
    fault: "minion",
    summary: "Somebody disabled this state run on the minion.",
    patterns: [
      { literal: "Salt highstate run is disabled", regex: /Salt (?<name>highstate) run/, from: "minion" },
      {
        literal: "is currently disabled",
        regex: /to re-enable, run state\.enable (?<name>\w[\w.*/-]{0,200}?)\.?(?![\w.*/-])/,
        from: "minion",
      },
    ],
    titles: ["{name} is disabled on this minion, and did not run", "the state run is disabled on this minion"],
    why: "It was turned off with state.disable, which is kept in a grain and outlasts restarts. A disabled highstate still returns status 0.",
    check: [{ salt: "state.list_disabled", note: "all that is disabled" }],
    fix: [{ salt: "state.enable {name}", note: "once you know why it was disabled" }],
    samples: [
      "Salt highstate run is disabled. To re-enable, run state.enable highstate",
      'The state file "app.deploy" is currently disabled, to re-enable, run state.enable app.deploy.',
    ],
    nearMiss: "The service nginx is currently disabled",
  },
  {
    name: "empty-run",
    fault: "states",
    summary: "An SLS rendered to nothing, so no state ran.",
    patterns: [{ literal: "the run held no states" }],
    titles: ["the SLS rendered to nothing, so no state ran"],
    why: "The file is empty, or its Jinja conditions and loops left everything out for this minion. Salt can report that as a failure.",
    check: [{ salt: "state.show_sls SLS", note: "what it renders to on this minion" }],
    fix: [
      {
        note: "give the minion the pillar or grain that the conditions test; if nothing is meant to run, add a test.nop state",
      },
    ],
    samples: ["the run held no states"],
    nearMiss: "No states found for this minion",
  },
  {
    name: "include-malformed",
    fault: "states",
    summary: "An SLS's include is not a list, or climbs above the root.",
    patterns: [
      { literal: "Include Declaration in SLS ", regex: /in SLS '?(?<sls>\w[\w./-]{0,200})/, from: "salt" },
      { literal: "goes beyond top level package", from: "salt" },
    ],
    titles: ["the include of {sls} is not a list", "an include is not a list, or points above the root"],
    why: "An include with nothing under it, as when Jinja leaves every item out, is not a list. In a relative name, each dot after the first goes up one folder.",
    check: [{ salt: "slsutil.renderer salt://PATH", note: "the file after rendering" }],
    fix: [
      {
        note: 'write one "- name" to a line, counted from the root, and put the include: line inside the same condition as its items',
      },
    ],
    samples: [
      "Include Declaration in SLS app is not formed as a list",
      "Attempted relative include of '...base' within SLS 'base:app' goes beyond top level package",
    ],
    nearMiss: "Include Declaration is valid",
  },
  {
    name: "top-merge-order",
    fault: "states",
    summary: "Several saltenvs have a top file, and Salt merges them in no fixed order.",
    severity: "info",
    isSymptom: true,
    patterns: [{ literal: "and multiple top files were found", from: "salt" }],
    titles: ["several top files are merged in no fixed order"],
    why: "It matters only where two top files speak of the same saltenv. With gitfs, every branch is a saltenv and brings its top file.",
    check: [{ salt: "state.show_top", note: "the result of the merge" }],
    fix: [{ note: "set top_file_merging_strategy: same on the minion, or keep only one top file" }],
    samples: [
      "top_file_merging_strategy is set to 'merge' and multiple top files were found. Merging order is not deterministic, it may be desirable to either set top_file_merging_strategy to 'same' or use the 'env_order' configuration parameter to specify the merging order.",
    ],
    nearMiss: "top_file_merging_strategy: merge",
  },
];
