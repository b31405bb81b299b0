import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, expect, inject, test } from "vitest";
import { argumentsOf, functionsOf, optionsOf, REQUISITES, STATE_KEYWORDS } from "../../src/salt/names/names.js";
import { RELEASES } from "../../src/salt/names/tables.js";

// The tables come from reading the source, so they are held to what Salt's own loader makes of it.
const ASK_THE_LOADER = `
import inspect, json, sys
import salt.config, salt.loader, salt.state, salt.version
opts = salt.config.minion_config(None)
opts.update(file_client="local", cachedir=sys.argv[1], extension_modules=sys.argv[1], pki_dir=sys.argv[1])
opts["grains"] = {"os": "Debian", "os_family": "Debian", "kernel": "Linux", "osrelease": "12", "osmajorrelease": 12}
utils = salt.loader.utils(opts)
execution = salt.loader.minion_mods(opts, utils=utils)
loaders = {"execution": execution, "state": salt.loader.states(opts, execution, utils, {}), "runner": salt.loader.runner(opts)}
def parameters(function):
    named = inspect.signature(function.func).parameters.values()
    return [each.name for each in named if each.kind == each.POSITIONAL_OR_KEYWORD and each.name[0] != "_"]
json.dump({
    "release": salt.version.__version__,
    "options": list(salt.config.VALID_OPTS),
    "keywords": list(salt.state.STATE_INTERNAL_KEYWORDS),
    **{kind: {name: parameters(loader[name]) for name in list(loader)} for kind, loader in loaders.items()},
}, sys.stdout)
`;

const salt = {};
beforeAll(() => {
  const folder = mkdtempSync(join(tmpdir(), "saltscope-names-"));
  const options = { encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] };
  const python = join(inject("saltBin"), "python");
  Object.assign(salt, JSON.parse(execFileSync(python, ["-c", ASK_THE_LOADER, folder], options)));
  rmSync(folder, { recursive: true });
});

test.each(["state", "execution", "runner"])(
  "the tables have each %s function that Salt loads, with its arguments",
  (kind) => {
    const loaded = Object.entries(salt[kind]);
    const missing = loaded.flatMap(([fun, parameters]) => {
      const [module, name] = fun.split(".");
      if (!functionsOf(kind, module, salt.release).includes(name)) return [fun];
      const known = argumentsOf(kind, fun, salt.release)?.names ?? parameters;
      return parameters.filter((each) => !known.includes(each)).map((each) => `${fun} ${each}`);
    });
    expect(loaded.length).toBeGreaterThan(100);
    expect(missing).toEqual([]);
  },
);

test("the tables give the common states no function that Salt lacks", () => {
  // A function that came or went within a series is only possible in between, as `grains.make_hashable` is in 3007.
  const ends = RELEASES.filter((each) => each.split(".")[0] === salt.release.split(".")[0]);
  const listed = ["file", "cmd", "test", "module", "grains"].flatMap((module) =>
    functionsOf("state", module, salt.release)
      .filter((name) => ends.every((end) => functionsOf("state", module, end).includes(name)))
      .map((name) => `${module}.${name}`),
  );
  expect(listed).toContain("file.managed");
  expect(listed.filter((fun) => !salt.state[fun])).toEqual([]);
});

test("the tables have each option, and each keyword that any state takes", () => {
  const known = new Set([...optionsOf(salt.release), ...REQUISITES, ...STATE_KEYWORDS, "fun", "state", "prerequired"]);
  expect([...salt.options, ...salt.keywords].filter((name) => !known.has(name) && !name.startsWith("_"))).toEqual([]);
});
