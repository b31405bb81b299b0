import { userInfo } from "node:os";

const state = (id, fun, ...args) => `${id}:\n  ${fun}:\n${args.map((each) => `    - ${each}\n`).join("")}`;
const nop = (id, ...args) => state(id, "test.nop", ...args);
const PILLAR_TOP = "base:\n  '*':\n    - site\n";
const QUOTE = { advice: "put the value in quotes", edit: ["Note: this", "'Note: this'"] };

/**
 * One fault for each of the commonest reasons. `sls` is applied, unless there is a `command`; `$F` is the fleet's folder.
 * `advice` must stand in the first step of the fix, and is followed in the first place that the finding names: `edit`
 * replaces text in that line, or `below` it in the same state, and `add` goes at the end of that file.
 */
export const FAULTS = [
  {
    reason: "undefined-value",
    sls: nop("a", "name: {{ pillar['db']['prot'] }}"),
    advice: "spell the key as the pillar has it",
    edit: ["prot", "port"],
  },
  {
    reason: "source-not-found",
    sls: state("$F/out/a.conf", "file.managed", "source: salt://files/ap.conf"),
    files: { "states/files/app.conf": "a\n" },
    advice: "change files/ap.conf to files/app.conf",
    edit: ["files/ap.conf", "files/app.conf"],
  },
  { reason: "yaml-syntax", sls: nop("a", "name: Note: this"), ...QUOTE },
  { reason: "yaml-bad-character", sls: "a:\n\ttest.nop\n", advice: "indent that line with spaces", edit: ["\t", "  "] },
  {
    reason: "yaml-duplicate-key",
    sls: nop("a", "name: one") + nop("a", "name: two"),
    advice: "give each a key of its own",
    edit: ["a:", "b:"],
  },
  {
    reason: "jinja-syntax",
    sls: `{% if grains.id %}\n${nop("a", "name: one")}`,
    advice: "add {% endif %}",
    add: "{% endif %}\n",
  },
  {
    reason: "jinja-filter-unknown",
    sls: nop("a", "name: {{ 'a' | uper }}"),
    advice: "spell it as the manual",
    edit: ["uper", "upper"],
  },
  {
    reason: "template-function-missing",
    sls: nop("a", "name: {{ salt['grains.gte']('id') }}"),
    advice: "write grains.get",
    edit: ["grains.gte", "grains.get"],
  },
  {
    reason: "imported-data-invalid",
    sls: `{% import_yaml 'defaults.yaml' as defaults %}\n${nop("a", "name: one")}`,
    files: { "states/defaults.yaml": "port: 80\nbanner: Note: this\n" },
    ...QUOTE,
  },
  { reason: "include-not-found", sls: "include:\n  - mtod\n", advice: "change mtod to motd", edit: ["mtod", "motd"] },
  {
    reason: "requisite-missing",
    sls: nop("first", "name: one") + nop("second", "require:\n      - test: frist"),
    advice: "change frist to first",
    edit: ["frist", "first"],
  },
  {
    reason: "requisite-loop",
    sls: nop("a", "require: [{test: b}]") + nop("b", "require: [{test: a}]"),
    advice: "remove one requisite of the loop",
    edit: [/\{.*\}/, ""],
    below: 2,
  },
  {
    reason: "state-unavailable",
    sls: state("$F/out/b", "file.manged", "contents: b"),
    advice: "write file.managed",
    edit: ["file.manged", "file.managed"],
  },
  {
    reason: "parent-missing",
    sls: state("$F/out/new/c", "file.managed", "contents: c"),
    advice: "set makedirs: True",
    add: "    - makedirs: True\n",
  },
  {
    reason: "path-not-absolute",
    sls: state("config", "file.managed", "contents: d"),
    advice: "give the state a name with the whole path",
    add: "    - name: $F/out/d\n",
  },
  {
    reason: "path-in-the-way",
    sls: state("$F/out/e", "file.symlink", "target: $F/out"),
    files: { "out/e": "e\n" },
    advice: "backupname does that",
    add: "    - backupname: $F/out/e.old\n",
  },
  {
    reason: "owner-missing",
    sls: state("$F/out/f", "file.managed", "contents: f", "user: no-such-user"),
    advice: "use this system's name",
    edit: ["no-such-user", userInfo().username],
  },
  {
    reason: "cwd-missing",
    sls: state("pwd", "cmd.run", "cwd: $F/out/work"),
    advice: "add a file.directory for it",
    add: "    - require: [{file: $F/out/work}]\n$F/out/work:\n  file.directory\n",
  },
  {
    reason: "pillar-render-error",
    sls: nop("a", "name: one"),
    files: { "pillar/top.sls": `${PILLAR_TOP}    - extra\n`, "pillar/extra.sls": "port: 80\nbanner: Note: this\n" },
    ...QUOTE,
  },
  {
    reason: "pillar-sls-missing",
    sls: nop("a", "name: one"),
    files: { "pillar/top.sls": `${PILLAR_TOP}    - etxra\n`, "pillar/extra.sls": "port: 80\n" },
    advice: "change etxra to extra",
    edit: ["etxra", "extra"],
  },
  {
    reason: "top-malformed",
    command: "salt web1 state.apply",
    files: { "states/top.sls": "base:\n  '*': motd\n" },
    advice: "write - motd on a line of its own",
    edit: [" motd", "\n    - motd"],
  },
  {
    reason: "function-unavailable",
    command: "salt web1 fresh.answer",
    files: { "states/_modules/fresh.py": "def answer():\n    return 42\n" },
    advice: "copies your own modules",
  },
];
