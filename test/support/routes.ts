import { Analysis } from "../../src/analysis.js";

/** Compaction at every step, which must change nothing. */
export const TINY = { firstSweep: 1, rarestSweep: 1, detailedObservations: 1 };

/** The ways in which the command line and the page set up an analysis. */
export const ROUTES = {
  text: { countsHealthy: true },
  json: {},
  "only problems": { onlyProblems: true },
  endless: { endless: true, countsHealthy: true },
  "endless JSON": { endless: true },
  "the plain parser": { countsHealthy: true, isPlain: true },
  stats: { include: ["stats"] },
};

/** Reads each file line by line, and asks for a report after each line that `peeks` has the number of. */
export function reportBy(options, files: Record<string, string>, peeks: number[] = []) {
  const analysis = new Analysis(options);
  let number = 0;
  for (const [name, text] of Object.entries(files)) {
    const reader = analysis.reading.open(name);
    for (const line of text.split(/(?<=\n)/)) {
      reader.write(Buffer.from(line));
      if (peeks.includes(number++)) analysis.report();
    }
    reader.end();
  }
  return analysis.report();
}

/** What every route must agree on. The exit status follows from the summary. */
export const answerOf = ({ findings, summary, minions }) => ({ findings, summary, minions });

/** What must survive a rewriting of the input, which moves its lines, and any order of its files. */
export const gistOf = ({ findings, summary }) => ({
  findings: findings
    .map(({ code, reason, severity, confidence, minions, count }) =>
      [code, reason, severity, confidence, minions, count].join(" "),
    )
    .sort(),
  outcomes: summary.outcomes,
  assessment: summary.assessment,
});
