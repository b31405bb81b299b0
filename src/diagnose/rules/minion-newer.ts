import { compareReleases } from "../../salt/versions.js";
import { type Advice, cite } from "../advice.js";
import { onMinion } from "../commands.js";
import type { Occurrence, SurveyRule } from "../rule.js";

export const minionNewer: SurveyRule = {
  code: "minion-newer",
  severity: "warning",
  scope: "minion",
  summary: "The minion runs a newer release of Salt than its master.",
  meaning:
    "Salt supports minions that are older than their master, and not the reverse. A newer one may fail to sign in, to fetch files or pillar, or to return, often with an error that does not point to the releases.",
  detection:
    "The latest release that the minion returned, to test.version, a versions report or a query of its grains, is above the master's. That comes from --salt-version, from salt-run manage.versions, or from a pasted versions report.",
  remedy: "Upgrade the master first. Until then, hold the minion's package at the master's release.",
  survey({ facts, options: { saltVersion } }) {
    const master = saltVersion
      ? { text: saltVersion, provenance: undefined }
      : (facts.releases.master ?? facts.version);
    if (!master) return [];
    return [...facts.releases.minions].flatMap(([index, { text, provenance }]): Occurrence[] => {
      if (compareReleases(text, master.text) <= 0) return [];
      const minion = facts.minionAt(index);
      const citation = { provenance, note: `${minion.id} runs Salt ${text}` };
      // A pasted report may be of another host, and the master may have been upgraded since an earlier one.
      const isSure = !master.provenance || (master === facts.releases.master && master.provenance.at >= provenance.at);
      const advise = (): Advice => ({
        title: `${minion.id} runs Salt ${text}, which is newer than its master's ${master.text}`,
        why: "Salt does not support that. It may fail to sign in, to fetch files or pillar, or to return.",
        evidence: [citation, ...cite(master.provenance, `the master runs Salt ${master.text}`)],
        check: [
          { master: "salt-master --version", note: "its release now" },
          { command: onMinion(minion, "test.version"), note: "and the minion's" },
        ],
        fix: [{ note: `upgrade the master to ${text} or later, or hold the minion's package at ${master.text}` }],
      });
      const confidence = isSure ? "high" : "medium";
      return [{ rule: minionNewer, subject: minion.id, minion: minion.id, confidence, citation, advise }];
    });
  },
};
