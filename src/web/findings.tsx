import type { JSX } from "preact";
import { count, someOf } from "../diagnose/phrases.js";
import { printable } from "../render/printable.js";
import {
  affectedBy,
  errorText,
  frequencyText,
  jobTitle,
  otherSuspects,
  reasonText,
  recoveryText,
} from "../render/wording.js";
import type { Finding } from "../report/types.js";
import { aimed, type Focus } from "./aim.js";
import { EvidenceLine } from "./evidence.js";
import { FilePlaces } from "./file-places.js";
import { useModel } from "./model.js";
import { JobLink, MinionLink, usePaged } from "./parts.js";
import { useKept } from "./place.js";
import { Steps } from "./steps.js";
import { Suspects } from "./suspects.js";

/** With more findings than this, only the first few start open. */
const MOST_OPEN = 3;
const MOST_EFFECTS = 5;

function FindingBody({ whole, focus }: { whole: Finding; focus: Focus | undefined }): JSX.Element {
  const model = useModel();
  const finding = focus ? aimed(model, whole, focus) : whole;
  const { why, error, alsoFits, places, recoveredMinions = [] } = finding;
  const [minions, moreMinions] = usePaged(affectedBy(finding), 6, "minion", finding.id);
  const [jobs, moreJobs] = usePaged(finding.jobs, 4, "job", finding.id);
  const said = (finding.reason || finding.suspects) && errorText(finding);
  // Where no suspect leads, each has its own fix.
  const isOpen = finding.confidence === "low" && otherSuspects(finding).length > 0;
  const effects = model.data.findings.filter(({ causedBy }) => causedBy === finding.id).map(({ title }) => title);
  const isShared = focus !== undefined && finding.minions.length > 1;
  return (
    <>
      {why && <p>{printable(why)}</p>}
      {said && <pre class="source">{printable(said)}</pre>}
      {error?.source && !places?.some(({ text }) => text) && (
        <pre class="source">{printable(`${error.line ?? ""} │ ${error.source}`)}</pre>
      )}
      <FilePlaces places={places} />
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
          <Steps heading="Fix" steps={isOpen ? [] : finding.fix} />
        </div>
      </div>
      <Suspects finding={finding} />
      {effects.length > 0 && (
        <>
          <h4>What follows from it</h4>
          {effects.slice(0, MOST_EFFECTS).map((title) => (
            <p key={title}>{printable(title)}</p>
          ))}
          {effects.length > MOST_EFFECTS && (
            <p class="faint">And {count(effects.length - MOST_EFFECTS, "more finding")}.</p>
          )}
        </>
      )}
      {recoveredMinions.length > 0 && <p class="faint">Recovered: {printable(someOf(recoveredMinions, 12))}</p>}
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
  isUnderCause,
}: {
  finding: Finding;
  focus: Focus | undefined;
  startsOpen: boolean;
  isUnderCause: boolean;
}): JSX.Element {
  const model = useModel();
  const { id, severity, code, title, change, causedBy, outages } = finding;
  const cause = causedBy && model.data.findings.find((each) => each.id === causedBy);
  const [isOpen, setOpen] = useKept(`open ${id}`, startsOpen);
  const facts = [
    reasonText(finding),
    `${finding.confidence} confidence`,
    frequencyText(finding),
    outages && `${outages.count} outages`,
    recoveryText(finding),
  ];
  return (
    <details
      class={`finding card ${severity}${isUnderCause ? " effect" : ""}`}
      open={isOpen}
      onToggle={({ currentTarget }) => currentTarget.open !== isOpen && setOpen(currentTarget.open)}
    >
      <summary>
        <span class="code">
          {severity} · {code} {change && <span class={change === "new" ? "badge" : "badge pending"}>{change}</span>}
        </span>
        <h3>{printable(title)}</h3>
        <span class="faint">{facts.filter(Boolean).join(" · ")}</span>
        {cause && <p class="cause">Follows from: {printable(cause.title)}</p>}
      </summary>
      <FindingBody whole={finding} focus={focus} />
    </details>
  );
}

export function Findings({ findings, focus }: { findings: Finding[]; focus?: Focus }): JSX.Element | null {
  const [shown, more] = usePaged(findings, 10, "finding");
  if (findings.length === 0) return null;
  // An effect whose cause is over, or is left out by a search, stands by itself.
  const effects = new Set<Finding>();
  for (const [at, finding] of shown.entries()) {
    const above = shown[at - 1];
    const isSibling = above && effects.has(above) && above.causedBy === finding.causedBy;
    if (above && (above.id === finding.causedBy || isSibling)) effects.add(finding);
  }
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
          startsOpen={(findings.length <= MOST_OPEN && !effects.has(finding)) || index === 0}
          isUnderCause={effects.has(finding)}
        />
      ))}
      {more}
    </section>
  );
}
