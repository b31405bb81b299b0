import { allOf, fact, not, printedBy, setupIs, shows, tried, typed, typedBefore } from "../../salt/reasons/clues.js";
import type { Suspect } from "../../salt/reasons/reason.js";
import { PILLAR_KEYS, refreshPillar, restartMinion, type Step } from "../../salt/reasons/steps.js";

interface EmptyAnswer {
  fun: RegExp;
  /** Healthy runs give nothing too, so it counts only where the asker complains. */
  isOftenNormal?: boolean;
  why: string;
  suspects: Suspect[];
  check: Step[];
}

const PILLAR_ROOTS: Step = {
  master: "salt-run config.get pillar_roots",
  note: "the folders in which the pillar's own top.sls must lie",
};

const NOT_ASSIGNED: Suspect = {
  name: "pillar-not-assigned",
  title: "the pillar's top.sls gives this minion no file that has it",
  fault: "pillar",
  check: { salt: "grains.get id", note: "the id that an entry of that top.sls must match" },
  fix: [
    { note: "list the file there under a target that matches, by its name without .sls" },
    refreshPillar("afterwards"),
  ],
};

const pathIsDotted: Suspect = {
  name: "path-dotted",
  title: "the levels of a key are joined with a colon, and not a dot",
  fault: "caller",
  isRare: true,
  favouredBy: [fact("key", /^\w+\.\w/)],
  fix: [{ note: "write parent:child, with no file name in front" }],
};

export const EMPTY_ANSWERS: EmptyAnswer[] = [
  {
    fun: /^pillar\.(?:items|data|ls)$/,
    why: "The pillar has a top.sls of its own, under pillar_roots. Salt reports no error if that is missing or matches nobody.",
    suspects: [
      {
        name: "ext-pillar-empty",
        title: "the external pillar gives nothing for this minion's pillarenv",
        fault: "master",
        isRare: true,
        favouredBy: [shows(["config", "prose"], /\b(?:ext|git)_pillar\b/, "an external pillar is in use")],
        check: {
          master: "salt-run -l debug pillar.show_pillar {minion}",
          note: "the files that it renders, and the error of a source that fails; it prints secrets",
        },
        fix: [
          {
            note: "for git_pillar, put a top.sls in the repository, and map a branch other than master with env: base",
          },
        ],
      },
      {
        name: "pillar-outside-roots",
        title: "the pillar's top.sls is not under pillar_roots",
        fault: "pillar",
        favouredBy: [setupIs("masterless")],
        check: PILLAR_ROOTS,
        fix: [
          {
            note: "put it there (/srv/pillar by default), readable by Salt's user; restart the master after changing pillar_roots",
          },
        ],
      },
      NOT_ASSIGNED,
      {
        name: "other-pillarenv",
        title: "the minion is pinned to another pillarenv",
        fault: "minion",
        favouredBy: [shows("config", /^pillarenv(?:_from_saltenv)?: *(?!base|False)\w/, "a pillarenv is set")],
        check: { salt: "config.get pillarenv", note: "the pillarenv that it asks for" },
        fix: [{ note: "give that environment a top.sls with a section of its name, or remove the setting" }],
      },
    ],
    check: [PILLAR_ROOTS],
  },
  {
    fun: /^pillar\.(?:get|item)$/,
    why: "This function reads the copy in the minion's memory, and gives nothing for a key that it lacks.",
    suspects: [
      pathIsDotted,
      {
        name: "pillar-stale",
        title: "the minion's copy of the pillar is old",
        fault: "minion",
        ruledOutBy: [
          tried(/refresh_pillar/, "the pillar was refreshed"),
          typed(/^salt-call\b/, "salt-call compiles the pillar afresh"),
        ],
        fix: [refreshPillar("renews it")],
      },
      NOT_ASSIGNED,
      {
        name: "key-differs",
        title: "the key has another path",
        fault: "caller",
        check: PILLAR_KEYS,
        fix: [{ note: "start at a top-level key, which is not the file's name, and join the levels with colons" }],
      },
    ],
    check: [
      {
        salt: "pillar.ls",
        note: "the top-level keys of a freshly compiled pillar; if it is among them, the copy is old or the path differs",
      },
    ],
  },
  {
    fun: /^grains\.(?:get|item)$/,
    why: "Salt gives nothing for a grain that the minion lacks.",
    suspects: [
      pathIsDotted,
      {
        name: "grain-not-loaded",
        title: "the minion has not read its grains since this one was set",
        fault: "minion",
        ruledOutBy: [tried(/refresh_grains/, "the grains were refreshed")],
        fix: [
          { salt: "saltutil.refresh_grains", note: "reads /etc/salt/grains again" },
          restartMinion("if it is set in the minion's configuration"),
        ],
      },
      {
        name: "grain-module-fails",
        title: "its module in _grains is not synced, fails, or returns no dictionary",
        fault: "states",
        favouredBy: [shows(["prose", "command", "listing"], /\b_grains\b/, "it comes from a custom module")],
        check: {
          host: "salt-call --local -l debug test.ping",
          note: "the module's traceback, if it is synced and fails",
        },
        fix: [
          {
            note: "put it in _grains under a file root; the grain's name is the key that it returns, not the function's name",
          },
          { salt: "saltutil.sync_grains", note: "copies it to the minion" },
        ],
      },
      {
        name: "key-differs",
        title: "the grain has another name or path",
        fault: "caller",
        fix: [{ note: "use the name as it is listed, and join the levels with colons" }],
      },
    ],
    check: [{ salt: "grains.ls", note: "the grains that it has" }],
  },
  {
    fun: /^mine\.get$/,
    why: "The mine holds only what the other minions have sent, under the name that their own mine_functions give it.",
    suspects: [
      {
        name: "target-type-missing",
        title: "its target is read as a glob, since no tgt_type is given",
        fault: "caller",
        isRare: true,
        shownBy: [
          allOf(
            typed(/mine\.get +['"]?(?:[A-Z]@|\w+:)/, "the target is no glob"),
            not(typed(/tgt_type|expr_form|\b(?:grain|compound|pillar)\b/, "")),
          ),
        ],
        fix: [{ note: "add tgt_type=grain, or tgt_type=compound" }],
      },
      {
        name: "mine-not-configured",
        title: "those minions have no mine_functions of that name",
        fault: "pillar",
        favouredBy: [typedBefore(/mine\.update/, "the mine was updated first")],
        ruledOutBy: [printedBy(/mine\.valid|mine_functions/, /^\s*{key}:/, "the function is configured")],
        fix: [
          {
            note: "set mine_functions in their pillar or their own configuration, not the master's; an alias is asked for by its own name",
          },
        ],
      },
      {
        name: "mine-not-sent",
        title: "they have not sent it yet, which they do once an hour",
        fault: "minion",
        ruledOutBy: [tried(/mine\.update/, "the mine was updated")],
        fix: [
          { command: ["salt", "*", "saltutil.refresh_pillar"], note: "if mine_functions is in the pillar" },
          { command: ["salt", "*", "mine.update"], note: "sends it now" },
        ],
      },
      {
        name: "mine-function-fails",
        title: "the function fails there, or its arguments are wrong",
        fault: "pillar",
        check: { note: "on one of them, run salt-call -l debug mine.update" },
        fix: [{ note: "correct its arguments; with none, write []" }],
      },
    ],
    check: [{ command: ["salt", "*", "mine.valid"], note: "the mine functions that each minion has" }],
  },
  {
    fun: /^publish\.(?:publish|runner)$/,
    why: "The master answers a call that it does not allow with nothing.",
    suspects: [
      {
        name: "peer-not-granted",
        title: "the master's peer or peer_run does not allow the call",
        fault: "master",
        fix: [{ note: "allow that function for this minion's id there, and restart the master" }],
      },
      {
        name: "peers-slow",
        title: "the target matches nobody, or nobody answered in time",
        fault: "caller",
        fix: [{ note: "pass tgt_type for a target that is no glob, and a longer timeout" }],
      },
    ],
    check: [{ master: "salt-run config.get peer", note: "what minions may ask of one another" }],
  },
  {
    fun: /^saltutil\.sync_(?!all)\w+$/,
    isOftenNormal: true,
    why: "It lists only the files that it has just copied.",
    suspects: [
      {
        name: "folder-not-served",
        title: "the folder, such as _modules, is not directly under a file root of its saltenv",
        fault: "states",
        fix: [{ note: "move it there, or pass saltenv=" }],
      },
      {
        name: "already-synced",
        title: "the minion has them already",
        fault: "nobody",
        fix: [
          {
            note: "if a function is still missing, call it with salt-call -l debug, which shows why its module does not load",
          },
        ],
      },
    ],
    check: [{ salt: "cp.list_master prefix=_", note: "the custom modules that the file server offers" }],
  },
];
