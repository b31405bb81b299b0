import type { TreeFile } from "../intake/entry.js";
import { compareText } from "../salt/values.js";

/** The files of state trees, pillars and configurations. Nothing is listed until a report asks. */
export class KeptFiles {
  private readonly lists: (() => TreeFile[])[] = [];

  add(list: () => TreeFile[]): void {
    this.lists.push(list);
  }

  /** Each path once, in an order that does not depend on how they were given. */
  list(): TreeFile[] {
    const byPath = new Map(this.lists.flatMap((list) => list()).map((file) => [file.path, file]));
    return [...byPath.values()].sort((a, b) => compareText(a.path, b.path));
  }
}
