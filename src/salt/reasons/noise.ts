import type { Reason } from "./reason.js";

export const NOISE_REASONS: Reason[] = [
  {
    name: "minion-stopped",
    fault: "nobody",
    summary: "The minion was told to stop.",
    silences: true,
    severity: "info",
    isSymptom: true,
    patterns: [
      { literal: "Minion received a SIG", regex: /Minion received a (?<signal>SIGTERM|SIGINT)/, from: "minion" },
    ],
    titles: ["the minion was stopped by {signal}", "the minion was stopped"],
    why: "A restart, an upgrade of the package and a shutdown all do this. Jobs that are sent while it is down never reach it.",
    check: [{ host: "journalctl -u salt-minion -n 30", note: "whether it started again" }],
    fix: [{ host: "systemctl start salt-minion", note: "if it is still down and should not be" }],
    samples: ["Minion received a SIGTERM. Exiting."],
    nearMiss: "The minion is set to restart",
  },
  {
    name: "harmless-noise",
    fault: "nobody",
    summary: "Healthy daemons log this at error or warning level.",
    severity: "info",
    isSymptom: true,
    patterns: [
      { literal: "Task was destroyed but it is pending!", from: "salt" },
      { literal: "unclosed MasterEvent ", from: "salt" },
      { literal: "unclosed Runner ", from: "salt" },
    ],
    titles: ["a message that healthy daemons log too"],
    why: "Python reports a task or an object that Salt dropped without closing it. By itself it says nothing about any job.",
    check: [{ master: "salt-run manage.versions", note: "which releases run; 3008 is known to log these" }],
    fix: [{ note: "nothing needs doing; if something is wrong, look for its cause in other lines" }],
    samples: [
      "Task was destroyed but it is pending!",
      "unclosed MasterEvent <salt.utils.event.MasterEvent object at 0x7f0000000010>; call ``destroy()`` or use as a context manager",
      "unclosed Runner <salt.runner.Runner object at 0x7f0000000020>; call ``destroy()`` or use as a context manager",
    ],
    nearMiss: "Task exception was never retrieved",
  },
];
