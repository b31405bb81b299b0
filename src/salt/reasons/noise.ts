import type { Reason } from "./reason.js";
import { MINION_STATUS, resolveName } from "./steps.js";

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
    check: [{ ...MINION_STATUS, note: "whether it started again" }],
    fix: [
      {
        minion: "systemctl start salt-minion",
        windows: "Start-Service salt-minion",
        note: "if it is still down and should not be",
      },
    ],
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
      { literal: "TransportWarning: Unclosed transport!", from: "salt" },
    ],
    titles: ["a harmless message, which healthy daemons also log"],
    why: "Python reports a task or an object that Salt dropped without closing it. By itself it says nothing about any job.",
    check: [{ master: "salt-run manage.versions", note: "which releases run; 3008 is known to log these" }],
    fix: [{ note: "nothing needs doing; if something is wrong, look for its cause in other lines" }],
    samples: [
      "Task was destroyed but it is pending!",
      "unclosed MasterEvent <salt.utils.event.MasterEvent object at 0x7f0000000010>; call ``destroy()`` or use as a context manager",
      "unclosed Runner <salt.runner.Runner object at 0x7f0000000020>; call ``destroy()`` or use as a context manager",
      "salt/transport/base.py:129: TransportWarning: Unclosed transport! <salt.transport.zeromq.RequestClient object at 0x7f0000000030>",
    ],
    nearMiss: "Task exception was never retrieved",
  },
  {
    name: "deprecation-notice",
    fault: "nobody",
    summary: "Salt or a library warns of something that a later release will drop.",
    severity: "info",
    isSymptom: true,
    patterns: [
      {
        literal: "DeprecationWarning: ",
        regex:
          /salt[\w./\\-]{0,150}\.py:\d{1,6}: \w{0,20}DeprecationWarning: (?![\s\S]{0,1200}(?:Traceback|Error|ERROR|[Ff]ailed))/,
        from: "salt",
      },
      {
        literal: "Setuptools is replacing distutils",
        regex: /replacing distutils(?![\s\S]{0,1200}(?:Traceback|Error|ERROR|[Ff]ailed))/,
      },
      { literal: "is using its deprecated version and will expire", from: "salt" },
      {
        literal: "UserWarning: pkg_resources is deprecated",
        regex: /is deprecated(?![\s\S]{0,1200}(?:Traceback|Error|ERROR|[Ff]ailed))/,
      },
      {
        literal: "SyntaxWarning: ",
        regex: /salt[\w./\\-]{0,150}\.py:\d{1,6}: SyntaxWarning: (?![\s\S]{0,1200}(?:Traceback|Error|ERROR|[Ff]ailed))/,
        from: "salt",
      },
    ],
    titles: ["a warning of a later change, which stops nothing now"],
    why: "The code still works in this release. If something failed, its cause is in other lines.",
    check: [{ salt: "test.versions_report", note: "the releases of Salt and its libraries" }],
    fix: [
      {
        note: "if it names an argument or a module that your states use, change them before the next upgrade; otherwise nothing needs doing",
      },
    ],
    samples: [
      "/usr/lib/python3/dist-packages/salt/payload.py:145: DeprecationWarning: encoding is deprecated, Use raw=False instead.",
      "_distutils_hack/__init__.py:33: UserWarning: Setuptools is replacing distutils.",
      'The function "module.run" is using its deprecated version and will expire in version "Phosphorus".',
      "salt/utils/pkg.py:9: UserWarning: pkg_resources is deprecated as an API.",
      "/usr/lib/python3/dist-packages/salt/modules/mount.py:12: SyntaxWarning: invalid escape sequence",
    ],
    nearMiss: "/opt/app/run.py:3: DeprecationWarning: the option is deprecated",
  },
  {
    name: "reverse-lookup",
    fault: "host",
    summary: "The minion could not look up the name of one of its own addresses.",
    severity: "info",
    isSymptom: true,
    patterns: [
      {
        literal: "Failed to resolve address ",
        regex: /resolve address (?<address>[\da-fA-F.:]{3,45}): /,
        from: "minion",
      },
      { literal: "Exception during resolving address: ", from: "minion" },
    ],
    titles: ["the reverse lookup of one of its own addresses failed"],
    why: "The fqdns grain looks up every address of the host. A failure leaves a name out of that grain, and can make each start and salt-call slow.",
    check: [resolveName("{address}", "whether it answers, and how fast")],
    fix: [{ note: "set enable_fqdns_grains: False on the minion, or add the address to /etc/hosts" }],
    samples: [
      "Failed to resolve address 192.0.2.7: [Errno 2] Host name lookup failure",
      "Exception during resolving address: [Errno 2] Host name lookup failure",
    ],
    nearMiss: "Failed to resolve address of the mirror",
  },
];
