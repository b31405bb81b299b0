import { allOf, asker, frames, inContainer, not, printedBy, says } from "./clues.js";
import type { Reason } from "./reason.js";
import { freeSpace, refreshPillar } from "./steps.js";

export const HOST_REASONS: Reason[] = [
  {
    name: "disk-full",
    explains: "any",
    fault: "host",
    summary: "A filesystem has run out of space, inodes or quota.",
    patterns: [
      {
        literal: "No space left on device",
        regex: /(?<!Errno=)(?<error>No space left on device)(?:: u?'(?<path>\/[^'\n]{1,200})')?/,
      },
      { literal: "Disk quota exceeded", regex: /(?<error>Disk quota exceeded)/ },
      { literal: "There is not enough space on the disk" },
      { literal: "You don't have enough free space in ", regex: /free space in (?<path>\/[\w./-]{0,200}\/)/ },
      { literal: "more space needed on the ", regex: /needed on the (?<path>\/[\w./-]{0,200}) filesystem/ },
    ],
    titles: [
      "cannot write {path}: {error}",
      "the filesystem of {path} is full",
      "a write failed: {error}",
      "a filesystem is full",
    ],
    why: "A filesystem with free bytes can still be out of inodes. Salt writes a file for every job, so a full cache folder stops jobs and their returns.",
    suspects: [
      {
        name: "inodes-used-up",
        title: "it is out of inodes",
        isRare: true,
        why: "Each file takes an inode, however small it is. A master's job cache makes several files for each return.",
        shownBy: [printedBy(/^df .{0,10}-\w{0,3}i/, /\b100% \/\S{0,100}/, "df -i shows none free")],
        favouredBy: [
          asker(
            /\b(?:plenty|lots?) of (?:free )?(?:disk ?)?space|\b(?:disk|partition|filesystem) (?:is not|isn't) full/i,
            "there is said to be space",
          ),
        ],
        check: { host: "df -i", note: "the filesystem with no free inodes" },
        fix: [{ host: "du -x --inodes --max-depth=4 /var", note: "finds the folder with the many small files" }],
      },
    ],
    check: [
      { host: "df -h", windows: "Get-PSDrive -PSProvider FileSystem", note: "which filesystem is out of space" },
      { host: "df -i", note: "or out of inodes, which gives the same error" },
      { host: "du -xh --max-depth=2 /var/cache/salt /var/log/salt", note: "how much of it is Salt's" },
    ],
    fix: [
      { note: "free space on that filesystem or enlarge it, then run the job again" },
      { note: "if a master's job cache filled it, lower keep_jobs_seconds (keep_jobs before 3006)" },
    ],
    samples: [
      "OSError: [Errno 28] No space left on device: '/var/cache/salt/master/jobs/4e/91c0aa17/web1'",
      "OSError: [Errno 122] Disk quota exceeded",
      "OSError: [WinError 112] There is not enough space on the disk",
      "E: You don't have enough free space in /var/cache/apt/archives/.",
      "At least 41MB more space needed on the /boot filesystem.",
    ],
    nearMiss: "add_watch: cannot watch /srv/app WD=-1, Errno=No space left on device (ENOSPC)",
  },
  {
    name: "out-of-files",
    explains: "any",
    fault: "host",
    summary: "A process has reached its limit of open files.",
    patterns: [{ literal: "Too many open files" }],
    titles: ["a process has run out of file descriptors"],
    why: "Sockets count as open files, and a master needs several for each minion. A daemon under systemd takes its limit from its unit, not from limits.conf.",
    suspects: [
      {
        name: "inotify-instances",
        title: "the user's inotify instances are used up",
        isRare: true,
        why: "The kernel gives this error for that limit too. Raising the limit of open files does not help.",
        favouredBy: [says(/inotify|Failed to allocate directory watch/i), frames(/inotify/)],
        check: { host: "sysctl fs.inotify.max_user_instances", note: "the limit" },
        fix: [{ note: "raise fs.inotify.max_user_instances" }],
      },
      {
        name: "leak",
        title: "the daemon leaks them",
        isRare: true,
        favouredBy: [
          asker(
            /\bleak|after (?:a few|some|several|\d+) (?:hours|days|weeks)|keeps? (?:growing|increasing)/i,
            "it builds up over time",
          ),
        ],
        check: { host: "ls -l /proc/PID/fd", note: "what it holds so many of" },
        fix: [
          {
            note: "upgrade to the latest release of the series; until then, restart the daemon before it reaches the limit",
          },
        ],
      },
    ],
    check: [
      {
        host: "systemctl show salt-master salt-minion -p Id -p LimitNOFILE -p MainPID",
        note: "each daemon's limit and pid",
      },
      { host: "ls /proc/PID/fd", note: "what it holds; a count that only grows is a leak" },
    ],
    fix: [
      { note: "raise LimitNOFILE in a drop-in for the unit, and max_open_files on a master, then restart the daemon" },
    ],
    samples: ["OSError: [Errno 24] Too many open files: '/var/cache/salt/minion/proc'"],
    nearMiss: "Too many functions declared",
  },
  {
    name: "out-of-memory",
    explains: "any",
    fault: "host",
    summary: "The host, or a limit on the process, had no more memory to give.",
    patterns: [
      { literal: "Cannot allocate memory" },
      { literal: "Failed with result 'oom-kill'" },
      { literal: "MemoryError", regex: /(?<![\w(]|except |, )MemoryError\b/ },
      { literal: " of memory: Kill", regex: /Kill(?:ed)? process \d{1,10} \((?<process>[^)\n]{1,40})\)/ },
    ],
    titles: ["the kernel killed {process} for lack of memory", "a process ran out of memory"],
    why: "A minion starts a process for each job, so jobs that pile up can use all the memory. A container or a unit may have a lower limit than the host.",
    check: [
      { host: "ps -eo pid,rss,etime,args --sort=-rss", windows: "Get-Process", note: "who holds the memory" },
      { host: "journalctl -k -g memory", note: "whether the kernel has killed anything" },
    ],
    fix: [
      { note: "stop or restart whatever has grown, or add memory or swap" },
      { note: "if jobs pile up, set process_count_max on the minion" },
    ],
    samples: [
      "OSError: [Errno 12] Cannot allocate memory",
      "salt-minion.service: Failed with result 'oom-kill'.",
      "    data = fp_.read()\nMemoryError",
      "kernel: Out of memory: Killed process 2210 (salt-master) total-vm:9120044kB",
    ],
    nearMiss: "ImportError: libgomp.so.1: cannot allocate memory in static TLS block",
  },
  {
    name: "out-of-tasks",
    explains: "any",
    fault: "host",
    summary: "No further process or thread could be started.",
    patterns: [{ literal: "can't start new thread" }, { literal: "fork: retry: " }],
    titles: ["no further process or thread could be started"],
    why: "The kernel refused one more. Commands that a minion starts count against its own limits.",
    suspects: [
      {
        name: "limit-reached",
        title: "the limit on tasks or processes is used up",
        favouredBy: [allOf(says(/fork: retry: /), not(inContainer))],
        fix: [
          { note: "end the processes that hang" },
          { note: "or raise TasksMax in a drop-in for the unit", only: not(inContainer) },
          { note: "or raise the container's pids limit", only: inContainer },
        ],
      },
      {
        name: "memory-short",
        title: "there is no memory left for its stack",
        check: { host: "free -m", note: "the memory that is left" },
        fix: [{ note: "add memory, or lower worker_threads on a master and process_count_max on a minion" }],
      },
      {
        name: "runtime-too-old",
        title: "the container's runtime forbids the system call that the image starts threads with",
        why: "Images with glibc 2.34 or later use clone3, which Docker before 20.10.10 refuses.",
        isRare: true,
        favouredBy: [allOf(inContainer, says(/can't start new thread/))],
        check: { host: "docker version", note: "on the container's host: whether the engine is before 20.10.10" },
        fix: [{ note: "upgrade Docker, runc and libseccomp on the container's host" }],
      },
    ],
    check: [{ host: "ps -e -o nlwp,user,comm --sort -nlwp", note: "which programs hold the most threads" }],
    fix: [],
    samples: ["RuntimeError: can't start new thread", "/bin/bash: fork: retry: Resource temporarily unavailable"],
    nearMiss: "RuntimeError: threads can only be started once",
  },
  {
    name: "read-only-filesystem",
    explains: "any",
    fault: "host",
    summary: "A write went to a filesystem that is mounted read-only.",
    patterns: [{ literal: "Read-only file system" }],
    facts: [/Read-only file system: u?'(?<path>\/[^'\n]{1,200})'/],
    titles: ["{path} is on a read-only filesystem", "a write went to a read-only filesystem"],
    why: "The kernel remounts a filesystem read-only after disk errors. Containers, immutable systems and units with ProtectSystem have such paths by design.",
    check: [
      { host: "findmnt -O ro", note: "the read-only mounts" },
      { host: "journalctl -k -p err", note: "disk or filesystem errors" },
    ],
    fix: [
      {
        note: "after disk errors, repair the filesystem before you remount it; otherwise write to a path that is meant to change",
      },
    ],
    samples: ["OSError: [Errno 30] Read-only file system: '/usr/local/bin/backup'"],
    nearMiss: "The file /etc/motd is read-only",
  },
  {
    name: "job-queued",
    fault: "minion",
    summary: "The minion put a job in its queue, as it was at a limit of processes, open files or memory.",
    severity: "warning",
    patterns: [
      {
        literal: "Maximum number of processes reached while executing jid ",
        regex: /executing jid (?<jid>\w{1,40})(?:, queuing\.{3} \(Running: \d{1,6}, Max: (?<limit>\d{1,6}))?/,
        from: "minion",
      },
      {
        literal: " headroom, queuing job ",
        regex: /Insufficient (?<resource>FD|memory) headroom, queuing job (?<jid>\w{1,40})/,
        from: "minion",
      },
      {
        literal: "Pausing queue processing",
        regex: /(?<resource>FD|Memory) (?:critical )?limit reached/,
        from: "minion",
      },
      { literal: "System resource limit reached while starting ", regex: /for jid (?<jid>\w{1,40})/, from: "minion" },
    ],
    titles: [
      "the job was queued, as the minion already runs its limit of {limit} jobs",
      "the job was queued for lack of {resource} headroom",
      "the job was queued, as the minion is at process_count_max or a limit of the system",
    ],
    why: "The job runs once there is room. Probes and pings queue too, so meanwhile the minion looks dead.",
    check: [{ host: "salt-call --local saltutil.running", note: "the jobs that take up the room" }],
    fix: [
      { note: "do not send the job again: it is still going to run" },
      { host: "salt-call --local saltutil.term_job HUNG_JID", note: "ends a job, once you are sure that it hangs" },
      { note: "to fix it for good: raise process_count_max or LimitNOFILE, or free memory, whichever ran short" },
    ],
    samples: [
      "Maximum number of processes reached while executing jid 20260301101500123456, queuing... (Running: 4, Max: 4)",
      "Maximum number of processes reached while executing jid 20260301101500123456, waiting...",
      "Insufficient FD headroom, queuing job 20260301101500123456",
      "Insufficient memory headroom, queuing job 20260301101500123456",
      "FD limit reached (Open: 900, Limit: 1024, Threshold: 819). Pausing queue processing.",
      "System resource limit reached while starting process for jid 20260301101500123456, queuing job. Error: [Errno 11]",
    ],
    nearMiss: "Maximum number of retries reached",
  },
  {
    name: "job-queue-unwritable",
    fault: "host",
    summary: "The minion could not save a job to its queue, so the job is lost.",
    isSymptom: true,
    patterns: [{ literal: "Failed to write job queue file ", from: "minion" }],
    titles: ["a job could not be saved to the queue, and will not run"],
    why: "A busy minion keeps waiting jobs as files under its cachedir. That fails when the disk is full or the folder is not writable.",
    check: [
      freeSpace("/var/cache/salt/minion", "free space"),
      { host: "df -i /var/cache/salt/minion", note: "free inodes" },
    ],
    fix: [{ note: "make room there, or give the folder to the minion's user, then send the job again" }],
    samples: ["Failed to write job queue file /var/cache/salt/minion/job_queue/queued_20260301101500123456.p"],
    nearMiss: "Failed to write file /etc/motd",
  },
  {
    name: "blackout",
    fault: "minion",
    summary: "The minion is in blackout mode, and refuses jobs.",
    patterns: [{ literal: "Minion in blackout mode", from: "minion" }],
    titles: ["it is in blackout mode, and refuses jobs"],
    why: "Somebody set minion_blackout in its pillar or grains. It then runs only saltutil.refresh_pillar and what minion_blackout_whitelist lists.",
    check: [
      { master: "grep -rn minion_blackout /srv/pillar", note: "whether the pillar sets it" },
      { minion: "salt-call --local grains.get minion_blackout", note: "whether a grain does" },
    ],
    fix: [
      { note: "find out why it was set, then remove minion_blackout; for a grain, restart the minion too" },
      refreshPillar("makes it see the changed pillar"),
    ],
    samples: [
      "Minion in blackout mode. Set 'minion_blackout' to False in pillar or grains to resume operations. Only saltutil.refresh_pillar allowed in blackout mode.",
    ],
    nearMiss: "minion_blackout: True",
  },
  {
    name: "job-arrived-twice",
    fault: "minion",
    summary: "A state run was blocked by itself, so the host received the same job twice.",
    patterns: [],
    titles: ["the job reached this host twice, and one copy blocked the other"],
    why: "Either two minion daemons run under one id, or one daemon is connected to the same master twice. The first copy probably ran.",
    check: [
      {
        minion: "pgrep -af salt-minion",
        windows: "Get-Process salt-minion",
        note: "more than one daemon, not counting its child processes",
      },
      { host: "salt-call --local config.get master", note: "the same master under two names" },
    ],
    fix: [{ note: "stop the extra daemon, or list each master once and restart the minion" }],
    samples: [],
    nearMiss: "",
  },
];
