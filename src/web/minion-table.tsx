import type { JSX } from "preact";
import { count } from "../diagnose/phrases.js";
import type { Highstate, Minion } from "../report/types.js";
import { useModel } from "./model.js";
import { Badge, JobLink, MinionLink, TableSection, usePaged } from "./parts.js";

export function LastHighstate({ highstate }: { highstate: Highstate }): JSX.Element {
  const { job, time, status, changed, failed } = highstate;
  const states = [failed && `${count(failed, "state")} failed`, changed && `${changed} changed`];
  return (
    <>
      <JobLink jobKey={job}>{useModel().clock(time) || "its job"}</JobLink> <Badge status={status} />{" "}
      {states.filter(Boolean).join(", ")}
    </>
  );
}

/** A failed highstate comes first, then none at all, then drift. */
const concernOf = ({ highstate, drift }: Minion): number =>
  highstate?.status === "failed" ? 3 : !highstate ? 2 : drift ? 1 : 0;

/** Each minion's last highstate, drift and release, as far as the input shows any. */
export function MinionTable({ minions }: { minions: Minion[] }): JSX.Element | null {
  const { data, zone } = useModel();
  const [hasHighstates, hasDrift, hasReleases] = (["highstate", "drift", "release"] as const).map((part) =>
    data.minions.some((minion) => minion[part] !== undefined),
  );
  const sorted = minions.toSorted((a, b) => concernOf(b) - concernOf(a) || (b.drift ?? 0) - (a.drift ?? 0));
  const [shown, more] = usePaged(sorted, 20, "minion");
  if (minions.length === 0 || !(hasHighstates || hasDrift || hasReleases)) return null;
  return (
    <TableSection title="Minions" total={minions.length} more={more}>
      <table>
        <thead>
          <tr>
            <th>Minion</th>
            {hasHighstates && <th>Last highstate ({zone})</th>}
            {hasDrift && <th>Drift</th>}
            {hasReleases && <th>Release</th>}
          </tr>
        </thead>
        <tbody>
          {shown.map(({ id, highstate, drift, release }) => (
            <tr key={id}>
              <td>
                <MinionLink id={id} />
              </td>
              {hasHighstates && (
                <td>{highstate ? <LastHighstate highstate={highstate} /> : <span class="faint">none seen</span>}</td>
              )}
              {hasDrift && <td>{drift !== undefined && count(drift, "state")}</td>}
              {hasReleases && <td>{release}</td>}
            </tr>
          ))}
        </tbody>
      </table>
    </TableSection>
  );
}
