import { nearestName } from "../../salt/nearest.js";
import { baseOf, folderOf, isAbsolute } from "../../salt/paths.js";
import { missingRead, optionOf, type Reaction, reactionsIn } from "../../salt/reactors.js";
import { restartMaster } from "../../salt/reasons/steps.js";
import { maskSecrets } from "../../salt/secrets.js";
import { BLANK } from "../../salt/sls/template.js";
import { SECOND } from "../../salt/time.js";
import { clip } from "../../salt/values.js";
import type { TaggedEvent } from "../../store/custom-events.js";
import { someOf } from "../phrases.js";
import { isLoggedFor } from "../reactors/chain.js";
import { type Reactor, reactorFiles } from "../reactors/configured.js";
import type { Examiner, FileCause, Located } from "./examiner.js";
import { placeIn, type Sls } from "./sls-files.js";
import type { SourceFile, Tree } from "./tree.js";

export const RELOAD = restartMaster("it reads the reactor option only when it starts");

const asJinja = (path: string[]): string => `data${path.map((key) => `['${key}']`).join("")}`;

/** A key that this code reads, and that the event does not have. */
export function missingEventKey(code: string, { tag, keys }: TaggedEvent, isSure: boolean): FileCause | undefined {
  const read = missingRead(code, keys);
  if (!read || !keys) return undefined;
  const meant = keys.find((key) => key.split(":").at(-1) === read.at(-1)) ?? nearestName(read.join(":"), keys);
  return {
    name: "event-key-missing",
    title: `the event ${tag} has no ${asJinja(read)}`,
    why: `The event's keys are ${someOf(keys, 20) || "none"}. What a minion sends with event.send is under data['data'].`,
    fix: [
      { note: meant ? `read ${asJinja(meant.split(":"))}` : "send that key with the event, or read one that it has" },
    ],
    isSure,
  };
}

/** What keeps a `local` reaction from reaching any minion. */
export function wrongTarget(sls: Sls, reaction: Reaction): Located | undefined {
  if (reaction.client !== "local" || reaction.entry.value !== "") return undefined;
  const tgt = optionOf(reaction, "tgt");
  if (!tgt) {
    const slip = reaction.entry.children.find(({ key = "" }) => nearestName(key, ["tgt", "target", "minion"]));
    const fix = [{ note: slip ? `change ${slip.key} to tgt` : "add tgt, with the minions that are to run it" }];
    const cause = {
      name: "target-missing",
      title: "the reaction has no tgt",
      why: "A local reaction is a job for minions, and tgt names them.",
      fix,
      isSure: true,
    };
    return { places: [placeIn(sls, (slip ?? reaction.entry).index, "needs tgt")], cause };
  }
  const type = /(?:^|\s)[A-Z]@|\s(?:and|or)\s|^not\s/.test(tgt.value)
    ? "compound"
    : /^[\w.-]+:/.test(tgt.value)
      ? "grain"
      : undefined;
  if (!type || (optionOf(reaction, "tgt_type")?.value ?? "glob") !== "glob") return undefined;
  const target = clip(maskSecrets(tgt.value.replaceAll(BLANK, "…")), 100);
  const old = optionOf(reaction, "expr_form");
  const cause = {
    name: "target-type-missing",
    title: `its target ${target} is taken for a glob of minion ids`,
    why: "Without tgt_type, a target is matched against ids. When it matches nobody, Salt publishes nothing and logs no error.",
    fix: [
      {
        note: old
          ? "change expr_form to tgt_type"
          : `add tgt_type: ${type}${type === "grain" ? ", or pillar if it is a pillar key" : ""}`,
      },
    ],
    isSure: !old,
  };
  return { places: [placeIn(sls, tgt.index, "needs tgt_type")], cause };
}

function filesNear({ all, config }: Tree, path: string): { beside: SourceFile[]; meant: SourceFile | undefined } {
  const folder = folderOf(path).replace(/^\//, config?.hostRoot ?? "/");
  const isServed = path.startsWith("salt://");
  const beside = all.filter((file) =>
    isServed ? folderOf(file.path).endsWith(folderOf(path).slice(6)) : folderOf(file.path) === folder,
  );
  const near = nearestName(
    baseOf(path),
    beside.map((file) => baseOf(file.path)),
  );
  const meant =
    beside.find((file) => baseOf(file.path) === near) ?? all.find((file) => baseOf(file.path) === baseOf(path));
  return { beside, meant };
}

/** What is wrong with a reactor's path. A folder of which the input holds nothing may just not have been sent. */
export function wrongPath(tree: Tree, reactor: Reactor): Located | undefined {
  const { path, files } = reactor;
  const blame = (title: string, note: string): Located => ({
    places: [reactor.placeOf("path", `names ${path}`)],
    cause: { name: "reactor-path-wrong", title, fix: [{ note }, RELOAD], isSure: false },
  });
  if (!isAbsolute(path) && !path.startsWith("salt://"))
    return blame(
      `the path ${path} is relative to the master's working folder`,
      "begin the path with / or with salt://",
    );
  if (files.length > 0) return undefined;
  const { beside, meant } = filesNear(tree, path);
  if (meant) return blame(`the file is ${meant.path}`, "correct the path");
  return beside.length > 0 ? blame(`there is no ${path}`, "put the file there, or correct the path") : undefined;
}

/** The line behind an error that the reactor logged, and the event that it did not fit. */
export const loggedReaction: Examiner = ({ context, scene: { error }, occurrence: { reason, message } }) => {
  if (!reason?.name.startsWith("reactor-")) return undefined;
  const { chains } = context.reactors;
  const { path, reaction: id } = reason.facts;
  const own = chains.filter((chain) => isLoggedFor(chain, reason));
  if (reason.name === "reactor-file-missing") {
    const reactor = own.find((chain) => chain.reactor.files.length === 0)?.reactor;
    const meant = reactor && filesNear(context.tree, reactor.path).meant;
    return (
      reactor && {
        places: [
          reactor.placeOf("path", "names it"),
          ...(meant ? [{ file: meant.path, note: "may be the one meant" }] : []),
        ],
      }
    );
  }
  if (id !== undefined) {
    const named = own
      .flatMap(({ reactor }) => reactor.files)
      .flatMap((sls) => reactionsIn(sls.outline).flatMap((each) => (each.id === id ? { sls, each } : [])));
    const faulty = named
      .map(({ sls, each }) => wrongTarget(sls, each))
      .find((each) => each?.cause?.name === "target-missing");
    const [only] = new Set(named.map(({ sls }) => sls)).size === 1 ? named : [];
    return faulty ?? (only && { places: [placeIn(only.sls, only.each.entry.index, "could not be started")] });
  }
  // The log does not name the event. It is one that the reactor matches, or else the only one of that moment.
  const at = message?.provenance.at ?? Number.NaN;
  const recent = context.facts.customEvents.all.filter(
    ({ provenance }) => at - provenance.at > -SECOND / 100 && at - provenance.at < SECOND,
  );
  const events = own.length > 0 ? own.flatMap((chain) => chain.events) : recent.length === 1 ? recent : [];
  const source = error?.source && error.words.includes("has no attribute") ? error.source : "";
  const cause = events.map((event) => missingEventKey(source, event, true)).find(Boolean);
  const [sls] = path ? reactorFiles(context, path) : [];
  const index = sls?.file.lines().findIndex((line) => line.trim() === source.trim()) ?? -1;
  const line = error?.excerpt?.line;
  const places =
    sls && index >= 0 ? [placeIn(sls, index, "reads it")] : path ? [{ file: path, line, note: "reads it" }] : [];
  return cause && { places, cause };
};
