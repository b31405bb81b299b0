import { expect, test } from "vitest";
import { codesOf, reportOn } from "../../support/bus.js";

const ticket = (keyword, ran = "reload") => [
  "$ cat /srv/salt/web.sls",
  "reload:",
  "  cmd.run:",
  "    - name: nginx -s reload",
  `    - ${keyword}:`,
  "      - file: conf",
  "$ salt web1 state.apply web",
  "web1:",
  "----------",
  `          ID: ${ran}`,
  "    Function: cmd.run",
  "      Result: True",
  "     Comment: Command run",
];

test.each([
  ["onchange", "reload", ["ignored-keyword"]],
  ["requires", "reload", ["ignored-keyword"]],
  ["onchanges", "reload", []],
  ["audience", "reload", []],
  ["onchange", "another", []],
])("%s in a state, beside a run of %s, gives %j", (keyword, ran, codes) => {
  expect(codesOf(reportOn(ticket(keyword, ran)))).toEqual(codes);
});

test("it points at the keyword's line", () => {
  expect(reportOn(ticket("onchange")).findings[0].places).toMatchObject([{ file: "/srv/salt/web.sls", line: 4 }]);
});
