import type { Fault } from "../../salt/reasons/reason.js";
import type { Facts, Scene } from "../../salt/reasons/scene.js";
import type { Step } from "../../salt/reasons/steps.js";
import type { Place } from "../advice.js";
import type { RuleContext } from "../context.js";
import type { Occurrence } from "../rule.js";
import type { SlsFiles } from "./sls-files.js";
import type { Tree } from "./tree.js";

/** What the files show to be wrong. It joins the finding's suspects. */
export interface FileCause {
  name: string;
  /** A clause that reads well after "because". */
  title: string;
  why?: string;
  fault?: Fault;
  /** For the texts of its steps. */
  facts?: Facts;
  check?: Step;
  fix: Step[];
  /** The files prove it. Otherwise they only make it likely. */
  isSure: boolean;
}

export interface Located {
  /** The first is the one to edit. */
  places: Place[];
  cause?: FileCause;
  /** What the files show to follow from the finding, whatever its cause. */
  remark?: string;
}

export interface Examination {
  context: RuleContext;
  tree: Tree;
  files: SlsFiles;
  scene: Scene;
  occurrence: Occurrence;
}

/** Looks in the files for one kind of mistake. It reads only what the finding bears on, and gives nothing if that is not its kind. */
export type Examiner = (examination: Examination) => Located | undefined;
