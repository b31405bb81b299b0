import { fact, says } from "./clues.js";
import type { Reason } from "./reason.js";
import { SHOW_SLS } from "./steps.js";

export const SYSTEM_REASONS: Reason[] = [
  {
    name: "sysctl-unknown",
    fault: "states",
    summary: "The kernel has no such sysctl.",
    patterns: [
      { literal: " does not exist", regex: /sysctl (?<key>\w{1,20}\.[\w./-]{1,150}) does not exist/, from: "salt" },
      { literal: "cannot stat /proc/sys/", regex: /\/proc\/sys\/(?<key>[\w./-]{1,150})/ },
    ],
    titles: ["the kernel has no sysctl {key}", "the kernel has no such sysctl"],
    why: "A key exists only while the part of the kernel that owns it is loaded.",
    suspects: [
      {
        name: "module-not-loaded",
        title: ["the kernel module for {area} is not loaded", "its kernel module is not loaded"],
        shownBy: [fact("key", /^net[./](?<area>bridge)[./]/)],
        favouredBy: [fact("key", /conntrack|netfilter|sunrpc/)],
        fix: [
          {
            note: "require a kmod.present for it, with persist: br_netfilter for net.bridge, nf_conntrack for connection tracking",
          },
        ],
      },
      {
        name: "key-gone",
        title: "this kernel or container has no such key",
        shownBy: [fact("key", /tcp_tw_recycle|exec-shield/)],
        fix: [{ note: "correct its name, or leave it out on this host" }],
      },
    ],
    check: [{ salt: "sysctl.show", note: "those that it has" }],
    fix: [],
    samples: [
      "Failed to set net.bridge.bridge-nf-call-iptables to 1: sysctl net.bridge.bridge-nf-call-iptables does not exist",
      "sysctl: cannot stat /proc/sys/net/ipv4/tcp_tw_recycle: No such file or directory",
    ],
    nearMiss: "sysctl vm.swappiness = 10",
  },
  {
    name: "crontab-refused",
    fault: "states",
    summary: "crontab refused the table that a cron state wrote.",
    isSymptom: true,
    patterns: [
      { literal: " failed to commit with error", regex: /Cron /, from: "salt" },
      { literal: "errors in crontab file, can't install" },
    ],
    facts: [
      /\bbad (?<field>minute|hour|day-of-month|month|day-of-week|command)\b/,
      /for user (?<account>\w[\w.-]{0,63}) failed/,
    ],
    titles: ["crontab refused the new table, for a bad {field}", "crontab refused the new table"],
    why: "Salt writes the user's whole table, so one bad line fails it, be it this state's or an older one.",
    suspects: [
      {
        name: "bad-line",
        title: "a time is out of range, or a command runs over two lines",
        shownBy: [fact("field")],
        fix: [
          { note: "keep each time field in its range and the command on one line, and quote values that start with *" },
        ],
      },
      {
        name: "user-barred",
        title: "the user is missing, or may not use cron",
        fault: "host",
        shownBy: [says(/not allowed to|user .{1,66} unknown/)],
        fix: [{ note: "create the user first, and see to cron.allow, cron.deny and an expired password" }],
      },
    ],
    check: [{ salt: "cron.raw_cron {account}", note: "the table as it is" }],
    fix: [],
    samples: [
      'Cron /opt/app/backup.sh for user root failed to commit with error \n"/tmp/a1":3: bad minute',
      "errors in crontab file, can't install.",
    ],
    nearMiss: "Cron /opt/app/backup.sh added to root's crontab",
  },
  {
    name: "timezone-unknown",
    fault: "states",
    summary: "The host has no time zone of that name.",
    patterns: [
      { literal: "Zone does not exist: ", from: "salt" },
      { literal: "Zone '/usr/share/zoneinfo/", from: "salt" },
      { literal: "Failed to set time zone: Invalid " },
    ],
    facts: [/(?:zoneinfo\/|time zone ')(?<zone>[\w/+-]{1,60})/],
    titles: ["the host has no time zone {zone}", "the host does not have that time zone"],
    why: "The name is misspelt or in the wrong case, or tzdata is not installed. Newer Debian and Ubuntu keep names such as US/Eastern in tzdata-legacy.",
    check: [{ host: "timedatectl list-timezones", note: "the names that it has" }],
    fix: [{ note: "use one of those, or install tzdata first" }],
    samples: [
      "Zone does not exist: /usr/share/zoneinfo/Europe/Berln",
      "Zone '/usr/share/zoneinfo/Europe/Berln' does not exist",
      "Failed to set time zone: Invalid or not installed time zone 'Europe/Berln'",
    ],
    nearMiss: "Set timezone Europe/Berlin",
  },
  {
    name: "locale-missing",
    fault: "host",
    summary: "A locale is not installed on the host.",
    patterns: [
      { literal: "Failed to generate locale ", from: "salt" },
      { literal: "The provided locale ", regex: /" is not found in /, from: "salt" },
      { literal: "locale.Error: unsupported locale setting" },
    ],
    titles: ["the locale is not installed, or is not known by that name"],
    why: "Small images come without locales, and ssh passes on the caller's LANG and LC_ variables whether the host has them or not.",
    check: [{ host: "locale -a", note: "those that are installed" }],
    fix: [
      {
        note: "install locales or the glibc-langpack, and give locale.present the name as in /usr/share/i18n/SUPPORTED; meanwhile use LC_ALL=C.UTF-8",
      },
    ],
    samples: [
      "Failed to generate locale de_DE.UTF-8",
      'The provided locale "de_DE.utf" is not found in /usr/share/i18n/SUPPORTED',
      "locale.Error: unsupported locale setting",
    ],
    nearMiss: "Generated locale de_DE.UTF-8",
  },
  {
    name: "interface-setting",
    fault: "states",
    summary: "A network state has a setting that Salt does not accept.",
    patterns: [
      {
        literal: "Invalid option -- ",
        regex:
          /Invalid option -- (?:Route interface: \S{1,40}, |Interface: \S{1,40}, )?(?:Option|Setting): (?<option>[\w-]{1,40}), Expected/,
        from: "salt",
      },
    ],
    facts: [/Expected: \[(?<expected>[^\]\n]{1,100})\]/],
    titles: [
      "the network setting {option} is not one of {expected}",
      "the network setting {option} is missing or not valid",
      "a network setting is missing or not valid",
    ],
    why: "Salt checks the settings before it writes the file, and lists the values that it takes. They differ between Debian and Red Hat.",
    check: [{ ...SHOW_SLS, note: "the value after rendering" }],
    fix: [{ note: "give it one of the values that the message lists" }],
    samples: ["Invalid option -- Interface: eth0, Option: proto, Expected: [dhcp|static]"],
    nearMiss: "ls: Invalid option -- 'z'",
  },
  {
    name: "netplan-invalid",
    fault: "host",
    summary: "netplan refused a network configuration.",
    patterns: [{ literal: "Error in network definition" }],
    facts: [/(?<path>\/etc\/netplan\/[\w.-]{1,100}):\d/],
    titles: ["netplan refused {path}", "netplan refused the network configuration"],
    why: "netplan reads every file in /etc/netplan, so one that Salt does not manage can fail the run too.",
    check: [{ host: "netplan generate", note: "the same check; it applies nothing" }],
    fix: [{ note: "change the line that the message gives, in the template or setting that the file is made from" }],
    samples: ["/etc/netplan/20-eth0.yaml:7:9: Error in network definition: expected sequence"],
    nearMiss: "The network definition is valid",
  },
  {
    name: "firewall-unavailable",
    fault: "host",
    summary: "The firewall that a state configures is not running or not in the kernel.",
    patterns: [
      { literal: "FirewallD is not running" },
      { literal: "can't initialize iptables table ", regex: /Table does not exist/ },
    ],
    titles: ["the firewall cannot be configured"],
    why: "firewall-cmd needs the firewalld service, and iptables needs modules of the running kernel.",
    suspects: [
      {
        name: "firewalld-down",
        title: "firewalld is not running",
        shownBy: [says(/FirewallD is not running/)],
        check: { salt: "service.status firewalld", note: "whether it runs now" },
        fix: [{ note: "start it in a service.running that this state requires" }],
      },
      {
        name: "modules-missing",
        title: "the running kernel has no module for that table",
        shownBy: [says(/Table does not exist/)],
        check: { host: "modprobe -nv ip_tables", note: "whether the running kernel has its modules" },
        fix: [{ note: "after a kernel upgrade, reboot; for a container, load the module on its host" }],
      },
    ],
    check: [],
    fix: [],
    samples: [
      "FirewallD is not running",
      "iptables v1.8.7 (legacy): can't initialize iptables table `nat': Table does not exist (do you need to insmod?)",
    ],
    nearMiss: "FirewallD is running",
  },
];
