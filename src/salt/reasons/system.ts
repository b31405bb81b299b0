import type { Reason } from "./reason.js";

export const SYSTEM_REASONS: Reason[] = [
  {
    name: "mount-source-missing",
    fault: "host",
    summary: "The device or the share to mount does not exist.",
    patterns: [
      { literal: "special device ", regex: /special device (?<device>\S{1,200}) does not exist/ },
      {
        literal: "can't find ",
        regex: /mount: [^\n]{0,200}can't find (?<device>(?:PART)?(?:UUID|LABEL)="?[\w-]{1,100}"?)/,
      },
    ],
    titles: ["the device {device} is not there to mount", "the device is not there to mount"],
    why: "The disk is detached, failed or not yet unlocked, or it was formatted again and has a new UUID. Names such as /dev/sdb can change at a boot.",
    check: [{ host: "lsblk -f", note: "the filesystems that are there" }],
    fix: [
      {
        note: "attach the disk, or name it by its present UUID; if it is gone for good, remove it from whatever generates the state",
      },
    ],
    samples: [
      "mount: /srv/data: special device /dev/sdb1 does not exist.",
      "mount: /srv/data: can't find UUID=0a1b2c3d.",
    ],
    nearMiss: "can't find the file",
  },
  {
    name: "mount-refused",
    fault: "host",
    summary: "The kernel or a file server refused a mount.",
    patterns: [
      { literal: "wrong fs type, bad option, bad superblock" },
      { literal: "unknown filesystem type '" },
      { literal: "access denied by server while mounting" },
      { literal: "mount error(" },
    ],
    titles: ["the mount was refused"],
    why: "The type or an option is wrong, the filesystem is damaged, or its helper, such as nfs-common or cifs-utils, is not installed. A server refuses hosts that it does not export to, and wrong logins.",
    check: [
      { host: "journalctl -k -n 20", note: "the kernel's own reason" },
      { host: "lsblk -f", note: "the true type of a local filesystem" },
    ],
    fix: [
      {
        note: "match fstype and opts to the filesystem and install its helper; for a share, check the export or the login on the server",
      },
    ],
    samples: [
      "mount: /srv/data: wrong fs type, bad option, bad superblock on /dev/sdb1, missing codepage or helper program, or other error.",
      "mount: /srv/data: unknown filesystem type 'ntfs'.",
      "mount.nfs: access denied by server while mounting files.example.com:/data",
      "mount error(13): Permission denied",
    ],
    nearMiss: "Target was successfully mounted",
  },
  {
    name: "mount-busy",
    fault: "host",
    summary: "A filesystem that is in use cannot be unmounted.",
    patterns: [{ literal: " is busy", regex: /umount: (?<path>\/[^\n:]{0,200}): (?:target|device) is busy/ }],
    titles: ["{path} is in use, and cannot be unmounted", "the filesystem is in use, and cannot be unmounted"],
    why: "A process has a file open there. mount.mounted also unmounts when the state's opts differ from those that the kernel shows.",
    check: [
      { host: "fuser -vm {path}", note: "who uses it" },
      { host: "findmnt {path}", note: "the options that the kernel shows" },
    ],
    fix: [
      { note: "stop those processes first; list options that the kernel never shows in extra_mount_invisible_options" },
    ],
    samples: ["Unable to unmount /srv/data: umount: /srv/data: target is busy."],
    nearMiss: "The server is busy",
  },
  {
    name: "sysctl-unknown",
    fault: "states",
    summary: "The kernel has no such sysctl.",
    patterns: [
      { literal: " does not exist", regex: /sysctl (?<key>\w{1,20}\.[\w./-]{1,150}) does not exist/, from: "salt" },
      { literal: "cannot stat /proc/sys/", regex: /\/proc\/sys\/(?<key>[\w./-]{1,150})/ },
    ],
    titles: ["the kernel has no sysctl {key}", "the kernel has no such sysctl"],
    why: "Its kernel module is not loaded, this kernel has dropped it, or a container hides it. The net.bridge keys need br_netfilter.",
    check: [{ salt: "sysctl.show", note: "those that it has" }],
    fix: [{ note: "require a kmod.present for its module, or leave the key out on this host" }],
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
    titles: ["crontab refused the new table"],
    why: "One bad line fails the whole table, be it this state's or an older one. The user may also be missing, or barred by cron.allow.",
    check: [{ salt: "cron.raw_cron USER", note: "the table as it is" }],
    fix: [
      { note: "keep each time field in its range and the command on one line, and quote values that start with *" },
    ],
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
    titles: ["the host does not have that time zone"],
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
    titles: ["the network setting {option} is missing or not valid", "a network setting is missing or not valid"],
    why: "Salt checks the settings before it writes the file, and lists the values that it takes. They differ between Debian and Red Hat.",
    check: [{ salt: "state.show_sls SLS", note: "the value after rendering" }],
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
    titles: ["the firewall is not running, or the kernel lacks its table"],
    why: "firewall-cmd needs the firewalld service. iptables needs kernel modules, which are missing in many containers, and after a kernel upgrade until the reboot.",
    check: [
      { host: "systemctl status firewalld", note: "whether it runs" },
      { host: "modprobe -nv ip_tables", note: "whether the running kernel has its modules" },
    ],
    fix: [{ note: "require firewalld's service.running, or reboot into the installed kernel" }],
    samples: [
      "FirewallD is not running",
      "iptables v1.8.7 (legacy): can't initialize iptables table `nat': Table does not exist (do you need to insmod?)",
    ],
    nearMiss: "FirewallD is running",
  },
];
