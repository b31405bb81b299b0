import { RULES, ruleOf } from "../../diagnose/catalog.js";
import type { Rule } from "../../diagnose/rule.js";
import { renderCodes, renderRule } from "../../render/terminal/explain.js";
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

export async function explain(code: string | undefined, settings: Settings): Promise<number> {
  const rule = ruleOf(code);
  if (code !== undefined && !rule) {
    const similar = RULES.map((each) => each.code).filter((other) =>
      code.split(/\W/).some((word) => word.length > 2 && other.includes(word)),
    );
    throw new UserError(
      `no finding has the code ${code}; ${similar.length > 0 ? `did you mean ${similar.join(" or ")}?` : '"saltscope explain" lists them'}`,
    );
  }
  if (settings.format === "json")
    await print([JSON.stringify(rule ? textsOf(rule) : RULES.map(textsOf), null, 2), "\n"]);
  else await printView(settings, undefined, (style) => (rule ? renderRule(style, rule) : renderCodes(style)));
  return EXIT.fine;
}
