import type { Reason } from "./reason.js";

export const SERVICE_REASONS: Reason[] = [
  {
    name: "no-service-manager",
    explains: ["state-unavailable"],
    fault: "host",
    summary: "The host has no service manager that Salt can use.",
    patterns: [
      { literal: "System has not been booted with systemd" },
      { literal: "No service execution module loaded", from: "salt" },
      { literal: "Failed to get D-Bus connection" },
    ],
    titles: ["there is no running service manager that Salt can use"],
    why: "Containers, chroots and image builds usually have no systemd running. Otherwise Salt did not recognise this system's init.",
    check: [{ salt: "grains.item init virtual os", note: "what Salt takes the system for" }],
    fix: [
      { note: "leave service states out where the grain init is not systemd, or run the container with systemd" },
      { note: "on a real host, name the module under providers: service: in the minion's configuration" },
    ],
    samples: [
      "System has not been booted with systemd as init system (PID 1). Can't operate.",
      "State 'service.running' was not found in SLS 'web'\nReason: 'service' __virtual__ returned False: No service execution module loaded: check support for service management on Debian-12",
      "Failed to get D-Bus connection: Operation not permitted",
    ],
    nearMiss: "The system has been booted with systemd",
  },
  {
    name: "service-masked",
    fault: "host",
    summary: "A systemd unit is masked, and cannot be started.",
    patterns: [
      { literal: " is masked", regex: /Unit (?:file )?(?:\/\S{1,100}\/)?(?:(?<service>\w[\w@.:-]{0,100}) )?is masked/ },
    ],
    titles: ["the unit {service} is masked", "the unit is masked"],
    why: "Somebody, or a package, linked the unit to /dev/null so that nothing starts it.",
    check: [{ host: "systemctl list-unit-files --state=masked,masked-runtime", note: "the masked units" }],
    fix: [
      { salt: "service.unmask {service}", note: "once you know why it was masked; or set unmask: True on the state" },
    ],
    samples: ["Failed to start nginx.service: Unit nginx.service is masked."],
    nearMiss: "Service 'nginx' is not masked",
  },
  {
    name: "service-not-found",
    fault: "states",
    summary: "The host has no service of that name.",
    patterns: [
      {
        literal: "The named service ",
        regex: /The named service (?<service>\w[^\n]{0,100}?) is not available/,
        from: "salt",
      },
      { literal: ".service not found", regex: /Unit (?<service>\w[\w@.:-]{0,100})\.service not found/ },
      {
        literal: ".service could not be found",
        regex: /Unit (?<service>\w[\w@.:-]{0,100})\.service could not be found/,
      },
      {
        literal: ".service does not exist",
        regex: /Unit (?:file )?(?<service>\w[\w@.:-]{0,100})\.service does not exist/,
      },
    ],
    titles: ["there is no service {service}", "there is no such service"],
    why: "It has another name on this system, or its package or unit file was not in place when the state ran. Without name, the state's ID is taken for the service.",
    check: [{ salt: "service.get_all", note: "the services that it has" }],
    fix: [
      { note: "set name to one of those, or make the state require the package or file that brings the unit" },
      { salt: "service.systemctl_reload", note: "if the unit file is there and systemd has not read it" },
    ],
    samples: [
      "The named service node_exporter is not available",
      "Failed to restart app.service: Unit app.service not found.",
      "Unit app.service could not be found.",
      "Failed to enable unit: Unit file app.service does not exist.",
    ],
    nearMiss: "The service nginx is already running",
  },
  {
    name: "service-failed",
    fault: "host",
    summary: "A service did not start, or stopped again at once.",
    isSymptom: true,
    patterns: [
      { literal: "Job for ", regex: /Job for (?<service>\w[\w@.:-]{0,100}) failed/ },
      { literal: " failed to start", regex: /\bService (?<service>\w[\w@.:-]{0,100}) failed to start/, from: "salt" },
      {
        literal: ", and is dead",
        regex: /\bService (?<service>\w[\w@.:-]{0,100}) (?:is already|has been) enabled, and is dead/,
        from: "salt",
      },
      { literal: "A dependency job for ", regex: /job for (?<service>\w[\w@.:-]{0,100}) failed/ },
    ],
    titles: ["the service {service} did not start, or did not stay up", "a service did not start, or did not stay up"],
    why: "The cause is in the service's own log, which Salt does not see. It is often a configuration file that the same run has just changed.",
    check: [{ host: "journalctl -u {service} -n 50 --no-pager", note: "what the service itself logged" }],
    fix: [
      {
        note: "revert or repair what that log complains of; check_cmd on the file's state keeps a bad configuration from being installed",
      },
      { note: "if it is only slow to come up, give the state init_delay" },
    ],
    samples: [
      "Job for nginx.service failed because the control process exited with error code.",
      "Service nginx failed to start",
      "Service nginx is already enabled, and is dead",
      "A dependency job for nfs-server.service failed. See 'journalctl -xe' for details.",
    ],
    nearMiss: "Service nginx is already disabled, and is dead",
  },
];
