import fc from "fast-check";
import { event, job, states } from "./bus.js";
import { logLine, stateBlock, summaryOf } from "./logs.js";

const LOWER = "abcdefghijklmnopqrstuvwxyz";
const oneOf = (chars) => fc.constantFrom(...chars);
const joined = (part, length) =>
  fc.array(part, { minLength: length, maxLength: length }).map((parts) => parts.join(""));

/** Too short and too plain to be known by its looks, so only its mark can give it away. */
const password = fc.tuple(joined(oneOf(LOWER), 8), joined(oneOf("0123456789"), 2)).map((parts) => parts.join(""));
const token = joined(
  fc.tuple(oneOf(LOWER.toUpperCase()), oneOf(LOWER), oneOf("0123456789")).map((parts) => parts.join("")),
  11,
);

const armour = (edge) => ["-----", edge, " RSA PRIVATE", " KEY-----"].join("");
const marked = (error) => password.map((secret) => ({ secret, error: `error: ${error(secret)}` }));
const given = (argument) =>
  password.map((secret) => ({ secret, error: `error: cannot log in with ${secret}`, argument: argument(secret) }));

/** Each kind gives a secret, an error that holds it and, if only that gives it away, the job's argument. */
export const KINDS = {
  "in a URL": marked((secret) => `postgres://app:a/${secret}@db/x is gone`),
  "in a query": marked((secret) => `https://files/x?v=1&sig=${secret} is gone`),
  "in a header": marked((secret) => `Authorization: Basic ${secret}`),
  assigned: marked((secret) => `SECRET_KEY_BASE=${secret} is wrong`),
  "with punctuation": marked((secret) => `password=ab;${secret}`),
  "in XML": marked((secret) => `<password>${secret}</password>`),
  "in SQL": marked((secret) => `near ALTER ROLE app WITH PASSWORD '${secret}'`),
  "after a flag": marked((secret) => `docker login -u ci -p ${secret} failed`),
  "in Python's list": marked((secret) => `Command '['tool', '--password', '${secret}']' returned 1`),
  piped: marked((secret) => `echo "admin:${secret}" | chpasswd failed`),
  "named once and repeated": marked((secret) => `tool --token=${secret} says that ${secret} is wrong`),
  "of a known form": marked((secret) => `${["sk", "live", secret + secret].join("_")} is revoked`),
  "below its name": marked((secret) => `bad settings:\n  password:\n    ${secret}`),
  "in a private key": marked((secret) => `bad key:\n${armour("BEGIN")}\n${"A".repeat(64)}\n${secret}`),
  random: token.map((secret) => ({ secret, error: `error: ${secret} is revoked` })),
  "given as pillar": given((secret) => `pillar={"db": {"password": "${secret}"}}`),
  "given in a list": given((secret) => `pillar={"passwords": ["${secret}"]}`),
  "given in a command": given((secret) => `name=./migrate --password=${secret}`),
};

const indented = (text, by) => text.replaceAll("\n", `\n${" ".repeat(by)}`);
const typed = (program, argument) => `root@master:~# ${program} state.apply app${argument ? ` '${argument}'` : ""}`;
const applied = (at, argument) => job(at, "state.apply", ["web1"], { arg: argument ? ["app", argument] : ["app"] });
const failedState = (at, error) => states({ id: `step ${at}`, result: false, changes: { retcode: 1, stderr: error } });

/** Each form gives the lines in which a planted secret comes at so many seconds. */
export const FORMS = {
  "bus events"(at, { error, argument }) {
    const run = applied(at, argument);
    return [run.publish, run.fail(at + 0.5, "web1", failedState(at, error), 2)];
  },
  "a return without its arguments"(at, { error, argument }) {
    const run = applied(at, argument);
    return [run.publish, run.ret(at + 0.5, "web1", error, { retcode: 1, fun_args: undefined })];
  },
  "progress events"(at, { error, argument }) {
    const run = applied(at, argument);
    const data = { ret: { __id__: error, result: false, comment: error }, len: 2 };
    return [run.publish, event(at + 0.5, `salt/job/${run.jid}/prog/web1/0`, { id: "web1", data })];
  },
  "printed output": (at, { error, argument }) => [
    typed("salt web1", argument),
    "web1:",
    ...stateBlock(`step ${at}`, "cmd.run", indented(error, 14)),
    ...summaryOf("web1", 0, 1),
  ],
  "a log": (at, { error, argument }) => [
    logLine(at, `Command 'tool${at} ${argument ?? ""}' failed with return code: 1`),
    logLine(at, `stderr: ${error}`),
    logLine(at, `No space left on device: ${error} ${argument ?? ""}`),
  ],
  "a log under its command": (at, { error, argument }) => [typed("salt-call", argument), `[ERROR   ] ${at}: ${error}`],
  "a log with the job's details"(at, { error, argument }) {
    const details = { fun: "state.apply", arg: [argument ?? "app"], jid: applied(at).jid };
    return [logLine(at, `Command details ${JSON.stringify(details)}`, { level: "DEBUG" }), logLine(at, error)];
  },
  "loose lines": (at, { error, argument }) => [
    typed("salt-call", argument),
    `Error running 'tool.step${at}': ${error}`,
    "",
  ],
};
