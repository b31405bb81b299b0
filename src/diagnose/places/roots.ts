import { type Config, DEFAULT_ROOTS, rootsIn, type Setting, servesOnlyRoots } from "../../salt/config.js";
import { asFolder, baseOf, folderOf, isAbsolute } from "../../salt/paths.js";
import { restartMaster, type Step } from "../../salt/reasons/steps.js";
import { maskSecrets } from "../../salt/secrets.js";
import { clip, nameOf } from "../../salt/values.js";
import type { Place } from "../advice.js";
import { isNamed } from "../commands.js";
import { someOf } from "../phrases.js";
import type { Examination, Examiner, Located } from "./examiner.js";
import { placeIn, type Sls, slsNameOf, splitSls } from "./sls-files.js";
import type { SourceFile } from "./tree.js";

/** A path that begins so, beside a host's `etc/salt`, is where the file lay on that host. A checkout's is not. */
const HOST_FOLDER = /^(?:srv|opt|etc|var|usr|home|root|data|mnt)\//;

type Line = Pick<Setting<SourceFile>, "file" | "index">;

interface Served {
  config: Config<SourceFile>;
  option: keyof typeof DEFAULT_ROOTS;
  setting: Setting<SourceFile> | undefined;
  roots: [saltenv: string, root: string][];
  /** The main file was among those given, so no other piece is likely to add to these. */
  isComplete: boolean;
}

export function placeOf({ file, index }: Line, note: string): Place {
  const text = clip(maskSecrets((file.lines()[index] ?? "").replace(/\s#.*/, "").trim()), 200);
  return { file: file.path, line: file.lineOf(index), note, text };
}

/** What is served from folders. Nothing if that is not known, or git and the like may serve more. */
function servedBy(examination: Examination, isPillar: boolean): Served | undefined {
  const { tree, scene } = examination;
  const option = isPillar ? "pillar_roots" : "file_roots";
  const own = ownConfig(examination);
  const isLocal = scene.situation.setup === "masterless" || own?.settings.get("file_client")?.value === "local";
  const config = isLocal ? own : tree.config?.side === "master" ? tree.config : undefined;
  if (!config || scene.command?.words.some((word) => /^--(?:file|pillar)-root/.test(word))) return undefined;
  if (isPillar ? config.settings.has("ext_pillar") : !servesOnlyRoots(config)) return undefined;
  const setting = config.settings.get(option);
  const isComplete = config.files.some(({ path }) => baseOf(path) === config.side);
  const roots: Served["roots"] = setting ? rootsIn(setting) : [["base", DEFAULT_ROOTS[option]]];
  return (setting || isComplete) && roots.length > 0 ? { config, option, setting, roots, isComplete } : undefined;
}

const thenRestart = ({ config }: Served): Step[] =>
  config.side === "master" ? [restartMaster("a change of the roots counts only after this")] : [];

/** The configuration of the minion that a finding is about. */
export function ownConfig({ tree, occurrence: { minion: id }, scene }: Examination): Config<SourceFile> | undefined {
  const configs = tree.configs.filter(({ side }) => side === "minion");
  const idOf = ({ settings }: Config<SourceFile>): string | undefined => nameOf(settings.get("id")?.value);
  const isOwn = (config: Config<SourceFile>): boolean => (idOf(config) ?? baseOf(config.hostRoot ?? "")) === id;
  const [only, another] = configs;
  const isUnnamed = id === undefined || !isNamed({ id }) || scene.situation.setup === "masterless";
  return configs.find(isOwn) ?? (only && !another && (isUnnamed || idOf(only) === undefined) ? only : undefined);
}

/** The one saltenv that the run was held to, by its command or else by the minion's configuration. */
export function pinnedSaltenv(examination: Examination): { name: string; place?: Place } | undefined {
  const { occurrence, scene } = examination;
  const typed = [...(occurrence.job?.call?.keywords ?? []), ...(scene.command?.words ?? [])];
  const name = typed.map((word) => /^saltenv=([\w./-]+)$/.exec(word)?.[1]).find(Boolean);
  if (name) return name === "SAME_AS_IN_THE_JOB" ? undefined : { name };
  const settings = ownConfig(examination)?.settings;
  const setting = settings?.get("saltenv") ?? settings?.get("environment");
  const pinned = nameOf(setting?.value);
  return setting && pinned ? { name: pinned, place: placeOf(setting, `holds this minion to ${pinned}`) } : undefined;
}

/** Every setting of the same option that this one has put out of force. */
const replacedBy = (setting: Setting<SourceFile> | undefined): Setting<SourceFile>[] =>
  setting?.replaced ? [setting.replaced, ...replacedBy(setting.replaced)] : [];

function overridden(
  served: Served,
  setting: Setting<SourceFile>,
  earlier: Setting<SourceFile>,
  lost: string,
  isSure: boolean,
): Located {
  const { option } = served;
  return {
    places: [
      placeOf(setting, `sets ${option} anew, without ${lost}`),
      placeOf(earlier, `has ${lost}, and no longer counts`),
    ],
    cause: {
      name: "roots-overridden",
      title: `${baseOf(setting.file.path)} replaces ${option}, and leaves out ${lost}`,
      why: `An included file's ${option} takes the place of the one in the file that includes it. The two are not merged.`,
      fix: [{ note: `list ${lost} in that ${option} too` }, ...thenRestart(served)],
      isSure,
    },
  };
}

/** The saltenv in which Salt says that it looked. */
function searchedSaltenv({ scene: { error } }: Examination): string | undefined {
  if (error?.cause !== "sls-not-found") return undefined;
  return /salt environment for environment '([^']+)'/.exec(error.words)?.[1] ?? splitSls(error.sls ?? "")[1];
}

/** The run looked in a saltenv that `file_roots` does not have. */
export const unservedSaltenv: Examiner = (examination) => {
  const { files, scene } = examination;
  const pinned = pinnedSaltenv(examination);
  const name = scene.error?.cause === "no-top-match" ? pinned?.name : searchedSaltenv(examination);
  const served = name === undefined ? undefined : servedBy(examination, false);
  const saltenvs = [...new Set(served?.roots.map(([saltenv]) => saltenv))];
  if (!served || name === undefined || saltenvs.includes(name) || saltenvs.includes("__env__")) return undefined;
  const { setting, isComplete } = served;
  const earlier = replacedBy(setting).find(({ keys }) => keys.has(name));
  if (setting && earlier) return overridden(served, setting, earlier, `the saltenv ${name}`, isComplete);
  const top = files.at("top.sls", false);
  const section = top?.outline.find(({ key }) => key === name);
  const asking = pinned?.name === name ? pinned.place : top && section && placeIn(top, section.index, `names ${name}`);
  const has = `has only ${someOf(saltenvs)}`;
  return {
    places: [...(asking ? [asking] : []), ...(setting ? [placeOf(setting, has)] : [])],
    cause: {
      name: "saltenv-not-served",
      title: `${pinned?.name === name ? `its saltenv is ${name}` : `${name} is asked for`}, and file_roots ${has}`,
      why: "A saltenv exists only if file_roots gives it a folder. A section of top.sls does not make one.",
      fix: [
        {
          note: `change ${name} to ${saltenvs.length === 1 ? saltenvs[0] : "one of those"}, or add ${name} to file_roots`,
        },
      ],
      isSure: isComplete,
    },
  };
};

/** Where a file lay on its host, if its path shows that. */
function hostPathOf({ path }: SourceFile, { hostRoot }: Config<SourceFile>): string | undefined {
  const inner = hostRoot !== undefined && path.startsWith(hostRoot) ? path.slice(hostRoot.length) : "";
  if (HOST_FOLDER.test(inner)) return `/${inner}`;
  return isAbsolute(path) && (hostRoot ?? "/") === "/" && HOST_FOLDER.test(path.slice(1)) ? path : undefined;
}

/** A file that Salt looked for under one of these names is there, but not where the roots would give it that name. */
export function outsideRoots(examination: Examination, names: string[], isPillar: boolean): Located | undefined {
  const { tree, scene } = examination;
  const served = scene.successes ? undefined : servedBy(examination, isPillar);
  if (!served || served.roots.some(([, root]) => /[*?[]|__env__/.test(root) || !isAbsolute(root))) return undefined;
  const { config, option, setting, roots } = served;
  const folders = roots.map(([, root]) => asFolder(root));
  const others = (servedBy(examination, !isPillar)?.roots ?? []).map(([, root]) => asFolder(root));
  const found = tree.all.flatMap((file) => {
    const name = names.find((each) => file.path.endsWith(`/${each}`));
    const path = name && hostPathOf(file, config);
    return name && path ? { file, path, folder: path.slice(0, -name.length) } : [];
  });
  const isTop = names[0] === "top.sls";
  // An SLS deeper in a root has only another name, unless a formula lies there whole.
  const isStray = ({ path, folder }: (typeof found)[number]): boolean =>
    isPillar === /pillar/.test(folder) &&
    !others.some((other) => path.startsWith(other) && !folders.some((each) => each.startsWith(other))) &&
    (isTop || folder.endsWith("-formula/") || !folders.some((root) => path.startsWith(root)));
  const [stray, another] = found.some(({ folder }) => folders.includes(folder)) ? [] : found.filter(isStray);
  if (!stray) return undefined;
  const root = stray.folder.slice(0, -1);
  // The roots may hold a file of that name too, unless all of them were looked into.
  const isSeen = (folder: string): boolean =>
    tree.isListed(folder) || tree.isListed((config.hostRoot ?? "/") + folder.slice(1));
  const isSure = folders.every(isSeen);
  const earlier = replacedBy(setting).find((each) => rootsIn(each).some(([, old]) => asFolder(old) === stray.folder));
  if (setting && earlier) return overridden(served, setting, earlier, root, isSure);
  const list = someOf([...new Set(roots.map(([, each]) => each))]);
  const name = stray.path.slice(stray.folder.length);
  return {
    places: [
      { file: stray.file.path, note: `is not served as ${name}` },
      ...(setting ? [placeOf(setting, `serves ${list}`)] : []),
    ],
    cause: {
      name: "file-outside-roots",
      title: `${name} lies in ${root}, and ${option} serves ${list}`,
      fix: [
        {
          note: `move it to ${folders[0]}${folderOf(name)}, or add ${root} to ${option}${config.side === "master" ? " and restart the master" : ""}`,
        },
      ],
      isSure: isSure && !another,
    },
  };
}

/** What is missing stands in this SLS, which only a `NAME/init.sls` with a `NAME.sls` beside it brings in. */
export function hiddenInit({ files }: Examination, defining: Sls, wanted: Sls[]): Located | undefined {
  for (const { file } of wanted) {
    const name = file.name?.endsWith("/init.sls") ? undefined : file.name?.replace(/\.sls$/, "/init.sls");
    const init = name === undefined ? undefined : files.at(name, file.isPillar, file.saltenv);
    if (!init || !files.withIncludes([init]).includes(defining)) continue;
    return {
      places: [
        { file: file.path, note: `is what Salt reads for ${slsNameOf(file)}` },
        { file: init.file.path, note: "is never read" },
      ],
      cause: {
        name: "init-hidden",
        title: `${file.name} hides ${name}`,
        why: "Where both exist, Salt reads only the first.",
        fix: [{ note: `move what ${file.name} holds into ${name}, and remove it` }],
        isSure: true,
      },
    };
  }
  return undefined;
}
