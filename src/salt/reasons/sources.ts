import { allOf, alsoLogged, fact, not, setupIs, shows } from "./clues.js";
import type { Reason } from "./reason.js";
import { dryRun, lostValue, madeLater } from "./state-suspects.js";
import { SHOW_SLS, type Step } from "./steps.js";

const LIST_SOURCES: Step = {
  salt: "cp.list_master saltenv={saltenv} prefix={folder}",
  note: "the files that are served there",
};

/** The text shows a file of the same name under the usual root. The fact `actual` is its path from there. */
const FILE_IS_SHOWN = shows(
  ["prose", "command", "listing"],
  /\/srv\/salt\/(?:(?:base|dev|prod|states)\/)?(?<actual>(?:[\w.-]{1,60}\/){0,8}{file})(?![\w-]|\.\w)/,
  "the file is here",
);
const AT_ITS_PATH = fact("source", /^salt:\/\/{actual}$/);

export const SOURCE_REASONS: Reason[] = [
  {
    name: "source-not-found",
    explains: ["ssh-key-not-added", "download-failed", "repository-key-import", "repository-not-configured"],
    fault: "states",
    summary: "A state's source is not on the file server.",
    patterns: [
      {
        literal: "Source file ",
        regex:
          /Source file '?(?<source>salt:\/\/(?<folder>\w[^\s'/?]{0,100}\/)?[^\s'?]{1,200})\S{0,100} not found(?: in saltenv '(?<saltenv>\w[\w./-]{0,60})')?/,
        from: "salt",
      },
      {
        literal: "Unable to cache script salt://",
        regex:
          /script (?<source>salt:\/\/(?<folder>\w[^\s'/?]{0,100}\/)?[^\s'?]{1,200})\S{0,100} from saltenv '(?<saltenv>\w[\w./-]{0,60})'/,
        from: "salt",
      },
      {
        literal: "of the specified sources were found",
        regex: /[Nn]one of the specified sources were found(?! or)/,
        from: "salt",
      },
      { literal: "does not exist on the salt fileserver", from: "salt" },
      {
        literal: "Unable to cache file ",
        regex: /file '?(?<source>salt:\/\/(?<folder>\w[^\s'/?]{0,100}\/)?[^\s'?]{1,200})/,
        from: "salt",
      },
    ],
    facts: [
      /salt:\/\/(?:[^\s'?]{0,200}\/)?(?<file>[^\s'?/]{1,100})(?![^\s'?])/,
      /The directory '(?<source>[^'\n]{1,200})' does not exist on the salt fileserver in saltenv '(?<saltenv>\w[\w./-]{0,60})'/,
    ],
    titles: [
      "{source} is not in saltenv {saltenv}",
      "{source} is not on the file server",
      "none of the state's sources was found",
    ],
    why: "The file server has no such path in the saltenv that the state runs in.",
    suspects: [
      {
        name: "path-wrong",
        title: ["the file is at salt://{actual}", "the file has another path or name under file_roots"],
        why: "A salt:// path counts from the root of the saltenv, not from the SLS, and its case matters.",
        favouredBy: [allOf(FILE_IS_SHOWN, not(AT_ITS_PATH))],
        ruledOutBy: [allOf(FILE_IS_SHOWN, AT_ITS_PATH)],
        check: LIST_SOURCES,
        fix: [{ note: "add the file, or change source to its path from the root of the saltenv" }],
      },
      {
        name: "other-saltenv",
        title: "the file is in another saltenv than the state runs in",
        favouredBy: [fact("saltenv", /^(?!base$)./, "the state does not run in base")],
        check: { master: "salt-run fileserver.envs", note: "the saltenvs in which to look" },
        fix: [{ note: "add ?saltenv=NAME to the source, or put the file in this saltenv too" }],
      },
      {
        name: "not-served",
        title: "the master has the file, and does not serve it",
        fault: "master",
        why: "The master leaves out what its user may not read, what file_ignore_glob matches, and what gitfs has not fetched yet.",
        favouredBy: [
          allOf(FILE_IS_SHOWN, AT_ITS_PATH),
          alsoLogged(["permission-denied", "git-remote", "git-lock"], "the master has trouble with its files"),
        ],
        check: { master: "salt-run fileserver.file_list saltenv={saltenv}", note: "what the master serves" },
        fix: [
          { note: "let the master's user read the file and the folders above it" },
          { master: "salt-run fileserver.update", note: "if it was only just pushed" },
        ],
      },
      {
        name: "root-repeated",
        title: "the source repeats the folder of file_roots",
        isRare: true,
        why: "salt:// already stands for the root of the saltenv, such as /srv/salt.",
        shownBy: [fact("source", /^salt:\/\/\/?srv\/salt\//)],
        favouredBy: [fact("source", /^salt:\/\/(?:{saltenv}|salt)\//)],
        check: { salt: "cp.list_master saltenv={saltenv}", note: "the paths as they are served" },
        fix: [{ note: "leave that folder out of the source" }],
      },
      {
        name: "backslashes",
        title: "the source has backslashes",
        isRare: true,
        shownBy: [fact("source", /\\/)],
        fix: [{ note: "write a salt:// path with forward slashes, for Windows minions too" }],
      },
      {
        name: "variable-empty",
        title: "a variable in the source's path is empty",
        isRare: true,
        favouredBy: [fact("source", /^salt:\/\/.*\/\/|^salt:\/\/\/(?!srv)/)],
        check: { ...SHOW_SLS, note: "the source after rendering" },
        fix: [
          {
            note: "give that variable a value; slspath and tpldir differ in an imported file and at the top of the tree",
          },
        ],
      },
      {
        name: "not-sent-by-ssh",
        title: "salt-ssh did not pack the file",
        isRare: true,
        why: "salt-ssh sends only the files that it sees named in the rendered states.",
        favouredBy: [allOf(setupIs("salt-ssh"), FILE_IS_SHOWN, AT_ITS_PATH)],
        fix: [{ note: "name it in --extra-filerefs, or extra_filerefs in the Saltfile" }],
      },
      lostValue("source"),
    ],
    check: [LIST_SOURCES],
    fix: [],
    samples: [
      "Unable to manage file: Source file salt://app/files/app.conf not found in saltenv 'base'",
      "Source file 'salt://motd' not found",
      "Unable to cache script salt://app/setup.sh from saltenv 'base'",
      "Recurse failed: none of the specified sources were found",
      "The directory 'app/files' does not exist on the salt fileserver in saltenv 'base'",
      "Unable to cache file 'salt://app/app.msi' from saltenv 'base'.",
    ],
    nearMiss: "Source file salt://app/files/app.conf is unchanged",
  },
  {
    name: "local-source-missing",
    fault: "states",
    summary: "A state's source is a path on the minion that does not exist.",
    patterns: [
      {
        literal: "Local file source ",
        regex: /Local file source (?<path>(?:\/|[A-Za-z]:)[^\n]{1,200}?) does not exist/,
        from: "salt",
      },
      { literal: 'Source file "', regex: /Source file "(?<path>[^"\n]{1,200})" is not present/, from: "salt" },
    ],
    titles: ["the source {path} does not exist on the minion", "the source does not exist on the minion"],
    why: "A source without salt:// is looked for on the minion, not on the master. file.copy takes no other kind.",
    suspects: [
      {
        name: "on-the-master",
        title: "the file is on the master, and only file.managed with a salt:// source fetches it",
        shownBy: [fact("path", /^salt:\/\//)],
        favouredBy: [fact("path", /^\/srv\/(?:salt|formulas)\//)],
        fix: [{ note: "use file.managed or file.recurse, with salt:// and the path under file_roots" }],
      },
      madeLater("the file", /\b(?:archive\.extracted|git\.latest|pkg\.installed)\b/),
      lostValue("path"),
      dryRun("the file"),
    ],
    check: [{ salt: "file.file_exists {path}", note: "whether it is there now" }],
    fix: [],
    samples: [
      "Local file source /srv/salt/app/app.conf does not exist",
      'Source file "/opt/app/app.conf.dist" is not present',
    ],
    nearMiss: "Local file source /etc/skel/.profile was copied",
  },
];
