import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const MINUTE = 60_000;
// Live and real-Salt tests go by the wall clock, and CI's lanes share two cores. The log shows each retry.
const retry = process.env.CI ? 1 : 0;

// The files of one worker share their modules, since loading the source takes longer than most files' tests.
const project = (name, settings) => ({ test: { name, isolate: false, retry, ...settings } });

export default defineConfig({
  test: {
    // Vitest would leave one core idle, and many tests only wait for a process.
    maxWorkers: availableParallelism() + 1,
    projects: [
      project("unit", {
        include: ["test/**/*.test.ts"],
        exclude: ["test/salt/**", "test/screens/**"],
        setupFiles: ["test/support/rule-fired.ts"],
        // A test whose checks all stand in a loop over nothing would pass.
        expect: { requireAssertions: true },
        // These limits only end a test that hangs. In CI, a test may get a sixth of a core.
        testTimeout: 4 * MINUTE,
        hookTimeout: MINUTE,
      }),
      project("screens", { include: ["test/screens/*.test.ts"], testTimeout: 4 * MINUTE, hookTimeout: 2 * MINUTE }),
      project("salt", {
        include: ["test/salt/*.test.ts"],
        globalSetup: "test/salt/install.ts",
        testTimeout: 6 * MINUTE,
        hookTimeout: 6 * MINUTE,
      }),
    ],
  },
});
