import { RULES, ruleOf } from "../../diagnose/catalog.js";
import { explanationOf } from "../../diagnose/explanation.js";
import type { Rule } from "../../diagnose/rule.js";
import { renderCodes, renderReason, renderRule } from "../../render/terminal/explain.js";
import { KNOWN_FAULTS, knownFaultNamed } from "../../salt/known-faults/catalog.js";
import { asReason } from "../../salt/known-faults/suspects.js";
import { nearestName } from "../../salt/nearest.js";
import { REASONS, reasonNamed } from "../../salt/reasons/catalog.js";
import { EXIT, UserError } from "../errors.js";
import { print, printView } from "../output.js";
import type { Settings } from "../settings.js";

const textsOf = ({ code, severity, summary, meaning, detection, remedy }: Rule): Partial<Rule> => ({
  code,
  severity,
  summary,
  meaning,
  detection,
  remedy,
});

function noSuchName(name: string): UserError {
  const words = name.split(/\W/).filter((word) => word.length > 2);
  const names = [...RULES.map(({ code }) => code), ...[...REASONS, ...KNOWN_FAULTS].map((each) => each.name)];
  const nearest = nearestName(name, names);
  const similar = nearest ? [nearest] : names.filter((other) => words.some((word) => other.includes(word)));
  const hint =
    similar.length > 0 ? `did you mean ${similar.slice(0, 8).join(" or ")}?` : '"saltscope explain" lists them';
  return new UserError(`no finding has the code or reason ${name}; ${hint}`);
}

export async function explain(name: string | undefined, settings: Settings): Promise<number> {
  const fault = knownFaultNamed(name);
  const [rule, reason] = [ruleOf(name), reasonNamed(name) ?? (fault && asReason(fault))];
  if (name !== undefined && !rule && !reason) throw noSuchName(name);
  if (settings.format === "json") {
    const data = rule ? textsOf(rule) : reason ? explanationOf(reason) : RULES.map(textsOf);
    await print([JSON.stringify(data, null, 2), "\n"]);
  } else
    await printView(settings, undefined, (style) =>
      rule ? renderRule(style, rule) : reason ? renderReason(style, reason) : renderCodes(style),
    );
  return EXIT.fine;
}
