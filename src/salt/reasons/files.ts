import { allOf, fact, not, says, shows } from "./clues.js";
import type { Reason } from "./reason.js";
import { dryRun, lostValue } from "./state-suspects.js";
import { lookAt, ownersOf, SHOW_SLS } from "./steps.js";

const NAMES_FOLDER = says(/Specified target [^\n]{1,200} is a directory/);

export const FILE_REASONS: Reason[] = [
  {
    name: "parent-missing",
    explains: ["mount-refused"],
    fault: "states",
    summary: "The folder in which a file should be made does not exist.",
    patterns: [
      { literal: "Parent directory not present", from: "salt" },
      {
        literal: "No directory to create ",
        regex: /No directory to create (?<path>(?:\/|[A-Za-z]:)[^\n]{1,200}?) in\b/,
        from: "salt",
      },
      {
        literal: " is not present",
        regex:
          /(?:The target directory|Directory(?= [^\n]{1,220} for (?:symlink|hard link|shortcut) is)) "?(?<folder>(?:\/|[A-Za-z]:)[^\n"]{1,200}?)"? (?:for [a-z ]{7,9} )?is not present/,
        from: "salt",
      },
      { literal: "Directory not present to touch file ", from: "salt" },
      { literal: "Mount directory is not present", from: "salt" },
    ],
    titles: [
      "the folder above {path} does not exist, and the state does not create it",
      "the folder {folder} does not exist, and the state does not create it",
      "the folder that the state needs does not exist, and the state does not create it",
    ],
    why: "File states create the folders above their target only with makedirs. If a package brings the folder, it was not installed when the state ran.",
    suspects: [
      {
        name: "makedirs-misspelt",
        title: "the state has {typo}, and the argument is makedirs",
        isRare: true,
        shownBy: [
          shows("sls", /- (?<typo>makedir|mkdirs?|make_dirs?|makesdirs?|create_?dirs?):/, "Salt ignores this argument"),
        ],
        fix: [],
      },
      lostValue("path"),
      dryRun("the folder"),
    ],
    check: [ownersOf("{path}", "where the state's path ends")],
    fix: [
      { note: "set makedirs: True, or require the state that creates the folder", only: not(says(/Mount directory/)) },
      { note: "set mkmnt: True", only: says(/Mount directory/) },
    ],
    samples: [
      "Parent directory not present",
      "No directory to create /opt/app/conf in",
      "Directory /opt/app for symlink is not present",
      "Mount directory is not present",
      "The target directory /opt/app is not present",
      "Directory not present to touch file /opt/app/ready",
    ],
    nearMiss: "Directory /opt/app is in the correct state",
  },
  {
    name: "path-in-the-way",
    fault: "host",
    summary: "Something of another kind already stands at a state's path.",
    patterns: [
      {
        literal: "exists where the symlink ",
        regex: /(?:(?<kind>File|Directory) )?exists where the symlink (?<path>(?:\/|[A-Za-z]:)[^\n]{1,200}?) should be/,
        from: "salt",
      },
      {
        literal: "Specified target ",
        regex: /Specified target (?<folder>(?<path>(?:\/|[A-Za-z]:)[^\n]{0,200}?)) is a directory/,
        from: "salt",
      },
      {
        literal: "Specified location ",
        regex: /Specified location (?<path>(?:\/|[A-Za-z]:)[^\n]{1,200}?) exists and is a (?<found>file|symlink)/,
        from: "salt",
      },
      { literal: "exist, but are the incorrect type", from: "salt" },
    ],
    titles: [
      "{folder} is a folder, and the state manages a file",
      "{path} is a {found}, and the state makes a folder",
      "{path} already exists, and is no symlink",
      "the path already exists, and is not of the kind that the state makes",
    ],
    why: "Salt does not replace a folder, a file or a link with one of the others unless told to.",
    suspects: [
      {
        name: "name-lacks-file",
        title: "its name lacks the file's own name",
        fault: "states",
        isRare: true,
        why: "Unlike cp, file.managed does not put a file into a folder: name is the whole path of the file.",
        shownBy: [fact("folder", /[/\\]$|^\/\w{1,10}$|\.d$/)],
        favouredBy: [NAMES_FOLDER],
        fix: [{ note: "end name with the file's name; to copy a whole folder, use file.recurse" }],
      },
      {
        name: "link-reversed",
        title: "name and target are the wrong way round",
        fault: "states",
        isRare: true,
        why: "In file.symlink, name is the link to make, and target is what exists already.",
        favouredBy: [
          allOf(says(/where the symlink/), fact("path", /sites-available|mods-available|^\/usr\/share\/zoneinfo/)),
        ],
        fix: [{ note: "swap name and target" }],
      },
    ],
    check: [lookAt("{path}", "what is there")],
    fix: [
      {
        note: "if what is there should go, move it away once you know what it holds; for file.symlink and file.directory, backupname does that",
        only: not(NAMES_FOLDER),
      },
    ],
    samples: [
      "Directory exists where the symlink /opt/app/current should be",
      "Specified target /etc/app is a directory",
      "Specified location /var/log/app exists and is a file",
      "The below paths (relative to /opt/app/) exist, but are the incorrect type (file instead of directory, symlink instead of file, etc.).",
    ],
    nearMiss: "Symlink /opt/app/current is present and owned by root:root",
  },
  {
    name: "path-not-absolute",
    fault: "states",
    summary: "A file state's name is not an absolute path.",
    patterns: [
      {
        literal: "is not an absolute path",
        regex: /Specified (?:file|target|path) (?<name>[^\n]{1,200}?) is not an absolute path/,
        from: "salt",
      },
    ],
    titles: ["{name} is not an absolute path", "a file state's name is not an absolute path"],
    why: "A file state needs the whole path on the minion. Without name, the state's ID is taken for it, and ~ or a variable is not always expanded.",
    suspects: [
      {
        name: "id-as-path",
        title: "the state has no name, so its ID is taken for the path",
        isRare: true,
        shownBy: [allOf(fact("name", /^{id}$/), fact("name", /^[\w .-]+$/))],
        fix: [],
      },
      {
        name: "path-for-other-system",
        title: "the path is for Windows, and this minion is not",
        isRare: true,
        favouredBy: [fact("name", /^[A-Za-z]:[/\\]/)],
        check: { salt: "grains.item kernel", note: "what the minion runs" },
        fix: [{ note: "apply the state to Windows minions only" }],
      },
      lostValue("name"),
    ],
    check: [{ ...SHOW_SLS, note: "the name after rendering" }],
    fix: [{ note: "give the state a name with the whole path" }],
    samples: ["Specified file motd is not an absolute path"],
    nearMiss: "The value must be an absolute path",
  },
  {
    name: "file-busy",
    fault: "host",
    summary: "A file cannot be replaced, since it is a mount point or a running program.",
    patterns: [{ literal: "[Errno 16] Device or resource busy" }, { literal: "Text file busy" }],
    facts: [/busy: (?:'[^'\n]{1,200}' -> )?u?'(?<path>\/[^'\n]{1,200})'/],
    titles: ["{path} is busy, and cannot be replaced", "a file is busy, and cannot be replaced"],
    why: "Salt writes a new file and renames it over the old one, which the kernel refuses for some files.",
    suspects: [
      {
        name: "bind-mount",
        title: "it is mounted into the container",
        shownBy: [fact("path", /^\/etc\/(?:hosts|hostname|resolv\.conf)$/)],
        ruledOutBy: [says(/Text file busy/)],
        check: { host: "findmnt {path}", note: "prints a line if it is a mount point" },
        fix: [
          {
            note: "set it from outside, as with docker's --add-host and --dns, or mount its folder in place of the file",
          },
        ],
      },
      {
        name: "program-running",
        title: "a process runs it, or still has it open",
        shownBy: [says(/Text file busy/)],
        check: { host: "fuser -v {path}", note: "who uses it" },
        fix: [{ note: "stop that process first, with a service.dead state that has a prereq on this one" }],
      },
    ],
    check: [{ host: "findmnt {path}", note: "prints a line if it is a mount point" }],
    fix: [],
    samples: [
      "OSError: [Errno 16] Device or resource busy: '/etc/hosts'",
      "OSError: [Errno 26] Text file busy: '/usr/local/bin/agent'",
    ],
    nearMiss: "The device is not busy",
  },
];
