import fc from "fast-check";
import { auth, beacon, capture, event, job, refresh, stampAt, startup, states } from "./bus.js";

const FLEET = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"];
const TARGETS = [
  { tgt: "*" },
  { tgt: "role:web", type: "grain" },
  { tgt: "role:db", type: "grain" },
  { tgt: "G@role:web and not c*", type: "compound" },
];
const BROKEN = states({ id: "x", result: false, comment: "no" });

/** What one minion does about one job, as events. */
const CONDUCT = {
  succeeds: (run, at, id) => run.ret(at + 1, id, states({ id: "x" })),
  fails: (run, at, id) => run.fail(at + 1, id, BROKEN, 2),
  "is down": () => [],
  "ignores it": () => [],
  "is slow": (run, at, id) => [run.progress(at + 1, id), run.ret(at + 12, id, states({ id: "x" }))],
  "is late": (run, at, id) => run.ret(at + 200, id, states({ id: "x" })),
  "has a clone": (run, at, id) => [run.ret(at + 1, id, states({ id: "x" })), run.fail(at + 150, id, BROKEN, 2)],
  restarts: (run, at, id) => [run.progress(at + 1, id), startup(at + 8, id)],
};
const PROBE_ANSWERS = { "is down": null, "is late": null, "ignores it": false, "is slow": true, restarts: true };

const minion = fc.constantFrom(...FLEET);
const conduct = fc.oneof(
  { arbitrary: fc.constant("succeeds"), weight: 5 },
  { arbitrary: fc.constantFrom(...Object.keys(CONDUCT)), weight: 1 },
);

const published = fc
  .record({
    fun: fc.constantFrom("test.ping", "state.apply"),
    target: fc.constantFrom(...TARGETS),
    conducts: fc.array(conduct, { minLength: 1, maxLength: FLEET.length }),
    isListWrong: fc.boolean(),
    isAwaited: fc.boolean(),
  })
  .map(({ fun, target, conducts, isListWrong, isAwaited }) => (at) => {
    const run = job(at, fun, FLEET.slice(isListWrong && conducts.length > 9 ? 1 : 0, conducts.length), target);
    const asked = conducts.flatMap((each, index) =>
      each in PROBE_ANSWERS ? [[FLEET[index], PROBE_ANSWERS[each]]] : [],
    );
    return [
      run.publish,
      conducts.map((each, index) => CONDUCT[each](run, at + index / 100, FLEET[index])),
      isAwaited && asked.length > 0 ? run.probe(at + 5, Object.fromEntries(asked)) : [],
    ];
  });

const scheduled = (id) => (at) => [
  job(at, "state.apply", []).progress(at, id),
  job(at + 2, "state.apply", []).ret(at + 2, id, states({ id: "x" }), { schedule: "hourly", tgt: id }),
];

const incident = fc.oneof(
  { arbitrary: published, weight: 4 },
  { arbitrary: minion.map(scheduled), weight: 1 },
  {
    arbitrary: fc
      .tuple(
        minion,
        fc.constantFrom(beacon, refresh, startup, (at, id) => auth(at, id, "denied")),
      )
      .map(
        ([id, make]) =>
          (at) =>
            make(at, id),
      ),
    weight: 3,
  },
);

const stampOf = (line) => line.slice(line.lastIndexOf('"_stamp"'));

/** The bus of a small fleet in which anything may happen, a minute or so apart. */
export const fleetCaptures = fc.array(incident, { minLength: 3, maxLength: 40, size: "max" }).map((incidents) => {
  const lines = incidents.map((make, index) => make(index * 70.5)).flat(5);
  const end = event(incidents.length * 70.5 + 400, "salt/presence/present", { at: stampAt(0) });
  return capture(
    lines.sort((x, y) => (stampOf(x) < stampOf(y) ? -1 : 1)),
    end,
  );
});
