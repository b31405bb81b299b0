import { matchesGlob } from "../../salt/glob.js";
import { nearestName } from "../../salt/nearest.js";
import { allOf, type Clue, fact, not, typed, when } from "../../salt/reasons/clues.js";
import type { Suspect } from "../../salt/reasons/reason.js";
import type { InputLine, Scene } from "../../salt/reasons/scene.js";
import type { Step } from "../../salt/reasons/steps.js";
import { readsCache, type Target } from "../../salt/targets.js";
import type { Advice } from "../advice.js";

const LIST_KEYS: Step = { master: "salt-key -L", note: "the ids that the master knows, and which are accepted" };

/** The ids under one heading of the last `salt-key -L`. Nothing if the input has none. */
function keysUnder(heading: string, { find }: Scene): InputLine[] | undefined {
  const lines = find(["listing"], /^\s*(?:\w+ Keys:|[\w.@-]+)\s*$/).map(({ text, place }) => ({
    text: text.trim(),
    place,
  }));
  const start = lines.findLastIndex(({ text }) => text === `${heading} Keys:`);
  const end = lines.findIndex(({ text }, at) => at > start && text.endsWith(":"));
  return start < 0 ? undefined : lines.slice(start + 1, end < 0 ? undefined : end);
}

const isPending: Clue = (scene) => {
  const matches = ({ text }: InputLine): boolean => matchesGlob(scene.facts.glob ?? "", text);
  const key = keysUnder("Accepted", scene)?.some(matches) ? undefined : keysUnder("Unaccepted", scene)?.find(matches);
  return key && [{ note: "its key is not accepted", place: key.place }];
};

const nearId: Clue = (scene) => {
  const [keys = [], { glob }] = [keysUnder("Accepted", scene), scene.facts];
  if (!glob) return undefined;
  const near = nearestName(
    glob,
    keys.map(({ text }) => text),
  );
  const key = keys.find(({ text }) => text === near || text.toLowerCase().startsWith(`${glob.toLowerCase()}.`));
  return key && key.text !== glob
    ? [{ note: "the master knows {meant}", place: key.place, facts: { meant: key.text } }]
    : undefined;
};

const isUnquoted = typed(/^salt (?:-\S+ )*\* /, "the * is not quoted");

const flagMissing = (flag: string, kind: string, pattern: RegExp): Suspect => ({
  name: `${kind}-flag-missing`,
  title: `without ${flag} Salt compares it with minion ids, and does not read it as a ${kind} target`,
  fault: "caller",
  isRare: true,
  shownBy: [fact("glob", pattern)],
  fix: [{ note: `put ${flag} before the target${flag === "-G" ? ", or -I if that is a pillar key" : ""}` }],
});

const NOT_ACCEPTED: Suspect = {
  name: "key-not-accepted",
  title: "the minion's key is not accepted, or it has never reached this master",
  fault: "master",
  shownBy: [isPending],
  favouredBy: [allOf(not(isUnquoted), fact("glob", /^\*$/, "the target * matches every accepted key"))],
  check: LIST_KEYS,
  fix: [
    {
      note: "accept a waiting key with salt-key -a, once its fingerprint agrees; if none waits, see master: on the minion, and ports 4505 and 4506",
    },
  ],
};

const BY_ID: Suspect[] = [
  flagMissing("-C", "compound", /(?:^| )[GPIJLSEN]@| (?:and|or|not) /),
  flagMissing("-S", "subnet", /^\d{1,3}(?:\.\d{1,3}){3}\/\d{1,2}$/),
  flagMissing("-G", "grain", /^[\w-]+:./),
  flagMissing("-E", "regex", /^\^|\$$|\(.+\|.+\)/),
  {
    name: "quotes-kept",
    title: "the quotes reached Salt as part of the target",
    fault: "caller",
    isRare: true,
    shownBy: [fact("glob", /[‘’“”]/)],
    fix: [{ note: "type plain quotes in place of the typographic ones" }],
  },
  {
    name: "glob-unquoted",
    title: "the shell replaced the unquoted glob with the names of files",
    fault: "caller",
    isRare: true,
    favouredBy: [isUnquoted],
    fix: [{ note: "quote the target: '*'" }],
  },
  {
    name: "id-differs",
    title: ["the minion's id is {meant}", "the minion's id is not what was typed"],
    fault: "caller",
    why: "A target must match the whole id, which is often the full domain name and need not be the host's name or address.",
    favouredBy: [nearId, fact("glob", /^\d{1,3}(?:\.\d{1,3}){3}$/, "the target is an address, which needs -S")],
    ruledOutBy: [fact("glob", /^\*$/, "the target * matches any id")],
    check: LIST_KEYS,
    fix: [{ note: "use the id as salt-key lists it, or end the target with * and quote it" }],
  },
  NOT_ACCEPTED,
];

const CACHE_STALE: Suspect = {
  name: "cache-stale",
  title: "the master's cache lacks the grain or pillar value that is targeted",
  fault: "master",
  why: "The master chooses by its cached copy of each minion's data, which is renewed only when the minion asks for its pillar.",
  favouredBy: [
    when(
      ({ commands, place }) =>
        commands.some((each) => each.place < place && /grains\.(?:set|append)|cache\.clear/.test(each.text)),
      "the grains or the cache were changed just before",
    ),
  ],
  fix: [{ command: ["salt", "*", "saltutil.refresh_grains"], note: "renews the master's copy of grains and pillar" }],
};

const BY_DATA: Suspect[] = [
  CACHE_STALE,
  {
    name: "value-differs",
    title: "no minion has that value under that key",
    fault: "caller",
    fix: [{ note: "write key:value as the minions report it, with a colon for each level and no space after it" }],
  },
  { ...NOT_ACCEPTED, shownBy: [], favouredBy: [] },
];

/** Why a target that is well formed matched nobody. `written` is the target, masked. */
export function noMatchAdvice(
  target: Target | undefined,
  written: string,
): Pick<Advice, "suspects" | "facts" | "check" | "fix"> {
  if (!target) return { suspects: [...BY_ID, CACHE_STALE], check: [LIST_KEYS], fix: [] };
  if (!readsCache(target))
    return {
      suspects: BY_ID,
      facts: { glob: target.type === "glob" ? written : undefined },
      check: [LIST_KEYS],
      fix: [],
    };
  const [, kind, key] = /\b([GPIJ])@([\w.-]+):/.exec(written) ?? [];
  const ask = kind === "G" || kind === "P" ? "grains.get" : "pillar.get";
  const values: Step[] = key
    ? [
        {
          command: ["salt", "*", ask, key],
          note: "what the minions themselves have; if one has the value, the cache is stale",
        },
      ]
    : [];
  return { suspects: BY_DATA, check: key ? values : [LIST_KEYS], fix: [] };
}
