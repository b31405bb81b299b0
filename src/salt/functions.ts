import { detach, isData, nameOf } from "./values.js";

export const PROBE_FUNCTION = "saltutil.find_job";

/** Functions that read the minion's memory and nothing else. Those that may ask the master or the disk are left out. */
const QUICK = /^(test\.(ping|echo|version|true|false|arg)|grains\.(get|item|items|ls)|saltutil\.(running|is_running))$/;
const STATE_RUN = /^state\.(apply|highstate|sls|sls_id|single|top|high|low|template|template_str|pkg|test)$/;
const ORCHESTRATION = /^runner\.state\.(orch|orchestrate|sls|orchestrate_single|orchestrate_high)$/;
const KILL = /^saltutil\.(kill_job|term_job|signal_job|kill_all_jobs|term_all_jobs)$/;
const QUESTION =
  /^match\.|^test\.false$|[._](status|exists|enabled|disabled|available|missing|contains|search|check|ping|get|equals)$|\.(is|has)_/;
const FATAL_SIGNALS = ["1", "2", "3", "6", "9", "15"];

export const answersAtOnce = (fun: string | undefined): boolean => QUICK.test(fun ?? "");
export const runsStates = (fun: string | undefined): boolean => STATE_RUN.test(fun ?? "");
export const orchestrates = (fun: string | undefined): boolean => ORCHESTRATION.test(fun ?? "");
export const killsJobs = (fun: string | undefined): boolean => KILL.test(fun ?? "");
export const listens = (fun: string | undefined): boolean => fun === "runner.state.event" || fun === "state.event";
export const runsShell = (fun: string | undefined): boolean => /^(cmd|cmdmod)\./.test(fun ?? "");
/** Whether `false` is one of the function's answers, and not its way to report a failure. */
export const asksQuestion = (fun: string | undefined): boolean => QUESTION.test(fun ?? "");

/** A job's function, or its several functions joined by commas, as they are typed. */
export function functionName(fun: unknown): string | undefined {
  return Array.isArray(fun) ? fun.flatMap((name) => nameOf(name) ?? []).join(",") || undefined : nameOf(fun);
}

export function keywordArgument(args: unknown, name: string): unknown {
  if (!Array.isArray(args)) return undefined;
  for (const arg of args) {
    if (isData(arg) && name in arg) return arg[name];
    if (typeof arg === "string" && arg.startsWith(`${name}=`)) return arg.slice(name.length + 1);
  }
  return undefined;
}

/** The jid that a probe or a kill is about. */
export function subjectJid(args: unknown): string | undefined {
  return nameOf(keywordArgument(args, "jid")) ?? (Array.isArray(args) ? nameOf(args[0]) : undefined);
}

/** The jids that a kill's return says it ended. An empty return means that the job was not running there. */
export function killedJids(args: unknown, body: unknown): string[] {
  const lines = [body].flat().filter((line) => typeof line === "string");
  if (lines.length > 0) {
    const sent = [...lines.join("\n").matchAll(/Signal (\d+) sent to job (\S+)/g)];
    return sent.flatMap(([, signal = "", jid = ""]) => (FATAL_SIGNALS.includes(signal) ? [jid] : []));
  }
  const jid = subjectJid(args);
  return jid && (body === undefined || body === true) ? [jid] : [];
}

/** The SLS names of a state run or an orchestration: the one argument that a report shows by default. */
export function slsNames(fun: string | undefined, args: unknown): string | undefined {
  if (!Array.isArray(args) || !(/^state\.(apply|sls|test|show_sls)$/.test(fun ?? "") || orchestrates(fun)))
    return undefined;
  const mods = keywordArgument(args, "mods") ?? args[0];
  const names = Array.isArray(mods) && mods.every((mod) => typeof mod === "string") ? mods.join(",") : mods;
  return typeof names === "string" && /^[\w.,/*-]{1,200}$/.test(names) ? names : undefined;
}

/** The ID of the one state that `state.sls_id` runs. */
export const onlyStateOf = (fun: string | undefined, args: unknown): string | undefined =>
  fun === "state.sls_id" && Array.isArray(args) ? nameOf(keywordArgument(args, "id_") ?? args[0]) : undefined;

/** The switches of a state run that change what its return, or the lack of one, means. */
export function switchesOf(
  fun: string | undefined,
  args: unknown,
): Partial<Record<"isDryRun" | "isQueued" | "isConcurrent", boolean>> {
  if (!runsStates(fun) && !orchestrates(fun)) return {};
  const isOn = (name: string): boolean => /^(?:true|yes|on|[1-9]\d*)$/i.test(String(keywordArgument(args, name)));
  return { isDryRun: fun === "state.test" || isOn("test"), isQueued: isOn("queue"), isConcurrent: isOn("concurrent") };
}

/** Pillar may hold secrets, so it is only named. Salt refuses this value, and so cannot run the job without it. */
const SAME_PILLAR = "pillar=SAME_AS_IN_THE_JOB";
const NO_KEYWORDS: readonly string[] = [];

/** The keyword arguments of a state run that decide what it applies, as they are typed. */
export function decisiveKeywords(fun: string | undefined, args: unknown): readonly string[] {
  if (!runsStates(fun) || !Array.isArray(args) || args.length === 0) return NO_KEYWORDS;
  const plain = ["saltenv", "pillarenv", "exclude", "localconfig", "pillar_enc"].flatMap((name) => {
    const value = keywordArgument(args, name);
    if (value === undefined || value === null) return [];
    return `${name}=${/^[\w.,/*-]{1,200}$/.test(nameOf(value) ?? "") && !String(value).startsWith("REDACTED") ? value : "SAME_AS_IN_THE_JOB"}`;
  });
  return [...plain, ...(keywordArgument(args, "pillar") ? [SAME_PILLAR] : [])].map(detach);
}

const MOST_PILLAR_KEYS = 50;

/** The keys of a pillar given on the command line: as an object on the bus, and as text where it was typed. */
export function pillarKeysOf(args: unknown): string[] | undefined {
  const pillar = keywordArgument(args, "pillar");
  if (isData(pillar)) return Object.keys(pillar).slice(0, MOST_PILLAR_KEYS).map(detach);
  return typeof pillar === "string"
    ? [...pillar.slice(0, 2000).matchAll(/[{,]\s*["']?([\w.-]{1,100})["']?\s*:/g)].map(([, key = ""]) => detach(key))
    : undefined;
}
