import type { Reason } from "../salt/reasons/reason.js";
import type { Scene } from "../salt/reasons/scene.js";
import type { Step } from "../salt/reasons/steps.js";
import { quoteCommand } from "../salt/shell.js";
import { worded } from "./advice/steps.js";
import { firstKnown } from "./advice/templates.js";

export type ExplainedSteps = { command: string | null; note: string }[];

export interface Explanation extends Pick<Reason, "fault" | "summary" | "releases" | "why"> {
  reason: string;
  example: string | undefined;
  suspects: { name: string; title: string; check: ExplainedSteps; fix: ExplainedSteps }[];
  check: ExplainedSteps;
  fix: ExplainedSteps;
}

/** A Linux minion with a master, of which nothing else is known. */
const USUAL: Scene = {
  facts: { minion: "ID" },
  situation: {
    setup: "master",
    isOnMaster: false,
    isWindows: false,
    isContainer: false,
    isProxy: false,
    usesSudo: false,
    isDryRun: false,
    release: undefined,
    releaseBasis: undefined,
    holds: new Set(),
  },
  error: undefined,
  place: 0,
  command: undefined,
  commands: [],
  disruption: undefined,
  givenPillar: [],
  successes: undefined,
  answeredAt: undefined,
  servedAt: undefined,
  messages: [],
  find: () => [],
};

const explained = (steps: Step[]): ExplainedSteps =>
  steps
    .flatMap((step) => worded(step, USUAL) ?? [])
    .map(({ command, note }) => ({ command: command ? quoteCommand(command) : null, note }));

/** A reason in general, for `explain` and the manual. */
export function explanationOf({
  name,
  fault,
  summary,
  releases,
  why,
  samples,
  suspects = [],
  check,
  fix,
}: Reason): Explanation {
  return {
    reason: name,
    fault,
    summary,
    releases,
    why,
    example: samples[0],
    suspects: suspects.map((each) => ({
      name: each.name,
      title: firstKnown(each.title, {}),
      check: explained([each.check ?? []].flat()).slice(0, 1),
      fix: explained(each.fix),
    })),
    check: explained(check),
    fix: explained(fix),
  };
}
