import type { Provenance } from "../input/observation.js";
import { maskSecrets } from "../salt/secrets.js";
import { asCompound } from "../salt/targets.js";
import { formatDuration, SECOND } from "../salt/time.js";
import { clip } from "../salt/values.js";
import type { Job } from "../store/job.js";

/** `toLocaleString` would load the locale data, which takes longer than a small analysis. */
export const grouped = (number: number): string => String(number).replace(/\B(?=(\d{3})+$)/g, ",");

export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(number)} ${number === 1 ? noun : plural}`;
}

export const sentences = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join(" ");

/** The first few names, and how many more there are. */
export function someOf(names: readonly string[], most = 3): string {
  return names.length <= most + 1
    ? names.join(", ")
    : `${names.slice(0, most).join(", ")} and ${count(names.length - most, "more", "more")}`;
}

export function jobLabel(job: Job): string {
  return [job.fun ?? "an unnamed job", job.sls, job.call?.isDryRun && "(dry run)"].filter(Boolean).join(" ");
}

export function jobName(job: Job): string {
  if (job.jid === undefined) return job.fun === undefined ? "the job" : jobLabel(job);
  return job.fun === undefined ? `job ${job.jid}` : `${jobLabel(job)} (job ${job.jid})`.replace(") (job", ", job");
}

export function targetName(job: Job): string {
  if (job.nodegroup !== undefined) return `nodegroup ${clip(job.nodegroup, 80)}`;
  return job.target ? clip(maskSecrets(asCompound(job.target).slice(0, 1000)), 100) : "its target";
}

/** As in ", 5.0s after the publish"; nothing where the two times cannot be compared. */
export function offset(provenance: Provenance, from: Provenance, what: string): string {
  const isMeasured = provenance.timing !== "guess" && provenance.timing === from.timing && provenance.at > from.at;
  return isMeasured ? `, ${formatDuration((provenance.at - from.at) / SECOND)} after ${what}` : "";
}
