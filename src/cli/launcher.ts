import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

/*
 * This is the top of dist/saltscope.cjs. The program follows as comments, which Node only skims, and is compiled here
 * with the code cache that the build left beside it. Node 20 has no such cache of its own. V8 turns down one that
 * another release of Node made, and the program then starts a little more slowly, as it does with none.
 */
const own = readFileSync(__filename, "latin1");
const source = own.slice(own.indexOf("\n//|")).replaceAll("\n//|", "\n");
const cache = join(__dirname, CODE_CACHE);
/** The build asks it for the cache. */
export const script = new Script(source, {
  filename: __filename,
  cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
});

script.runInThisContext()(require, __dirname);
