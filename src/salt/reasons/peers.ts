import { not, says } from "./clues.js";
import type { Reason } from "./reason.js";
import { restartMaster } from "./steps.js";

const OF_CA = says(/ca_server/);

export const PEER_REASONS: Reason[] = [
  {
    name: "peer-call-refused",
    explains: ["vault-failed"],
    fault: "master",
    summary: "A minion's call through the master to a CA or to Vault got no answer.",
    patterns: [
      { literal: "ca_server did not respond", from: "salt" },
      { literal: "is the peer publish configuration correct?", from: "salt" },
    ],
    titles: ["its call through the master got no answer"],
    why: "A minion may call only what the master's peer and peer_run allow, and a refused call looks like one that nobody answered.",
    suspects: [
      {
        name: "peer-not-allowed",
        title: "the master does not allow the call",
        fix: [
          { note: "allow x509.sign_remote_certificate under peer", only: OF_CA },
          { note: "allow the vault runner's functions under peer_run", only: not(OF_CA) },
          restartMaster("afterwards"),
        ],
      },
      {
        name: "ca-silent",
        title: "the CA minion is down or slow, or its id is not the ca_server",
        ruledOutBy: [not(OF_CA)],
        check: { master: "salt CA_SERVER test.ping", note: "whether a minion of that id answers" },
        fix: [{ note: "start it, or set ca_server to its exact id" }],
      },
    ],
    check: [
      { master: "salt-run config.get peer", only: OF_CA, note: "what minions may call on each other" },
      { master: "salt-run config.get peer_run", only: not(OF_CA), note: "the runners that minions may call" },
    ],
    fix: [],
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
    titles: ["the CA does not sign for this minion under that policy"],
    why: "The CA minion reads x509_signing_policies from its own pillar or configuration. A policy's minions key says who may use it.",
    suspects: [
      {
        name: "policy-unknown",
        title: "the CA has no policy of that name",
        shownBy: [says(/does not exist|must be specified and defined/)],
        fix: [{ note: "define it under x509_signing_policies on the CA" }],
      },
      {
        name: "policy-excludes-minion",
        title: "the policy's minions do not match it",
        shownBy: [says(/not permitted/)],
        fix: [
          { note: "widen the policy's minions; a compound match there needs match.compound allowed as a peer call" },
        ],
      },
    ],
    check: [{ master: "salt CA_MINION x509.get_signing_policy POLICY", note: "the policy as the CA sees it" }],
    fix: [{ note: "then refresh the CA's pillar, or restart its minion" }],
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
    why: "The master logs in to Vault, and gives each minion a token with the policies that are set for it.",
    suspects: [
      {
        name: "vault-sealed",
        title: "Vault is sealed",
        isRare: true,
        shownBy: [says(/is sealed/)],
        favouredBy: [says(/\b503\b/)],
        check: { host: "vault status", note: "whether it is sealed" },
        fix: [{ note: "unseal it" }],
      },
      {
        name: "vault-policy",
        title: "the token's policies do not cover the path",
        favouredBy: [says(/read secret![^\n]{0,100}(?:403|Forbidden|denied)/)],
        fix: [
          { note: "grant one of those policies read on the path, with data/ in it for version 2 of the KV engine" },
        ],
      },
      {
        name: "vault-login",
        title: "the master's own token or secret_id has expired, or may not create tokens",
        favouredBy: [says(/token from master![^\n]{0,100}(?:403|Forbidden|denied|Bad Request)/)],
        fix: [{ note: "renew it, and see that it holds the policies that it hands out" }],
      },
      {
        name: "vault-path",
        title: "nothing is at that path",
        favouredBy: [says(/\b404\b|Not Found/)],
        fix: [{ note: "correct the path, with its mount first" }],
      },
    ],
    check: [{ master: "salt-run vault.show_policies {minion}", note: "the policies that this minion's tokens get" }],
    fix: [],
    samples: [
      "Failed to read secret! HTTPError: 403 Client Error: Forbidden",
      "Failed to get token from master! An error was returned: Forbidden",
      'Error from vault: {"errors":["Vault is sealed"]}',
    ],
    nearMiss: "Read the secret from Vault",
  },
];
