import { fact, says, shows } from "./clues.js";
import type { Reason } from "./reason.js";
import { findInStates } from "./rendering.js";
import { SHOW_RENDERED, SHOW_SLS } from "./steps.js";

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
    facts: [
      /requisites were not found:\s{1,80}\w{1,20}:\s{1,80}(?<requisite>\w{1,40}: \S{1,200})/,
      /(?:requisite \[\w{1,20}: \(|not found:\s{1,80}\w{1,20}:\s{1,80})sls: (?<required>\w[\w./-]{0,200})/,
    ],
    titles: [
      "{id} in {sls} depends on {requisite}, which is not in this run",
      "a state depends on {requisite}, which is not in this run",
      "a state depends on another that is not in this run",
    ],
    why: "A requisite points at a state by its module and its ID or name, not at a package or file on the host. That state's SLS must be part of the same run.",
    check: [{ ...SHOW_SLS, note: "the IDs that the SLS and its includes define" }],
    suspects: [
      {
        name: "sls-brings-no-state",
        title: "no state of this run comes from the SLS {required}",
        why: "A requisite on an SLS does not include it, and matches only the states that stand in that very file.",
        isRare: true,
        shownBy: [fact("required")],
        fix: [
          {
            note: "list {required} under include:; if it holds only includes or renders to nothing, add a test.nop state to it",
          },
        ],
      },
    ],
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
    check: [{ ...SHOW_SLS, note: "the states with their requisites" }],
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
      { literal: "Requisites must not contain dots", from: "salt" },
      { literal: 'Illegal requisite "', from: "salt" },
    ],
    facts: [/in state '(?<id>[^'\n]{1,200})',? in SLS '(?<sls>\w[\w./-]{0,200})'/],
    titles: ['a requisite of {id} in {sls} is not a list of "module: ID"', 'a requisite is not a list of "module: ID"'],
    why: 'Each item names only the module, as in "- pkg: nginx", without the function. Arguments that are indented too far become part of the requisite.',
    check: [findInStates("{id}", "the state as it is written", 15)],
    suspects: [
      {
        name: "requisite-names-function",
        title: "it names a function, where only the module belongs",
        isRare: true,
        shownBy: [says(/must not contain dots, did you mean '(?<module>\w{1,40})'/)],
        fix: [{ note: 'write "- {module}: ID"' }],
      },
    ],
    fix: [{ note: 'write one "- module: ID" to a line, indented under the requisite' }],
    samples: [
      "Invalid requisite type 'pkg.installed' in state 'app', in SLS 'web'. Requisite types must not contain dots, did you mean 'pkg'?",
      "The require statement in state 'app' in SLS 'web' needs to be formed as a list",
      "Requisite declaration nginx in state app in SLS web is not formed as a single key dictionary",
      "Invalid requisite in require: pkg.installed for nginx, in SLS 'web'. Requisites must not contain dots, did you mean 'pkg'?",
      `Illegal requisite "['a', 'b']", please check your syntax.`,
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
    check: [findInStates("{id}", "which SLS defines it")],
    fix: [{ note: "include that SLS and see that nothing excludes it, or spell the ID as it is there" }],
    samples: ["Cannot extend ID 'nginx' in 'base:app'. It is not part of the high state."],
    nearMiss: "Cannot extend volume group vg0",
  },
  {
    name: "include-not-found",
    explains: ["template-not-fetched"],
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
    why: "An include counts from the root of the same saltenv, with dots for folders and without .sls.",
    suspects: [
      {
        name: "include-has-suffix",
        title: "an SLS is named without .sls",
        isRare: true,
        shownBy: [fact("sls", /\.sls$/)],
        fix: [{ note: "take .sls off the name" }],
      },
      {
        name: "include-misnamed",
        title: "the name is misspelt, or not counted from the root",
        fix: [
          {
            note: "include it by a name that the master serves; a file in the same folder is .NAME, with a leading dot",
          },
        ],
      },
      {
        name: "formula-not-served",
        title: "its formula is not among the master's roots",
        favouredBy: [shows(["prose", "config"], /-formula\b/, "a formula is in use")],
        fix: [{ note: "add the formula's checkout to file_roots or gitfs_remotes, and restart the master" }],
      },
      {
        name: "in-other-saltenv",
        title: "it is only in another saltenv",
        check: { master: "salt-run fileserver.envs", note: "the saltenvs that there are" },
        fix: [{ note: 'include it as "- SALTENV: {sls}", or add its folder to the roots of this saltenv too' }],
      },
    ],
    check: [{ salt: "cp.list_states saltenv={saltenv}", note: "the names that the master serves" }],
    fix: [],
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
    check: [{ ...SHOW_SLS, note: "what it renders to on this minion" }],
    fix: [
      {
        note: "give the minion the pillar or grain that the conditions test; if nothing is meant to run, add a test.nop state",
      },
    ],
    samples: ["the run held no states"],
    nearMiss: "No states found for this minion",
  },
  {
    name: "first-failure-unseen",
    fault: "states",
    isSymptom: true,
    summary: "A program that ran Salt quotes a state that failed only because another did.",
    patterns: [
      {
        literal: '="One or more requisite failed: ',
        regex: /requisite failed: (?:[\w-]{1,100}\.){1,20}(?<id>[^\s",]{1,200})/,
        from: "salt",
      },
    ],
    titles: [
      "the state {id} failed first, and its own error is not in the input",
      "a state failed first, and its own error is not in the input",
    ],
    why: "The state that is quoted did not run, since it requires that one.",
    check: [{ note: "look for {id} in the run's full log or results, and send its comment" }],
    fix: [{ note: "mend that state; those that require it then run" }],
    samples: ['first failed state comment="One or more requisite failed: web.config.nginx-conf" run_num=7'],
    nearMiss: "One or more requisites were met",
  },
  {
    name: "printed-as-states",
    fault: "salt",
    isSymptom: true,
    severity: "warning",
    summary: "Salt tried to print something as a state run that is not one.",
    patterns: [{ literal: "The State execution failed to record the order", from: "salt" }],
    titles: ["Salt printed as a state run a return that is not one, so its counts say nothing"],
    why: "The error is in the printing, after the work was done. A salt.function step and a state module with an odd result both cause it.",
    check: [
      { note: "look the job up with salt-run jobs.lookup_jid and --out=nested, which shows the return as it is" },
    ],
    fix: [{ note: "pass --out=nested or --out=json for this command" }],
    samples: [
      "The State execution failed to record the order in which all states were executed. The state return missing data is:",
    ],
    nearMiss: "The states were executed in order",
  },
  {
    name: "include-malformed",
    fault: "states",
    summary: "An SLS's include is not a list of names, or climbs above the root.",
    patterns: [
      { literal: "Include Declaration in SLS ", regex: /in SLS '?(?<sls>\w[\w./-]{0,200})/, from: "salt" },
      { literal: "goes beyond top level package", from: "salt" },
      { literal: "Badly formatted include ", from: "salt" },
      { literal: "' found in include of '", from: "salt" },
    ],
    facts: [/within SLS '(?<saltenv>\w[\w./-]{0,60}):(?<sls>\w[\w./-]{0,200})'/],
    titles: ["the include of {sls} is malformed", "an include is malformed"],
    why: "An include is a list of names. With nothing under it, as when Jinja leaves every item out, it is no list.",
    check: [SHOW_RENDERED],
    suspects: [
      {
        name: "include-above-root",
        title: "a relative name climbs above the root",
        why: "Each dot after the first goes up one folder.",
        isRare: true,
        shownBy: [says(/beyond top level/)],
        fix: [{ note: "write the whole name, counted from the root" }],
      },
      {
        name: "include-names-saltenv",
        title: "'{other}' stands before a colon, so it is read as a saltenv, and there is none of that name",
        isRare: true,
        shownBy: [says(/Nonexistent saltenv '(?<other>[\w./-]{1,100})'/)],
        fix: [{ note: "take the colon out, or add that saltenv to the master; a state's include takes no arguments" }],
      },
    ],
    fix: [
      {
        note: 'write one "- name" to a line, counted from the root, and put the include: line inside the same condition as its items',
      },
    ],
    samples: [
      "Include Declaration in SLS app is not formed as a list",
      "Attempted relative include of '...base' within SLS 'base:app' goes beyond top level package",
      "Badly formatted include ['a'] found in include in SLS 'base:app'",
      "Nonexistent saltenv 'dev' found in include of 'users' within SLS 'base:app'",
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
  {
    name: "top-malformed",
    fault: "states",
    summary: "A top file is not a mapping of saltenvs to targets to lists of SLS names.",
    patterns: [
      { literal: "Top data was not formed as a dict", from: "salt" },
      { literal: "The top file matches for saltenv ", from: "salt" },
      { literal: "Malformed topfile", from: "salt" },
      { literal: "Improperly formatted top file matcher", from: "salt" },
      { literal: " contains an empty sls index", from: "salt" },
      { literal: " in top file is not formed as a string", from: "salt" },
    ],
    titles: ["the top file does not have its three levels: saltenv, target, and a list of names"],
    why: "A target with nothing under it, a name with no dash, or a missing saltenv breaks that shape. The top files of all saltenvs are read, and with gitfs each branch has one.",
    check: [
      {
        salt: "slsutil.renderer salt://top.sls default_renderer=jinja saltenv={saltenv}",
        note: "the top file after Jinja",
      },
    ],
    fix: [
      {
        note: `write "base:", under it "'TARGET':", and under that one "- name" to a line; remove targets that list nothing`,
      },
    ],
    samples: [
      "Top data was not formed as a dict",
      "The top file matches for saltenv base are not formatted as a dict",
      "Malformed topfile (state declarations not formed as a list)",
      "Improperly formatted top file matcher in saltenv base: {} file",
      "Environment base contains an empty sls index",
      "Environment 2024 in top file is not formed as a string",
    ],
    nearMiss: "The top file matches web1",
  },
];
