import { type Document, isMap, isScalar, LineCounter, parseDocument } from "yaml";
import { exactPathGlob, matchesPathGlob } from "./glob.js";
import { baseOf, folderOf, isAbsolute, normalized, withSlashes } from "./paths.js";
import { compareText, type Data, isData, namesOf, setField, textOf } from "./values.js";

export interface ConfigFile {
  path: string;
  lines(): readonly string[];
}

/** An option as it is in force, and the line that sets it. */
export interface Setting<F> {
  value: unknown;
  file: F;
  index: number;
  /** Where each key of a dictionary is set. */
  keys: Map<string, { file: F; index: number }>;
  /** The same option in an earlier file, of which this one leaves nothing. */
  replaced?: Setting<F>;
}

type Settings<F> = Map<string, Setting<F>>;

/** The configuration of one master or minion. */
export interface Config<F> {
  side: "master" | "minion";
  settings: Settings<F>;
  /** The files that were loaded, in Salt's order. */
  files: F[];
  /** What stands for the host's `/` in those files' paths, if they lie in their usual place. */
  hostRoot: string | undefined;
}

/** The folders that Salt serves where its configuration names none. */
export const DEFAULT_ROOTS = { file_roots: "/srv/salt", pillar_roots: "/srv/pillar" };

const MOST_FILES = 1000;
const USUAL_FOLDER = /(?<=^|\/)(?:usr\/local\/|opt\/local\/)?etc\/(?:salt|venv-salt-minion)\/$/;
const QUOTED = /(?<![^\s[{,])(?:"(?:[^"\\]|\\.)*"|'[^']*')/g;

/** The main file that a file of configuration is, or whose `.d` folder it lies in. */
const mainConfigOf = (path: string): string | undefined =>
  /^((?:.*\/)?(?:master|minion))(?:\.d\/[^/]+\.conf)?$/s.exec(path)?.[1];

/** Unlike the standard, Salt's YAML lets brackets and quotes go on in lines that are not indented. */
function withContinuationsIndented(lines: readonly string[]): string[] {
  let open = "";
  return lines.map((line) => {
    const indent = open ? " ".repeat(40) : "";
    const bare = `${open} ${line}`.replace(QUOTED, "").replace(/\s#.*/, "");
    const quote = /(?:^|[:,[{-]\s*)(["'])/.exec(bare.trimStart());
    const depth = bare.replace(/[^[{]/g, "").length - bare.replace(/[^\]}]/g, "").length;
    const isFlow = open.includes("[") || /[:-] +[[{]/.test(bare);
    open = "[".repeat(isFlow ? Math.min(Math.max(0, depth), 40) : 0) + (quote?.[1] ?? "");
    return indent + line;
  });
}

function parsed(lines: readonly string[]): { document: Document; lineCounter: LineCounter } | undefined {
  const lineCounter = new LineCounter();
  const options = { version: "1.1", uniqueKeys: false, prettyErrors: false, logLevel: "silent", lineCounter } as const;
  const document = parseDocument(lines.join("\n"), options);
  const hasErrors = document.errors.some(({ message }) => !message.startsWith("Comments must be separated"));
  return hasErrors ? undefined : { document, lineCounter };
}

const readable = (lines: readonly string[]): ReturnType<typeof parsed> =>
  parsed(lines) ?? parsed(withContinuationsIndented(lines));

export const isBroken = (file: ConfigFile): boolean => readable(file.lines()) === undefined;

/** The options of one file. A broken file has none, as Salt logs it and goes on. */
export function settingsIn<F extends ConfigFile>(file: F): Settings<F> {
  const settings: Settings<F> = new Map();
  try {
    const { document, lineCounter } = readable(file.lines()) ?? {};
    if (!lineCounter || !isMap(document?.contents)) return settings;
    const values: Data = document.toJS();
    const entriesOf = (map: unknown): [name: string, index: number, value: unknown][] =>
      (isMap(map) ? map.items : []).flatMap(({ key, value }) =>
        isScalar(key) ? [[String(key.value), lineCounter.linePos(key.range?.[0] ?? 0).line - 1, value] as const] : [],
      ) as [string, number, unknown][];
    for (const [name, index, node] of entriesOf(document.contents)) {
      const keys = new Map(entriesOf(node).map(([key, at]) => [key, { file, index: at }]));
      settings.set(name, { value: values[name], file, index, keys });
    }
  } catch (error) {
    // The library throws these for an alias without an anchor, and for aliases or nesting without end.
    if (!(error instanceof ReferenceError || error instanceof RangeError)) throw error;
  }
  return settings;
}

function merged(earlier: unknown, later: unknown, depth = 0): unknown {
  if (Array.isArray(earlier) && Array.isArray(later)) return [...new Set([...earlier, ...later])];
  if (!isData(earlier) || !isData(later) || depth > 10) return later;
  const both: Data = { ...earlier };
  for (const [key, value] of Object.entries(later)) setField(both, key, merged(earlier[key], value, depth + 1));
  return both;
}

/** Files of one `include` add to each other's lists and dictionaries, but replace those of the file that includes them. */
function update<F>(settings: Settings<F>, later: Settings<F>, how: "merge" | "replace"): void {
  for (const [name, setting] of later) {
    const earlier = settings.get(name);
    const value = how === "merge" ? merged(earlier?.value, setting.value) : setting.value;
    if (!earlier || value === setting.value) settings.set(name, { ...setting, replaced: earlier ?? setting.replaced });
    else settings.set(name, { ...setting, value, keys: new Map([...earlier.keys, ...setting.keys]) });
  }
}

/** Loads a master's or a minion's configuration as Salt does. `find` gives the files that a glob matches, in order. */
export function loadConfig<F extends ConfigFile>(main: string, find: (glob: string) => F[], mainFiles: F[]): Config<F> {
  const side = baseOf(main) === "master" ? "master" : "minion";
  const hostRoot = USUAL_FOLDER.test(folderOf(main)) ? folderOf(main).replace(USUAL_FOLDER, "") : undefined;
  const files: F[] = [];
  const matching = (path: string, from: string): F[] => {
    if (!isAbsolute(path)) return find(normalized(exactPathGlob(folderOf(from)) + path));
    const mapped = hostRoot === undefined ? [] : find(exactPathGlob(hostRoot) + normalized(path).slice(1));
    return mapped.length > 0 ? mapped : find(path);
  };
  const load = (file: F): Settings<F> => {
    if (files.length >= MOST_FILES || files.includes(file)) return new Map();
    files.push(file);
    return settingsIn(file);
  };
  const included = (patterns: unknown, from: string): Settings<F> => {
    const all: Settings<F> = new Map();
    for (const file of (namesOf([patterns].flat()) ?? []).flatMap((each) => matching(withSlashes(each), from))) {
      const own = load(file);
      update(own, included(own.get("include")?.value, file.path), "replace");
      update(all, own, "merge");
    }
    return all;
  };
  const settings: Settings<F> = new Map();
  for (const file of mainFiles) update(settings, load(file), "replace");
  const [byDefault, named] = [settings.get("default_include"), settings.get("include")];
  for (const patterns of [byDefault ? byDefault.value : `${side}.d/*.conf`, named?.value])
    update(settings, included(patterns, main), "replace");
  return { side, settings, files, hostRoot };
}

/** The folders of each saltenv under `file_roots` or `pillar_roots`. */
export function rootsIn(setting: Setting<unknown> | undefined): [saltenv: string, root: string][] {
  return Object.entries(isData(setting?.value) ? setting.value : {}).flatMap(([saltenv, roots]) =>
    [roots].flat().flatMap((root): [string, string][] => (textOf(root) ? [[saltenv, withSlashes(String(root))]] : [])),
  );
}

/** Whether it has no file server but that of `file_roots`, such as gitfs. */
export const servesOnlyRoots = ({ settings }: Config<unknown>): boolean =>
  [settings.get("fileserver_backend")?.value ?? []].flat().every((backend) => backend === "roots");

/** Whether this configuration's own `file_roots` and `pillar_roots` are the ones in use. */
export function servesFiles({ side, settings }: Config<unknown>): boolean {
  return side === "master" || settings.get("file_client")?.value === "local" || settings.has("file_roots");
}

/**
 * Every configuration among these files. Those that no main file includes are pieces that somebody showed by
 * themselves, and are taken for one more configuration if there is no other.
 */
export function configsAmong<F extends ConfigFile>(files: F[], includable: F[]): Config<F>[] {
  const find = (glob: string): F[] => {
    const [start = ""] = glob.split(/[*?[]/, 1);
    const found = includable.filter(({ path }) => path.startsWith(start) && matchesPathGlob(glob, path));
    return found.sort((a, b) => compareText(a.path, b.path));
  };
  const mains = new Set(files.flatMap(({ path }) => mainConfigOf(path) ?? []));
  const ownOf = (main: string): F[] => files.filter(({ path }) => path === main);
  if (mains.size > 0) return [...mains].map((main) => loadConfig(main, find, ownOf(main)));
  const isMinion = files.some((file) => file.lines().some((line) => /^(?:master|file_client|id):/.test(line)));
  return files.length > 0 ? [loadConfig(isMinion ? "minion" : "master", () => [], files)] : [];
}
