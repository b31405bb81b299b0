import fc from "fast-check";

/** Properties run briefly from a fixed seed. `npm run fuzz` sets both through the environment. */
export function holds(property, runs = 200) {
  const { FUZZ_SEED = "2025", FUZZ_FACTOR = "1" } = process.env;
  return fc.assert(property, { seed: Number(FUZZ_SEED), numRuns: runs * Number(FUZZ_FACTOR) });
}
