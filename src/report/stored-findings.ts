import { subjectOf } from "../salt/fingerprint.js";
import { commandsOfState } from "../salt/secrets/command-line.js";
import { maskSecrets, quoteTypedCommand } from "../salt/secrets.js";
import type { Baseline } from "./options.js";

const MOST_HOSTS = 20;

/** A finding of a stored report, as today's findings are compared with it. */
export interface StoredFinding {
  finding: Baseline["findings"][number];
  /** The ids that its subject has today, one for each minion whose name may be part of it. None for an unknown error of a log. */
  baseIds: string[];
  /** For an error, the lines by which it was shown. */
  lines?: string[];
}

/**
 * The one migration of stored reports. Earlier releases made an error's id of the line that they displayed, so the id
 * is made afresh from the stored fields, which is right for a report of any release.
 */
export function storedFindingsOf({ findings, jobs = [] }: Baseline): StoredFinding[] {
  const funs = new Map(jobs.map(({ key, fun }) => [key, fun ?? undefined]));
  return findings.map((finding): StoredFinding => {
    const { id, code, reason, title, error, minions } = finding;
    if (error) {
      const hosts = minions.length > 0 ? minions.slice(0, MOST_HOSTS) : [id.includes(":master-") ? undefined : ""];
      const fun = funs.get(finding.jobs?.[0] ?? "");
      // Earlier releases also showed the whole of a command line that was a state's ID.
      const { stateId = "" } = error;
      const isCommand = commandsOfState(error.fun, stateId, stateId).length > 0;
      const stateIds = [maskSecrets(stateId), ...(isCommand ? [quoteTypedCommand(stateId)] : [])];
      return {
        finding,
        baseIds: stateIds.flatMap((each) =>
          hosts.map((host) => `${code}:${subjectOf({ ...error, stateId: each }, fun, host)}`),
        ),
        lines: [error.message, ...error.message.split(/(?<=:) /, 2).slice(1), error.detail ?? ""].map(maskSecrets),
      };
    }
    if (code !== "logged-error" && code !== "printed-error") return { finding, baseIds: [id] };
    if (reason) return { finding, baseIds: [id, id.replace(/-\d+$/, "")] };
    const quotes = (finding.evidence ?? []).flatMap(({ quote }) => quote ?? []).slice(0, 1);
    return { finding, baseIds: [], lines: [title.replace(/^.{1,255}? logged: /, ""), ...quotes].map(maskSecrets) };
  });
}
