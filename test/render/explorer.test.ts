import fc from "fast-check";
import stringWidth from "string-width";
import { describe, expect, test } from "vitest";
import { beacon, fleetOf, job } from "../support/bus.js";
import { explore } from "../support/explorer.js";
import { holds } from "../support/seeded.js";

const ping = job(0, "test.ping", ["web1", "web2", "db1"]);
const run = job(10, "cmd.run", ["web1", "web2"], { tgt: "web*" });
const version = job(20, "pkg.version", ["web2"], { tgt: "web2" });
const MORNING = [
  [ping.publish, ping.ret(0.2, "web1"), ping.ret(0.3, "web2")],
  [run.publish, run.fail(11, "web1", "disk on fire"), run.ret(12, "web2")],
  [version.publish, version.ret(21, "web2")],
];
const pings = (from, count) =>
  Array.from({ length: count }, (_, index) => job(from + index, "test.ping", ["a"])).map((each, index) => [
    each.publish,
    each.ret(from + index + 0.5, "a"),
  ]);
const jidAt = (at) => job(at, "test.ping", []).jid;

describe("the lists", () => {
  test("begin with the findings, and what to run for the selected one, at 80 by 24", () => {
    const screen = explore(MORNING);
    expect(screen.selected).toMatch(/error .*offline +db1 is not answering/);
    expect(screen.text).toMatch(/\[Findings 2\] +Jobs 3 +Minions 3.*check +systemctl.* fix /s);
  });

  test("change with Tab, and each keeps its own selection", () => {
    const screen = explore(MORNING).press("tab", "down");
    expect(screen.selected).toContain(run.jid);
    expect(screen.press("tab").selected).toMatch(/db1 +silent/);
    expect(screen.press("shift-tab").selected).toContain(run.jid);
    expect(screen.press("1").text).toContain("[Findings 2]");
  });

  test.each([
    [["j", "j", "k"], 2],
    [["up"], 1],
    [["pagedown"], 12],
    [["G", "down"], 40],
    [["end", "ctrl-u"], 34],
    [["G", "g"], 1],
  ])("move with %j to row %i", (keys, row) => {
    const screen = explore(pings(0, 40)).press("2", ...keys);
    expect(screen.selected).toContain(jidAt(40 - row));
    expect(screen.text).toContain(` ${row} of 40,`);
  });

  test("have a second order", () => {
    expect(explore(MORNING).press("2", "s").selected).toContain(run.jid);
  });

  test("put what has recovered last", () => {
    const again = job(30, "cmd.run", ["web1"], { tgt: "web*" });
    const screen = explore([MORNING, again.publish, again.ret(31, "web1")]);
    expect(screen.selected).toContain("offline");
    expect(screen.press("j").selected).toMatch(/recovered .*nonzero-exit/);
  });

  test("show a job that is under way, whichever is open", () => {
    const apply = job(0, "state.apply", ["web1", "web2"]);
    const screen = explore([apply.publish, apply.progress(0.5, "web2"), apply.ret(0.9, "web1")]);
    expect(screen.text).toMatch(/No findings.*1 job unfinished.*█+░+ 1\/2 state\.apply .*waiting for web2 \(1\/3\)/s);
  });
});

describe("as events arrive", () => {
  test("the selection stays on its row, and on its line once the list has been scrolled", () => {
    const screen = explore(pings(0, 40)).press("2", "pagedown", "j");
    const line = screen.lines.indexOf(screen.selected);
    expect(screen.hear(pings(40, 30)).lines[line]).toMatch(new RegExp(`^› ${jidAt(27)}`));
  });

  test("a list that nobody has touched keeps its newest rows in view", () => {
    const screen = explore(pings(0, 2)).press("2");
    expect(screen.hear(pings(2, 1)).selected).toContain(jidAt(1));
    expect(screen.hear(pings(3, 30)).selected).toContain(jidAt(32));
  });

  test("p holds the screen and counts what it misses, until it is pressed again", () => {
    const screen = explore(pings(0, 2)).press("2", "p").hear(pings(2, 3));
    expect(screen.lines[0]).toMatch(/\[Jobs 2\].*held, 6 new events/);
    expect(screen.press("p").lines[0]).toMatch(/\[Jobs 5\].*live/);
  });

  test("an open job is brought up to date", () => {
    const screen = explore([run.publish, run.ret(11, "web1")]).press("2", "enter");
    expect(screen.text).toContain("1 pending, 1 ok");
    expect(screen.hear(run.ret(12, "web2")).text).toContain("2 ok");
  });

  test("an open finding that is overturned stays, and says so", () => {
    const screen = explore([ping.publish, ping.ret(0.2, "web1"), ping.ret(0.3, "web2"), beacon(6)]).press("enter");
    expect(screen.hear(ping.ret(6.5, "db1")).text).toMatch(/no longer in the report.*db1 is not answering/s);
    expect(screen.press("escape").text).not.toContain("offline");
  });
});

describe("Enter opens", () => {
  test.each([
    ["a finding in full", [], /error\[offline\] db1.*line 1 .*check.*fix/s],
    ["a job's timeline", ["2", "j"], /cmd\.run on web\*.*\+1\.0s +return +web1.*\+2\.0s +return +web2/s],
    ["a minion's history", ["3", "G"], /minion web2.*test\.ping.*cmd\.run.*pkg\.version/s],
  ])("%s, and Escape goes back", (_, keys, pattern) => {
    const screen = explore(MORNING).press(...keys);
    const before = screen.text;
    expect(screen.press("enter").text).toMatch(pattern);
    expect(screen.press("escape").text).toBe(before);
  });

  test("a page that scrolls, shows more on request, and finds text", () => {
    const fleet = fleetOf(200);
    const wide = job(0, "cmd.run", fleet);
    const screen = explore([wide.publish, fleet.map((id, at) => wide.ret(1 + at / 100, id))]).press("2", "enter");
    expect(screen.filter("NODE0100").text).toContain("0 lines match");
    expect(screen.press("a", "n").text).toMatch(/return +node0100.*2 lines match/s);
    expect(screen.press("n").text).toMatch(/node0100 +█/);
    expect(screen.press("N").text).toMatch(/return +node0100/);
    expect(screen.press("G").text).toContain("Read 201 events");
  });
});

describe("the filter", () => {
  test.each([
    ["web1", [1, 2, 1]],
    ["web2", [0, 3, 1]],
    ["web2 failed", [0, 0, 0]],
    ["web* failed", [1, 1, 1]],
    ["offline", [1, 1, 1]],
  ])("%s leaves %j findings, jobs and minions", (text, sizes) => {
    const [tabs] = explore(MORNING).filter(text).lines;
    expect([...tabs.matchAll(/s (\d)/g)].map(([, size]) => Number(size))).toEqual(sizes);
  });

  test("takes every letter as text, and can be edited", () => {
    const screen = explore(MORNING).press("3", "/", ..."qpj? x", "ctrl-w", "backspace");
    expect([screen.hasEnded, screen.lines.at(-1)]).toEqual([false, expect.stringMatching(/^\/qpj\?_/)]);
    expect(screen.text).toContain("No minions match the filter.");
  });

  test("is cleared by Escape, which keeps the row that was found", () => {
    const screen = explore(MORNING).press("3").filter("web2").press("escape");
    expect([screen.lines[0], screen.selected]).toEqual([
      expect.stringContaining("[Minions 3]"),
      expect.stringContaining("web2"),
    ]);
  });
});

describe("r lists", () => {
  test("a job's minions as they stood in it", () => {
    const { text } = explore(MORNING).press("2", "G", "r");
    expect(text).toMatch(/\[Minions 3\].*db1 +silent.*web1 +succeeded/s);
  });

  test("a minion's jobs as they went for it, and leads on from there", () => {
    const screen = explore(MORNING).press("3", "G", "r", "j");
    expect(screen.selected).toMatch(/cmd\.run .* 1 ok\s*$/);
    expect(screen.press("enter").lines[0]).toContain(`Minions › Jobs › job ${run.jid}`);
    expect(screen.press("escape", "escape").selected).toContain("web2");
  });

  test("a finding's minions", () => {
    expect(explore(MORNING).press("j", "r").text).toMatch(/\[Minions 1\].*› web1/s);
  });
});

test("? shows every key on one screen of 80 by 24, and q ends", () => {
  const screen = explore([]).press("?");
  expect(screen.text).toMatch(/Tab.*Enter.*hold the screen.*fun:state\.apply/s);
  expect([screen.hasEnded, screen.press("q").hasEnded]).toEqual([false, true]);
});

test("whatever the keys, the size and the capture's text, a frame fits and moves no cursor", () => {
  const ids = ["\x1b[2Jweb\r1", `数据库${"界".repeat(50)}`, "e\u0301\u202e"];
  const odd = job(30, "cmd.\x07run", ids, { tgt: "\x1b]0;x\x07" });
  const open = job(40, "state.\x9bapply", ids);
  const events = [MORNING, odd.publish, odd.fail(31, ids[0], "\x1b[Hno"), odd.ret(31, ids[1]), open.publish];
  const keys = fc.constantFrom(..."jjkGg123/rrsaopn?界", "enter", "enter", "escape", "tab", "pagedown", "backspace");
  const size = fc.record({ width: fc.integer({ min: 10, max: 200 }), height: fc.integer({ min: 2, max: 60 }) });
  const fits = (pressed, { width, height }) => {
    const screen = explore(events, { width, height, hasColor: true });
    for (const key of pressed) {
      const lines = screen.press(key).lines.map((line) => line.replace(/\x1b\[\d+m/g, ""));
      expect(lines).toHaveLength(height);
      expect(lines.filter((line) => stringWidth(line) > width || /[\p{Cc}\u202e]/u.test(line))).toEqual([]);
    }
  };
  holds(fc.property(fc.array(keys, { minLength: 8, maxLength: 16 }), size, fits), 40);
});
