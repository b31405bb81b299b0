import { allOf, fact, marked, not, onWindows, releaseFrom, says } from "./clues.js";
import type { Reason } from "./reason.js";
import { inTemplate, RENDER_AGAIN, written } from "./rendering.js";
import { LOOKUP_FOUND_NOTHING } from "./undefined-values.js";

const IS_TEXT = fact("detail", /^'(?:str|unicode)\b|^string indices/);

export const TEMPLATE_VALUE_REASONS: Reason[] = [
  {
    name: "template-python2",
    explains: ["undefined-value"],
    fault: "states",
    summary: "A template uses a method that only Python 2 had.",
    patterns: [
      {
        literal: "Jinja variable ",
        regex: inTemplate(
          /Jinja variable '[\w.]{0,60}[Dd]ict object' has no attribute '(?<method>iter(?:items|keys|values)|has_key)'/,
        ),
        from: "salt",
      },
    ],
    titles: [
      "the SLS {sls} uses {method}, which Python 3 does not have",
      "a template uses {method}, which Python 3 does not have",
      "a template uses a method of Python 2",
    ],
    why: "Templates call the methods of the Python that Salt runs on, which is Python 3 from 3001 on.",
    check: [{ master: "grep -rnF -e {method} /srv/salt /srv/pillar", note: "every use" }],
    fix: [{ note: "write items(), keys() or values(), and key in mapping for has_key; or update the formula" }],
    samples: ["Rendering SLS 'base:app' failed: Jinja variable 'dict object' has no attribute 'iteritems'"],
    nearMiss: "Jinja variable 'dict object' has no attribute 'iterations'",
  },
  {
    name: "template-wrong-type",
    explains: ["undefined-value"],
    fault: "states",
    summary: "A value in a template is of another type than the template expects.",
    patterns: [
      {
        literal: "Jinja variable ",
        regex: inTemplate(
          /Jinja variable (?<detail>'(?:str|unicode|list|int|bool) object' has no attribute u?'[\w-]{1,60}'|'None' has no attribute u?'(?:items|iteritems|keys|values|get|update)')/,
        ),
        from: "salt",
      },
      {
        literal: " indices must be integers",
        regex: inTemplate(/Jinja error: (?<detail>(?:string|list) indices must be integers)/),
        from: "salt",
      },
      {
        literal: "' object ",
        regex: inTemplate(
          /Jinja error: (?<detail>'\w{1,30}' object (?:is not (?:iterable|subscriptable|callable)|does not support item assignment))/,
        ),
        from: "salt",
      },
      {
        literal: "Jinja error: ",
        regex: inTemplate(
          /Jinja error: (?<detail>argument of type '(?:NoneType|bool|int)' is not iterable|unhashable type|unsupported operand type|can only concatenate \w{1,10}|cannot concatenate|too many values to unpack|'[<>]=?' not supported between instances)/,
        ),
        from: "salt",
      },
    ],
    titles: [
      "the SLS {sls} was given a value of the wrong type: {detail}",
      "a template was given a value of the wrong type: {detail}",
      "a template was given a value of the wrong type",
    ],
    why: "The data has another shape than the template assumes.",
    suspects: [
      {
        name: "loop-over-keys",
        title: "a loop over a mapping gives only its keys",
        isRare: true,
        shownBy: [allOf(fact("detail", /^too many values/), marked(/\bfor \w+, ?\w+ in (?!.*(?:items|dictsort))/))],
        favouredBy: [
          fact("detail", /^too many values/),
          allOf(
            IS_TEXT,
            written(/\bfor (?<item>\w+) in (?!.*(?:values|items)\(\))/, "loops with one variable"),
            written(/\b{item}(?:\.\w|\[)/, ""),
          ),
        ],
        fix: [{ note: "loop with two variables over .items(): {% for name, value in mapping.items() %}" }],
      },
      {
        name: "text-and-number",
        title: "an operator is given values of two types, such as text and a number",
        isRare: true,
        favouredBy: [allOf(fact("detail", /concatenate|operand|not supported between/), not(says(/NoneType/)))],
        fix: [{ note: "join text with ~ in place of +, and convert with the int filter before you compare or add" }],
      },
      {
        ...LOOKUP_FOUND_NOTHING,
        title: "a lookup gave None, as a pillar key with nothing under it does, or a map that lacks this system",
      },
      {
        name: "key-missing",
        title: "pillar.get or grains.get gave an empty string for a key that is missing",
        favouredBy: [
          allOf(
            IS_TEXT,
            written(
              /(?:pillar|grains)\.get['"]?\]?\( *['"](?<key>[\w:.-]{1,100})['"] *\)/,
              "reads '{key}' with no default",
            ),
          ),
        ],
        ruledOutBy: [fact("detail", /^'?list\b/)],
        fix: [{ note: "give the minion that key, or give the lookup a default of the right type, such as {}" }],
      },
      {
        name: "shape-differs",
        title: "the data is a list or a plain value where the template expects a mapping",
        why: "Keys that start with a dash make a list, and a key with no space after its colon is plain text.",
        favouredBy: [fact("detail", /^'?list\b/)],
        fix: [
          {
            note: "write the data as the template reads it, with no dashes before the keys of a mapping; or loop over the list",
          },
        ],
      },
    ],
    check: [
      { salt: "pillar.get {key} --out=json", note: "the shape of the value that the line reads; it may be a secret" },
    ],
    fix: [],
    samples: [
      "Rendering SLS 'base:app' failed: Jinja variable 'str object' has no attribute 'items'",
      "Unable to manage file: Jinja error: string indices must be integers",
      "Rendering SLS 'base:app' failed: Jinja error: 'NoneType' object is not iterable",
      "Rendering SLS 'base:app' failed: Jinja error: argument of type 'NoneType' is not iterable",
    ],
    nearMiss: "TypeError: string indices must be integers",
  },
  {
    name: "renderer-missing",
    fault: "states",
    summary: "A file asks for a renderer or a template engine that is not available.",
    patterns: [
      { literal: 'The renderer "', regex: /The renderer "(?<renderer>[^"\n]{1,60})" is not available/, from: "salt" },
      { literal: "Specified template format ", regex: /format (?<renderer>\S{1,40}) is not supported/, from: "salt" },
      {
        literal: "render template with unavailable engine ",
        regex: /unavailable engine (?<renderer>\S{1,40})/,
        from: "salt",
      },
    ],
    titles: ["the renderer {renderer} is not available", "a renderer is not available"],
    why: "A first line that starts with #! is read as a list of renderers, and template: names one engine.",
    suspects: [
      {
        name: "script-as-sls",
        title: "the file starts with a script's #! line",
        isRare: true,
        shownBy: [fact("renderer", /^\/|\bbin\//)],
        fix: [
          {
            note: "take that line out of the SLS; for states in Python it is #!py, and a script is run with cmd.script",
          },
        ],
      },
      {
        name: "renderer-misspelt",
        title: "no renderer has that name",
        shownBy: [fact("renderer", /\b(?:jinja2|j2|yml|python|True)\b/)],
        fix: [{ note: "write jinja, yaml or py, as in template: jinja or #!jinja|yaml" }],
      },
      {
        name: "renderer-not-loaded",
        title: "its library is not in Salt's Python, or it is not synced",
        favouredBy: [fact("renderer", /\b(?:mako|genshi|cheetah|wempy|toml|hjson|json5|dson)\b/)],
        fix: [{ note: "install the library with salt-pip, or run saltutil.sync_renderers for one of your own" }],
      },
    ],
    check: [{ salt: "sys.list_renderers", note: "those that it has" }],
    fix: [],
    samples: [
      'The renderer "mako|yaml" is not available',
      "Specified template format jinja2 is not supported",
      "Attempted to render template with unavailable engine jinja2",
    ],
    nearMiss: "The renderer jinja is available",
  },
  {
    name: "template-not-fetched",
    followsCause: true,
    fault: "states",
    summary: "Salt could not get a file that it had to render from the file server.",
    isSymptom: true,
    patterns: [{ literal: "Template was specified incorrectly: False", from: "salt" }],
    titles: ["a file that was to be rendered was not found"],
    why: "Despite the message, no template is malformed: the SLS or top file was not found in that saltenv, or could not be fetched. The error after it names the file.",
    check: [{ salt: "cp.list_states saltenv=SALTENV", note: "the names that the master serves" }],
    fix: [
      {
        note: "put the file under file_roots, or pillar_roots for a pillar, and name it with dots for folders and without .sls",
      },
    ],
    samples: ["Template was specified incorrectly: False"],
    nearMiss: "Template was specified as jinja",
  },
  {
    name: "template-raised",
    fault: "states",
    summary: "Code in a template raised an error while it was rendered.",
    isSymptom: true,
    patterns: [
      { literal: "Jinja error: ", regex: inTemplate(/Jinja error: /), from: "salt" },
      {
        literal: "Problem running salt function in Jinja template",
        regex: inTemplate(/Problem running salt function/),
        from: "salt",
      },
    ],
    facts: [/(?:Jinja error|in Jinja template): (?<detail>[^\n;]{3,120})/],
    titles: [
      "an expression in the SLS {sls} failed: {detail}",
      "an expression in a template failed: {detail}",
      "an expression or a call in a template failed while it was rendered",
    ],
    why: "The error is that of a function or a filter that the template calls, and it stops the whole file.",
    suspects: [
      {
        name: "raised-on-purpose",
        title: "the template itself raises that error",
        isRare: true,
        shownBy: [marked(/\braise\(|test\.(?:exception|raise_exception)/)],
        fix: [{ note: "give the minion what the condition above that line asks for" }],
      },
      {
        name: "rendered-too-early",
        title: "the template reads something that is not there until a state has run",
        why: "All Jinja is rendered before the first state runs, whatever the order and the requisites.",
        favouredBy: [says(/No such file|(?:not|n't) (?:found|exist|available)|Unable to run command/i)],
        fix: [
          {
            note: "move the call into a slot, an unless or an onlyif, so that it runs in its turn; or create the thing in an earlier run",
          },
        ],
      },
      {
        name: "call-arguments-wrong",
        title: "a function or a filter is given arguments that it does not take",
        favouredBy: [says(/positional argument|keyword argument|takes (?:exactly|at (?:most|least)|no) /)],
        check: { salt: "sys.argspec FUNCTION_IN_THAT_LINE", note: "the arguments that it takes" },
        fix: [{ note: "call it with the arguments that this release has" }],
      },
      {
        name: "value-unexpected",
        title: "a value is empty, or of another type than the call expects",
        favouredBy: [
          says(/NoneType|expected (?:str|string|a )|must be (?:str|a |an )|has no attribute|invalid literal/),
        ],
        fix: [
          {
            note: "give the lookup a default of the right type, or convert the value with a filter such as int or string",
          },
        ],
      },
    ],
    check: RENDER_AGAIN,
    fix: [],
    samples: [
      "Rendering SLS 'base:app' failed: Jinja error: division by zero",
      "Rendering SLS 'base:app' failed: Problem running salt function in Jinja template: Unable to read the inventory; line 1",
    ],
    nearMiss: "Jinja syntax error: unexpected '}'",
  },
  {
    name: "text-encoding",
    fault: "states",
    summary: "Text is not in the encoding in which it was read or written.",
    isSymptom: true,
    patterns: [{ literal: " codec can't ", regex: /'(?<codec>[\w-]{1,20})' codec can't (?:de|en)code/ }],
    titles: ["some text is not valid {codec}", "some text is not in the expected encoding"],
    why: "Salt reads templates, and sends data, as UTF-8. Python reads and writes other text in the encoding of the locale.",
    suspects: [
      {
        name: "file-not-utf8",
        title: "a file was saved in another encoding",
        favouredBy: [
          says(
            /utf-?8' codec can't decode byte 0x(?:f[ef] in position 0|9[1-7]|[ef]\w in position \d+: invalid continuation)/,
          ),
        ],
        check: { master: "grep -rlaxv .* /srv/salt /srv/pillar", note: "the files that are not valid UTF-8" },
        fix: [{ note: "save it as UTF-8; PowerShell and Notepad often write UTF-16" }],
      },
      {
        name: "binary-as-text",
        title: "binary data is treated as text",
        favouredBy: [says(/decode byte 0x(?:8b in position 1|89 in position 0|82 in position 1)\b/)],
        fix: [
          { note: "drop template: for a binary file, and keep binary data in the pillar as base64, for file.decode" },
        ],
      },
      {
        name: "locale-not-utf8",
        title: "the process runs without a UTF-8 locale",
        favouredBy: [fact("codec", /^(?:ascii|charmap|cp\d+|latin-1|gbk)$/)],
        ruledOutBy: [fact("codec", /^utf-?8$/)],
        check: { host: "salt-call --local grains.item locale_info pythonversion", note: "its locale, and its Python" },
        fix: [
          { note: "start the daemon with LANG=C.UTF-8", only: not(onWindows) },
          { note: "set PYTHONUTF8=1 for the service", only: onWindows },
          { note: "on Python 2, upgrade Salt: many such errors are its own", only: not(releaseFrom("3001")) },
        ],
      },
    ],
    check: [{ master: "grep -rlaxv .* /srv/salt /srv/pillar", note: "the files that are not valid UTF-8" }],
    fix: [],
    samples: [
      "Rendering SLS app failed, render error: 'utf-8' codec can't decode byte 0xe9 in position 5: invalid continuation byte",
    ],
    nearMiss: "LookupError: unknown encoding: utf-9",
  },
];
