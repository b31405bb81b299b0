import {
  allOf,
  anyOf,
  asker,
  fact,
  inContainer,
  named,
  not,
  notAsRoot,
  onWindows,
  says,
  shows,
  typed,
  when,
} from "./clues.js";
import type { Reason } from "./reason.js";
import { inFunction, NOT_ROOT } from "./state-suspects.js";
import { lookAt, ownersOf, restartMaster } from "./steps.js";

const FAILS_WITH_IT = [
  "download-failed",
  "service-failed",
  "check-cmd-failed",
  "account-not-changed",
  "repository-not-configured",
  "package-script-failed",
  "pip-build-failed",
  "crontab-refused",
  "postgres-failed",
];
const ON_MASTER = when(({ situation }) => situation.isOnMaster);

export const PERMISSION_REASONS: Reason[] = [
  {
    name: "operation-not-permitted",
    explains: FAILS_WITH_IT,
    fault: "host",
    summary: "The system refused an operation on a file, whatever its mode.",
    isSymptom: true,
    patterns: [
      { literal: "Operation not permitted", regex: /(?:Errno 1\]|:) Operation not permitted/ },
      { literal: "Failed to change ", regex: /Failed to change (?:user|group|mode) to \w/, from: "salt" },
    ],
    facts: [/Operation not permitted: (?:'[^'\n]{1,200}' -> )?u?'(?<path>\/[^'\n]{1,200})'/],
    titles: ["the system does not permit the change to {path}", "the system does not permit the operation"],
    why: "This is not about the file's mode: the kernel refuses the operation itself, even to root.",
    suspects: [
      {
        name: "network-filesystem",
        title: "the file is on a share or filesystem that does not let root change owners",
        favouredBy: [
          asker(/\b(?:nfs|cifs|samba|vboxsf|vfat|efs|(?:shared|synced) folder)\b/i, "a share is in use"),
          fact("path", /^\/(?:mnt|media|vagrant|nfs|net)\//),
        ],
        check: { host: "findmnt -T {path}", note: "the filesystem that it is on" },
        fix: [
          {
            note: "leave user, group and mode out of the state and set them on the server or in the mount options, or export with no_root_squash",
          },
        ],
      },
      {
        name: "immutable",
        title: "the file is marked immutable",
        favouredBy: [
          fact("path", /^\/etc\/resolv\.conf$/),
          shows(["command", "prose"], /chattr \+i/, "a file was locked"),
        ],
        check: { host: "lsattr -d {path}", note: "the flag i or a means that it is locked" },
        fix: [{ host: "chattr -i {path}", note: "once you know who locked it and why" }],
      },
      {
        name: "capability-missing",
        title: "the process is not root, or its container lacks the capability",
        favouredBy: [inContainer],
        check: { salt: "grains.item username virtual virtual_subtype", note: "who Salt runs as, and in what" },
        fix: [{ note: "run it as root, give the container the capability, or leave the state out there" }],
      },
      NOT_ROOT,
    ],
    check: [
      { host: "findmnt -T {path}", note: "the filesystem that it is on" },
      { host: "lsattr -d {path}", note: "the flag i or a means that it is locked" },
    ],
    fix: [],
    samples: [
      "PermissionError: [Errno 1] Operation not permitted: '/etc/resolv.conf'",
      "Failed to change user to deploy",
    ],
    nearMiss: "PermissionError: [Errno 13] Permission denied: '/etc/resolv.conf'",
  },
  {
    name: "permission-denied",
    explains: FAILS_WITH_IT,
    fault: "host",
    summary: "A process was denied access to a file.",
    isSymptom: true,
    patterns: [
      { literal: "Permission denied", regex: /(?:Errno 13\]|\(13:|\w['’]?:) Permission denied(?! \(|,)/ },
      { literal: "Access is denied" },
      { literal: "are you root?" },
      { literal: "This command has to be run with superuser privileges" },
      { literal: "You need to be root to perform this command" },
      { literal: "A required privilege is not held by the client" },
    ],
    facts: [
      /(?:Permission denied|Access is denied): u?'(?<path>(?:\/|[A-Za-z]:)[^'\n]{1,200})'/,
      /sh: (?:(?:line )?\d{1,6}: )?(?<program>(?<path>\.?\/[^\s:]{1,200})): Permission denied/,
    ],
    titles: ["access to {path} was denied", "access was denied"],
    why: "The user that the process runs as may not use the file, or one of the folders above it.",
    suspects: [
      {
        name: "user-lacks-right",
        title: "the user that the step runs as has no right to it",
        favouredBy: [
          allOf(
            not(fact("program")),
            inFunction(/^(?:cmd|git|pip|npm|virtualenv)\./),
            shows("sls", /- (?:runas|user): *(?!root\b)\w{1,32}/, "the step runs as another user"),
          ),
        ],
        check: ownersOf("{path}", "who may use it"),
        fix: [
          { note: "give that user access to the file and the folders above it, or run the step as a user who has it" },
        ],
      },
      {
        name: "security-module",
        title: "a guard such as SELinux, AppArmor or a virus scanner forbids it",
        favouredBy: [
          asker(
            /\b(?:selinux|apparmor)\b(?!.{0,30}(?:disabled|off|permissive))(?<!disabled? selinux)/i,
            "SELinux or AppArmor is in use",
          ),
          shows(["log", "output"], /avc: +denied|apparmor="DENIED"/, "the kernel logged a denial"),
        ],
        ruledOutBy: [
          asker(/selinux.{0,20}(?:disabled|permissive)|disabled selinux|setenforce 0/i, "SELinux is said to be off"),
        ],
        check: { host: "ausearch -m avc -ts recent", windows: "Get-MpThreatDetection", note: "recent denials" },
        fix: [{ note: "allow the access in its policy; for SELinux, restorecon mends a wrong label" }],
      },
      {
        name: "windows-file-locked",
        title: "the file is read-only, or a running program or a virus scanner holds it",
        isRare: true,
        favouredBy: [allOf(onWindows, fact("path", /\.(?:exe|dll|pyd|sys)$/i))],
        check: { host: "attrib {path}", windows: "attrib {path}", note: "R means read-only" },
        fix: [{ note: "stop the program before the file is replaced, or clear the attribute" }],
      },
      {
        name: "windows-not-elevated",
        title: "the prompt is not elevated",
        fault: "caller",
        isRare: true,
        favouredBy: [allOf(onWindows, typed(/salt-call/, "salt-call has only the prompt's rights"))],
        fix: [{ note: "open the prompt with Run as administrator" }],
      },
      {
        name: "windows-share",
        title: "the minion's account, LocalSystem, has no rights on the share",
        isRare: true,
        why: "On the network the service is the computer's account, and has none of your logins or mapped drives.",
        favouredBy: [allOf(onWindows, anyOf(says(/['" ]\\{2,4}\w[\w.-]{0,60}\\/), named(/(?:^|['" ])\\\\\w/)))],
        fix: [{ note: "grant the computer's account access to the share, or run the step with runas and password" }],
      },
      {
        name: "master-not-root",
        title: "the master does not run as root, and its user may not use the file",
        fault: "master",
        isRare: true,
        why: "From 3006 on the packages run the master as the user salt. What root made, or copied in, stays closed to it.",
        favouredBy: [
          anyOf(
            allOf(ON_MASTER, not(notAsRoot), not(fact("program"))),
            allOf(not(notAsRoot), fact("path", /\/salt\/(?:pki\/)?master\b/)),
          ),
        ],
        check: ownersOf("{path}", "compare the owners with user in the master's configuration"),
        fix: [
          {
            note: "give the master's user its own cache, log and pki folders with chown -R, and read access to what it serves",
          },
          restartMaster("it tries again"),
        ],
      },
      {
        name: "caller-not-root",
        title: "the command was not run as root",
        fault: "caller",
        isRare: true,
        shownBy: [
          allOf(
            notAsRoot,
            typed(/^salt/, ""),
            fact("path", /^\/(?:etc|var\/\w{1,5})\/salt\//),
            when(({ error }) => !error?.stateId),
          ),
        ],
        fix: [{ note: "run it with sudo" }],
      },
      {
        name: "tmp-noexec",
        title: "the temporary folder is mounted noexec",
        isRare: true,
        why: "cmd.script copies its script to the temporary folder, and runs it there.",
        favouredBy: [fact("program", /\/__salt\.tmp\.|^\/tmp\/tmp/)],
        check: { host: "findmnt -T /tmp", note: "look for noexec" },
        fix: [
          {
            note: "set cwd on the state to a folder that allows programs and that the user may enter: the script is put there",
          },
        ],
      },
      {
        name: "not-executable",
        title: "{program} is not executable",
        fault: "states",
        isRare: true,
        why: "Salt does not carry a file's mode over from the master unless the state says so.",
        favouredBy: [fact("program", /^(?!.*__salt\.tmp\.|\/tmp\/tmp)./)],
        check: lookAt("{program}", "its mode; a noexec mount has the same effect"),
        fix: [{ note: "set mode: '0755' on the state that installs it, or call it through its interpreter" }],
      },
      { ...NOT_ROOT, shownBy: [says(/are you root\?|superuser privileges|need to be root/)] },
    ],
    check: [ownersOf("{path}", "who may use it")],
    fix: [],
    samples: [
      "PermissionError: [Errno 13] Permission denied: '/var/cache/salt/master/roots/mtime_map'",
      "/bin/sh: 1: /opt/app/setup.sh: Permission denied",
      "PermissionError: [WinError 5] Access is denied",
      "E: Unable to acquire the dpkg frontend lock (/var/lib/dpkg/lock-frontend), are you root?",
      "Error: This command has to be run with superuser privileges (under the root user on most systems).",
      "You need to be root to perform this command.",
      "[WinError 1314] A required privilege is not held by the client",
    ],
    nearMiss: "root@web1: Permission denied (publickey).",
  },
];
