import { expect, test } from "vitest";
import { reportOn } from "../../support/bus.js";

const run = (call, ...lines) => [`root@m:~# salt web1 ${call}`, "web1:", ...lines.map((line) => `    ${line}`)];
const items = run("pillar.items", "----------", "db:", "    ----------", "    password:", "        hunter2-x9");

test.each([
  { when: "pillar.get lacks what pillar.items has", paste: [items, run("pillar.get db:password")], says: "is old" },
  { when: "a nested key is asked for at the top", paste: [items, run("pillar.get password")], says: "below another" },
  { when: "the pillar is empty", paste: [run("pillar.items", "----------")], says: "pillar.items gave nothing" },
  { when: "a grain is absent", paste: [run("grains.item role", "----------", "role:")], says: "nothing for role" },
  {
    when: "the empty answer is JSON",
    paste: [["root@m:~# salt web1 pillar.items --out=json", '{"web1": {}}']],
    says: "pillar.items gave nothing",
  },
  { when: "the mine is empty", paste: [run("mine.get '*' addrs", "----------")], says: "nothing for addrs" },
  {
    when: "a pipe hides an error",
    paste: [run("cmd.run 'ls /x | wc -l'", "ls: cannot access '/x': No such file or directory", "0")],
    says: "no exit status",
  },
])("warns when $when", ({ paste, says }) => {
  const { findings } = reportOn(paste.flat());
  expect(findings).toMatchObject([{ code: "suspicious-answer", title: expect.stringContaining(says) }]);
  expect(JSON.stringify(findings)).not.toContain("hunter2");
});

test.each([
  { when: "the two agree", paste: [items, run("pillar.get db:password", "hunter2-x9")] },
  { when: "a later try has the value", paste: [run("grains.get role"), run("grains.get role", "web")] },
  { when: "only some minions have the value", paste: [run("grains.get role"), "web2:", "    db"] },
  { when: "nothing was left to sync", paste: [run("saltutil.sync_modules")] },
])("says nothing when $when", ({ paste }) => {
  expect(reportOn(paste.flat()).findings).toEqual([]);
});

test("a command whose exit status is shown gets only the finding of its failure", () => {
  const answer = ["----------", "pid:", "    7", "retcode:", "    127", "stderr:", "    /bin/sh: x: command not found"];
  expect(reportOn(run("cmd.run_all x", ...answer)).findings.map(({ code }) => code)).toEqual(["nonzero-exit"]);
});
