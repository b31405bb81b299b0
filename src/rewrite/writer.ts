import { FORMS, type Form } from "../input/forms.js";
import { formLine, GAP_LINE, spanLine } from "../input/markers.js";
import type {
  BusEvent,
  Context,
  Message,
  MinionStatement,
  Observation,
  Provenance,
  ReportedJob,
  ReportedResult,
} from "../input/observation.js";
import { KEY_FOLDERS } from "../input/terminal/records.js";
import { quoteCommand } from "../salt/shell.js";
import { stateKey } from "../salt/states.js";
import { formatStamp } from "../salt/time.js";
import type { Data } from "../salt/values.js";
import { pythonJson } from "./python-json.js";

/** An event's data, marked if part of it was lost, so that reading it again draws nothing from what it lacks. */
export const dataOf = ({ data, isDamaged }: BusEvent): Data => (isDamaged ? { ...data, _damaged: true } : data);

/** A tag is text from the capture too, and a tab or a line break in it would forge another event. */
export const eventLine = (event: BusEvent): string =>
  `${event.tag.replace(/[\0-\x1f\x7f]/g, "?")}\t${pythonJson(dataOf(event))}`;

function logLine({ at, timing }: Provenance, logger: string, message: string, level = "INFO    "): string {
  const time = timing === "guess" ? "" : `${formatStamp(at).slice(0, 23).replace("T", " ").replace(".", ",")} `;
  return `${time}[${logger}][${level}] ${message}`;
}

function loggedRun({
  provenance,
  jid,
  fun,
  args,
  tgt,
  tgtType,
  user,
  listed,
  results,
  isPublish,
}: ReportedJob): string[] {
  const returns = results.map(({ minion, ret }) =>
    ret.return === undefined
      ? `Got return from ${minion} for job ${jid}`
      : `return event: ${pythonJson(Object.fromEntries([[minion, { ret: ret.return, retcode: ret.retcode, jid }]]))}`,
  );
  const published = isPublish
    ? [`Published command details ${pythonJson({ fun, arg: args, tgt, jid, tgt_type: tgtType, user })}`]
    : [];
  return [...published, ...(listed ? [`Adding minions for job ${jid}: ${pythonJson(listed)}`] : []), ...returns].map(
    (message) => logLine(provenance, "salt.master", message),
  );
}

function commandOf({ client, fun, tgt, tgtType, args = [], jid }: ReportedJob): string[] | undefined {
  if (client === "lookup") return jid === undefined ? undefined : ["salt-run", "jobs.lookup_jid", jid];
  if (fun === undefined) return undefined;
  const flag = tgtType === undefined || tgtType === "glob" ? [] : [`--${tgtType.replace("_", "-")}`];
  const target =
    client === "salt" || client === "salt-ssh"
      ? [...flag, [tgt ?? "*"].flat().join(tgtType === "list" ? "," : " ")]
      : [];
  return [client, ...target, fun.replace(/^runner\./, ""), ...args.filter((arg) => typeof arg === "string")];
}

function printedResult({ minion, ret, silence, isCut }: ReportedResult): string {
  if (silence === "missed-ping") return `Minion ${minion} did not respond. No job will be sent.`;
  const full =
    ret.retcode === undefined && ret.success === undefined && !isCut
      ? (ret.return ?? null)
      : { ret: ret.return ?? null, retcode: ret.retcode, success: ret.success, _damaged: isCut || undefined };
  return pythonJson(
    Object.fromEntries([
      [
        minion,
        silence ? `Minion did not return. [${silence === "not-connected" ? "Not connected" : "No response"}]` : full,
      ],
    ]),
  );
}

/** Writes a job as `salt --out=json` would have printed it. */
function printedRun(run: ReportedJob): string[] {
  const command = commandOf(run);
  return [
    command ? `$ ${quoteCommand(command)}` : "$ salt (the command is not known)",
    ...(run.jid !== undefined && run.client !== "lookup" ? [`jid: ${run.jid}`] : []),
    ...(run.waves ?? []).map((wave) => `Executing run on ${pythonJson(wave)}`),
    ...run.results.map(printedResult),
    ...(run.matchedNobody ? ["No minions matched the target."] : []),
    ...(run.errorExit ? ["ERROR: Minions returned with non-zero exit code"] : []),
  ];
}

/** A job from the job cache becomes the events that put it there. */
function cachedRun({ provenance, jid, fun, args, tgt, tgtType, user, listed, results, client }: ReportedJob): string[] {
  const stampOf = ({ at, timing }: Provenance): string | undefined =>
    timing === "guess" ? undefined : formatStamp(at);
  const family = client === "salt-run" ? "run" : "job";
  const publish = `salt/${family}/${jid}/new\t${pythonJson({ jid, tgt_type: tgtType, tgt, user, fun, arg: args, minions: listed, _stamp: stampOf(provenance) })}`;
  const returnOf = ({ minion, ret, provenance: at }: ReportedResult): string =>
    `salt/${family}/${jid}/ret${family === "job" ? `/${minion}` : ""}\t${pythonJson({ id: minion, ...ret, jid, fun, _stamp: stampOf(at) })}`;
  return [publish, ...results.map(returnOf)];
}

function minionLogLine({ says, jid, fun, minion, ret, provenance }: MinionStatement): string {
  const messages = {
    started: fun ? `Executing command ${fun} with jid ${jid}` : `Starting a new job ${jid} with PID 0`,
    returning: ret
      ? `minion return: ${pythonJson({ ...ret, jid, fun, id: minion })}`
      : `Returning information for job: ${jid}`,
    "return-failed": `The minion failed to return the job information for job ${jid}.`,
  };
  return logLine(provenance, "salt.minion", messages[says]);
}

/** Writes of an error only the lines that show its reason, or else the one that tells most. */
function messageLines(error: Message): string[] {
  const {
    provenance,
    shape,
    side,
    host,
    minion,
    jid,
    message: text,
    detail,
    reason,
    cause,
    stateId,
    fun,
    source,
  } = error;
  const marked = error.excerpt ? `\n---\n${source}    <======================\n---` : "";
  const output = shape === "command-log" && (reason?.excerpt ?? detail);
  const told = output
    ? `${text}\nstderr: ${output}`
    : [reason?.excerpt ?? text, reason?.inner?.excerpt ?? []].flat().join("\n");
  const [module = "", name = ""] = fun?.split(".") ?? [];
  const lines = (
    stateId && cause === "state-failed" ? `${stateKey(module, stateId, "", name)}(retcode=2): ${text}` : told + marked
  ).split("\n");
  if (shape !== "error" && shape !== "warning" && shape !== "command-log") {
    const prompt = `${host ? `root@${host}:~#` : "$"} ${side === "master" ? "salt-run" : side === "minion" ? "salt-call" : "salt"} (the command is not known)`;
    return [
      prompt,
      ...(reason || cause || shape !== "printed" ? lines : [text.startsWith("ERROR") ? text : `ERROR: ${text}`]),
      "",
    ];
  }
  const [first = "", ...rest] = lines;
  const logger = `salt.${side ?? "log"}`;
  const named = minion === undefined ? [] : [logLine(provenance, logger, `Setting up the Salt Minion "${minion}"`)];
  const record = logLine(provenance, logger, first, shape === "warning" ? "WARNING " : "ERROR   ");
  const prompt = host ? [`root@${host}:~# cat log`] : [];
  return [...prompt, ...named, record, ...rest, ...(jid && !told.includes(jid) ? [`  jid=${jid}`] : [])];
}

const SIGN_IN_MESSAGES: Record<string, (id: string) => string> = {
  accept: (id) => `Authentication accepted from ${id}`,
  denied: (id) => `Authentication attempt from ${id} failed, the public keys did not match.`,
  pend: (id) => `New public key for ${id} placed in pending`,
  reject: (id) => `Public key rejected for ${id}. Key is present in rejection key dir.`,
  full: (id) => `Too many minions connected (max_minions=0). Rejecting connection from id ${id}`,
};

function contextLines(context: Context): string[] {
  switch (context.about) {
    case "version":
      return [context.side ? `salt-${context.side} ${context.version}` : `Salt: ${context.version}`];
    case "nodegroup":
      return ["nodegroups:", `  ${context.name}: '${context.expression}'`];
    case "top-entry":
      return ["base:", `  '${context.expression}':`, `    - match: ${context.matcher}`];
    case "cache":
      return [
        "$ salt-run cache.grains",
        pythonJson(Object.fromEntries([[context.minion, context.holdsData ? { saltversion: "REDACTED" } : {}]])),
      ];
    default:
      return [];
  }
}

/** Writes observations out again, each in a form from which saltscope reads the same facts. */
export class CaptureWriter {
  private readonly keys: Extract<Context, { about: "key" }>[] = [];
  private form: Form = "events";

  /** Rules ask what a form can show, so events that came from a lesser one must not pass for the whole bus. */
  private declare(form: Form): string[] {
    const declared = FORMS[form].rank === FORMS.events.rank ? "events" : form;
    const isNew = declared !== this.form;
    this.form = declared;
    return isNew ? [formLine(declared)] : [];
  }

  linesOf(observation: Observation): string[] {
    switch (observation.kind) {
      case "event":
        return [
          ...this.declare(observation.form),
          eventLine(
            observation.isTagInferred
              ? { ...observation, data: { ...observation.data, _tag_inferred: true } }
              : observation,
          ),
        ];
      case "run":
        if (FORMS[observation.form].writtenAs === "printed") return printedRun(observation);
        if (FORMS[observation.form].writtenAs === "log") return loggedRun(observation);
        return [...this.declare(observation.form), ...cachedRun(observation)];
      case "sign-in":
        return [
          logLine(observation.provenance, "salt.master", SIGN_IN_MESSAGES[observation.act]?.(observation.minion) ?? ""),
        ];
      case "minion-log":
        return [minionLogLine(observation)];
      case "context":
        if (observation.about === "key") this.keys.push(observation);
        return contextLines(observation);
      case "message":
        return messageLines(observation);
      case "gap":
        return [GAP_LINE];
      case "span":
        return [spanLine(observation)];
    }
  }

  /** The keys come last and together, since a list of accepted keys is taken to be whole. */
  lastLines(): string[] {
    const lists = [...KEY_FOLDERS].map(
      ([folder, state]) =>
        [folder, this.keys.filter((key) => key.state === state).map(({ minion }) => minion)] as const,
    );
    return this.keys.length === 0
      ? []
      : ["$ salt-key --out=json", pythonJson(Object.fromEntries(lists.filter(([, minions]) => minions.length > 0)))];
  }
}
