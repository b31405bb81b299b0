import type { Observation } from "../input/observation.js";
import { detach, namesOf } from "../salt/values.js";

function idsIn(observation: Observation): string[] {
  if (observation.kind === "event") return namesOf([observation.data.id, observation.data.minions].flat()) ?? [];
  if (observation.kind === "run")
    return [...(observation.listed ?? []), ...observation.results.map(({ minion }) => minion)];
  return "minion" in observation && observation.minion ? [observation.minion] : [];
}

/** The minions of a capture that is being copied, whose ids must not be masked even if one looks like a password. */
export class MinionIds {
  private readonly ids = new Set<string>();

  readonly has = (id: string): boolean => this.ids.has(id);

  note(observation: Observation): void {
    for (const id of idsIn(observation)) if (!this.ids.has(id)) this.ids.add(detach(id));
  }
}
