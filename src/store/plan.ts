/** How much of the facts is kept. These can be set tiny, to test that they change no answer. */
export interface Thresholds {
  /** The activity log is packed after this many observations, and then at growing intervals of up to `rarestSweep`. */
  firstSweep: number;
  rarestSweep: number;
  /** An endless input keeps the details of healthy returns for this many observations. */
  detailedObservations: number;
  /** Past any of these, an endless input's oldest jobs remain only as counts and findings. */
  jobs: number;
  troubledOutcomes: number;
  outcomes: number;
  /** Past this many, an endless input's oldest signs of life are thinned out. */
  signsOfLife: number;
}

export const THRESHOLDS: Thresholds = {
  firstSweep: 32_768,
  rarestSweep: 100_000,
  detailedObservations: 250_000,
  jobs: 10_000,
  troubledOutcomes: 200_000,
  outcomes: 2_000_000,
  signsOfLife: 3_000_000,
};

/** What to keep. It is fixed before reading, since input is never read twice. No verdict depends on it. */
export interface Plan {
  /** Arguments and bodies, unmasked. */
  keepsData: boolean;
  /** The state counts and progress of healthy returns. */
  keepsHealthyDetails: boolean;
  /** Those counts also name each SLS that ran. */
  listsSls?: boolean;
  /** Each state run, with the states that it changed. */
  keepsStateRuns: boolean;
  /** Each progress event, and not just the last: of the selected job, or else of all. */
  keepsProgressSteps: boolean;
  /** Part of the jid that the view is about. That job keeps all its details. */
  selectedJob: string | undefined;
  isEndless: boolean;
  thresholds: Thresholds;
}
