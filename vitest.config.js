import { defineConfig } from "vitest/config";

const MINUTE = 60_000;

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/salt/**", "test/screens/**"],
          setupFiles: ["test/support/rule-fired.ts"],
          testTimeout: MINUTE,
        },
      },
      { test: { name: "screens", include: ["test/screens/*.test.ts"], testTimeout: 2 * MINUTE, hookTimeout: MINUTE } },
      { test: { name: "salt", include: ["test/salt/*.test.ts"], testTimeout: 6 * MINUTE, hookTimeout: 20 * MINUTE } },
    ],
  },
});
