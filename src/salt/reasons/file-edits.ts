import { says, worksElsewhere } from "./clues.js";
import type { Reason } from "./reason.js";
import { dryRun, lostValue, madeLater } from "./state-suspects.js";

export const FILE_EDIT_REASONS: Reason[] = [
  {
    name: "file-to-edit-missing",
    fault: "states",
    summary: "A state edits a file that does not exist.",
    patterns: [
      {
        literal: ": file not found",
        regex: /(?<![\w:/])(?<path>(?:\/|[A-Za-z]:[\\/])[\w.][^\n:]{0,200}): file not found/,
        from: "salt",
      },
    ],
    titles: ["the file to edit, {path}, does not exist", "the file to edit does not exist"],
    why: "States such as file.replace and file.line only change a file that is there.",
    suspects: [
      {
        name: "other-path",
        title: "this system keeps the file elsewhere, or has none",
        favouredBy: [worksElsewhere],
        fix: [
          {
            note: "use this system's path, or create the file with file.managed and replace: False; for file.replace, ignore_if_missing: True skips it",
          },
        ],
      },
      madeLater("the file", /\b(?:pkg\.installed|archive\.extracted|file\.managed)\b/),
      lostValue("path"),
      dryRun("the file"),
    ],
    check: [{ salt: "file.file_exists {path}", note: "if it is there now, it was made after the state ran" }],
    fix: [],
    samples: ["/etc/ssh/sshd_config: file not found"],
    nearMiss: "HTTP 404: File not found",
  },
  {
    name: "edit-finds-no-line",
    fault: "states",
    summary: "A state that edits lines did not find exactly the line that it was told to.",
    patterns: [
      { literal: ": Pattern not found", regex: /(?<!E486): Pattern not found/, from: "salt" },
      {
        literal: " expected occurrences in ",
        regex: /Found (?<count>more|less) than expected occurrences in "(?<argument>\w{1,10})"/,
        from: "salt",
      },
      { literal: "commented lines not found", regex: /Expected (?:un)?commented lines not found/, from: "salt" },
    ],
    titles: [
      "the expression in {argument} matches {count} than one line of the file",
      "the state's expression does not match the line that it should edit",
    ],
    why: "These are regular expressions, in which brackets, dots and stars need a backslash. file.comment and file.uncomment add the comment sign themselves, and before and after of file.line must match exactly one line.",
    check: [
      {
        host: "grep -nP EXPRESSION {path}",
        windows: "Select-String EXPRESSION {path}",
        note: "the lines that it matches",
      },
    ],
    fix: [
      {
        note: "fit the expression to the file, in single quotes and without the comment sign; where the line may be absent, use file.replace with append_if_not_found",
      },
    ],
    samples: [
      "^PermitRootLogin: Pattern not found",
      'Found more than expected occurrences in "after" expression',
      "Expected uncommented lines not found",
    ],
    nearMiss: "E486: Pattern not found: listen",
  },
  {
    name: "patch-refused",
    fault: "states",
    summary: "A patch does not apply to the file as it is.",
    patterns: [{ literal: "Patch would not apply cleanly", from: "salt" }],
    titles: ["the patch does not apply, so nothing was changed"],
    why: "Salt tries the patch first, and applies it only if every hunk fits.",
    suspects: [
      {
        name: "file-differs",
        title: "the file is another version than the patch was made for, or has other line endings",
        fix: [{ note: "make the patch afresh against this host's file" }],
      },
      {
        name: "strip-wrong",
        title: "the paths in the patch need another strip level",
        fix: [{ note: "set strip on the state: 1 for a patch from git" }],
      },
    ],
    check: [{ note: "set reject_file on the state and run it again: it then holds the hunks that failed" }],
    fix: [],
    samples: ["Patch would not apply cleanly, no changes made. Results of dry-run are below."],
    nearMiss: "Patch was already applied",
  },
  {
    name: "check-cmd-failed",
    fault: "states",
    summary: "The new contents of a file failed the state's check_cmd.",
    isSymptom: true,
    patterns: [{ literal: "check_cmd execution failed", from: "salt" }],
    titles: ["the new contents failed check_cmd, so the file was left as it was"],
    why: "Salt writes the new contents to a temporary file, adds its path to the command, and keeps the old file if that fails.",
    suspects: [
      {
        name: "contents-invalid",
        title: "the checker found a mistake in the new contents",
        favouredBy: [says(/syntax error|parse error|Bad configuration option|unknown directive/i)],
        fix: [{ note: "repair the template or its data where the checker's output points" }],
      },
      {
        name: "checker-misused",
        title: "the checker cannot judge the temporary file on its own",
        why: "The temporary file's path is added as the last word. It lies elsewhere and has another name, so includes and fragments of a configuration do not check.",
        favouredBy: [
          says(/usage:|invalid option|Extra argument|is not allowed here|no "events" section|No such file/i),
        ],
        fix: [
          {
            note: "end check_cmd with the option that takes a file, and set tmp_dir or tmp_ext; check a fragment with a cmd.run after it is in place",
          },
        ],
      },
    ],
    check: [{ salt: "state.apply {sls} test=True", note: "the change that was refused" }],
    fix: [],
    samples: ["check_cmd execution failed\n/tmp/__salt.tmp.a1b2c3:3:12: syntax error"],
    nearMiss: "check_cmd: /usr/sbin/visudo -c -f",
  },
];
