import type { TreeFile } from "../../intake/entry.js";
import { type Config, DEFAULT_ROOTS, rootsIn } from "../../salt/config.js";
import { hasWildcard, matchesPathGlob } from "../../salt/glob.js";
import { asFolder, baseOf, folderOf, foldersAround } from "../../salt/paths.js";

/** A folder that Salt serves. Without a saltenv it is taken to serve any. */
export interface Root {
  folder: string;
  saltenv: string | undefined;
  isPillar: boolean;
}

type Located = Pick<TreeFile, "path" | "folder">;

const PILLAR = /^(?:salt[_-])?pillars?(?:[_-]\w+)?$/;
const STATES = /^(?:salt|(?:salt[_-]?)?states?|file_roots?)$/;
const SALTENV = /^(?:base|dev(?:elop(?:ment)?)?|test(?:ing)?|qa|uat|stag(?:e|ing)|(?:pre)?prod(?:uction)?)$/;
const FORMULA_MARK = /^(?:FORMULA|pillar\.example)$/;
const TEMPLATE = /\.(?:sls|jinja2?|j2)$/;

/** Finds the roots among the paths of the files that were given. It reads none of them. */
export class Layout {
  private readonly paths: Set<string>;
  private readonly folders = new Set<string>();
  private readonly formulas = new Set<string>();
  /** One SLS or template of each folder that has any. */
  private readonly samples = new Map<string, Located>();
  /** For each folder or archive that was given, the folder that holds all of its files, if one does. */
  private readonly onlyFolders = new Map<string, string | undefined>();

  constructor(files: readonly Located[]) {
    this.paths = new Set(files.map(({ path }) => path));
    for (const file of files) {
      const folder = folderOf(file.path);
      if (!this.folders.has(folder)) for (const each of foldersAround(folder)) this.folders.add(each);
      if (file.folder) {
        const first = file.path.slice(0, file.path.indexOf("/", file.folder.length) + 1);
        const isSame = !this.onlyFolders.has(file.folder) || this.onlyFolders.get(file.folder) === first;
        this.onlyFolders.set(file.folder, isSame ? first : undefined);
      }
      // Kitchen and virtual environments keep copies of states in hidden folders.
      if (/(?:^|\/)\.[^./]/.test(folder.slice(file.folder?.length ?? folder.length))) continue;
      if (TEMPLATE.test(file.path)) this.samples.set(folder, file);
      else if (FORMULA_MARK.test(file.path.slice(folder.length))) this.formulas.add(folder);
    }
  }

  /** The folders among those given that stand for a folder of the host, which may be a glob. */
  private find(root: string, hostRoot: string | undefined): string[] {
    const wanted = asFolder(root);
    const inner = wanted.replace(/^(?:[A-Za-z]:)?\//, "");
    const exact = [...(hostRoot === undefined ? [] : [hostRoot + inner]), wanted];
    if (hasWildcard(root))
      return [...this.folders].filter((folder) => exact.some((glob) => matchesPathGlob(glob, folder)));
    const found = exact.find((folder) => this.folders.has(folder));
    if (found !== undefined) return [found];
    // A copy of /srv lacks the start of the path, and may lie anywhere.
    const ending = [...this.folders].filter((folder) => `/${folder}`.endsWith(`/${inner}`));
    return ending.length === 1 ? ending : [];
  }

  /** The roots that an option names, as far as they were given, and whether all were. */
  configured(config: Config<unknown>, isPillar: boolean): { roots: Root[]; hasAll: boolean } {
    const option = isPillar ? "pillar_roots" : "file_roots";
    if (!config.settings.has(option))
      return { roots: [], hasAll: this.find(DEFAULT_ROOTS[option], config.hostRoot).length > 0 };
    const found = rootsIn(config.settings.get(option)).map(([saltenv, root]) =>
      this.find(root.replaceAll("__env__", saltenv === "__env__" ? "*" : saltenv), config.hostRoot).map((folder) => {
        const depth = asFolder(root).split("/").reverse().indexOf("__env__");
        return { folder, saltenv: saltenv === "__env__" ? folder.split("/").reverse()[depth] : saltenv, isPillar };
      }),
    );
    return { roots: found.flat(), hasAll: found.every((roots) => roots.length > 0) };
  }

  /** The roots by the usual layouts: those with a top file first, `base` before other saltenvs, and a formula's tests last. */
  usual(): Root[] {
    const roots = new Map<string, Root>();
    for (const file of this.samples.values()) for (const root of this.rootsOf(file)) roots.set(root.folder, root);
    const rankOf = ({ folder, saltenv = "base" }: Root): number =>
      Number(/(?:^|\/)tests?\/(?:salt|integration)\//.test(folder)) * 4 +
      Number(saltenv !== "base") * 2 +
      Number(!this.hasTop(folder));
    return [...roots.values()].sort((a, b) => rankOf(a) - rankOf(b));
  }

  private hasTop(folder: string): boolean {
    return this.paths.has(`${folder}top.sls`);
  }

  /** A folder with an `init.sls` is a state, whatever its name. */
  private isState(folder: string): boolean {
    return this.paths.has(`${folder}init.sls`) && !this.hasTop(folder);
  }

  private isFormula(folder: string): boolean {
    const isNamed = folder.endsWith("-formula/") || /(?:^|\/)formulas\/[^/]+\/$/.test(folder);
    return this.formulas.has(folder) || (isNamed && !this.samples.has(folder));
  }

  private rootsOf({ path, folder: given }: Located): Root[] {
    const around = foldersAround(path);
    // The names of the folders above the one that was given are the user's own affair.
    const inside = around.filter(
      (folder) => folder.length >= (given?.length ?? 0) || /(?:^|\/)srv\/\w+\/$/.test(folder),
    );
    const top = inside.find((folder) => this.hasTop(folder));
    const pillar = inside.find(
      (folder) =>
        PILLAR.test(baseOf(folder)) &&
        // A checkout may have pillar in its name, and hold the states too.
        !this.folders.has(`${folder}srv/salt/`) &&
        !this.folders.has(`${folder}pillar/`) &&
        (top === undefined || top.length >= folder.length || !this.isState(folder)),
    );
    const formula = inside.findLast((folder) => this.isFormula(folder) && !this.isState(folder));
    const named = inside.findLast((folder) => /(?:^|\/)srv\/salt\/$/.test(folder));
    const below = pillar === undefined ? [] : inside.filter((folder) => folder.length >= pillar.length);
    if (pillar !== undefined) return [this.rootAt(below.find((each) => this.hasTop(each)) ?? pillar, around, true)];
    const states = inside.findLast((folder) => STATES.test(baseOf(folder)) && !this.isState(folder));
    const isFormulas = formula !== undefined && (states ?? "").startsWith(formula);
    const main = top ?? named ?? (isFormulas ? undefined : states);
    if (main === undefined && formula === undefined)
      return [this.rootAt(this.lastResort(around, given), around, false)];
    return [...new Set([formula, main])].flatMap((each) =>
      each === undefined ? [] : this.rootAt(each, around, false),
    );
  }

  /** A checkout is its own root, unless it is a single state, or lies in the one folder of an archive. */
  private lastResort(around: string[], given: string | undefined): string {
    const own = around.at(-1) ?? "";
    const folder = given ?? (own.startsWith("/") || own.startsWith("../") ? own : "");
    const inner = around[around.indexOf(folder) + 1];
    if (inner !== undefined && this.onlyFolders.get(folder) === inner && !this.samples.has(inner)) return inner;
    return this.isState(folder) ? folderOf(folder) : folder;
  }

  /** A root with no top file of its own may hold a folder for each saltenv. */
  private rootAt(folder: string, around: string[], isPillar: boolean): Root {
    const hasSaltenvs = (each: string): boolean =>
      !this.samples.has(each) && this.folders.has(`${each}base/`) && !this.isState(`${each}base/`);
    const inner = around[around.indexOf(folder) + 1];
    if (inner !== undefined && hasSaltenvs(folder) && SALTENV.test(baseOf(inner)))
      return { folder: inner, saltenv: baseOf(inner), isPillar };
    const isSaltenv = SALTENV.test(baseOf(folder)) && hasSaltenvs(folderOf(folder));
    return { folder, saltenv: isSaltenv ? baseOf(folder) : undefined, isPillar };
  }
}
