import type { Opening } from "./gate-minions.js";
import type { Job } from "./types.js";

/** The jobs by which a command is judged, and the batches among them. */
export interface Deploy {
  jobs: Job[];
  openings: Opening[];
}

/** Salt sends these to find out who is there: for a batch, for `--subset`, and for `manage.up` in a template. */
const isEnquiry = ({ fun }: Job): boolean => fun === "test.ping" || fun === "sys.list_functions";

/** `jobs` are all that one `salt` command published, in order, and `words` are its arguments. */
export function deployOfSalt(jobs: Job[], words: string[]): Deploy {
  const [first, ...rest] = jobs;
  const isAskedFor = rest.length === 0 && words.includes(first?.fun ?? "");
  if (!first || !isEnquiry(first) || isAskedFor) return { jobs, openings: [] };
  return first.fun === "test.ping" ? { jobs, openings: [{ ping: first, waves: rest }] } : { jobs: rest, openings: [] };
}

/** The list jobs that follow a ping, each to other minions that answered it. A wave is no step's own job. */
function wavesAfter(ping: Job, later: Job[], children: Set<string | null>): Job[] {
  const left = new Set(ping.minions.map(({ id }) => id));
  const waves: Job[] = [];
  for (const job of later) {
    const isSameCall = waves.length === 0 || (waves[0]?.fun === job.fun && waves[0]?.sls === job.sls);
    const isWave = job.targetType === "list" && !children.has(job.key) && isSameCall;
    if (isWave && job.minions.every(({ id }) => left.has(id))) {
      waves.push(job);
      for (const { id } of job.minions) left.delete(id);
    } else if (!children.has(ping.key) || job.fun === "test.ping") break;
  }
  return waves;
}

/** `jobs` are all that one `salt-run` command published, in order, and `jid` is the runner's own. */
export function deployOfRunner(jobs: Job[], jid: string): Deploy {
  // A batched step shows one of its waves, and is known here by its opening ping.
  const batchOf = new Map<string | null, string | null>(jobs.map(({ key, batch }) => [key, batch]));
  const steps = jobs
    .flatMap((job) => job.steps ?? [])
    .map((step) => ({ ...step, job: batchOf.get(step.job) ?? step.job }));
  const children = new Set(steps.map((step) => step.job));
  const openings = jobs.flatMap((ping, index): Opening[] => {
    if (ping.fun !== "test.ping") return [];
    const waves = wavesAfter(ping, jobs.slice(index + 1), children);
    return waves.length > 0 || steps.some((step) => step.job === ping.key && step.fun === "salt.state")
      ? [{ ping, waves }]
      : [];
  });
  const inBatches = new Set(openings.flatMap(({ ping, waves }) => [ping, ...waves]));
  const stepJobs = jobs.filter(({ key }) => children.has(key));
  // A step with `retry` names only the job of its last attempt.
  const wasRetried = (job: Job): boolean =>
    stepJobs.some(
      (last) =>
        last.fun === job.fun &&
        last.sls === job.sls &&
        last.target === job.target &&
        jobs.indexOf(last) > jobs.indexOf(job),
    );
  const isJudged = (job: Job): boolean => {
    if (job.key === jid || children.has(job.key) || inBatches.has(job)) return true;
    return job.kind === "minion" && !isEnquiry(job) && !wasRetried(job);
  };
  return { jobs: jobs.filter(isJudged), openings };
}
