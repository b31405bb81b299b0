import { event, job, states } from "./bus.js";
import { logLine, stateBlock, summaryOf } from "./logs.js";

/** Command lines with `PW` in the place of a password. */
export const COMMANDS = [
  "net user bob PW /add",
  "net use Z: \\\\files\\share /user:CORP\\bob PW",
  "schtasks /create /tn backup /ru bob /rp PW",
  "cmdkey /add:files /user:bob /pass:PW",
  'sc.exe config app obj= bob password= "PW"',
  "msiexec /i C:\\setup\\agent.msi /qn SITEKEY=PW",
  "cmd /c net user bob PW",
  "New-LocalUser bob -Password (ConvertTo-SecureString 'PW' -AsPlainText -Force)",
  "powershell -Command \"$p = 'PW'; Add-Computer -DomainName corp -Credential $p\"",
  "$env:LOGIN='PW'; .\\setup.ps1",
  "echo PW | kinit admin",
  "echo PW|kinit admin",
  "printf 'PW\\nPW\\n' | vncpasswd",
  "yes PW | smbpasswd -a bob",
  "kinit admin <<< PW",
  'cryptsetup open /dev/sdb data <<<"PW"',
  "chpasswd <<EOF\nPW\nEOF",
  "LOGIN=PW ./migrate.sh",
  "export X='two PW'; ./run.sh",
  "sudo -u postgres psql -c \"alter role app encrypted password 'PW'\"",
  "su - oracle -c 'sqlplus system/PW@orcl'",
  "bash -c 'vendorctl activate PW'",
  "vendorctl PW",
  "vendorctl -kPW start",
  "vendorctl --licence=PW",
  "vendorctl \\\n  PW",
  "vendorctl 'unclosed PW",
  "vendorctl ab;PW ab&PW",
  "mysqladmin -u root password PW",
  "curl -su bob:PW https://api.example.com/a",
  "curl -H 'X-Custom: PW' https://api.example.com/hooks/PW?id=PW",
  "git clone https://PW@git.example.com/r.git",
  "mount -t cifs //files/share /mnt -o user=bob,pass=PW",
  "openssl pkcs12 -in /etc/a.p12 -passin pass:PW",
  "java -Ddb.login=PW -jar app.jar",
  "rabbitmqctl add_user bob PW",
  "wpa_passphrase office PW > /etc/wpa.conf",
];

/** Errors with `PW` in a value under a secret's name. */
export const NAMED_VALUES = [
  "bad option: password     =     PW",
  "bad option: password\t=\tPW",
  "bad option: --password    PW",
  "bad option: password: 'it''s PW'",
  'bad option: password = "a \\" PW"',
  "bad option: Server=db;Password=a PW;Timeout=3",
  "bad data: {'passwords': ['first', 'PW']}",
  "bad data: {'secrets': {'db': {'a': ['}'], 'b': 'PW'}}}",
  "bad data: {'credentials': [{'user': 'bob', 'login': 'PW'}]}",
  'bad data: {"name": "DB_PASSWORD", "value": "PW"}',
  `bad body: ${JSON.stringify(JSON.stringify({ password: "a PW" }))}`,
  `bad body: ${JSON.stringify(JSON.stringify({ body: JSON.stringify({ token: "PW" }) }))}`,
  `bad body: ${JSON.stringify("password: |\n  one\n  PW\nuser: bob")}`,
  "bad body: %7B%22password%22%3A%22PW%22%7D",
  "bad body: {&quot;password&quot;:&quot;PW&quot;}",
  "bad file:\n  - password: error in PW",
  "bad file:\n  password: >-\n    one\n\n    error PW",
  "bad file:\n  passwords:\n  - one\n  - PW",
  "bad file:\n  secrets:\n    db:\n      error: PW",
  'bad file:\n  "tokens": [\n    "error PW"',
];

const applied = (at) => job(at, "state.apply", ["web1"], { arg: ["app"] });
const ran = (id, name, stderr) => ({
  id,
  name,
  result: false,
  comment: `Command "${name}" run`,
  changes: { retcode: 1, stderr },
});
const failedOnBus = (at, ...results) => [
  applied(at).publish,
  applied(at).fail(at + 0.5, "web1", states(...results), 2),
];
const oneLine = (command) => command.replaceAll("\n", " ");

/** Each gives the lines in which a command line comes at so many seconds. `error` is what the command printed. */
export const COMMAND_FORMS = {
  "a state's ID": (at, command, error) =>
    failedOnBus(at, ran(command, command, error), {
      id: "next",
      result: false,
      comment: `One or more requisite failed: app.${command}`,
    }),
  "a state's name": (at, command, error) => failedOnBus(at, ran(`step ${at}`, command, error)),
  "a state that timed out": (at, command) =>
    failedOnBus(at, ran(command, command, `${command} : Timed out after 5 seconds`)),
  "a state that worked": (at, command) => [
    applied(at).publish,
    event(at + 0.2, `salt/job/${applied(at).jid}/prog/web1/0`, {
      id: "web1",
      data: { ret: { __id__: command, name: command, result: true }, len: 1 },
    }),
    applied(at).ret(at + 0.5, "web1", states({ id: command, changes: { retcode: 0 } })),
  ],
  "an argument": (at, command, error) => {
    const run = job(at, "cmd.run", ["web1"], { arg: [command] });
    return [run.publish, run.fail(at + 0.5, "web1", `${error}: ${command}`)];
  },
  "printed output": (_, command, error) => [
    "root@master:~# salt web1 state.apply app",
    "web1:",
    ...stateBlock(oneLine(command), "cmd.run", error),
    ...summaryOf("web1", 0, 1),
  ],
  "terse output": (_, command) => [
    "root@master:~# salt web1 state.apply app --state-output=terse",
    "web1:",
    `  Name: ${oneLine(command)} - Function: cmd.run - Result: Failed Started: - 10:00:00.000001 Duration: 1.5 ms`,
    ...summaryOf("web1", 0, 1),
  ],
  "a prompt": (_, command, error) => [
    `root@master:~# salt web1 cmd.run '${oneLine(command).replaceAll("'", `'\\''`)}'`,
    `web1:\n    ${error}`,
    "ERROR: Minions returned with non-zero exit code",
  ],
  "a log": (at, command, error) => [
    logLine(at, `Command '${oneLine(command)}' failed with return code: 1`),
    logLine(at, `stderr: ${error}`),
  ],
  "a traceback": (at, command) => {
    const words = JSON.stringify(command.split(/\s+/)).replaceAll('","', '", "');
    return [logLine(at, `No space left on device: Command '${words}' returned non-zero exit status ${at}.`)];
  },
};
