import type { Failure, TemplateRead } from "../../salt/failure.js";
import type { Minion } from "../../store/minion.js";
import type { Suggestion } from "../advice.js";
import { onMinion, slsArguments } from "../commands.js";
import type { FailureRule } from "../rule.js";

const READ_TEXTS: Record<TemplateRead["source"], string> = {
  mine: "mine.get, which gives nothing for a minion that is gone, has lost its key, or has sent no such mine data",
  pillar: "pillar, which may lack that key on this minion",
  grains: "grains, which may lack that key on this minion",
};

function checkOf(minion: Minion | undefined, { source, name }: TemplateRead): Suggestion {
  if (source === "mine")
    return {
      command: onMinion(minion, "mine.get", "*", name ?? "FUNCTION"),
      note: "is every host that the template asks for there?",
    };
  if (source === "grains")
    return {
      command: onMinion(minion, ...(name ? ["grains.get", name] : ["grains.ls"])),
      note: "does it have the grain?",
    };
  return {
    command: onMinion(minion, "pillar.ls"),
    note: name ? `is ${name.split(":")[0]} among its pillar's keys?` : "its pillar's keys",
  };
}

function fixOf({ reads, stateId: conflictingId, line }: Failure): string {
  if (conflictingId !== undefined) return "give each state its own ID; in a loop, put the loop's variable in the ID";
  if (reads?.some(({ source }) => source === "mine"))
    return "take hosts that are gone out of the list that the template loops over (often in pillar), or skip an empty result";
  if (reads) return "supply the missing value, or give the template a default for it";
  return line
    ? `edit the file at line ${line}; a YAML error counts its lines after Jinja has run, as slsutil.renderer shows them`
    : "the error gives no line: salt-call -l debug on the host logs each file as Jinja rendered it, and the last is the faulty one";
}

export const renderError: FailureRule = {
  code: "render-error",
  severity: "error",
  scope: "error",
  summary: "An SLS could not be rendered, so no state ran.",
  meaning:
    "Jinja or YAML rejected the file, or the states in it do not compile. An undefined value usually means that the template is fine and its data is not: pillar, grains or the mine lack what it reads. A YAML error's line number counts lines after Jinja has run.",
  detection:
    "The state run returned `Rendering SLS … failed`, `Unable to render top file`, or another list of errors in place of states.",
  remedy:
    "`state.show_sls` renders the file without running it. For an undefined value, check the data that the marked line reads.",
  advise({ failure, minion }) {
    const { sls, line, message, reads, stateId } = failure;
    const args = sls === "top" ? undefined : slsArguments(sls);
    const read = reads?.map(({ source }) => READ_TEXTS[source]).join(", and ");
    const why =
      stateId !== undefined
        ? `The file defines the ID '${stateId}' twice, often through a loop.`
        : read
          ? `The value comes from ${read}.`
          : "";
    return {
      title: sls
        ? `${sls} does not render${line ? ` at line ${line}` : ""}: ${message}`
        : `the states do not compile: ${message}`,
      why,
      lasting: { why: "No state ran." },
      knowsMore: Boolean(reads?.length),
      check: [
        ...(reads ?? []).map((each) => checkOf(minion, each)),
        {
          command: onMinion(
            minion,
            ...(args ? ["state.show_sls", ...args] : [sls === "top" ? "state.show_top" : "state.show_highstate"]),
          ),
          note: "renders it without running anything",
        },
      ],
      fix: [{ note: fixOf(failure) }],
    };
  },
};
