import { tried } from "../../salt/reasons/clues.js";
import type { Scene } from "../../salt/reasons/scene.js";
import type { Step } from "../../salt/reasons/steps.js";
import type { Job } from "../../store/job.js";
import type { Suggestion } from "../advice.js";
import { fill, wordsOf } from "./templates.js";

/** Where a step is taken. `anywhere` is for Salt's commands that reach the minion by themselves. */
type Machine = "host" | "minion" | "master" | "anywhere";

const SALT_DATA = "C:\\ProgramData\\Salt Project\\Salt";
const WINDOWS_FOLDERS: [RegExp, string][] = [
  [/^\/etc\/salt(?=\/|$)/, `${SALT_DATA}\\conf`],
  [/^\/var\/(?=(?:log|cache)\/salt)/, `${SALT_DATA}\\var\\`],
];
const APPLIES = /^state\.(?:apply|sls|sls_id|highstate|single)$/;
/** For each kind of function, the keyword arguments of the job that change its answer. */
const TAKES: [RegExp, RegExp][] = [
  [/^state\.show_top$|^cp\.list_/, /^saltenv=/],
  [/^state\.(?:apply|sls|sls_id|highstate|show_\w+)$/, /./],
  [/^pillar\.items$/, /^pillarenv=/],
];

const isSalts = (program = ""): boolean => /^salt(?:-\w+)?$/.test(program);

function machineOf({ host, minion, master, command }: Step): Machine {
  if (master || /^salt-(?:run|key|master)$/.test(command?.[0] ?? "")) return "master";
  return minion ? "minion" : host ? "host" : "anywhere";
}

/** Salt's usual folders and ports, as they are on this machine. */
function localized(word: string, { situation, facts }: Scene, isWindows: boolean): string {
  const port = word === "4505" ? facts.publishPort : word === "4506" ? facts.returnPort : undefined;
  const [folder, there] = (isWindows && WINDOWS_FOLDERS.find(([pattern]) => pattern.test(word))) || [];
  if (folder && there) return word.replace(folder, there).replaceAll("/", "\\");
  if (situation.isProxy && word === "salt-minion") return `salt-proxy@${facts.minion ?? "ID"}`;
  return port ?? (situation.isProxy && word === "/var/log/salt/minion" ? "/var/log/salt/proxy" : word);
}

/** The command that does the same where there is no master, or no Salt on the host. Nothing if none does. */
function forSetup(words: string[], machine: Machine, { situation: { setup }, facts }: Scene): string[] | undefined {
  const [program, ...rest] = words;
  const own = rest.filter((word) => word !== "--local");
  const isOfDaemon = words.some((word) => /salt-(?:minion|master)$|log\/salt\/(?:minion|master)|^450[56]$/.test(word));
  if (setup === "masterless") {
    if (program === "salt-call") return [program, "--local", ...own];
    if (program === "salt" && !rest[0]?.startsWith("-")) return ["salt-call", "--local", ...rest.slice(1)];
    if (program === "salt-run" && rest[0] === "config.get") return ["salt-call", "--local", ...rest];
    return isOfDaemon || (machine === "master" && isSalts(program)) || program === "salt" ? undefined : words;
  }
  if (setup === "salt-ssh") {
    if (program === "salt" || program === "salt-call")
      return ["salt-ssh", ...(program === "salt-call" ? [facts.minion ?? "TARGET"] : []), ...own];
    return isOfDaemon || program === "salt-key" || (program === "salt-pip" && machine !== "master") ? undefined : words;
  }
  return setup === "salt-cloud" && machine !== "master" && isOfDaemon ? undefined : words;
}

/** Makes a command reach the minion as the job did, with the job's environment and pillar, and as harmlessly. */
function likeJob({ command = [], note }: Suggestion, { situation }: Scene, job: Job | undefined): Suggestion {
  const [program = "", ...words] = command;
  if (!/^salt(?:-call|-ssh)?$/.test(program)) return { command, note };
  const takes = TAKES.find(([fun]) => words.some((word) => fun.test(word)))?.[1];
  const isGiven = (keyword: string): boolean => words.some((word) => word.startsWith(`${keyword.split("=")[0]}=`));
  const keywords = (job?.call?.keywords ?? []).filter((keyword) => takes?.test(keyword) && !isGiven(keyword));
  const isJobsClient = program === (job?.origin === "salt-ssh" || job?.origin === "salt-call" ? job.origin : "salt");
  const options = isJobsClient ? (job?.printed?.options ?? []).filter((option) => option !== "--local") : [];
  const hidden = keywords.filter((each) => each.endsWith("=SAME_AS_IN_THE_JOB")).map((each) => each.split("=")[0]);
  const staysDry = situation.isDryRun && words.some((word) => APPLIES.test(word)) && !isGiven("test");
  const notes = [
    note,
    staysDry && "a dry run, as the failed one was",
    hidden.length > 0 && `fill in the job's own ${hidden.join(" and ")}`,
  ];
  return {
    command: [program, ...options, ...words, ...keywords, ...(staysDry ? ["test=True"] : [])],
    note: notes.filter(Boolean).join("; "),
  };
}

function commandOf(step: Step, scene: Scene, isWindows: boolean): string[] | undefined {
  const { facts, situation } = scene;
  if (step.command) return step.command;
  if (step.salt) {
    const typed = /^[^\s@…]+$/.test(facts.target ?? "") ? facts.target : undefined;
    const target =
      facts.minion ?? (situation.isOnMaster || scene.command?.words[0] === "salt" ? (typed ?? "MINION") : undefined);
    return [...(target ? ["salt", target] : ["salt-call"]), ...wordsOf(step.salt, facts)];
  }
  const own = step.host ?? step.minion ?? step.master ?? "";
  const template = isWindows && !isSalts(own.split(" ")[0]) ? step.windows : own;
  return template === undefined ? undefined : wordsOf(template, facts).map((word) => localized(word, scene, isWindows));
}

/** Words one step for the situation. Nothing if it cannot be done there, or would bring nothing new. */
export function worded(step: Step, scene: Scene, job?: Job): Suggestion | undefined {
  const { situation, facts } = scene;
  const isNeedless = (step.gives && situation.holds.has(step.gives)) || (step.tried && tried(step.tried, "")(scene));
  if (isNeedless || (step.only && !step.only(scene))) return undefined;
  const note = step.command ? step.note : fill(step.note, facts);
  const machine = machineOf(step);
  if (machine === "anywhere" && !step.salt && !step.command) return { note };
  const isWindows = situation.isWindows && machine !== "master";
  const words = commandOf(step, scene, isWindows);
  const command = words && forSetup(words, machine, scene);
  if (!command) return undefined;
  if (situation.isContainer && /^(?:systemctl|journalctl)$/.test(command[0] ?? "") && /salt-m/.test(command.join()))
    return step.container === undefined ? undefined : { note: fill(step.container, facts) };
  const where = machine === "host" && situation.isOnMaster ? "master" : machine;
  const isElsewhere =
    where !== "anywhere" && !step.command && situation.setup !== "masterless" && command[0] !== "salt-ssh";
  const own = likeJob({ command, note: isElsewhere ? `on the ${where}: ${note}` : note }, scene, job);
  return situation.usesSudo && !isWindows && command[0] !== "sudo"
    ? { ...own, command: ["sudo", ...(own.command ?? [])] }
    : own;
}

/** Whether the input shows this command, and what it printed. */
export function isAnswered({ command }: Suggestion, { commands }: Scene): boolean {
  const gist = (words: string[]): string => words.filter((word) => word !== "sudo" && word !== "--local").join(" ");
  return (
    command !== undefined && commands.some(({ words, output }) => output.length > 0 && gist(words) === gist(command))
  );
}
