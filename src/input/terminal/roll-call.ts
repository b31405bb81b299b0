import type { Provenance, ReportedJob, ReportedResult } from "../observation.js";
import type { Line } from "../text/clean.js";
import type { Command } from "./command.js";

const HEADING = /^"?(up|down)"?:(?: \[\]?,?)?$/;
/** An item of a list, in nested output, YAML or JSON. */
const MEMBER = /^(?:- ([\w.@-]+)|"([\w.@-]+)",?)$/;
const PUNCTUATION = /^[[\]{},]*$/;

export interface RollCall {
  answers: { minion: string; isUp: boolean; line: Line }[];
  /** How many of the lines it took. */
  length: number;
}

/** Reads what `manage.status` or `manage.down` printed. The runner succeeds, however many minions it lists as down. */
export function readRollCall(command: Command | undefined, lines: Line[]): RollCall | undefined {
  if (command?.program !== "salt-run" || !/^manage\.(?:status|down)$/.test(command.fun ?? "")) return undefined;
  const call: RollCall = { answers: [], length: 0 };
  let list = command.fun === "manage.down" ? "down" : undefined;
  for (const line of lines) {
    const text = line.text.trim();
    const [heading, member] = [HEADING.exec(text), MEMBER.exec(text)];
    if (heading) list = heading[1];
    else if (member && list) call.answers.push({ minion: member[1] ?? member[2] ?? "", isUp: list === "up", line });
    else if (!PUNCTUATION.test(text) || (text === "" && call.answers.length > 0)) break;
    call.length++;
  }
  return call.answers.length > 0 ? call : undefined;
}

/** The ping with which the runner asked. */
export function pingOf({ answers }: RollCall, provenance: Provenance, sight: (line: Line) => Provenance): ReportedJob {
  const results = answers.map(
    ({ minion, isUp, line }): ReportedResult =>
      isUp
        ? { minion, provenance: sight(line), ret: { return: true } }
        : { minion, provenance: sight(line), ret: {}, silence: "no-response" },
  );
  return { kind: "run", form: "terminal", client: "salt", isPublish: true, fun: "test.ping", provenance, results };
}
