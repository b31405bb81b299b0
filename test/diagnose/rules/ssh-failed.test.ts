import { expect, test } from "vitest";
import { reportOn } from "../../support/bus.js";

const printed = (stderr) =>
  reportOn([
    "$ salt-ssh --roster-file ./roster 'nas*' test.ping",
    "nas1:",
    "    True",
    "nas2:",
    ...[
      "----------",
      "_error:",
      "    Failed to return clean data",
      "retcode:",
      "    255",
      "stderr:",
      `    ${stderr}`,
    ].map((line) => `    ${line}`),
  ]);

test.each([
  ["ssh: connect to host 192.0.2.9 port 22: Connection timed out", "ssh-unreachable"],
  ["root@nas2: Permission denied (publickey).", "ssh-refused"],
  ["something else entirely", "ssh-no-data"],
])("%s fails the host, which is never advised the salt command", (stderr, reason) => {
  const { findings, jobs } = printed(stderr);
  expect(jobs[0].counts).toMatchObject({ succeeded: 1, failed: 1 });
  expect(findings).toMatchObject([{ code: "ssh-failed", minions: ["nas2"] }]);
  if (reason !== "ssh-no-data") expect(findings[0].reason).toBe(reason);
  expect([...findings[0].check, ...findings[0].fix].filter(({ argv }) => argv?.[0] === "salt")).toEqual([]);
});
