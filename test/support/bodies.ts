import fc from "fast-check";

const tricky = fc.constantFrom(
  "result",
  "return",
  "retcode",
  "id",
  "_stamp",
  "__proto__",
  "a_|-b_|-c_|-d",
  "VALUE_TRIMMED",
  '", "retcode": 0, "jid": "',
  "'",
  "\\",
  "{",
  "}\n",
  "größe 😀",
  "",
);
export const text = fc.oneof(tricky, fc.string());
export const { value: body } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(true, false, null),
    fc.integer(),
    text,
    fc.array(tie("value"), { maxLength: 3 }),
    tie("object"),
  ),
  object: fc.array(fc.tuple(text, tie("value")), { maxLength: 4 }).map(Object.fromEntries),
}));
