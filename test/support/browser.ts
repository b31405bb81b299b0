import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { ROOT, saltscope, scratchFile } from "./command.js";

export const EMPTY_PAGE = join(ROOT, "dist/saltscope.html");

export const onPath = (...names) =>
  process.env.PATH.split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find((path) => existsSync(path));

/**
 * Starts Chromium for one test file, and gives a function that opens a file in it offline. The test fails if the page
 * makes a request or throws.
 */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({
      executablePath: process.env.CHROMIUM ?? onPath("chromium", "chromium-browser", "google-chrome"),
      args: ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"],
    });
  });
  afterAll(() => browser?.close());
  return async (path, hash = "", options = {}) => {
    const page = await browser.newPage({ offline: true, ...options });
    // In CI the browser shares two cores with the other suites.
    page.setDefaultTimeout(90_000);
    const faults = [];
    const address = path.startsWith("http:") ? path : pathToFileURL(path).href;
    page.on(
      "request",
      (request) => request.url() !== address && !/^(file|blob|data):/.test(request.url()) && faults.push(request.url()),
    );
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(address + hash);
    return page;
  };
}

export const pageOf = (...args) => scratchFile(saltscope(["--format", "html", ...args]).stdout, "report.html");

/** Polls a value of the page, which is drawn a moment after each event. */
export const eventually = (read) => expect.poll(read, { timeout: 90_000 });
