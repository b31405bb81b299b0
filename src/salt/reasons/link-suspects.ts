import { allOf, alsoLogged, asRoot, type Clue, fact, not, notAsRoot, printedBy, worksAsRoot } from "./clues.js";
import {
  COMES_AND_GOES,
  configured,
  MASTER_IS_STOPPED,
  MASTER_RUNS,
  MINION_IS_NEWER,
  ON_MASTER,
  OTHER_MINIONS_WORK,
  PORT_IS_CLOSED,
  PORTS_ARE_OPEN,
  printed,
  SEVERAL_MASTERS,
  UNDER_LOAD,
  WANTS_NO_MASTER,
} from "./daemon-clues.js";
import type { Suspect } from "./reason.js";
import { MASTER_STATUS, masterLog, reachPort, restartMaster } from "./steps.js";

const A_MASTER_SERVES: Clue = ({ servedAt }) =>
  servedAt === undefined ? undefined : [{ note: "this job was answered at once in that time", place: servedAt }];

// A request that gets no answer reads the same whatever stopped it, so many reasons share these suspects.

export const PORT_BLOCKED: Suspect = {
  name: "port-blocked",
  title: "a firewall or a wrong address keeps it from the master's port 4506",
  fault: "link",
  why: "The minion opens both connections, to TCP 4505 and 4506 on the master. A ping or ssh that works says nothing of those ports.",
  shownBy: [allOf(PORT_IS_CLOSED, not(MASTER_IS_STOPPED), not(printedBy(/450[56]/, /refused|closed/i, "")))],
  // A log that names no minion may be that of one which the served jobs were not for.
  favouredBy: [
    PORT_IS_CLOSED,
    allOf(OTHER_MINIONS_WORK, not(COMES_AND_GOES)),
    allOf(A_MASTER_SERVES, not(fact("minion"))),
  ],
  ruledOutBy: [PORTS_ARE_OPEN, ON_MASTER],
  check: reachPort(4506, "a timeout means a firewall or a wrong address, and a refusal that nothing listens"),
  fix: [
    {
      note: "see that master: names the right host, and open TCP 4505 and 4506 to it, in its own firewall and any security group",
    },
  ],
};

export const ONE_MASTER_DOWN: Suspect = {
  name: "one-master-down",
  title: "it has several masters, and one of them is down or cut off",
  fault: "master",
  isRare: true,
  why: "A minion with a list of masters connects to each. It goes on trying one that does not answer, and takes jobs from the others meanwhile.",
  favouredBy: [A_MASTER_SERVES, allOf(A_MASTER_SERVES, SEVERAL_MASTERS)],
  check: { minion: "salt-call --local config.get master", note: "its masters; try port 4506 on each" },
  fix: [
    { note: "start that master or open the way to it; if it is gone for good, take it out of master: on the minions" },
  ],
};

export const MASTER_STOPPED: Suspect = {
  name: "master-stopped",
  title: "the master is stopped",
  fault: "master",
  shownBy: [MASTER_IS_STOPPED],
  favouredBy: [
    alsoLogged(
      ["master-down", "master-preflight", "master-cannot-bind", "master-service-down"],
      "the master stopped, or did not start",
    ),
  ],
  ruledOutBy: [worksAsRoot, MASTER_RUNS, PORTS_ARE_OPEN, OTHER_MINIONS_WORK, A_MASTER_SERVES],
  check: [masterLog("why it ended"), MASTER_STATUS],
  fix: [restartMaster("once what its log names is mended")],
};

export const WORKERS_BUSY: Suspect = {
  name: "workers-busy",
  title: "the master's workers are all busy",
  fault: "master",
  why: "Slow pillar, or many sign-ins at once, can take up every worker. A job whose command timed out may still go out later.",
  favouredBy: [
    alsoLogged(["pillar-timeout", "fileserver-timeout", "return-repeated"], "other requests wait for the master too"),
    UNDER_LOAD,
    COMES_AND_GOES,
  ],
  ruledOutBy: [worksAsRoot, MASTER_IS_STOPPED, A_MASTER_SERVES],
  check: { master: "top -bcn 1", note: "whether the master's workers are all busy" },
  fix: [
    { note: "speed up slow pillar or turn on pillar_cache, and send large jobs in batches (-b)" },
    { note: "if CPU and memory are to spare, raise worker_threads (or worker_pools in 3008) and restart the master" },
  ],
};

export const SOCKET_PERMISSIONS: Suspect = {
  name: "socket-permissions",
  title: ["the user {user} may not open the master's sockets", "this user may not open the master's sockets"],
  fault: "caller",
  why: "A command talks to the master through the sockets in /var/run/salt/master, and waits in vain if it may not open them.",
  favouredBy: [worksAsRoot, notAsRoot],
  ruledOutBy: [asRoot],
  check: { master: "ls -la /var/run/salt/master", note: "who may open the folder and its sockets" },
  fix: [{ note: "let the user into that folder and its .ipc files, as through the master's group, or use sudo" }],
};

export const MINION_NEWER: Suspect = {
  name: "minion-newer",
  title: [
    "the minion, on {minionRelease}, is newer than its master, on {masterRelease}",
    "the minion is newer than its master",
  ],
  fault: "master",
  why: "A master must be at least as new as its minions. Security releases have changed the protocol even within one series.",
  isRare: true,
  favouredBy: [MINION_IS_NEWER],
  check: { master: "salt --version", note: "compare it with salt-call --version on the minion" },
  fix: [{ note: "upgrade the master and restart it, or put the minion back on the master's release" }],
};

export const TRANSPORT_DIFFERS: Suspect = {
  name: "transport-differs",
  title: "the two sides use different transports",
  fault: "link",
  isRare: true,
  favouredBy: [configured(/^\s*transport: *['"]?(?:tcp|ws)\b/, "one side does not use the default transport")],
  check: { master: "salt-run config.get transport", note: "it must be the same as the minion's" },
  fix: [{ note: "set the same transport on the master and on every minion, and restart them" }],
};

export const LISTENS_ON_LOOPBACK: Suspect = {
  name: "listens-on-loopback",
  title: "the master listens only on 127.0.0.1",
  fault: "master",
  isRare: true,
  favouredBy: [
    printed(
      /LISTEN .{0,30}127\.0\.0\.1:450[56]\b|127\.0\.0\.1:450[56] .{0,40}LISTEN/,
      "its ports are bound to loopback",
    ),
    configured(/^interface: *['"]?(?:127\.0\.0\.1|localhost)/, "its interface is loopback"),
  ],
  check: { master: "ss -ltn", note: "the address of 4505 and 4506" },
  fix: [{ note: "set interface: 0.0.0.0, or an address that the minions reach" }, restartMaster("it listens there")],
};

export const NOT_MASTERLESS: Suspect = {
  name: "not-masterless",
  title: "it is meant to be masterless, and is not set up so",
  fault: "minion",
  why: "salt-call asks a master unless it has --local or file_client: local. The daemon does so even then, unless master_type is disable.",
  isRare: true,
  favouredBy: [WANTS_NO_MASTER, configured(/^file_client: *local/, "it reads its files locally")],
  fix: [
    {
      note: "use salt-call --local, or set file_client: local; stop the salt-minion service, or give it master_type: disable",
    },
  ],
};
