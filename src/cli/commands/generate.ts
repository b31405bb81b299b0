import { EXIT } from "../errors.js";
import { print } from "../output.js";
import { renderBash } from "../usage/bash.js";
import type { GuidedCommand } from "../usage/definition.js";
import { renderMan } from "../usage/man.js";
import { topicOf } from "../usage/topic.js";
import { renderZsh } from "../usage/zsh.js";

const RENDERERS = { man: renderMan, bash: renderBash, zsh: renderZsh };

export type Generated = keyof typeof RENDERERS;

export async function generate(kind: Generated, program: GuidedCommand): Promise<number> {
  await print(RENDERERS[kind](topicOf(program), program.version() ?? "").map((line) => `${line}\n`));
  return EXIT.fine;
}
