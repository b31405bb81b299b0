import { SHOW_RENDERED } from "../../salt/reasons/steps.js";
import { onMinion, slsArguments } from "../commands.js";
import type { FailureRule } from "../rule.js";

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
  advise({ failure: { sls, line, message, stateId }, minion }) {
    const args = sls === "top" ? undefined : slsArguments(sls);
    const show = args ? ["state.show_sls", ...args] : [sls === "top" ? "state.show_top" : "state.show_highstate"];
    const place = line
      ? `edit the file at line ${line}; a YAML error counts its lines after Jinja has run`
      : "edit what the message names, or take back the last change to the file";
    return {
      title: sls
        ? `${sls} does not render${line ? ` at line ${line}` : ""}: ${message}`
        : `the states do not compile: ${message}`,
      why: stateId === undefined ? "" : `The file defines the ID '${stateId}' twice, often through a loop.`,
      remarks: `No state ran${sls?.includes(":") ? `: Salt stopped ${line ? `at line ${line} of` : "in"} ${sls}` : ""}.`,
      check: [
        ...(args ? [SHOW_RENDERED] : []),
        { command: onMinion(minion, ...show), note: "renders it without running anything" },
      ],
      fix: [
        {
          note:
            stateId === undefined ? place : "give each state its own ID; in a loop, put the loop's variable in the ID",
        },
      ],
    };
  },
};
