import { allOf, fact, frames, not, says, when } from "./clues.js";
import { ON_MASTER } from "./daemon-clues.js";
import type { Reason } from "./reason.js";
import { restartMinion } from "./steps.js";

const IN_A_STATE = allOf(
  when(({ error }) => error?.stateId, "it arose in a state"),
  not(frames(/salt[/\\]crypt\.py/)),
  not(fact("path", /pki/)),
);

export const KEY_FILE_REASONS: Reason[] = [
  {
    name: "key-file-unreadable",
    explains: ["minion-unverified", "master-unreachable"],
    fault: "host",
    summary: "A key file is empty, damaged or not in the expected format.",
    patterns: [
      { literal: "Unable to read key: ", regex: /Unable to read key: (?<path>[^;\n]{1,200});/, from: "salt" },
      {
        literal: 'Unable to load public key "',
        regex: /public key "(?:[^"\n]{1,200}\/)?(?<minion>[^"\s/]{1,255})"/,
        from: "master",
      },
      {
        literal: 'Corrupt public key "',
        regex: /public key "(?:[^"\n]{1,200}\/)?(?<minion>[^"\s/]{1,255})"/,
        from: "master",
      },
      { literal: "Public key is empty: ", regex: /is empty: (?<minion>\S{1,255})/, from: "master" },
      { literal: "RSA key format is not supported" },
      { literal: "Could not deserialize key data" },
      { literal: "InvalidKeyError: Invalid key", from: "salt" },
    ],
    titles: ["the key {path} cannot be read", "a key file cannot be parsed"],
    why: "A crash or a full disk can leave a key empty, and a key that was pasted or templated can lose its line breaks.",
    suspects: [
      {
        name: "masters-copy",
        title: "the master's copy of this minion's public key is damaged",
        fault: "master",
        isRare: true,
        shownBy: [says(/(?:load|Corrupt) public key "/)],
        check: {
          master: "openssl pkey -pubin -noout -in /etc/salt/pki/master/minions/{minion}",
          note: "whether that copy parses",
        },
        fix: [
          { master: "salt-key -d {minion}", destroys: true, note: "drops the damaged copy" },
          restartMinion("it offers its key again; then accept it"),
        ],
      },
      {
        name: "minion-key",
        title: "one of the minion's own key files is damaged",
        fault: "minion",
        shownBy: [fact("path", /minion\.pem$/), says(/Public key is empty/)],
        favouredBy: [
          frames(
            /salt[/\\](?:minion\.py|cli[/\\]caller\.py)|crypt\.py:\d+ in (?:sign_in|_authenticate|minion_sign_in_payload)/,
          ),
        ],
        ruledOutBy: [IN_A_STATE],
        check: {
          minion: "ls -l /etc/salt/pki/minion",
          windows: "Get-ChildItem /etc/salt/pki/minion",
          note: "a file that is empty or cut short",
        },
        fix: [
          {
            note: "remove the damaged file, and minion.pub with minion.pem; restart the minion, and if its key is new, replace the old one on the master",
          },
        ],
      },
      {
        name: "master-key",
        title: "a key file on the master is damaged, or needs a passphrase",
        fault: "master",
        shownBy: [fact("path", /master(?:_sign)?\.pem$/)],
        favouredBy: [ON_MASTER],
        ruledOutBy: [IN_A_STATE],
        check: { master: "find /etc/salt/pki -type f -size -100c", note: "empty or cut-off keys" },
        fix: [
          { note: "restore the file from a backup, or set key_pass; a new master.pem would lock every minion out" },
        ],
      },
      {
        name: "given-key",
        title: "the key that a state or module was given is not valid PEM",
        fault: "states",
        why: "A key from the pillar loses its line breaks unless it is a | block. A passphrase, or OpenSSH's own format, reads the same.",
        favouredBy: [frames(/x509|[/\\]tls\.py|paramiko|cloud[/\\]/), IN_A_STATE],
        fix: [{ note: "give it as a whole PEM block with its line breaks, and with its passphrase if it has one" }],
      },
    ],
    check: [
      {
        host: "find /etc/salt/pki -type f -size -100c",
        windows: "Get-ChildItem /etc/salt/pki/minion",
        note: "empty or cut-off keys",
      },
    ],
    fix: [],
    samples: [
      "Unable to read key: /etc/salt/pki/master/master.pem; file may be corrupt",
      'Unable to load public key "web1": no start line',
      "ValueError: RSA key format is not supported",
      "ValueError: Could not deserialize key data. The data may be in an incorrect format",
      'Corrupt public key "/etc/salt/pki/master/minions/web1": Invalid key',
      "Public key is empty: web1",
      "salt.exceptions.InvalidKeyError: Invalid key",
    ],
    nearMiss: "Unable to read file /etc/ssl/app.key",
  },
];
