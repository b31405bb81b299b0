import { isSecretName, looksLikePassword } from "./names.js";

/** Stands for the values that were left out. */
const LEFT_OUT = "…";
const LONGEST_READ = 64_000;
const DEEPEST_SHELL = 3;

/** A word may be a password wherever it stands, so only these are shown. One that is missing here costs only detail. */
const SUBCOMMANDS = new Set(
  `account add addrepo apply archive attach autoremove backup bootstrap build bundle cache call certonly check checkout ci
  clean clear clone cluster collectstatic commit compile compose config configure connect container convert copy cp create
  daemon-reload database db del delete deploy describe destroy diff disable disconnect dist-upgrade down download drain drop
  dump edit egg_info enable erase exec export extract fetch flush generate get grant group groupinstall image import info init inspect
  install is-active is-enabled join kill label leave link list load localgroup login logout logs ls makecache mask merge
  migrate modify mount mv network new node off on operator pack password patch ping plan plugin prune ps publish pull purge
  push put query read rebase reboot refresh register reinstall reload remote remove rename renew repair repo reset restart
  restore revoke rm rollback rollout run save scale secret serve service set setup share show shutdown start status stop
  submodule switch sync system tag test token uninstall unlock unmask unregister unseal up update upgrade upload use user
  validate verify version volume wait write
  true false do done then else fi in`.split(/\s+/),
);
/** The word after one of these is a program again. */
const WRAPPER = /^(?:sudo|env|exec|nohup|nice|time|xargs|if|then|else|do|while|until|!)$/;
const SHELL = /(?:^|[/\\])(?:(?:ba|da|k|z)?sh|su|runuser|cmd|powershell|pwsh)(?:\.exe)?$/i;
const RUNS_NEXT = /^(?:-[a-z]{0,2}c|-command|\/c)$/i;
const CMDLET = /^[A-Z][A-Za-z]+-[A-Z][A-Za-z]+$|(?:powershell|pwsh)(?:\.exe)?$/;

/** A `;` or `&` inside a word is taken for part of it, since it may be a password's. */
const OPERATOR = String.raw`\|\|?|&&|[;&](?=\s|$)|\n|(?<!\S)(?:\d?>>?(?:&\d)?|<{1,3})|<<<`;
const WORD = String.raw`(?:"(?:\\[^]|[^"\\])*"|"[^"]*"|'[^']*'|["'][^]*|\\[^\n]|(?!&&|<<<)[^\s|;&]|[;&](?![\s&]|$))+`;
const TOKEN = new RegExp(`(${OPERATOR})|${WORD}`, "g");
const CONTINUATION = /[ \t][\\`^]\r?\n/g;

const PROGRAM = /^(?:\$?\()?(?:[A-Za-z][\w.+-]{0,40}|\[\[?|\.)$/;
const PATH = /^(?:~|\.{1,2}|\$[A-Z_]+|%\w+%|[A-Za-z]:|salt:\/)?[/\\][\w.@+*/\\ ()-]*$|^\.{1,2}$/;
const FILE =
  /^[a-z\d_./-]+\.(?:sh|py|rb|pl|js|php|ps1|bat|exe|msi|jar|sql|conf|ini|json|ya?ml|txt|gz|zip|deb|rpm|service)$/;
const ADDRESS = /^([a-z][a-z\d+]{1,20}:\/\/)(?:.*@)?([a-z\d.-]+(?::\d{1,5})?)(\/.*)?$/s;
const FLAG = /^(?:--?|--[a-z][a-z\d]*(?:[-_.][a-z\d]+)*|-[A-Za-z]{1,4}|-\d)$/;
const NAMED_VALUE =
  /^(--?[A-Za-z][\w.-]{0,40}=|[/-][A-Za-z]{1,20}:|[A-Z][A-Z\d_]{0,60}=|[a-z][a-z_.]{0,60}=|\$(?:env:)?\w+=)([^=].*)$/s;
const HARMLESS = /^(?:\*{3}|\d{1,3}|\$[A-Z_]+|\$\{[A-Z_]+\}|\]\]?|[{}=*])$/;

const unquote = (word: string): string => word.replace(/^(["'])(.*)\1$/s, "$2");

/** One name after a slash may be a Windows switch with its value, or base64. */
const isPath = (word: string): boolean =>
  (PATH.test(word) && !/\s[-/]/.test(word) && !(/^\/[^.]*$/.test(word) && looksLikePassword(word.slice(1)))) ||
  FILE.test(word);

/** Whether the next word is a secret, as after `--password` or `aws_secret_access_key`. */
const announcesSecret = (word: string): boolean => /^[/-]{0,2}[A-Za-z][\w.-]*$/.test(word) && isSecretName(word);

/** Hears of each value that is left out, and of whether its place says that it is a secret. */
export type ValueListener = (value: string, isInSecretPlace: boolean) => void;

function showValue(word: string, isInSecretPlace: boolean, hear: ValueListener): string {
  const value = unquote(word);
  if (value === LEFT_OUT || (!isInSecretPlace && (isPath(value) || HARMLESS.test(value)))) return word;
  hear(value, isInSecretPlace);
  // A URL's path may be a token, as a webhook's is.
  const [, scheme, host, rest] = (!isInSecretPlace && ADDRESS.exec(value)) || [];
  return scheme && !/\s/.test(value) ? scheme + host + (rest ? `/${LEFT_OUT}` : "") : LEFT_OUT;
}

function showArgument(word: string, program: string, isInSecretPlace: boolean, hear: ValueListener): string {
  const isFlag = FLAG.test(word) || (CMDLET.test(program) && /^-[A-Za-z]+$/.test(word));
  if (isFlag || (SUBCOMMANDS.has(word) && !isInSecretPlace)) return word;
  const [, name, value = ""] = (!isInSecretPlace && NAMED_VALUE.exec(word)) || [];
  if (name && !looksLikePassword(name.slice(0, -1))) return name + showValue(value, isSecretName(name), hear);
  if (isInSecretPlace || !/^-[A-Za-z]/.test(word)) return showValue(word, isInSecretPlace, hear);
  hear(unquote(word.slice(2)), false);
  return word.slice(0, 2) + LEFT_OUT;
}

function outline(line: string, hear: ValueListener, depth: number): string {
  const shown: string[] = [];
  let [program, previous] = ["", ""];
  let isInDocument = false;
  for (const [word, operator] of line.replace(CONTINUATION, " ").matchAll(TOKEN)) {
    let text = word;
    if (isInDocument) text = operator ? LEFT_OUT : showValue(word, false, hear) && LEFT_OUT;
    else if (operator) {
      if (!/[<>]/.test(operator)) program = "";
      if (operator === "\n") text = ";";
      isInDocument = operator === "<<";
    } else if (program === "" && !/^-[ugn]$|[<>]/.test(previous) && (PROGRAM.test(word) || isPath(unquote(word)))) {
      if (looksLikePassword(word) && !isPath(unquote(word))) text = showValue(word, false, hear);
      if (!WRAPPER.test(word)) program = word;
    } else if (SHELL.test(program) && RUNS_NEXT.test(previous) && depth < DEEPEST_SHELL) {
      const quote = unquote(word) === word ? "" : word.charAt(0);
      text = quote + outline(unquote(word), hear, depth + 1) + quote;
      if (!quote) program = word;
    } else {
      const isInSecretPlace = previous === "<<<" || (previous !== program && announcesSecret(previous));
      text = showArgument(word, program, isInSecretPlace && !SUBCOMMANDS.has(word), hear);
      // Only assignments and a wrapper's options stand before a program.
      if (program === "" && !/^-|^\w+=|^!$/.test(word) && !/^-[ugn]$/.test(previous)) program = word;
    }
    if (text !== shown.at(-1) || (text !== LEFT_OUT && text !== ";")) shown.push(text);
    previous = word;
  }
  return shown.join(" ").replaceAll(" ;", ";");
}

/**
 * Of a command line for a POSIX shell, cmd.exe or PowerShell, keeps the programs, flags, paths and common subcommands.
 * Every other value becomes `…`. Python's list of a command's words stays a list.
 */
export function safeCommandLine(whole: string, hear: ValueListener = () => {}): string {
  const line = whole.slice(0, LONGEST_READ).trim();
  if (!/^\[u?['"]/.test(line)) return outline(line, hear, 0);
  const items = line.match(/'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"/g) ?? [];
  const words = items.map((item) => (/^.[^\s|;&<>'"]+.$/.test(item) ? unquote(item) : item));
  const shown = outline(words.join(" "), hear, 0).replace(/['"]/g, "").split(" ");
  return `[${shown.map((word) => `'${word}'`).join(", ")}]`;
}

/** The states whose `name` is a command line. That of `cmd.script` is mostly a title. */
const NAME_IS_COMMAND = /^(?:cmd\.(?:run|wait|watch|mod_watch)|cron\.(?:present|absent))$/;
const SHELL_SYNTAX = /\s(?:--?[A-Za-z]|[|<>]|&&)|^(?:[.~]?\/|salt:\/\/|[A-Za-z]:\\)\S*\s/;

/** Those of a state's ID and name that are command lines. Without a `name` of its own, a state runs its ID. */
export function commandsOfState(fun = "", id = "", name = ""): string[] {
  if (!/^(?:cmd|cron|at)\./.test(fun)) return [];
  const isCommand = (text: string): boolean => (text === name && NAME_IS_COMMAND.test(fun)) || SHELL_SYNTAX.test(text);
  return [...new Set([name, id])].filter((text) => /\s/.test(text) && isCommand(text));
}

/** By this much of its start a command is known in a text that was cut short. */
const HEAD = 200;

/** Wherever a text repeats one of these command lines, puts its safe form in its place. */
export function withSafeCommands(text: string, commands: readonly string[]): string {
  let safe = text;
  for (const command of commands) {
    const head = command.slice(0, HEAD);
    const [before = "", ...rests] = safe.split(head);
    if (rests.length === 0) continue;
    const shown = safeCommandLine(command);
    safe = rests.reduce((done, rest) => {
      let same = 0;
      while (same < rest.length && rest[same] === command[head.length + same]) same++;
      return done + shown + rest.slice(same);
    }, before);
  }
  return safe;
}
