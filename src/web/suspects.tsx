import type { JSX } from "preact";
import { printable } from "../render/printable.js";
import { otherSuspects, ruledOutText } from "../render/wording.js";
import type { Finding, Suspect } from "../report/types.js";
import { PositionLink } from "./evidence.js";
import { Steps } from "./steps.js";

const TONES: Record<Suspect["standing"], string> = {
  shown: "error",
  likely: "warning",
  possible: "info",
  "ruled-out": "pending",
};

function SuspectItem({ suspect, finding }: { suspect: Suspect; finding: Finding }): JSX.Element {
  const { title, standing, evidence, check = null, checkNote = "", fix = [] } = suspect;
  // The steps of a suspect that leads are the finding's own.
  const isOther = otherSuspects(finding).includes(suspect);
  const checks = check || checkNote ? [{ command: check, note: checkNote }] : [];
  return (
    <li class={`suspect ${standing}`}>
      <span class={`badge ${TONES[standing]}`}>{standing.replace("-", " ")}</span>
      <div>
        <strong>{printable(title)}</strong>
        {evidence
          .flatMap((at) => finding.evidence[at] ?? [])
          .map((cited) => (
            <p key={cited} class="faint">
              <PositionLink position={cited} /> {printable(cited.note)}
            </p>
          ))}
        {isOther && (
          <div class="columns">
            <Steps heading="Check" steps={checks} />
            <Steps heading="Fix, if so" steps={fix} />
          </div>
        )}
      </div>
    </li>
  );
}

export function Suspects({ finding }: { finding: Finding }): JSX.Element | null {
  const { suspects = [] } = finding;
  // A lone suspect that leads is told by the finding's title.
  if (otherSuspects(finding).length === 0 && !ruledOutText(finding)) return null;
  return (
    <>
      <h4>Suspects</h4>
      <ul class="suspects">
        {suspects.map((suspect) => (
          <SuspectItem key={suspect.name} suspect={suspect} finding={finding} />
        ))}
      </ul>
    </>
  );
}
