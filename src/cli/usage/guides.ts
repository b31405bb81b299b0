import { EXIT } from "../errors.js";
import type { Example, Guide } from "./definition.js";

const example = (line: string, purpose: string): Example => ({ line, purpose });
const only =
  (...names: string[]): Guide["takes"] =>
  (name) =>
    names.includes(name);
const allBut =
  (...names: string[]): Guide["takes"] =>
  (name) =>
    !names.includes(name);

const TROUBLE: Guide["exits"][number] = [
  EXIT.trouble,
  "saltscope itself failed, as on a wrong option or an unreadable or damaged file",
];
const REPORT_EXITS: Guide["exits"] = [
  [EXIT.fine, "the report shows no error"],
  [EXIT.findings, "it shows an error, or with --fail-on warning, a warning"],
  TROUBLE,
];
const PLAIN_EXITS: Guide["exits"] = [[EXIT.fine, "it worked"], TROUBLE];

/** What `events` and `redact` both take. They copy the input, and judge nothing. */
const COPYING = [
  ...["--tz", "--since", "--until", "--fun", "--minion", "--user"],
  ...["--follow", "--save", "--save-size", "--config-dir", "--log-level"],
];

export const OVERVIEW: Guide = {
  summary: "say what went wrong, why, and what to run next",
  about:
    "saltscope reads Salt's event bus, its logs and what its commands print. It says which minions stayed silent or failed, why, and what to run next.",
  examples: [
    example("salt-run state.event | saltscope", "watch the bus; Ctrl-C prints the report"),
    example("saltscope events.log events.log.1.gz", "read saved events"),
    example("saltscope /var/cache/salt/master/jobs", "read the job cache, if none were saved"),
    example("saltscope /var/log/salt/minion", "see why a minion does not connect"),
  ],
  exits: [...REPORT_EXITS, [EXIT.unfinished, '"run" or "job --wait" cannot tell whether the deploy succeeded']],
  takes: allBut(),
};

export const GUIDES = {
  jobs: {
    summary: "list the jobs, and how each went",
    about:
      "Lists the jobs, with how many minions succeeded, failed or stayed silent in each. The saltutil.find_job calls with which Salt asks whether a job still runs (its probes) are counted in that job's row.",
    examples: [
      example("saltscope jobs events.log", "list the latest jobs"),
      example("saltscope jobs -p --fun 'state.*' events.log", "list the state runs that went wrong"),
    ],
    exits: REPORT_EXITS,
    takes: allBut(),
  },
  job: {
    summary: "show one job's timeline, and who did not return",
    about:
      "Shows one job: what happened when, who did not return, which states changed, and what went wrong. With --wait, it waits for the job to end and judges it as a deploy; the input must then hold the job's publish.",
    examples: [
      example("saltscope job last events.log", "show the latest job"),
      example("saltscope job 0297790 events.log", "show the job that has these digits in its jid"),
      example(
        'saltscope job "$jid" --wait --follow events.log --deadline 15m',
        "wait for a job that something else started",
      ),
    ],
    exits: [
      [EXIT.fine, "the report shows no error; with --wait, the deploy succeeded"],
      [EXIT.findings, "it shows an error; with --wait, the deploy failed"],
      TROUBLE,
      [EXIT.unfinished, "--wait cannot tell whether the deploy succeeded"],
    ],
    takes: allBut(),
  },
  minions: {
    summary: "list the minions, and how each is doing",
    about:
      "Lists the minions, worst first, each with its jobs, its last highstate, its drift (the states that a dry run would change) and its release of Salt.",
    examples: [
      example("saltscope minions events.log", "list the minions"),
      example("saltscope minions --group-by '\\.(dc\\d+)\\.' events.log", "count the trouble in each data centre"),
    ],
    exits: REPORT_EXITS,
    takes: allBut(),
  },
  minion: {
    summary: "show one minion's history",
    about:
      "Shows one minion's jobs, restarts, key events and cache refreshes in order of time, then its changed states and what went wrong on it.",
    examples: [example("saltscope minion web1 events.log", "show what happened on web1")],
    exits: REPORT_EXITS,
    takes: allBut("--minion"),
  },
  changes: {
    summary: "list what state runs changed, or would change",
    about:
      "Lists the states that changed, on which minions, and in how many runs. States that change on every run are listed apart, and so are those that a dry run (test=True) would change.",
    examples: [
      example("saltscope changes --since 18:00 events.log", "see what has changed since the evening"),
      example("saltscope changes -m web1 --show-data events.log", "see the diffs on web1, secrets included"),
    ],
    exits: REPORT_EXITS,
    takes: allBut(),
  },
  reactors: {
    summary: "show how often each reactor matched, ran and failed",
    about:
      "Lists the reactors of the master's configuration, the custom tags that nothing reacts to, and the findings about reactors. Filters narrow only the findings.",
    examples: [example("saltscope reactors events.log /etc/salt /srv/reactor", "see why a reactor does not fire")],
    exits: REPORT_EXITS,
    takes: allBut("--only-problems"),
  },
  stats: {
    summary: "show what is slow, and what fills the bus",
    about: "Shows how long each function takes, the slowest minions and states, and the commonest event tags.",
    examples: [example("saltscope stats --since 1d events.log", "see what was slow in the last day")],
    exits: REPORT_EXITS,
    takes: allBut("--only-problems"),
  },
  watch: {
    summary: "explore findings, jobs and minions on a screen",
    about:
      "Opens a screen in the terminal on which to explore findings, jobs and minions. Press ? for the keys, and q to quit and print the report. With no input, it starts salt-run state.event itself.",
    examples: [
      example("saltscope watch", "watch the bus, on the master"),
      example("ssh master salt-run state.event | saltscope watch", "watch it from another host"),
      example("saltscope watch events.log", "explore saved events"),
    ],
    exits: REPORT_EXITS,
    takes: allBut(),
  },
  run: {
    summary: "run a Salt command, and fail unless it succeeds",
    about:
      "Runs a salt or salt-run command while it listens to the bus, and exits with 0 only if it sees the deploy succeed. Run it on the master, as a user who may run salt-run. It explains a failure from the master's keys, cache, log and states, which it finds by the master's configuration. The report goes to standard output; the command's own output and the verdict go to standard error.",
    examples: [
      example("saltscope run --deadline 15m -- salt 'web*' state.apply", "pass only if every minion succeeds"),
      example("saltscope run --min-success 99% -- salt '*' -b 25% state.apply", "let one minion in a hundred fail"),
      example("saltscope run --expect-sls app -- salt 'web*' state.apply", "fail if the highstate leaves out app"),
      example("saltscope run --junit deploy.xml -- salt-run state.orch rollout", "write a report for a CI system"),
    ],
    exits: [
      [EXIT.fine, "the deploy succeeded"],
      [EXIT.findings, "it failed, or nothing was published"],
      [EXIT.trouble, "the master is down or saltscope could not start, so the command was not run"],
      [EXIT.unfinished, "it cannot tell, as when the deadline came first or it was a dry run"],
    ],
    takes: allBut(
      ...["--only-problems", "--since", "--until", "--fun", "--user"],
      ...["--status", "--cause", "--open", "--follow"],
    ),
    narrows: { "--fail-on": { choices: ["error", "warning"] }, "--timeout": { preset: "no limit" } },
  },
  triage: {
    summary: "write a reply to a support ticket",
    about:
      "Reads whatever came with a ticket, and writes a reply in Markdown: what happened, the likeliest cause, the evidence, and how to confirm and fix it. If the evidence is thin, the reply asks for what would settle it.",
    examples: [example("saltscope triage ticket.txt logs.zip", "reply to a ticket and its attachment")],
    exits: REPORT_EXITS,
    takes: allBut(),
    narrows: { "--format": { preset: "markdown" } },
  },
  redact: {
    summary: "copy the input without its secrets, to share it",
    about:
      "Prints a copy of the input that saltscope can still diagnose, with arguments and returned data left out and secrets masked. A secret that looks like an ordinary word can be missed, so read the copy before you share it.",
    examples: [
      example("saltscope redact events.log > shared.log", "remove the secrets"),
      example(
        "saltscope redact --mapping names.json events.log > shared.log",
        "replace the names too, and note which is which",
      ),
    ],
    exits: PLAIN_EXITS,
    takes: only(...COPYING),
  },
  events: {
    summary: "print the bus events, one on each line",
    about:
      "Prints each bus event of the input on one line, as its tag and its data in JSON, however it was saved. Arguments and returned data are left out unless you give --show-data.",
    examples: [
      example("saltscope events --tag 'salt/auth' events.log", "print the sign-ins"),
      example("saltscope events -m web1 -f ndjson events.log", "print the events of web1, as for jq"),
    ],
    exits: PLAIN_EXITS,
    takes: only("--format", "--show-data", ...COPYING),
    narrows: { "--format": { choices: ["text", "json", "ndjson"] } },
  },
  explain: {
    summary: "explain a finding's code or reason",
    about:
      "Says what a finding means, how it is detected, and what to do about it. A finding's code says what happened, and its reason, if it has one, says why.",
    examples: [
      example("saltscope explain", "list the codes and reasons"),
      example("saltscope explain missing-cache", "explain one"),
    ],
    exits: PLAIN_EXITS,
    takes: only("--format", "--color"),
    narrows: { "--format": { choices: ["text", "json"] } },
  },
  generate: {
    summary: "print the man page, or a shell's completions",
    about: "Prints the man page, or the script with which bash or zsh completes saltscope's commands and options.",
    examples: [
      example("saltscope generate man | man -l -", "read the man page"),
      example("source <(saltscope generate bash)", "complete in bash; put it in ~/.bashrc"),
      example("source <(saltscope generate zsh)", "complete in zsh; put it in ~/.zshrc, after compinit"),
    ],
    exits: PLAIN_EXITS,
    takes: only(),
  },
  help: {
    summary: "show a command's options and examples",
    about: "Shows what a command does, with examples and the options that it takes.",
    examples: [example("saltscope help run", 'show the help of "run"')],
    exits: PLAIN_EXITS,
    takes: only(),
  },
} satisfies Record<string, Guide>;
