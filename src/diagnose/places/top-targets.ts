import { type Config, settingsIn } from "../../salt/config.js";
import { hasWildcard, matchesGlob } from "../../salt/glob.js";
import { nearestName } from "../../salt/nearest.js";
import { folderOf } from "../../salt/paths.js";
import { isLiteral } from "../../salt/sls/template.js";
import { parseTarget, quirkOf } from "../../salt/targets.js";
import { type Data, isData, nameOf } from "../../salt/values.js";
import { isNamed } from "../commands.js";
import type { Examination, FileCause, Located } from "./examiner.js";
import { ownConfig } from "./roots.js";
import { placeIn, type Sls } from "./sls-files.js";
import type { TopEntry } from "./top-entries.js";
import type { SourceFile, Tree } from "./tree.js";

/** What the files say of the minion that a target should have matched. */
interface KnownMinion {
  id: string | undefined;
  /** Those that its configuration sets, each as `key:value`. It has many more. */
  grains: string[];
}

function flattened(value: unknown, path: string, depth = 0): string[] {
  if (depth > 5) return [];
  if (Array.isArray(value)) return value.flatMap((each) => flattened(each, path, depth + 1));
  if (isData(value))
    return Object.entries(value).flatMap(([key, each]) => flattened(each, `${path}${key}:`, depth + 1));
  return [`${path}${value}`];
}

export function knownMinion(tree: Tree, config: Config<SourceFile> | undefined, id?: string): KnownMinion {
  const beside = `${folderOf(config?.files[0]?.path ?? "")}grains`;
  const file = config && tree.all.find(({ path }) => path === beside);
  const stored: Data = Object.fromEntries(
    [...(file ? settingsIn(file) : [])].map(([name, { value }]) => [name, value]),
  );
  return {
    id: id !== undefined && isNamed({ id }) ? id : nameOf(config?.settings.get("id")?.value),
    grains: flattened([config?.settings.get("grains")?.value ?? [], stored], ""),
  };
}

function changed(name: string, title: string, from: string, to: string, isSure: boolean): FileCause {
  return { name, title, fix: [{ note: `change '${from}' to '${to}'` }], isSure };
}

/** `isAlone` says that no other entry could have been the one that was meant for this minion. */
export function faultOf(
  { target, matcher }: TopEntry,
  { id, grains }: KnownMinion,
  isAlone: boolean,
): FileCause | undefined {
  const isCompound = matcher === undefined || matcher === "compound";
  const parsed = isLiteral(target) ? parseTarget(target, matcher ?? "compound") : undefined;
  const terms = parsed?.terms ?? [];
  const has = (grain: string): boolean => grains.some((each) => matchesGlob(grain.toLowerCase(), each.toLowerCase()));
  const isOthers = (grain: string): boolean =>
    !has(grain) && grains.some((each) => each.startsWith(grain.slice(0, grain.lastIndexOf(":") + 1)));
  const prefixed = isCompound ? undefined : /^[A-Z]@(\S+)/.exec(target)?.[1];
  if (prefixed !== undefined && !isOthers(prefixed))
    return {
      name: "top-matcher-wrong",
      title: `'${target}' is a compound, and has match: ${matcher}`,
      fix: [{ note: `remove - match: ${matcher}` }],
      isSure: isAlone || has(prefixed),
    };
  const { kind, intended = "" } = (parsed && quirkOf(parsed)) ?? {};
  if (intended.split(" or ").some((each) => id !== undefined && matchesGlob(each, id)))
    return {
      name: "top-target-odd",
      title:
        kind === "comma-in-glob"
          ? `the commas in '${target}' make no list`
          : `a list such as '${target}' takes no wildcards`,
      fix: [{ note: `write '${intended}'${isCompound ? "" : ", and remove its match:"}` }],
      isSure: true,
    };
  for (const { type, value, isNegated } of terms) {
    if (isNegated) continue;
    if (type === "glob" && /^[\w-]+:./.test(value) && !isOthers(value))
      return {
        name: "top-matcher-missing",
        title: `'${value}' is matched against minion ids, and not against grains`,
        why: "A target means a grain only with match: grain under it, or G@ before it.",
        fix: [
          {
            note:
              terms.length > 1 || matcher
                ? `write G@${value}, in a compound`
                : `put - match: grain first under '${value}'`,
          },
        ],
        isSure: isAlone || has(value),
      };
    const grain = type === "grain" && !hasWildcard(value) && !has(value) ? nearestName(value, grains) : undefined;
    if (grain && !differsInNumber(value, grain))
      return changed(
        "top-grain-misspelt",
        `its grain is ${grain}, and the entry asks for ${value}`,
        value,
        grain,
        false,
      );
    const meant = type === "glob" && id !== undefined && !matchesGlob(value, id) ? globFor(value, id) : undefined;
    if (meant) return changed("top-target-misspelt", `'${value}' does not match its id, ${id}`, value, meant, isAlone);
  }
  return undefined;
}

/** `web1` beside `web2` is another host, and no slip. */
const differsInNumber = (a: string, b: string): boolean => a.replace(/\d+/g, "") === b.replace(/\d+/g, "");

/** The glob that was meant, where this one misses the id only by its domain, its case or a slip. */
function globFor(glob: string, id: string): string | undefined {
  const [, stem = "", star = ""] = /^([\w.-]+)(\*?)$/.exec(glob) ?? [];
  if (stem === "") return undefined;
  if (id.startsWith(`${stem}.`) || stem.startsWith(`${id}.`)) return id;
  const own = star ? id.slice(0, stem.length) : id;
  const isSlip = own.toLowerCase() === stem.toLowerCase() || [...own].sort().join() === [...stem].sort().join();
  return isSlip && !differsInNumber(own, stem) ? own + star : undefined;
}

/** The mistake that keeps one of these entries from matching the minion. */
export function faultyTarget(examination: Examination, top: Sls, entries: TopEntry[]): Located | undefined {
  const minion = knownMinion(examination.tree, ownConfig(examination), examination.occurrence.minion);
  const faults = entries.flatMap((entry) => {
    const cause = faultOf(entry, minion, entries.length === 1);
    return cause ? { cause, places: [placeIn(top, entry.index, "does not match this minion")] } : [];
  });
  return faults.find(({ cause }) => cause.isSure) ?? faults[0];
}
