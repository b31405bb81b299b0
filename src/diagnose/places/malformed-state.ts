import { type Declaration, requisitesOf } from "../../salt/sls/declarations.js";
import type { Entry } from "../../salt/sls/outline.js";
import type { Examination, Examiner } from "./examiner.js";
import { canBe, stateOf } from "./find-state.js";
import { renderedSls } from "./jinja-errors.js";
import { placeIn, type Sls } from "./sls-files.js";

interface Flaw {
  entry: Entry;
  fault: string;
  fix: string;
}

const flawAt = (entry: Entry | undefined, fault: string, fix: string): Flaw | undefined =>
  entry && { entry, fault, fix };

function argumentFlaw({ idEntry, functionEntry, module, arguments: own }: Declaration): Flaw | undefined {
  const stray = idEntry.children.find(
    ({ key = "", isItem }) => isItem || (key !== "" && !key.includes(".") && key !== module),
  );
  const isBare = own.length === 0 && functionEntry.key !== undefined && functionEntry.value === "";
  return (
    flawAt(
      own.find(({ isItem, key }) => !isItem || key === undefined),
      'is not written as "- key: value"',
      "write it with a dash, a space, the key, a colon and a space",
    ) ??
    flawAt(stray, "stands beside the function, and not under it", 'indent it under the function, as "- key: value"') ??
    flawAt(
      isBare ? functionEntry : undefined,
      "ends in a colon, with no argument under it",
      "drop the colon, or write [] after it",
    )
  );
}

function requisiteFlaw(state: Declaration): Flaw | undefined {
  const requisites = requisitesOf(state);
  const bare = state.arguments.find(
    ({ key = "", children }) => /^(?:require|watch|on(?:changes|fail))(?:_in)?$/.test(key) && children.length === 0,
  );
  return (
    flawAt(
      requisites.find(({ module }) => module?.includes("."))?.entry,
      "names a function, where only the module belongs",
      "drop the dot and the function's name",
    ) ??
    flawAt(requisites.find(({ entry }) => !entry.isItem)?.entry, "lacks its dash", 'start it with "- "') ??
    flawAt(bare, "has no list indented under it", 'indent its "- module: ID" lines under it, two spaces further in')
  );
}

/** An ID with nothing under it, since its function stands at the margin. */
function emptyId(examination: Examination): { sls: Sls; flaw: Flaw | undefined }[] {
  const named = renderedSls(examination);
  return (named ? [named] : examination.files.unnamed).map((sls) => {
    const at = sls.outline.findIndex(({ key }) => key !== undefined && canBe(key, examination.scene.facts.id ?? ""));
    const next = at >= 0 && sls.outline[at]?.children.length === 0 ? sls.outline[at + 1] : undefined;
    const isFunction = /^\w+\.\w+$/.test(next?.key ?? next?.value ?? "");
    return {
      sls,
      flaw: flawAt(
        isFunction ? next : undefined,
        "is not indented under its ID",
        "indent it, and its arguments, by two spaces",
      ),
    };
  });
}

const FLAWS: Partial<Record<string, (state: Declaration) => Flaw | undefined>> = {
  "state-not-a-list": argumentFlaw,
  "state-too-many-functions": argumentFlaw,
  "state-no-function": argumentFlaw,
  "requisite-malformed": requisiteFlaw,
};

/** The line of a state that is valid YAML, and not of the shape that Salt wants. */
export const malformedState: Examiner = (examination) => {
  const name = examination.occurrence.reason?.name ?? "";
  const flawOf = FLAWS[name];
  const suspected = flawOf ? stateOf(examination).map(({ sls, state }) => ({ sls, flaw: flawOf(state) })) : [];
  const { sls, flaw } =
    (name === "sls-not-a-mapping" ? emptyId(examination) : suspected).find((each) => each.flaw) ?? {};
  // The definition of a Windows package is right as it is, and only in the wrong folder.
  if (!sls || !flaw || sls.template.lines.some((line) => /^\s+installer: /.test(line))) return undefined;
  const place = placeIn(sls, flaw.entry.index, flaw.fault);
  const title = `line ${place.line} ${flaw.fault}`;
  return { places: [place], cause: { name: "state-malformed", title, fix: [{ note: flaw.fix }], isSure: true } };
};
