import { CALLER_REASONS } from "./caller.js";
import { COMMAND_REASONS } from "./commands.js";
import { COMPILING_REASONS } from "./compiling.js";
import { CONNECTION_REASONS } from "./connection.js";
import { DAEMON_REASONS } from "./daemons.js";
import { FILE_REASONS } from "./files.js";
import { GIT_REASONS } from "./git.js";
import { HOST_REASONS } from "./host.js";
import { KEY_REASONS } from "./keys.js";
import { MASTER_REASONS } from "./master.js";
import { MODULE_REASONS } from "./modules.js";
import { NETWORK_REASONS } from "./network.js";
import { NOISE_REASONS } from "./noise.js";
import { PACKAGE_REASONS } from "./packages.js";
import { PILLAR_REASONS } from "./pillar.js";
import { PIP_REASONS } from "./pip.js";
import { PROTOCOL_REASONS } from "./protocol.js";
import type { Reason } from "./reason.js";
import { REPOSITORY_REASONS } from "./repositories.js";
import { SERVICE_REASONS } from "./services.js";
import { SOURCE_REASONS } from "./sources.js";
import { SSH_REASONS } from "./ssh.js";
import { TEMPLATE_REASONS } from "./templates.js";
import { WINDOWS_REASONS } from "./windows.js";
import { YAML_REASONS } from "./yaml.js";

interface ReasonGroup {
  subject: string;
  reasons: readonly Reason[];
  /** These keep a minion from answering jobs, so one in its log can explain its silence. */
  silences?: boolean;
}

/**
 * Where several reasons fit one text, the first wins, so the deeper causes come first. The master's subjects and the
 * pillar stand before Jinja and other servers: their messages wrap those errors, and say where they arose.
 * What is harmless comes last, so that it never hides a fault in the same text.
 */
export const REASON_GROUPS: readonly ReasonGroup[] = [
  { subject: "A host's condition", reasons: HOST_REASONS, silences: true },
  { subject: "Keys", reasons: KEY_REASONS, silences: true },
  { subject: "Releases and protocol", reasons: PROTOCOL_REASONS, silences: true },
  { subject: "Reaching the master", reasons: CONNECTION_REASONS, silences: true },
  { subject: "The master", reasons: MASTER_REASONS },
  { subject: "Git", reasons: GIT_REASONS },
  { subject: "salt-ssh", reasons: SSH_REASONS },
  { subject: "The caller", reasons: CALLER_REASONS },
  { subject: "Pillar", reasons: PILLAR_REASONS },
  { subject: "Starting a daemon", reasons: DAEMON_REASONS, silences: true },
  { subject: "Jinja", reasons: TEMPLATE_REASONS },
  { subject: "YAML and the shape of an SLS", reasons: YAML_REASONS },
  { subject: "Compiling", reasons: COMPILING_REASONS },
  { subject: "Other servers", reasons: NETWORK_REASONS },
  { subject: "Package repositories", reasons: REPOSITORY_REASONS },
  { subject: "Packages", reasons: PACKAGE_REASONS },
  { subject: "pip", reasons: PIP_REASONS },
  { subject: "Services", reasons: SERVICE_REASONS },
  { subject: "Windows", reasons: WINDOWS_REASONS },
  { subject: "Modules and their arguments", reasons: MODULE_REASONS },
  { subject: "The sources of files", reasons: SOURCE_REASONS },
  { subject: "Files and owners", reasons: FILE_REASONS },
  { subject: "Commands", reasons: COMMAND_REASONS },
  { subject: "Nothing wrong", reasons: NOISE_REASONS },
];

export const REASONS: readonly Reason[] = REASON_GROUPS.flatMap(({ reasons }) => reasons);

const BY_NAME = new Map(REASONS.map((reason) => [reason.name, reason]));
const SILENCING = new Set(REASON_GROUPS.flatMap(({ reasons, silences }) => (silences ? reasons : [])));

export const reasonNamed = (name: string | undefined): Reason | undefined => BY_NAME.get(name ?? "");

export const silencesMinion = (reason: Reason): boolean => reason.silences ?? SILENCING.has(reason);
