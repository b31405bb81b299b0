import { fact } from "./clues.js";
import type { Pattern, Reason } from "./reason.js";
import { inTemplate, RENDER_AGAIN, RENDER_JINJA, SLS } from "./rendering.js";
import { BAD_CHARACTERS, YAML_MISTAKES } from "./yaml-mistakes.js";

/** Other programs use YAML's words too, so they count only after these of Salt's, as a top file or a reactor's has them. */
const LEADS = ["Unable to render top file: ", "Top file failed, render error:", "SaltRenderError: "];

function inYaml(error: RegExp, samples: string[]): Pick<Reason, "patterns" | "samples"> {
  const after = (literal: string, lead: string): Pattern => ({
    literal,
    regex: new RegExp(`${lead}(?:while [\\s\\S]{1,200}?)?${error.source}`),
    from: "salt",
  });
  const [first] = samples;
  return {
    patterns: [after("Rendering SLS ", SLS.source), ...LEADS.map((lead) => after(lead, `${lead}\\s{0,40}`))],
    samples: [
      ...samples.map((sample) => `Rendering SLS 'base:app' failed: ${sample}`),
      ...LEADS.map((lead) => lead + first),
    ],
  };
}

const NOT_YAML = [
  "the SLS {sls} is not valid YAML: {detail}",
  "the file is not valid YAML: {detail}",
  "a file is not valid YAML",
];

export const YAML_REASONS: Reason[] = [
  {
    name: "yaml-duplicate-key",
    fault: "states",
    summary: "One file has the same key twice in a mapping.",
    ...inYaml(/(?:found c|C)onflicting ID u?['"](?<key>[^'"\n]{1,200})['"]/, [
      'while constructing a mapping\n  in "<unicode string>", line 1, column 1\nfound conflicting ID \'nginx\'\n  in "<unicode string>", line 3, column 1',
    ]),
    titles: [
      "the SLS {sls} has the key {key} twice",
      "the file has the key {key} twice",
      "a file has the same key twice",
    ],
    why: "Salt refuses a repeated key, be it a state's ID or a key further in. A Jinja loop repeats a key that does not hold the loop's variable.",
    check: RENDER_JINJA,
    suspects: [
      {
        name: "function-twice",
        title: "one ID calls that function twice",
        isRare: true,
        shownBy: [
          fact(
            "key",
            /^(?:file|pkg|cmd|service|user|group|module|git|pip)\.(?:managed|directory|installed|run|running|present|absent|latest|append|replace|symlink|recurse|removed|wait)$/,
          ),
        ],
        fix: [
          { note: "move the second state under an ID of its own; if a loop repeats it, start the loop above the ID" },
        ],
      },
      {
        name: "section-twice",
        title: "a file may have only one such section",
        isRare: true,
        shownBy: [fact("key", /^(?:include|extend|exclude|base)$/)],
        fix: [{ note: "write {key}: once, with all the entries, and any loop or condition, under it" }],
      },
    ],
    fix: [{ note: "merge the two, or give each a key of its own; in a loop, put the loop's variable in the ID" }],
    nearMiss: "The conflicting ID is 'nginx' and is found in SLS 'base:a' and SLS 'base:b'",
  },
  {
    name: "yaml-bad-character",
    fault: "states",
    summary: "An SLS has a tab, or a value that starts with a character that YAML reserves.",
    ...inYaml(
      /(?<detail>Illegal tab character|found a tab character|found character (?:\S{1,6} )?that cannot start any token)/,
      ["found character that cannot start any token", "Illegal tab character; line 2"],
    ),
    titles: NOT_YAML,
    why: "YAML is indented with spaces only, and reserves some characters. A value that Jinja fills in can bring them too.",
    suspects: BAD_CHARACTERS,
    check: RENDER_JINJA,
    fix: [],
    nearMiss: "yaml: line 2: found character that cannot start any token",
  },
  {
    name: "yaml-syntax",
    fault: "states",
    summary: "What an SLS renders to is not valid YAML.",
    ...inYaml(
      /(?<detail>mapping values are not allowed|(?:could not|did not) f(?:i|ou)nd expected (?:'.'(?: or '.')?(?: indicator)?|<[a-z ]{1,20}>|key|node content|alphabetic or numeric character|comment or line break|hex\w{1,10} number)|expected (?:<block end>|',' or '.'|alphabetic or numeric character)|(?:block )?sequence entries are not allowed|found (?:unacceptable key|unhashable key|undefined alias|unknown escape character|unexpected end of stream|unexpected ':'))/,
      [
        "mapping values are not allowed in this context",
        "could not find expected ':'; line 7",
        'while parsing a block mapping\n  in "<unicode string>", line 2, column 3\ndid not find expected key',
      ],
    ),
    titles: NOT_YAML,
    why: "YAML reads what Jinja produced, so its line numbers count in that text, and not in the file.",
    suspects: YAML_MISTAKES,
    check: RENDER_JINJA,
    fix: [],
    nearMiss: "error converting YAML to JSON: yaml: line 4: mapping values are not allowed in this context",
  },
  {
    name: "imported-data-invalid",
    explains: ["jinja-syntax", "yaml-syntax", "yaml-bad-character", "yaml-duplicate-key", "template-raised"],
    fault: "states",
    summary: "The YAML or JSON that a template imports or loads is not valid.",
    patterns: [
      {
        literal: "Encountered error loading yaml: ",
        regex: inTemplate(
          /(?:Jinja [a-z ]{5,12}: )?Encountered error loading yaml: (?:while [^\n]{1,80}\n[^\n]{1,80}\n\s{0,40})?(?<detail>[a-z][^\n;]{1,100})?/,
        ),
        from: "salt",
      },
      // Under libyaml, Salt itself fails while it words the error.
      { literal: "'NoneType' object has no attribute 'splitlines'", frame: /jinja\.py in load_yaml/ },
      {
        literal: "Unable to load json from ",
        regex: inTemplate(/(?:Jinja [a-z ]{5,12}: )?Unable to load json/),
        from: "salt",
      },
    ],
    titles: [
      "the data that the SLS {sls} imports is not valid: {detail}",
      "the data that a template imports is not valid: {detail}",
      "the data that a template imports is not valid",
    ],
    why: "Salt calls it a Jinja error, but the fault is in what import_yaml, import_json or a load filter was given. An imported file is rendered with Jinja first.",
    check: RENDER_AGAIN,
    fix: [{ note: "mend the imported file, or what the loaded command prints; the line that imports it is fine" }],
    samples: [
      "Rendering SLS 'base:app' failed: Jinja syntax error: Encountered error loading yaml: could not find expected ':'",
      "Rendering SLS 'base:app' failed: Jinja error: Unable to load json from nothing",
      `Rendering SLS 'base:app' failed: Jinja error: 'NoneType' object has no attribute 'splitlines'
Traceback (most recent call last):
  File "/usr/lib/python3/dist-packages/salt/utils/jinja.py", line 1093, in load_yaml
    msg += salt.utils.stringutils.get_context(
AttributeError: 'NoneType' object has no attribute 'splitlines'`,
    ],
    nearMiss: "Encountered error loading the page",
  },
];
