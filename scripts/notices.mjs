// Gathers the licence notices of the packages whose code the bundles hold.
import { readdirSync, readFileSync } from "node:fs";

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const NOTICE_FILE = /^(?:licen[cs]e|copying|notice)/i;
/** The scanner is compiled with parts of this one's standard library. */
const COMPILED_IN = ["node_modules/assemblyscript"];

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const texts = readdirSync(folder)
    .filter((file) => NOTICE_FILE.test(file))
    .map((file) => readFileSync(`${folder}/${file}`, "utf8").trim());
  if (texts.length === 0 && !license) throw new Error(`${name} is bundled, and states no licence`);
  const bare = `It has no licence file. Its author is ${author?.name ?? author ?? "not named"}.`;
  return [`${name} ${version} (${license ?? "see below"})`, ...(texts.length > 0 ? texts : [bare])].join("\n\n");
}

/** Takes esbuild's metafiles. */
export function noticesOf(metafiles) {
  const used = metafiles
    .flatMap(({ outputs }) => Object.values(outputs).flatMap(({ inputs }) => Object.entries(inputs)))
    .flatMap(([path, { bytesInOutput }]) => (bytesInOutput > 0 ? (PACKAGE_FOLDER.exec(path) ?? []) : []));
  const notices = new Set([...new Set([...used, ...COMPILED_IN])].map(noticeOf));
  const head = "saltscope.cjs, saltscope.html and the reports that are saved as pages hold code of these packages.";
  return `${[head, ...[...notices].sort()].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
