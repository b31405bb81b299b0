import { expect, test } from "vitest";
import { EMPTY_PAGE, eventually, pageOf, useBrowser } from "../support/browser.js";
import { beacon, capture, job, startup, states } from "../support/bus.js";
import { reportOf, saltscope, scratchFile } from "../support/command.js";
import { fixturePath, samplePath } from "../support/fixtures.js";

const open = useBrowser();
const PHONE = { viewport: { width: 390, height: 844 } };
const [BUS_3008, BATCH] = [fixturePath("salt-3008/bus.log"), "20261225135623640042"];

const laneOf = (page, id) => page.locator(".lane").filter({ has: page.getByRole("link", { name: id, exact: true }) });
const boxesOf = (locator) => locator.evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));

async function expectWavesInTurn(page) {
  await page.getByLabel("Waterfall").waitFor();
  const [first, second] = await boxesOf(page.locator(".bar"));
  expect(await page.locator(".who").allInnerTexts()).toEqual(["web1", "db1"]);
  expect(second.left).toBeGreaterThanOrEqual(first.right);
  expect(await laneOf(page, "db1").locator(".bar").getAttribute("title")).toBe("from +6.3s to +12.5s");
}

test("a batch's later wave is drawn from when it was sent", async () => {
  await expectWavesInTurn(await open(pageOf(BUS_3008), `#job=${BATCH}`));
  const { stdout } = saltscope(["job", BATCH, BUS_3008]);
  expect(stdout).toMatch(/web1 {4}█{20} {22}6\.3s/);
  expect(stdout).toMatch(/db1 {25}█{20} {2}6\.2s/);
});

test("so it is in a JSON report that does not say when", async () => {
  const json = JSON.stringify(reportOf([BUS_3008]), (key, value) => (key === "sent" ? undefined : value));
  const page = await open(EMPTY_PAGE);
  await page.locator("input[type=file]").setInputFiles(scratchFile(json, "report.json"));
  await page.locator(`.jobs a[title="${BATCH}"]`).click();
  await expectWavesInTurn(page);
});

const long = job(0, "state.apply", ["slow", "rebooted"]);
const LONG = capture(
  long.publish,
  Array.from({ length: 149 }, (_, index) => long.probe(5 + index * 5, { slow: true, rebooted: true })),
  long.ret(748, "slow", states({ id: "a" })),
  startup(749, "rebooted"),
  long.probe(750, { rebooted: false }),
  beacon(900),
);

test("on a long job the probes leave the bar in view, and the last answer and the restart are drawn", async () => {
  const lane = laneOf(await open(pageOf(scratchFile(LONG)), `#job=${long.jid}`), "rebooted");
  const [bar] = await boxesOf(lane.locator(".bar"));
  const marks = await boxesOf(lane.locator(".probe, .probe > span"));
  expect(marks.length).toBeGreaterThan(40);
  expect(marks.filter(({ top }) => top < bar.bottom)).toEqual([]);
  expect(await lane.locator("[data-answer=not-running]").getAttribute("title")).toMatch(
    /sent at \+12m ?30s: not running/,
  );
  expect(await lane.locator(".restart").getAttribute("title")).toMatch(/started at \+12m ?29s/);
});

test("on a phone, the ruler's labels stay apart, causes are whole, and nothing is wider than the screen", async () => {
  const page = await open(pageOf(scratchFile(LONG)), `#job=${long.jid}`, PHONE);
  const labels = await boxesOf(page.locator(".ruler .track > *"));
  expect(labels.length).toBeGreaterThan(2);
  expect(labels.filter(({ left }, at) => left < labels[at - 1]?.right)).toEqual([]);
  const result = laneOf(page, "rebooted").locator(".result");
  expect(await result.evaluate((each) => [each.textContent, each.scrollWidth <= each.clientWidth])).toEqual([
    "? silent minion-restarted",
    true,
  ]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

const [first, second] = [job(0, "state.apply", ["a", "b", "c"]), job(60, "state.apply", ["a", "b"])];
const BROKEN = states({ id: "migrate", result: false, comment: "table is locked" });
const SHARED = capture(
  [
    first.publish,
    first.fail(1, "a", BROKEN, 2),
    first.ret(2, "b", states({ id: "migrate" })),
    first.ret(9, "c", states({ id: "migrate" })),
  ],
  [second.publish, second.fail(63, "b", BROKEN, 2), second.ret(67, "a", states({ id: "migrate" }))],
);

test("a minion's page gives its own times, and commands for it and for the job in which it failed", async () => {
  const page = await open(pageOf(scratchFile(SHARED)), "#minion=b");
  expect(await page.locator("td.number").allInnerTexts()).toEqual(["2.0s", "3.0s"]);
  const commands = [`salt-run jobs.lookup_jid ${second.jid}`, "salt b state.sls_id migrate app test=True"];
  expect(await page.locator(".command code").allInnerTexts()).toEqual(commands);
  await page.locator(`.jobs a[title="${second.jid}"]`).click();
  await page.getByLabel("Waterfall").waitFor();
  expect(await page.locator(".command code").allInnerTexts()).toEqual(commands);
});

test.each([
  [[], 2, "b", 0, "succeeded"],
  [[], 2, "c", 1, "not targeted"],
  [["-p"], 2, "b", 0, "not listed"],
])("with %j and %i jobs, the grid says of %s in job %i: %s", async (args, columns, id, column, text) => {
  const page = await open(pageOf(...args, scratchFile(SHARED)));
  const cells = page
    .locator(".row")
    .filter({ has: page.getByTitle(id, { exact: true }) })
    .locator(".cell");
  expect(await cells.count()).toBe(columns);
  await cells.nth(column).hover();
  await eventually(() => page.locator(".legend [aria-live]").innerText()).toContain(`: ${text}`);
});

test("long ids keep what tells them apart", async () => {
  const ids = ["a-001", "a-002", "b-001"].map(
    (own) => `production-eu-west-kubernetes-worker-${own}.internal.example.net`,
  );
  const ping = job(0, "test.ping", ids);
  const page = await open(
    pageOf(
      scratchFile(
        capture(
          ping.publish,
          ids.map((id) => ping.ret(1, id)),
        ),
      ),
    ),
    "",
    PHONE,
  );
  const names = await page
    .locator(".grid .name")
    .evaluateAll((all) => all.map((each) => [each.textContent, each.scrollWidth <= each.clientWidth]));
  expect(names).toEqual([
    ["production-eu…-a-001…", true],
    ["production-eu…-a-002…", true],
    ["production-eu…-b…", true],
  ]);
});

test.each([
  [[], fixturePath("failures/targets.log")],
  [["-p"], BUS_3008],
  [["--fun", "state.sls"], samplePath("orchestration.log")],
])("with %j, every link leads somewhere", async (args, path) => {
  const page = await open(pageOf(...args, path));
  const visited = await page.evaluate(async () => {
    const headings = new Map([["#overview", ""]]);
    for (const [hash] of headings) {
      await new Promise((resolve) => {
        addEventListener("hashchange", () => setTimeout(resolve), { once: true });
        location.hash = hash;
      });
      headings.set(hash, document.querySelector("h1").textContent);
      for (const link of document.querySelectorAll("main a")) if (!headings.has(link.hash)) headings.set(link.hash, "");
    }
    return [...headings.values()];
  });
  expect(new Set(visited).size).toBeGreaterThan(2);
  expect(visited.filter((heading) => heading.includes("not in this report"))).toEqual([]);
});

test.each([
  ["Asia/Kolkata", "2025-05-06 15:30:00"],
  ["UTC-3:30", "2025-05-06 06:30:00"],
])("times are shown in --tz %s", async (zone, time) => {
  const page = await open(pageOf("--tz", zone, scratchFile(SHARED)));
  expect(await page.locator("main").innerText()).toContain(`from ${time} ${zone}`);
  expect(await page.locator(".jobs tbody tr").first().innerText()).toContain(time);
});

test("--group-by gives a table of groups, each of which leads to its minions", async () => {
  const page = await open(pageOf("--group-by", "^\\D+", samplePath("orchestration.log")));
  const groups = page.getByLabel("Groups");
  expect(await groups.locator("tbody tr").allInnerTexts()).toEqual(["web\t2\t1 (50%)\t1 (50%)", "db\t1\t0\t0"]);
  await groups.getByRole("link", { name: "db" }).click();
  await eventually(() => page.locator(".grid .name").allInnerTexts()).toEqual(["db1"]);
});

test("the assessment and what was not read stand beside the headline", async () => {
  const page = await open(pageOf(samplePath("healthy.log"), fixturePath("attachments/encrypted.zip")));
  expect(await page.locator(".assessment").textContent()).toBe("inconclusive");
  expect(await page.getByLabel("Not read").innerText()).toMatch(/encrypted\.zip.*: .*(password|encrypted)/);
});

test("a lane gives the reason with the cause", async () => {
  const path = fixturePath("incidents/missing-package.log");
  const [{ jobs }] = reportOf([path]).findings;
  const page = await open(pageOf(path), `#job=${jobs[0]}`);
  expect(await page.locator(".result").first().innerText()).toContain("state-failed (package-not-found)");
});

test("against a baseline, it tells the new from the old, and a fix from what only did not recur", async () => {
  const baseline = scratchFile(JSON.stringify(reportOf([samplePath("restarted-mid-job.log")])));
  const page = await open(pageOf("--baseline", baseline, scratchFile(SHARED)));
  expect(await page.locator(".finding .code").innerText()).toBe("error · state-failed new");
  expect(await page.getByLabel("Gone since the baseline").locator("p").innerText()).toMatch(/^not seen again web2/);
});
