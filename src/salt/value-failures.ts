import { parseOutput } from "./errors/parse.js";
import { type Failure, wordless } from "./errors/parsed-error.js";
import { keywordArgument } from "./functions.js";
import { type Data, isData, numberOf, textOf } from "./values.js";

/** What a value says went wrong. */
interface Told {
  message: string;
  /** As much of the value as tells the failure, which is what `redact` keeps. Its texts are still to be masked. */
  gist: unknown;
  exitCode?: number;
  /** What a command printed, in which the reason is looked for. */
  words?: string;
  /** The file that the call names is not on the file server. */
  lacksSource?: boolean;
}

type Test = (value: unknown, args: unknown) => Told | undefined;

const SOURCE = /^salt:\/\/[\w./@+-]{1,200}/;

const fieldsOf = (value: unknown): Data => (isData(value) ? value : {});

const equals =
  (gist: unknown, message: string, lacksSource = false): Test =>
  (value) =>
    JSON.stringify(value) === JSON.stringify(gist) ? { message, gist, lacksSource } : undefined;

/** The value is text, and this line of it is the error. */
const says =
  (error: RegExp): Test =>
  (value) => {
    const message = error.exec(textOf(value) ?? "")?.[0];
    return message === undefined ? undefined : { message, gist: message };
  };

const uncachedScript: Test = (value) =>
  fieldsOf(value).cache_error === true
    ? { message: "the script could not be fetched, so it never ran", gist: { cache_error: true }, lacksSource: true }
    : undefined;

const exitStatus: Test = (value, args) =>
  typeof value === "number" && value !== 0 && !keywordArgument(args, "ignore_retcode")
    ? { message: "the script failed, or could not be fetched", gist: value, exitCode: value }
    : undefined;

const commandResult: Test = (value, args) => {
  const { retcode, stdout, stderr } = fieldsOf(value);
  const exitCode = numberOf(retcode);
  if (!exitCode || keywordArgument(args, "ignore_retcode")) return undefined;
  const { message: line, words } = parseOutput({ stdout: textOf(stdout), stderr: textOf(stderr) });
  const message = line || "no message";
  return { message, words, gist: { retcode, stderr: message }, exitCode };
};

const errorField: Test = (value) => {
  const { error, Error: capital, status } = fieldsOf(value);
  const message = textOf(error ?? capital) || ((numberOf(status) ?? 0) >= 400 ? `HTTP ${status}` : undefined);
  return message === undefined ? undefined : { message, gist: { error: message } };
};

const someUncached: Test = (value) =>
  Array.isArray(value) && value.some((path) => path === "" || path === false)
    ? { message: "one of the files could not be fetched", gist: [false] }
    : undefined;

/** The value has an entry for each package, and those fail whose `field` is `bad`. */
const eachPackage =
  (field: string, bad: unknown, wording: (names: string) => string): Test =>
  (value) => {
    const names = Object.entries(fieldsOf(value)).flatMap(([name, each]) =>
      fieldsOf(each)[field] === bad ? name : [],
    );
    const gist = Object.fromEntries(names.map((name) => [name, { [field]: bad }]));
    return names.length > 0 ? { message: wording(names.join(", ")), gist } : undefined;
  };

const installerFailed = (names: string): string => `the installer of ${names} failed`;
const IS_FALSE = equals(false, "returned False");

/** The functions that fail with retcode 0, and how their value tells it. The first test that fits holds. */
const TABLE: [names: string, ...tests: Test[]][] = [
  ["cmd.script", uncachedScript, equals({}, "the script could not be started; the minion's log says why")],
  ["cmd.script_retcode", exitStatus],
  [
    "cp.get_file",
    equals("", "the file is not on the file server, so nothing was copied", true),
    equals(false, "nothing was copied, as happens when the destination's folder is missing and makedirs is not set"),
  ],
  ["cp.(cache_file|get_url|get_file_str)", equals(false, "the file could not be fetched")],
  ["cp.get_template", equals("", "nothing was written: the template is missing, or did not render")],
  ["cp.(get_dir|cache_dir)", equals([], "nothing was copied: the folder is missing or empty")],
  ["cp.cache_files", someUncached],
  ["cp.(push|push_dir)", equals(false, "nothing was pushed: the file is missing, or the master lacks file_recv")],
  ["(runner.)?http.(query|wait_for_successful_query)|ssh.set_known_host", errorField],
  ["service.(start|stop|restart|reload|force_reload|enable|disable)", IS_FALSE],
  ["supervisord.(start|restart|add)", says(/^.{0,200}\bERROR\b(?! \(already started\)|: process group already).*/m)],
  [
    "pkg.(install|remove|purge)",
    eachPackage("install status", "failed", installerFailed),
    eachPackage("uninstall status", "failed", installerFailed),
  ],
  ["pkg.(hold|unhold)", eachPackage("result", false, (names) => `it did not work for ${names}`)],
  ["pip.(install|uninstall)|virtualenv.create|file.patch|docker.(run_all|pull)", commandResult],
  ["user.add|group.(add|adduser)|shadow.set_password|file.touch|event.send|mine.send", IS_FALSE],
  ["file.chown", says(/^(?:User does not exist|Group does not exist|File not found)/)],
  ["file.set_mode", says(/^Invalid Mode .*/)],
  ["ssh.set_auth_key", says(/^(?:fail|invalid|Invalid public key)$/)],
];

const ROWS = TABLE.map(([names, ...tests]) => ({ fun: new RegExp(`^(?:${names.replaceAll(".", "\\.")})$`), tests }));

const testsOf = (name: string | undefined): Test[] => ROWS.find(({ fun }) => fun.test(name ?? ""))?.tests ?? [];

/** Whether this first argument is a path on the file server, by which a failure of the function is explained. */
export const isSourceOf = (fun: string | undefined, arg: unknown): boolean =>
  (fun === "cmd.script" || fun === "cp.get_file") && typeof arg === "string" && SOURCE.exec(arg)?.[0] === arg;

export const mayFailByValue = (fun: string): boolean => testsOf(fun).length > 0;

function toldBy(fun: string | undefined, value: unknown, args?: unknown): Told | undefined {
  return testsOf(fun).reduce<Told | undefined>((told, test) => told ?? test(value, args), undefined);
}

/** Undefined unless the value tells of a failure. */
export const gistOfFailure = (fun: string | undefined, value: unknown, args: unknown): unknown =>
  toldBy(fun, value, args)?.gist;

/** The failure that a function tells only in its value. `args` are the call's, where they are known. */
export function valueFailure(fun: string | undefined, value: unknown, args?: unknown): Failure | undefined {
  const told = toldBy(fun, value, args);
  if (!told) return undefined;
  const { message, words = message, exitCode, lacksSource } = told;
  const failure = { ...wordless("nonzero-exit", message), words, exitCode, isForeign: true };
  const named = keywordArgument(args, "source") ?? keywordArgument(args, "path") ?? [args].flat()[0];
  const source = lacksSource ? SOURCE.exec(textOf(named) ?? "")?.[0] : undefined;
  if (!source) return failure;
  // The catalogue knows this failure by the words that Salt has for it in a state.
  const saltenv = textOf(keywordArgument(args, "saltenv"));
  return { ...failure, words: `Source file ${source} not found${saltenv ? ` in saltenv '${saltenv}'` : ""}` };
}
