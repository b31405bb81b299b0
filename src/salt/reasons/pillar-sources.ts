import { says } from "./clues.js";
import type { Reason } from "./reason.js";
import { RENDER_PILLAR } from "./rendering.js";
import { refreshPillar, restartMaster } from "./steps.js";

export const PILLAR_SOURCE_REASONS: Reason[] = [
  {
    name: "pillar-decryption",
    explains: ["pillar-render-error", "permission-denied"],
    fault: "master",
    summary: "A GPG-encrypted value could not be decrypted.",
    patterns: [
      { literal: "Could not decrypt cipher ", from: "salt" },
      { literal: "GPG unavailable", from: "salt" },
      { literal: "Failed to decrypt pillar key ", from: "salt" },
    ],
    titles: ["an encrypted pillar value could not be decrypted"],
    why: "Unless gpg_decrypt_must_succeed is on, minions then get the ciphertext as the value.",
    suspects: [
      {
        name: "gpg-missing",
        title: "gpg is not installed",
        isRare: true,
        shownBy: [says(/GPG unavailable/)],
        fix: [{ note: "install gnupg where the pillar is rendered" }],
      },
      {
        name: "key-has-passphrase",
        title: "the secret key has a passphrase, which nobody is there to type",
        isRare: true,
        shownBy: [says(/pinentry|Inappropriate ioctl|[Nn]o passphrase|Bad passphrase|cannot open '?\/dev\/tty/)],
        fix: [{ note: "take the passphrase off the key, or preset it in gpg-agent" }],
      },
      {
        name: "keyring-unreadable",
        title: "the master's user cannot read the keyring",
        why: "From 3006 the packaged master runs as salt, and a keyring that root made is closed to it.",
        shownBy: [says(/gpg: [^\n]{0,200}Permission denied/)],
        favouredBy: [says(/unsafe ownership/)],
        check: { master: "ls -la /etc/salt/gpgkeys", note: "whose it is" },
        fix: [{ note: "give /etc/salt/gpgkeys, and all in it, to the master's user" }],
      },
      {
        name: "other-key",
        title: "the value was encrypted for a key that is not in gpg_keydir",
        favouredBy: [says(/No secret key|secret key not available/)],
        fix: [
          {
            note: "import that secret key into the keyring, on every master, or encrypt the value again for a key that is there",
          },
        ],
      },
      {
        name: "ciphertext-damaged",
        title: "the ciphertext has lost its line breaks",
        favouredBy: [says(/no valid OpenPGP data|invalid armor|CRC error/)],
        fix: [{ note: "write it as a block after |, with every line indented alike, the empty one included" }],
      },
    ],
    check: [
      {
        master: "sudo -u MASTERS_USER gpg --homedir /etc/salt/gpgkeys --list-secret-keys",
        note: "the keys that the master's user can use",
      },
    ],
    fix: [{ note: "then look for ciphertext in files that states wrote meanwhile" }],
    samples: [
      "Could not decrypt cipher b'-----BEGIN PGP MESSAGE-----', received: b'gpg: decryption failed: No secret key'",
      "Rendering SLS 'secrets' failed, render error:\nGPG unavailable",
      "Failed to decrypt pillar key 'secrets:db': no key",
    ],
    nearMiss: "gpg: encrypted with 4096-bit RSA key",
  },
  {
    name: "ext-pillar-failed",
    wraps: true,
    fault: "master",
    summary: "An external pillar failed, or could not be loaded.",
    patterns: [
      { literal: "Exception caught loading ext_pillar ", regex: /ext_pillar '(?<source>\w{1,60})'/, from: "master" },
      { literal: "Failed to load ext_pillar ", regex: /ext_pillar (?<source>\w{1,60}):/, from: "salt" },
      {
        literal: "ext_pillar interface ",
        regex: /ext_pillar interface (?:named )?(?<source>\w{1,60}) is unavailable/,
        from: "master",
      },
      { literal: " failed to parse", regex: /(?:JSON|YAML) data from [^\n]{1,300} failed to parse/, from: "master" },
    ],
    titles: ["the external pillar {source} failed on the master", "an external pillar failed on the master"],
    why: "Its values are missing from the pillar meanwhile, so states may run with their defaults.",
    suspects: [
      {
        name: "ext-command-failed",
        title: "its command did not print valid data",
        isRare: true,
        shownBy: [says(/ failed to parse/)],
        fix: [
          {
            note: "run that command, from ext_pillar in the master's configuration, as the master's user, and mend what it complains of; it must print only the data",
          },
        ],
      },
      {
        name: "ext-service-failed",
        title: "its service is unreachable, or refuses the master",
        favouredBy: [says(/\b40[13]\b|Forbidden|[Tt]imed? ?out|Connection|denied/)],
        fix: [{ note: "restore the service, or renew the master's credentials for it" }],
      },
      {
        name: "ext-not-loaded",
        title: "its module did not load",
        shownBy: [says(/ext_pillar interface .{1,80} is unavailable/)],
        ruledOutBy: [says(/Exception caught|Failed to load/)],
        check: {
          master: "salt-run -l debug pillar.show_pillar",
          note: "why the module is skipped; it may print secrets",
        },
        fix: [
          {
            note: "check its name, and install its library or extension with salt-pip; for one of your own, run salt-run saltutil.sync_pillar",
          },
          restartMaster("afterwards"),
        ],
      },
      {
        name: "ext-misconfigured",
        title: "its settings do not fit what the module expects",
        favouredBy: [says(/TypeError|KeyError|positional argument|keyword argument|has no attribute/)],
        check: { master: "salt-run config.get ext_pillar", note: "how it is set up; this may print secrets" },
        fix: [{ note: "write its entry under ext_pillar as the module's manual for this release shows it" }],
      },
    ],
    check: RENDER_PILLAR,
    fix: [refreshPillar("afterwards")],
    samples: [
      "Exception caught loading ext_pillar 'vault':\n  File \"pillar/__init__.py\", line 1180, in ext_pillar",
      "Failed to load ext_pillar netbox: [Errno 111] Connection refused",
      "Specified ext_pillar interface consul is unavailable",
      "JSON data from /srv/cmdb/lookup.sh web1 failed to parse",
    ],
    nearMiss: "ext_pillar:\n  - git: []",
  },
];
