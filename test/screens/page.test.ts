import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packReport } from "../../src/render/page-data.js";
import { EMPTY_PAGE, pageOf, useBrowser } from "../support/browser.js";
import { beacon, capture, fleetOf, job } from "../support/bus.js";
import { BIN, scratchFile, until } from "../support/command.js";
import { fixturePath, samplePath, textOf } from "../support/fixtures.js";

const ATTACK = `<img src=x onerror="window.attacked=1"><script>window.attacked=1<\\script><!--`;
const MESSAGE = `</script><script>window.attacked=1</script> <a href="javascript:1">x</a> $&`;
const attack = job(0, "test.ping", [ATTACK, "a"]);
const HOSTILE = capture(attack.publish, attack.fail(1, "a", MESSAGE), beacon(60));

const open = useBrowser();

async function expectHarmless(page) {
  await page.getByText(`${ATTACK} is not answering`).waitFor();
  expect(await page.locator("main").innerText()).toContain(MESSAGE);
  await page.locator(".links a").filter({ hasText: "onerror" }).click();
  await page.getByRole("heading", { name: ATTACK, exact: true }).waitFor();
  expect(
    await page.evaluate(() => [window.attacked, document.querySelectorAll("main img, main script").length]),
  ).toEqual([undefined, 0]);
}

test("the verdict and findings come first, and a click on evidence shows the line", async () => {
  const page = await open(pageOf(samplePath("restarted-mid-job.log")));
  expect(await page.locator("h1, h2").allInnerTexts()).toEqual([
    expect.stringMatching(/^1 minion silent in 1 job, no failures/),
    "Findings 1",
    expect.stringContaining("Minions by jobs"),
    "Jobs 2",
  ]);
  const quote = page.getByText("salt/minion/web2/start {");
  expect(await quote.isVisible()).toBe(false);
  await page.getByText("started again").click();
  expect(await quote.isVisible()).toBe(true);
});

test("a link opens an orchestration, with the lanes of its steps' jobs nested in it", async () => {
  const page = await open(pageOf(samplePath("orchestration.log")), "#job=20261225113414585687");
  const deploy = page.locator(".orchestration-step").filter({ hasText: "Run failed" });
  expect(await deploy.locator(".result").allInnerTexts()).toEqual([
    "? silent offline",
    expect.stringMatching(/^✕ failed \d+ms state-failed/),
  ]);
  expect(
    await Promise.all(
      [".bar.open.silent", "[data-answer=unanswered]", ".tick"].map((mark) => deploy.locator(mark).count()),
    ),
  ).toEqual([1, 1, 4]);
});

test("search, filters and the grid work by keyboard", async () => {
  const page = await open(pageOf(fixturePath("forms/forms.log")));
  const names = () => page.locator(".grid .name").allInnerTexts();
  await page.getByRole("button", { name: "failed" }).press("Enter");
  await until(async () => (await names()).join() === "web1,web2");
  await page.getByRole("button", { name: "all", exact: true }).press("Enter");
  await page.keyboard.press("/");
  await page.keyboard.type("ghost");
  await until(async () => (await names()).join() === "ghost");
  expect(await page.locator(".grid .cell").allInnerTexts()).toEqual(["?", "?"]);
  for (const key of ["ArrowDown", "ArrowRight", "Enter"]) await page.locator(".grid").press(key);
  await page.getByRole("heading", { name: "test.echo" }).waitFor();
  await page.keyboard.press("Escape");
  await page.getByRole("heading", { name: "1 minion silent" }).waitFor();
});

test("it follows the system's light or dark, and can be switched", async () => {
  const page = await open(pageOf(samplePath("healthy.log")), "", { colorScheme: "dark" });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect(await background()).toBe("rgb(15, 19, 25)");
  await page.getByRole("button", { name: "light and dark" }).click();
  expect(await background()).toBe("rgb(246, 247, 249)");
});

test("with 5,000 minions and 1,000 jobs only what is in view is drawn", async () => {
  const fleet = fleetOf(5000);
  const jobs = Array.from({ length: 1000 }, (_, index) => {
    const listed = index === 0 ? fleet : [fleet[0], ...fleet.slice(index * 4, index * 4 + 50)];
    const ping = job(index * 10, "test.ping", listed);
    return [ping.publish, ...listed.slice(1).map((id) => ping.ret(index * 10 + 1.5, id))];
  });
  const page = await open(pageOf(scratchFile(capture(jobs))));
  await page.locator(".grid").evaluate((grid) => grid.scrollTo(1e6, 1e6));
  await page.locator(".grid .name", { hasText: "node4999" }).waitFor();
  expect(await page.locator("*").count()).toBeLessThan(4000);
  await page.locator(".jobs a").first().click();
  await page.getByRole("button", { name: "4,940 more minions" }).waitFor();
  expect(await page.locator(".result").nth(1).innerText()).toBe("✓ succeeded 1.5s");
});

test("HTML and script in ids and messages stay text in a report", async () => {
  await expectHarmless(await open(pageOf(scratchFile(HOSTILE))));
});

test("they stay text when pasted into the empty page", async () => {
  const page = await open(EMPTY_PAGE);
  await page.getByRole("textbox").fill(HOSTILE);
  await page.getByRole("button", { name: "Analyse" }).click();
  await expectHarmless(page);
});

test.each(["gz", "xz", "zst"])("the empty page reads a .%s file", async (ending) => {
  const page = await open(EMPTY_PAGE);
  await page.locator("input[type=file]").setInputFiles(fixturePath(`archives/healthy.${ending}`));
  await page.getByRole("heading", { name: "Nothing wrong" }).waitFor();
  expect(await page.locator("footer").innerText()).toContain("Read 40 events");
});

const ATTACHMENTS = fixturePath("attachments");
/** The page also keeps the time of each step of progress, to draw it. */
const parse = (json) =>
  JSON.parse(json, (key, value) =>
    key === "progress" && value ? { ...value, seconds: value.seconds.slice(-1) } : value,
  );
const SETS = [
  ["rotated.tar.gz", "rotated.zip", "bundle.tar.xz"],
  ["joined.log.gz", "healthy.log", "cut.log.gz", "bad-crc.log.gz"],
  ["sha256.log.xz", "joined.log.xz", "events.log.bz2", "pzstd.log.zst", "healthy.log"],
  ["salt_events.csv", "salt_events.psql.txt", "shipped.jsonl", "bare-cr.log"],
  ["nested.zip", "encrypted.zip", "cut.zip", "cut.tar.gz"],
];

test.each(SETS.flatMap((names) => [[names], [names.toReversed()]]))(
  "the page's report is the command's, for %j",
  async (names) => {
    const page = await open(EMPTY_PAGE);
    await page.evaluate(() => {
      window.Worker = class extends Worker {
        constructor(url) {
          super(url);
          this.addEventListener("message", ({ data }) => {
            if (data.kind !== "progress")
              window.answer = JSON.stringify({ kind: data.kind, data: { ...data.data, reactors: undefined } });
          });
        }
      };
    });
    await page.locator("input[type=file]").setInputFiles(names.map((name) => join(ATTACHMENTS, name)));
    const answer = await (await page.waitForFunction(() => window.answer)).jsonValue();
    const args = [BIN, "--format", "json", ...names.toSorted()];
    const { stdout } = spawnSync(process.execPath, args, { cwd: ATTACHMENTS, encoding: "utf8" });
    expect(parse(answer)).toEqual({ kind: "report", data: packReport(parse(stdout)) });
  },
);

test("the empty page shows progress for a dropped file, and says when it holds nothing", async () => {
  const page = await open(EMPTY_PAGE);
  await page.evaluate(() =>
    new MutationObserver(() => (window.sawProgress ||= document.querySelector("progress") !== null)).observe(
      document.body,
      { childList: true, subtree: true },
    ),
  );
  const drop = async (text) => {
    const dataTransfer = await page.evaluateHandle((content) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], "ticket.txt"));
      return transfer;
    }, text);
    await page.locator(".drop").dispatchEvent("drop", { dataTransfer });
  };
  await drop("Dear support\n");
  expect(await page.getByRole("alert").innerText()).toContain("ticket.txt: found no Salt events");
  await drop(textOf(samplePath("printed-output.txt")));
  await page.getByRole("heading", { name: "1 minion silent in 2 jobs" }).waitFor();
  expect(await page.evaluate(() => window.sawProgress)).toBe(true);
});
