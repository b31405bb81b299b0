import { expect, test } from "vitest";
import { analyze } from "../../src/index.js";
import { capture, codesOf, job } from "../support/bus.js";
import { saltscope } from "../support/command.js";

const redacted = (events) => saltscope(["redact"], { input: capture(events) }).stdout;

/** Twelve jobs, each published as the one before it ends. */
const chain = (argOf) =>
  Array.from({ length: 12 }, (_, at) => {
    const run = job(at, "cmd.run", ["web1"], { arg: [argOf(at)] });
    return [run.publish, run.ret(at + 0.5, "web1", "")];
  });

test.each([
  { when: "each has another argument", events: chain((at) => `echo ${at}`), codes: [] },
  { when: "all are one call", events: chain(() => "echo"), codes: ["job-loop"] },
])("redacted jobs in a chain give $codes when $when", ({ events, codes }) => {
  expect(codesOf(analyze(redacted(events)))).toEqual(codes);
});
