import { basename } from "node:path";
import { afterAll, expect } from "vitest";
import { firedCodes } from "./bus.js";

// This runs before each test file, and the set outlives the file.
firedCodes.clear();

// A rule's test file must make that rule fire.
afterAll(() => {
  const path = expect.getState().testPath ?? "";
  if (path.includes("/diagnose/rules/")) expect([...firedCodes]).toContain(basename(path, ".test.ts"));
});
