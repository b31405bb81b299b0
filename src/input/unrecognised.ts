import type { Reading } from "./reading.js";

/** Says in one line why the input gave nothing to analyse; nothing if it did give something. */
export function whyUnrecognised({ sources, problems }: Reading, names: string[]): string | undefined {
  if (sources.some(({ forms }) => forms.size > 0 && !forms.has("master-records"))) return undefined;
  const refused = sources.find(({ hasApiRefusal }) => hasApiRefusal);
  if (refused)
    return `${refused.name}: salt-api refused the token (401 Unauthorized): it has expired, or the login failed. To get a new one, log in again`;
  const [problem] = problems;
  if (problem)
    return `${problem.file}${problem.line === null ? "" : `:${problem.line}`}: ${problem.message.split(";")[0]}`;
  const name = names.length > 3 ? `${names.length} inputs` : names.join(", ");
  if (sources.every(({ lines }) => lines === 0)) return `${name}: the input is empty`;
  if (sources.some(({ hasBinaryBytes }) => hasBinaryBytes))
    return `${name}: this is binary data, not a capture, a log or printed output`;
  return `${name}: found no Salt events, log lines or output. To capture events: salt-run state.event > events.log`;
}
