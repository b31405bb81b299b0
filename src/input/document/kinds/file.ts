import { readDefinitions } from "../../text/definitions.js";
import { type Line, RULE } from "../../text/line.js";
import type { BlockKind } from "../block.js";
import type { Fits, Kind, Opening, Scene } from "../kind.js";
import { beginsOutput } from "./output-layout.js";

const JINJA = /^\{[%#{]|^#!(?:jinja|yaml|py|mako)/;
const KEY = /^(?:- )?(?:'[^']{1,300}'|"[^"]{1,300}"|[^\s:'"#](?:[^\s:]|:(?=\S)){0,300}):(?: |$)/;
const STATE_FUNCTION =
  /^(?:pkg|pkgrepo|file|service|cmd|user|group|git|test|module|salt|archive|cron|pip|mount|sysctl|grains|ssh_auth|local|runner|wheel|docker_\w+|[a-z]+_[a-z]+)(?:\.[a-z_]+){1,2}(?::(?: \[\])?)?$/;
const OPTION =
  /^(?:master(?:_\w+)?|id|interface|(?:file|pillar)_roots|ext_pillar|fileserver_backend|gitfs_\w+|nodegroups|file_client|(?:salt|pillar)env|log_level\w*|worker_threads|publisher_acl|external_auth|reactor|auto_accept|transport|pki_dir|rest_cherrypy|state_\w+|top_file_\w+):(?: |$)/;
/** Keys under which a program reports an error. Data that has them is output, unless something says that it is a file. */
const REPORT_KEY =
  /^["']?(?:std(?:err|out)\w*|comment|result|_?errors?|msg|message|retcode|fatal|warning|[\w.]*(?:exception|error)|reason|failed|output|E|W)["']?:/i;
const FILE_NAME =
  /(?<![\w./\\~-])(?:[A-Z]:)?[\w./\\~-]{0,200}\.(?:sls|jinja2?|j2|ya?ml|conf|py|sh|tmpl)\b|\/etc\/salt\/(?:master|minion|roster|proxy|grains|cloud)\b(?![./]\w)/g;
const LANGUAGES = /^(?:ya?ml|sls|salt(?:stack)?|jinja2?|j2)$/;
const SENTENCE = /^[A-Z][a-z]+ \S+ \S|^[A-Za-z][\w']*,? (?:[\w'`.,()/-]+ ){2,}|^[A-Z][\w ]*[:?.!,]$/;

/** What follows a YAML key on its line; nothing if the line has no key. A key may hold a template's expression. */
function afterKey(words: string): string | undefined {
  const plain = words.slice(0, 1000).replace(/ ?\{\{.{1,200}?\}\} ?/g, "x");
  const key = KEY.exec(plain)?.[0];
  return key === undefined ? undefined : plain.slice(key.length);
}

/** A capitalised word before a colon is more often a person's label than a key. */
const isEntry = (words: string): boolean => afterKey(words) !== undefined && !/^[A-Z][a-z]+:/.test(words);

/** Whether a line is only a file's name, which heads that file, and is no state's ID. */
const isCaption = (line: Line): boolean =>
  line.words.length < 300 &&
  line.words.match(FILE_NAME)?.[0] === line.words.replace(/:$/, "") &&
  !STATE_FUNCTION.test(line.next?.words ?? "");

/**
 * Whether a line begins an SLS or a piece of configuration: `surely`, by a state's function, a template's tag or one of
 * Salt's options, or `likely`, by being YAML. Salt's own output puts a rule above a dictionary, and indents by four.
 */
export function beginsFile({ words, indent, next }: Line, how: "surely" | "likely"): boolean {
  const isAnswer = /^(?:master|id):$/.test(words) && !isEntry(next?.words ?? "");
  if (JINJA.test(words) || (OPTION.test(words) && !isAnswer && !/: (?:True|False)$/.test(words))) return true;
  const under = next && next.words !== RULE ? next.words : "";
  if (words.endsWith(":") && STATE_FUNCTION.test(under)) return true;
  if (STATE_FUNCTION.test(words) && under.startsWith("- ")) return true;
  if (!isEntry(words) || REPORT_KEY.test(words)) return false;
  const step = (next?.indent ?? 0) - indent;
  const isNested =
    afterKey(words) === "" &&
    (afterKey(under) !== undefined ? step > 0 : under.startsWith("- ") && step !== 4) &&
    !REPORT_KEY.test(under);
  if (how === "surely") return isNested && step === 2;
  return isNested || (words.endsWith(":") && JINJA.test(under)) || /^[a-z_][\w.-]*: (["']).*\1$/.test(words);
}

function kindOf(name: string | undefined, first: Line, caption: string): BlockKind {
  if (name && /\.(?:py|sh)$/.test(name)) return "code";
  if (name && /\.(?:sls|jinja2?|j2|tmpl)$/.test(name)) return "sls";
  const isConfig = name?.includes("/etc/") || name?.endsWith(".conf") || OPTION.test(first.words);
  return isConfig || (/\bconfig/i.test(caption) && !STATE_FUNCTION.test(first.next?.words ?? "")) ? "config" : "sls";
}

/** `isCertain` says that a command or a fence shows the lines to be a file, whatever they hold. */
function opening(
  first: Line,
  name: string | undefined,
  isCertain: boolean,
  { caption, follows, source }: Scene,
): Opening {
  const kind = kindOf(name, first, caption);
  let previous = first;
  const fits: Fits = (line) => {
    const { words, indent, isAfterPause } = line;
    const isInTag =
      previous.words.lastIndexOf("{%") > previous.words.lastIndexOf("%}") || /^[\]})]|[%}]\}$/.test(words);
    previous = line;
    if (indent <= first.indent + 4 && (beginsOutput(line) || /^ID: /.test(words))) return false;
    const isPing = indent <= first.indent && line.next?.words === "True" && /\d.*:$/.test(words);
    if (!isCertain && (isPing || REPORT_KEY.test(words))) return false;
    if (indent > first.indent || isInTag || JINJA.test(words) || STATE_FUNCTION.test(words)) return true;
    if (words.startsWith("#")) return !(isAfterPause && words.match(FILE_NAME)) && "maybe";
    if (words.startsWith("- ") || words === "---" || words === "...")
      return isCertain || !SENTENCE.test(words.slice(2));
    if ((isAfterPause && isCaption(line)) || indent < first.indent) return false;
    if (beginsFile(line, "surely") || isEntry(words)) return true;
    // What `cat` printed goes on to the next pause. Elsewhere, words at the margin are prose or an error.
    if (isCertain && name && !isAfterPause && follows === "command") return true;
    const isProse =
      SENTENCE.test(words) || /config|pillar|^Traceback/i.test(words) || (isAfterPause && kind !== "code");
    return !isProse && (isCertain || "maybe");
  };
  const read = (lines: Line[]): void => {
    readDefinitions(lines, source);
    // A question about states is Salt's text, though it shows nothing that happened.
    if (follows !== "nothing" && lines.some(({ words }) => STATE_FUNCTION.test(words))) source.asksAboutSalt = true;
  };
  return { kind, name, fits, read };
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
  if (isCaption(first)) return undefined;
  const isFenced = LANGUAGES.test(scene.fence ?? "") && scene.isApart;
  const commented = /^(?:#|\{#)/.test(words) ? words.slice(0, 300).match(FILE_NAME)?.[0] : undefined;
  const name = commented ?? scene.caption.match(FILE_NAME)?.at(-1);
  const start = words.startsWith("#") && next && (commented || scene.fence !== undefined) ? next : first;
  const isAnnounced = isFenced || name !== undefined || /pillar|config/i.test(scene.caption);
  const isData = isAnnounced && isEntry(start.words) && !REPORT_KEY.test(start.words) && /^[^A-Z]/.test(start.words);
  if (/^(?:python|py|ruby)$/.test(scene.fence ?? "") && /^(?:import|from|def|class|#!)\b/.test(words))
    return { kind: "code", name, fits: (line) => !beginsOutput(line) && !line.words.startsWith("Traceback") };
  return isData || beginsFile(start, "likely") ? opening(first, name, isFenced, scene) : undefined;
};
