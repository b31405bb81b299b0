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
    "The minion's release is above the master's. Either may come from a return, a versions report, a package's name or a plain sentence, and the master's also from --salt-version.",
  remedy: "Upgrade the master first. Until then, hold the minion's package at the master's release.",
  survey({ releases, facts }) {
    const { master } = releases;
    if (!master) return [];
    return releases.ofEachMinion.flatMap(({ id, release: { text, how, provenance } }): Occurrence[] => {
      if (compareReleases(text, master.text) <= 0) return [];
      const name = id ?? "a minion";
      const citation = { provenance, note: `${name} runs Salt ${text}, by ${how}` };
      // A pasted report may be of another host, and the master may have been upgraded since an earlier one.
      const isSure = !master.provenance || (master === facts.releases.master && master.provenance.at >= provenance.at);
      const advise = (): Advice => ({
        title: `${name} runs Salt ${text}, which is newer than its master's ${master.text}`,
        why: "Salt does not support that. It may fail to sign in, to fetch files or pillar, or to return.",
        evidence: [citation, ...cite(master.provenance, `the master runs Salt ${master.text}, by ${master.how}`)],
        check: [
          { master: "salt-master --version", note: "its release now" },
          { command: onMinion(id === undefined ? undefined : { id }, "test.version"), note: "and the minion's" },
        ],
        fix: [{ note: `upgrade the master to ${text} or later, or hold the minion's package at ${master.text}` }],
      });
      const confidence = isSure ? "high" : "medium";
      return [{ rule: minionNewer, subject: id ?? text, minion: id, confidence, citation, advise }];
    });
  },
};
