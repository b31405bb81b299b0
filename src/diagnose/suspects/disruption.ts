import type { Disruption } from "../../salt/disruption.js";
import { allOf, anyOf, asker, type Clue, shows, typed, when } from "../../salt/reasons/clues.js";
import type { Suspect } from "../../salt/reasons/reason.js";
import { MINION_STATUS, minionLog, restartMinion } from "../../salt/reasons/steps.js";

export const serviceIsDown: Clue = (scene) => {
  const lines = scene.find(
    ["output", "log", "prose", "listing"],
    /salt-(?:minion|master)\.service - |^\s*Active: |^\s*(?:Stopped\s+salt-minion|salt-minion (?:is stopped|is not running|dead|stop\/waiting))/,
  );
  const down = lines.findLast(({ text }, at) =>
    !text.includes("Active: ") ? !text.includes(".service") : lines[at - 1]?.text.includes("salt-minion.service"),
  );
  return down && !/Active: active/.test(down.text)
    ? [{ note: "the minion's service does not run", place: down.place }]
    : undefined;
};

const runsStates = when(({ facts }) => facts.function?.startsWith("state.") && !facts.function.includes("show"));

/** A state run's arguments do not show what it does, so a pasted SLS or the asker's words must. */
const inStates = (sls: RegExp, prose: RegExp, note: string): Clue =>
  allOf(
    runsStates,
    when(({ situation }) => !situation.isDryRun),
    anyOf(shows("sls", sls, note), asker(prose, note)),
  );

interface SelfInflicted extends Suspect {
  name: Disruption;
  note: string;
  inSls: Clue;
}

const CAUSES: SelfInflicted[] = [
  {
    name: "reboots",
    title: "the job rebooted the host",
    note: "the job reboots the host",
    why: "The host went down before the return was sent. Salt does not resume a job, so nothing after that step ran.",
    inSls: inStates(
      /\bsystem\.reboot\b|name: *['"]?(?:\/\w{1,9}\/){0,2}(?:reboot|shutdown [-/]r|Restart-Computer)\b/i,
      /\b(?:state|sls|formula)\b.{0,40}\breboots\b/i,
      "the states reboot the host",
    ),
    check: { salt: "status.uptime", note: "once it is back: whether it has just booted" },
    fix: [
      { note: "reboot last and with a delay, as in system.reboot at_time=1, so that the return leaves first" },
      { note: "to go on afterwards, orchestrate it, with salt.wait_for_event on salt/minion/*/start" },
    ],
  },
  {
    name: "upgrades-salt",
    title: "the job upgraded Salt itself, which stops the minion in mid-job",
    note: "the job changes Salt's own package",
    why: "The package's scripts stop the service, and the package manager can die with it. That may leave the package half configured.",
    inSls: anyOf(
      allOf(
        inStates(/\bpkg\.(?:latest|installed)\b/, /\bupgrad/i, ""),
        shows("sls", /^\s*- (?:name: *)?salt-minion\b|^salt-minion:/, "the states manage Salt's own package"),
        shows("sls", /\bpkg\.latest\b|^\s*- version:/, "and set its version"),
      ),
      typed(/\bpkg\.upgrade\s*(?:$|\w+=)/, "the job upgrades every package, which may include Salt's"),
    ),
    check: { minion: "salt-call --local pkg.version salt-minion", note: "whether the upgrade went through" },
    fix: [
      { note: "if the package is half configured, finish it on the host: dpkg --configure -a, or reinstall it" },
      restartMinion("starts the new release"),
      {
        note: "next time detach the upgrade from the minion: cmd.run_bg 'systemd-run salt-call pkg.install salt-minion'",
      },
    ],
  },
  {
    name: "restarts-minion",
    title: "the job restarted the minion that ran it",
    note: "the job restarts or stops the minion",
    why: "Stopping the service ends the job's own process, so nobody is left to send its return.",
    inSls: anyOf(
      inStates(
        /\b(?:restart|stop) salt-minion|salt-minion restart/,
        /\b(?:state|sls|formula)\b.{0,40}\brestarts (?:the )?(?:salt[- ])?minion/i,
        "the states restart the minion",
      ),
      allOf(
        runsStates,
        shows("sls", /^\s*- name: *salt-minion\s*$|^salt-minion:/, "the states manage the minion's service"),
        shows("sls", /\bservice\.running\b/, ""),
        shows("sls", /^\s*- (?:watch|listen):/, "and restart it on a change"),
      ),
    ),
    check: MINION_STATUS,
    fix: [
      {
        note: "restart it last and in the background: cmd.run of salt-call --local service.restart salt-minion, with bg: True and order: last",
      },
    ],
  },
  {
    name: "changes-network",
    title: "the job changed the host's network, which cut it off from the master",
    note: "the job changes the network",
    why: "The connection to the master broke under the job, so its return had no way back.",
    inSls: inStates(
      /\bnetwork\.(?:managed|system|routes)\b|netplan apply|\biptables\.(?:set_policy|flush)\b/,
      /\b(?:state|sls|formula)\b.{0,40}\bchanges (?:the |its )?(?:ip|network)/i,
      "the states change the network or the firewall",
    ),
    check: { minion: "salt-call test.ping", note: "from its console: whether it still reaches the master" },
    fix: [
      restartMinion("connects afresh, once the host reaches ports 4505 and 4506 again"),
      { note: "make the change the last step, and set master_alive_interval so that the minion reconnects by itself" },
    ],
  },
];

/** What a job can do to its own minion. Once the minion is known to have gone down, the job's own call is proof. */
export const disruptions = (wentDown = false): Suspect[] =>
  CAUSES.map(({ note, inSls, ...suspect }) => {
    const byCall = when(({ disruption }) => disruption === suspect.name, note);
    const isProof = wentDown && suspect.name !== "changes-network";
    return {
      ...suspect,
      isRare: true,
      fault: "caller",
      shownBy: isProof ? [byCall] : [],
      // A stopped service counts twice here, since it only follows from what the job did.
      favouredBy: [byCall, inSls, allOf(anyOf(byCall, inSls), serviceIsDown)],
    };
  });

export const isDisrupted: Clue = anyOf(
  when(({ disruption }) => disruption),
  ...CAUSES.map(({ inSls }) => inSls),
);

export const JOB_DIED: Suspect = {
  name: "job-died",
  title: "the minion restarted or the job's process died in mid-run",
  fault: "minion",
  favouredBy: [
    shows(
      ["log", "output", "prose"],
      /Out of memory: Kill\w* process \d+ \((?:salt|python)|oom-kill/i,
      "memory ran out",
    ),
  ],
  check: minionLog("a restart or a crash at that time; dmesg shows a lack of memory"),
  fix: [
    {
      note: "see how far the job got; if a state restarts the minion or the host, make it the last, in the background",
    },
  ],
};
