import { fact, says, worksElsewhere } from "./clues.js";
import type { Reason } from "./reason.js";
import { PROXY_UNKNOWN, URL_FACT } from "./state-suspects.js";
import { askServer } from "./steps.js";

export const DOWNLOAD_REASONS: Reason[] = [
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
    facts: [/Source hash (?:file (?<list>[\w:/.-]{1,200}) not found|\S{1,400} format is (?<invalid>invalid))/],
    titles: [
      "the file of checksums {list} was not found",
      "source_hash is {invalid}: it is no hash, and no file that lists one for this source",
      "the download has no usable source_hash",
    ],
    why: "Salt wants a checksum for every source that is not on its own file server. It may be the hash itself, or the address of a file that lists it.",
    check: [{ host: "sha256sum COPY", windows: "Get-FileHash COPY", note: "the hash of a copy that you trust" }],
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
    explains: ["archive-unreadable"],
    fault: "states",
    summary: "A download does not have the checksum that the state expects.",
    patterns: [
      { literal: "does not match actual checksum", from: "salt" },
      { literal: "does not match the specified hash", from: "salt" },
      { literal: "' does not match package hash '", from: "salt" },
    ],
    facts: [/Specified (?<algorithm>\w{1,10}) checksum for/, URL_FACT],
    titles: [
      "the download does not have the {algorithm} checksum that source_hash gives",
      "the download does not have the checksum that source_hash gives",
    ],
    why: "What the minion fetched is not the file that the hash was made from. Tampering would look the same.",
    suspects: [
      {
        name: "hash-outdated",
        title: "the hash is for another version of the file",
        favouredBy: [fact("url", /latest|master|main|stable|current/, "the address does not name a version")],
        fix: [
          {
            note: "once the publisher's own checksum confirms the new file, update source_hash; for a file of several hashes, set source_hash_name",
          },
        ],
      },
      {
        name: "page-served",
        title: "the server or a proxy sent a page in place of the file",
        fault: "host",
        favouredBy: [worksElsewhere, fact("url", /\/blob\//, "this is the address of a page")],
        fix: [{ note: "use an address that gives the file itself with no login, or let the proxy pass it" }],
      },
    ],
    check: [askServer("the type and size of what is served")],
    fix: [],
    samples: [
      "Specified sha256 checksum for /opt/app.tgz (0a1b2c) does not match actual checksum (3d4e5f)",
      "File is cached to /var/cache/app.tgz, but the hash (0a1b) does not match the specified hash (3d4e)",
      "Source hash '0a1b' does not match package hash '3d4e'",
    ],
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
    facts: [/Error: HTTP (?<status>[45](?!99)\d\d)/, URL_FACT],
    titles: [
      "{server} answered the download with HTTP {status}",
      "the download from {server} failed",
      "a download failed with HTTP {status}",
      "a download failed",
    ],
    why: "The minion fetches the address itself, not through the master.",
    suspects: [
      {
        name: "address-wrong",
        title: "the server has no file at that address",
        fault: "states",
        why: "A version in the address may be wrong or withdrawn. Some servers also answer 404 for a private file.",
        shownBy: [fact("status", /404|410/)],
        ruledOutBy: [fact("status", /^(?!404|410|400)/), says(/HTTP 599/)],
        fix: [{ note: "correct the address, or serve the file from salt://" }],
      },
      {
        name: "login-needed",
        title: "the server wants a login, or does not serve this client",
        fault: "states",
        shownBy: [fact("status", /401/)],
        favouredBy: [fact("status", /403/)],
        ruledOutBy: [fact("status", /^(?!40[0137])/), says(/HTTP 599/)],
        fix: [
          {
            note: "put the login in the address, from the pillar and with its special characters URL-encoded, or serve the file from salt://",
          },
        ],
      },
      { ...PROXY_UNKNOWN, shownBy: [fact("status", /407/)] },
      {
        name: "server-failing",
        title: "the server, or a proxy before it, is failing or limits requests",
        isRare: true,
        shownBy: [fact("status", /^5|429/)],
        fix: [{ note: "give the state retry: {attempts: 5, interval: 30}, or serve the file from salt://" }],
      },
      {
        name: "download-too-long",
        title: "the download is larger or slower than Salt's HTTP client allows",
        isRare: true,
        favouredBy: [says(/Timeout during request|Operation timed out after|Content-Length too long/)],
        fix: [{ note: "raise http_request_timeout and http_max_body in the minion's configuration" }],
      },
    ],
    check: [askServer("what the server answers this host")],
    fix: [],
    samples: [
      "Failed to cache https://files.example.com/app.tgz: Error: HTTP 404: Not Found reading /app.tgz",
      "Error: HTTP 403: Forbidden reading /app.tgz",
    ],
    nearMiss: "Failed to cache one or more files",
  },
];
