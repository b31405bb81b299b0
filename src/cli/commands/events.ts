import type { BusEvent } from "../../input/observation.js";
import { Redactor } from "../../rewrite/redactor.js";
import { dataOf, eventLine } from "../../rewrite/writer.js";
import { EXIT, UserError } from "../errors.js";
import { print } from "../output.js";
import type { Invocation } from "./reports.js";
import { rewriteInputs, tell } from "./rewriting.js";

export async function events(invocation: Invocation): Promise<number> {
  const { format = "text", showData } = invocation.settings;
  if (format !== "text" && format !== "json" && format !== "ndjson")
    throw new UserError(`events has no ${format} format; choose from text, json, ndjson`);
  const redactor = new Redactor();
  let printed = 0;
  // With `json` the lines make one array.
  const separate = (line: string): string => (format === "json" ? `${printed++ === 0 ? "[" : ","}${line}` : line);
  const lineOf = (event: BusEvent): string =>
    separate(format === "text" ? eventLine(event) : JSON.stringify({ tag: event.tag, data: dataOf(event) }));
  const reading = await rewriteInputs(invocation, {
    clean(observation) {
      if (observation.kind !== "event") return undefined;
      return showData ? observation : redactor.event(observation);
    },
    write: (event) => (event.kind === "event" ? [lineOf(event)] : []),
    writeLoss: lineOf,
  });
  if (format === "json") await print([printed === 0 ? "[]\n" : "]\n"]);
  if (reading.events === 0) tell("the input holds printed output or log lines, but no bus events");
  else if (process.stderr.isTTY && Object.values(redactor.removed).some(Boolean))
    tell("arguments and returns are left out; --show-data keeps them");
  return EXIT.fine;
}
