import { asciiOf } from "./chunks.js";

/** What a file in a folder or an archive is to Salt, by its path. */
export type Role =
  | "log"
  | "job"
  | "key"
  | "config"
  /** Part of a state tree or a pillar. It is read only when a finding needs it. */
  | "tree"
  /** The same, but it may be a run's output, so it is also read if it shows a sign of Salt. */
  | "beside-tree"
  /** A note at the top of a tree. It is read, and does not count as unread if it holds nothing. */
  | "above-tree"
  /** Many programs write to it, so only the lines that name Salt are read. */
  | "journal"
  /** Another program's, which is read only if it shows a sign of Salt. */
  | "other-log"
  /** It lies in a hidden folder. It too is read only if it shows a sign, and is otherwise not even counted. */
  | "hidden"
  /** These two are never opened, and clutter is not even counted. */
  | "system"
  | "clutter"
  | "unknown";

/** Gives the job's folder, and the file's path inside it. */
export const JOB_FILE = /^(.*\/[0-9a-f]{30,128})\/(jid|\.load\.p|\.minions\.[^/]*p|[^/]+\/return\.p)$/s;
/** A file of `master_job_cache: salt_cache`, which has a folder for each kind of file. */
export const KIND_FILE =
  /(?:^|\/)(?<kind>loads|minions|returns|endtimes|nocache)\/(?<jid>\d{20}(?:_\d{1,10})?)(?:\/(?<minion>[^/]+))?\.p$/;
/** Gives the folder of keys, its own name and the minion's id. */
export const KEY_FILE = /^(.*\/pki\/master\/(minions(?:_pre|_rejected|_denied)?))\/([^/.][^/]*)$/s;

const CONFIG =
  /(?:^|\/)(?:(?:etc\/(?:salt|venv-salt-minion)|[sS]alt\/conf)\/(?:master|minion)|(?:master|minion)\.d\/[^/]+\.conf)$/;
/** A state may hand out a file of configuration. */
const HANDED_OUT = /(?:^|\/)(?:srv\/(?:salt|formulas)\/|(?:files|templates)\/(?:master|minion)\.d\/)/;
/** What a configuration may include. Keys are never opened. */
const BESIDE_CONFIG = /(?:^|\/)etc\/salt\/(?!pki\/|gpgkeys\/|.*\.(?:pem|key|pub)$)/;
const TEMPLATE = /\.(?:sls|jinja2?|j2)$/;
const SALT_LOG = /(?:^|\/)log\/(?:salt\/|venv-salt-minion)/;
const SALT_FILES =
  /(?:^|\/)(?:etc\/salt|cache\/salt|srv\/(?:salt|pillar))\/|\/pki\/(?:master|minion)\/|\/[0-9a-f]{62}\//;
/** Version control's folders, and the hidden files that editors, copiers and the recorder keep for themselves. */
const CLUTTER =
  /(?:^|\/)(?:(?:\.(?:git|hg|svn)|__MACOSX)\/|Thumbs\.db$|\._[^/]*$|\.[^./][^/]*(?<!\.(?:log|jsonl|txt))$)/;
const HIDDEN = /(?:^|\/)\.[^./]/;
const HOST_LOG = /(?:^|\/)var\/(?:log|lib|run)\//;
const SYSLOG = /(?:^|\/)(?:messages|syslog|daemon\.log|kern\.log|secure|auth\.log|cron|audit\.log)(?:[.-][^/]*)?$/;
/** What a sosreport or a supportconfig has collected about the whole host. */
const COLLECTED = /(?:^|\/)(?:sos_(?:commands|strings)|(?:scc|nts)_[^/]+)\/(?!.*salt)/;
const SYSTEM =
  /(?:^|\/)(?:proc|sys|boot|etc|usr|lib(?:64)?|var\/(?:cache|spool)|log\/journal|site-packages|sos_(?:logs|reports))\//;
const CAPTURE = /(?:\.log|\.jsonl|\.ndjson|events[^/]*)(?:[.-][\w.]{1,12})?$/;
/** Paths that only a sosreport, a supportconfig or the like has. */
const BUNDLE = /(?:^|\/)(?:(?:proc|sos_commands|sos_reports)\/|basic-environment\.txt$)/;

export const isNamedLikeCapture = (path: string): boolean => CAPTURE.test(path);

export const isClutter = (name: string, path: string): boolean =>
  CLUTTER.test(path) && (!JOB_FILE.test(name) || path.includes("__MACOSX/"));

/** `name` includes the folder or archive around `path`. Folders that the user named hide nothing. */
export function roleOf(name: string, path: string): Role {
  if (isClutter(name, path)) return "clutter";
  if (JOB_FILE.test(name) || KIND_FILE.test(name)) return "job";
  if (KEY_FILE.test(name)) return "key";
  if (isConfigPath(name)) return "config";
  if (TEMPLATE.test(path) || (BESIDE_CONFIG.test(name) && !isNamedLikeCapture(path))) return "tree";
  if (SALT_LOG.test(path)) return "log";
  if ((SALT_FILES.test(`/${path}`) || SYSTEM.test(path)) && !isNamedLikeCapture(path)) return "system";
  if (COLLECTED.test(path)) return "journal";
  if (HOST_LOG.test(path)) return SYSLOG.test(path) ? "journal" : "other-log";
  return HIDDEN.test(path) ? "hidden" : "unknown";
}

export const isConfigPath = (path: string): boolean => CONFIG.test(path) && !HANDED_OUT.test(path);

/** The role of a file that the user named. */
export const roleOfNamed = (name: string): Role =>
  isConfigPath(name) ? "config" : TEMPLATE.test(name) ? "tree" : "unknown";

/** Tells a configuration that was copied out of its folder from a log or an output of the same name. */
export function looksLikeConfig(name: string, head: string): boolean {
  if (!/(?:^|\/)(?:master|minion|[^/]+\.conf)$/.test(name) || HANDED_OUT.test(name)) return false;
  const options = head.replace(/^\s*#.*|^\W*\n/gm, "").trim();
  return (
    /^(?:$|[a-z]\w*(?:_\w+|\.\w+):\s|(?:master|id|interface|user|include|grains|nodegroups|reactor|saltenv|pillarenv|transport|timeout):\s)/.test(
      options,
    ) &&
    head !== "" &&
    !SALT_SIGN.test(options)
  );
}

export const marksBundle = (path: string): boolean => BUNDLE.test(path);

const SALT_SIGN =
  /salt-(?:minion|master|api|syndic|call)(?:\[\d+\])?: |\[salt\.\w|\[(?:ERROR {3}|WARNING |INFO {4}|DEBUG {3})\]|salt\/(?:job|run|minion)\/\w|_stamp\\?["']|Minion did not return|Total states run|__run_num__|Rendering SLS |No matching sls found|Data failed to compile|Accepted Keys:|Salt Version:|[$#] (?:sudo )?salt(?:-call|-run|-ssh)? /;
const OUTPUT_SIGN =
  /\[salt\.\w|_stamp|__run_num__|^\s*(?:Minion did not return|Total states run|Data failed to compile)/m;

/** A pipeline, a Makefile or a map may hold Salt's commands and names, so such a file must show Salt's output. */
export const mayBeScript = (name: string, head: string): boolean =>
  /\.ya?ml$|(?:^|\/)[^./]+$/.test(name) && !OUTPUT_SIGN.test(head);

const LONGEST_SIGN = 64;

/** Looks through a file, chunk by chunk, for words that only Salt writes. */
export class SignFinder {
  hasFound = false;
  private tail = "";

  search(chunk: Uint8Array): void {
    if (this.hasFound) return;
    const text = this.tail + asciiOf(chunk).replace(/\0+/g, "");
    this.hasFound = SALT_SIGN.test(text);
    this.tail = text.slice(-LONGEST_SIGN);
  }
}
