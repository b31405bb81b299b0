import type { JSX } from "preact";
import { printable } from "../render/printable.js";
import {
  affectedBy,
  errorText,
  frequencyText,
  jobTitle,
  positionText,
  reasonText,
  recoveryText,
} from "../render/wording.js";
import type { Evidence, Finding, Suggestion } from "../report/types.js";
import type { Model } from "./model.js";
import { CopyButton, MinionLink, timeText, usePaged } from "./parts.js";
import { jobLink } from "./route.js";

/** With more findings than this, only the first few start open. */
const MOST_OPEN = 3;

function EvidenceLine({ evidence, model }: { evidence: Evidence; model: Model }): JSX.Element {
  const { file, line, note, quote, time } = evidence;
  return (
    <details class="evidence">
      <summary>
        <span class="place">{positionText(evidence, model.data.input)}</span>
        <span>{printable(note)}</span>
      </summary>
      <pre>{quote === null ? "The line's text was not kept." : printable(quote)}</pre>
      <p class="faint">
        {[line === null ? file : `${file}, line ${line}`, time && `${timeText(time)} UTC`].filter(Boolean).join(" · ")}
      </p>
    </details>
  );
}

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

function FindingCard({ finding, model, isOpen }: { finding: Finding; model: Model; isOpen: boolean }): JSX.Element {
  const { severity, code, title, why, error, alsoFits } = finding;
  const [minions, moreMinions] = usePaged(affectedBy(finding), 6, "minion");
  const [jobs, moreJobs] = usePaged(finding.jobs, 4, "job");
  const said = finding.reason && errorText(finding);
  const facts = [
    reasonText(finding),
    `${finding.confidence} confidence`,
    frequencyText(finding),
    recoveryText(finding),
    finding.change,
  ];
  return (
    <details class={`finding card ${severity}`} open={isOpen}>
      <summary>
        <span class="code">
          {severity} · {code}
        </span>
        <h3>{printable(title)}</h3>
        <span class="faint">{facts.filter(Boolean).join(" · ")}</span>
      </summary>
      {why && <p>{printable(why)}</p>}
      {said && <pre class="source">{printable(said)}</pre>}
      {error?.source && <pre class="source">{printable(`${error.line ?? ""} │ ${error.source}`)}</pre>}
      <div class="columns">
        <div>
          <h4>Evidence</h4>
          {finding.evidence.map((evidence) => (
            <EvidenceLine key={evidence} evidence={evidence} model={model} />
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
            <a key={key} href={jobLink(key)} title={key}>
              {job ? jobTitle(job) : "job"} <span class="faint">{job?.jid && `…${key.slice(-6)}`}</span>
            </a>
          );
        })}
        {moreJobs}
      </p>
    </details>
  );
}

export function Findings({ findings, model }: { findings: Finding[]; model: Model }): JSX.Element | null {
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
          model={model}
          isOpen={findings.length <= MOST_OPEN || index === 0}
        />
      ))}
      {more}
    </section>
  );
}
