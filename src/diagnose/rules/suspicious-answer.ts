import { type Block, placeOfLine } from "../../input/document/block.js";
import { reasonByRule } from "../../salt/reasons/match.js";
import type { Typed } from "../../salt/reasons/scene.js";
import { maskSecrets } from "../../salt/secrets.js";
import { clip, groupBy, isData } from "../../salt/values.js";
import type { Advice, Citation } from "../advice.js";
import type { RuleContext } from "../context.js";
import { adviceOfReason } from "../reason-advice.js";
import type { Occurrence, SurveyRule } from "../rule.js";
import { EMPTY_ANSWERS } from "../suspects/empty-answer.js";

/** What one minion printed for one command. */
interface Answer {
  command: Typed;
  fun: string;
  args: string[];
  minion: string;
  place: number;
  value: unknown;
  /** The keys and the texts in the value, in their order. A key ends with a colon. */
  lines: string[];
}

interface Doubt extends Pick<Occurrence, "confidence"> {
  advice: Omit<Advice, "evidence">;
  note: string;
  against?: Answer;
}

const FUNCTION = /^(?:pillar|grains|mine|publish|state|cmd|cp|saltutil)\.\w+$/;
const NOTHING = /^(?:-{10}|\{\}|\[\]|''|""|)$/;
const SHELL_ERROR =
  /^(?:\S{0,60}sh|[\w.-]{1,30}): .{0,200}(?:not found|No such file or directory|Permission denied)$|is not recognized as (?:an internal|the name)/;

function linesOf(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(linesOf);
  if (isData(value)) return Object.entries(value).flatMap(([key, item]) => [`${key}:`, ...linesOf(item)]);
  return String(value)
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => !NOTHING.test(line));
}

function answersOf(block: Block, command: Typed | undefined): Answer[] {
  const { answers = [], command: typed } = block;
  const { fun = "", args: all = [] } = typed?.call ?? {};
  if (!command?.hasWorked || !FUNCTION.test(fun)) return [];
  const args = all.filter((word) => !/^\w+=/.test(word));
  return answers.map(({ id, value, number }) => ({
    command,
    fun,
    args,
    minion: id,
    place: placeOfLine(block, number),
    value,
    lines: linesOf(value),
  }));
}

/** `pillar.item` and `grains.item` print the key even where it has no value. */
const isEmpty = ({ fun, args, lines }: Answer): boolean =>
  lines.every((line) => fun.endsWith(".item") && args.includes(line.slice(0, -1)));

/** Whether the keys of a path such as `a:b` stand one after another in it, with a value below the last. */
function holdsPath({ lines }: Answer, path: string): boolean {
  let at = 0;
  for (const key of path.split(":")) {
    at = lines.indexOf(`${key}:`, at) + 1;
    if (at === 0) return false;
  }
  return at < lines.length;
}

function pillarDoubt(answer: Answer, fresh: Answer, key: string): Doubt {
  const isNested = !(isData(fresh.value) && Object.hasOwn(fresh.value, key.split(":")[0] ?? ""));
  const title = `pillar.items has ${key}, and ${answer.fun} has not`;
  const advice: Doubt["advice"] = isNested
    ? {
        title: `${title}, because the key lies below another`,
        why: "A lookup starts at the top of the pillar.",
        check: [],
        fix: [{ note: `name the whole path, as in parent:${key}` }],
      }
    : {
        title: `${title}, because the minion's copy of the pillar is old`,
        why: "pillar.items has the master compile the pillar afresh. The other pillar functions, and targeting, read the copy in the minion's memory.",
        check: [],
        fix: [
          { salt: "saltutil.refresh_pillar", tried: /refresh_pillar/, note: "renews that copy" },
          { note: "if a refresh does not help, restart the minion, and see that no pillarenv is set on only one side" },
        ],
      };
  return { advice, confidence: "high", note: "has no value for it", against: fresh };
}

function doubtOf(answer: Answer, others: Answer[], isComplainedOf: boolean): Doubt | undefined {
  const { fun, args, value, lines, command } = answer;
  if (fun.startsWith("cmd.")) {
    const line = lines.find((each) => SHELL_ERROR.test(each));
    const hasFailed = isData(value) && Boolean(value.retcode);
    if (!line || hasFailed || /\b(?:cat|tail|grep|journalctl)\b/.test(command.text)) return undefined;
    const advice = {
      title: `the command printed an error, and the output shows no exit status: ${clip(maskSecrets(line), 200)}`,
      why: "The status is that of the last command in a pipe or a list, and cmd.run prints none. So a failure can pass for a success.",
      check: [{ note: "run it again with cmd.run_all, which gives the status and both streams" }],
      fix: [{ note: "mend what that line names; Salt's shell reads no profile, so use full paths" }],
    };
    return { advice, confidence: "medium", note: "printed an error" };
  }
  if (fun.startsWith("state.")) return undefined;
  const isSame = (other: Answer): boolean => other.fun === fun && other.args.join() === args.join();
  if (!isEmpty(answer) || others.some((other) => other.place > answer.place && isSame(other))) return undefined;
  const key = /^[\w:.*-]{1,100}$/.exec(args[fun === "mine.get" ? 1 : 0] ?? "")?.[0];
  const fresh = others.findLast((other) => other.fun === "pillar.items" && key && holdsPath(other, key));
  if (key && fresh && /^pillar\.(?:get|item|raw)$/.test(fun)) return pillarDoubt(answer, fresh, key);
  const known = EMPTY_ANSWERS.find((each) => each.fun.test(fun) && (isComplainedOf || !each.isOftenNormal));
  if (!known) return undefined;
  const { why, suspects, check } = known;
  const title = `${fun} gave nothing${key ? ` for ${key}` : ""}`;
  return {
    advice: { title, why, suspects, check, facts: { key }, fix: [] },
    confidence: "low",
    note: "gave an empty answer",
  };
}

function occurrenceOf({ pasted, facts }: RuleContext, answer: Answer, doubt: Doubt): Occurrence[] {
  const { advice, note, against, confidence } = doubt;
  const block = pasted.blockAt(answer.place);
  if (!block) return [];
  const citing = ({ place, minion }: Answer, said: string): Citation => ({
    provenance: { at: block.provenance.at, timing: "guess", place, quote: `${minion}:` },
    note: said,
  });
  const citation = citing(answer, `${answer.fun} ${note}`);
  const evidence = [citation, ...(against ? [citing(against, "pillar.items shows the key")] : [])];
  return [
    {
      rule: suspiciousAnswer,
      subject: `${answer.fun}${against ? "-differs" : ""}`,
      minion: facts.findMinion(answer.minion)?.id,
      confidence,
      citation,
      advise: () => ({ ...advice, evidence }),
    },
  ];
}

/** The summary shows it by itself, whatever command or wrapper printed it. */
function emptyRuns({ pasted, facts }: RuleContext): Occurrence[] {
  const summaries = pasted.find(["output"], /^\s*Summary(?: for \S+)?$/);
  return pasted.find(["output"], /^\s*Total states run: +0$/).flatMap(({ place }): Occurrence[] => {
    const [block, summary] = [pasted.blockAt(place), summaries.findLast((each) => each.place < place)];
    if (!block) return [];
    const minion = facts.findMinion(summary?.text.trim().split(" ")[2] ?? "")?.id;
    const quote = "Total states run: 0";
    const citation: Citation = {
      provenance: { at: block.provenance.at, timing: "guess", place, quote },
      note: "no state ran",
    };
    const reason = reasonByRule("empty-run");
    const advise = (): Advice => ({ ...adviceOfReason(reason), evidence: [citation] });
    const command = pasted.commandAt(place);
    // Only the command shows that an SLS was asked for, and not something that a wrapper makes of it.
    const confidence = command?.hasWorked ? "high" : "medium";
    const subject = command?.words.find((word) => FUNCTION.test(word)) ?? "state.apply";
    return [{ rule: suspiciousAnswer, subject, minion, confidence, reason, citation, advise }];
  });
}

export const suspiciousAnswer: SurveyRule = {
  code: "suspicious-answer",
  severity: "warning",
  scope: "error",
  summary: "A command succeeded, but its answer is empty, is an error, or contradicts another.",
  meaning:
    "Salt counts an empty answer as a success. It usually means that pillar, a grain or the mine's data has not reached the minion.",
  detection:
    "In pasted output: `pillar.items` has a key that `pillar.get` or `pillar.item` lacks; a look-up in the pillar, the grains or the mine gives nothing on any minion, and is not repeated; a state run has no states; or `cmd.run` prints a shell's error and no exit status.",
  remedy: "Follow the finding's check. After a change to the pillar, run `saltutil.refresh_pillar`.",
  survey(context) {
    if (context.facts.blocks.length === 0) return [];
    const { pasted, facts } = context;
    const latest = new Set<Typed | undefined>(pasted.commands);
    const all = facts.blocks
      .flatMap((block) =>
        block.answers && block.command ? answersOf(block, pasted.commandAt(block.provenance.place)) : [],
      )
      .filter(({ command }) => latest.has(command));
    const byMinion = groupBy(all, ({ minion }) => minion);
    const doubted = [...groupBy(all, ({ command }) => command).values()].flatMap((answers) => {
      // That only some minions have a value is how a fleet is meant to be.
      const isUsual = !answers.every(isEmpty);
      return answers.flatMap((answer) => {
        const doubt = doubtOf(answer, byMinion.get(answer.minion) ?? [], pasted.complaint !== undefined);
        return doubt && !(isUsual && doubt.confidence === "low") ? occurrenceOf(context, answer, doubt) : [];
      });
    });
    return [...doubted, ...emptyRuns(context)];
  },
};
