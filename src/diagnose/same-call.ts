import type { Job } from "../store/job.js";
import type { Advice, Suggestion } from "./advice.js";

/** For each kind of function, the keyword arguments of the job that change its answer. */
const TAKES: [RegExp, RegExp][] = [
  [/^state\.show_top$|^cp\.list_/, /^saltenv=/],
  [/^state\.(?:apply|sls|sls_id|highstate|show_\w+)$/, /./],
  [/^pillar\.items$/, /^pillarenv=/],
];

function likeJob(step: Suggestion, job: Job | undefined, isOverSsh: boolean): Suggestion {
  const [program, ...words] = step.command ?? [];
  if (program !== "salt" && program !== "salt-call") return step;
  const takes = TAKES.find(([fun]) => words.some((word) => fun.test(word)))?.[1];
  const isGiven = (keyword: string): boolean => words.some((word) => word.startsWith(`${keyword.split("=")[0]}=`));
  const keywords = (job?.call?.keywords ?? []).filter((keyword) => takes?.test(keyword) && !isGiven(keyword));
  const client = program === "salt" && isOverSsh ? "salt-ssh" : program;
  const isJobsClient = client === (job?.origin === "salt-ssh" || job?.origin === "salt-call" ? job.origin : "salt");
  const options = isJobsClient && !words.includes("--local") ? (job?.printed?.options ?? []) : [];
  const hidden = keywords
    .filter((keyword) => keyword.endsWith("=SAME_AS_IN_THE_JOB"))
    .map((each) => each.split("=")[0]);
  return {
    command: [client, ...options, ...words, ...keywords],
    note: hidden.length > 0 ? `${step.note}; fill in the job's own ${hidden.join(" and ")}` : step.note,
  };
}

/** Makes each suggested command reach the minion as the job did, and with the job's environment and pillar. */
export function withSameCall(advice: Advice, job: Job | undefined, isOverSsh = job?.origin === "salt-ssh"): Advice {
  const adapt = (steps: Suggestion[]): Suggestion[] => steps.map((step) => likeJob(step, job, isOverSsh));
  return { ...advice, check: adapt(advice.check), fix: adapt(advice.fix) };
}
