import { answersAtOnce } from "../../salt/functions.js";
import {
  allOf,
  anyOf,
  asker,
  type Clue,
  hasAnswered,
  not,
  printedBy,
  shows,
  tried,
  when,
} from "../../salt/reasons/clues.js";
import type { Suspect } from "../../salt/reasons/reason.js";
import type { Part, Typed } from "../../salt/reasons/scene.js";
import { MINION_STATUS, masterLog, minionLog, reachPort, restartMinion, type Step } from "../../salt/reasons/steps.js";
import { compareReleases } from "../../salt/versions.js";
import { disruptions, isDisrupted, JOB_DIED, serviceIsDown } from "./disruption.js";

export const PRINTED: Part[] = ["output", "listing", "prose", "log"];

const CALL_MASTER: Step = {
  minion: "salt-call -l debug test.ping",
  note: "an error says why it cannot reach the master or sign in; True means that it only misses the jobs",
};
const PING: Step = { salt: "test.ping", note: "an answer means that it is up, and only this job went missing" };
const RESTARTED = /\brestart\w* (?:the |both |all )?(?:salt[- ])?minions?\b|salt-minion restart/i;

const CALLS_MASTER = /^(?:\S*\/)?salt-call (?!.*--local)/;

const callWorks = anyOf(
  ({ commands, command, facts, successes }) => {
    // Beside minions that did answer, only the prompt shows that it was run on this one.
    const isHere = ({ host }: Typed): boolean =>
      host && facts.minion?.split(".")[0] === host.split(".")[0]
        ? true
        : !successes && (!host || host !== command?.host);
    const call = commands.find((each) => each.hasWorked && CALLS_MASTER.test(each.text) && isHere(each));
    return call && [{ note: "salt-call reaches the master", place: call.place, quote: "salt-call" }];
  },
  asker(
    /\bsalt-call\b(?:(?!--local|\bnot\b|n't|\bfail).){0,60}\b(?:works?|working|succeeds|is fine|returns true)\b/i,
    "salt-call reaches the master",
  ),
);
const serviceRuns = allOf(
  not(serviceIsDown),
  anyOf(
    printedBy(/status salt-minion|salt-minion status/, /active \(running\)|is running/, "the minion's service runs"),
    asker(
      /\b(?:salt[- ])?minions?(?: service| process| daemon)? (?:is|are) (?:still )?(?:up and )?running\b(?! (?:on|in|salt|v?\d))/i,
      "the minion runs",
    ),
  ),
);
const restartHelps = asker(
  /\b(?:until|only (?:after|when|by)|(?:works?|fine|fixed|solved|back|responds?)\b.{0,25}\b(?:after|by|with))\b.{0,20}\brestart|\brestart\w*\b.{0,30}\b(?<!not |n't )(?:fixes|helps|solves|brings)\b/i,
  "a restart helps for a while",
);
const afterIdling = asker(
  /\bidl(?:e|ing)\b|\binactiv(?:e|ity) for\b|\bafter (?:a while|some time|a (?:few|couple of) (?:minutes|hours|days))|\bsecond (?:ping|try|attempt|time)\b.{0,30}\b(?:works|succeeds|responds|answers)/i,
  "it goes quiet after a pause",
);
const portShut = (port: string): Clue =>
  anyOf(
    printedBy(
      new RegExp(`^(?:nc|ncat|telnet|Test-NetConnection|tnc)\\b.*${port}`, "i"),
      /refused|timed out|no route to host|TcpTestSucceeded *: False/i,
      `port ${port} cannot be reached`,
    ),
    shows(PRINTED, new RegExp(`^${port}/tcp +(?:closed|filtered)`), `port ${port} cannot be reached`),
  );

const RELEASE = "((?:30\\d\\d|201\\d\\.\\d{1,2})(?:\\.\\d{1,2})?)\\b";
const releaseOf = (own: string, other: string): RegExp =>
  new RegExp(`\\b${own}s?\\b(?:(?!${other})[^,;]){0,30}?\\b${RELEASE}`, "i");

/** The releases as the asker names them, or as `--version` prints them. */
const minionIsNewer: Clue = (scene) => {
  const [minion, master] = [releaseOf("minion", "master"), releaseOf("master", "minion")].map((pattern) => {
    const line = scene.find([...PRINTED, "versions"], pattern).at(-1);
    return line && { place: line.place, release: pattern.exec(line.text)?.[1] ?? "" };
  });
  if (!minion || !master || compareReleases(minion.release, master.release) <= 0) return undefined;
  const facts = { minionRelease: minion.release, masterRelease: master.release };
  return [{ note: "the minion runs {minionRelease}, and the master {masterRelease}", place: minion.place, facts }];
};

const STOPPED: Suspect = {
  name: "minion-stopped",
  title: "its service is stopped, or the host is down",
  fault: "minion",
  why: "The master lists every accepted key, whether or not its minion runs.",
  favouredBy: [allOf(not(isDisrupted), serviceIsDown)],
  ruledOutBy: [serviceRuns],
  check: MINION_STATUS,
  fix: [restartMinion("starts it; if it stops again, its log says why")],
};

const CUT_OFF: Suspect = {
  name: "cannot-sign-in",
  title: "it cannot reach the master's ports 4505 and 4506, or cannot sign in",
  fault: "link",
  why: "A minion needs the right address in master:, both ports 4505 and 4506, and keys that the two sides agree on.",
  favouredBy: [
    portShut("4506"),
    allOf(portShut("4506"), portShut("4505")),
    allOf(
      not(anyOf(afterIdling, restartHelps, isDisrupted)),
      when(({ facts }) => facts.allSilent, "none of the {allSilent} minions answered"),
    ),
  ],
  ruledOutBy: [callWorks],
  check: CALL_MASTER,
  fix: [{ note: "correct master: in its configuration, or open TCP 4505 and 4506 on the master and the way to it" }],
};

const IDLE: Suspect = {
  name: "connection-dropped",
  title: "a firewall or NAT dropped its idle connection, and it has not noticed",
  fault: "link",
  why: "Jobs come over one long-lived connection to port 4505. salt-call opens a new one, so it works all the same.",
  favouredBy: [afterIdling, restartHelps, allOf(anyOf(afterIdling, restartHelps), callWorks)],
  ruledOutBy: [allOf(not(anyOf(afterIdling, restartHelps)), tried(RESTARTED, "a restart did not help"))],
  check: {
    master: "salt-run manage.alived",
    note: "the minions that still hold a connection; it cannot tell behind NAT",
  },
  fix: [
    { note: "set tcp_keepalive_idle: 60, tcp_keepalive_intvl: 30 and master_alive_interval: 60 on the minion" },
    restartMinion("connects afresh, with those settings"),
  ],
};

/** Causes that are listed only where the input points to them. */
const PARTICULAR: Suspect[] = [
  {
    name: "key-just-accepted",
    title: "its key was accepted a moment ago, and it has not signed in yet",
    fault: "nobody",
    why: "A waiting minion tries again only every acceptance_wait_time, 10 s by default, and misses the jobs sent until then.",
    favouredBy: [shows(PRINTED, /^Key for minion {id} accepted/, "its key was accepted just before")],
    ruledOutBy: [asker(/\b(?:waited|minutes|hours|days|still|always|never)\b/i, "it has lasted")],
    check: { salt: "test.ping", note: "again, after half a minute" },
    fix: [{ note: "wait for that; if it stays silent, see that it reaches the master's port 4505 as well as 4506" }],
  },
  {
    name: "minion-newer",
    title: "it runs Salt {minionRelease}, which is newer than its master's {masterRelease}",
    fault: "master",
    why: "Salt does not support that, and several releases have changed how a minion signs in.",
    favouredBy: [minionIsNewer],
    check: CALL_MASTER,
    fix: [{ note: "upgrade the master to {minionRelease} or later, or hold the minion at {masterRelease}" }],
  },
  {
    name: "syndic-between",
    title: "the syndic between them does not pass the job or its return on in time",
    fault: "link",
    why: "The top master hears of such a minion only through salt-syndic, and waits syndic_wait, 5 s by default, for it.",
    favouredBy: [
      anyOf(
        asker(/\bsyndics?\b|\bmaster of masters\b/i, "a syndic stands between"),
        shows("config", /^(?:syndic_master|order_masters):/, "a syndic stands between"),
      ),
    ],
    check: { note: "on the syndic, see that salt-syndic runs, and read /var/log/salt/syndic" },
    fix: [
      {
        note: "set order_masters: True on the top master and syndic_master on the syndic, and accept the syndic's key",
      },
      { note: "restart salt-syndic; if returns only come late, raise syndic_wait" },
    ],
  },
  {
    name: "publish-port",
    title: "it reaches the master's port 4506, but gets no jobs over 4505",
    fault: "link",
    why: "salt-call and signing in use only port 4506. The service gets its jobs over 4505, and logs nothing if that is cut off.",
    favouredBy: [allOf(not(serviceIsDown), callWorks), portShut("4505")],
    check: reachPort(4505, "whether it reaches the port for jobs"),
    fix: [
      { note: "open or forward TCP 4505 from the minion to the master" },
      {
        ...restartMinion("if the port is open: the service may be stopped, or hold a dead connection"),
        tried: RESTARTED,
      },
    ],
  },
  {
    name: "master-changed",
    title: "the master was moved or rebuilt, and it still holds the old address or key",
    fault: "minion",
    favouredBy: [
      asker(
        /\b(?:to a new|rebuilt|reinstalled|re-installed|migrated|moved|replaced) (?:the |my |our |a |to a new )?(?:salt[- ])?master\b|\bmaster(?:'s)? (?:ip|address)\b.{0,20}\bchanged/i,
        "the master has changed",
      ),
    ],
    check: CALL_MASTER,
    fix: [
      {
        note: "correct master: on the minion; if it says that the master's key has changed, and you know why, remove its minion_master.pub",
      },
      restartMinion("looks the master up, and signs in afresh"),
    ],
  },
  {
    name: "id-shared",
    title: "it is a clone, and shares its id with another host",
    fault: "minion",
    favouredBy: [
      asker(
        /\bclon(?:e|ed|es|ing)\b.{0,30}\b(?:vms?|machines?|hosts?|servers?|minions?|template|image)\b|\bsame (?:minion[ _])?id\b/i,
        "hosts were cloned, or share an id",
      ),
    ],
    check: { minion: "salt-call --local grains.get id", note: "the id that it really uses" },
    fix: [
      { note: "give each host its own id in minion_id, and a key of its own; then restart it and accept that key" },
    ],
  },
  {
    name: "master-busy",
    title: "the master is too busy to take the returns in time",
    fault: "master",
    favouredBy: [
      asker(
        /\b(?:different|random) (?:set of |ones|minions)|\b(?:\d{3,6}|thousands? of|hundreds of)\+? minions\b|\bmaster\b.{0,30}\b(?:high (?:load|cpu)|100 ?%|overloaded)/i,
        "the fleet is large, or the silent ones vary",
      ),
    ],
    check: { salt: "-t 60 test.ping", note: "an answer now means that it was only late" },
    fix: [
      {
        note: "raise timeout, gather_job_timeout and worker_threads on the master, and send large jobs in batches (-b)",
      },
      masterLog("signs of overload"),
    ],
  },
].map((suspect) => ({ ...suspect, isRare: true }) as Suspect);

const otherIdAnswered = when(({ facts }) => facts.otherId, "{otherId} answered the same job");

const STALE_ID: Suspect = {
  name: "id-stale",
  title: [
    "the host now answers as {otherId}, and this is its old key",
    "the host has a new id or is gone, and this is its old key",
  ],
  fault: "master",
  isRare: true,
  why: "The master waits for every accepted key, even one that no minion uses any more.",
  favouredBy: [
    otherIdAnswered,
    asker(
      /\b(?:renamed|decommissioned|terminated|destroyed)\b|\bchanged (?:the |its |my )?(?:host ?name|minion[ _]id)\b|\bno longer exists?\b/i,
      "a host was renamed or removed",
    ),
  ],
  check: { master: "salt-key -L", note: "whether the host is listed under two ids" },
  fix: [
    {
      master: "salt-key -d {minion}",
      destroys: true,
      only: when(({ facts }) => facts.minion),
      note: "removes the old key",
    },
  ],
};

const SLOW: Suspect = {
  name: "job-slow",
  title: "the job outlasted the command's wait",
  fault: "nobody",
  why: "The command gives up when a busy minion does not say in time that it still runs the job. The job goes on, and its result reaches the job cache.",
  favouredBy: [
    allOf(
      when(({ facts }) => !answersAtOnce(facts.function)),
      not(isDisrupted),
      anyOf(
        hasAnswered,
        asker(
          /\b(?:test\.)?ping\b(?:(?!\bnot\b|n't).){0,30}\b(?:works|is fine|succeeds|returns true)/i,
          "it answers a ping",
        ),
      ),
    ),
    asker(
      /\blong[- ]running\b|\btakes? (?:a long|a while|about|around|over|more than|several|\d+ ?min)|\b(?:many|lots? of) (?:packages|files|states)\b|\b(?:large|big|huge) (?:file|state|download)/i,
      "the job is a long one",
    ),
    tried(
      /\b(?:changes?|states?) (?:is|are|was|were|gets?|did get) (?:still |actually )?applied\b/i,
      "the work gets done",
    ),
  ],
  check: [
    {
      master: "salt-run jobs.lookup_jid {jid}",
      only: when(({ facts }) => facts.jid),
      note: "its result, if it has ended since",
    },
    { salt: "saltutil.running", note: "whether it is still at work" },
  ],
  fix: [{ note: "do not start it again while it runs; next time pass -t 300, or --async and look the jid up" }],
};

/** For a job that a working minion answers at once, or a minion that the master sees no connection from. */
export const UNREACHABLE = {
  suspects: [...disruptions(), ...PARTICULAR, STALE_ID, { ...SLOW, isRare: true }, STOPPED, CUT_OFF, IDLE],
  check: [MINION_STATUS, CALL_MASTER],
};

/** For a minion that missed a quick job, and answered a later one. */
export const INTERMITTENT = {
  suspects: [
    ...disruptions(),
    ...PARTICULAR.filter(({ name }) => /^(?:key-just-accepted|syndic-between|id-shared|master-busy)$/.test(name)),
    { ...IDLE, title: "its idle connection had been dropped, and it has reconnected since", ruledOutBy: [] },
    {
      name: "answer-late",
      title: "it answered too late, as when it must sign in again after the master's key rotation",
      check: { salt: "-t 60 test.ping", note: "the next time: an answer means that it is only late" },
      fix: [{ note: "raise timeout and gather_job_timeout on the master, and set ping_on_rotate: True" }],
    },
    {
      name: "minion-restarting",
      title: "it was restarting at that moment",
      fault: "minion",
      fix: [{ note: "run the job on it again" }],
    },
  ] satisfies Suspect[],
  check: [minionLog("a restart or a new sign-in at that time; a dropped connection leaves no line")],
};

/** For a job that may take long, so that its silence does not show that the minion is away. */
export const UNFINISHED = {
  suspects: [
    ...disruptions(),
    ...PARTICULAR,
    STALE_ID,
    { ...IDLE, isRare: true },
    SLOW,
    JOB_DIED,
    {
      ...STOPPED,
      title: "it is down, or cut off from the master",
      ruledOutBy: [allOf(not(serviceIsDown), hasAnswered)],
      check: PING,
    },
  ],
  check: [...[SLOW.check ?? []].flat(), PING],
};
