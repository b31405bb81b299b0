/** What a job can do to its own minion, so that its return never comes. */
export type Disruption = "reboots" | "upgrades-salt" | "restarts-minion" | "changes-network";

const DISRUPTIONS: [Disruption, RegExp][] = [
  [
    "reboots",
    /^system\.(?:reboot|shutdown|poweroff|halt)\b|^cmd\.\w+ .*(?<![\w./-])(?:reboot|shutdown [-/]|poweroff|Restart-Computer|init [06])(?![\w.-]{2})/i,
  ],
  [
    "upgrades-salt",
    /^pkg\.(?:install|upgrade|remove|purge) .*\bsalt(?:-minion|-common)?\b(?![\w-])|^cmd\.\w+ .*(?:\b(?:install|upgrade|update) .*\bsalt-minion|bootstrap-salt)/,
  ],
  [
    "restarts-minion",
    /^minion\.(?:restart|kill)\b|^service\.(?:restart|stop) .*salt-minion|^cmd\.\w+ .*(?:\b(?:restart|stop|kill\w*|pkill)(?:-service)? .{0,20}salt-minion|salt-minion (?:restart|stop))/i,
  ],
  [
    "changes-network",
    /^ip\.(?:down|apply_network_settings)\b|^(?:service\.restart|cmd\.\w+ .*\brestart) .{0,20}\bnetwork|^cmd\.\w+ .*(?:netplan apply|ifdown )/,
  ],
];

/** `args` are the job's arguments as text, in any notation. In a redacted copy they give the answer by its name. */
export function disruptionOf(fun: string | undefined, args: string): Disruption | undefined {
  if (!/^(?:system|cmd|pkg|minion|service|ip)\./.test(fun ?? "")) return undefined;
  const call = `${fun} ${args.slice(0, 500)}`;
  return DISRUPTIONS.find(([name, pattern]) => pattern.test(call) || call.includes(`REDACTED-${name}`))?.[0];
}
