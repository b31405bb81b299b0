import { functionName } from "../../salt/functions.js";
import { isStateRun, statesOf } from "../../salt/states.js";
import { jidTime } from "../../salt/time.js";
import { type Data, isData, nameOf, namesOf, numberOf, textOf } from "../../salt/values.js";
import type { Provenance, ReportedJob, ReportedResult } from "../observation.js";
import type { Line } from "../text/clean.js";
import type { Command } from "./command.js";
import { type Entry, entriesOf, type Item, isCommandResult, NO_RETURN } from "./entry.js";

export type Sight = (line: Line) => Provenance;

const LOOKUPS = ["jobs.lookup_jid", "jobs.list_job", "jobs.print_job"];
/** Batches and runners print these beside the results, as if they were minions. */
const BESIDE_RESULTS = ["retcode", "jid", "outputter"];
const MOST_CITED_STATES = 50;
const HINTED_JID = /jobs\.lookup_jid\s+([\w#*-]{8,64})/;

/** The jid, from wherever the command or its output happens to show it. */
export function jidOf(command: Command | undefined, items: Item[]): string | undefined {
  if (command?.program === "salt-run")
    return LOOKUPS.includes(command.fun ?? "") ? command.args[0]?.replace(/^jid=/, "") : undefined;
  // Each wave of a batch has a jid of its own, and none of them is the run's.
  if (items.some((item) => item.kind === "wave")) return undefined;
  for (const item of items) {
    const hinted =
      item.kind === "entry" && typeof item.value === "string" && NO_RETURN.test(item.value)
        ? HINTED_JID.exec(item.value)?.[1]
        : undefined;
    if (item.kind === "jid" || hinted) return item.kind === "jid" ? item.jid : hinted;
  }
  return undefined;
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

function jobRecordOf(entries: Entry[]): Data | undefined {
  const only = entries.length === 1 ? entries[0] : undefined;
  if (only && isData(only.value) && "Function" in only.value && "Target" in only.value)
    return { jid: only.id, ...only.value };
  const record = Object.fromEntries(entries.map(({ id, value }) => [id, value]));
  return "Function" in record && "Target" in record ? record : undefined;
}

export const isJobRecord = (items: Item[]): boolean => jobRecordOf(entriesOf(items)) !== undefined;

/** Data printed on one line holds whole returns, so only the minion's id is quoted from it. */
function sightOfEntry({ id, line }: Entry, sight: Sight): Provenance {
  if (!/\{\s?u?["']/.test(line.text)) return sight(line);
  return !line.text.includes(id) ? { ...sight(line), quote: undefined } : sight({ ...line, text: id });
}

function addItem(run: ReportedJob, item: Item, sight: Sight): void {
  if (item.kind === "wave") run.waves?.push(item.minions);
  else if (item.kind === "error-exit") run.errorExit = sight(item.line);
  else if (item.kind === "no-match") run.matchedNobody = true;
  else if (item.kind === "missed-ping")
    run.results.push({ minion: item.minion, provenance: sight(item.line), ret: {}, silence: "missed-ping" });
  else if (item.kind === "entry" && !BESIDE_RESULTS.includes(item.id))
    run.results.push({
      ...resultOf(item.id, item.value, sightOfEntry(item, sight)),
      isCut: item.isCut || (isData(item.value) && item.value._damaged === true),
      stateLines: failedStateLines(item, sight),
    });
}

/** Where each failed state begins: at its `ID:`, its terse line or its key. */
function failedStateLines({ value, lines }: Entry, sight: Sight): Map<string, Provenance> | undefined {
  if (!isStateRun(value)) return undefined;
  const found = new Map<string, Provenance>();
  for (const { id } of statesOf(value, (data) => data.result === false).slice(0, MOST_CITED_STATES)) {
    const isOwn = ({ text }: Line, at: number): boolean =>
      text.endsWith(`ID: ${id}`)
        ? lines.slice(at + 1, at + 8).some((each) => each.text.endsWith("Result: False"))
        : text.includes(`_|-${id}_|-`) || (text.includes(`Name: ${id}`) && text.includes("Failed"));
    const line = lines.find(isOwn);
    // A key or a terse line holds the state's name, which may be a command with a secret in it.
    if (line && !found.has(id))
      found.set(id, { ...sight(line), quote: line.text.endsWith(`ID: ${id}`) ? sight(line).quote : undefined });
  }
  return found;
}

/** `--summary` names the minions whose retcode was not 0. */
function addFailures({ results }: ReportedJob, items: Item[]): void {
  const failed = new Set(items.flatMap((item) => (item.kind === "failed" ? item.minions : [])));
  for (const { minion, ret, silence } of failed.size > 0 ? results : [])
    if (!silence) ret.success = !failed.has(minion);
}

/** Only an orchestration has states of the `salt` module. */
const holdsSteps = ({ ret }: ReportedResult): boolean =>
  isStateRun(ret.return) && Object.keys(ret.return).some((key) => key.startsWith("salt_|-"));

/** A batch prints a retcode with each result: after it or, where the keys are sorted, before it. */
function addRetcodes({ results }: ReportedJob, items: Item[]): void {
  const retcodes = entriesOf(items).filter(({ id }) => id === "retcode");
  const returned = results.filter(({ silence }) => !silence);
  if (retcodes.length !== returned.length) return;
  for (const [index, { ret }] of returned.entries()) ret.retcode = numberOf(retcodes[index]?.value);
}

/** Makes one job of a command and what it printed. */
export function runOf(
  command: Command | undefined,
  items: Item[],
  provenance: Provenance,
  jid: string | undefined,
  sight: Sight,
): ReportedJob {
  const run: ReportedJob = {
    kind: "run",
    form: "terminal",
    client: "salt",
    isPublish: false,
    provenance,
    jid,
    results: [],
  };
  const record = jobRecordOf(entriesOf(items));
  if (record) return fillFromRecord(run, record);
  if (items.some((item) => item.kind === "wave")) run.waves = [];
  for (const item of items) addItem(run, item, sight);
  addRetcodes(run, items);
  addFailures(run, items);
  if (run.waves) run.listed = run.waves.flat();
  if (!command || command.program === "salt-key") {
    if (run.results.length === 1 && run.results.every(holdsSteps))
      return { ...run, client: "salt-run", fun: "runner.state.orchestrate" };
    const isLocal = run.results.length === 1 && run.results[0]?.minion === "local";
    return isLocal ? { ...run, client: "salt-call" } : run;
  }
  if (command.program === "salt-run" && LOOKUPS.includes(command.fun ?? "")) return { ...run, client: "lookup" };
  const { program: client, tgt, tgtType, args, options } = command;
  return {
    ...run,
    client,
    isPublish: true,
    fun: client === "salt-run" ? `runner.${command.fun}` : command.fun,
    args,
    options,
    tgt,
    tgtType,
  };
}

export interface Answer {
  minion: string;
  isUp: boolean;
  line: Line;
}

/** The ping with which `manage.status` asked. */
export function pingOf(answers: Answer[], provenance: Provenance, sight: Sight): ReportedJob {
  const results = answers.map(
    ({ minion, isUp, line }): ReportedResult =>
      isUp
        ? { minion, provenance: sight(line), ret: { return: true } }
        : { minion, provenance: sight(line), ret: {}, silence: "no-response" },
  );
  return { kind: "run", form: "terminal", client: "salt", isPublish: true, fun: "test.ping", provenance, results };
}
