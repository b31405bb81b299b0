import type { JSX } from "preact";
import { count } from "../diagnose/phrases.js";
import { printable } from "../render/printable.js";
import { affectedBy, errorText, frequencyText, jobTitle, reasonText, recoveryText } from "../render/wording.js";
import type { Finding, Suggestion } from "../report/types.js";
import { aimed, type Focus } from "./aim.js";
import { EvidenceLine } from "./evidence.js";
import { useModel } from "./model.js";
import { CopyButton, JobLink, MinionLink, usePaged } from "./parts.js";
import { useKept } from "./place.js";

/** With more findings than this, only the first few start open. */
const MOST_OPEN = 3;

function Steps({ heading, steps }: { heading: string; steps: Suggestion[] }): JSX.Element | null {
  if (steps.length === 0) return null;
  return (
    <div>
      <h4>{heading}</h4>
      {steps.map(({ command, note }) => (
        <div class="step" key={note}>
          {command !== null && (
            <div class="command">
              <code>{command}</code>
              <CopyButton text={() => command} label="Copy" />
            </div>
          )}
          <p class={command === null ? undefined : "faint note"}>{printable(note)}</p>
        </div>
      ))}
    </div>
  );
}

function FindingBody({ whole, focus }: { whole: Finding; focus: Focus | undefined }): JSX.Element {
  const model = useModel();
  const finding = focus ? aimed(model, whole, focus) : whole;
  const { why, error, alsoFits } = finding;
  const [minions, moreMinions] = usePaged(affectedBy(finding), 6, "minion", finding.id);
  const [jobs, moreJobs] = usePaged(finding.jobs, 4, "job", finding.id);
  const said = finding.reason && errorText(finding);
  const isShared = focus !== undefined && finding.minions.length > 1;
  return (
    <>
      {why && <p>{printable(why)}</p>}
      {said && <pre class="source">{printable(said)}</pre>}
      {error?.source && <pre class="source">{printable(`${error.line ?? ""} │ ${error.source}`)}</pre>}
      <div class="columns">
        <div>
          <h4>Evidence{isShared && `, from among ${count(finding.minions.length, "minion")}`}</h4>
          {finding.evidence.map((evidence) => (
            <EvidenceLine key={evidence} evidence={evidence} finding={finding} />
          ))}
          {alsoFits.length > 0 && <p class="faint">Also fits: {alsoFits.join(", ")}</p>}
        </div>
        <div>
          <Steps heading="Check" steps={finding.check} />
          <Steps heading="Fix" steps={finding.fix} />
        </div>
      </div>
      <p class="links">
        {minions.map((id) => (
          <MinionLink key={id} id={id} />
        ))}
        {moreMinions}
        {jobs.map((key) => {
          const job = model.jobsByKey.get(key);
          return (
            <JobLink key={key} jobKey={key}>
              {job ? jobTitle(job) : "job"} <span class="faint">{job ? job.jid && `…${key.slice(-6)}` : key}</span>
            </JobLink>
          );
        })}
        {moreJobs}
      </p>
    </>
  );
}

function FindingCard({
  finding,
  focus,
  startsOpen,
}: {
  finding: Finding;
  focus: Focus | undefined;
  startsOpen: boolean;
}): JSX.Element {
  const { id, severity, code, title, change } = finding;
  const [isOpen, setOpen] = useKept(`open ${id}`, startsOpen);
  const facts = [
    reasonText(finding),
    `${finding.confidence} confidence`,
    frequencyText(finding),
    recoveryText(finding),
  ];
  return (
    <details
      class={`finding card ${severity}`}
      open={isOpen}
      onToggle={({ currentTarget }) => currentTarget.open !== isOpen && setOpen(currentTarget.open)}
    >
      <summary>
        <span class="code">
          {severity} · {code} {change && <span class={change === "new" ? "badge" : "badge pending"}>{change}</span>}
        </span>
        <h3>{printable(title)}</h3>
        <span class="faint">{facts.filter(Boolean).join(" · ")}</span>
      </summary>
      <FindingBody whole={finding} focus={focus} />
    </details>
  );
}

export function Findings({ findings, focus }: { findings: Finding[]; focus?: Focus }): JSX.Element | null {
  const [shown, more] = usePaged(findings, 10, "finding");
  if (findings.length === 0) return null;
  return (
    <section aria-label="Findings">
      <h2>
        Findings <span class="faint">{findings.length}</span>
      </h2>
      {shown.map((finding, index) => (
        <FindingCard
          key={finding.id}
          finding={finding}
          focus={focus}
          startsOpen={findings.length <= MOST_OPEN || index === 0}
        />
      ))}
      {more}
    </section>
  );
}
