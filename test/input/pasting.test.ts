import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { analyze } from "../../src/index.js";
import { cases, fixturePath, textOf } from "../support/fixtures.js";
import { amidProse, PASTING } from "../support/pasting.js";
import { DAMAGE } from "../support/writers.js";

/** The code, reason and minions of each alarm, and every minion that is listed. */
function verdictOf(text) {
  const { findings, jobs } = analyze(text);
  const alarms = findings.filter(({ severity }) => severity !== "info");
  return {
    alarms: [...new Set(alarms.map(({ code, reason, minions }) => `${code} ${reason} ${minions}`))].sort(),
    minions: [...new Set(jobs.flatMap(({ minions }) => minions.map(({ id }) => id)))].sort(),
  };
}

const typed = ["terminal", "incidents"].flatMap((folder) =>
  readdirSync(fixturePath(folder))
    .filter((name) => name.endsWith(".txt"))
    .flatMap((name) => textOf(fixturePath(`${folder}/${name}`)).split(/^(?=root@\S+# )/m)),
);
/** One real command, with its output, for each different verdict. */
const runs = new Map(typed.map((text) => [verdictOf(text).alarms.join(), text]));
runs.delete("");

test.each(Object.entries(PASTING))("a real run amid prose keeps its verdict with %s", (_, damage) => {
  expect(runs.size).toBeGreaterThan(15);
  for (const text of runs.values()) {
    const damaged = amidProse(damage(text.trimEnd().split("\n")).join("\n"));
    expect(verdictOf(damaged), damaged).toEqual(verdictOf(text));
  }
});

describe.each(cases("pastes", "threads", "documents").filter(({ path }) => path.endsWith(".txt")))(
  "$name",
  ({ text }) => {
    const saved = ["CRLF", "colour codes", "no-break spaces", "curly quotes", "mail quoting", "a container prefix"];
    test("keeps its verdict amid prose, however it was saved", () => {
      for (const name of saved) expect(verdictOf(amidProse(DAMAGE[name](text))), name).toEqual(verdictOf(text));
    });
  },
);

test.each([
  [
    "the hint under a silence is folded",
    "web2:\n    Minion did not return. [No response]\n    The minions may not have all finished running and any\n" +
      "remaining minions will return upon completion. To look up\nthe return data for this job later, run the following\n" +
      "command:\n    \n    salt-run jobs.lookup_jid 20250506100000000000\n",
  ],
  [
    "a pillar's errors have lost their indentation",
    "$ sudo salt web2 pillar.items\nweb2:\n----------\n_errors:\n" +
      "- Specified SLS 'aliases' in environment 'base' is not available on the salt master\n",
  ],
])("no word becomes a minion when %s", (_, text) => {
  expect(verdictOf(text).minions).toEqual(["web2"]);
});
