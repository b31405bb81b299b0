import { join } from "node:path";
import { expect, test } from "vitest";
import { EMPTY_PAGE, eventually, pageOf, useBrowser } from "../support/browser.js";
import { reportOf, scratch } from "../support/command.js";
import { fixturePath, samplePath, textOf } from "../support/fixtures.js";

const open = useBrowser();

const TICKET = `Since Monday the deploy fails.

root@master:~# cat /srv/pillar/shop.sls
shop:
  region: lower-saxony
root@master:~# salt web1 pillar.items
web1:
    ----------
    motto:
        upper-bavaria
root@master:~# mysql -u shop -pquietriver
root@master:~# cat /srv/salt/shop.sls
shop-user:
  user.present:
    - password: |
        windy meadow
    - require:
      - pkg: shop-pkgs
shop-pkg:
  pkg.installed: []
root@master:~# salt web1 state.apply shop pillar='{"town": "east-frisia"}'
web1:
----------
          ID: shop-user
    Function: user.present
      Result: False
     Comment: The following requisites were not found:
                                 require:
                                     pkg: shop-pkgs
     Changes:
              ----------
              diff:
                  +home = north-hesse

Summary for web1
------------
Succeeded: 0
Failed:    1
------------
`;
const SECRETS = /lower-saxony|upper-bavaria|quietriver|windy meadow|east-frisia|north-hesse/;

async function analysed(text, options) {
  const page = await open(EMPTY_PAGE, "", options);
  await page.locator("textarea").fill(text);
  await page.getByRole("button", { name: "Analyse" }).click();
  await page.locator(".finding").first().waitFor();
  return page;
}

async function withFolder(folder) {
  const page = await open(EMPTY_PAGE);
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByRole("button", { name: "Choose a folder" }).click(),
  ]);
  await chooser.setFiles(folder);
  return page;
}

test("a place is marked in its file, and a saved page keeps only that line", async () => {
  const folder = samplePath("misspelt-key");
  const [{ line, text }] = reportOf([folder]).findings[0].places;
  const page = await withFolder(folder);
  const place = page.locator(".file-place").first();
  expect(await place.locator("code").innerText()).toMatch(new RegExp(`^misspelt-key/srv/.*:${line}$`));
  expect((await place.locator("mark").innerText()).trim()).toBe(text);
  expect(await place.locator(".line").count()).toBeGreaterThan(3);

  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save").click()]);
  const path = join(scratch(), "saved.html");
  await download.saveAs(path);
  const saved = await open(path);
  expect(await saved.locator(".file-place").first().locator(".line div").allInnerTexts()).toEqual([text]);
  expect(textOf(path)).not.toContain('"blocks":');
});

test("a pasted ticket is shown masked, by block, and evidence leads to its line", async () => {
  const page = await analysed(TICKET, { viewport: { width: 320, height: 500 } });
  expect((await page.locator(".kind .badge").allInnerTexts()).join(" ")).toBe(
    "prose command sls command output command command sls command output",
  );
  const shown = await page.locator("main").innerText();
  expect(shown).not.toMatch(SECRETS);
  expect(shown).toContain("root@master:~# salt web1 state.apply shop pillar=…");
  expect(await page.locator(".is-sls .marked").first().innerText()).toMatch(/^18\s+- pkg: shop-pkgs\s+edit here/);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);

  const link = page.locator(".evidence a").first();
  const label = await link.innerText();
  await link.click();
  const target = page.locator(".line[aria-current]");
  expect(`line ${await target.locator("> span").innerText()}`).toBe(label);
  await eventually(async () => (await target.boundingBox()).y).toBeLessThan(500);
  await page.keyboard.press("Escape");
  await page.locator(".finding").waitFor();
});

test("every suspect is listed with its standing and evidence, and an open one with its check and fix", async () => {
  const path = fixturePath("incidents/master-down.terminal.txt");
  const [{ suspects, evidence }] = reportOf([path]).findings;
  expect(new Set(suspects.map(({ standing }) => standing))).toEqual(new Set(["possible", "ruled-out"]));
  const items = await (await open(pageOf(path))).locator(".suspect").allInnerTexts();
  expect(items).toHaveLength(suspects.length);
  for (const [at, { standing, title, check = "", fix = [], evidence: cited }] of suspects.entries())
    for (const words of [
      standing.replace("-", " "),
      title,
      check,
      ...fix.map(({ note }) => note),
      ...cited.map((each) => evidence[each].note),
    ])
      expect(items[at]).toContain(words);
});

test("a cause and its effect name each other, and the effect is indented only right under it", async () => {
  const path = samplePath("maintenance.log");
  const { findings } = reportOf([path]);
  const effect = findings.find(({ causedBy }) => causedBy);
  const cause = findings.find(({ id }) => id === effect.causedBy);
  const page = await open(pageOf(path));
  expect(await page.locator(".finding h3").allInnerTexts()).toEqual(findings.slice(0, 10).map(({ title }) => title));
  expect(await page.locator(".cause").first().innerText()).toContain(`Follows from: ${cause.title}`);
  expect(await page.locator(".finding").nth(findings.indexOf(cause)).textContent()).toContain(effect.title);
  // That cause is over, so it stands further down.
  expect(await page.locator(".effect").count()).toBe(0);
  const adjacent = await open(pageOf(fixturePath("threads/orchestration-bare-false.txt")));
  expect(await adjacent.locator(".finding + .effect").count()).toBe(1);
});

test("a master's reactors are listed with their events, beside the tags that none matches", async () => {
  const page = await withFolder(samplePath("reactor"));
  const row = page.getByRole("region", { name: "Reactors" }).locator("tbody tr").first();
  expect(await row.innerText()).toMatch(/^app\/deploy\s+\/srv\/reactor\/deploy\.sls\s+0\s+0\s+0\s+0/);
  await page.getByText("Nothing reacts to app/deploy/prod (2 events).").waitFor();
});
