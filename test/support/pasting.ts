import { stringify } from "yaml";
import { repr } from "./writers.js";

const each = (change) => (lines) => lines.flatMap(change);
const fenced = (lines, language = "") => [`\`\`\`${language}`, ...lines, "```"];
const cutAt = (width) => each((line) => line.match(new RegExp(`.{1,${width}}`, "g")) ?? "");
const foldedAt = (width) =>
  each((line) => line.replace(new RegExp(`(?=.{${width + 1}})(.{0,${width - 1}}\\S) `, "g"), "$1\n").split("\n"));
const html = (line) => line.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
const inYaml = (defaultStringType) => (lines) =>
  stringify({ rc: 1, stdout: lines.join("\n") }, { defaultStringType, defaultKeyType: "PLAIN" }).split("\n");
const between =
  (...file) =>
  ([command, ...output]) => [...fenced([command]), ...file, "gives", ...fenced(output)];

/** What happens to the lines of one command and its output on their way into a ticket. None removes the cause. */
export const PASTING = {
  "no indentation": each((line) => line.trimStart()),
  "no indentation, and doubled line breaks": each((line) => [line.trim(), ""]),
  "tripled line breaks": each((line) => [line, "", ""]),
  "no empty lines": (lines) => lines.filter((line) => line.trim()),
  "collapsed spaces": each((line) => line.replace(/ +/g, " ")),
  tabs: each((line) => line.replace(/^( {4})+/, (spaces) => "\t".repeat(spaces.length / 4))),
  "a trimmed first line": each((line, at) => (at ? `    ${line}` : line)),
  "lost rules": (lines) => lines.filter((line) => !/^\s*-{4,}$/.test(line)),
  "shortened rules": each((line) => line.replace(/^\s*-{4,}$/, "----")),
  "long dashes": each((line) => line.replace(/-{10,}$/, "———-")),
  "a cut tail": (lines) => lines.slice(0, lines.findLastIndex((line) => line.startsWith("Summary for")) >>> 0),
  "no line breaks": (lines) => [lines.map((line) => line.trim()).join(" ")],
  "wrapping at 60": cutAt(60),
  "wrapping at 80": cutAt(80),
  "wrapping at 117": cutAt(117),
  "wrapping, then trimming": (lines) => cutAt(80)(lines).map((line) => line.trimEnd()),
  "folding at 72": foldedAt(72),
  "folding, then mail quoting": (lines) => foldedAt(76)(lines).map((line) => `> ${line}`),
  "line numbers": each((line, at) => `${String(at + 1).padStart(6)}\t${line}`),
  "grep's line numbers": each((line, at) => `${at + 1}:${line}`),
  "a wrapper's log": each((line, at) => `2025-05-06 10:00:00,${100 + at} INFO output: ${line}`),
  Vagrant: each((line) => `    default: ${line}`),
  Packer: each((line) => `==> amazon-ebs.base: ${line}`),
  BuildKit: each((line, at) => `#12 ${(at * 0.731).toFixed(3)} ${line}`),
  Maven: each((line) => `[INFO] ${line}`),
  "comment signs": each((line) => `# ${line}`),
  "HTML entities": (lines) => ["<pre>", ...lines.map(html), "</pre>"],
  "HTML line breaks": (lines) => [lines.map(html).join("<br>")],
  "HTML escaped twice": each((line) => html(line).replaceAll("&", "&amp;")),
  "HTML with mail quoting": each((line) => `&gt; ${html(line)}`),
  "HTML divisions": (lines) => [lines.map((line) => `<div>${html(line)}</div>`).join("")],
  "a forum's code tags": (lines) => `[code]${lines.join("\n")}[/code]`.split("\n"),
  "single backticks around the output": ([command, ...output]) => [command, `\`${output.join("\n")}\``],
  "colours whose escape is spelt out, lost or replaced": each((line, at) => {
    const lost = ["ESC", "\\033", "?", "\ufffd", "←", ""][at % 6];
    return `${lost}[31m${line}${lost}[0;0m`;
  }),
  "carriage returns in caret notation": each((line) => `${line}^M`),
  "a diff's plus signs": each((line) => `+${line}`),
  "an arrow at the failure": each((line) => line.replace(/Result: False$/, "$& <--- here")),
  "a Python list of lines": (lines) => [repr(lines)],
  "inline code": each((line) => (line.trim() ? `\`${line}\`` : line)),
  "a JSON string": (lines) => [JSON.stringify({ status: "error", stdout: lines.join("\n") })],
  "JSON in JSON": (lines) => [JSON.stringify({ body: JSON.stringify({ stdout: lines.join("\n") }) })],
  "a Python string": (lines) => [`CalledProcessError: output=b${repr(lines.join("\n"))}`],
  "Ansible's list of lines": (lines) => `ok: [m] => ${JSON.stringify({ stdout_lines: lines }, null, 4)}`.split("\n"),
  "a YAML block": inYaml("BLOCK_LITERAL"),
  "double-quoted YAML": inYaml("QUOTE_DOUBLE"),
  "single-quoted YAML": inYaml("QUOTE_SINGLE"),
  "an SLS after the command": between(...fenced(["app:", "  pkg.installed:", "    - name: app"], "yaml")),
  "a pillar after the command": between(...fenced(["motd:", "  size: 5", 'banner: "No space left on device"'])),
  "configuration after the command": between("file_roots:", "  base:", "    - /srv/salt", ""),
  "an open brace above": (lines) => ["My pillar, shortened:", "{", '  "users": {', "and the run:", ...lines],
  "a wish below": (lines) => [...fenced(lines), "**Expected behavior**", ...fenced(["web9:", "    True"])],
};

const SENTENCE =
  "I have looked at this for the whole afternoon, and I cannot see what is different about this host from all the others that we have.";

export const amidProse = (text) => `${SENTENCE}\n\n${text}\n\n${SENTENCE}\n`;
