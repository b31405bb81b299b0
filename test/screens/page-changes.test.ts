import { expect, test } from "vitest";
import { EMPTY_PAGE, eventually, pageOf, useBrowser } from "../support/browser.js";
import { capture, job, states } from "../support/bus.js";
import { scratchFile } from "../support/command.js";

const open = useBrowser();

const tick = { id: "tick", changes: { pid: 1 } };
const sshd = { id: "sshd", fun: "file.managed" };
const edited = { ...sshd, changes: { diff: "-Port 2222\n+Port 22\n" } };

function run(at, byMinion, arg = []) {
  const own = job(at, "state.apply", Object.keys(byMinion), { arg });
  return [own.publish, Object.entries(byMinion).map(([id, results]) => own.ret(at + 1, id, states(...results)))];
}

const version = job(400, "test.version", ["web1", "new1"]);
const NIGHT = capture(
  run(0, { web1: [tick, sshd], web2: [tick, sshd] }),
  run(100, { web1: [tick, edited], web2: [tick, sshd] }),
  run(200, { web1: [tick, sshd], web2: [tick, sshd] }),
  run(300, { web2: [{ ...edited, result: null }] }, [{ __kwarg__: true, test: true }]),
  [version.publish, version.ret(401, "web1", "3006.9"), version.ret(401, "new1", "3006.9")],
);
const changesOn = (page) => eventually(() => page.locator(".change summary").allInnerTexts());
const [RARE, DRIFT] = [
  "sshd (file.managed in app) in 1 of 3 runs, on web1",
  "sshd (file.managed in app) in 1 of 1 dry run, on web2",
];

test("the empty page shows changed states, drift, and each minion's last highstate and release", async () => {
  const page = await open(EMPTY_PAGE);
  await page.locator("input[type=file]").setInputFiles(scratchFile(NIGHT));
  await changesOn(page).toEqual([RARE, DRIFT, expect.stringMatching(/^tick .* 6 of 6 runs, on web1.* web2$/)]);
  const rows = await page.getByLabel("Minions", { exact: true }).locator("tbody tr").allInnerTexts();
  expect(rows.map((row) => row.replace(/\s+/g, " ").trim())).toEqual([
    "new1 none seen 3006.9",
    "web2 2025-05-06 10:03:21 ✓ succeeded 1 changed 1 state",
    "web1 2025-05-06 10:03:21 ✓ succeeded 1 changed 3006.9",
  ]);
  await page.getByText("1 of 3 runs").click();
  await page.locator(".change a", { hasText: "10:01:41" }).waitFor();
  expect(await page.locator("main").innerText()).not.toContain("Port 22");
});

test("a search and a minion's page narrow the changes, and --show-data adds the diff", async () => {
  const page = await open(pageOf("--show-data", scratchFile(NIGHT)), "#q=sshd+web1");
  await changesOn(page).toEqual([RARE]);
  await page.locator(".change summary").click();
  expect(await page.locator(".diff").innerText()).toContain("-Port 2222\n+Port 22");
  await page.locator(".change").getByRole("link", { name: "web1" }).click();
  await changesOn(page).toEqual([RARE, "tick (cmd.run in app) in 3 of 3 runs, on web1"]);
  expect(await page.locator("main").innerText()).toMatch(/Salt 3006\.9.*Last highstate: 2025-05-06 10:03:21/s);
});
