import { expect, test } from "vitest";
import { outcomeIn, reportOn } from "../../support/bus.js";
import { byName, kill, runsThen } from "../../support/silences.js";

test.each([
  {
    cause: "job-killed",
    when: "a kill reached it",
    events: runsThen(kill(`Signal 9 sent to job ${byName.jid} at pid 7`), false),
  },
  {
    cause: "job-killed",
    when: "all its jobs were ended",
    events: runsThen(kill(`Signal 15 sent to job ${byName.jid} at pid 7`, "saltutil.term_all_jobs"), false),
  },
  { cause: "return-lost", when: "the kill found no job", events: runsThen(kill(""), false) },
  {
    cause: "running",
    when: "the job survived the kill",
    events: runsThen(kill(`Signal 15 sent to job ${byName.jid} at pid 7`), true),
  },
])("$cause when $when", ({ cause, events, options }) => {
  expect(outcomeIn(reportOn(events, options), byName, "b")).toBe(cause);
});
