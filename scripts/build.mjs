// Builds dist/: the command as one file with its code cache, the empty page, their licence notices, and the library with its types.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { brotliCompressSync, constants } from "node:zlib";
import { build } from "esbuild";
import "./build-scanner.mjs";
import { deferredLibraries } from "./deferred.mjs";
import { noticesOf } from "./notices.mjs";

const { version } = JSON.parse(readFileSync("package.json", "utf8"));

const metafiles = [];

/** Bundling for a browser fails if the core touches one of Node's modules. */
async function bundleForBrowser(entry, define = {}) {
  const { outputFiles, metafile } = await build({
    metafile: true,
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    platform: "browser",
    target: "es2022",
    define,
  });
  metafiles.push(metafile);
  return outputFiles[0].text;
}

async function buildPage() {
  const worker = await bundleForBrowser("src/web/worker.ts");
  const script = (await bundleForBrowser("src/web/main.tsx", { WORKER_SOURCE: JSON.stringify(worker) })).replaceAll(
    "<!--",
    "\\x3c!--",
  );
  const style = await bundleForBrowser("src/web/page.css");
  const parts = { SCRIPT: script, STYLE: style, SCRIPT_HASH: createHash("sha256").update(script).digest("base64") };
  return readFileSync("src/web/page.html", "utf8").replace(
    /\/\* (SCRIPT|STYLE) \*\/|(SCRIPT_HASH)/g,
    (_, block, hash) => parts[block ?? hash],
  );
}

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
const page = await buildPage();
writeFileSync("dist/saltscope.html", page);

// Node scans the whole command at each start, so the page inside it is kept small.
const packedPage = brotliCompressSync(page, { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } });
const pagePlugin = {
  name: "page",
  setup(bundler) {
    bundler.onResolve({ filter: /^saltscope:page$/ }, ({ path }) => ({ path, namespace: "page" }));
    bundler.onLoad({ filter: /./, namespace: "page" }, () => ({ contents: packedPage, loader: "base64" }));
  },
};

// CommonJS, because pino crashes when it is bundled as a module.
const forNode = {
  write: false,
  metafile: true,
  bundle: true,
  platform: "node",
  target: "node20",
  format: "cjs",
  // This spares each import() of a Node module the loader of ES modules, which code from a cache cannot reach.
  supported: { "dynamic-import": false },
  minifyWhitespace: true,
  minifySyntax: true,
};
const scanWorker = await build({ ...forNode, entryPoints: ["src/cli/sources/scan-worker.ts"] });
const command = await build({
  ...forNode,
  entryPoints: ["src/cli/main.ts"],
  banner: { js: "(function (require, __dirname) {" },
  footer: { js: "})" },
  define: {
    SALTSCOPE_VERSION: JSON.stringify(version),
    SCAN_WORKER_SOURCE: JSON.stringify(scanWorker.outputFiles[0].text),
  },
  plugins: [pagePlugin, deferredLibraries({ ...forNode, minify: true }, metafiles)],
});
// esbuild leaves regular expressions unescaped, and one wide character makes Node read the whole file more slowly.
const escaped = (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
const program = command.outputFiles[0].text.replace(/[\u0080-\uffff]/g, escaped).trim();
const cache = `saltscope-${createHash("sha256").update(program).digest("hex").slice(0, 12)}.cache`;
const launcher = await build({
  ...forNode,
  minifyWhitespace: false,
  minifySyntax: false,
  entryPoints: ["src/cli/launcher.ts"],
  banner: { js: "#!/usr/bin/env node" },
  define: { CODE_CACHE: JSON.stringify(cache) },
});
writeFileSync("dist/saltscope.cjs", `${launcher.outputFiles[0].text}${program.replace(/^/gm, "//|")}\n`, {
  mode: 0o755,
});
// Each run adds the functions that it needed.
for (const args of [["triage", "samples/misspelt-key"], ["samples/ticket"], ["samples/state-failures.log"]])
  execFileSync(process.execPath, ["scripts/fill-code-cache.cjs", `dist/${cache}`, ...args, "--fail-on", "never"]);
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", noticesOf([...metafiles, command.metafile]));

execFileSync(
  process.execPath,
  [createRequire(import.meta.url).resolve("typescript/bin/tsc"), "-p", "tsconfig.lib.json"],
  { stdio: "inherit" },
);
await import("./build-manuals.mjs");
