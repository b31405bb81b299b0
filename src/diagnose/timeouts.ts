import { CLIENT_TIMEOUT, MINUTE, PROBE_TIMEOUT, SECOND } from "../salt/time.js";
import type { Job } from "../store/job.js";
import type { Probing } from "./probing.js";

/** A client sends its next probe a little after the time is up. */
const LAG = SECOND / 2;
/** People set the option to a multiple of this. */
const ROUND = 5 * SECOND;
const LONGEST_ROUND = 10 * MINUTE;

/** The time from each probe that found the job running to the next. Each wave of a batch is probed by itself. */
function pausesIn({ probes, batch }: Job): number[] {
  if (probes.length < 2 || batch?.waves) return [];
  const sent = probes
    .filter(({ hasStart, start, probe }) => hasStart && start.timing === "stamp" && probe?.asksByList)
    .sort((a, b) => a.start.at - b.start.at);
  return sent.flatMap(({ start, probe }, index) => {
    const pause = (sent[index + 1]?.start.at ?? Number.POSITIVE_INFINITY) - start.at;
    return pause <= LONGEST_ROUND && (probe?.firstRunningAt ?? Number.POSITIVE_INFINITY) < start.at + pause
      ? pause
      : [];
  });
}

/** A stalled master stretches a pause too, so a long one counts only if it is round or comes twice. */
function timeoutShownBy(pauses: number[]): number | undefined {
  const [shortest, next = Number.POSITIVE_INFINITY] = pauses.sort((a, b) => a - b);
  if (shortest === undefined) return undefined;
  if (shortest < PROBE_TIMEOUT + SECOND) return PROBE_TIMEOUT;
  return shortest % ROUND < LAG || next - shortest < LAG ? shortest - (shortest % SECOND) : undefined;
}

/** How long Salt's clients wait. Only a raised value counts, so no minion is silent sooner than by default. */
export class Timeouts {
  private usualForProbe: number | undefined;
  private usualForReturn: number | undefined;

  constructor(
    private readonly context: {
      eventful: Job[];
      probingOf(job: Job): Probing;
      masterSettings(name: string): unknown[];
    },
  ) {}

  /** `gather_job_timeout`. A client that waits for a running job sends its probes that far apart. */
  forProbe(job: Job): number {
    this.usualForProbe ??=
      timeoutShownBy(this.context.eventful.flatMap(pausesIn)) ?? this.configured("gather_job_timeout", PROBE_TIMEOUT);
    return timeoutShownBy(pausesIn(job)) ?? this.usualForProbe;
  }

  /** `timeout`, which ends with the first probe. One command's `-t` says nothing about another's. */
  forReturn(job: Job): number {
    this.usualForReturn ??= this.configured("timeout", CLIENT_TIMEOUT);
    const probed = (this.context.probingOf(job).rounds[0]?.start.at ?? Number.POSITIVE_INFINITY) - job.start.at;
    return Math.max(CLIENT_TIMEOUT, Math.min(this.usualForReturn, probed));
  }

  private configured(option: string, byDefault: number): number {
    const values = this.context.masterSettings(option).map((value) => Number(value) * SECOND || 0);
    return values.length > 0 ? Math.max(byDefault, Math.min(...values)) : byDefault;
  }
}
