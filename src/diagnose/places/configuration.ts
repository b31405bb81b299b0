import { type Config, isBroken, type Setting } from "../../salt/config.js";
import { exactGlob } from "../../salt/glob.js";
import { baseOf } from "../../salt/paths.js";
import { reasonNamed } from "../../salt/reasons/catalog.js";
import { ONE_MASTER_DOWN, TRANSPORT_DIFFERS } from "../../salt/reasons/link-suspects.js";
import { fingerprintOnMinion, reachPort, restartMinion } from "../../salt/reasons/steps.js";
import { yamlFaultIn } from "../../salt/sls/yaml-fault.js";
import { isData, nameOf, namesOf } from "../../salt/values.js";
import { RETURNS } from "../../store/activity.js";
import { servedDuring } from "../advice/scene.js";
import { someOf } from "../phrases.js";
import { workOf } from "../reruns.js";
import type { Examination, Examiner } from "./examiner.js";
import { ownConfig, placeOf } from "./roots.js";
import { isAway } from "./silent-minion.js";
import type { SourceFile } from "./tree.js";

type HostConfig = Config<SourceFile>;

const hasSuspect = ({ occurrence }: Examination, name: string): boolean =>
  reasonNamed(occurrence.reason?.name)?.suspects?.some((each) => each.name === name) === true;

/** A minion exits on a file that does not parse, before it opens its log. A pasted piece may only be damaged. */
export const brokenConfig: Examiner = (examination) => {
  const config = isAway(examination) && !examination.occurrence.reason ? ownConfig(examination) : undefined;
  const file = config?.hostRoot === undefined ? undefined : config.files.find(isBroken);
  if (!file) return undefined;
  const found = yamlFaultIn(file.lines());
  return {
    places: [{ file: file.path, line: found && file.lineOf(found.index), note: found?.fault ?? "does not parse" }],
    cause: {
      name: "config-broken",
      title: `its configuration file ${baseOf(file.path)} is not valid YAML`,
      why: "A minion exits on such a file as it starts. It says so only on standard error, before it opens its log.",
      check: { minion: "salt-call --local test.ping", note: "prints the error in the file" },
      fix: [{ note: "mend the YAML there" }, restartMinion("afterwards")],
      isSure: false,
    },
  };
};

/** Without its main file, a configuration that is silent about the transport may still set one. */
const transportOf = ({ settings, files, side }: HostConfig): string | undefined =>
  nameOf(settings.get("transport")?.value) ?? (files.some(({ path }) => baseOf(path) === side) ? "zeromq" : undefined);

export const transportMismatch: Examiner = (examination) => {
  const { tree, occurrence } = examination;
  const fits = occurrence.reason ? hasSuspect(examination, TRANSPORT_DIFFERS.name) : isAway(examination);
  const own = fits ? ownConfig(examination) : undefined;
  const masters = tree.configs.filter(({ side }) => side === "master");
  const [mine, [theirs, another]] = [own && transportOf(own), new Set(masters.map(transportOf))];
  if (!own || !mine || !theirs || another || mine === theirs || mine === "detect") return undefined;
  const places = [own, ...masters].flatMap(({ settings, side }) => {
    const setting = settings.get("transport");
    return setting ? placeOf(setting, `is the ${side}'s transport`) : [];
  });
  const title = `the minion has transport: ${mine}, and the master ${theirs}`;
  const why = "The ports are open, but neither side can read what the other sends.";
  return {
    places,
    cause: { name: "transport-mismatch", fault: "link", title, why, fix: TRANSPORT_DIFFERS.fix, isSure: true },
  };
};

const schedulesIn = (setting: Setting<SourceFile> | undefined): [string, unknown][] =>
  Object.entries(isData(setting?.value) ? setting.value : {});

/** With `master_alive_interval`, a minion writes a schedule into `_schedule.conf` for each master that it is connected to. */
function mastersOf(config: HostConfig | undefined): { all: string[]; connected: string[] } {
  const all = namesOf(config?.settings.get("master")?.value) ?? [];
  const names = schedulesIn(config?.settings.get("schedule")).map(([name]) => name);
  return { all, connected: all.filter((master) => names.includes(`__master_alive_${master}`)) };
}

export const failedOver: Examiner = (examination) => {
  const { rule, reason } = examination.occurrence;
  const isSure = rule.code === "other-master";
  const config = isSure || (isAway(examination) && !reason) ? ownConfig(examination) : undefined;
  const type = config?.settings.get("master_type");
  const { all, connected } = mastersOf(config);
  if (type?.value !== "failover" || all.length < 2) return undefined;
  const places = [placeOf(type, `connects it to only one of ${someOf(all)}`)];
  const last = connected.length === 1 ? `, which was last ${connected[0]}` : "";
  // A failover minion can be down like any other.
  if (!isSure)
    return { places, remark: `With master_type: failover it may be with another master${last}; ping it from each.` };
  const title = `with master_type: failover it listens to one master at a time${last}`;
  const fix = [
    { note: "run the job on that master; or remove master_type and restart the minion, so that it listens to all" },
  ];
  return { places, cause: { name: "failed-over", title, fix, isSure } };
};

/** Its log complains of a master without naming it, while it answers the jobs of another. */
export const oneOfSeveralMasters: Examiner = (examination) => {
  const { context, occurrence, scene } = examination;
  const isPending = occurrence.reason?.name === "key-pending" && !scene.facts.stillAnswers;
  const fits = !occurrence.job && (isPending || hasSuspect(examination, ONE_MASTER_DOWN.name));
  const config = fits ? ownConfig(examination) : undefined;
  const { all, connected } = mastersOf(config);
  const setting = config?.settings.get("master");
  if (!config || !setting || all.length < 2) return undefined;
  const places = [placeOf(setting, `lists ${someOf(all)}`)];
  const id = occurrence.minion ?? nameOf(config.settings.get("id")?.value);
  const minion = context.facts.findMinion(id ?? "");
  const { first } = occurrence.repeats ?? {};
  const answer = first && minion?.activity.firstAfter(RETURNS, first.at);
  const isServed = isPending
    ? answer && answer.at <= occurrence.citation.provenance.at
    : servedDuring(context, occurrence, id);
  if (!minion || !isServed) return { places };
  const named = occurrence.reason?.facts.master;
  const [only, another] = named ? [named] : all.filter((master) => !connected.includes(master));
  const master = only && !another ? only : undefined;
  const which = master ? `its master ${master}` : `one of its masters ${someOf(all)}`;
  const offered = { master: "salt-key -f {minion}", note: "the fingerprint that the master holds" };
  const accept = { master: "salt-key -a {minion}", note: "that one, once the two fingerprints agree" };
  const { why, fix } = ONE_MASTER_DOWN;
  const check = reachPort(4506, "a refusal means a stopped master, and a timeout a host that is off or cut off");
  const cause = isPending
    ? {
        name: "pending-on-one-master",
        title: `${which} has yet to accept it, though another has`,
        check: offered,
        fix: [fingerprintOnMinion("key.finger", "its own fingerprint"), accept],
      }
    : { name: ONE_MASTER_DOWN.name, title: `${which} is down or cut off`, why, check, fix };
  return {
    places,
    cause: { ...cause, fault: "master", facts: { master, minion: exactGlob(minion.id) }, isSure: true },
  };
};

/** No job in the input was published under the jid that holds the lock, and the minion schedules state runs. */
export const scheduleHoldsLock: Examiner = (examination) => {
  const { context, occurrence } = examination;
  const { cause, lockedBy = "" } = occurrence.failure ?? {};
  if (cause !== "state-locked" || context.facts.jobs.get(lockedBy)?.hasStart) return undefined;
  const setting = ownConfig(examination)?.settings.get("schedule");
  const runs = schedulesIn(setting).flatMap(([name, entry]) =>
    isData(entry) && entry.enabled !== false && workOf(nameOf(entry.function), undefined)?.startsWith("state ")
      ? name
      : [],
  );
  if (!setting || runs.length === 0) return undefined;
  // Salt copies every schedule into `_schedule.conf`, which is not the file to edit.
  const lineOf = (name: string): Pick<Setting<SourceFile>, "file" | "index"> =>
    setting.replaced?.keys.get(name) ?? setting.keys.get(name) ?? setting;
  return {
    places: runs.map((name) => ({ ...placeOf(lineOf(name), "starts state runs"), text: `${name}:` })),
    cause: {
      name: "schedule-holds-lock",
      title: `its schedule ${runs.join(" or ")} began that run`,
      why: "A scheduled run is never published. While it lasts, other state runs are refused, and its own later turns are skipped in silence.",
      fix: [],
      isSure: false,
    },
  };
};
