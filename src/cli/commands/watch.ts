import type { AnalysisOptions } from "../../analysis.js";
import { renderOverview } from "../../render/terminal/overview.js";
import { planInputs } from "../inputs.js";
import type { Screen } from "../live/screen.js";
import { Session } from "../session.js";
import { exitStatusOf, needsOf, printReport } from "./formats.js";
import { type Invocation, livePrinter } from "./reports.js";

/** Any job or minion may be opened later, so what their views show is kept, and only listed on request. */
const EXPLORED: AnalysisOptions = {
  countsHealthy: true,
  namesSucceeded: true,
  keepsDetails: true,
  showsProgress: true,
  include: ["changes"],
};

export async function watch({ files, settings, log }: Invocation): Promise<number> {
  const plan = planInputs(files, settings, true);
  const hasScreen = process.stdout.isTTY && process.env.TERM !== "dumb" && (settings.format ?? "text") === "text";
  const loaded = hasScreen ? await import("../live/screen.js") : undefined;
  let screen: Screen | undefined;
  const openScreen = (): Screen | undefined => {
    screen ??= loaded && new loaded.Screen(settings, log, session, plan.live === "stdin");
    return screen;
  };
  const session: Session = new Session(plan, settings, log, hasScreen ? EXPLORED : needsOf(settings, false), {
    watch(_, stop) {
      const opened = openScreen();
      opened?.ended.then(stop, stop);
      return opened ? [{ update: (report) => opened.update(report) }] : livePrinter(settings, true);
    },
  });
  try {
    const { report, lastChanges } = await session.run();
    const phase = screen ? "ended" : "saved";
    await openScreen()?.stay(report, phase);
    await printReport(settings, report, lastChanges, renderOverview);
    return exitStatusOf(report, settings);
  } finally {
    screen?.close();
  }
}
