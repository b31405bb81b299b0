import type { Reason } from "./reason.js";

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
    why: "systemd records only how the process ended. A minion exits over a bad configuration, a key that either side refuses, or a Python library that it cannot import. A masterless host needs no running service.",
    check: [
      {
        host: "journalctl -u salt-minion -n 50 --no-pager",
        note: "the last lines that it logged; see /var/log/salt/minion too",
      },
      {
        host: "salt-minion -l debug",
        note: "while the service is down: starts it in the foreground and shows where it stops",
      },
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
    why: "systemd records only how the process ended. A master exits over a bad configuration, ports that are taken, a gitfs that does not load, or files that its user may not read.",
    check: [
      {
        master: "journalctl -u salt-master -n 50 --no-pager",
        note: "the last lines that it logged; see /var/log/salt/master too",
      },
      {
        master: "salt-master -l debug",
        note: "while the service is down: starts it in the foreground and shows where it stops",
      },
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
    why: "systemd records only how the process ended. salt-api needs a rest_cherrypy or rest_tornado section, a free port, and a certificate that its user may read.",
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
    fix: [
      {
        master: "systemctl restart salt-api",
        note: "once the master's configuration has that section, with port, ssl_crt and ssl_key",
      },
    ],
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
