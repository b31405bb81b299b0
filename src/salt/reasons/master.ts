import { alsoLogged, asker, asRoot, notAsRoot, shows, worksAsRoot } from "./clues.js";
import type { Reason } from "./reason.js";
import { MASTER_STATUS, masterLog } from "./steps.js";

export const MASTER_REASONS: Reason[] = [
  {
    name: "master-down",
    fault: "master",
    summary: "The master was stopped, or a command could not connect to it.",
    severity: "warning",
    patterns: [
      { literal: "Master received a SIG", regex: /Master received a (?<signal>SIGTERM|SIGINT)/, from: "master" },
      { literal: "Unable to connect to the salt master publisher", from: "salt" },
      { literal: "The salt master could not be contacted", from: "salt" },
    ],
    titles: ["the master was stopped by {signal}", "the master is not running, or this user has no right to reach it"],
    why: "No job goes out while the master is down. A user who may not open the master's sockets is told that it cannot be contacted, even while it runs.",
    check: [
      { master: "systemctl status salt-master", note: "whether it runs now, and since when" },
      { master: "journalctl -u salt-master -n 50", note: "how it ended" },
    ],
    fix: [
      { master: "systemctl start salt-master", note: "if it is down and should not be" },
      { note: "if it runs, give the command as root or as the master's user" },
    ],
    samples: [
      "Master received a SIGTERM. Exiting.",
      "Unable to connect to the salt master publisher at /var/run/salt/master",
      "The salt master could not be contacted. Is master running?",
    ],
    nearMiss: "Minion received a SIGTERM. Exiting.",
  },
  {
    name: "master-restarted",
    fault: "master",
    summary: "The master restarted while a job was under way.",
    patterns: [],
    titles: ["the master restarted while the job was under way"],
    why: "The minions go on with the job, but a return that is sent while the master is down can be lost. A waiting command may then blame the minions, or report an authentication error.",
    check: [
      { master: "journalctl -u salt-master -n 50", note: "when and why it restarted" },
      { master: "salt-run jobs.lookup_jid JID", note: "the returns that came in all the same" },
    ],
    fix: [{ note: "see what the job did on the other minions before you send it again" }],
    samples: [],
    nearMiss: "",
  },
  {
    name: "master-not-responding",
    fault: "master",
    summary: "The master did not answer a command in time.",
    patterns: [{ literal: "Salt request timed out", from: "salt" }],
    titles: ["the master did not answer the command in time"],
    why: "The command could not hand its job to the master. One that timed out may still go out later, so look before you send it again.",
    suspects: [
      {
        name: "master-stopped",
        title: "the master is stopped, or its workers have died",
        shownBy: [
          shows(
            "output",
            /salt-master.{0,40}(?:failed|dead)|Active: (?:failed|inactive)/,
            "the service is not running",
          ),
        ],
        favouredBy: [
          alsoLogged(["master-down", "master-preflight", "master-cannot-bind"], "the master stopped, or did not start"),
        ],
        ruledOutBy: [worksAsRoot],
        check: masterLog("why it, or its workers, ended"),
        fix: [{ note: "mend what its log names, and restart it" }],
      },
      {
        name: "workers-busy",
        title: "the master's workers are all busy",
        why: "Slow pillar, or many sign-ins at once, can take up every worker. A job whose command timed out may still go out later.",
        favouredBy: [
          alsoLogged(["pillar-timeout", "fileserver-timeout", "return-repeated"], "minions wait for the master too"),
          asker(
            /\b(?:\d{3,}|hundreds of|thousands of) minions|under (?:heavy )?load|intermittent|from time to time/i,
            "it comes with load, or comes and goes",
          ),
        ],
        ruledOutBy: [worksAsRoot],
        check: { master: "top -bcn 1", note: "whether the master's workers are all busy" },
        fix: [
          { note: "speed up slow pillar or turn on pillar_cache, and send large jobs in batches (-b)" },
          {
            note: "if CPU and memory are to spare, raise worker_threads (or worker_pools in 3008) and restart the master",
          },
        ],
      },
      {
        name: "socket-permissions",
        title: ["the user {user} may not open the master's sockets", "this user may not open the master's sockets"],
        fault: "caller",
        why: "A command talks to the master through the sockets in /var/run/salt/master, and waits in vain if it may not open them.",
        favouredBy: [worksAsRoot, notAsRoot],
        ruledOutBy: [asRoot],
        check: { master: "ls -la /var/run/salt/master", note: "who may open the folder and its sockets" },
        fix: [{ note: "let the user into that folder and its .ipc files, as through the master's group, or use sudo" }],
      },
    ],
    check: [MASTER_STATUS],
    fix: [],
    samples: [
      "Salt request timed out. The master is not responding. You may need to run your command with `--async` in order to bypass the congested event bus.",
    ],
    nearMiss: "Request timed out while waiting for a response. reconnecting.",
  },
  {
    name: "bus-quiet",
    fault: "master",
    summary: "No event came for a time in which several were due.",
    patterns: [],
    titles: ["the bus fell quiet"],
    why: "The master was stopped or hung, had no free worker, or was cut off from all its minions. A listener that was stopped or lost its connection looks the same.",
    check: [
      { master: "systemctl status salt-master", note: "whether it runs, and since when" },
      { master: "salt-run event.send saltscope/test", note: "whether an event still gets through to the listener" },
    ],
    fix: [
      {
        note: "if only salt-run state.event has stopped receiving, start it again; if the master hangs, save its log and restart it",
      },
    ],
    samples: [],
    nearMiss: "",
  },
  {
    name: "pillar-timeout",
    fault: "master",
    summary: "The master did not deliver a minion's pillar in time.",
    patterns: [
      { literal: "Pillar timed out after ", regex: /after (?<seconds>\d{1,6})/, from: "minion" },
      { literal: "Pillar data could not be refreshed", from: "minion" },
    ],
    titles: ["the master did not deliver its pillar within {seconds} seconds", "the master did not deliver its pillar"],
    why: "A worker on the master compiles the pillar for every state run, so a slow ext_pillar or many runs at once use them all up. A master that is down gives the same error.",
    check: [
      {
        master: "salt-run -l profile pillar.show_pillar {minion}",
        note: "how long it takes, and each file; it may print secrets",
      },
      { master: "top -bcn 1", note: "whether the workers are all busy" },
    ],
    fix: [
      { note: "speed up the slow source or turn on pillar_cache, run in batches (-b), or raise worker_threads" },
      { note: "to wait longer meanwhile, raise request_channel_timeout on the minion" },
    ],
    samples: [
      "Pillar timed out after 180 seconds",
      "Pillar data could not be refreshed. One or more masters may be down!",
    ],
    nearMiss: "Refreshing pillar",
  },
  {
    name: "fileserver-timeout",
    fault: "master",
    summary: "The master's file server did not answer a minion in time.",
    patterns: [{ literal: "File client timed out after ", regex: /after (?<seconds>\d{1,6})/, from: "minion" }],
    titles: [
      "the master's file server did not answer within {seconds} seconds",
      "the master's file server did not answer in time",
    ],
    why: "Files come from the same workers as pillar and returns. A large tree, or gitfs with many branches, makes listing them slow.",
    check: [
      { master: "top -bcn 1", note: "whether the workers are all busy" },
      { master: "salt-run fileserver.envs", note: "how many environments it serves" },
    ],
    fix: [{ note: "run in batches (-b), limit the branches with gitfs_saltenv_whitelist, or raise worker_threads" }],
    samples: ["File client timed out after 180 seconds"],
    nearMiss: "The client timed out",
  },
  {
    name: "job-cache-unwritable",
    explains: ["permission-denied"],
    fault: "master",
    summary: "The master cannot write to its job cache.",
    isSymptom: true,
    patterns: [
      { literal: "Could not write out jid file for job ", from: "master" },
      { literal: "prep_jid could not store a jid", from: "master" },
      { literal: "Could not write job invocation cache ", from: "master" },
    ],
    titles: ["the master cannot write to its job cache"],
    why: "The disk is out of space or inodes, or the folder does not belong to the master's user. A job that gets no jid is not published.",
    check: [
      { master: "df -h /var/cache/salt/master", note: "free space" },
      { master: "df -i /var/cache/salt/master", note: "free inodes" },
      { master: "ls -l /var/cache/salt/master/jobs", note: "the owner must be the user that the master runs as" },
    ],
    fix: [{ note: "make room and lower keep_jobs_seconds, or give the folder back to the master's user" }],
    samples: [
      "Could not write out jid file for job 20260301101500123456. Retrying.",
      "prep_jid could not store a jid after 5 tries.",
      "Could not write job invocation cache file: [Errno 13] Permission denied",
    ],
    nearMiss: "Could not write to /etc/motd",
  },
  {
    name: "open-files-limit",
    fault: "master",
    summary: "The master's limit of open files is low for its number of minions.",
    severity: "warning",
    patterns: [
      { literal: "should be lower than 1/4 of the max open files", from: "master" },
      { literal: "Failed to raise max open files setting", from: "master" },
    ],
    facts: [/accepted minion keys\((?<keys>\d{1,9})\)[^(]{1,80}\((?<limit>\d{1,12})\)/],
    titles: [
      "the master may open only {limit} files, for {keys} minions",
      "the master could not raise its limit of open files",
    ],
    why: "Every minion holds connections to the master, and each counts as an open file. The max_open_files setting cannot go above the unit's hard limit.",
    check: [{ master: "systemctl show salt-master -p LimitNOFILE", note: "the hard limit" }],
    fix: [
      {
        note: "set LimitNOFILE and max_open_files to more than four times the number of minions, and restart the master",
      },
    ],
    samples: [
      "The number of accepted minion keys(400) should be lower than 1/4 of the max open files soft setting(1024).",
      "Failed to raise max open files setting to 100000. If this value is too low, the salt-master will most likely fail to run properly.",
    ],
    nearMiss: "max_open_files: 100000",
  },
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
    ],
    titles: [
      "the reactor file {path} did not render",
      "the reaction {reaction} could not be started",
      "a reaction failed",
    ],
    why: "A reactor file is rendered on the master with the event as tag and data, and has no minion's grains or pillar. What a minion sends with event.send is under data['data'].",
    check: [
      { master: "salt-run state.event pretty=True", note: "what the event really holds" },
      { master: "grep -A 40 -F salt.utils.reactor /var/log/salt/master", note: "the traceback" },
    ],
    fix: [
      {
        note: "use only fields that the event has, and the arguments that the function takes; the file is read anew for each event",
      },
    ],
    samples: [
      "Failed to render \"/srv/reactor/start.sls\": \nTraceback (most recent call last):\nsalt.exceptions.SaltRenderError: Jinja variable 'dict object' has no attribute 'role'",
      "Reactor 'deploy' failed to execute local 'state.apply'",
    ],
    nearMiss: "Failed to render file path with error: unexpected end of template",
  },
];
