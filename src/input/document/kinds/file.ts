import { RULE } from "../../terminal/nested.js";
import { readDefinitions } from "../../text/definitions.js";
import type { BlockKind } from "../block.js";
import type { Fit, Kind, Opening, Scene } from "../kind.js";
import type { Row } from "../row.js";
import { beginsOutput } from "./output-layout.js";

const JINJA = /^\{[%#{]|^#!(?:jinja|yaml|py|mako)/;
const KEY = /^(?:- )?(?:'[^']{1,300}'|"[^"]{1,300}"|[^\s:'"#](?:[^\s:]|:(?=\S)| ?\{\{.{1,200}?\}\} ?){0,300}):(?: |$)/;
const STATE_FUNCTION =
  /^(?:pkg|pkgrepo|file|service|cmd|user|group|git|test|module|salt|archive|cron|pip|mount|sysctl|grains|ssh_auth|local|runner|wheel|docker_\w+|[a-z]+_[a-z]+)(?:\.[a-z_]+){1,2}(?::(?: \[\])?)?$/;
const OPTION =
  /^(?:master(?:_\w+)?|id|interface|(?:file|pillar)_roots|ext_pillar|fileserver_backend|gitfs_\w+|nodegroups|file_client|(?:salt|pillar)env|log_level\w*|worker_threads|publisher_acl|external_auth|reactor|auto_accept|transport|pki_dir|rest_cherrypy|state_\w+|top_file_\w+):(?: |$)/;
/** Keys under which a program reports an error. Data that has them is output, unless something says that it is a file. */
const REPORT_KEY =
  /^["']?(?:std(?:err|out)\w*|comment|result|_?errors?|msg|message|retcode|fatal|warning|[\w.]*(?:exception|error)|reason|failed|output|E|W)["']?:/i;
const FILE_NAME =
  /(?:[A-Z]:\\|[\w~.]{0,60}\/)?[\w./\\-]{0,200}\.(?:sls|jinja2?|j2|ya?ml|conf|py|sh|tmpl)\b|\/etc\/salt\/(?:master|minion|roster|proxy|grains|cloud)\b(?![./]\w)/g;
const LANGUAGES = /^(?:ya?ml|sls|salt(?:stack)?|jinja2?|j2)$/;
const SENTENCE = /^[A-Za-z][\w']*,? (?:[\w'`.,()/-]+ ){2,}|^[A-Z][\w ]*[:?.!,]$/;

/**
 * Whether a row begins an SLS or a piece of configuration: `surely`, by a state's function, a template's tag or one of
 * Salt's options, or `likely`, by being YAML. Salt's own output puts a rule above a dictionary, and indents by four.
 */
export function beginsFile({ words, indent, next }: Row, how: "surely" | "likely"): boolean {
  if (
    JINJA.test(words) ||
    (OPTION.test(words) &&
      !/^\w+: (?:True|False)$/.test(words) &&
      (next?.indent !== indent + 4 || KEY.test(next.words) || !/^(?:master|id):$/.test(words)))
  )
    return true;
  const under = next && next.words !== RULE ? next.words : "";
  if (words.endsWith(":") && STATE_FUNCTION.test(under)) return true;
  if (STATE_FUNCTION.test(words) && under.startsWith("- ")) return true;
  if (!KEY.test(words) || REPORT_KEY.test(words) || /^[A-Z][a-z]+:/.test(words)) return false;
  const step = (next?.indent ?? 0) - indent;
  const isNested =
    KEY.exec(words)?.[0] === words &&
    (KEY.test(under) ? step > 0 : under.startsWith("- ") && step !== 4) &&
    !REPORT_KEY.test(under);
  if (how === "surely") return isNested && step === 2;
  return isNested || (words.endsWith(":") && JINJA.test(under)) || /^[a-z_][\w.-]*: (["']).*\1$/.test(words);
}

function kindOf(name: string | undefined, first: Row, caption: string): BlockKind {
  if (name && /\.(?:py|sh)$/.test(name)) return "code";
  if (name && /\.(?:sls|jinja2?|j2|tmpl)$/.test(name)) return "sls";
  const isConfig = name?.includes("/etc/") || name?.endsWith(".conf") || OPTION.test(first.words);
  return isConfig || (/\bconfig/i.test(caption) && !STATE_FUNCTION.test(first.next?.words ?? "")) ? "config" : "sls";
}

/** `isCertain` says that a command or a fence shows the rows to be a file, whatever they hold. */
function opening(first: Row, name: string | undefined, isCertain: boolean, scene: Scene): Opening {
  const kind = kindOf(name, first, scene.caption);
  let previous = first;
  const fits = (row: Row): Fit => {
    const { words, indent, isAfterPause } = row;
    const isInTag = /\{[%{](?!.*[%}]\})/.test(previous.words) || /^[\]})]|[%}]\}$/.test(words);
    previous = row;
    if (indent <= first.indent + 4 && (beginsOutput(row) || /^ID: /.test(words))) return "no";
    if (isCertain && scene.fence !== undefined) return "yes";
    if (!isCertain && REPORT_KEY.test(words)) return "no";
    if (indent > first.indent || isInTag || JINJA.test(words) || STATE_FUNCTION.test(words)) return "yes";
    if (words.startsWith("#")) return isAfterPause && words.match(FILE_NAME) ? "no" : "maybe";
    if (words.startsWith("- ") || words === "---" || words === "...")
      return isAfterPause && SENTENCE.test(words.slice(2)) ? "no" : "yes";
    const isCaption =
      isAfterPause && words.match(FILE_NAME)?.[0] === words.replace(/:$/, "") && !beginsFile(row, "surely");
    if (isCaption || indent < first.indent) return "no";
    if (beginsFile(row, "surely") || (KEY.test(words) && !/^[A-Z][a-z]+:/.test(words))) return "yes";
    return isAfterPause && (kind !== "code" || SENTENCE.test(words)) ? "no" : isCertain ? "yes" : "maybe";
  };
  return { kind, name, fits, read: (rows, { source }) => readDefinitions(rows, source) };
}

/** A file that the command before it printed. */
export const namedFile: Kind = (first, scene) => {
  const [program = "", ...words] = scene.command?.words ?? [];
  const isShown = scene.follows === "command" && /^(?:cat|less|more|head|tail|type|bat|Get-Content)$/.test(program);
  const name = isShown ? words.findLast((word) => word.match(FILE_NAME)) : undefined;
  return name && !first.words.startsWith(`${program}: `) ? opening(first, name, true, scene) : undefined;
};

/** A file that is known by its content, or by its fence. A comment on its first line, or its caption, may name it. */
export const file: Kind = (first, scene) => {
  const { words, next } = first;
  const isFenced = LANGUAGES.test(scene.fence ?? "") && scene.isApart;
  const commented = /^(?:#|\{#)/.test(words) ? words.slice(0, 300).match(FILE_NAME)?.[0] : undefined;
  const name = commented ?? scene.caption.match(FILE_NAME)?.at(-1);
  const start = words.startsWith("#") && next && (commented || scene.fence !== undefined) ? next : first;
  const isAnnounced = isFenced || name !== undefined || /pillar|config/i.test(scene.caption);
  const isData = isAnnounced && KEY.test(start.words) && !REPORT_KEY.test(start.words) && /^[^A-Z]/.test(start.words);
  if (/^(?:python|py|ruby)$/.test(scene.fence ?? "") && /^(?:import|from|def|class|#!)\b/.test(words))
    return {
      kind: "code",
      name,
      fits: (row) => (beginsOutput(row) || row.words.startsWith("Traceback") ? "no" : "yes"),
    };
  return isData || beginsFile(start, "likely") ? opening(first, name, isFenced, scene) : undefined;
};
