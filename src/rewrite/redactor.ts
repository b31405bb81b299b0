import { FORMS } from "../input/forms.js";
import type { BusEvent, MinionStatement, Observation, ReportedJob } from "../input/observation.js";
import { functionName } from "../salt/functions.js";
import { maskMarked } from "../salt/secrets/marked.js";
import { type Mask, maskFor, maskSecrets } from "../salt/secrets.js";
import { progressStateId } from "../salt/state-changes.js";
import { type Topic, topicOf, unwrapRelay } from "../salt/tags.js";
import { type Data, isData, numberOf } from "../salt/values.js";
import { Bodies, mapValues, type Removals } from "./bodies.js";

const COMMON_FIELDS = ["id", "_stamp", "_damaged", "_tag_inferred"];
/** Fields that are harmless in Salt's own events. In anybody else's, the same names may hold anything. */
const SALT_FIELDS = [
  ...["jid", "fun", "retcode", "success", "tgt_type", "user", "minions", "missing", "out", "schedule", "pid"],
  ...["act", "result", "present", "new", "lost", "type", "Minion data cache refresh"],
];

const isCustom = ({ kind }: Topic): boolean => kind === "other" || kind === "life" || kind === "beacon";

/** Takes out of observations everything that the analysis does not need. */
export class Redactor {
  readonly removed: Removals = { arguments: 0, returns: 0, changes: 0, keys: 0, other: 0, masked: 0 };
  private readonly bodies = new Bodies(this.removed);

  observation(observation: Observation): Observation {
    if (observation.kind === "event") return this.event(observation);
    if (observation.kind === "run") return this.run(observation);
    if (observation.kind === "minion-log") return { ...observation, ret: this.loggedReturn(observation) };
    return observation.kind === "context" && "expression" in observation
      ? { ...observation, expression: maskSecrets(observation.expression) }
      : observation;
  }

  event(event: BusEvent): BusEvent {
    const { data } = event;
    const topic = topicOf(unwrapRelay(event.tag).tag, data);
    const mask = maskFor(data.fun_args ?? data.arg, functionName(data.fun));
    // Salt's own tags hold ids, which may look as random as they like.
    const tag = this.bodies.masked(event.tag, isCustom(topic) && topic.kind !== "beacon" ? maskSecrets : maskMarked);
    const fields = Object.entries(data).map(([key, value]) => [
      isCustom(topic) ? maskSecrets(key) : key,
      key === "tag" && value === event.tag ? tag : this.field(data, topic, key, mask),
    ]);
    return { ...event, tag, data: Object.fromEntries(fields) };
  }

  private run(run: ReportedJob): ReportedJob {
    const { bodies } = this;
    const mask = maskFor(run.args, run.fun);
    const fun = run.client === "salt-run" && FORMS[run.form].witness === "command" ? undefined : run.fun;
    // Printed output has no retcode for a lone minion, and only the closing line says that its text is an error.
    const success = run.errorExit && run.results.length === 1 ? false : undefined;
    const results = run.results.map((result) => {
      const { retcode, success: own } = result.ret;
      return { ...result, ret: { return: bodies.body(fun, { success, ...result.ret }, mask), retcode, success: own } };
    });
    return {
      ...run,
      args: bodies.args(run.fun, run.args) as ReportedJob["args"],
      tgt: bodies.target(run.tgt),
      results,
    };
  }

  /** A return that a minion's own log shows. */
  private loggedReturn({ fun, ret }: MinionStatement): Data | undefined {
    if (!ret) return undefined;
    const body = this.bodies.body(fun, ret, maskFor(ret.fun_args, fun));
    return { return: body, retcode: ret.retcode, success: ret.success };
  }

  private field(data: Data, topic: Topic, key: string, mask: Mask): unknown {
    const { bodies } = this;
    const value = data[key];
    if (COMMON_FIELDS.includes(key) && typeof value !== "object") return value;
    if (key === "cmd" && (value === "_return" || value === "_minion_event")) return value;
    if (key === "pub") return bodies.remove("keys");
    if (isCustom(topic)) return this.scrub(value, topic.kind === "beacon");
    const fun = functionName(data.fun);
    if (topic.kind === "refusal" && key === "error")
      return { name: isData(value) && /^\w{1,40}Error$/.test(String(value.name)) ? value.name : undefined };
    if (SALT_FIELDS.includes(key)) return value;
    if (key === "tgt") return bodies.target(value);
    if (key === "arg" || key === "fun_args") return bodies.args(fun, value);
    if (key === "return") return bodies.body(fun, data, mask);
    if (topic.kind === "run" && key === "name") return bodies.masked(String(value), mask);
    if (topic.kind === "run" && key === "args" && isData(value)) return { tgt_type: value.tgt_type };
    if (topic.kind !== "progress" || key !== "data" || !isData(value)) return this.scrub(value, false);
    const { fun: started, tgt_type, user } = value;
    // A step's error comes again in the return, with the arguments that say what in it is secret.
    const id = isData(value.ret) && value.ret.__id__ !== undefined ? progressStateId(value.ret, mask) : undefined;
    const ret = isData(value.ret)
      ? { ...bodies.state({ ...value.ret, result: true }, "", mask), __id__: id, result: value.ret.result }
      : undefined;
    return { ret, len: numberOf(value.len), fun: started, tgt: bodies.target(value.tgt), tgt_type, user };
  }

  /** A beacon's measurements stay. Elsewhere a number may be a PIN, and a nested key a name. */
  private scrub(value: unknown, keepsNumbers: boolean): unknown {
    if (value === null || value === "" || typeof value === "boolean" || (keepsNumbers && typeof value === "number"))
      return value;
    return keepsNumbers && isData(value)
      ? mapValues(value, (item) => this.scrub(item, true))
      : this.bodies.remove("other");
  }
}
