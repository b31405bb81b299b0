import { fact, not, onWindows, printedBy, says, setupIs, shows, typed } from "./clues.js";
import type { Reason } from "./reason.js";
import { RENDER_PILLAR } from "./rendering.js";
import { masterLog, PILLAR_KEYS, refreshPillar } from "./steps.js";

const IS_IN_FRESH_PILLAR = printedBy(/pillar\.items/, /^\s*{leaf}:/, "pillar.items has the key");
const PILLAR_ROOTS = { master: "salt-run config.get pillar_roots", note: "where it is looked for" };

export const PILLAR_REASONS: Reason[] = [
  {
    name: "pillar-sls-missing",
    explains: ["pillar-render-error", "template-not-fetched"],
    fault: "pillar",
    summary: "The pillar's top file or an include names an SLS that does not exist.",
    patterns: [
      {
        literal: "Specified SLS '",
        regex:
          /Specified SLS '(?<sls>[^'\s]{1,200})' in environment '(?<saltenv>[^'\s]{1,100})' (?:is not\s{1,20}available|was not found)/,
        from: "salt",
      },
    ],
    titles: ["the pillar SLS {sls} was not found in environment {saltenv}", "a pillar SLS was not found"],
    why: "The name is looked up under pillar_roots, with dots for folders, as NAME.sls or NAME/init.sls. One missing file stops every state run on the minions that are given it.",
    suspects: [
      {
        name: "name-not-in-list",
        title: "a name in the top file is not in a list, so each of its letters is looked up",
        isRare: true,
        shownBy: [fact("sls", /^.$/)],
        fix: [{ note: 'make it a list: put "- " before the name under its target' }],
      },
      {
        name: "name-has-suffix",
        title: "an SLS is named without .sls",
        isRare: true,
        shownBy: [fact("sls", /\.sls$/)],
        fix: [{ note: "take .sls off the name" }],
      },
      {
        name: "pillar-file-absent",
        title: "no file has that name, counted from the root of the pillar",
        check: { master: "find /srv/pillar -name *.sls -ls", note: "the files, and who may read them" },
        fix: [
          {
            note: "create it, or name it from the root with dots for folders; an include from the same folder is .{sls}",
          },
          {
            note: "if some minions are meant to have no such file, add ignore_missing: True under its target in top.sls",
            only: not(shows("sls", /^include:/, "")),
          },
        ],
      },
      {
        name: "other-pillar-source",
        title: "the file is in another environment or source than the top file that names it",
        why: "Each environment of pillar_roots, and each branch of git_pillar, has only its own files.",
        favouredBy: [
          says(/git_pillar top file/),
          shows("config", /^\s*- git:|^pillarenv/, "the pillar has several sources or environments"),
        ],
        check: PILLAR_ROOTS,
        fix: [
          { note: "name it in the top file of the branch or environment that holds it, under that environment's name" },
        ],
      },
      {
        name: "pillar-file-unreadable",
        title: "the master's user may not read its folder",
        ruledOutBy: [setupIs("masterless")],
        check: { master: "namei -l /srv/pillar/{slsFile}", note: "who may read it" },
        fix: [{ note: "let the master's user, which from 3006 is salt, read the file and the folders above it" }],
      },
    ],
    check: [{ master: "find /srv/pillar -name *.sls -ls", note: "the files, and who may read them" }, PILLAR_ROOTS],
    fix: [],
    samples: ["Specified SLS 'secrets.web1' in environment 'base' is not available on the salt master"],
    nearMiss:
      "Specified SLS app.config in saltenv base is not available on the salt master or through a configured fileserver",
  },
  {
    name: "pillar-render-error",
    wraps: true,
    fault: "pillar",
    summary: "A pillar file does not render.",
    patterns: [
      {
        literal: "failed. Please see master log for details",
        regex: /Rendering SLS '(?<sls>[^'\s]{1,200})' failed\. Please/,
        from: "salt",
      },
      {
        literal: "' failed, render error:",
        regex: /Rendering SLS '(?<sls>[^'\s:]{1,200})' failed, render error:/,
        from: "salt",
      },
      { literal: "Rendering Primary Top file failed", regex: /Rendering Primary (?<top>Top) file/, from: "salt" },
      { literal: "Pillar render error: ", from: "master" },
      { literal: "Pillar rendering failed for minion ", regex: /Pillar rendering failed/, from: "master" },
    ],
    facts: [/failed, render error:\s{1,20}(?<detail>[A-Za-z][^\n;]{1,160})/],
    titles: [
      "the pillar SLS {sls} does not render: {detail}",
      "the pillar SLS {sls} does not render",
      "the pillar's {top} file does not render: {detail}",
      "the pillar's {top} file does not render",
      "the pillar does not render",
    ],
    why: "No state runs on a minion whose pillar has errors. The error may quote secrets, so by default it is only logged, where the pillar is rendered.",
    suspects: [
      {
        name: "pillar-jinja",
        title: "its Jinja fails, as when it reads a missing grain or another pillar file's value",
        fix: [
          { note: "mend the line that the error names; a pillar file cannot count on values from other pillar files" },
        ],
      },
      {
        name: "pillar-yaml",
        title: "it is not valid YAML, or has a key twice",
        fix: [{ note: "mend the indent or the key there, and quote values with special characters" }],
      },
      {
        name: "pillar-secret",
        title: "a secret in it cannot be decrypted or fetched",
        favouredBy: [shows("sls", /^#!.{0,30}\bgpg\b/, "a file is rendered with gpg")],
        fix: [{ note: "let the master's user read the keyring, or reach the store of secrets" }],
      },
    ],
    check: [...RENDER_PILLAR, masterLog("the error as it was logged")],
    fix: [refreshPillar("afterwards")],
    samples: [
      "Rendering SLS 'app.db' failed. Please see master log for details.",
      "Rendering SLS 'app.db' failed, render error:\nJinja variable 'dict object' has no attribute 'site'; line 2",
      "Rendering Primary Top file failed, render error:\nmapping values are not allowed in this context",
      "Pillar render error: SLS 'app.db' does not render to a dictionary",
      "Pillar rendering failed for minion web1",
    ],
    nearMiss: "Rendering SLS 'base:app' failed: mapping values are not allowed in this context",
  },
  {
    name: "pillar-key-missing",
    fault: "pillar",
    summary: "A state asks for a pillar key that the minion does not have.",
    patterns: [
      { literal: "Pillar key not found: ", regex: /not found: (?<key>\w[\w:./-]{0,200})/, from: "salt" },
      {
        literal: " does not exist",
        regex:
          /\bPillar (?<key>\w[\w./-]{0,100}:[\w:./-]{1,100}|\w[\w./-]{0,100}(?= does not exist(?!\.| \w))) does not exist/,
        from: "salt",
      },
    ],
    facts: [/Pillar (?:key not found: )?(?:[\w./-]{1,100}:){0,8}(?<leaf>\w[\w./-]{0,100})/],
    titles: ["its pillar has no key {key}", "its pillar lacks a key that is asked for"],
    why: "The pillar that the minion holds has nothing at that path.",
    suspects: [
      {
        name: "pillar-not-assigned",
        title: "the pillar's top file does not give it the file with that key",
        ruledOutBy: [IS_IN_FRESH_PILLAR],
        fix: [{ note: "list that file under a target that matches this minion, in the pillar's top.sls" }],
      },
      {
        name: "pillar-path-differs",
        title: "the key is spelt or nested differently",
        fix: [{ note: "write the whole path from the top-level key, with colons; the file's name is no part of it" }],
      },
      {
        name: "pillar-stale",
        title: "the minion's copy of the pillar is old",
        fault: "minion",
        why: "pillar.items asks the master anew, while pillar.get reads what the minion fetched last.",
        favouredBy: [IS_IN_FRESH_PILLAR],
        fix: [],
      },
    ],
    check: [PILLAR_KEYS],
    fix: [refreshPillar("fetches the pillar anew")],
    samples: ["KeyError: 'Pillar key not found: app:port'", "Pillar tls:cert does not exist"],
    nearMiss: "The file /srv/pillar does not exist",
  },
  {
    name: "pillar-not-delivered",
    fault: "master",
    summary: "The master answered a request for pillar with something that is no pillar.",
    patterns: [{ literal: "Got a bad pillar from master", from: "minion" }],
    titles: ["the master sent no pillar"],
    why: "Only the master's log says why. Some releases go on with an empty pillar, so a run may succeed with the templates' defaults.",
    suspects: [
      {
        name: "compiling-raised",
        title: "compiling the pillar raised an exception on the master",
        favouredBy: [says(/type (?:str|unicode)/)],
        check: { master: "grep -A 40 -F _pillar /var/log/salt/master", gives: "master-log", note: "the traceback" },
        fix: [{ note: "mend what the traceback names, which is often an external pillar or the master's cache" }],
      },
      {
        name: "request-refused",
        title: "the master did not accept the request as this minion's",
        favouredBy: [says(/type bool/)],
        fix: [
          {
            note: "see that the minion's id is that of its accepted key, and that the master's release is not the older; then restart the minion",
          },
        ],
      },
    ],
    check: [masterLog("what it logged at that time")],
    fix: [refreshPillar("afterwards"), { note: "then apply again whatever ran without its pillar" }],
    samples: ["Got a bad pillar from master, type str, expecting dict: "],
    nearMiss: "Got a pillar from master",
  },
  {
    name: "pillar-argument-invalid",
    fault: "caller",
    summary: "What was passed as pillar= is not a dictionary.",
    patterns: [
      { literal: "Pillar data must be formatted as a dictionary", from: "salt" },
      { literal: "Pillar override was not passed as a dictionary", from: "salt" },
      { literal: "Pillar data must be a dictionary", from: "salt" },
    ],
    titles: ["what was passed as pillar= is not read as a dictionary"],
    why: "The value is parsed as YAML after the shell has taken its quotes off. If that fails, it stays plain text.",
    check: [{ salt: "test.arg_type pillar=SAME_AS_IN_THE_JOB", note: "how Salt reads the value" }],
    fix: [
      { note: `write it as JSON in single quotes: pillar='{"key": "value"}'`, only: not(onWindows) },
      {
        note: `on Windows, put double quotes outside and single ones inside: pillar="{'key': 'value'}"`,
        only: onWindows,
      },
      {
        note: "in an SLS, indent its keys by four spaces, or pass the variable through tojson",
        only: not(typed(/pillar=/, "")),
      },
    ],
    samples: [
      "Pillar data must be formatted as a dictionary, unless pillar_enc is specified.",
      "Pillar override was not passed as a dictionary",
      "Pillar data must be a dictionary",
    ],
    nearMiss: "Pillar data was refreshed",
  },
];
