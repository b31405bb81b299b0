import { ACCOUNT_REASONS } from "./accounts.js";
import { ARCHIVE_REASONS } from "./archives.js";
import { ARGUMENT_REASONS } from "./arguments.js";
import { CALLER_REASONS } from "./caller.js";
import { CLOUD_REASONS } from "./cloud.js";
import { COMMAND_REASONS } from "./commands.js";
import { COMPILING_REASONS } from "./compiling.js";
import { CONNECTION_REASONS } from "./connection.js";
import { CONTAINER_REASONS } from "./containers.js";
import { DAEMON_REASONS } from "./daemons.js";
import { DATABASE_REASONS } from "./databases.js";
import { DOWNLOAD_REASONS } from "./downloads.js";
import { FEATURE_REASONS } from "./features.js";
import { FILE_EDIT_REASONS } from "./file-edits.js";
import { FILE_REASONS } from "./files.js";
import { GIT_REASONS } from "./git.js";
import { GIT_LIBRARY_REASONS } from "./git-libraries.js";
import { GITFS_REASONS } from "./gitfs.js";
import { GITFS_SETTING_REASONS } from "./gitfs-settings.js";
import { HOST_REASONS } from "./host.js";
import { INSTALLING_REASONS } from "./installing.js";
import { KEY_FILE_REASONS } from "./key-files.js";
import { KEY_REASONS } from "./keys.js";
import { LOADING_REASONS } from "./loading.js";
import { LOGIN_REASONS } from "./logins.js";
import { MASTER_REASONS } from "./master.js";
import { MASTER_KEY_REASONS } from "./master-key.js";
import { MASTER_NAME_REASONS } from "./master-name.js";
import { MODULE_REASONS } from "./modules.js";
import { MOUNT_REASONS } from "./mounts.js";
import { NETWORK_REASONS } from "./network.js";
import { NOISE_REASONS } from "./noise.js";
import { NOTICE_REASONS } from "./notices.js";
import { OWNER_REASONS } from "./owners.js";
import { PACKAGE_NAME_REASONS } from "./package-names.js";
import { PACKAGE_REASONS } from "./packages.js";
import { PEER_REASONS } from "./peers.js";
import { PERMISSION_REASONS } from "./permissions.js";
import { PILLAR_REASONS } from "./pillar.js";
import { PILLAR_SOURCE_REASONS } from "./pillar-sources.js";
import { PIP_REASONS } from "./pip.js";
import { PROTOCOL_REASONS } from "./protocol.js";
import { PYTHON_REASONS } from "./python.js";
import { REACTOR_REASONS } from "./reactor.js";
import type { Reason } from "./reason.js";
import { REPLY_REASONS } from "./replies.js";
import { REPOSITORY_REASONS } from "./repositories.js";
import { SALT_SSH_REASONS } from "./salt-ssh.js";
import { SCHEDULE_REASONS } from "./schedules.js";
import { SERVICE_REASONS } from "./services.js";
import { SHELL_REASONS } from "./shells.js";
import { SOURCE_REASONS } from "./sources.js";
import { SSH_REASONS } from "./ssh.js";
import { STATE_SHAPE_REASONS } from "./state-shapes.js";
import { SYSTEM_REASONS } from "./system.js";
import { TEMPLATE_VALUE_REASONS } from "./template-values.js";
import { TEMPLATE_REASONS } from "./templates.js";
import { UNIT_REASONS } from "./units.js";
import { WINDOWS_REASONS } from "./windows.js";
import { WINDOWS_SETTING_REASONS } from "./windows-settings.js";
import { WINREPO_REASONS } from "./winrepo.js";
import { WRAPPER_REASONS } from "./wrappers.js";
import { YAML_REASONS } from "./yaml.js";

interface ReasonGroup {
  subject: string;
  reasons: readonly Reason[];
  /** These keep a minion from answering jobs, so one in its log can explain its silence. */
  silences?: boolean;
  /** These are about Salt itself, so the same words from another program are not theirs. */
  isAboutSalt?: boolean;
}

/** Their order means nothing: `precedence.ts` says which of several that fit one text is told. */
export const REASON_GROUPS: readonly ReasonGroup[] = [
  { subject: "A host's condition", reasons: HOST_REASONS, silences: true },
  { subject: "Keys", reasons: KEY_REASONS, silences: true, isAboutSalt: true },
  { subject: "The master's key", reasons: MASTER_KEY_REASONS, silences: true, isAboutSalt: true },
  { subject: "Key files", reasons: KEY_FILE_REASONS, silences: true, isAboutSalt: true },
  { subject: "Releases and protocol", reasons: PROTOCOL_REASONS, silences: true, isAboutSalt: true },
  { subject: "Requests and replies", reasons: REPLY_REASONS, silences: true, isAboutSalt: true },
  { subject: "The master's name", reasons: MASTER_NAME_REASONS, silences: true, isAboutSalt: true },
  { subject: "Reaching the master", reasons: CONNECTION_REASONS, silences: true, isAboutSalt: true },
  { subject: "The master", reasons: MASTER_REASONS, isAboutSalt: true },
  { subject: "The reactor", reasons: REACTOR_REASONS, isAboutSalt: true },
  { subject: "The master's git library", reasons: GIT_LIBRARY_REASONS, isAboutSalt: true },
  { subject: "gitfs and git_pillar", reasons: [...GITFS_REASONS, ...GITFS_SETTING_REASONS] },
  { subject: "Git", reasons: GIT_REASONS },
  { subject: "salt-ssh", reasons: [...SSH_REASONS, ...SALT_SSH_REASONS], isAboutSalt: true },
  { subject: "The caller", reasons: CALLER_REASONS, isAboutSalt: true },
  { subject: "Logins and rights", reasons: LOGIN_REASONS, isAboutSalt: true },
  { subject: "Pillar", reasons: [...PILLAR_REASONS, ...PILLAR_SOURCE_REASONS] },
  { subject: "Starting a daemon", reasons: DAEMON_REASONS, silences: true, isAboutSalt: true },
  { subject: "Python and its libraries", reasons: PYTHON_REASONS, isAboutSalt: true },
  { subject: "Values and renderers of templates", reasons: TEMPLATE_VALUE_REASONS },
  { subject: "Jinja", reasons: TEMPLATE_REASONS },
  { subject: "YAML", reasons: YAML_REASONS },
  { subject: "The shape of an SLS", reasons: STATE_SHAPE_REASONS },
  { subject: "Compiling", reasons: COMPILING_REASONS },
  { subject: "Installing Salt", reasons: INSTALLING_REASONS },
  { subject: "salt-cloud", reasons: CLOUD_REASONS },
  { subject: "Other servers", reasons: NETWORK_REASONS },
  { subject: "Containers", reasons: CONTAINER_REASONS },
  { subject: "Databases", reasons: DATABASE_REASONS },
  { subject: "Package repositories", reasons: REPOSITORY_REASONS },
  { subject: "Windows packages", reasons: WINREPO_REASONS },
  { subject: "Packages", reasons: PACKAGE_REASONS },
  { subject: "Names and versions of packages", reasons: PACKAGE_NAME_REASONS },
  { subject: "pip", reasons: PIP_REASONS },
  { subject: "Services", reasons: SERVICE_REASONS },
  { subject: "Windows", reasons: WINDOWS_REASONS },
  { subject: "Windows settings", reasons: WINDOWS_SETTING_REASONS },
  { subject: "Proxies, syndics and other features", reasons: FEATURE_REASONS },
  { subject: "Schedules, beacons and the mine", reasons: SCHEDULE_REASONS },
  { subject: "Certificates and Vault", reasons: PEER_REASONS },
  { subject: "Loading modules and caches", reasons: LOADING_REASONS, isAboutSalt: true },
  { subject: "The arguments of particular states", reasons: ARGUMENT_REASONS },
  { subject: "Modules and their arguments", reasons: MODULE_REASONS },
  { subject: "The sources of files", reasons: SOURCE_REASONS },
  { subject: "Downloads", reasons: DOWNLOAD_REASONS },
  { subject: "Archives", reasons: ARCHIVE_REASONS },
  { subject: "Files", reasons: FILE_REASONS },
  { subject: "Editing files", reasons: FILE_EDIT_REASONS },
  { subject: "Permissions", reasons: PERMISSION_REASONS },
  { subject: "Owners of files", reasons: OWNER_REASONS },
  { subject: "Commands", reasons: COMMAND_REASONS },
  { subject: "Shells and scripts", reasons: SHELL_REASONS },
  { subject: "Accounts", reasons: ACCOUNT_REASONS },
  { subject: "Mounts", reasons: MOUNT_REASONS },
  { subject: "System settings", reasons: SYSTEM_REASONS },
  { subject: "Salt's own services", reasons: UNIT_REASONS },
  { subject: "Shells and provisioners around Salt", reasons: WRAPPER_REASONS },
  { subject: "Nothing wrong", reasons: NOISE_REASONS },
  { subject: "Harmless warnings", reasons: NOTICE_REASONS },
];

export const REASONS: readonly Reason[] = REASON_GROUPS.flatMap(({ reasons }) => reasons);

const BY_NAME = new Map(REASONS.map((reason) => [reason.name, reason]));
const SILENCING = new Set(REASON_GROUPS.flatMap(({ reasons, silences }) => (silences ? reasons : [])));
const ABOUT_SALT = new Set(REASON_GROUPS.flatMap(({ reasons, isAboutSalt }) => (isAboutSalt ? reasons : [])));

export const reasonNamed = (name: string | undefined): Reason | undefined => BY_NAME.get(name ?? "");

export const silencesMinion = (reason: Reason): boolean => reason.silences ?? SILENCING.has(reason);

export const concernsSalt = (reason: Reason): boolean => ABOUT_SALT.has(reason);
