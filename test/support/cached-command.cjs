// Runs the built command from V8's code cache, which saves a third of each start. Node 20 has no such cache of its own.
const { existsSync, readFileSync, statSync, writeFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const { dirname, join } = require("node:path");
const { Script } = require("node:vm");

const filename = join(__dirname, "../../dist/saltscope.cjs");
// V8 would accept the cache of any other build of the same length.
const cache = join(process.env.CODE_CACHE, String(statSync(filename).mtimeMs));
const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
const source = readFileSync(filename, "utf8").replace(/^#!.*/, "");
const script = new Script(`(exports, require, module, __filename, __dirname) => {${source}\n}`, {
  filename,
  cachedData,
});

// At the end of a run, the cache also holds the functions that were compiled on first use.
if (process.env.FILLS_CODE_CACHE) process.on("exit", () => writeFileSync(cache, script.createCachedData()));
script.runInThisContext()(exports, createRequire(filename), module, filename, dirname(filename));
