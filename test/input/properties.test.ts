import fc from "fast-check";
import { expect, test } from "vitest";
import { analyze, createAnalyzer } from "../../src/index.js";
import { body } from "../support/bodies.js";
import { capture, job, python, stampAt } from "../support/bus.js";
import { ALL_FOLDERS, cases } from "../support/fixtures.js";
import { holds } from "../support/seeded.js";
import { DAMAGE, FORMS } from "../support/writers.js";

const fixtures = fc.constantFrom(...cases(...ALL_FOLDERS).map(({ text }) => text));
const id = fc.stringMatching(/^[a-z][a-z0-9.-]{0,20}[0-9]$/);

test("any cutting of the bytes into chunks gives the same report", () => {
  const damage = fc.constantFrom((same) => same, ...Object.values(DAMAGE));
  holds(
    fc.property(
      fixtures,
      damage,
      fc.array(fc.integer({ min: 1, max: 700 }), { minLength: 1 }),
      (fixture, harm, sizes) => {
        const bytes = Buffer.from(harm(fixture));
        const analyzer = createAnalyzer();
        for (let at = 0, turn = 0; at < bytes.length; at += sizes[turn++ % sizes.length])
          analyzer.write(bytes.subarray(at, at + sizes[turn % sizes.length]));
        expect(analyzer.end()).toEqual(analyze(bytes));
      },
    ),
  );
});

test.each(Object.entries(FORMS))("what is written as %s is read back", (_, write) => {
  holds(
    fc.property(
      fc.uniqueArray(fc.tuple(id, body), { selector: ([name]) => name, minLength: 1, maxLength: 3 }),
      (returns) => {
        const lines = returns.map(([name, value], index) =>
          write(`salt/job/1/ret/${name}`, { retcode: 0, id: name, return: value, fun: "x.y", _stamp: stampAt(index) }),
        );
        const { jobs, input } = analyze(capture(lines), { showData: true });
        expect(input.problems).toEqual([]);
        expect(JSON.stringify(returns.map(([name]) => jobs[0].minions.find((row) => row.id === name).data))).toBe(
          JSON.stringify(returns.map(([, value]) => value)),
        );
      },
    ),
    60,
  );
});

function nested(value, indent) {
  if (Array.isArray(value)) return value.map((item) => `${indent}- ${item}`);
  if (typeof value !== "object") return [indent + ({ true: "True", false: "False" }[value] ?? value)];
  return [
    `${indent}----------`,
    ...Object.entries(value).flatMap(([key, item]) => [`${indent}${key}:`, ...nested(item, `${indent}    `)]),
  ];
}

test("what the salt command prints is read back", () => {
  const word = fc.stringMatching(/^[g-m][a-z]{0,5}( [a-z]{1,5})?$/);
  const { printed } = fc.letrec((tie) => ({
    printed: fc.oneof(
      { maxDepth: 3 },
      word,
      fc.nat(),
      fc.boolean(),
      fc.array(word, { minLength: 1, maxLength: 3 }),
      fc.dictionary(word, tie("printed"), { maxKeys: 3, noNullPrototype: true }),
    ),
  }));
  holds(
    fc.property(
      fc.dictionary(id, printed, { minKeys: 1, maxKeys: 4 }),
      fc.array(word, { maxLength: 2 }),
      (results, args) => {
        const output = Object.entries(results).flatMap(([name, value]) => [`${name}:`, ...nested(value, "    ")]);
        const [found] = analyze(
          capture(`$ salt -t 5 -G 'a:b c' x.y ${args.map((arg) => `'${arg}'`).join(" ")}`, output),
          { showData: true },
        ).jobs;
        expect(found).toMatchObject({ fun: "x.y", target: "a:b c", targetType: "grain", args });
        expect(Object.fromEntries(found.minions.map((row) => [row.id, row.data]))).toEqual({ ...results });
      },
    ),
  );
});

test("a compound target that follows the grammar is never suspicious", () => {
  const term = fc.constantFrom("web*", "G@os:Debian", "I#@a#b", "E@^db", "L@a,b", "S@10.0.0.0/8", "P@os:(A|B)");
  const { expression } = fc.letrec((tie) => ({
    expression: fc.oneof(
      { maxDepth: 4 },
      term,
      tie("expression").map((inner) => `( ${inner} )`),
      tie("expression").map((inner) => `not ${inner}`),
      fc
        .tuple(tie("expression"), fc.constantFrom("and", "or", "not"), tie("expression"))
        .map((parts) => parts.join(" ")),
    ),
  }));
  holds(
    fc.property(expression, (tgt) => {
      const codes = (target) =>
        analyze(job(0, "x.y", [], { tgt: target, type: "compound" }).publish).findings.map(({ code }) => code);
      expect([codes(tgt), codes(`${tgt} and`)]).toEqual([[], ["suspicious-target"]]);
    }),
  );
});

test("no mangling of a capture makes the analysis throw, or leaves a problem without a finding", () => {
  const junk = fc.constantFrom(
    "",
    "{",
    "}",
    "[",
    '"',
    "'",
    "\n",
    "\t",
    ":",
    "null",
    "[]",
    "{}",
    "-1",
    "...",
    "\0",
    "----------\n",
    "__proto__",
    "**",
  );
  const edit = fc.tuple(fc.nat(), fc.nat(40), fc.oneof(junk, fc.string()));
  holds(
    fc.property(fixtures, fc.array(edit, { maxLength: 12 }), (fixture, edits) => {
      const mangled = edits.reduce(
        (whole, [at, length, insert]) =>
          whole.slice(0, at % whole.length) + insert + whole.slice((at % whole.length) + length),
        fixture,
      );
      const { jobs, findings } = analyze(mangled, { include: ["timelines", "histories", "stats"] });
      const named = new Set(findings.flatMap(({ minions }) => minions));
      expect(
        jobs
          .flatMap(({ minions }) => minions)
          .filter(({ id: name, status }) => ["silent", "failed"].includes(status) && !named.has(name)),
      ).toEqual([]);
    }),
    400,
  );
});

test("no value of any field of an event makes the analysis throw", () => {
  const tag = fc.constantFrom(
    "salt/job/1/new",
    "salt/job/1/ret/a",
    "salt/job/1/prog/a/0",
    "salt/job/2/ret/a",
    "salt/run/1/ret",
    "salt/run/1/args",
    "1",
    "salt/auth",
    "salt/key",
    "salt/presence/change",
    "salt/batch/1/new",
  );
  const key = fc.constantFrom(
    "id",
    "jid",
    "fun",
    "arg",
    "fun_args",
    "tgt",
    "tgt_type",
    "minions",
    "missing",
    "return",
    "retcode",
    "success",
    "data",
    "act",
    "user",
    "name",
    "new",
    "schedule",
  );
  const meaningful = fc.constantFrom(
    "saltutil.find_job",
    "saltutil.kill_job",
    "state.apply",
    "runner.state.orch",
    "list",
    "compound",
    "a",
    ["a"],
    ["1"],
    ["2"],
    "beacon",
  );
  holds(
    fc.property(fc.array(fc.tuple(tag, fc.dictionary(key, fc.oneof(meaningful, body))), { minLength: 1 }), (events) => {
      const lines = events.map(([name, data], index) => `${name}\t${python({ ...data, _stamp: stampAt(index * 7) })}`);
      expect(analyze(capture(lines), { include: ["timelines", "histories"] }).input.events).toBe(events.length);
    }),
    400,
  );
});
