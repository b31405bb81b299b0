import { once } from "node:events";
import { copyFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { EMPTY_PAGE, eventually, pageOf, useBrowser } from "../support/browser.js";
import { reportOf, saltscope, scratch, scratchFile } from "../support/command.js";
import { fixturePath, samplePath, textOf } from "../support/fixtures.js";

const open = useBrowser();
const LOW_SCREEN = { viewport: { width: 1280, height: 600 } };
const [HEALTHY, RESTARTED, PRINTED] = ["healthy.log", "restarted-mid-job.log", "printed-output.txt"].map(samplePath);

const choose = (page, ...paths) => page.locator("input[type=file]").setInputFiles(paths);
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const headlineOf = ({ summary }) => summary.headline.replace(/^./, (first) => first.toUpperCase());
const expectHeadline = (page, ...paths) =>
  eventually(() => page.locator("h1").innerText()).toBe(headlineOf(reportOf(paths)));

/** A drop as the system makes it, since one made by a script cannot hold a folder. */
async function drop(page, ...files) {
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", {
      type,
      x: 20,
      y: 300,
      data: { items: [], files, dragOperationsMask: 1 },
    });
}

const paste = (page, text) =>
  page.evaluate((content) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", content);
    // As a word processor adds.
    clipboardData.items.add(new File(["picture"], "image.png", { type: "image/png" }));
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);

const isInView = (locator) =>
  locator.evaluate(
    (each) => each.getBoundingClientRect().top >= 0 && each.getBoundingClientRect().bottom <= innerHeight,
  );

test("the next customer's report keeps nothing of the last one's, not even by Back", async () => {
  const page = await open(EMPTY_PAGE);
  await choose(page, RESTARTED);
  await page.locator(".links a", { hasText: "web2" }).click();
  await page.locator(".jobs a").first().click();
  await page.getByRole("searchbox").fill("web2");
  await press(page, "Open another");
  await page.getByRole("heading", { name: "Why did" }).waitFor();
  expect([await page.title(), new URL(page.url()).hash]).toEqual(["saltscope", ""]);
  await choose(page, HEALTHY);
  await expectHeadline(page, HEALTHY);
  expect(await page.getByRole("searchbox").inputValue()).toBe("");
  await page.evaluate(() => history.back());
  await eventually(() => page.evaluate(() => location.hash)).toBe("#overview");
  await expectHeadline(page, HEALTHY);
});

test("pasted text and files add up to one ticket, which is listed by name and can be changed", async () => {
  const page = await open(EMPTY_PAGE);
  await page.getByRole("textbox").fill(textOf(PRINTED));
  await drop(page, RESTARTED);
  await expectHeadline(page, PRINTED, RESTARTED);
  expect(await page.locator(".ticket span").innerText()).toMatch(/pasted text.*restarted-mid-job\.log/);
  await press(page, "Add to this ticket");
  await press(page, "Remove pasted text");
  await choose(page, RESTARTED);
  await expectHeadline(page, RESTARTED);
  expect(await page.locator(".ticket span").innerText()).toBe("restarted-mid-job.log");
});

test("two files of one name are both read", async () => {
  const paths = [RESTARTED, PRINTED].map((path) => scratchFile(textOf(path), "minion"));
  const page = await open(EMPTY_PAGE);
  await drop(page, ...paths);
  await expectHeadline(page, ...paths);
  expect(await page.locator(".ticket span").innerText()).toMatch(/minion, minion \(\d\)/);
});

test("a state tree dropped with a run is read for the cause", async () => {
  const run = scratchFile(
    "web1:\n    Data failed to compile:\n----------\n    No matching sls found for 'apps' in env 'base'\n",
  );
  const tree = dirname(scratchFile("base:\n  '*':\n    - apps\n", "top.sls"));
  writeFileSync(join(tree, "app.sls"), "app:\n  test.nop\n");
  const page = await open(EMPTY_PAGE);
  await drop(page, run, tree);
  await eventually(() => page.locator("body").innerText()).toContain("because it is called app");
});

function folderOfTicket() {
  const folder = join(scratch(), "case-17");
  for (const [path, from] of [
    ["var/log/salt/events.log", RESTARTED],
    ["output.txt", PRINTED],
  ]) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    copyFileSync(from, join(folder, path));
  }
  mkdirSync(join(folder, "proc"));
  for (let index = 0; index < 150; index++) writeFileSync(join(folder, "proc", `${index}`), "ERROR: not Salt's\n");
  symlinkSync("nowhere", join(folder, "proc/link"));
  return folder;
}

/** The page as a browser without file handles has it, which must be served for Chromium to stand in for one. */
async function openWithoutHandles() {
  const server = createServer((_, response) => response.end(textOf(EMPTY_PAGE))).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const page = await open(`http://127.0.0.1:${server.address().port}/`, "", { offline: false });
  await page.evaluate(() => delete DataTransferItem.prototype.getAsFileSystemHandle);
  return page;
}

test.each([
  ["from disk", () => open(EMPTY_PAGE)],
  ["without file handles", openWithoutHandles],
])("a folder dropped on the page %s gives the command's report", async (_, openPage) => {
  const [page, folder] = [await openPage(), folderOfTicket()];
  await drop(page, folder);
  await expectHeadline(page, folder);
  expect(await page.locator(".place").allTextContents()).toContainEqual(expect.stringMatching(/^events\.log:\d+$/));
  await press(page, "Add to this ticket");
  expect(await page.getByRole("listitem").innerText()).toMatch(/^case-17\/ 15[23] files/);
});

test("so does a chosen folder", async () => {
  const [page, folder] = [await open(EMPTY_PAGE), dirname(scratchFile(textOf(RESTARTED)))];
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Choose a folder")]);
  await chooser.setFiles(folder);
  await expectHeadline(page, folder);
});

const NOTE = "Hello,\n\nwe think that last night's highstate failed on web1. The logs are attached.\n\nThanks, Ana\n";
const alertsOf = (page) => eventually(() => page.locator("[role=alert] p").allInnerTexts());

async function copied(page, button) {
  await page.evaluate(() => {
    navigator.clipboard.writeText = async (text) => {
      window.copied = text;
    };
  });
  await press(page, button);
  return page.evaluate(() => window.copied);
}

test("a drop or a paste on a report asks which ticket it is for, and each answer can be undone", async () => {
  const page = await open(EMPTY_PAGE);
  await choose(page, RESTARTED);
  await page.locator(".links a", { hasText: "web2" }).click();
  await drop(page, HEALTHY);
  expect(await page.getByRole("dialog").innerText()).toContain("healthy.log");
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  expect(await page.locator("h1").innerText()).toBe("web2");
  for (const [answer, ...paths] of [
    ["Add to this ticket", RESTARTED, PRINTED],
    ["Start a new ticket", PRINTED],
  ]) {
    await paste(page, textOf(PRINTED));
    await page.getByRole("dialog").getByRole("button", { name: answer }).click();
    await expectHeadline(page, ...paths);
    await press(page, "Undo");
    await expectHeadline(page, RESTARTED);
  }
  await paste(page, "lunch at noon?");
  await press(page, "Start a new ticket");
  await page.getByRole("alert").waitFor();
  await press(page, "Back to the last report");
  await expectHeadline(page, RESTARTED);
});

test("a rejected ticket joins no other, and each wrong file gets its own message", async () => {
  const page = await open(EMPTY_PAGE);
  await page.getByRole("textbox").fill("id,name\n1,acme\n");
  await drop(page, scratchFile("%PDF-1.7\n", "acme.pdf"), scratchFile("", "acme.log"));
  await alertsOf(page).toEqual([
    expect.stringMatching(/^acme\.pdf: .*PDF/),
    expect.stringMatching(/^pasted text: found no Salt events/),
    "acme.log: the input is empty",
  ]);
  await drop(page, scratchFile(Buffer.from([0x7f, 0x45, 0, 0, 1, 2, 0xff, 10, 0]), "core"));
  await alertsOf(page).toEqual([expect.stringMatching(/^core: this is binary data/)]);
  await drop(page, HEALTHY);
  await expectHeadline(page, HEALTHY);
  expect(await copied(page, "Copy a reply for the ticket")).not.toMatch(/acme|core|pasted/);
});

test.each([
  ["by itself", [], "Copy a request for more"],
  ["beside a log", [RESTARTED], "Copy a reply for the ticket"],
])("the reply asks again for an archive that was cut, %s", async (_, others, button) => {
  const page = await open(EMPTY_PAGE);
  await drop(
    page,
    scratchFile(readFileSync(fixturePath("attachments/rotated.tar.gz")).subarray(0, 60), "a.tgz"),
    ...others,
  );
  expect(await copied(page, button)).toMatch(/send them again.*\n\n- `a\.tgz`.*cut short/);
});

test("a covering note leaves good logs healthy", async () => {
  const page = await open(EMPTY_PAGE);
  await page.getByRole("textbox").fill(NOTE);
  await drop(page, HEALTHY);
  expect(await page.locator(".assessment").textContent()).toBe("healthy");
  expect(await page.getByRole("region", { name: "Not read" }).count()).toBe(0);
});

test("an error is in view on a low screen, and the same file can be chosen again", async () => {
  const [page, path] = [await open(EMPTY_PAGE, "", LOW_SCREEN), scratchFile("Dear support\n", "ticket.txt")];
  await choose(page, path);
  expect(await page.getByRole("alert").innerText()).toContain("ticket.txt: found no Salt events");
  expect(await isInView(page.getByRole("alert"))).toBe(true);
  expect(await isInView(page.getByRole("button", { name: "Analyse" }))).toBe(true);
  expect(await page.locator("input[type=file]").inputValue()).toBe("");
  copyFileSync(HEALTHY, path);
  await choose(page, path);
  await expectHeadline(page, HEALTHY);
});

test.each([false, true])(
  "progress is in view, and a cancelled file is read only if it is put back (%s)",
  async (isPutBack) => {
    const page = await open(EMPTY_PAGE, "", LOW_SCREEN);
    // The first worker is never given its files, so it is still at work however quick the machine is.
    await page.evaluate(() => {
      const Real = Worker;
      window.Worker = class extends Real {
        postMessage() {}
        terminate() {
          window.Worker = Real;
          super.terminate();
        }
      };
    });
    await choose(page, HEALTHY);
    expect(await isInView(page.getByRole("progressbar", { name: "Reading healthy.log" }))).toBe(true);
    await press(page, "Cancel");
    await page.getByRole("progressbar").waitFor({ state: "detached" });
    if (isPutBack) await press(page, "Put it back");
    await drop(page, RESTARTED);
    await expectHeadline(page, RESTARTED, ...(isPutBack ? [HEALTHY] : []));
    expect((await page.locator(".ticket span").innerText()).includes("healthy.log")).toBe(isPutBack);
  },
);

test("a saved report opens again, by itself and on the empty page", async () => {
  const page = await open(pageOf(PRINTED));
  await drop(page, RESTARTED);
  expect(await page.getByRole("dialog").getByRole("button").allInnerTexts()).toEqual(["Start a new ticket", "Cancel"]);
  await press(page, "Start a new ticket");
  await expectHeadline(page, RESTARTED);
  const shown = await page.locator("main > :not(.ticket)").allInnerTexts();
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Save")]);
  expect(download.suggestedFilename()).toMatch(/^saltscope-restarted-mid-job-[\d-]+\.html$/);
  const path = join(scratch(), download.suggestedFilename());
  await download.saveAs(path);
  expect(textOf(path)).not.toContain(reportOf([PRINTED]).summary.verdict);
  const [saved, empty] = [await open(path), await open(EMPTY_PAGE)];
  await choose(empty, path);
  for (const each of [saved, empty])
    await eventually(() => each.locator("main > :not(.ticket)").allInnerTexts()).toEqual(shown);
});

test("a JSON report of the first release opens whole", async () => {
  const path = fixturePath("released/report.json");
  const [page, { findings, jobs, minions }] = [await open(EMPTY_PAGE), JSON.parse(textOf(path))];
  await choose(page, path);
  await press(page, "7 more findings");
  await eventually(() => page.locator(".finding h3").allInnerTexts()).toEqual(findings.map(({ title }) => title));
  expect(await page.locator(".jobs tbody tr").count()).toBe(jobs.length);
  expect(await page.locator(".grid .name").count()).toBe(minions.length);
});

test.each([
  [(json) => json.slice(0, 500), "report.json: this saved report is damaged or cut short"],
  [(json) => json.replace(/"schemaVersion": ?1/, '"schemaVersion":2'), "schemaVersion is not 1"],
  [(json) => json.replace('"summary"', '"gone"'), "may be damaged"],
])("a report that cannot be opened says why (%#)", async (spoil, message) => {
  const page = await open(EMPTY_PAGE);
  await choose(page, scratchFile(spoil(saltscope(["-f", "json", RESTARTED]).stdout), "report.json"));
  expect(await page.getByRole("alert").innerText()).toContain(message);
});

test("Copy works without the clipboard API", async () => {
  const page = await open(pageOf(RESTARTED));
  await page.evaluate(() => delete Navigator.prototype.clipboard);
  const command = page.locator(".command").first();
  await command.getByRole("button").click();
  const text = await command.locator("code").innerText();
  await page.getByRole("searchbox").press("ControlOrMeta+v");
  await eventually(() => page.getByRole("searchbox").inputValue()).toBe(text);
});
