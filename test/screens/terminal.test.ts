import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { capture, fleetOf, job } from "../support/bus.js";
import { BIN, scratch, scratchFile, until } from "../support/command.js";

/** A real terminal of 80 by 24, in a tmux server of its own, whose shell has been given this command line. */
function terminal(line) {
  const folder = scratch();
  const tmux = (...words) =>
    execFileSync("tmux", ["-u", "-S", join(folder, "tmux"), "-f", "/dev/null", ...words], { encoding: "utf8" });
  const script = scratchFile(`echo $$ > "${folder}/pid"; exec "${process.execPath}" "${BIN}" "$@"`);
  tmux("new-session", "-d", "-x", "80", "-y", "24", "-c", folder, "env", "PS1=$ ", "HISTFILE=", "bash", "--norc");
  onTestFinished(() => tmux("kill-server"));
  const keys = (...names) => tmux("send-keys", ...names);
  keys(`saltscope() { sh "${script}" "$@"; }; clear; echo before`, "Enter", `${line}; echo "status $?"`, "Enter");
  const matching = (pattern, ...range) =>
    until(() => [tmux("capture-pane", "-p", ...range)].find((screen) => pattern.test(screen)));
  return {
    tmux,
    keys,
    shows: (pattern) => matching(pattern),
    hasPrinted: (pattern) => matching(pattern, "-J", "-S", "-500"),
    kill: (signal) => process.kill(Number(readFileSync(join(folder, "pid"), "utf8")), signal),
    modes: () => tmux("display-message", "-p", "#{alternate_on} #{cursor_flag} #{wrap_flag}").trim(),
  };
}

const [ON_SCREEN, RESTORED] = ["1 0 0", "0 1 1"];
const ENDED = /^status \d/m;
const [apply, ping] = [job(0, "state.apply", ["web1", "web2"]), job(1, "test.ping", ["web1", "db1"])];
const SILENT = capture(ping.publish, ping.ret(6.5, "web1"));

test("with no input on a terminal it prints its help", async () => {
  expect(await terminal("saltscope").hasPrinted(ENDED)).toMatch(/Usage: saltscope.*status 0/s);
});

test("watch follows a bus, holds, survives a resize, and ends with the report", async () => {
  const path = scratchFile(capture(apply.publish, apply.progress(0.5, "web2"), apply.ret(0.9, "web1")));
  const { tmux, keys, shows, hasPrinted, modes } = terminal(`saltscope watch --follow "${path}"`);
  await shows(/live.*█+░+ 1\/2 state\.apply.*waiting for web2 \(1\/3\)/s);
  expect(modes()).toBe(ON_SCREEN);

  keys("p");
  await shows(/held, 0 new events/);
  appendFileSync(path, SILENT);
  expect(await shows(/held, 2 new events/)).toContain("[Findings 0]");
  keys("p");
  await shows(/› error .*db1 is not answering.*check +systemctl/s);

  tmux("resize-window", "-x", "50", "-y", "12");
  await shows(/^\[Findings 1\].*\n(.*\n){10}.*q quit\n$/);
  keys("q");
  expect(await hasPrinted(ENDED)).toMatch(/before *\n.*2 jobs on 3 minions.*error\[offline\].*status 1/s);
  expect(modes()).toBe(RESTORED);
});

test("watch explores a saved capture of 10,000 minions", async () => {
  const fleet = fleetOf(10_000);
  const run = job(0, "cmd.run", fleet);
  const returns = fleet.map((id, at) => (at === 7777 ? run.fail(2, id, "no such user") : run.ret(1, id)));
  const { keys, shows, hasPrinted } = terminal(`saltscope watch "${scratchFile(capture(run.publish, returns))}"`);
  await shows(/\[Findings 1\].*Minions 10,000.*saved.*no such user/s);
  keys("Tab", "Enter");
  await shows(/Jobs › job \d{20}.*return +9,999 minions/s);
  // An Escape that another key follows at once is still an Escape.
  keys("Escape", "3", "End", "Up");
  await shows(/› node9998.*9,999 of 10,000/s);
  keys("/", "node12*4", "Enter", "Down");
  await shows(/Minions 10\/10,000.*› node1214/s);
  keys("Enter");
  await shows(/minion node1214.*cmd\.run +\d{20} +1\.0s +succeeded/s);
  keys("?");
  await shows(/hold the screen/);
  keys("C-c");
  expect(await hasPrinted(ENDED)).toContain("status 1");
});

test("keys work while the events come down a pipe, and Ctrl-C ends the whole pipeline", async () => {
  const { keys, shows, hasPrinted, modes } = terminal(`tail -f "${scratchFile(SILENT)}" | saltscope watch`);
  await shows(/db1 is not answering.*q quit/s);
  keys("2");
  await shows(new RegExp(`› ${ping.jid}`));
  keys("C-c");
  await hasPrinted(/1 job on 2 minions.*\n\$ *\n/s);
  expect(modes()).toBe(RESTORED);
});

test("a command before the pipe can still ask for a password, and the screen stays when its output ends", async () => {
  const { keys, shows } = terminal(`(read -r word && cat "${scratchFile(SILENT)}") | saltscope watch`);
  await shows(/Keys work once the first input has come/);
  keys("quiet", "Enter");
  await shows(/input ended.*db1 is not answering/s);
});

test("input that is not Salt's ends the screen, and its message stays in view", async () => {
  const { hasPrinted, modes } = terminal("echo '<title>401 Unauthorized</title>' | saltscope watch");
  expect(await hasPrinted(ENDED)).toMatch(/refused the token.*status 2/s);
  expect(modes()).toBe(RESTORED);
});

test.each([
  ["SIGTERM", "--follow", /error\[offline\].*status 1\b/s],
  ["SIGHUP", "--follow", /error\[offline\].*status 1\b/s],
  ["SIGINT", "", /error\[offline\].*status 1\b/s],
  ["SIGQUIT", "", /status 131/],
])("%s restores the terminal", async (signal, option, ending) => {
  const line = `ulimit -c 0; saltscope watch ${option} "${scratchFile(SILENT)}"`;
  const { shows, hasPrinted, kill, modes } = terminal(line);
  await shows(/db1 is not answering.*q quit/s);
  kill(signal);
  expect(await hasPrinted(ENDED)).toMatch(ending);
  expect(modes()).toBe(RESTORED);
});

test("a terminal that goes away ends it in good order, with its status", async () => {
  const ended = join(scratch(), "status");
  const line = `(trap : HUP; saltscope watch --follow "${scratchFile(SILENT)}"; echo $? > "${ended}")`;
  const { tmux, shows } = terminal(line);
  await shows(/db1 is not answering.*q quit/s);
  tmux("respawn-pane", "-k", "cat");
  expect(await until(() => existsSync(ended) && readFileSync(ended, "utf8"))).toBe("1\n");
});

test("Ctrl-Z gives the shell its terminal, and fg brings the screen back", async () => {
  const { keys, shows, modes } = terminal(`saltscope watch "${scratchFile(SILENT)}"`);
  await shows(/q quit/);
  keys("C-z");
  await shows(/Stopped.*status \d/s);
  expect(modes()).toBe(RESTORED);
  keys("fg", "Enter");
  await shows(/\[Findings 1\]/);
  keys("3");
  await shows(/\[Minions 2\]/);
});

test("the metrics go on while the terminal is stopped with Ctrl-S", async () => {
  const path = scratchFile("");
  const { keys, hasPrinted } = terminal(`saltscope --follow "${path}" --metrics 0 --log-level info --format ndjson`);
  const [, port] = /"port":(\d+)}/.exec(await hasPrinted(/"port":\d+}/));
  keys("C-s");
  appendFileSync(path, SILENT);
  const scrape = async () => (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
  await until(async () => (await scrape()).includes('findings_raised_total{code="offline",severity="error"} 1'));
  keys("C-q");
  expect(await hasPrinted(/"type":"finding"/)).toContain("offline:db1");
});
