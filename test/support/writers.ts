import { python } from "./bus.js";

/** A Python repr, with the `u` prefixes of Python 2 on request. */
export function repr(value, prefix = "") {
  if (Array.isArray(value)) return `[${value.map((item) => repr(item, prefix)).join(", ")}]`;
  if (value === null || typeof value === "boolean")
    return { null: "None", true: "True", false: "False" }[String(value)];
  if (typeof value === "number") return String(value);
  if (typeof value === "object")
    return `{${Object.entries(value)
      .map(([key, item]) => `${repr(key, prefix)}: ${repr(item, prefix)}`)
      .join(", ")}}`;
  const quote = value.includes("'") && !value.includes('"') ? '"' : "'";
  const spell = (char) =>
    ({ "\n": "\\n", "\t": "\\t", "\\": "\\\\", [quote]: `\\${quote}` })[char] ??
    (char < " " ? `\\x${char.charCodeAt(0).toString(16).padStart(2, "0")}` : char);
  return prefix + quote + [...value].map(spell).join("") + quote;
}

const logged = (text) => `2025-05-06 12:00:00,123 [salt.utils.event :284 ][DEBUG   ][112] ${text}`;

/** Each form in which an event may be written. */
export const FORMS = {
  "state.event": (tag, data) => `${tag}\t${python(data)}`,
  "spaces for the tab": (tag, data) => `${tag}    ${python(data)}`,
  "compact JSON": (tag, data) => `${tag}\t${JSON.stringify(data)}`,
  pretty: (tag, data) => `${tag}\t${JSON.stringify(data, null, 4)}`,
  "server-sent events": (tag, data) => `tag: ${tag}\ndata: ${python({ tag, data })}\n`,
  "JSON lines": (tag, data) => python({ data, tag }),
  "a table's export": (tag, data) => JSON.stringify({ id: 1, tag, data: JSON.stringify(data), master_id: "m" }),
  eventlisten: (tag, data) =>
    `Event fired at Tue May  6 10:00:00 2025\n${"*".repeat(25)}\nTag: ${tag}\nData:\n${repr(data).replace(/^(\{'\w+': \d+), /, "$1,\n ")}`,
  "a debug log": (tag, data) => logged(`Sending event: tag = ${tag}; data = ${repr(data)}`),
  "a trace log of Python 2": (tag, data) => `[TRACE   ] get_event() received = ${repr({ tag, data }, "u")}`,
  "Docker's JSON log": (tag, data) =>
    JSON.stringify({ log: `[DEBUG   ] Sending event: tag = ${tag}; data = ${repr(data)}\n`, stream: "stderr" }),
};

const eachLine = (change) => (text) => text.replace(/^.*\n/gm, (line) => `${change(line.slice(0, -1))}\n`);
const wrapped = (width) => eachLine((line) => line.match(new RegExp(`.{1,${width}}`, "gu"))?.join("\n") ?? "");
const curled = (text) =>
  text
    .replace(/(?<=^|[\s[{(])"/gm, "“")
    .replaceAll('"', "”")
    .replace(/(?<=^|[\s[{(])'/gm, "‘")
    .replaceAll("'", "’");

/** Ways of saving a capture that lose none of its content. */
export const DAMAGE = {
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "a BOM": (text) => `\ufeff${text}`,
  "UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "UTF-16, big-endian": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  "colour codes": eachLine((line) => `\x1b[0;32m${line.replace(/: /g, "\x1b[0m: \x1b[1;36m")}\x1b[0;0m`),
  "no-break spaces": (text) => text.replace(/[ \t]/g, "\u00a0"),
  "curly quotes": curled,
  "mail quoting": eachLine((line) => `> > ${line}`),
  "a code fence in prose": (text) =>
    `Hello, here's what I saw:\n\n\`\`\`console\n${text}\`\`\`\n\nAny ideas? {Thanks}\n`,
  "an indented block": eachLine((line) => `    ${line}`),
  "bold markers": (text) => text.replace(/^(salt\/\S+|\w+:$)/gm, "**$1**"),
  "blank lines between": eachLine((line) => `${line}\n`),
  "no last newline": (text) => text.trimEnd(),
  "wrapping at 80": wrapped(80),
  "wrapping at 125": wrapped(125),
  "wrapping, then mail quoting": (text) => eachLine((line) => `> ${line}`)(wrapped(72)(text)),
  journald: eachLine((line) => `May 06 12:00:00 salt.example.com salt-master[12]: ${line}`),
  "a container prefix": eachLine((line) => `salt-master_1  | ${line}`),
  "a CI prefix": eachLine((line) => `2025-05-06T10:00:00.1234567Z ${line}`),
};
