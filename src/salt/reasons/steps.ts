import type { Clue } from "./clues.js";
import type { Holding } from "./scene.js";

/**
 * Something to do, worded for a Linux minion with a master. `diagnose/steps.ts` words it for any other situation, and
 * leaves it out where it cannot be done. A command is split into words at spaces before facts are filled in.
 */
export interface Step {
  /** A function to run on the minion, with its arguments. */
  salt?: string;
  /** A shell command for the machine on which the error arose. */
  host?: string;
  /** A shell command for the minion, whichever machine told of the error. */
  minion?: string;
  /** A shell command for the master. */
  master?: string;
  /** One of Salt's commands, as its words, from a rule that has its arguments at hand. */
  command?: string[];
  /** What takes the place of `host` or `minion` in PowerShell. Without it, only Salt's own commands are offered there. */
  windows?: string;
  /** What to do in place of the command in a container, which has no service manager. */
  container?: string;
  note: string;
  /** It is left out if the input holds this already. */
  gives?: Holding;
  /** It is left out if the input shows that this was tried. */
  tried?: RegExp;
  /** It deletes or overwrites something, so it is offered only for a cause that is shown, or after the check for it. */
  destroys?: boolean;
  /** It is offered only where this holds. */
  only?: Clue;
}

export const MINION_STATUS: Step = {
  minion: "systemctl status salt-minion",
  windows: "Get-Service salt-minion",
  container: "see whether salt-minion runs in the container",
  note: "whether the service runs",
};

export const MASTER_STATUS: Step = {
  master: "systemctl status salt-master",
  container: "see whether salt-master runs in its container",
  note: "whether it runs, and since when",
};

export const restartMinion = (note: string): Step => ({
  minion: "systemctl restart salt-minion",
  windows: "Restart-Service salt-minion",
  container: `restart the minion's container: ${note}`,
  note,
});

export const restartMaster = (note: string): Step => ({
  master: "systemctl restart salt-master",
  container: `restart the master's container: ${note}`,
  note,
});

export const minionLog = (note: string): Step => ({
  minion: "tail -n 200 /var/log/salt/minion",
  windows: "Get-Content -Tail 200 /var/log/salt/minion",
  gives: "minion-log",
  note,
});

/** On 3008 `salt-key` hashes a key's whole file, and these functions only its body. */
export const fingerprintOnMinion = (fun: "key.finger" | "key.finger_master", note: string): Step => ({
  minion: `salt-call --local ${fun}`,
  note: `${note}; with a master on 3008 the two never match, so compare the key files`,
});

export const masterLog = (note: string): Step => ({
  master: "tail -n 200 /var/log/salt/master",
  gives: "master-log",
  note,
});

/** 4505 carries jobs to the minion, and 4506 its sign-ins, requests and returns. */
export const reachPort = (port: 4505 | 4506, note: string): Step => ({
  minion: `nc -vz -w 5 {master} ${port}`,
  windows: `Test-NetConnection {master} -Port ${port}`,
  note,
});

export const resolveName = (name: string, note: string): Step => ({
  host: `getent hosts ${name}`,
  windows: `Resolve-DnsName ${name}`,
  note,
});

export const freeSpace = (path: string, note: string): Step => ({
  host: `df -h ${path}`,
  windows: "Get-PSDrive -PSProvider FileSystem",
  note,
});

export const ownersOf = (path: string, note: string): Step => ({
  host: `namei -l ${path}`,
  windows: `icacls ${path}`,
  note,
});

export const minionRelease = (note: string): Step => ({ salt: "test.versions_report", gives: "release", note });

export const refreshPillar = (note: string): Step => ({ salt: "saltutil.refresh_pillar", note });

export const SYNC_MODULES: Step = {
  salt: "saltutil.sync_all",
  tried: /\bsync_(?:all|modules|states)\b/,
  note: "copies your own modules to the minion; the master may take 20 s to list a new file",
};

/** The runner `pillar.show_top` prints the whole top file in some releases, so the minion is asked. */
export const PILLAR_KEYS: Step = { salt: "pillar.ls", note: "its top-level pillar keys, without their values" };

export const SHOW_SLS: Step = { salt: "state.show_sls {sls} saltenv={saltenv}", note: "renders it, and runs nothing" };

/** Without `sls=`, a template that uses `tpldir` or `slspath` does not render. */
export const SHOW_RENDERED: Step = {
  salt: "slsutil.renderer salt://{slsFile} default_renderer=jinja sls={sls} saltenv={saltenv}",
  note: "the text that YAML is given, which may hold secrets; for a folder's SLS, name its init.sls",
};

export const reachServer = (note: string): Step => ({
  host: "nc -vz -w 5 {server} {port}",
  windows: "Test-NetConnection {server} -Port {port}",
  note,
});

export const askServer = (note: string): Step => ({ host: "curl -sSIL {url}", windows: "curl.exe -sSIL {url}", note });

export const lookAt = (path: string, note: string): Step => ({
  host: `ls -ld ${path}`,
  windows: `Get-Item ${path}`,
  note,
});
