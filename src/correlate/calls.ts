import { disruptionOf } from "../salt/disruption.js";
import { decisiveKeywords, onlyStateOf, pillarKeysOf, slsNames, switchesOf } from "../salt/functions.js";
import { returnsSecrets } from "../salt/secrets/store.js";
import { comparableHighstate } from "../salt/state-changes.js";
import { detach, hashText } from "../salt/values.js";
import { showsRelease } from "../salt/versions.js";
import type { Call } from "../store/job.js";

const MOST_KNOWN = 1000;
const LONGEST_KNOWN = 300;

/** Reads what a function's arguments say. A schedule repeats one call all day, and its runs share the answer. */
export class Calls {
  private readonly known = new Map<string, Call>();
  private last: { fun: string | undefined; args: unknown; read: Call } | undefined;

  constructor(private readonly keepsArgs: boolean) {}

  of(fun: string | undefined, args: unknown): Call {
    const { last, known } = this;
    if (last && last.fun === fun && last.args === args) return last.read;
    const text = JSON.stringify(args);
    if (text.length > LONGEST_KNOWN || this.keepsArgs) return this.read(fun, args, text);
    const key = `${text}\n${fun === undefined ? "" : `:${fun}`}`;
    const read = known.get(key) ?? this.read(fun, args, text);
    if (known.size === MOST_KNOWN) known.clear();
    known.set(key, read);
    this.last = { fun, args, read };
    return read;
  }

  private read(fun: string | undefined, args: unknown, text: string): Call {
    const sls = slsNames(fun, args);
    const onlyState = onlyStateOf(fun, args);
    const call: Call = {
      sls: sls && detach(sls),
      hash: hashText(text.slice(0, 2000)),
      showsRelease: showsRelease(fun, () => text),
      showsSecrets: returnsSecrets(fun),
      keywords: decisiveKeywords(fun, args),
      ...switchesOf(fun, args),
      highstate: comparableHighstate(fun, args),
      onlyState: onlyState === undefined ? undefined : hashText(onlyState),
      disruption: disruptionOf(fun, text),
      pillarKeys: pillarKeysOf(args),
    };
    if (this.keepsArgs) call.args = args;
    return call;
  }
}
