import type { Reason } from "./reason.js";

export const PEER_REASONS: Reason[] = [
  {
    name: "peer-call-refused",
    fault: "master",
    summary: "A minion's call through the master to a CA or to Vault got no answer.",
    patterns: [
      { literal: "ca_server did not respond", from: "salt" },
      { literal: "is the peer publish configuration correct?", from: "salt" },
    ],
    titles: ["its call through the master got no answer"],
    why: "A minion may call only what the master's peer and peer_run allow. A CA minion that is down, or whose id is not the ca_server, looks the same.",
    check: [
      { master: "salt-run config.get peer", note: "what minions may call on each other" },
      { master: "salt-run config.get peer_run", note: "and on the master" },
    ],
    fix: [
      {
        note: "allow x509.sign_remote_certificate under peer, or vault.generate_token under peer_run, and restart the master",
      },
    ],
    samples: [
      "ca_server did not respond. Salt master must permit peers to call the sign_remote_certificate function.",
      "Failed to get token from master! No result returned - is the peer publish configuration correct?",
    ],
    nearMiss: "The server did not respond",
  },
  {
    name: "signing-policy",
    fault: "states",
    summary: "The CA has no such signing policy, or does not grant it to this minion.",
    patterns: [
      { literal: "not permitted to use ", regex: /not permitted to use (?:specified )?signing policy/, from: "salt" },
      { literal: "Signing policy ", regex: /Signing policy \S{1,100} does not exist/, from: "salt" },
      { literal: "signing_policy must be specified and defined", from: "salt" },
    ],
    titles: ["the CA does not have that signing policy for this minion"],
    why: "The CA minion reads x509_signing_policies from its own pillar or configuration. A policy's minions key says who may use it.",
    check: [{ master: "salt CA_MINION x509.get_signing_policy POLICY", note: "the policy as the CA sees it" }],
    fix: [{ note: "define the policy there or widen its minions, then refresh the CA's pillar or restart its minion" }],
    samples: [
      "web1 not permitted to use signing policy www",
      "Signing policy www does not exist.",
      "signing_policy must be specified and defined on signing minion",
    ],
    nearMiss: "Signing policy www was applied",
  },
  {
    name: "vault-failed",
    fault: "host",
    summary: "Salt could not get a token or a secret from Vault.",
    isSymptom: true,
    patterns: [
      { literal: "Failed to read secret! ", from: "salt" },
      { literal: "Failed to get token from master! ", from: "salt" },
      { literal: "Error from vault: ", from: "salt" },
    ],
    titles: ["Salt could not get a token or a secret from Vault"],
    why: "403 means that the token has expired or its policies do not cover the path, 404 that nothing is at the path, and 503 that Vault is sealed. Policies for version 2 of the KV engine need data/ in the path.",
    check: [
      { host: "vault status", note: "whether it is reachable and unsealed" },
      { master: "salt-run vault.show_policies {minion}", note: "the policies that this minion's tokens get" },
    ],
    fix: [{ note: "grant one of those policies read on the path, or renew the master's own token or secret_id" }],
    samples: [
      "Failed to read secret! HTTPError: 403 Client Error: Forbidden",
      "Failed to get token from master! An error was returned: Forbidden",
      'Error from vault: {"errors":["Vault is sealed"]}',
    ],
    nearMiss: "Read the secret from Vault",
  },
];
