// Runs the built command, and saves all that V8 has compiled by its end. Takes the cache's path, then the command's arguments.
const { writeFileSync } = require("node:fs");

const [cache] = process.argv.splice(2, 1);
const { script } = require("../dist/saltscope.cjs");
process.on("exit", () => writeFileSync(cache, script.createCachedData()));
