import type { Config, Setting } from "../../salt/config.js";
import { hasWildcard, matchesPathGlob } from "../../salt/glob.js";
import { baseOf, isAbsolute } from "../../salt/paths.js";
import { reactionsIn, reactorsIn } from "../../salt/reactors.js";
import type { FactsView } from "../../store/facts.js";
import type { Place } from "../advice.js";
import type { Sls, SlsFiles } from "../places/sls-files.js";
import type { SourceFile, Tree } from "../places/tree.js";

export interface GivenFiles {
  facts: FactsView;
  tree: Tree;
  slsFiles: SlsFiles;
}

/** One file that the master's configuration gives to one tag pattern. */
export interface Reactor {
  pattern: string;
  path: string;
  /** Why the master does not load this entry. */
  unread: "replaced" | "malformed" | undefined;
  /** Those of the input that the path names. */
  files: Sls[];
  /** The line of the configuration that has the pattern, or the path. */
  placeOf(part: "pattern" | "path", note: string): Place;
}

const NAMES_REACTOR = /\breactor["']?\s*:/;
const MOST_REACTORS = 500;

const lastParts = (path: string, count: number): string => path.split("/").slice(-count).join("/");

/** The given files that a path on the master names. Only a copy of the master's own folders has them at that very path. */
export function reactorFiles({ tree, slsFiles }: GivenFiles, path: string): Sls[] {
  const [, served, saltenv] = /^salt:\/\/([^?]+)(?:\?saltenv=(.+))?/.exec(path) ?? [];
  const root = tree.config?.hostRoot;
  const name = hasWildcard(path) ? "" : baseOf(path);
  const fitting = (test: (own: string) => boolean): SourceFile[] =>
    tree.all.filter((file) => file.path.endsWith(name) && test(file.path));
  const exact = served
    ? [tree.stateFile(served, saltenv) ?? []].flat()
    : fitting(
        (own) =>
          matchesPathGlob(path, own) ||
          matchesPathGlob(path, own.slice(Math.max(0, (root?.length ?? 0) - 1)).replace(/^\/?/, "/")),
      );
  const isCopy = (own: string): boolean => root !== undefined && own.startsWith(`${root}srv/`);
  const alike = fitting((own) => !isCopy(own) && (own === baseOf(path) || lastParts(own, 2) === lastParts(path, 2)));
  const found = exact.length === 0 && alike.length === 1 && (served || isAbsolute(path)) ? alike : exact;
  return found.map((file) => slsFiles.read(file));
}

function entriesOf(
  given: GivenFiles,
  config: Config<SourceFile>,
  setting: Setting<SourceFile>,
  isReplaced: boolean,
): Reactor[] {
  const sources = isReplaced ? [setting.file] : [setting.file, ...config.files];
  const own = reactorsIn(setting.value)
    .slice(0, MOST_REACTORS)
    .map(
      ({ pattern, path, isRead }): Reactor => ({
        pattern,
        path,
        unread: isReplaced ? "replaced" : isRead ? undefined : "malformed",
        files: reactorFiles(given, path),
        placeOf(part, note) {
          const isPattern = (line: string): boolean => line.replace(/^[\s-]+|['"]/g, "").startsWith(`${pattern}:`);
          const file = sources.find((each) => each.lines().some(isPattern)) ?? setting.file;
          const first = file.lines().findIndex(isPattern);
          const index =
            part === "path" ? file.lines().findIndex((line, at) => at >= first && line.includes(path)) : first;
          return { file: file.path, line: file.lineOf(index < 0 ? setting.index : index), note };
        },
      }),
    );
  return setting.replaced ? [...own, ...entriesOf(given, config, setting.replaced, true)] : own;
}

/** The reactors of every master whose configuration was given. The tree is listed only if one may be there. */
export function configuredReactors(given: GivenFiles): Reactor[] {
  const { files, blocks } = given.facts;
  const isNamed =
    blocks.some(({ kind, lines }) => kind === "config" && lines.some(({ text }) => NAMES_REACTOR.test(text))) ||
    files.list().some((file) => file.isConfig && NAMES_REACTOR.test(file.read()));
  const all = (isNamed ? given.tree.configs : []).flatMap((config) => {
    const setting = config.side === "master" ? config.settings.get("reactor") : undefined;
    return setting ? entriesOf(given, config, setting, false) : [];
  });
  const distinct = all.filter(
    (each, at) => all.findIndex(({ pattern, path }) => pattern === each.pattern && path === each.path) === at,
  );
  // A pasted reaction with no name is that of the only reactor.
  const [only, another] = distinct;
  const pasted =
    only?.files.length === 0 && !another
      ? given.slsFiles.unnamed.filter(({ outline }) => reactionsIn(outline).length > 0)
      : [];
  return only && pasted.length === 1 ? [{ ...only, files: pasted }] : distinct;
}
