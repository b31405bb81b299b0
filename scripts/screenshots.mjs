// Takes the manual's pictures of the page again, from the build in dist/. CHROMIUM names the browser.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";

const PICTURES = [
  {
    path: "docs/page.png",
    ticket: "test/fixtures/incidents/publish-port-blocked.terminal.txt",
    colorScheme: "light",
    until: ".card:has(.block)",
  },
  {
    path: "docs/waterfall.png",
    capture: "samples/orchestration.log",
    colorScheme: "dark",
    job: "runner.state.orchestrate",
    until: ".waterfall",
  },
];
const [WIDTH, MARGIN] = [1200, 20];

const reportOf = (capture) =>
  spawnSync(process.execPath, ["dist/saltscope.cjs", "--format", "html", capture], {
    encoding: "utf8",
    maxBuffer: 1 << 26,
    stdio: ["ignore", "pipe", "inherit"],
  }).stdout;

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
for (const { path, capture, ticket, colorScheme, job, until } of PICTURES) {
  const body = ticket ? readFileSync("dist/saltscope.html", "utf8") : reportOf(capture);
  const page = await browser.newPage({ viewport: { width: WIDTH, height: 2000 }, colorScheme });
  await page.route("http://localhost/**", (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto("http://localhost/");
  if (ticket) {
    await page.locator("textarea").fill(readFileSync(ticket, "utf8"));
    await page.getByRole("button", { name: "Analyse" }).click();
  }
  if (job) await page.locator(".jobs a", { hasText: job }).click();
  for (const finding of (await page.locator(".finding[open] > summary").all()).slice(1).reverse())
    await finding.click();
  const { y, height } = await page.locator(until).boundingBox();
  await page.screenshot({ path, clip: { x: 0, y: 0, width: WIDTH, height: y + height + MARGIN } });
}
await browser.close();
