import type { Reason } from "./reason.js";

export const SOURCE_REASONS: Reason[] = [
  {
    name: "source-not-found",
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
    ],
    titles: [
      "{source} is not in saltenv {saltenv}",
      "{source} is not on the file server",
      "none of the state's sources was found",
    ],
    why: "A salt:// path counts from the root of the saltenv, not from the SLS. The file may also be in another saltenv, not yet fetched by gitfs, or unreadable to the master's user.",
    check: [
      { salt: "cp.list_master saltenv={saltenv} prefix={folder}", note: "the files that the master serves there" },
    ],
    fix: [
      { note: "add the file, or change source to a path in that list" },
      { master: "salt-run fileserver.update", note: "if it was only just pushed" },
    ],
    samples: [
      "Unable to manage file: Source file salt://app/files/app.conf not found in saltenv 'base'",
      "Source file 'salt://motd' not found",
      "Unable to cache script salt://app/setup.sh from saltenv 'base'",
      "Recurse failed: none of the specified sources were found",
      "The directory 'app/files' does not exist on the salt fileserver in saltenv 'base'",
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
    ],
    titles: ["the source {path} does not exist on the minion", "the source does not exist on the minion"],
    why: "A source without salt:// is looked for on the minion, not on the master.",
    check: [{ salt: "file.file_exists {path}", note: "whether it is there now" }],
    fix: [
      {
        note: "for a file on the master write salt:// and its path under file_roots; otherwise require the state that creates it",
      },
    ],
    samples: ["Local file source /srv/salt/app/app.conf does not exist"],
    nearMiss: "Local file source /etc/skel/.profile was copied",
  },
  {
    name: "source-hash-missing",
    fault: "states",
    summary: "A download has no usable checksum to verify it by.",
    patterns: [
      { literal: "Unable to verify upstream hash of source file", from: "salt" },
      { literal: "Unable to determine upstream hash of source file", from: "salt" },
      {
        literal: "Source hash ",
        regex: /Source hash (?:file \S{1,400} not found|\S{1,400} format is invalid)/,
        from: "salt",
      },
    ],
    titles: ["the download has no usable source_hash"],
    why: "Salt wants a checksum for every source that is not on its own file server. It may be the hash itself, or the address of a file that lists it.",
    check: [{ host: "sha256sum FILE", note: "the hash of a copy that you trust" }],
    fix: [
      {
        note: "set source_hash to sha256= and that hash; skip_verify: True needs no hash, but trusts whatever is served",
      },
    ],
    samples: [
      "Unable to verify upstream hash of source file https://files.example.com/app.tgz, please set source_hash or set skip_verify to True",
      "Unable to determine upstream hash of source file https://files.example.com/app.tgz",
      "Source hash file https://files.example.com/SHA256SUMS not found",
    ],
    nearMiss: "source_hash: sha256=0a1b2c",
  },
  {
    name: "source-hash-mismatch",
    fault: "states",
    summary: "A download does not have the checksum that the state expects.",
    patterns: [{ literal: "does not match actual checksum", from: "salt" }],
    facts: [/Specified (?<algorithm>\w{1,10}) checksum for/],
    titles: [
      "the download does not have the {algorithm} checksum that source_hash gives",
      "the download does not have the checksum that source_hash gives",
    ],
    why: "The file changed upstream, the hash is for another version, or a proxy served a page in its place. Tampering would look the same.",
    check: [{ host: "curl -sSIL URL", note: "the type and size of what is served" }],
    fix: [
      {
        note: "once the publisher's own checksum confirms the new file, update source_hash; for a file of several hashes, set source_hash_name",
      },
    ],
    samples: ["Specified sha256 checksum for /opt/app.tgz (0a1b2c) does not match actual checksum (3d4e5f)"],
    nearMiss: "The checksum of /opt/app.tgz matches",
  },
  {
    name: "download-failed",
    fault: "host",
    summary: "A state could not download its source.",
    isSymptom: true,
    patterns: [
      {
        literal: "Failed to cache ",
        regex: /Failed to cache (?:https?|ftp):\/\/(?:(?:[^\s/]{1,200}@)?(?<server>\w[\w.-]{0,252})(?::\d{1,5})?\/)?/,
        from: "salt",
      },
      { literal: "Error: HTTP ", regex: /Error: HTTP \d{3}[^\n]{0,200} reading /, from: "salt" },
    ],
    facts: [/Error: HTTP (?<status>[45](?!99)\d\d)/],
    titles: [
      "{server} answered the download with HTTP {status}",
      "the download from {server} failed",
      "a download failed with HTTP {status}",
      "a download failed",
    ],
    why: "The minion fetches the address itself, not through the master. 404 means a wrong address, 401 and 403 missing rights, and 599 no answer at all.",
    check: [{ host: "curl -sSIL URL", note: "what the server answers this host" }],
    fix: [
      {
        note: "change the address or its credentials, or set proxy_host and proxy_port on the minion; or serve the file from salt://",
      },
    ],
    samples: [
      "Failed to cache https://files.example.com/app.tgz: Error: HTTP 404: Not Found reading /app.tgz",
      "Error: HTTP 403: Forbidden reading /app.tgz",
    ],
    nearMiss: "Failed to cache one or more files",
  },
];
