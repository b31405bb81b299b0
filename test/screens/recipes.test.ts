// Runs the shell recipes of the manual as they stand there, against servers on loopback. They need jq and curl.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { capture, job, reportOn } from "../support/bus.js";
import { BIN, scratch, startSaltscope, until } from "../support/command.js";
import { pageText } from "../support/pages.js";

const pages = ["docs/live.md", "docs/guide/unattended.md"].map(pageText).join("\n");
const blocks = [...pages.matchAll(/^```\w+\n(.*?)^```/gms)].map(([, code]) => code);
const recipe = (part) => blocks.find((code) => code.includes(part));

async function serve(answer) {
  const server = createServer(async (request, response) => answer(request, await text(request), response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Runs a script in a folder that holds these files, with `saltscope` on the path. */
function shell(script, files, env = {}) {
  const cwd = scratch();
  const all = { ...files, saltscope: `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n` };
  for (const [name, content] of Object.entries(all)) writeFileSync(join(cwd, name), content, { mode: 0o755 });
  const child = spawn("sh", ["-c", script], { cwd, env: { PATH: `${cwd}:${process.env.PATH}`, ...env } });
  onTestFinished(() => void child.stdin.destroy());
  const done = Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { stdin: child.stdin, done: done.then(([stdout, stderr, [status]]) => ({ stdout, stderr, status })) };
}

async function chat(statuses = []) {
  const posts = [];
  const url = await serve((request, body, response) => {
    const status = request.headers["content-type"] === "application/json" ? (statuses.shift() ?? 200) : 415;
    if (status === 200) posts.push(JSON.parse(body).text);
    response.writeHead(status).end();
  });
  return { posts, url, files: { "salt-chat": recipe("RECOVERED") } };
}

const ping = job(0, "test.ping", ["web1", "db1"]);

test("the chat recipe posts a finding while the bus is open, and takes it back", async () => {
  const { posts, url, files } = await chat();
  const { stdin, done } = shell(recipe("| sh salt-chat").replace(/https:\S+/, url), files);
  stdin.write(capture(ping.publish, ping.ret(4, "web1")));
  await until(() => posts.length === 1);
  stdin.end(capture(ping.ret(8, "db1")));
  expect((await done).stderr).toBe("");
  expect(posts).toEqual([
    expect.stringMatching(/^OPEN \[offline\] db1 /),
    expect.stringMatching(/^WITHDRAWN \[offline\] db1 /),
  ]);
});

test("it posts recoveries, keeps a minion's words inert, and outlasts a chat that fails", async () => {
  const { posts, url, files } = await chat([503, 200, 400]);
  const run = job(0, "cmd.run", ["web1"]);
  const [found] = reportOn([run.publish, run.fail(1, "web1", "no")]).findings;
  const finding = { ...found, title: '<!channel> @all "$(id)" \\n', minions: [..."abcdefg"] };
  const records = [
    { type: "job", job: {} },
    { type: "finding", finding: { ...finding, severity: "info" } },
    { type: "updated", finding, added: [], recovered: ["a"] },
    { type: "finding", finding },
    { type: "finding", finding: found },
    { type: "updated", finding, added: ["g"], recovered: [] },
    { type: "recovered", finding: { ...finding, recovered: true } },
    { type: "summary" },
  ];
  const { stdin, done } = shell("sh salt-chat", files, { WEBHOOK_URL: url });
  stdin.end(records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  expect((await done).stderr).toContain("400");
  const said = `[${found.code}] &lt;!channel&gt; @\u200ball "$(id)" \\n (on a, b, c, d, e, 2 more)`;
  expect(posts).toEqual([`OPEN ${said}`, `SPREAD ${said}`, `RECOVERED ${said}`]);
});

test.each([
  ["p&ss word\n", { status: 0, stdout: expect.stringContaining("nothing wrong") }],
  ["p&ss word\r\n", { status: 0 }],
  ["wrong\n", { status: 2, stderr: expect.stringContaining("salt-api refused the token") }],
])("the salt-api recipe, with %j in the password file", async (password, outcome) => {
  const url = await serve(({ url: path, headers }, body, response) => {
    if (path === "/login" && new URLSearchParams(body).get("password") === "p&ss word")
      return response.end(JSON.stringify({ return: [{ token: "abc" }] }));
    if (path !== "/events" || headers["x-auth-token"] !== "abc")
      return response.writeHead(401).end("<html><title>401 Unauthorized</title></html>");
    const events = [ping.publish, ping.ret(1, "web1"), ping.ret(1, "db1")].map((line) => line.split("\t"));
    response.end(events.map(([tag, data]) => `tag: ${tag}\ndata: {"tag": "${tag}", "data": ${data}}\n\n`).join(""));
  });
  const script = recipe("/login").replaceAll("https://master:8000", url);
  expect(await shell(script, { "password.txt": password }).done).toMatchObject(outcome);
});

test("the alerts ask only for metrics that are served before the first event", async () => {
  const live = startSaltscope(["--metrics", "0", "--log-level", "info"]);
  const { port } = await until(() => live.stderr.endsWith("\n") && JSON.parse(live.stderr).address);
  const { rules } = parse(recipe("SaltBusSilent")).groups[0];
  const asked = rules.flatMap(({ expr }) => expr.match(/saltscope_\w+/g));
  const missing = async () => {
    const served = await (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
    return asked.filter((name) => !new RegExp(`^${name}[ {]`, "m").test(served));
  };
  await expect.poll(missing, { timeout: 30_000 }).toEqual([]);
});
