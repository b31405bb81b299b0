import { says, shows } from "./clues.js";
import type { Reason } from "./reason.js";
import { SHOW_SLS } from "./steps.js";

export const ARCHIVE_REASONS: Reason[] = [
  {
    name: "archive-toplevel",
    fault: "states",
    summary: "An archive has more than one entry at its top, which archive.extracted refuses.",
    patterns: [{ literal: "Archive does not have a single top-level directory", from: "salt" }],
    titles: ["the archive has no single folder at its top"],
    why: "By default the state refuses to spread loose files over its target. An archive of one bare program counts too.",
    check: [{ salt: "archive.list SOURCE", note: "what it holds" }],
    fix: [{ note: "set enforce_toplevel: False, and let name be a folder of its own" }],
    samples: [
      "Archive does not have a single top-level directory. To allow this archive to be extracted, set 'enforce_toplevel' to False.",
    ],
    nearMiss: "The archive has a single top-level directory",
  },
  {
    name: "archive-format",
    fault: "states",
    summary: "archive.extracted cannot tell an archive's format.",
    patterns: [
      { literal: "Could not guess archive_format", from: "salt" },
      { literal: "Invalid archive_format '", from: "salt" },
    ],
    facts: [/Invalid archive_format '(?<format>[\w.]{1,20})'/],
    titles: ["Salt knows no archive_format {format}", "the source's name does not show the archive's format"],
    why: "Salt goes by the end of the source's name, which a download link may lack.",
    check: [{ ...SHOW_SLS, note: "the source after rendering" }],
    fix: [{ note: "set archive_format to tar, zip or rar; tar covers the compressed kinds too" }],
    samples: [
      "Could not guess archive_format from the value of the 'source' argument.",
      "Invalid archive_format 'tgz'. Either set it to a supported value (tar, rar, zip) or remove this argument",
    ],
    nearMiss: "archive_format: tar",
  },
  {
    name: "archive-unreadable",
    fault: "host",
    summary: "A file is not the archive that it is taken for.",
    patterns: [
      { literal: " is not a ZIP file", from: "salt" },
      { literal: "File is not a zip file" },
      { literal: "Unable to list contents of ", from: "salt" },
      { literal: "not in gzip format" },
      { literal: "This does not look like a tar archive" },
    ],
    titles: ["the file cannot be read as an archive"],
    why: "Salt goes by the source's name or archive_format, and what it fetched is something else to the tool that opens it.",
    suspects: [
      {
        name: "not-the-archive",
        title: "the download is a web page, or was cut short",
        favouredBy: [
          shows("sls", /skip_verify: *true/i, "nothing verifies the download"),
          shows("sls", /github\.com\/[\w.-]{1,60}\/[\w.-]{1,100}\/blob\//, "this is the address of a page"),
        ],
        fix: [{ note: "use a link to the file itself, and give it a source_hash so that a bad copy is fetched again" }],
      },
      {
        name: "other-format",
        title: "it is compressed in another way than its name or the options say",
        fault: "states",
        fix: [
          {
            note: "set archive_format to what it is and drop options such as z; a bare .gz is no archive, and needs gunzip",
          },
        ],
      },
      {
        name: "tool-missing",
        title: "the host lacks the tool for its compression, such as xz",
        favouredBy: [says(/\.(?:xz|txz|zst)\b/)],
        ruledOutBy: [says(/ZIP file|zip file|gzip format/)],
        check: { salt: "cmd.which xz", note: "whether xz is installed" },
        fix: [{ note: "install it first, as xz-utils or xz" }],
      },
    ],
    check: [
      {
        host: "file DOWNLOAD",
        windows: "Get-Content -TotalCount 3 DOWNLOAD",
        note: "what it really is; downloads are in the minion's cache, under extrn_files",
      },
    ],
    fix: [],
    samples: [
      "/var/cache/salt/minion/extrn_files/base/app.zip is not a ZIP file",
      "zipfile.BadZipFile: File is not a zip file",
      "Unable to list contents of https://files.example.com/app.tar.xz. If this is an XZ-compressed tar archive, install XZ Utils to enable listing its contents.",
      "gzip: stdin: not in gzip format",
      "tar: This does not look like a tar archive",
    ],
    nearMiss: "The file is a ZIP file",
  },
];
