import { pathToFileURL } from "node:url";
import { launch } from "puppeteer-core";
import { expect, onTestFinished, test } from "vitest";
import { EMPTY_PAGE, eventually, onPath } from "../support/browser.js";
import { reportOf } from "../support/command.js";
import { fixturePath, samplePath, textOf } from "../support/fixtures.js";

// Playwright drives only its own build of Firefox, and Puppeteer any, over WebDriver BiDi.
test("in Firefox, a ticket is analysed, searched and followed to a job and back, and then the next", async () => {
  const executablePath = process.env.FIREFOX ?? onPath("firefox-esr", "firefox");
  const browser = await launch({ browser: "firefox", executablePath, timeout: 90_000 });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  const textsOf = (selector) => eventually(() => page.$$eval(selector, (all) => all.map((each) => each.textContent)));
  const choose = async (path) => (await page.waitForSelector("input[type=file]")).uploadFile(path);
  const [printed, events] = [samplePath("printed-output.txt"), samplePath("orchestration.log")];

  await page.goto(pathToFileURL(EMPTY_PAGE).href);
  await page.locator("textarea").fill(textOf(printed));
  await choose(events);
  await textsOf("h1").toEqual([reportOf([printed, events]).summary.headline]);
  await page.type("[type=search]", "web2 cascade");
  await page.click("button::-p-text(silent)");
  await textsOf(".grid .name").toEqual(["web2"]);
  await page.click(".jobs tr:last-child a");
  await textsOf(".lane:has(.bar.open.silent) .who").toEqual(["web2"]);
  await page.evaluate(() => history.back());
  await eventually(() => page.$eval("[type=search]", ({ value }) => value)).toBe("web2 cascade");
  await page.click("button::-p-text(Open another)");
  await choose(fixturePath("archives/healthy.xz"));
  await textsOf("h1").toEqual(["Nothing wrong"]);
  expect(faults).toEqual([]);
});
