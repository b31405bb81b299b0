import { expect, test } from "vitest";
import { codesOf, reportOn } from "../../support/bus.js";
import { fixturePath, textOf } from "../../support/fixtures.js";

const text = textOf(fixturePath("deploys/step-left-in-test-mode.log"));

test("the step is named, with its minions", () => {
  expect(reportOn([text]).findings).toMatchObject([
    { title: expect.stringContaining("webs"), minions: ["web1", "web2"] },
  ]);
});

test("a dry run of the whole orchestration is meant to be one", () => {
  expect(codesOf(reportOn([text.replaceAll('{"orchestration_jid"', '{"test": true, "orchestration_jid"')]))).toEqual(
    [],
  );
});
