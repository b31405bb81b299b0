import { expect, test } from "vitest";
import { nearestName } from "../../src/salt/nearest.js";

test.each([
  { when: "two neighbours are swapped", name: "hostnmae", among: ["hosts", "hostname"], meant: "hostname" },
  { when: "a short name has a swap", name: "wbe1", among: ["web2", "web1"], meant: "web1" },
  { when: "both letters are swapped", name: "bd", among: ["db"], meant: "db" },
  { when: "a long name has two slips", name: "stat.aply", among: ["state.sls", "state.apply"], meant: "state.apply" },
  { when: "only the case differs", name: "WEB1", among: ["web1", "WEB2"], meant: "web1" },
  { when: "the name itself is there", name: "web1", among: ["WEB1", "web1"], meant: "web1" },
  { when: "two are equally near", name: "web3", among: ["web2", "web1"], meant: "web1" },
  { when: "a short name has two slips", name: "web1", among: ["db1"], meant: undefined },
  { when: "nothing of it is left", name: "a", among: ["b"], meant: undefined },
  { when: "all are far", name: "postgres", among: ["nginx", "postfix"], meant: undefined },
  { when: "there are none", name: "web1", among: [], meant: undefined },
])("$name gives $meant when $when", ({ name, among, meant }) => {
  expect(nearestName(name, among)).toBe(meant);
});
