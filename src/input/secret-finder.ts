import { functionName } from "../salt/functions.js";
import { SecretBlock } from "../salt/secrets/blocks.js";
import type { SecretStore } from "../salt/secrets/store.js";
import type { Data } from "../salt/values.js";
import type { Observation } from "./observation.js";

/** Salt's frequent events that are about no job, and hold no secrets. */
const ROUTINE_TAG = /^(?:salt\/(?:auth|key|beacon|minion|presence)|minion[/_]|\d+$)/;
const BUS_LINE = /^[^\t ]{1,1000}\t\{/;
/** At debug level a log is nearly all chatter, which is searched only for these. */
const NEWS_IN_LOG = /ommand ['"[]|passw|PASSW|secret|token|:\/\/[^\s/]+@|\[(?:ERROR|WARNING|CRITICAL)/g;

function readCall(secrets: SecretStore, fun: string | undefined, args: unknown, returns: (Data | undefined)[]): void {
  if (Array.isArray(args) && args.length > 0) secrets.readArguments(args, fun);
  for (const ret of returns) if (ret?.return) secrets.readReturn(fun, args, ret);
}

/** Shows the store what an observation gives away. */
export function findSecrets(secrets: SecretStore, observation: Observation): void {
  if (observation.kind === "event") {
    const { tag, data } = observation;
    if ("fun" in data) readCall(secrets, functionName(data.fun), data.fun_args ?? data.arg, [data]);
    else if (!ROUTINE_TAG.test(tag) && !tag.includes("/prog/")) secrets.readData(data);
  } else if (observation.kind === "run") {
    const returns = observation.results.map(({ ret }) => ret);
    readCall(secrets, observation.fun, observation.args, returns);
  } else if (observation.kind === "minion-log")
    readCall(secrets, observation.fun, observation.ret?.fun_args, [observation.ret]);
}

/** Shows the store the lines of one source, whatever the readers make of them: prose, prompts, files and logs. */
export class SecretLines {
  private readonly block = new SecretBlock();

  constructor(private readonly secrets: SecretStore) {}

  read(line: string): void {
    // An event is read once it is parsed.
    if (BUS_LINE.test(line)) return;
    const value = this.block.valueIn(line);
    if (value) this.secrets.readMarked(value);
    this.secrets.readMessage(line);
  }

  /** Reads whole lines of a log. */
  readLog(text: string): void {
    const news = new RegExp(NEWS_IN_LOG);
    for (let found = news.exec(text); found; found = news.exec(text)) {
      const end = text.indexOf("\n", found.index);
      this.read(text.slice(text.lastIndexOf("\n", found.index) + 1, end));
      news.lastIndex = end;
    }
  }
}
