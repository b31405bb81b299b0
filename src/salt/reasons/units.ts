import { allOf, anyOf, asker, type Clue, not, printedBy, says } from "./clues.js";
import { AFTER_UPGRADE, printed } from "./daemon-clues.js";
import type { Reason, Suspect } from "./reason.js";

function exitedWith(unit: string, status: string): Clue {
  const [ending, note] = [`code=\\w{1,10}, (?:status|signal)=(?:${status})\\b`, "how the process ended"];
  return anyOf(
    says(new RegExp(ending)),
    printed(new RegExp(`${unit}.{0,80}${ending}`), note),
    printedBy(new RegExp(unit), new RegExp(`Main PID.{0,30}${ending}`), note),
  );
}

/** The ways in which any of Salt's daemons ends. `own` are those of this one. */
function endingsOf(unit: string, ...own: Suspect[]): Suspect[] {
  return [
    {
      name: "not-started",
      title: "it was stopped, or never started",
      isRare: true,
      why: "It did not fail. Packages for some systems neither start nor enable the service.",
      shownBy: [allOf(says(/Active: inactive \(dead\)/), not(says(/status=[1-9]/)))],
      fix: [{ host: `systemctl enable --now ${unit}`, note: "starts it, now and at each boot" }],
    },
    {
      name: "program-missing",
      title: "systemd cannot run the program that the unit names",
      isRare: true,
      shownBy: [exitedWith(unit, "203")],
      check: { host: `systemctl cat ${unit}`, note: "its ExecStart, which may be that of an earlier install" },
      fix: [{ note: "reinstall the package, and remove a unit of your own that names the old path" }],
    },
    {
      name: "killed",
      title: "it was killed, for lack of memory or as it did not stop in time",
      isRare: true,
      favouredBy: [exitedWith(unit, "9|KILL")],
      check: { host: "journalctl -k -g memory", note: "whether the kernel killed it" },
      fix: [{ note: "if so, add memory or find what grew; a kill at the end of a stop does no harm" }],
    },
    {
      name: "never-ready",
      title: "it did not tell systemd in time that it was ready",
      isRare: true,
      favouredBy: [printed(/start operation timed out|Result: timeout/, "the start timed out")],
      check: {
        host: `systemctl cat ${unit}`,
        note: "Type=notify needs NotifyAccess=all, and systemd-notify or Python's systemd module",
      },
      fix: [{ note: "if the daemon works until then, set Type=simple in a drop-in for the unit" }],
    },
    ...own,
    {
      name: "config-broken",
      title: "its configuration does not parse",
      favouredBy: [
        asker(/\b(?:edit|chang|add|modif)\w+ .{0,60}(?:config|\/etc\/salt)/i, "the configuration was changed"),
      ],
      fix: [{ note: "correct the file and line that it names when you run it in the foreground" }],
    },
    {
      name: "import-fails",
      title: "its Python cannot import Salt or one of its libraries",
      favouredBy: [AFTER_UPGRADE],
      fix: [{ note: "reinstall Salt's package, and remove what pip put over it" }],
    },
  ];
}

export const UNIT_REASONS: Reason[] = [
  {
    name: "minion-service-down",
    fault: "minion",
    summary: "systemd reports that the minion's service failed or is stopped.",
    isSymptom: true,
    silences: true,
    patterns: [
      {
        literal: "salt-minion.service: ",
        regex:
          /salt-minion\.service: (?:[Mm]ain process exited, code=\w{1,10}, status=(?!0|15\b)|Failed with result |Start request repeated too quickly)/,
      },
      {
        literal: "salt-minion.service - ",
        regex: /salt-minion\.service - [^●○×]{1,400}?Active: (?:failed|inactive \(dead\))/,
      },
      { literal: "salt-minion.service entered failed state" },
      { literal: "salt-minion was not found running" },
      { literal: "Failed to start The Salt Minion" },
      { literal: "Failed to start salt-minion.service - " },
    ],
    titles: ["the service salt-minion failed or is stopped"],
    why: "systemd records only how the process ended. A masterless host needs no running service.",
    suspects: endingsOf("salt-minion", {
      name: "key-refused",
      title: "the minion and the master do not accept each other's keys",
      why: "A minion exits with 77 when the master refuses its key, and with 42 when it refuses the master's.",
      shownBy: [exitedWith("salt-minion", "77|42")],
      check: {
        master: "salt-key -f {minion}",
        note: "whether its key is denied or rejected; salt-key -F master shows the master's own",
      },
      fix: [{ note: "for 77, delete the old key on the master and accept the new one; for 42, correct master_finger" }],
    }),
    check: [
      {
        minion: "salt-minion -l debug",
        gives: "debug-log",
        note: "while the service is down: starts it in the foreground and shows where it stops",
      },
      { minion: "journalctl -u salt-minion -n 50 --no-pager", note: "the last lines that it logged" },
    ],
    fix: [
      { host: "systemctl reset-failed salt-minion", note: "once that cause is gone; it lifts the limit on restarts" },
      { host: "systemctl start salt-minion", note: "starts it again" },
    ],
    samples: [
      " * ERROR: salt-minion was not found running",
      "salt-minion.service: Main process exited, code=exited, status=1/FAILURE",
      "salt-minion.service - The Salt Minion\n   Loaded: loaded (/lib/systemd/system/salt-minion.service; enabled)\n   Active: failed (Result: exit-code)",
      "Unit salt-minion.service entered failed state.",
      "Failed to start The Salt Minion.",
      "Failed to start salt-minion.service - The Salt Minion.",
    ],
    nearMiss: "salt-minion.service: Main process exited, code=killed, status=15/TERM",
  },
  {
    name: "master-service-down",
    fault: "master",
    summary: "systemd reports that the master's service failed or is stopped.",
    isSymptom: true,
    patterns: [
      {
        literal: "salt-master.service: ",
        regex:
          /salt-master\.service: (?:[Mm]ain process exited, code=\w{1,10}, status=(?!0|15\b)|Failed with result |Start request repeated too quickly)/,
      },
      {
        literal: "salt-master.service - ",
        regex: /salt-master\.service - [^●○×]{1,400}?Active: (?:failed|inactive \(dead\))/,
      },
      { literal: "salt-master.service entered failed state" },
      { literal: "salt-master was not found running" },
      { literal: "Failed to start The Salt Master Server" },
      { literal: "Failed to start salt-master.service - " },
    ],
    titles: ["the service salt-master failed or is stopped"],
    why: "systemd records only how the process ended.",
    suspects: endingsOf(
      "salt-master",
      {
        name: "ports-taken",
        title: "it cannot listen on its ports",
        isRare: true,
        shownBy: [exitedWith("salt-master", "4")],
        check: { master: "ss -ltnp", note: "who listens on 4505 and 4506" },
        fix: [{ note: "stop that process; if there is none, set interface to an address of this host" }],
      },
      {
        name: "files-not-owned",
        title: "its user may not use its keys, cache or log",
        shownBy: [exitedWith("salt-master", "13")],
        favouredBy: [AFTER_UPGRADE],
        fix: [
          { note: "give /etc/salt/pki/master and the master's cache, log and run folders to the user that it runs as" },
        ],
      },
    ),
    check: [
      {
        master: "salt-master -l debug",
        gives: "debug-log",
        note: "while the service is down: starts it in the foreground and shows where it stops",
      },
      { master: "journalctl -u salt-master -n 50 --no-pager", note: "the last lines that it logged" },
    ],
    fix: [
      { master: "systemctl reset-failed salt-master", note: "once that cause is gone; it lifts the limit on restarts" },
      { master: "systemctl start salt-master", note: "starts it again" },
    ],
    samples: [
      " * ERROR: salt-master was not found running",
      "salt-master.service: Main process exited, code=exited, status=1/FAILURE",
      "salt-master.service - The Salt Master Server\n   Loaded: loaded (/lib/systemd/system/salt-master.service; enabled)\n   Active: failed (Result: exit-code)",
      "Unit salt-master.service entered failed state.",
      "Failed to start The Salt Master Server.",
      "Failed to start salt-master.service - The Salt Master Server.",
    ],
    nearMiss: "salt-master.service: Deactivated successfully.",
  },
  {
    name: "api-service-down",
    fault: "master",
    summary: "systemd reports that salt-api failed or is stopped.",
    isSymptom: true,
    patterns: [
      {
        literal: "salt-api.service: ",
        regex:
          /salt-api\.service: (?:[Mm]ain process exited, code=\w{1,10}, status=(?!0|15\b)|Failed with result |Start request repeated too quickly)/,
      },
      {
        literal: "salt-api.service - ",
        regex: /salt-api\.service - [^●○×]{1,400}?Active: (?:failed|inactive \(dead\))/,
      },
      { literal: "salt-api.service entered failed state" },
      { literal: "Failed to start The Salt API" },
      { literal: "Failed to start salt-api.service - " },
    ],
    titles: ["the service salt-api failed or is stopped"],
    why: "systemd records only how the process ended.",
    suspects: endingsOf("salt-api", {
      name: "server-not-started",
      title: "it has no rest_cherrypy or rest_tornado with a free port and a certificate that it may read",
      fix: [{ note: "give the master's configuration that section, with port, ssl_crt and ssl_key" }],
    }),
    check: [
      {
        master: "journalctl -u salt-api -n 50 --no-pager",
        note: "the last lines that it logged; see /var/log/salt/api too",
      },
      {
        master: "salt-api -l debug",
        note: "while the service is down: starts it in the foreground and shows where it stops",
      },
    ],
    fix: [{ master: "systemctl restart salt-api", note: "once that cause is gone" }],
    samples: [
      "salt-api.service: Main process exited, code=exited, status=1/FAILURE",
      "salt-api.service - The Salt API\n   Loaded: loaded (/lib/systemd/system/salt-api.service; enabled)\n   Active: failed (Result: exit-code)",
      "Unit salt-api.service entered failed state.",
      "Failed to start The Salt API.",
      "Failed to start salt-api.service - The Salt API.",
    ],
    nearMiss: "Started The Salt API.",
  },
];
