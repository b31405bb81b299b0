import { functionName } from "../../salt/functions.js";
import { isStateRun, statesOf } from "../../salt/states.js";
import { jidTime } from "../../salt/time.js";
import { type Data, isData, nameOf, namesOf, numberOf, textOf } from "../../salt/values.js";
import type { Provenance, ReportedJob, ReportedResult } from "../observation.js";
import type { Line } from "../text/line.js";
import type { Call } from "./command.js";
import { type Entry, isCommandResult, NO_RETURN, type Printout } from "./entry.js";

export type Cite = (line: Line) => Provenance;

const LOOKUPS = ["jobs.lookup_jid", "jobs.list_job", "jobs.print_job"];
/** Batches and runners print these beside the results, as if they were minions. */
const BESIDE_RESULTS = ["retcode", "jid", "outputter"];
const MOST_CITED_STATES = 50;
const HINTED_JID = /^['"]?Minion did not return\b.*?jobs\.lookup_jid\s+([\w#*-]{8,64})/s;

const isLookup = (call: Call | undefined): boolean => call?.program === "salt-run" && LOOKUPS.includes(call.fun ?? "");

/** These runners ping every minion, and succeed however many they list as down. */
export const isRollCall = (call: Call | undefined): boolean =>
  call?.program === "salt-run" && (call.fun === "manage.status" || call.fun === "manage.down");

/** The jid, from wherever the command or its output happens to show it. */
export function jidOf(call: Call | undefined, { entries = [], jid, waves }: Printout): string | undefined {
  if (call?.program === "salt-run") return isLookup(call) ? call.args[0]?.replace(/^jid=/, "") : undefined;
  // Each wave of a batch has a jid of its own, and none of them is the run's.
  if (waves) return undefined;
  return jid ?? entries.map(({ value }) => HINTED_JID.exec(textOf(value) ?? "")?.[1]).find(Boolean);
}

function resultOf(minion: string, value: unknown, provenance: Provenance): ReportedResult {
  const isFull =
    isData(value) &&
    ("ret" in value || "return" in value) &&
    ("retcode" in value || "success" in value || "_damaged" in value);
  const ret: Data = isFull
    ? { return: value.ret ?? value.return, retcode: value.retcode, success: value.success }
    : // `cmd.run_all` gives the status of its command, which is also that of the job.
      { return: value, retcode: isCommandResult(value) ? value.retcode : undefined };
  if (typeof ret.return !== "string" || !NO_RETURN.test(ret.return)) return { minion, provenance, ret };
  return { minion, provenance, ret: {}, silence: /Not\s+connected/.test(ret.return) ? "not-connected" : "no-response" };
}

/** `jobs.list_job` prints the job's record, with its returns under `Result`. */
export function jobRecordOf(entries: Entry[]): Data | undefined {
  const [only] = entries.length === 1 ? entries : [];
  const record = isData(only?.value)
    ? { jid: only.id, ...only.value }
    : Object.fromEntries(entries.map(({ id, value }) => [id, value]));
  return "Function" in record && "Target" in record ? record : undefined;
}

function fillFromRecord(run: ReportedJob, record: Data): ReportedJob {
  const returns = isData(record.Result) ? Object.entries(record.Result) : [];
  return {
    ...run,
    client: "lookup",
    jid: run.jid ?? (jidTime(nameOf(record.jid)) === undefined ? undefined : nameOf(record.jid)),
    fun: functionName(record.Function),
    args: Array.isArray(record.Arguments) ? record.Arguments : undefined,
    tgt: record.Target,
    tgtType: textOf(record["Target-type"]),
    user: textOf(record.User),
    listed: namesOf(record.Minions),
    results: returns.map(([minion, value]) =>
      resultOf(minion, isData(value) && "return" in value ? { retcode: undefined, ...value } : value, run.provenance),
    ),
  };
}

/** Data printed on one line holds whole returns, so only the minion's id is quoted from it. */
function citeEntry({ id, line }: Entry, cite: Cite): Provenance {
  if (!/\{\s?u?["']/.test(line.text)) return cite(line);
  return line.text.includes(id) ? cite(line.with(id)) : { ...cite(line), quote: undefined };
}

/** Where each failed state begins: at its `ID:`, its terse line or its key. */
function failedStateLines({ value, lines }: Entry, cite: Cite): Map<string, Provenance> | undefined {
  if (!isStateRun(value)) return undefined;
  const found = new Map<string, Provenance>();
  for (const { id } of statesOf(value, (data) => data.result === false).slice(0, MOST_CITED_STATES)) {
    const isOwn = ({ text }: Line, at: number): boolean =>
      text.endsWith(`ID: ${id}`)
        ? lines.slice(at + 1, at + 8).some((each) => each.text.endsWith("Result: False"))
        : text.includes(`_|-${id}_|-`) || (text.includes(`Name: ${id}`) && text.includes("Failed"));
    const line = lines.find(isOwn);
    // A key or a terse line holds the state's name, which may be a command with a secret in it.
    if (line) found.set(id, line.text.endsWith(`ID: ${id}`) ? cite(line) : { ...cite(line), quote: undefined });
  }
  return found;
}

function resultsOf({ entries = [], failed }: Printout, cite: Cite): ReportedResult[] {
  const results = entries.flatMap((entry): ReportedResult | [] => {
    const { id, value, silence } = entry;
    if (BESIDE_RESULTS.includes(id)) return [];
    if (silence) return { minion: id, provenance: cite(entry.line), ret: {}, silence };
    const isCut = entry.isCut || (isData(value) && value._damaged === true);
    return { ...resultOf(id, value, citeEntry(entry, cite)), isCut, stateLines: failedStateLines(entry, cite) };
  });
  const returned = results.filter(({ silence }) => !silence);
  // A batch prints a retcode with each result: after it or, where the keys are sorted, before it.
  const retcodes = entries.filter(({ id }) => id === "retcode");
  const failures = new Set(failed);
  for (const [index, { minion, ret }] of returned.entries()) {
    if (retcodes.length === returned.length) ret.retcode = numberOf(retcodes[index]?.value);
    if (failed) ret.success = !failures.has(minion);
  }
  return results;
}

/** Says which client asked for what. Without the command, a lone result may show it. */
function requestOf(call: Call | undefined, results: ReportedResult[]): Partial<ReportedJob> {
  if (!call || call.program === "salt-key") {
    const [only] = results.length === 1 ? results : [];
    // Only an orchestration has states of the `salt` module.
    const hasSteps =
      isStateRun(only?.ret.return) && Object.keys(only.ret.return).some((key) => key.startsWith("salt_|-"));
    if (hasSteps) return { client: "salt-run", fun: "runner.state.orchestrate" };
    return { client: only?.minion === "local" ? "salt-call" : "salt" };
  }
  if (isLookup(call)) return { client: "lookup" };
  if (isRollCall(call) && results.some(({ silence, ret }) => silence || ret.return === true))
    return { isPublish: true, fun: "test.ping" };
  const { program: client, fun, tgt, tgtType, args, options } = call;
  return { client, isPublish: true, fun: client === "salt-run" ? `runner.${fun}` : fun, args, options, tgt, tgtType };
}

/** Makes one job of a command and what it printed. */
export function runOf(call: Call | undefined, printout: Printout, provenance: Provenance, cite: Cite): ReportedJob {
  const { entries = [], jid, waves, errorExit, matchedNobody } = printout;
  const run: ReportedJob = {
    kind: "run",
    form: "terminal",
    client: "salt",
    isPublish: false,
    provenance,
    jid,
    results: [],
  };
  const record = jobRecordOf(entries);
  if (record) return fillFromRecord(run, record);
  const results = resultsOf(printout, cite);
  const notices = { waves, listed: waves?.flat(), errorExit: errorExit && cite(errorExit), matchedNobody };
  return { ...run, results, ...notices, ...requestOf(call, results) };
}
