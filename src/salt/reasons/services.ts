import { allOf, asker, fact, inContainer, onWindows, says, shows } from "./clues.js";
import type { Reason } from "./reason.js";
import { dryRun, lostValue, madeLater, NOT_ROOT } from "./state-suspects.js";
import type { Step } from "./steps.js";

const SERVICE_LOG: Step = {
  host: "journalctl -u {service} -n 50 --no-pager",
  windows: "Get-EventLog System -EntryType Error -Newest 20",
  note: "what was logged of the service itself",
};

export const SERVICE_REASONS: Reason[] = [
  {
    name: "no-service-manager",
    explains: ["state-unavailable", "service-not-found", "package-script-failed", "operation-not-permitted"],
    fault: "host",
    summary: "The host has no service manager that Salt can use.",
    patterns: [
      { literal: "System has not been booted with systemd" },
      { literal: "No service execution module loaded", from: "salt" },
      { literal: "Failed to get D-Bus connection" },
    ],
    titles: ["there is no running service manager that Salt can use"],
    why: "Salt picks its service module by the grains init and os, and systemctl needs a systemd that runs.",
    suspects: [
      {
        name: "no-init",
        title: "systemd does not run here, as in a container, a chroot or WSL",
        shownBy: [says(/not been booted with systemd/)],
        favouredBy: [says(/D-Bus connection/), inContainer],
        fix: [
          { note: "leave service states out where the grain init is not systemd, or run the container with systemd" },
        ],
      },
      {
        name: "system-unknown",
        title: "this release of Salt does not recognise the system",
        fix: [{ note: "upgrade Salt, or name the module under providers: service: in the minion's configuration" }],
      },
    ],
    check: [{ salt: "grains.item init virtual os", note: "what Salt takes the system for" }],
    fix: [],
    samples: [
      "System has not been booted with systemd as init system (PID 1). Can't operate.",
      "State 'service.running' was not found in SLS 'web'\nReason: 'service' __virtual__ returned False: No service execution module loaded: check support for service management on Debian-12",
      "Failed to get D-Bus connection: Operation not permitted",
    ],
    nearMiss: "The system has been booted with systemd",
  },
  {
    name: "service-masked",
    explains: ["service-not-found"],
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
    why: "Salt asks the service manager for that exact name when the state runs.",
    suspects: [
      {
        name: "other-name",
        title: "the service has another name on this system",
        why: "Names differ between systems, as with ssh and sshd, cron and crond, apache2 and httpd. Windows wants the short name, not the one that it displays.",
        favouredBy: [
          fact(
            "service",
            /^(?:sshd?|crond?|apache2?|httpd|mysqld?|ntpd?|chronyd?|bind9?|named|redis|nfs|smbd?|samba|network(?:ing)?|php-fpm)$/,
            "this service's name differs between systems",
          ),
          fact("service", / /, "a service's own name seldom has a space"),
        ],
        fix: [{ note: "set name to the one in that list" }],
      },
      {
        ...madeLater("the service", /\bpkg\.(?:installed|latest)\b|\/systemd\/system\//),
        title: "its package or unit file was not in place when the state ran",
        fix: [{ note: "install the package or the unit file in a state that this one requires" }],
      },
      {
        name: "unit-not-read",
        title: "systemd has not read its unit file",
        fault: "host",
        favouredBy: [shows("sls", /\/systemd\/system\/{service}(?:\.service)?\b/, "a state writes the unit file")],
        ruledOutBy: [onWindows],
        check: {
          host: "systemctl cat {service}",
          note: "the unit as systemd knows it; the file's name must end in .service",
        },
        fix: [
          {
            salt: "service.systemctl_reload",
            note: "and in the SLS, run it on changes of the unit file, before this state",
          },
        ],
      },
      {
        name: "id-as-name",
        title: "the state has no name, so its ID is taken for the service",
        isRare: true,
        favouredBy: [
          allOf(
            fact("id", /^{service}$/),
            fact("id", /^(?:(?:re)?start|enable|run|ensure)[ _-]|[ _-](?:service|running|restart|svc)$/i),
          ),
        ],
        fix: [{ note: "add name, with the service's own name" }],
      },
      lostValue("service"),
      dryRun("the service"),
    ],
    check: [
      {
        salt: "service.get_all",
        note: "the services that it has; if this one is there now, it came after the state ran",
      },
    ],
    fix: [],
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
      { literal: "Failed To Start ", regex: /Failed To Start (?<service>\w[^:\n]{0,100}): /, from: "salt" },
    ],
    titles: ["the service {service} did not start, or did not stay up", "a service did not start, or did not stay up"],
    why: "Salt only asked the service manager to start it. The cause is in the service's own log, which Salt does not see.",
    suspects: [
      {
        name: "service-exits",
        title: "the service itself exits, on its configuration or something that it needs",
        favouredBy: [says(/control process exited with error|fatal signal|configured resource limit/)],
        check: SERVICE_LOG,
        fix: [
          {
            note: "mend what that log complains of; check_cmd on a file's state keeps a bad configuration from being installed",
          },
        ],
      },
      {
        name: "status-misread",
        title: "Salt looked too early, or the service does not report that it runs",
        fault: "states",
        why: "Salt asks for the status right after the start. A slow service, a oneshot unit and an init script with no status all look dead.",
        favouredBy: [
          asker(
            /\b(?:service|it) (?:is|was|does) (?:actually|in fact|indeed|really) (?:running|start)/i,
            "the service is said to run",
          ),
        ],
        ruledOutBy: [says(/[Jj]ob for /)],
        check: { salt: "service.status {service}", note: "what Salt sees now" },
        fix: [
          {
            note: "give the state init_delay, or sig with the name of the process; a oneshot unit needs RemainAfterExit=yes",
          },
        ],
      },
      {
        name: "dependency-failed",
        title: "a unit that it depends on failed",
        isRare: true,
        shownBy: [says(/A dependency job for|dependency service or group failed/)],
        check: { host: "systemctl --failed", windows: "Get-Service {service} -RequiredServices", note: "which one" },
        fix: [{ note: "get that one to start first" }],
      },
      {
        name: "never-ready",
        title: "it did not report that it was ready in time",
        isRare: true,
        shownBy: [says(/a timeout was exceeded|in a timely fashion/)],
        check: SERVICE_LOG,
        fix: [{ note: "see what it waits for; in a unit, Type must fit how the program starts" }],
      },
      {
        name: "start-limit",
        title: "it was started too often in a short time",
        isRare: true,
        shownBy: [says(/start of the service was attempted too often/)],
        check: SERVICE_LOG,
        fix: [{ host: "systemctl reset-failed {service}", note: "once the first failure in its log is mended" }],
      },
      {
        name: "service-disabled",
        title: "its startup type is Disabled",
        isRare: true,
        shownBy: [says(/because it is disabled/)],
        fix: [{ note: "set enable: True on the state" }],
      },
    ],
    check: [SERVICE_LOG],
    fix: [],
    samples: [
      "Job for nginx.service failed because the control process exited with error code.",
      "Service nginx failed to start",
      "Service nginx is already enabled, and is dead",
      "A dependency job for nfs-server.service failed. See 'journalctl -xe' for details.",
      "Failed To Start Spooler: The service did not respond to the start or control request in a timely fashion.",
    ],
    nearMiss: "Service nginx is already disabled, and is dead",
  },
  {
    name: "service-not-stopped",
    fault: "host",
    summary: "A service still ran after Salt had stopped it.",
    isSymptom: true,
    patterns: [
      { literal: " failed to die", regex: /\bService (?<service>\w[\w@.:-]{0,100}) failed to die/, from: "salt" },
      { literal: "Failed To Stop ", regex: /Failed To Stop (?<service>\w[^:\n]{0,100}): /, from: "salt" },
    ],
    titles: ["the service {service} did not stop", "a service did not stop"],
    why: "Salt asks for the status right after the stop.",
    suspects: [
      {
        name: "slow-to-stop",
        title: "it takes longer to stop than Salt waits",
        fix: [{ note: "give the state init_delay, or on Windows timeout" }],
      },
      {
        name: "kept-running",
        title: "a socket, a timer or another service keeps it running",
        shownBy: [says(/other running services are dependent/)],
        check: {
          host: "systemctl list-dependencies --reverse {service}",
          windows: "Get-Service {service} -DependentServices",
          note: "what needs it",
        },
        fix: [{ note: "stop those first" }],
      },
    ],
    check: [{ salt: "service.status {service}", note: "if it is down now, it was only slow" }],
    fix: [],
    samples: [
      "Service nginx failed to die",
      "Failed To Stop Spooler: A stop control has been sent to a service that other running services are dependent on.",
    ],
    nearMiss: "Service nginx was killed",
  },
  {
    name: "service-not-enabled",
    fault: "host",
    summary: "A service could not be set to start, or not to start, at boot.",
    isSymptom: true,
    patterns: [
      {
        literal: "Failed when setting service ",
        regex: /setting service (?<service>\w[\w@.:-]{0,100}) to /,
        from: "salt",
      },
    ],
    titles: [
      "whether {service} starts at boot could not be set",
      "whether the service starts at boot could not be set",
    ],
    why: "systemctl enables only a unit with an [Install] section, and only by its own name.",
    suspects: [
      {
        name: "unit-alias",
        title: "the name is an alias or a link",
        fault: "states",
        fix: [{ note: "use the unit's own name, and put its file in place as a copy" }],
      },
      {
        name: "unit-static",
        title: "the unit has no [Install] section, or comes from an init script with no runlevels",
        fix: [{ note: "add WantedBy under [Install], or leave enable out of the state" }],
      },
      NOT_ROOT,
    ],
    check: [
      {
        host: "systemctl is-enabled {service}",
        windows: "sc.exe qc {service}",
        note: "says alias, linked, static or generated for such a unit",
      },
    ],
    fix: [],
    samples: ["Failed when setting service app to start at boot, but the service is running"],
    nearMiss: "Service app has been enabled, and is running",
  },
];
