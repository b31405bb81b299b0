import { job, reportOn, states } from "./bus.js";

export const failed = { success: false, retcode: 1 };
export const broken = states({ id: "x", result: false, comment: "no" });

export function reportFor(fun, body, fields = {}) {
  const run = job(0, fun, ["a"]);
  return { run, report: reportOn([run.publish, run.ret(1, "a", body, fields)]) };
}
