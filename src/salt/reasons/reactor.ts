import { fact, says } from "./clues.js";
import type { Reason } from "./reason.js";

export const REACTOR_REASONS: Reason[] = [
  {
    name: "reactor-overloaded",
    fault: "master",
    summary: "The reactor's queue was full, and a reaction was dropped.",
    patterns: [{ literal: "TaskPool queue is full", from: "master" }],
    titles: ["the reactor's queue is full, so reactions are dropped"],
    why: "Runner and wheel reactions share a small pool of threads. Slow ones, or a reaction that triggers itself, fill its queue.",
    check: [
      { master: "salt-run config.get reactor", note: "which tags trigger reactions" },
      { master: "salt-run jobs.list_jobs", note: "whether one of them repeats" },
    ],
    fix: [
      {
        note: "narrow the tags or break the loop; if the load is real, raise reactor_worker_threads and reactor_worker_hwm",
      },
    ],
    samples: [
      "Reactor 'deploy' failed  to execute runner 'state.orchestrate': TaskPool queue is full!Consider tuning reactor_worker_threads and/or reactor_worker_hwm",
    ],
    nearMiss: "The mail queue is full",
  },
  {
    name: "reactor-file-missing",
    fault: "master",
    summary: "A reactor names an SLS file that is not there.",
    patterns: [
      {
        literal: "Can not render SLS ",
        regex: /Can not render SLS (?<path>\/\S{1,200})? ?for tag (?<tag>\S{1,200})\. File missing/,
        from: "master",
      },
    ],
    titles: [
      "the reactor file {path} is missing",
      "the reactor file for {tag} is missing",
      "a reactor file is missing",
    ],
    why: "The event matched, and nothing ran. For a salt:// file that is not found, the message leaves the name blank.",
    check: [{ master: "salt-run config.get reactor", note: "the file that each tag is given" }],
    fix: [{ note: "put the file there, or change the path under reactor and restart the master" }],
    samples: [
      "Can not render SLS /srv/reactor/start.sls for tag salt/minion/web1/start. File missing or not found.",
      "Can not render SLS  for tag salt/minion/web1/start. File missing or not found.",
    ],
    nearMiss: "Compiling reactions for tag salt/minion/web1/start",
  },
  {
    name: "reactor-failed",
    wraps: true,
    fault: "master",
    summary: "A reaction did not render, or could not be started.",
    patterns: [
      { literal: 'Failed to render "', regex: /Failed to render "(?<path>\/[^"\n]{1,200})":/, from: "master" },
      {
        literal: "' failed to execute ",
        regex: /Reactor '(?<reaction>[^'\n]{1,100})' failed to execute/,
        from: "master",
      },
      { literal: "Unable to render reactions for event ", from: "master" },
      { literal: "uses unknown reaction type", regex: /Reactor '(?<reaction>[^'\n]{1,100})' uses/, from: "master" },
    ],
    titles: [
      "the reactor file {path} did not render",
      "the reaction {reaction} could not be started",
      "a reaction failed",
    ],
    why: "A reactor file is rendered on the master with the event as tag and data, and has no minion's grains or pillar. What a minion sends with event.send is under data['data'].",
    suspects: [
      {
        name: "event-differs",
        title: "the event does not hold what the file reads",
        ruledOutBy: [fact("reaction", /./, "the file did render")],
        check: { master: "salt-run state.event pretty=True", note: "what the event really holds" },
        fix: [{ note: "read only fields that the event has; what event.send sends is under data['data']" }],
      },
      {
        name: "not-a-reaction",
        title: "the file is not written as a reaction",
        why: "A reactor file holds no states. Each entry calls local, runner, wheel or caller, with tgt and with its arguments under args.",
        shownBy: [says(/unknown reaction type|ReactWrap' object has no attribute/)],
        fix: [{ note: "write it as local.state.apply with tgt and args, and put the states in an SLS of their own" }],
      },
      {
        name: "arguments-wrong",
        title: "the function does not take those arguments",
        favouredBy: [says(/TypeError|missing \d+ required|takes at least/)],
        fix: [{ note: "give a local reaction its tgt, and name the function's own arguments under args" }],
      },
    ],
    check: [
      { master: "grep -A 40 -F salt.utils.reactor /var/log/salt/master", gives: "master-log", note: "the traceback" },
    ],
    fix: [],
    samples: [
      "Failed to render \"/srv/reactor/start.sls\": \nTraceback (most recent call last):\nsalt.exceptions.SaltRenderError: Jinja variable 'dict object' has no attribute 'role'",
      "Reactor 'deploy' failed to execute local 'state.apply'",
      "Unable to render reactions for event salt/key due to errors (['No function declared']) in one or more of the sls files (['/srv/reactor/key.sls'])",
      "Reactor 'deploy' uses unknown reaction type 'file'. Valid reaction types are: caller, local, runner, wheel.",
    ],
    nearMiss: "Failed to render file path with error: unexpected end of template",
  },
];
