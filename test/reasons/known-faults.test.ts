import { expect, test } from "vitest";
import { RULES } from "../../src/diagnose/catalog.js";
import { analyze } from "../../src/index.js";
import { KNOWN_FAULTS } from "../../src/salt/known-faults/catalog.js";
import { REASONS } from "../../src/salt/reasons/catalog.js";

const logged = ({ sample }) => `2026-03-01 10:00:00,000 [salt.state       :321 ][ERROR   ][70] ${sample}\n`;

const failed = ({ fun, sample }) => `local:
----------
          ID: step
    Function: ${fun}
      Result: False
     Comment: ${sample}
     Changes:
`;

function standingOf(fault, release) {
  const report = (program) => `# ${program} --versions-report\nSalt Version:\n          Salt: ${release}\n\n`;
  const versions = release ? `${report("salt")}${report("salt-call")}It gives this:\n\n` : "";
  const { findings } = analyze(versions + (fault.fun ? failed(fault) : logged(fault)));
  return findings.flatMap(({ suspects = [] }) => suspects).find(({ name }) => name === fault.name)?.standing;
}

const before = (release) => {
  const [series, minor] = release.split(".").map(Number);
  return minor > 0 ? `${series}.${minor - 1}` : `${series - 1}.1`;
};

test.each(KNOWN_FAULTS)("$name is suspected in the releases that have it, and in no other", (fault) => {
  const { since = [], fixedIn, isLoose } = fault;
  for (const release of [...since, ...fixedIn.slice(0, 1).map(before)])
    expect(standingOf(fault, release), release).toBe(isLoose ? "likely" : "shown");
  for (const release of [...fixedIn, ...since.slice(0, 1).map(before)])
    expect(isLoose ? ["ruled-out", undefined] : ["ruled-out"], release).toContain(standingOf(fault, release));
  expect(isLoose ? ["possible", undefined] : ["likely"]).toContain(standingOf(fault));
});

test("a known fault shares its name with nothing else that explain takes", () => {
  const taken = new Set([...REASONS.map(({ name }) => name), ...RULES.map(({ code }) => code)]);
  const names = KNOWN_FAULTS.map(({ name }) => name);
  expect(names.filter((name, at) => taken.has(name) || names.indexOf(name) !== at)).toEqual([]);
});
