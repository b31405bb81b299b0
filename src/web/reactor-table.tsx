import type { JSX } from "preact";
import { count, grouped, someOf } from "../diagnose/phrases.js";
import { printable } from "../render/printable.js";
import type { Reactors } from "../report/types.js";
import { useModel } from "./model.js";
import { JobLink, TableSection, usePaged } from "./parts.js";

/** Each reactor's chain: the events that matched, the jobs that followed, and what failed on the way. */
export function ReactorTable({ reactors }: { reactors: Reactors }): JSX.Element | null {
  const { jobs } = useModel().data;
  const { configured, unmatched, dropped } = reactors;
  const [shown, more] = usePaged(configured, 15, "reactor");
  if (configured.length === 0) return null;
  const tags = unmatched.map(({ tag, events }) => `${tag} (${count(events, "event")})`);
  return (
    <>
      <TableSection title="Reactors" total={configured.length} more={more}>
        <table>
          <thead>
            <tr>
              <th>Tag</th>
              <th>File</th>
              {["Events", "Jobs", "Failed", "Logged errors"].map((head) => (
                <th key={head} class="number">
                  {head}
                </th>
              ))}
              <th>Latest job</th>
            </tr>
          </thead>
          <tbody>
            {shown.map(({ tag, file, matched, ran, failed, errors }) => {
              const latest = ran ? jobs.findLast(({ trigger }) => trigger?.reactor === file) : undefined;
              return (
                <tr key={`${tag} ${file}`}>
                  <td class="mono">{printable(tag)}</td>
                  <td class="mono">{printable(file)}</td>
                  {[matched, ran, failed, errors].map((number, at) => (
                    <td key={at} class="number">
                      {number === null ? "?" : grouped(number)}
                    </td>
                  ))}
                  <td>{latest && <JobLink jobKey={latest.key}>{printable(latest.fun ?? "job")}</JobLink>}</td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </TableSection>
      {tags.length > 0 && <p>Nothing reacts to {printable(someOf(tags, 10))}.</p>}
      <p class="faint">
        A job's link to an event is inferred. A ? needs the reactor's file, or more of a tag than is kept.
        {dropped > 0 && ` The counts leave out the oldest ${count(dropped, "custom event")}.`}
      </p>
    </>
  );
}
