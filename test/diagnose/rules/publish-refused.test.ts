import { expect, test } from "vitest";
import { event, reportOn } from "../../support/bus.js";

const refused = (at, name) =>
  event(at, "salt/job/error", {
    fun: "cmd.run",
    arg: ["id"],
    key: "rootkey123",
    kwargs: { password: "hunter2" },
    user: "ops",
    error: { name },
  });

test.each([
  ["AuthorizationError", "ops may not run cmd.run"],
  ["EauthAuthenticationError", "refused the login of ops"],
])("%s is the caller's fault, and its credentials stay out", (name, title) => {
  const report = reportOn([refused(0, name), refused(9, name)]);
  expect(report.findings).toMatchObject([
    { code: "publish-refused", reason: "not-permitted", count: 2, title: expect.stringContaining(title) },
  ]);
  expect(JSON.stringify(report)).not.toMatch(/hunter2|rootkey/);
});
