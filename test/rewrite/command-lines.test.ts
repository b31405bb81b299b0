import { expect, test } from "vitest";
import { analyze, createAnalyzer } from "../../src/index.js";
import { quoteTypedCommand } from "../../src/salt/secrets.js";
import { capture, event, job, reportOn, states } from "../support/bus.js";
import { saltscope, scratchFile } from "../support/command.js";
import { COMMAND_FORMS, COMMANDS, NAMED_VALUES } from "../support/commands.js";
import { logLine } from "../support/logs.js";

const EVERYTHING = { include: ["changes", "timelines", "histories", "stats"] };
/** Nothing but its place says that this one is a password. */
const WORD = "swordfish";
const STRONG = "Wint3r-Fox9";

const shown = (lines) => JSON.stringify(reportOn(lines, EVERYTHING));

function failed(at, error, fields = {}) {
  const run = job(at, "app.deploy", ["web1"], fields);
  return [run.publish, run.fail(at + 0.5, "web1", error)];
}

test.each([
  ["net user bob hunter2 /add", "net user … /add"],
  ["echo hunter2 | sudo -u app kinit admin", "echo … | sudo -u … kinit …"],
  ["apt-get install -y nginx && systemctl restart nginx", "apt-get install -y … && systemctl restart …"],
  [
    "/opt/app/bin/migrate --env=prod --config /etc/app.conf 2>&1",
    "/opt/app/bin/migrate --env=… --config /etc/app.conf 2>&1",
  ],
  ["A=b bash -c 'git pull; make all'", "A=… bash -c 'git pull; make …'"],
  ["curl -fsSL https://bob:x@example.com/a/b", "curl -fsSL https://example.com/…"],
  ["Restart-Service -Name Spooler -Force", "Restart-Service -Name … -Force"],
  ["tool --password /etc/x -phunter2", "tool --password … -p…"],
  ["exit 1", "exit 1"],
])("%s is quoted as %s", (line, safe) => {
  expect(quoteTypedCommand(line)).toBe(safe);
  expect(quoteTypedCommand(safe)).toBe(safe);
});

test.each(Object.keys(COMMAND_FORMS))("no value of a command line gets from %s into a report", (form) => {
  const leaks = (secret, error) =>
    COMMANDS.filter((command) =>
      shown(COMMAND_FORMS[form](0, command.replaceAll("PW", secret), error)).includes(secret),
    );
  expect(leaks(WORD, "error: refused")).toEqual([]);
  expect(leaks(STRONG, `error: ${STRONG} was refused`)).toEqual([]);
});

test("a value under a secret's name is masked whole, and where another job repeats it", () => {
  const leaks = (secret, more) =>
    NAMED_VALUES.filter((error) => shown([more, failed(1, error.replaceAll("PW", secret))]).includes(secret));
  expect(leaks(WORD, [])).toEqual([]);
  expect(leaks(STRONG, failed(0, `error: ${STRONG} was refused`))).toEqual([]);
});

test("no output holds a value of any command line, or one that stood under a secret's name", () => {
  const secretAt = (at) => `${WORD}${"x".repeat(at % 3)}`;
  const writers = Object.values(COMMAND_FORMS).flatMap((write) =>
    COMMANDS.map(
      (command) => (at) => write(at, command.replaceAll("PW", secretAt(at)), `error: refused in step ${at}`),
    ),
  );
  const named = NAMED_VALUES.flatMap((error, at) => [
    failed(1000 + at, `error: Wint3r${at}Fox was refused`),
    failed(2000 + at, error.replaceAll("PW", `Wint3r${at}Fox`)),
  ]);
  const input = capture(
    writers.map((write, at) => write(at)),
    named,
  );
  const path = scratchFile(input);
  const outputs = [
    ...["json", "ndjson", "html"].map((format) => ["--format", format]),
    ...[["--all"], ["jobs"], ["minions"], ["changes"], ["triage"], ["events"], ["redact"]],
  ];
  const leaksIn = ({ stdout, stderr, status }) => {
    expect(status, stderr).toBeLessThan(2);
    return (stdout + stderr).match(/.{0,80}(?:swordfish|Wint3r)/g) ?? [];
  };
  for (const args of outputs) expect(leaksIn(saltscope([...args, path])), args.join(" ")).toEqual([]);
  expect(leaksIn(saltscope(["redact"], { input }))).toEqual([]);
});

test("a state keeps an ID that is not its command, and --show-data shows the command", () => {
  const run = job(0, "state.apply", ["web1"]);
  const results = states(
    { id: "join the domain", name: `realm join ${WORD}`, result: false, comment: "no" },
    { id: `kinit ${WORD}`, result: false, comment: "no" },
  );
  const idsWith = (options) =>
    reportOn([run.publish, run.fail(1, "web1", results, 2)], options)
      .findings.map(({ error }) => error.stateId)
      .sort();
  expect(idsWith({})).toEqual(["join the domain", "kinit …"]);
  expect(idsWith({ showData: true })).toEqual(["join the domain", `kinit ${WORD}`]);
});

const pillar = job(5, "pillar.items", ["web1"]);
const GIVEAWAYS = {
  "a later job's argument": job(5, "state.apply", ["web1"], { arg: [{ pillar: { password: STRONG } }] }).publish,
  "pillar on the bus": [pillar.publish, pillar.ret(6, "web1", { db: { password: STRONG } })],
  "a custom event": event(5, "deploy/start", { api_token: STRONG }),
  "printed pillar": `$ salt web1 pillar.items\nweb1:\n    ----------\n    password:\n        ${STRONG}`,
  "another program's command": `root@web1:~# vendorctl activate ${STRONG}`,
  "a debug log": ["a", `password: ${STRONG}`, "b"].map((text) => logLine(5, text, { level: "DEBUG" })),
};

test.each(Object.keys(GIVEAWAYS))("a secret that only %s gives away is masked in another file", (name) => {
  const files = [capture(failed(0, `error: ${STRONG} was refused`)), capture(GIVEAWAYS[name])];
  const [first, second] = [files, files.toReversed()].map((texts) => {
    const analyzer = createAnalyzer();
    for (const [at, text] of texts.entries()) analyzer.write(text, `file-${at}`);
    return analyzer.end().findings.find(({ title }) => title.includes("was refused"));
  });
  expect(first.title).toContain("error: *** was refused");
  expect([second.id, second.title]).toEqual([first.id, first.title]);
});

test("a secret is masked where a long error was cut in the middle of it", () => {
  const secret = `${STRONG}-correct-horse-battery`;
  const error = `error: ${"a ".repeat(137)}${secret}`;
  expect(shown([failed(0, error), failed(1, "no", { arg: [`password=${secret}`] })])).not.toContain(STRONG);
});

test("a minion's id and the report's own words stay, whatever was used as a password", () => {
  const run = job(0, "cmd.run", ["Web01Prod"], { arg: ["ping Web01Prod", "password=failed"] });
  const input = capture(run.publish, run.fail(1, "Web01Prod", "error: no route"));
  const { jobs, findings } = analyze(input);
  expect(jobs[0].minions).toMatchObject([{ id: "Web01Prod", status: "failed" }]);
  expect(findings[0].minions).toEqual(["Web01Prod"]);
  expect(saltscope(["redact"], { input }).stdout).toContain("/ret/Web01Prod");
});

test("--anonymize replaces users that only a log or a tag shows", () => {
  const input = capture(
    logLine(0, 'Authentication failure of type "eauth" occurred for user alice.'),
    logLine(1, "User sudo_bertha is not allowed; ask bertha"),
    logLine(2, "chown: invalid user: 'carlos'"),
    logLine(3, "dmitri@db1: Permission denied (publickey)."),
    logLine(4, "Cannot sign in with username=eunice"),
    event(5, "deploy/user/farida/done", {}),
    event(6, "salt/beacon/web1/inotify//home/gustav/a", { id: "web1" }),
  );
  const { stdout } = saltscope(["redact", "--anonymize"], { input });
  expect(stdout).not.toMatch(/alice|bertha|carlos|dmitri|eunice|farida|gustav/);
  expect(new Set(stdout.match(/user-\d+/g)).size).toBeGreaterThanOrEqual(7);
});
