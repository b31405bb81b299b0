import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { encode } from "@msgpack/msgpack";
import { zipSync } from "fflate";
import { packTar } from "modern-tar";
import { expect, test } from "vitest";
import { EMPTY_PAGE, eventually, pageOf, useBrowser } from "../support/browser.js";
import { beacon, capture, event, fleetOf, job, stampAt } from "../support/bus.js";
import { scratchFile } from "../support/command.js";
import { fixturePath, samplePath, textOf } from "../support/fixtures.js";

const open = useBrowser();
const NARROW = { viewport: { width: 320, height: 640 } };
const ORCHESTRATION = "#job=20261225113414585687";

const openCapture = (events, hash = "") => open(pageOf(scratchFile(capture(events))), hash);
const focused = (page) =>
  eventually(() => page.evaluate(() => document.activeElement.title || document.activeElement.className));
const bundleOf = (members) => scratchFile(zipSync(members), "case.zip");

async function evidenceOf(page, note) {
  const evidence = page.locator(".evidence", { hasText: note }).first();
  await evidence.locator("summary").click();
  return evidence.locator("pre").innerText();
}

test("on a runner's page, a shared finding's commands name that job", async () => {
  const jids = [0, 10].map((at) => stampAt(at).replace(/\D/g, ""));
  const runs = jids.map((jid, at) => {
    const call = { fun: "runner.cache.grains", jid, user: "root" };
    const failed = { ...call, success: false, return: "Exception occurred in runner cache.grains: KeyError: 'x'" };
    return [event(at * 10, `salt/run/${jid}/new`, call), event(at * 10 + 1, `salt/run/${jid}/ret`, failed)];
  });
  const page = await openCapture(runs);
  expect(await page.locator(".finding").count()).toBe(1);
  for (const jid of jids) {
    await page.locator(`.links a[title="${jid}"]`).click();
    await page.getByText(`job ${jid} ·`).waitFor();
    expect((await page.locator(".command code").allInnerTexts()).join().match(/\d{20}/g)).toEqual([jid]);
  }
});

test("search finds targets and results as the page prints them", async () => {
  const grain = job(0, "test.ping", ["web1"], { tgt: "role:web", type: "grain" });
  const list = job(5, "cmd.run", ["web1"], { tgt: ["web1"], type: "list" });
  const page = await openCapture([grain.publish, grain.ret(1, "web1"), list.publish, list.fail(6, "web1", "no")]);
  for (const [typed, fun] of [
    ["G@role:web", "test.ping"],
    ["L@web1", "cmd.run"],
    ["ok", "test.ping"],
  ]) {
    await page.getByRole("searchbox").fill(typed);
    await eventually(() => page.locator(".jobs a").allInnerTexts()).toEqual([fun]);
  }
});

test("files go by short names, which still tell namesakes apart", async () => {
  const members = {
    "all/web1/var/log/salt/events": Buffer.from(textOf(samplePath("restarted-mid-job.log"))),
    "all/db1/var/log/salt/events": Buffer.from(textOf(samplePath("healthy.log"))),
    "all/some/deep/folder/hosts.csv": Buffer.from("a,b\n"),
  };
  const page = await open(pageOf(bundleOf(members)));
  expect(await page.locator("h1").innerText()).toMatch(/could be read from hosts\.csv(;|$)/);
  expect(await page.locator(".place").first().innerText()).toMatch(/^web1\/…\/events:\d+$/);
});

test("the keyboard's focus stays in view, and is kept by more, by Escape and on the way back", async () => {
  const pings = Array.from({ length: 60 }, (_, at) => job(at * 5, `test.f${at}`, ["web1"]));
  const page = await openCapture(pings.map((ping, at) => [ping.publish, ping.ret(at * 5 + 1, "web1")]));
  await page.getByRole("button", { name: "10 more jobs" }).press("Enter");
  await focused(page).toBe(pings[50].jid);
  await page.evaluate(() => scrollBy(0, document.activeElement.getBoundingClientRect().top - 60));
  await page.keyboard.press("Shift+Tab");
  const gap = await page.evaluate(
    () => document.activeElement.getBoundingClientRect().top - document.querySelector("header").offsetHeight,
  );
  expect(gap).toBeGreaterThanOrEqual(0);
  await page.locator(".grid").press("Escape");
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  await page.getByRole("heading", { name: "test.f0" }).waitFor();
  await page.keyboard.press("Escape");
  await focused(page).toBe("grid");
  expect(await page.locator(".cursor").count()).toBe(1);
});

test.each([
  ["zip", (bodies) => zipSync(Object.fromEntries(bodies.map((body, at) => [`${at}.log`, body])))],
  [
    "tar.gz",
    async (bodies) =>
      gzipSync(await packTar(bodies.map((body, at) => ({ header: { name: `${at}.log`, size: body.length }, body })))),
  ],
])("progress for a %s goes on while its members are read", async (ending, pack) => {
  const bodies = [0, 1, 2, 3].map((part) =>
    Buffer.from(capture(Array.from({ length: 2000 }, (_, at) => beacon(part * 2000 + at)))),
  );
  const page = await open(EMPTY_PAGE);
  await page.evaluate(() => {
    window.told = [];
    window.Worker = class extends Worker {
      constructor(url) {
        super(url);
        this.addEventListener("message", ({ data }) => data.kind === "progress" && window.told.push(data));
      }
    };
  });
  await page.locator("input[type=file]").setInputFiles(scratchFile(await pack(bodies), `case.${ending}`));
  await page.locator(".assessment").waitFor();
  const told = await page.evaluate(() => window.told);
  const shareAfter = (member) => told.findLast(({ name }) => name.endsWith(member)).share;
  expect(shareAfter("/1.log")).toSatisfy((share) => share > 0.4 && share < 0.7);
  expect(shareAfter("/3.log")).toBeGreaterThan(0.9);
});

test("the theme outlasts a reload", async () => {
  const page = await open(EMPTY_PAGE);
  await page.getByRole("button", { name: "light and dark" }).click();
  await page.reload();
  expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe("rgb(15, 19, 25)");
});

test("a button for more says how many it adds", async () => {
  const fleet = fleetOf(310);
  const ping = job(0, "test.ping", fleet);
  const page = await openCapture([ping.publish, fleet.map((id) => ping.ret(1, id))], `#job=${ping.jid}`);
  for (const [name, lanes] of [
    ["240 of 250 more minions", 300],
    ["10 more minions", 310],
  ]) {
    await page.getByRole("button", { name, exact: true }).click();
    await eventually(() => page.locator(".who").count()).toBe(lanes);
  }
});

test("an orchestration counts each minion once, and its legend has every mark of a probe", async () => {
  const page = await openCapture(textOf(samplePath("orchestration.log")).replaceAll("db1", "web1"), ORCHESTRATION);
  const lanes = await page.locator(".who").allInnerTexts();
  expect(new Set(lanes).size).toBeLessThan(lanes.length);
  expect(await page.locator(".legend").innerText()).toMatch(/●.*○.*◆.*✕/);
  await page.getByRole("searchbox").fill("minion:web1");
  expect(await page.getByRole("status").innerText()).toContain(`1 of ${new Set(lanes).size} minions`);
});

test("no view is wider than a screen of 320 pixels", async () => {
  const page = await open(EMPTY_PAGE, "", NARROW);
  const expectToFit = async (selector) => {
    await page.locator(selector).first().waitFor();
    expect(await page.evaluate(() => document.documentElement.scrollWidth), selector).toBe(320);
  };
  await expectToFit(".drop");
  await page
    .locator("input[type=file]")
    .setInputFiles([samplePath("orchestration.log"), fixturePath("forms/forms.log")]);
  await expectToFit(".grid");
  await page.goto(page.url().replace(/#.*|$/, ORCHESTRATION));
  await expectToFit(".waterfall");
  await page.locator(".who a").first().click();
  await expectToFit(".jobs");
});

test("pasted tickets are saved under different names", async () => {
  const page = await open(EMPTY_PAGE);
  await page.getByRole("textbox").fill(textOf(samplePath("restarted-mid-job.log")));
  await page.getByRole("button", { name: "Analyse" }).click();
  await page.clock.setFixedTime(new Date(2026, 0, 2, 3, 4, 5));
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save").click()]);
  expect(download.suggestedFilename()).toBe("saltscope-minion-restarted-2026-01-02-030405.html");
});

test("a probe's answer opens to what it said", async () => {
  const run = job(0, "state.apply", ["a"]);
  const events = [run.publish, run.probe(5, { a: true }), run.probe(15, { a: false }), beacon(900)];
  const page = await openCapture(events);
  expect(await evidenceOf(page, "was running the job")).toContain(`"return": {"jid": "${run.jid}", …}`);
  expect(await evidenceOf(page, "not running the job")).toContain('"fun": "saltutil.find_job", "return": {}');
});

test("another minion's sign-in opens to its line", async () => {
  const page = await open(pageOf(fixturePath("incidents/master-restarted.log")));
  expect(await evidenceOf(page, "signed in again")).toBe('salt/auth {"act": "accept", "id": "web1", …}');
});

test("evidence from the job cache opens to the job and the minion's answer", async () => {
  const { jid } = job(0, "cmd.run", []);
  const hash = createHash("sha256").update(jid).digest("hex");
  const folder = `jobs/${hash.slice(0, 2)}/${hash.slice(2)}`;
  const members = {
    [`${folder}/jid`]: Buffer.from(jid),
    [`${folder}/.load.p`]: encode({ fun: "cmd.run", tgt: "web1" }),
    [`${folder}/web1/return.p`]: encode({ return: "no login with password=hunter2x", retcode: 1, success: false }),
  };
  const shown = await evidenceOf(await open(pageOf(bundleOf(members))), "job cache");
  expect(shown).toMatch(/^cmd\.run on web1\nweb1: failed: no login with password=/);
  expect(shown).not.toContain("hunter2x");
});

test("a reaction and the job during which its event came link to each other", async () => {
  const [send, deploy] = [job(0, "event.send", ["web2"]), job(0.5, "state.apply", ["web2"], { tgt: "web2" })];
  const sent = event(0.2, "app/deploy", { id: "web2", cmd: "_minion_event" });
  const bus = scratchFile(capture(send.publish, sent, send.ret(0.3, "web2"), deploy.publish, deploy.ret(2, "web2")));
  const page = await open(pageOf(bus, samplePath("reactor/etc"), samplePath("reactor/srv")), `#job=${deploy.jid}`);
  await page.getByText("Set off by the event app/deploy of web2").getByRole("link").click();
  await page.getByText("The event app/deploy came during this job").getByRole("link").click();
  await eventually(() => page.locator("h1").innerText()).toContain("state.apply");
});
