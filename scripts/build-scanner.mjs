// Compiles assembly/ to WebAssembly, and writes it as a module that the rest of the source imports.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";

const OUT = "src/input/fast/compiled.ts";
const LAYOUT = "src/input/fast/layout.ts";

const sources = [...readdirSync("assembly").map((name) => `assembly/${name}`), LAYOUT, "scripts/build-scanner.mjs"];
const hash = sources.reduce((sum, path) => sum.update(readFileSync(path)), createHash("sha256")).digest("hex");

// The compiler takes seconds to load.
if (!existsSync(OUT) || !readFileSync(OUT, "utf8").includes(hash)) {
  const { default: asc } = await import("assemblyscript/asc");
  const constants = /CONSTANTS = (\d+)/.exec(readFileSync(LAYOUT, "utf8"))[1];
  const options = `-O3 --noAssert --enable simd --runtime stub --use abort= --importMemory --memoryBase ${constants}`;
  let binary;
  const { error, stderr } = await asc.main(["assembly/index.ts", "-o", "scanner.wasm", ...options.split(" ")], {
    writeFile: (_, contents) => {
      binary = contents;
    },
  });
  if (error) throw new Error(stderr.toString());
  writeFileSync(
    OUT,
    `// Made by scripts/build-scanner.mjs from sources whose hash is ${hash}.\n` +
      `export const SCANNER: string = "${Buffer.from(binary).toString("base64")}";\n`,
  );
}
