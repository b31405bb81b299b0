// Writes a master's debug log, of which one line in fifty tells of a job: make-debug-log.mjs MEGABYTES FILE
import { closeSync, openSync, writeSync } from "node:fs";

const CHATTER = [
  ["salt.crypt       :219 ", "salt.crypt.get_rsa_pub_key: Loading public key"],
  ["salt.crypt       :233 ", "salt.crypt.sign_message: Signing message."],
  ["salt.utils.lazy  :99  ", "LazyLoaded local_cache.get_load"],
  ["salt.utils.jinja :83  ", "Jinja search path: ['/srv/pillar']"],
  ["salt.utils.data  :987 ", "Attempting to match 'web' in 'role' using delimiter ':'"],
  ["salt.template    :62  ", "compile template: /srv/pillar/site.sls"],
  ["salt.config      :2033", "Reading configuration from /etc/salt/master"],
  ["salt.channel.server:903 ", "Signing data packet"],
  ["salt.transport.zeromq:1012", "Sent payload to publish daemon."],
  ["salt.loaded.int.render.yaml:65  ", "Results of YAML rendering: \nOrderedDict([('base', ['site'])])"],
  ["salt.loader.lazy :940 ", "The functions from module 'localfs' are being loaded by dir() on the loaded module"],
];

const [megabytes, path] = process.argv.slice(2);
const file = openSync(path, "w");
let now = Date.UTC(2026, 10, 2, 8);

function line(logger, level, message) {
  const time = new Date(now++).toISOString().replace("T", " ").replace(".", ",").slice(0, -1);
  return `${time} [${logger}][${level.padEnd(8)}][2417] ${message}\n`;
}

for (let bytes = 0; bytes < megabytes * 1e6; ) {
  const jid = `${new Date(now).toISOString().replace(/\D/g, "")}000`;
  let text = line("salt.master      :2370", "INFO", `User root Published command test.ping with jid ${jid}`);
  for (let minion = 0; minion < 200; minion++) {
    for (let each = 0; each < 49; each++) {
      const [logger, message] = CHATTER[(minion + each) % CHATTER.length];
      text += line(logger, "DEBUG", message);
    }
    text += line("salt.utils.job   :73  ", "INFO", `Got return from web-${minion}.example.net for job ${jid}`);
  }
  bytes += writeSync(file, text);
}
closeSync(file);
