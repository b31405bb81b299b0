// Node parses the whole command at each start. Large libraries that few runs need go in as text, which it only skims.
import { build } from "esbuild";

const RARELY_NEEDED = /^(?:@zip\.js\/|(?:tldts|prom-client|pino)$)/;

/** An esbuild plugin. It builds each such library with these options, and adds its metafile to the list. */
export const deferredLibraries = (options, metafiles) => ({
  name: "deferred",
  setup(bundler) {
    bundler.onResolve({ filter: RARELY_NEEDED }, ({ path }) => ({ path, namespace: "deferred" }));
    bundler.onLoad({ filter: /./, namespace: "deferred" }, async ({ path }) => {
      const { outputFiles, metafile } = await build({ ...options, entryPoints: [path] });
      metafiles.push(metafile);
      const source = JSON.stringify(outputFiles[0].text);
      const compiled = `require("node:vm").compileFunction(${source}, ["module", "exports", "require", "__dirname"])`;
      return { contents: `${compiled}(module, exports, require, __dirname);` };
    });
  },
});
