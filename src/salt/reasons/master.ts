import { allOf, alsoLogged, anyOf, asRoot, fact, not, notAsRoot, says, setupIs, shows, worksAsRoot } from "./clues.js";
import { AFTER_UPGRADE, COMES_AND_GOES, MASTER_IS_STOPPED, MASTER_RUNS, UNDER_LOAD } from "./daemon-clues.js";
import { MASTER_STOPPED, MINION_NEWER, PORT_BLOCKED, SOCKET_PERMISSIONS, WORKERS_BUSY } from "./link-suspects.js";
import type { Reason } from "./reason.js";
import { MASTER_STATUS, masterLog, restartMaster } from "./steps.js";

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
    titles: ["the master was stopped by {signal}", "the command could not reach the master"],
    why: "No job goes out while the master is down. A user who may not open the master's sockets is told that it cannot be contacted, even while it runs.",
    suspects: [
      {
        name: "told-to-stop",
        title: "a user or its service manager told it to stop",
        isRare: true,
        shownBy: [fact("signal")],
        why: "A restart, an upgrade of the package and a shutdown all do this. No job goes out while the master is down.",
        check: MASTER_STATUS,
        fix: [{ master: "systemctl start salt-master", note: "if it is still down and should not be" }],
      },
      {
        ...MASTER_STOPPED,
        favouredBy: [...(MASTER_STOPPED.favouredBy ?? []), asRoot],
        ruledOutBy: [allOf(not(fact("signal")), anyOf(worksAsRoot, MASTER_RUNS))],
        check: MASTER_STATUS,
      },
      { ...SOCKET_PERMISSIONS, ruledOutBy: [allOf(not(fact("signal")), asRoot)] },
      {
        name: "other-sock-dir",
        title: "the command looks for the master's sockets in another folder",
        fault: "caller",
        favouredBy: [allOf(MASTER_RUNS, asRoot)],
        check: {
          master: "ls -la /var/run/salt/master",
          note: "the running master's .ipc files must be in the folder that the message names",
        },
        fix: [
          {
            note: "give the command the master's own configuration with -c; if the files were deleted, restart the master",
          },
        ],
      },
    ],
    check: [MASTER_STATUS],
    fix: [],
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
    explains: ["event-socket-closed"],
    fault: "master",
    summary: "The master did not answer a command in time.",
    patterns: [{ literal: "Salt request timed out", from: "salt" }],
    titles: ["the master did not answer the command in time"],
    why: "The command could not hand its job to the master. One that timed out may still go out later, so look before you send it again.",
    suspects: [
      { ...MASTER_STOPPED, title: "the master is stopped, or its workers have died", ruledOutBy: [worksAsRoot] },
      WORKERS_BUSY,
      SOCKET_PERMISSIONS,
      {
        name: "not-restarted",
        title: "the master did not come up properly after its upgrade",
        isRare: true,
        why: "Since 3006 the packages run the master as the user salt, who may not own the old keys, cache and logs. A master that was not restarted still runs the old code.",
        favouredBy: [allOf(AFTER_UPGRADE, not(worksAsRoot), not(notAsRoot), not(UNDER_LOAD), not(COMES_AND_GOES))],
        check: [masterLog("what its workers fail on"), MASTER_STATUS],
        fix: [
          { note: "give /etc/salt/pki/master and the master's cache, log and run folders to the user that it runs as" },
          restartMaster("it runs the new code"),
        ],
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
    why: "A worker on the master compiles the pillar for every state run, and the minion waits only so long for it.",
    suspects: [
      {
        name: "pillar-slow",
        title: "its pillar takes too long to compile",
        favouredBy: [
          shows(
            ["prose", "config"],
            /\b(?:ext_pillar|git_pillar|vault|gpg|netbox)\b/i,
            "the pillar has a source that can be slow",
          ),
        ],
        check: {
          master: "salt-run -l profile pillar.show_pillar {minion}",
          note: "how long each file takes; it may print secrets",
        },
        fix: [
          { note: "speed up the slow source, or turn on pillar_cache" },
          { note: "to wait longer meanwhile, raise request_channel_timeout on the minion" },
        ],
      },
      WORKERS_BUSY,
      {
        ...PORT_BLOCKED,
        title: "the master is down, or its port 4506 is cut off",
        favouredBy: [alsoLogged(["master-unreachable", "sign-in-failed"], "it cannot sign in either")],
      },
      { ...MASTER_STOPPED, isRare: true },
      MINION_NEWER,
    ],
    check: [
      {
        master: "salt-run -l profile pillar.show_pillar {minion}",
        note: "if this is quick, the master was busy or out of reach; it may print secrets",
      },
    ],
    fix: [],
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
    why: "Files come from the same workers as pillar and returns.",
    suspects: [
      WORKERS_BUSY,
      {
        name: "tree-large",
        title: "the file server has too many files or branches to list in time",
        favouredBy: [
          shows(["prose", "config"], /\b(?:gitfs|s3fs|NFS)/i, "the files come from a backend that can be slow"),
        ],
        check: { master: "salt-run fileserver.envs", note: "how many environments it serves" },
        fix: [{ note: "limit the branches with gitfs_saltenv_whitelist, and keep large folders out of file_roots" }],
      },
      PORT_BLOCKED,
      { ...MASTER_STOPPED, isRare: true },
      MINION_NEWER,
    ],
    check: [{ master: "salt-run fileserver.file_list", note: "if this is quick, the master was busy or out of reach" }],
    fix: [],
    samples: ["File client timed out after 180 seconds"],
    nearMiss: "The client timed out",
  },
  {
    name: "job-cache-unwritable",
    explains: ["permission-denied", "not-permitted"],
    fault: "master",
    summary: "The master cannot write to its job cache.",
    isSymptom: true,
    patterns: [
      { literal: "Could not write out jid file for job ", from: "master" },
      { literal: "prep_jid could not store a jid", from: "master" },
      { literal: "Could not write job invocation cache ", from: "master" },
    ],
    titles: ["the master cannot write to its job cache"],
    why: "A job that gets no jid is not published.",
    suspects: [
      {
        name: "cache-disk-full",
        title: "its disk is out of space or inodes",
        check: { master: "df -i /var/cache/salt/master", note: "free inodes; and df -h, for space" },
        ruledOutBy: [says(/Permission denied/, "the write was forbidden")],
        fix: [{ note: "make room, and lower keep_jobs_seconds" }],
      },
      {
        name: "cache-not-owned",
        title: "the folder does not belong to the master's user",
        shownBy: [says(/Permission denied/)],
        favouredBy: [AFTER_UPGRADE],
        check: {
          master: "ls -l /var/cache/salt/master/jobs",
          note: "the owner must be the user that the master runs as",
        },
        fix: [{ note: "give /var/cache/salt/master, with all in it, to that user" }],
      },
    ],
    check: [
      { master: "df -h /var/cache/salt/master", note: "free space" },
      { master: "df -i /var/cache/salt/master", note: "free inodes" },
    ],
    fix: [],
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
    name: "event-socket-closed",
    fault: "host",
    isSymptom: true,
    severity: "warning",
    summary: "A process could not use the local socket of a daemon's event bus.",
    patterns: [
      { literal: "Encountered StreamClosedException", from: "salt" },
      { literal: "Unable to connect pusher: ", from: "salt" },
      { literal: "An exception occurred connecting publisher: ", from: "salt" },
    ],
    titles: ["the local socket of the event bus is closed"],
    why: "Commands and jobs hand their events to the daemon on the same host, through a socket in its sock_dir.",
    suspects: [
      {
        name: "daemon-stopped",
        title: "the daemon is stopped, or was restarting",
        favouredBy: [MASTER_IS_STOPPED, setupIs("masterless")],
        ruledOutBy: [worksAsRoot],
        fix: [{ note: "start the daemon; a masterless salt-call works without it, and only its events are lost" }],
      },
      SOCKET_PERMISSIONS,
    ],
    check: [
      {
        host: "systemctl status salt-master salt-minion",
        windows: "Get-Service salt-minion",
        note: "whether the daemon runs, and since when",
      },
    ],
    fix: [],
    samples: [
      "Encountered StreamClosedException",
      "Unable to connect pusher: Stream is closed",
      "An exception occurred connecting publisher: [Errno 111]",
    ],
    nearMiss: "The stream was closed by the client",
  },
  {
    name: "push-too-large",
    fault: "master",
    summary: "A file that a minion pushed is larger than the master accepts.",
    patterns: [{ literal: "file_recv_max_size limit of ", regex: /limit of (?<limit>\d{1,9}) MB/, from: "master" }],
    titles: [
      "a pushed file was cut off at the master's limit of {limit} MB",
      "a pushed file was cut off at the master's limit",
    ],
    why: "cp.push stops at file_recv_max_size, and leaves the first part of the file on the master.",
    check: [{ master: "salt-run config.get file_recv_max_size", note: "the limit, in megabytes" }],
    fix: [{ note: "raise file_recv_max_size" }, restartMaster("then push the file again")],
    samples: ["file_recv_max_size limit of 100 MB exceeded! ['var', 'dump.tar'] will be truncated."],
    nearMiss: "file_recv_max_size: 100",
  },
];
