import type { Reason } from "./reason.js";

export const PILLAR_REASONS: Reason[] = [
  {
    name: "pillar-decryption",
    explains: ["pillar-render-error"],
    fault: "master",
    summary: "A GPG-encrypted value could not be decrypted.",
    patterns: [
      { literal: "Could not decrypt cipher ", from: "salt" },
      { literal: "GPG unavailable", from: "salt" },
      { literal: "Failed to decrypt pillar key ", from: "salt" },
    ],
    titles: ["an encrypted pillar value could not be decrypted"],
    why: "The master's user cannot use the keyring or gpg, or the value was encrypted for another key. Unless gpg_decrypt_must_succeed is on, minions then get the ciphertext as the value.",
    check: [
      {
        master: "sudo -u USER gpg --homedir /etc/salt/gpgkeys --list-secret-keys",
        note: "the keys that the master's user can use",
      },
    ],
    fix: [
      {
        note: "install gpg and give the keyring to the master's user, or encrypt the value again for one of those keys",
      },
      { note: "then look for ciphertext in files that states wrote meanwhile" },
    ],
    samples: [
      "Could not decrypt cipher b'-----BEGIN PGP MESSAGE-----', received: b'gpg: decryption failed: No secret key'",
      "Rendering SLS 'secrets' failed, render error:\nGPG unavailable",
      "Failed to decrypt pillar key 'secrets:db': no key",
    ],
    nearMiss: "gpg: encrypted with 4096-bit RSA key",
  },
  {
    name: "pillar-sls-missing",
    fault: "pillar",
    summary: "The pillar's top file or an include names an SLS that does not exist.",
    patterns: [
      {
        literal: "Specified SLS '",
        regex:
          /Specified SLS '(?<sls>[^'\s]{1,200})' in environment '(?<saltenv>[^'\s]{1,100})' (?:is not\s{1,20}available|was not found)/,
        from: "salt",
      },
    ],
    titles: ["the pillar SLS {sls} does not exist in environment {saltenv}", "a pillar SLS does not exist"],
    why: "The name is looked up under pillar_roots, with dots for folders, as NAME.sls or NAME/init.sls. One missing file stops every state run on the minions that are given it.",
    check: [
      { master: "salt-run pillar.show_top {minion}", note: "the pillar files that it is given" },
      { master: "salt-run config.get pillar_roots", note: "where the master looks" },
    ],
    fix: [
      { note: "create the file where the master's user can read it, or take its name out of top.sls or the include" },
      { note: "if it may be absent, add ignore_missing: True under its target in top.sls" },
    ],
    samples: ["Specified SLS 'secrets.web1' in environment 'base' is not available on the salt master"],
    nearMiss:
      "Specified SLS app.config in saltenv base is not available on the salt master or through a configured fileserver",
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
    ],
    titles: ["the external pillar {source} failed on the master", "an external pillar failed on the master"],
    why: "Its service is unreachable or refuses the master, or its module is not installed. Its values are missing from the pillar meanwhile.",
    check: [
      { master: "grep -A 20 -F ext_pillar /var/log/salt/master", note: "the source's own error" },
      { master: "salt-run config.get ext_pillar", note: "how it is set up; this may print secrets" },
    ],
    fix: [
      {
        note: "restore the service or renew the master's credentials for it; for a missing module, install its library or extension with salt-pip",
      },
      { salt: "saltutil.refresh_pillar", note: "afterwards" },
    ],
    samples: [
      "Exception caught loading ext_pillar 'vault':\n  File \"pillar/__init__.py\", line 1180, in ext_pillar",
      "Failed to load ext_pillar netbox: [Errno 111] Connection refused",
      "Specified ext_pillar interface consul is unavailable",
    ],
    nearMiss: "ext_pillar:\n  - git: []",
  },
  {
    name: "pillar-render-error",
    wraps: true,
    fault: "pillar",
    summary: "A pillar file does not render.",
    patterns: [
      {
        literal: "failed. Please see master log for details",
        regex: /Rendering SLS '(?<sls>[^'\s]{1,200})' failed\. Please/,
        from: "salt",
      },
      {
        literal: "' failed, render error:",
        regex: /Rendering SLS '(?<sls>[^'\s:]{1,200})' failed, render error:/,
        from: "salt",
      },
      { literal: "Rendering Primary Top file failed", regex: /Rendering Primary (?<top>Top) file/, from: "salt" },
      { literal: "Pillar render error: ", from: "master" },
    ],
    facts: [/render error:\s{1,20}(?<detail>Jinja (?:variable|syntax error:) [^\n;]{1,160})/],
    titles: [
      "the pillar SLS {sls} does not render: {detail}",
      "the pillar SLS {sls} does not render",
      "the pillar's {top} file does not render",
      "the pillar does not render",
    ],
    why: "Pillar is rendered on the master, which keeps the error from the minion since it may quote secrets. No state runs on a minion whose pillar has errors.",
    check: [
      {
        master: "salt-run pillar.show_pillar {minion}",
        note: "renders it again and logs the error with its line; it may print secrets",
      },
      { master: "grep -A 15 -F render /var/log/salt/master", note: "the error as it was logged" },
    ],
    fix: [
      {
        note: "edit that file under pillar_roots, or revert its last change; a pillar file cannot count on values from other pillar files",
      },
      { salt: "saltutil.refresh_pillar", note: "afterwards" },
    ],
    samples: [
      "Rendering SLS 'app.db' failed. Please see master log for details.",
      "Rendering SLS 'app.db' failed, render error:\nJinja variable 'dict object' has no attribute 'site'; line 2",
      "Rendering Primary Top file failed, render error:\nmapping values are not allowed in this context",
      "Pillar render error: SLS 'app.db' does not render to a dictionary",
    ],
    nearMiss: "Rendering SLS 'base:app' failed: mapping values are not allowed in this context",
  },
  {
    name: "pillar-key-missing",
    fault: "pillar",
    summary: "A state asks for a pillar key that the minion does not have.",
    patterns: [
      { literal: "Pillar key not found: ", regex: /not found: (?<key>\w[\w:./-]{0,200})/, from: "salt" },
      {
        literal: " does not exist",
        regex:
          /\bPillar (?<key>\w[\w./-]{0,100}:[\w:./-]{1,100}|\w[\w./-]{0,100}(?= does not exist(?!\.| \w))) does not exist/,
        from: "salt",
      },
    ],
    titles: ["its pillar has no key {key}", "its pillar lacks a key that is asked for"],
    why: "The pillar's top file does not give this minion the file with that key, or the key is spelt or nested differently.",
    check: [
      { salt: "pillar.ls", note: "its top-level keys, without their values" },
      { master: "salt-run pillar.show_top {minion}", note: "the pillar files that it is given" },
    ],
    fix: [
      { note: "add the key, or give the minion that file in the pillar's top.sls" },
      { salt: "saltutil.refresh_pillar", note: "afterwards" },
    ],
    samples: ["KeyError: 'Pillar key not found: app:port'", "Pillar tls:cert does not exist"],
    nearMiss: "The file /srv/pillar does not exist",
  },
];
