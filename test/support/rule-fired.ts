import { basename } from "node:path";
import { afterAll, expect } from "vitest";
import { firedCodes } from "./bus.js";

// A rule's test file must make that rule fire.
afterAll(() => {
  const path = expect.getState().testPath ?? "";
  if (path.includes("/diagnose/rules/")) expect([...firedCodes]).toContain(basename(path, ".test.ts"));
});
