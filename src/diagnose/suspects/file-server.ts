import { nearestName } from "../../salt/nearest.js";
import {
  allOf,
  anyOf,
  asker,
  type Clue,
  fact,
  not,
  printedBy,
  setupIs,
  shows,
  typed,
  typedAnywhere,
  worksElsewhere,
} from "../../salt/reasons/clues.js";
import type { Suspect } from "../../salt/reasons/reason.js";
import { restartMaster, type Step } from "../../salt/reasons/steps.js";
import { LOCAL_WRAPPER } from "../advice/situation.js";

export const LIST_STATES: Step = {
  salt: "cp.list_states saltenv={saltenv}",
  note: "the SLS names that it can see; none at all means that the roots are wrong",
};
export const FETCH_TOP: Step = {
  salt: "cp.get_file_str salt://top.sls",
  note: "the top file as the minion gets it; nothing or False means that none is served",
};
const SHOW_ROOTS: Step = { master: "salt-run config.get file_roots", note: "the folders that are served, by saltenv" };
const OWN_SALTENV: Step = { salt: "config.get saltenv", note: "the saltenv that it is pinned to, if any" };
const LISTS = /cp\.list_(?:states|master)|fileserver\.file_list/;

const isMasterless = setupIs("masterless");
const usesGit = shows(["config", "prose", "log"], /\bgitfs(?:_remotes)?\b/i, "the states come from git");

/** Why the file server lacks a file that its owner believes to be there. */
const NOT_SERVED: Suspect[] = [
  {
    name: "git-not-served",
    title: "gitfs has not fetched the file, or serves it under another saltenv or path",
    fault: "master",
    isRare: true,
    why: "Each branch is a saltenv of its own, and only gitfs_base is base: master, unless it is set.",
    favouredBy: [allOf(not(isMasterless), usesGit)],
    check: { master: "salt-run -l debug fileserver.update", note: "fetches now, and shows why a remote fails" },
    fix: [
      {
        note: "list gitfs in fileserver_backend, set gitfs_base to your branch (main?) and gitfs_root to the states' folder, and restart the master",
      },
    ],
  },
  {
    name: "roots-unreadable",
    title: "the master's user may not read the files",
    fault: "master",
    isRare: true,
    why: "Since 3006 the packaged master runs as the user salt, and silently serves nothing that this user cannot read.",
    favouredBy: [
      anyOf(
        shows(["log", "output"], /Permission denied: '\/(?:srv|home|root)\//, "a file under the roots cannot be read"),
        shows("listing", /^[-d]rw[-x]------[.+]? +\d+ root +root\b.*(?:\.sls|salt)$/, "only root may read this"),
        shows("config", /^\s+- \/root\//, "a root lies in root's home"),
      ),
    ],
    check: { master: "sudo -u salt ls -R /srv/salt", note: "whether that user can list the roots" },
    fix: [{ note: "let the master's user read the files, and enter every folder above them" }],
  },
];

const NAMES_ROOTS = anyOf(typedAnywhere(/--file-root\b/, ""), typedAnywhere(LOCAL_WRAPPER, ""));

const outsideRoots = (file: string, ruledOutBy: Clue[] = []): Suspect => ({
  name: "outside-roots",
  title: `${file} is not under file_roots`,
  why: "A masterless run ignores the master's settings and the current folder. Unless the minion's own configuration says otherwise, it looks in /srv/salt.",
  favouredBy: [allOf(isMasterless, not(NAMES_ROOTS))],
  ruledOutBy: [worksElsewhere, ...ruledOutBy],
  check: SHOW_ROOTS,
  fix: [
    { note: "move it under one of those folders (/srv/salt by default), or add its folder to file_roots" },
    {
      note: "for one run, pass --file-root with the folder that holds the states",
      only: allOf(isMasterless, not(NAMES_ROOTS)),
    },
    {
      ...restartMaster("a change of file_roots counts only after this"),
      tried: /\brestart\w* (?:the )?(?:salt[- ])?master/i,
    },
  ],
});

const nearName: Clue = ({ commands, facts: { missing = "" } }) => {
  const lines = commands.filter(({ text }) => LISTS.test(text)).flatMap(({ output }) => output);
  const places = new Map(lines.map(({ text, place }) => [/^\s*- ([\w.-]{1,200})$/.exec(text)?.[1] ?? "", place]));
  const meant = nearestName(missing, places.keys()) ?? [...places.keys()].find((name) => name.endsWith(`.${missing}`));
  return meant && meant !== missing
    ? [{ note: "the file server has {meant}", place: places.get(meant), facts: { meant } }]
    : undefined;
};

export const SLS_SUSPECTS: Suspect[] = [
  {
    name: "top-as-sls",
    title: "the top file was named as if it were an SLS",
    fault: "caller",
    isRare: true,
    shownBy: [fact("missing", /(?:^|\/)top(?:\.sls)?$/)],
    fix: [
      {
        salt: "state.apply test=True",
        note: "with no name it follows top.sls, which must lie in a root; drop test=True to apply it",
      },
    ],
  },
  {
    name: "path-given",
    title: "a path was given, where Salt wants a name that counts from file_roots",
    fault: "caller",
    isRare: true,
    shownBy: [fact("missing", /^(?:\/|\.\/|~|salt:\/\/|[A-Za-z]:\\|srv[./]salt[./])/)],
    fix: [
      { note: "leave out the root and the .sls, and join folders with dots: /srv/salt/web/nginx.sls is web.nginx" },
    ],
  },
  {
    name: "extension-given",
    title: "the name was given with its .sls, which Salt reads as a file sls.sls in a folder",
    fault: "caller",
    isRare: true,
    shownBy: [fact("missing", /^(?<bare>.+)\.sls$/)],
    fix: [{ note: "write {bare}, on the command line as in top.sls" }],
  },
  {
    name: "dot-in-file-name",
    title: "the file's name has a dot, which Salt reads as a folder",
    fault: "states",
    isRare: true,
    favouredBy: [
      allOf(
        fact("missing", /\./),
        shows(["listing", "command", "prose"], /(?<![\w.-]){missing}(?:\.sls\b|\/init\.sls)/, "the file is named so"),
      ),
    ],
    fix: [{ note: "rename it, with _ or - in place of the dot" }],
  },
  {
    name: "in-pillar-tree",
    title: "the file is pillar, and only states can be applied",
    fault: "caller",
    isRare: true,
    favouredBy: [
      allOf(
        shows(
          ["listing", "command", "prose"],
          /\/pillar\/(?:[\w-]+\/){0,4}{stem}(?:\/init)?\.sls/,
          "it lies in the pillar's tree",
        ),
        not(
          shows(
            ["listing", "command", "prose"],
            /\/(?:salt|states)\/(?:(?!pillar)[\w-]+\/){0,4}{stem}(?:\/init)?\.sls/,
            "",
          ),
        ),
      ),
    ],
    fix: [{ note: "name it in the pillar's top.sls, and not in the states' top.sls or in state.apply" }],
  },
  ...NOT_SERVED,
  {
    name: "formula-not-rooted",
    title: "the formula's own folder is not among the file_roots",
    fault: "master",
    isRare: true,
    favouredBy: [
      allOf(not(usesGit), shows(["listing", "command", "prose"], /\b[\w-]{1,60}-formula\b/, "it comes from a formula")),
    ],
    check: SHOW_ROOTS,
    fix: [
      {
        note: "add the folder NAME-formula itself to file_roots, restart the master, and name the SLS without -formula",
      },
    ],
  },
  outsideRoots("the file"),
  {
    name: "name-differs",
    title: ["its name is {meant}", "the name is not the file's path from the root"],
    fault: "caller",
    favouredBy: [nearName],
    ruledOutBy: [worksElsewhere],
    check: LIST_STATES,
    fix: [{ note: "use the name as it is listed: with its folders, in its case, and for a file that ends in .sls" }],
  },
  {
    name: "other-saltenv",
    title: "the file is in another saltenv than the one searched",
    favouredBy: [
      worksElsewhere,
      allOf(
        fact("env", /^(?!base$)./),
        typed(
          /^(?!.*env=).*\bstate\.(?:apply|sls) \w[\w.,]*(?: |$)/,
          "the command names no saltenv, and Salt did not look in base",
        ),
      ),
      allOf(
        fact("env", /^base$/),
        asker(/\b(?:dev|prod|qa|test|staging)\w* (?:salt)?env(?:ironment)?\b/i, "the asker speaks of another saltenv"),
      ),
    ],
    check: OWN_SALTENV,
    fix: [{ note: "pass saltenv= with the one that holds it, or list it under that saltenv in top.sls" }],
  },
];

const topIsServed = anyOf(printedBy(LISTS, /^\s*- top(?:\.sls)?$/, "the file server has a top file"), worksElsewhere);

export const TOP_SUSPECTS: Suspect[] = [
  ...NOT_SERVED.map((suspect) => ({ ...suspect, ruledOutBy: [topIsServed] })),
  outsideRoots("top.sls", [topIsServed]),
  {
    name: "no-entry-matches",
    title: "no entry of top.sls matches its id or grains",
    fault: "states",
    favouredBy: [topIsServed],
    check: { salt: "grains.get id", note: "the id that the entries must match, domain and case included" },
    fix: [{ note: "add or correct its entry; one on a grain needs G@, or - match: grain" }],
  },
  {
    name: "other-saltenv",
    title: "its entry stands under another saltenv than the one that it uses",
    favouredBy: [typed(/\bsaltenv=(?!base\b)[\w-]+/, "only this saltenv's top file and section count")],
    check: OWN_SALTENV,
    fix: [{ note: "give that saltenv a top.sls with a section of its own name, or set state_top_saltenv" }],
  },
];
