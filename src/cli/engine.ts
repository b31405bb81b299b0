import { setFlagsFromString } from "node:v8";

/**
 * Node 20 optimises every function that is at all warm, which takes most of a core from two busy threads.
 * Later releases have a cheaper compiler for those, and no such flag.
 */
export function spareTheCompiler(): void {
  if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=700000");
}

/** V8 lets its heap grow to four times what is in use. A process that runs for weeks on a master should not. */
export function keepTheHeapSmall(): void {
  setFlagsFromString("--heap-growing-percent=30");
}
