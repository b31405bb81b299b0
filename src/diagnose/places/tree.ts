import type { TreeFile } from "../../intake/entry.js";
import { type Config, configsAmong, servesFiles, servesOnlyRoots } from "../../salt/config.js";
import { folderOf, foldersAround } from "../../salt/paths.js";
import { addTo, groupBy, splitLines } from "../../salt/values.js";
import type { FactsView } from "../../store/facts.js";
import { Layout, type Root } from "./layout.js";
import { type PastedFile, pastedFiles, pastedListings } from "./pasted-files.js";

/** A file of the state tree, the pillar or the configuration. Its text is not masked. */
export interface SourceFile {
  /** As the user would open it. For a pasted block it is its name, or else the input's file. */
  path: string;
  /** Relative to its root, such as `app/init.sls`. */
  name: string | undefined;
  /** Undefined where nothing shows it. Such a file is taken to be in every saltenv. */
  saltenv: string | undefined;
  isPillar: boolean;
  /** Read on first use. Empty if the file cannot be read, or only a pasted listing shows it. */
  lines(): readonly string[];
  /** The number to show for `lines()[index]`. In a pasted block with no name it is the input's own line. */
  lineOf(index: number): number;
}

/** A file before it is known which root it lies in. */
interface Given extends Omit<TreeFile, "read"> {
  source: SourceFile;
  isConfig: boolean;
}

function fromFolder(file: TreeFile): Given {
  const { path, folder, isClosed, isConfig = false } = file;
  let lines: string[] | undefined;
  const read = (): string[] => {
    lines ??= splitLines(file.read());
    return lines;
  };
  const source = { path, name: undefined, saltenv: undefined, isPillar: false, lines: read, lineOf: nextNumber };
  return { path, folder, isClosed, source, isConfig };
}

const nextNumber = (index: number): number => index + 1;

function fromPaste({ path, isConfig, isPillar, lines, lineOf }: PastedFile): Given {
  return {
    path,
    isConfig,
    source: { path, name: undefined, saltenv: undefined, isPillar, lines: () => lines, lineOf },
  };
}

const isIn = (wanted: string | undefined, { saltenv }: SourceFile): boolean =>
  wanted === undefined || saltenv === undefined || saltenv === wanted;

/** The files that came with a run, from folders, archives and pastes alike, as Salt would find them. */
export class Tree {
  /** There is no state file, pillar file or pasted SLS. There may still be a configuration. */
  readonly isEmpty: boolean;
  /** The state files come from a folder or an archive that holds every root, so a file's absence means something. */
  readonly isWhole: boolean;
  /** Pasted SLS blocks with no name. */
  readonly unnamed: SourceFile[];
  /** The configuration of every master and minion that was given. */
  readonly configs: Config<SourceFile>[];
  /** The one of them whose roots are served. */
  readonly config: Config<SourceFile> | undefined;
  /** Every file that has a path, in or out of the roots. These have no `name`. */
  readonly all: SourceFile[];
  private readonly listedFolders: Set<string>;
  private readonly givenFolders: Set<string>;
  /** By name, in the order of the roots. */
  private readonly states = new Map<string, SourceFile[]>();
  private readonly pillars = new Map<string, SourceFile[]>();
  /** Files that came alone, whose root is only guessed. */
  private readonly loose: SourceFile[] = [];

  constructor({ files, blocks, sourceNames }: Pick<FactsView, "files" | "blocks" | "sourceNames">) {
    const listed = files.list().map(fromFolder);
    const paths = new Set(listed.map(({ path }) => path));
    const pasted = pastedFiles(blocks, sourceNames).filter(({ path, isNamed }) => !isNamed || !paths.has(path));
    const given = [...listed, ...pasted.filter(({ isNamed }) => isNamed).map(fromPaste)];
    const listings = pastedListings(blocks);
    for (const { path } of given) paths.add(path);
    for (const path of new Set(listings.files)) if (!paths.has(path)) given.push(fromFolder({ path, read: () => "" }));
    this.listedFolders = listings.folders;
    this.givenFolders = new Set(listed.flatMap(({ folder }) => folder ?? []));
    const nameless = pasted.filter(({ isNamed }) => !isNamed).map(fromPaste);
    this.all = given.map(({ source }) => source);
    this.unnamed = nameless.flatMap(({ isConfig, source }) => (isConfig ? [] : source));
    this.configs = configsAmong(
      [...given, ...nameless].flatMap(({ isConfig, source }) => (isConfig ? source : [])),
      this.all,
    );
    const serving = this.configs.filter(servesFiles);
    this.config = serving.find(({ side }) => side === "master") ?? serving[0];
    const layout = new Layout(given);

    const usual = layout.usual();
    const [states, pillars] = [false, true].map((isPillar) => this.config && layout.configured(this.config, isPillar));
    const rootsOf = (named: Root[] | undefined, isPillar: boolean): Root[] =>
      named?.length ? named : usual.filter((root) => root.isPillar === isPillar);
    const served = this.serve(given, [...rootsOf(states?.roots, false), ...rootsOf(pillars?.roots, true)]);
    this.isEmpty = this.states.size + this.pillars.size + this.unnamed.length === 0;
    this.isWhole =
      served.length > 0 &&
      served.every(
        ([{ folder, isClosed }, root]) => folder !== undefined && root.folder.startsWith(folder) && !isClosed,
      ) &&
      (states?.hasAll ?? true) &&
      (!this.config || servesOnlyRoots(this.config));
  }

  /** Whether every name in this folder is known, so that one which is missing is not there. */
  isListed(folder: string): boolean {
    return this.listedFolders.has(folder) || foldersAround(folder).some((each) => this.givenFolders.has(each));
  }

  /** Everything that `salt://` serves. Of files with one name in one saltenv, the first root's wins. */
  stateFiles(saltenv?: string): SourceFile[] {
    return visible(this.states, saltenv);
  }

  /** Without a saltenv, that of `base` comes first. */
  stateFile(name: string, saltenv?: string): SourceFile | undefined {
    return first(this.states.get(name), saltenv) ?? this.looseFile(name, false);
  }

  pillarFiles(): SourceFile[] {
    return visible(this.pillars, undefined);
  }

  pillarFile(name: string): SourceFile | undefined {
    return first(this.pillars.get(name), undefined) ?? this.looseFile(name, true);
  }

  private looseFile(name: string, isPillar: boolean): SourceFile | undefined {
    const fitting = this.loose.filter((file) => file.isPillar === isPillar && file.path.endsWith(`/${name}`));
    return fitting.length === 1 && name.includes("/") ? fitting[0] : undefined;
  }

  /** Gives each file its name in each root that it lies in. Returns the state files, each with its root. */
  private serve(given: Given[], roots: Root[]): [Given, Root][] {
    const inside = new Map<string, Given[]>(roots.map(({ folder }) => [folder, []]));
    const pillarFolders = roots.flatMap(({ folder, isPillar }) => (isPillar ? [folder] : []));
    const files = given.filter(({ isConfig }) => !isConfig);
    for (const [folder, own] of groupBy(files, ({ path }) => folderOf(path)))
      for (const around of foldersAround(folder)) for (const file of own) inside.get(around)?.push(file);
    const served: [Given, Root][] = [];
    for (const root of roots) {
      // A root inside a state root keeps its files to itself if they are pillar.
      const inner = pillarFolders.filter(
        (each) => !root.isPillar && each.startsWith(root.folder) && each !== root.folder,
      );
      const isShared = pillarFolders.includes(root.folder);
      for (const each of inside.get(root.folder) ?? []) {
        const { path, source, folder } = each;
        if (inner.some((pillar) => path.startsWith(pillar)) || (root.folder === "" && /^(?:\.\.)?\//.test(path)))
          continue;
        const isPillar = root.isPillar || (source.isPillar && !path.includes("/salt/"));
        const file = {
          ...source,
          name: path.slice(root.folder.length),
          saltenv: root.saltenv,
          isPillar: isPillar || isShared,
        };
        addTo(isPillar ? this.pillars : this.states, file.name, file);
        if (folder === undefined) this.loose.push(file);
        if (!isPillar) served.push([each, root]);
      }
    }
    return served;
  }
}

function first(files: SourceFile[] = [], saltenv: string | undefined): SourceFile | undefined {
  return files.find((file) => isIn(saltenv ?? "base", file)) ?? (saltenv === undefined ? files[0] : undefined);
}

function visible(byName: Map<string, SourceFile[]>, saltenv: string | undefined): SourceFile[] {
  return [...byName.values()].flatMap((files) => {
    if (saltenv !== undefined) return first(files, saltenv) ?? [];
    return files.filter((file, at) => files.findIndex((other) => other.saltenv === file.saltenv) === at);
  });
}
