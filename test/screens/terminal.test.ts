import { execFileSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { capture, job } from "../support/bus.js";
import { BIN, scratch, scratchFile, until } from "../support/command.js";

/** A real terminal, in a tmux server of its own, that has run this command line. */
function terminal(args) {
  const socket = join(scratch(), "tmux");
  const tmux = (...words) =>
    execFileSync("tmux", ["-u", "-S", socket, "-f", "/dev/null", ...words], { encoding: "utf8" });
  const line = `echo before; "${process.execPath}" "${BIN}" ${args}; echo "status $?"; exec cat`;
  tmux("new-session", "-d", "-x", "100", "-y", "30", "sh", "-c", line);
  onTestFinished(() => tmux("kill-server"));
  const shows = (pattern) =>
    until(() => [tmux("capture-pane", "-p", "-S", "-200")].find((screen) => pattern.test(screen)));
  return { tmux, shows };
}

test("with no input on a terminal it prints its help", async () => {
  expect(await terminal("").shows(/^status \d/m)).toMatch(/Usage: saltscope.*status 0/s);
});

test("watch shows jobs in flight and findings, survives a resize, and restores the terminal", async () => {
  const [apply, ping] = [job(0, "state.apply", ["web1", "web2"]), job(1, "test.ping", ["web1", "db1"])];
  const path = scratchFile(capture(apply.publish, apply.progress(0.5, "web2"), apply.ret(0.9, "web1")));
  const { tmux, shows } = terminal(`watch --follow "${path}"`);
  expect(await shows(/waiting for/)).toMatch(/events\/s.*█+░+ 1\/2 state\.apply.*waiting for web2 \(1\/3\)/s);

  appendFileSync(path, capture(ping.publish, ping.ret(6.5, "web1")));
  await shows(/\[offline\] db1 is not answering/);
  tmux("resize-window", "-x", "50", "-y", "16");
  await until(() => /^saltscope .*…\n.*\n\nIn flight\n█/.test(tmux("capture-pane", "-p")));

  tmux("send-keys", "q");
  expect(await shows(/^status \d/m)).toMatch(/before\n2 jobs on 3 minions.*error\[offline\].*status 1/s);
  expect(tmux("display-message", "-p", "#{alternate_on} #{cursor_flag}")).toBe("0 1\n");
});
