import { expect, test } from "vitest";
import { codesOf, job, reportOn } from "../../support/bus.js";

const unanswered = (tgt, type) => job(0, "cmd.run", [], { tgt, type }).publish;

test.each([
  {
    codes: ["suspicious-target"],
    when: "a compound's list has a wildcard",
    events: [unanswered("L@web*,db1 and G@os:Debian", "compound")],
  },
  { codes: ["suspicious-target"], when: "a glob has commas", events: [unanswered("web1,web2", "glob")] },
  {
    codes: ["suspicious-target"],
    when: "a parenthesis touches a word",
    events: [unanswered("(web1 or web2)", "compound")],
  },
  {
    codes: ["suspicious-target"],
    when: "two terms have nothing between them",
    events: [unanswered("web1 web2", "compound")],
  },
  { codes: [], when: "a glob has a comma in brackets", events: [unanswered("web[1,2]", "glob")] },
  { codes: [], when: "a compound is sound", events: [unanswered("( G#@a#b or S@10.0.0.0/8 ) not E@db.*", "compound")] },
  {
    codes: ["suspicious-target"],
    when: "a pasted nodegroup has a wildcard in a list",
    events: ["nodegroups:", "  web: 'L@web*,db1'", "  db: 'db*'"],
  },
])("finds $codes.0 when $when", ({ codes, events }) => {
  expect(codesOf(reportOn(events))).toEqual(codes);
});
