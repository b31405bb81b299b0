import { allOf, anyOf, asker, type Clue, fact, inDryRun, not, says, shows } from "../../salt/reasons/clues.js";
import type { Suspect } from "../../salt/reasons/reason.js";
import { maskSecrets } from "../../salt/secrets.js";
import { clip } from "../../salt/values.js";
import { SERVICE_ENVIRONMENT } from "./command.js";

const ON_PURPOSE: Suspect = {
  name: "fails-on-purpose",
  title: "the SLS has this state fail on purpose",
  fault: "states",
  isRare: true,
  why: "Authors use such a state to stop a run when a condition of theirs is not met.",
  shownBy: [fact("function", /^test\.fail_with(?:out)?_changes$/)],
  fix: [{ note: "read the Jinja condition or the requisite around this state, and supply what it tests for" }],
};

/** For a state that failed with words that the catalogue does not know. */
export const STATE_SUSPECTS: Suspect[] = [
  ON_PURPOSE,
  {
    name: "dry-run-only",
    title: "this is a dry run, in which an earlier state has not made what it needs",
    fault: "nobody",
    isRare: true,
    favouredBy: [
      allOf(
        inDryRun,
        says(/not (?:exist|present|found|available|installed)|no such/i),
        shows("output", /Result: None/, "another state would have made a change"),
      ),
    ],
    fix: [{ note: "if an earlier state does make it, require that state, and the real run will pass" }],
  },
  {
    name: "runs-too-early",
    title: "it runs before something that it needs, which the same run sets up",
    fault: "states",
    isRare: true,
    favouredBy: [
      asker(
        /\b(?:works?|succeeds|passes|fine)\b(?<!(?:not|n't) \w+).{0,30}\bsecond (?:run|time|highstate)|\bsecond (?:run|time|highstate)\b(?:(?!\bnot\b|n't).){0,30}\b(?:works|succeeds|passes|fine)|\brun (?:it |the \w+ )?twice\b/i,
        "a second run works",
      ),
    ],
    fix: [
      {
        note: "require the state that provides it; if that installs a program or library, give it reload_modules: True",
      },
    ],
  },
  SERVICE_ENVIRONMENT,
];

const COMPLAINT = /^(?!\s*\[|\s*(?:ID|Name|Comment|Result|Failed):).*\b(?:fail\w*|error|invalid|cannot|missing)\b/i;

/** A line that the same command printed above its states. */
const complaintAbove: Clue = ({ command, place, find }) => {
  const line = find(["output", "prose"], COMPLAINT).find(
    (each) => command && each.place > command.place && each.place < place,
  );
  const complaint = line && clip(maskSecrets(line.text).trim().replace(/\s+/g, " "), 200);
  return line && [{ note: "the run printed this first", place: line.place, facts: { complaint } }];
};

const isEmptyStep = says(/No highstate or sls specified/);

export const STEP_SUSPECTS: Suspect[] = [
  {
    name: "own-check-failed",
    title: "the orchestration stopped itself after its own check said: {complaint}",
    isRare: true,
    why: "The step does nothing but end the run, so its comment is not the fault.",
    favouredBy: [allOf(anyOf(isEmptyStep, fact("function", /^test\.fail_/)), complaintAbove)],
    fix: [{ note: "mend what that check names" }],
  },
  { ...ON_PURPOSE, shownBy: [], favouredBy: [allOf(...(ON_PURPOSE.shownBy ?? []), not(complaintAbove))] },
  {
    name: "step-lacks-sls",
    title: "the step names no states to run",
    fault: "states",
    isRare: true,
    favouredBy: [allOf(isEmptyStep, not(complaintAbove))],
    fix: [
      { note: "give the salt.state step sls: or highstate: True; if Jinja fills that in, see that it is not empty" },
    ],
  },
];

export const LOCK_SUSPECTS: Suspect[] = [
  {
    name: "run-within-run",
    title: "a state starts a second state run inside the first",
    fault: "states",
    isRare: true,
    favouredBy: [
      shows(
        "sls",
        /salt-call\b.{0,60}\bstate\.\w+|^\s*- (?:name: *)?state\.(?:apply|sls|highstate)\b/,
        "an SLS calls a state function",
      ),
    ],
    fix: [
      { note: "include that SLS instead, or pass concurrent=True; with queue=True the two would wait for each other" },
    ],
  },
  {
    name: "run-starts-itself",
    title: "the minion starts a run of its own, at its start or by a schedule or reactor",
    isRare: true,
    favouredBy: [
      shows(["config", "prose"], /\bstartup_states\b|salt\/minion\/\*\/start/, "a run begins when the minion starts"),
    ],
    fix: [{ note: "keep only one of the two triggers, or set state_queue: True on the minion" }],
  },
  {
    name: "lock-stale",
    title: "the record of an earlier run was left behind",
    fault: "minion",
    isRare: true,
    favouredBy: [
      asker(
        /\bno such (?:process|pid)\b|\b(?:pid|process)\b.{0,20}\b(?:does not|doesn't) exist|\bnothing is running\b/i,
        "no such process runs",
      ),
    ],
    fix: [{ note: "once no such process runs, remove that jid's file from the minion's /var/cache/salt/minion/proc" }],
  },
];
