import { says, shows } from "./clues.js";
import type { Reason } from "./reason.js";
import { dryRun, inFunction, lostValue } from "./state-suspects.js";

export const MOUNT_REASONS: Reason[] = [
  {
    name: "mount-source-missing",
    explains: ["mount-refused"],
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
    suspects: [dryRun("the device"), lostValue("device")],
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
    facts: [/unknown filesystem type '(?<fstype>[\w.-]{1,30})'/],
    titles: ["the mount of type {fstype} was refused", "the mount was refused"],
    why: "mount gives few words for many causes, and the kernel logs the real one.",
    suspects: [
      {
        name: "helper-missing",
        title: "the host lacks the helper or driver for that filesystem",
        favouredBy: [
          says(/unknown filesystem type|you might need a \/sbin\/mount|bad superblock on (?:\/\/|[\w.-]{1,100}:\/)/),
        ],
        ruledOutBy: [says(/mount error\(|access denied by server/)],
        fix: [{ note: "install it first, such as nfs-common, nfs-utils or cifs-utils" }],
      },
      {
        name: "type-or-option",
        title: "fstype or an option does not fit, or the device is not formatted",
        fault: "states",
        check: { host: "lsblk -f", note: "the true type of a local filesystem" },
        fix: [
          { note: "match fstype and opts to the filesystem; for a share, vers must be one that the server speaks" },
        ],
      },
      {
        name: "server-refuses",
        title: "the server does not let this host or login have the share",
        shownBy: [says(/access denied by server|mount error\(13\)/)],
        ruledOutBy: [says(/bad superblock on \/dev|unknown filesystem type/)],
        fix: [{ note: "check the export's path and hosts, or the login, on the server" }],
      },
    ],
    check: [{ host: "journalctl -k -n 20", note: "the kernel's own reason" }],
    fix: [],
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
    suspects: [
      {
        name: "options-differ",
        title: "the state's opts differ from those that the kernel shows, so Salt mounts it afresh",
        fault: "states",
        isRare: true,
        shownBy: [shows("output", /Forced (?:unmount and mount|remount) because options/, "Salt says why it unmounts")],
        favouredBy: [inFunction(/^mount\.mounted$/)],
        check: { host: "findmnt {path}", note: "the options that the kernel shows" },
        fix: [
          {
            note: "write opts as the kernel shows them, and list those that it never shows in extra_mount_invisible_options",
          },
        ],
      },
    ],
    check: [
      { host: "fuser -vm {path}", note: "who uses it" },
      { host: "findmnt {path}", note: "the options that the kernel shows" },
    ],
    fix: [{ note: "if it must be unmounted, stop the processes that use it first" }],
    samples: ["Unable to unmount /srv/data: umount: /srv/data: target is busy."],
    nearMiss: "The server is busy",
  },
];
