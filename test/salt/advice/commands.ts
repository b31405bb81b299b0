import { userInfo } from "node:os";

const { username } = userInfo();
const FINGERPRINT = /(?:[0-9a-f]{2}:){31}/;
const RELEASE = /\b30\d\d\.\d+/;
const STOPS = /no-such-user/;

/** The files that the trials read, by their path from the folder of states. */
export const FILES = {
  top: "base:\n  '{{ 'web' ~ 1 }}':\n    - motd\n",
  motd: "motd:\n  test.succeed_with_changes:\n    - name: {{ 6 * 7 }}\n",
  "app/paths": "paths:\n  test.nop:\n    - name: in-{{ tpldir }}-{{ slspath }}\n",
  broken: "sound:\n  test.nop\nbroken:\n  test.fail_without_changes\n",
  "../pillar/top": "base:\n  '*':\n    - site\n",
  "../pillar/site": `db: {port: 5432}
mine_functions: {test.version: []}
schedule: {nightly: {function: test.true, hours: 24, splay: 1}}
beacons: {status: [{interval: 86400}]}
x509_signing_policies: {www: {days_valid: 17}}
`,
};

/**
 * A command, and what it must print for the notes of its steps to be true. They run in this order, `salt-call` on web1
 * and the others on the master, unless a host is named. `$F` is the fleet's folder, and `$JID` the last jid printed.
 */
export const TRIALS: [command: string, shows: RegExp, host?: string][] = [
  ["salt web1 -t 60 test.ping", /True/],
  ["salt web1 test.version", RELEASE],
  ["salt web1 test.versions_report", /Salt: 30.*Jinja2: \d/s],
  ["salt web1 test.arg 010 a=yes", /kwargs:.*a:\s+True/s],
  [`salt web1 test.arg_type pillar='{"a":1}'`, /pillar:\s+<class 'dict'>/],
  ["salt --version", RELEASE],
  ["salt --versions-report", /gitpython: .*libgit2: .*pygit2: /s],
  ["salt-master --version", RELEASE],
  ["salt-call --version", RELEASE],
  ["salt-call --local --versions-report", /Salt: 30.*Python: 3.*PyYAML: \d/s],
  ["salt-call --local test.version", RELEASE],
  ["salt-call -l debug test.ping", /Connecting to master.*True/s],
  ["salt-run manage.versions", /Up to date:.*web1/s],
  ["salt-run manage.alived", /web1/],
  ["salt web1 status.uptime", /since_iso/],

  ["salt -C G@role:web --preview-target", /^- web1\n$/],
  ["salt web1 match.compound G@role:db", /False/],
  ["salt web1 network.ip_addrs", /^web1:\n(\s+- [\d.]+\n)*$/],
  ["salt web1 grains.ls", /- os_family/],
  ["salt web1 grains.get id", /^\s+web1$/m],
  ["salt web1 grains.item username kernel", new RegExp(`kernel:\\s+Linux\\s+username:\\s+${username}`)],
  ["salt-call --local grains.get id", /web1/],
  ["salt-call --local grains.item id master", /web1\s+master:\s+127.0.0.1/],
  ["salt-call --local -l trace grains.items", /Loading core.os_data grain/],
  ["salt-run reactor.list", /never\/sent/],
  ["salt web1 saltutil.refresh_grains", /True/],
  ["salt-run cache.grains tgt=web1 --out=json", /"role": "web"/],
  ["salt web1 config.get master", /127.0.0.1/],
  ["salt-call --local config.get retry_dns", /\b30\b/],
  ["salt-run config.get file_roots", /base:\s+- \S+states/],

  ["salt web1 saltutil.refresh_pillar", /True/],
  ["salt web1 pillar.ls", /^(?!.*5432).*- db/s],
  ["salt web1 pillar.get db --out=json", /"port": (?:5432|"\*{10}")/],
  ["salt-run -l profile pillar.show_pillar web1", /Time \(in seconds\) to render \S+site\.sls.*5432/s],
  ["salt-run -l debug pillar.show_pillar web1", /compile template: \S+site\.sls/],
  ["salt-call -l debug pillar.ls", /'nosuch' is undefined/, "alone"],
  ["salt web1 x509.get_signing_policy www", /days_valid:\s+17/],
  ["salt web1 mine.valid", /test.version/],
  ["salt web1 mine.update", /^web1:\s+(True|None)/],
  ["salt web1 mine.get '*' test.version", /web1:.*web1:\s+30/s],
  ["salt-call -l debug mine.update", /the mine's own error/, "alone"],
  ["salt web1 schedule.list where=pillar", /nightly:.*enabled: true.*hours: 24/s],
  ["salt web1 schedule.enable", /Enabled schedule/],
  ["salt web1 beacons.list", /interval: 86400/],
  ["salt web1 beacons.list_available", /- status/],

  ["salt web1 saltutil.sync_grains", /grains.own/],
  ["salt web1 saltutil.sync_all", /modules.own/],
  ["salt-run fileserver.envs", /- base/],
  ["salt-run fileserver.file_list saltenv=base", /- motd.sls/],
  ["salt web1 cp.list_master saltenv=base prefix=app", /^web1:\s+- app\/paths.sls\n$/],
  ["salt web1 cp.list_states saltenv=base", /- app.paths/],
  ["salt web1 cp.get_file_str salt://top.sls", /\{\{ 'web' ~ 1 \}\}/],
  ["salt web1 slsutil.renderer salt://top.sls default_renderer=jinja saltenv=base", /'web1':/],
  ["salt web1 slsutil.renderer salt://app/paths.sls default_renderer=jinja sls=app.paths saltenv=base", /in-app-app/],
  ["salt web1 state.show_top", /base:\s+- motd/],
  ["salt web1 state.show_sls app.paths saltenv=base", /in-app-app/],
  ["salt web1 state.show_highstate", /name:\s+42/],
  ["salt-call state.show_highstate", /name:\s+42/],
  ["salt-call state.apply test=True", /Result: None/],
  ["salt web1 state.highstate saltenv=base test=True", /Result: None/],
  ["salt web1 --state-output=mixed state.apply broken test=True", /Name: sound - .*ID: broken/s],
  ["salt web1 state.sls_id motd motd test=True", /Result: None/],
  ["salt-call -l debug state.sls_id broken broken saltenv=base", /Executing state test.fail_without_changes/],
  ["salt web1 state.disable motd", /motd state disabled/],
  ["salt web1 state.list_disabled", /- motd/],
  ["salt web1 state.enable motd", /motd state enabled/],

  ["salt-run saltutil.sync_modules", /modules.own/],
  ["salt-run saltutil.sync_runners", /runners.own/],
  ["salt web1 sys.list_functions own", /own.answer/],
  ["salt web1 sys.doc test.echo", /Return a string/],
  ["salt web1 sys.argspec test.echo", /args:\s+- text/],
  ["salt web1 sys.list_state_functions file", /file.managed/],
  ["salt web1 sys.state_argspec file.managed", /- makedirs/],
  ["salt web1 sys.state_doc file.managed", /makedirs/],
  ["salt web1 sys.list_renderers", /- jinja/],
  ["salt-call --local sys.doc test.echo", /Return a string/],
  ["salt-call --local sys.list_returner_functions rawfile_json", /rawfile_json.returner/],
  ["salt-call --local -l debug sys.list_functions unsound", /No module named 'nosuch'/, "alone"],
  ["salt-call --local -l debug test.ping", /extmods\/grains\/own.py.*the grain's own error/s, "alone"],
  ["salt-call -l trace sys.doc mysql", /Error loading module.mysql: .*client/],
  ["salt-call -l debug test.exception", /Traceback.*modules\/test.py/s],

  ["salt web1 cmd.run env", /^\s+PATH=/m],
  ["salt web1 cmd.which sh", /\/sh$/m],
  ["salt web1 environ.item HOME", /HOME:\s+\//],
  ["salt web1 file.file_exists $F/states/motd.sls", /True/],
  ["salt web1 file.directory_exists $F/states/motd.sls", /False/],
  ["salt web1 archive.list $F/site.tar", /- site.sls/],
  ["salt web1 git.remote_refs $F/repo", /refs\/heads\/master/],
  ["salt web1 user.info root", /home:\s+\/root.*uid:\s+0/s],
  ["salt web1 user.list_users", /- root/],
  ["salt web1 group.info root", /gid:\s+0/],
  ["salt web1 group.getent", /gid:\s+0/],
  ["salt web1 pkg.list_pkgs", /coreutils:\s+\d/],
  ["salt web1 pkg.version coreutils", /^\s+\d/m],
  ["salt-call --local pkg.version coreutils", /^\s+\d/m],
  ["salt web1 pkg.owner /usr/bin/env", /coreutils/],
  ["salt web1 pip.version", /^\s+\d+\.\d/m],
  ["salt web1 pip.list", /salt:\s+30/],

  ["salt web1 test.sleep 301 --async", /job ID/],
  ["salt web1 saltutil.find_job $JID", /test.sleep/],
  ["salt web1 saltutil.running", /test.sleep/],
  ["salt-call --local saltutil.running", /test.sleep/],
  ["salt web1 saltutil.term_job $JID", /Signal 15 sent/],
  ["salt web1 test.sleep 302 --async", /job ID/],
  ["salt web1 saltutil.kill_job $JID", /Signal 9 sent/],
  ["salt web1 test.sleep 303 --async", /job ID/],
  ["salt-call --local saltutil.term_job $JID", /Signal 15 sent/],
  ["salt web1 cmd.run 'echo kept$((6*7)); exit 3' --show-jid", /kept42/],
  ["salt web1 saltutil.find_cached_job $JID", /kept42/],
  ["salt-call --local saltutil.find_cached_job $JID", /kept42/],
  ["salt-run jobs.lookup_jid $JID", /kept42/],
  ["salt-run jobs.list_job $JID", /retcode:\s+3/],
  ["salt-run jobs.list_jobs", /^\d{20}:.*Function:\s+cmd.run/ms],

  ["salt-call --local key.finger", FINGERPRINT],
  ["salt-call --local key.finger_master", FINGERPRINT],
  ["salt-key -F master", /\.pub: +[0-9a-f]{2}:/],
  ["salt-key -f web1", /web1: +[0-9a-f]{2}:/],
  ["salt-key -L", /Accepted Keys:\nweb1/],
  ["salt-key -l rejected", /Rejected Keys:\nspare/],
  ["salt-key -d spare", /spare deleted/],
  ["salt-key -a waiting", /waiting accepted/],

  ["salt-run cache.clear_git_lock git_pillar type=update", /No locks were removed/, "git"],
  ["salt-run -l debug git_pillar.update", /does not appear to be a git repository/, "git"],
  ["salt-run -l debug fileserver.update", /does not appear to be a git repository/, "git"],
  ["salt-cloud --list-providers -l debug", /Reading configuration from \S+cloud.providers.*own-hosts/s, "git"],
  ["salt-cloud --list-profiles all", /small/, "git"],
  ["salt-master -l debug", STOPS, "unstartable"],
  ["salt-minion -l debug", STOPS, "unstartable"],
  ["salt-api -l debug", STOPS, "unstartable"],
];

/** Each of these listens until it is stopped, or has seen its count, while `EVENT` is sent. */
export const LISTENERS: [command: string, shows: RegExp][] = [
  ["salt-run state.event pretty=True", /^saltscope\/test\t\{\n +"_stamp"/m],
  ["salt-run state.event count=20", /^saltscope\/test\t/m],
];
export const EVENT = "salt-run event.send saltscope/test";

/** The uses that cannot be tried here, under the reason why. */
export const UNTRIED = {
  "needs Windows":
    /^salt (chocolatey\.\w+|cmd.powershell|lgpo.get_policy_info|group.list_groups|system.get_pending_reboot|pkg.get_repo_data|pkg.list_available|pkg.refresh_db .+)$|^salt-run winrepo.update_git_repos$/,
  "would change the machine that runs the tests":
    /^salt (pkg.refresh_db|pkg.unhold|service.unmask|service.systemctl_reload)$/,
  "needs package lists, a service manager, cron or sysctl, which a container may lack":
    /^salt (pkg.list_repo_pkgs|pkg.list_repos|service.get_all|service.status|cron.raw_cron|sysctl.show)$/,
  "needs a database, Vault or a device":
    /^salt (mysql.version|postgres.user_list)$|^salt-run vault.show_policies$|^salt-proxy --proxyid -l$/,
  "needs the password of an account in PAM or LDAP": /^salt-run -a test.arg$/,
  "needs a cloud account, or the internet": /^salt-cloud (--list-images|-Q|-p -l|-u)$/,
  "needs an SSH server": /^salt-ssh /,
  "runs only in Salt's own packages, and the tests install Salt with pip": /^salt-pip\b/,
};
