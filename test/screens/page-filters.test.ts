import { expect, test } from "vitest";
import { eventually, pageOf, useBrowser } from "../support/browser.js";
import { beacon, capture, fleetOf, job } from "../support/bus.js";
import { reportOf, scratchFile } from "../support/command.js";
import { samplePath } from "../support/fixtures.js";

const open = useBrowser();

const [WEB, BUILD] = [fleetOf(250, "web-"), fleetOf(30, "build-")];
/** Sixty jobs on one group or both. web-0007 is down, and build minions take turns to fail. */
const JOBS = Array.from({ length: 60 }, (_, index) => {
  const [at, listed] = [index * 30, [WEB, BUILD, [...WEB, ...BUILD]][index % 3]];
  const run = job(at, index % 2 ? "cmd.run" : "test.ping", listed);
  const answer = (id) =>
    index % 2 && id === BUILD[index % 7] ? run.fail(at + 1, id, "uptime: no boot time") : run.ret(at + 1, id);
  const probe = listed.includes("web-0007") ? run.probe(at + 5, { "web-0007": null }) : [];
  return { jid: run.jid, events: [run.publish, listed.filter((id) => id !== "web-0007").map(answer), probe] };
});
const FLEET = capture(
  JOBS.map(({ events }) => events),
  beacon(2000),
);

const matchesIn = async (page) => (await page.getByRole("status").innerText()).replace(" Show all", "");

test("the page counts what the command line's filters do", async () => {
  const path = scratchFile(FLEET);
  const page = await open(pageOf(path));
  const whole = reportOf([path]);
  const seen = new Set();
  for (const [words, status, args] of [
    ["web-0005", "failed", "--minion web-0005 --status failed"],
    ["build-", "all", "--minion build-*"],
    ["nonzero-exit", "all", "--cause nonzero-exit"],
    ["offline", "all", "--cause offline"],
    ["", "failed", "--status failed"],
    ["", "silent", "--status silent"],
    ["cmd.run", "all", "--fun cmd.run"],
    ["web-00?[57] ping", "all", "--minion web-00?[57] --fun test.ping"],
    ["build-0001 failed", "all", "--minion build-0001 --status failed"],
  ]) {
    await page.getByRole("searchbox").fill(words);
    await page.getByRole("button", { name: status, exact: true }).click();
    const filtered = reportOf([...args.split(" "), path]);
    const counts = ["findings", "jobs", "minions"].map(
      (part) => `${filtered[part].length} of ${whole[part].length} ${part}`,
    );
    const expected = filtered.jobs.length === 0 ? "Nothing matches the search." : `Showing ${counts.join(", ")}.`;
    await eventually(() => matchesIn(page)).toBe(expected);
    seen.add(expected);
  }
  expect(seen.size).toBe(7);
});

test("in a job, a status goes by that job, and not by a minion's other jobs", async () => {
  const page = await open(pageOf(scratchFile(FLEET)), `#job=${JOBS[4].jid}&status=failed`);
  expect(await matchesIn(page)).toBe("Nothing matches the search.");
  expect(await page.locator(".who").count()).toBe(0);
  await page.getByRole("link", { name: "Show all" }).click();
  await eventually(() => page.locator(".who").count()).toBe(30);
});

test("filters narrow an orchestration's steps and lanes", async () => {
  const page = await open(pageOf(samplePath("orchestration.log")), "#job=20261225113414585687");
  const shown = () => page.locator(".orchestration-step strong, .who").allInnerTexts();
  await page.getByRole("button", { name: "silent" }).click();
  await eventually(shown).toEqual(["deploy", "web2"]);
  await page.getByRole("button", { name: "all", exact: true }).click();
  await page.getByRole("searchbox").fill("db*");
  await eventually(shown).toEqual(["drain", "db1"]);
});

test("Back, Escape and a reload keep the search and the status, and the first two the place", async () => {
  const page = await open(pageOf(scratchFile(FLEET)));
  await page.getByRole("button", { name: "problems" }).click();
  await page.getByRole("searchbox").fill("root");
  await page.getByRole("status").waitFor();
  await page.locator(".grid").evaluate((grid) => grid.scrollTo(220, 0));
  await page.locator(".finding > summary").first().click();
  const link = page.locator(".jobs a").last();
  await link.scrollIntoViewIfNeeded();
  const query = async () => [
    await page.getByRole("searchbox").inputValue(),
    await page.locator("[aria-pressed=true]").innerText(),
  ];
  const place = () =>
    page.evaluate(() => [
      scrollY,
      document.querySelector(".grid")?.scrollLeft,
      document.querySelector(".finding").open,
    ]);
  const left = await place();
  expect([left[0] > 500, left[1] > 0, left[2]]).toEqual([true, true, false]);
  for (const goBack of [() => page.goBack(), () => page.keyboard.press("Escape")]) {
    await link.click();
    await page.getByLabel("Waterfall").waitFor();
    expect(await query()).toEqual(["", "all"]);
    await goBack();
    await eventually(place).toEqual(left);
    expect(await query()).toEqual(["root", "problems"]);
  }
  await page.reload();
  expect(await query()).toEqual(["root", "problems"]);
});
