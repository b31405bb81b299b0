import { join } from "node:path";
import { expect, test } from "vitest";
import { casesIn, outcomeOf } from "./support/case-pages.js";
import { ROOT } from "./support/command.js";

test.each(casesIn(join(ROOT, "test/cases")))("$name", (each) => {
  const { wanted, got } = outcomeOf(each);
  expect(wanted.expectations).not.toEqual([]);
  expect(got).toEqual(wanted);
});
