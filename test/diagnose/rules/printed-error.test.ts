import { expect, test } from "vitest";
import { reportOn } from "../../support/bus.js";

test.each([
  [
    "Salt request timed out. The master is not responding. Use `salt-run jobs.lookup_jid` later.",
    "master-not-responding",
  ],
  ["Authentication error occurred.", "not-permitted"],
  [
    "Unable to sign_in to master: Attempt to authenticate with the salt master failed with timeout error",
    "master-unreachable",
  ],
])("%s needs no job around it", (line, reason) => {
  expect(reportOn(["$ sudo salt '*' test.ping", line]).findings).toMatchObject([{ code: "printed-error", reason }]);
});

test.each([
  "we ran salt, and it said <<Result: False>> somewhere",
  "| web1 | Minion did not return. [No response] |",
  "ERROR: Minions returned with non-zero exit code",
  "salt said:\nERROR: the moon is in the wrong phase",
])("%j is never an all-clear, in any layout", (text) => {
  const { summary } = reportOn(["$ salt web1 test.ping", "web1:", "    True", "$ cat notes", text]);
  expect(summary.assessment).toBe("problems");
});

test("another program's error counts only where Salt is spoken of", () => {
  expect(reportOn(["make install", "E: Could not get lock /var/lib/dpkg/lock"]).findings).toEqual([]);
  expect(reportOn(["my salt state says", "E: Could not get lock /var/lib/dpkg/lock"]).findings).toMatchObject([
    { reason: "package-locked", confidence: "medium" },
  ]);
});

test("a wrapper's own traceback gives way to Salt's error", () => {
  const { findings } = reportOn([
    "Rendering SLS 'base:app' failed: Jinja variable 'port' is undefined",
    "",
    "Traceback (most recent call last):",
    '  File "/usr/local/bin/provision", line 9, in <module>',
    "    main()",
    "RuntimeError: provisioning stopped",
  ]);
  expect(findings.map(({ code }) => code)).toEqual(["render-error"]);
});

test("a service that is down is told for each daemon", () => {
  const { findings } = reportOn([
    "Job for salt-master.service failed. See 'systemctl status salt-master.service' for details.",
    "",
    " * ERROR: salt-minion was not found running",
    "",
    " * ERROR: salt-master was not found running",
  ]);
  expect(findings.map(({ reason }) => reason)).toEqual(
    expect.arrayContaining(["minion-service-down", "master-service-down"]),
  );
});
