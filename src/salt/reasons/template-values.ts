import type { Reason } from "./reason.js";
import { inTemplate } from "./templates.js";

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
          /Jinja variable (?<detail>'(?:(?:str|unicode|list|int|bool) object|None)' has no attribute u?'(?:items|iteritems|keys|values|get|update)')/,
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
          /Jinja error: (?<detail>argument of type '(?:NoneType|bool|int)' is not iterable|unhashable type|unsupported operand type|too many values to unpack|'[<>]=?' not supported between instances)/,
        ),
        from: "salt",
      },
    ],
    titles: [
      "the SLS {sls} was given a value of the wrong type: {detail}",
      "a template was given a value of the wrong type: {detail}",
      "a template was given a value of the wrong type",
    ],
    why: "The data has another shape than the template assumes. pillar.get gives an empty string for a missing key, a key with nothing after it is None, and a loop over a mapping gives only its keys.",
    check: [{ salt: "pillar.get KEY", note: "the shape of the value that the marked line reads" }],
    fix: [
      {
        note: "write the pillar in the shape that the template reads, give pillar.get a default such as {}, and loop over a mapping with .items()",
      },
    ],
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
    ],
    titles: ["the renderer {renderer} is not available", "a renderer is not available"],
    why: "The name is misspelt, or its library is not in Salt's Python. A first line that starts with #! is read as a list of renderers.",
    check: [{ salt: "sys.list_renderers", note: "those that it has" }],
    fix: [{ note: "use one of those, such as jinja, or install the library with salt-pip" }],
    samples: ['The renderer "mako|yaml" is not available', "Specified template format jinja2 is not supported"],
    nearMiss: "The renderer jinja is available",
  },
  {
    name: "template-not-fetched",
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
];
