import { when } from "./clues.js";
import type { Reason, Suspect } from "./reason.js";

interface Notice {
  name: string;
  /** Words that the message always holds. */
  literals: string[];
  /** Why it is harmless, as a clause. */
  title: string;
  why: string;
  fix: string;
}

const NOTICES: Notice[] = [
  {
    name: "debug-logging",
    literals: ["Insecure logging configuration detected!"],
    title: "it only says that the log level is debug or finer",
    why: "At those levels the log may hold pillar values and passwords.",
    fix: "set log_level back to warning when you have done, and read a debug log before you share it",
  },
  {
    name: "weak-hash",
    literals: ["hashing algorithm! Please set"],
    title: "it only asks for a stronger hash_type",
    why: "Files are still compared correctly.",
    fix: "set hash_type: sha256 on the master and the minions",
  },
  {
    name: "no-dmidecode",
    literals: ["was found in path, the current user cannot execute it"],
    title: "only the hardware grains need dmidecode, which needs root",
    why: "The grains for the serial number and the BIOS stay empty, and all else works.",
    fix: "run the command as root if you need those grains",
  },
  {
    name: "one-master",
    literals: [
      "random_master is True but there is only one master",
      "master_type = distributed needs more than 1 master",
    ],
    title: "a setting for several masters is ignored where there is one",
    why: "The minion connects to its one master as usual.",
    fix: "remove the setting, or list the other masters",
  },
  {
    name: "option-renamed",
    literals: ["config option has been renamed to 'saltenv'", "Use of 'master_shuffle' detected"],
    title: "Salt still honours the setting's old name",
    why: "The value is used under the new name.",
    fix: "rename the setting as the message says",
  },
  {
    name: "few-workers",
    literals: ["cannot be lower than 3. Resetting it"],
    title: "the master uses three workers in place of the lower number",
    why: "Fewer could wait for each other for ever.",
    fix: "set worker_threads to 3 or more",
  },
  {
    name: "master-moved",
    literals: ["Master ip address changed from"],
    title: "the minion has followed its master's name to another address",
    why: "It looks the name up anew when it reconnects, and still checks the master's key.",
    fix: "nothing needs doing if that address is a master of yours",
  },
  {
    name: "new-session-key",
    literals: ["Got new master aes key"],
    title: "the minion has fetched the master's new session key",
    why: "The master replaces that key at each start, daily, and when a minion's key is deleted.",
    fix: "nothing needs doing",
  },
  {
    name: "masterless",
    literals: ["Master is set to disable, skipping connection"],
    title: "master_type: disable tells the minion to use no master",
    why: "That is how a masterless daemon runs its schedule and beacons.",
    fix: "nothing needs doing, unless it should have a master",
  },
  {
    name: "old-protocol",
    literals: ["Minion using legacy request server protocol"],
    title: "the master still serves this older minion",
    why: "A later master may refuse it, through minimum_auth_version.",
    fix: "upgrade that minion before the master's next upgrade",
  },
  {
    name: "name-lookup-slow",
    literals: ["second timeout when rendering grains"],
    title: "only a grain lacks the host's own address",
    why: "The lookup of the host's own name timed out, which slows each start and each salt-call.",
    fix: "add the host's name to /etc/hosts, for IPv4 and IPv6",
  },
  {
    name: "virtual-none",
    literals: ["__virtual__() is wrongly returning `None`"],
    title: "it concerns only that one module, which is left out",
    why: "The module's __virtual__ function ends without a return.",
    fix: "if it is a module of yours, return True, False or its name there",
  },
  {
    name: "module-twice",
    literals: ["Module/package collision:"],
    title: "Salt found one module's name twice, and uses one of the two",
    why: "An upgrade may have left the old file beside the new folder.",
    fix: "if that module misbehaves, remove the older of the two",
  },
  {
    name: "pip-as-root",
    literals: ["Running pip as the 'root' user can result in"],
    title: "pip says it of every install by root",
    why: "The package was installed all the same.",
    fix: "nothing needs doing",
  },
  {
    name: "nothing-to-replace",
    literals: ["was defined, yet 'replace' was set to 'True'"],
    title: "the state gives the file no content, so Salt leaves what is in it alone",
    why: "The file is still created, and given its owner and mode.",
    fix: "add replace: False to the state, or give it a source or contents if it was meant to have some",
  },
  {
    name: "argument-has-no-use",
    literals: [
      "source_hash is only used with 'http', 'https' or 'ftp'",
      "has been ignored as this is a Windows system",
      "argument will be ignored for multiple package targets",
    ],
    title: "an argument of the state has no use there, and is left out",
    why: "The rest of the state is applied.",
    fix: "take that argument out; a version for one of several packages goes beside its name under pkgs",
  },
  {
    name: "stale-refs-kept",
    literals: ["pygit2 does not support detecting stale refs"],
    title: "it only says that a branch which is deleted on the remote stays as a saltenv",
    why: "Fetching works. The files are served under salt://, and are not put in any folder of the master's.",
    fix: "see what is served with salt-run fileserver.file_list; after deleting a branch, run salt-run fileserver.clear_cache",
  },
];

const suspectOf = ({ name, literals, title, why, fix }: Notice): Suspect => ({
  name,
  title,
  why: `${why} If something failed, its cause is in other lines.`,
  isRare: true,
  shownBy: [when(({ error }) => literals.includes(error?.reason?.literal ?? ""))],
  fix: [{ note: fix }],
});

const LITERALS = NOTICES.flatMap(({ literals }) => literals);

export const NOTICE_REASONS: Reason[] = [
  {
    name: "harmless-notice",
    fault: "nobody",
    severity: "info",
    isSymptom: true,
    summary: "A warning that looks alarming, and stops nothing.",
    patterns: LITERALS.map((literal) => ({ literal, from: "salt" })),
    titles: ["this warning is harmless"],
    why: "Salt goes on as usual after it.",
    suspects: NOTICES.map(suspectOf),
    check: [{ salt: "test.ping", note: "shows that it works all the same" }],
    fix: [],
    samples: LITERALS,
    nearMiss: "The logging configuration was read",
  },
];
