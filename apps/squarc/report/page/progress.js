// Coverage and novelty rate against evaluations.

function showProgress(substrates) {
  const chart = (title, y, measure) =>
    addLineChart("#progress", {
      title,
      x: "evaluations in a run",
      y,
      lines: substrates.map((substrate) => ({ substrate, points: overRuns(measure(substrate.progress)) })),
      describe: describeSpread,
    });
  return [
    chart("Coverage", "voxels", ({ evaluations, coverage }) => ({ marks: evaluations, runs: coverage })),
    chart("Novelty rate", "new voxels per evaluation", noveltyRates),
  ];
}

function noveltyRates({ evaluations, coverage }) {
  // Over fewer than ten evaluations a rate is mostly noise, so a small study uses only some marks, and always its last.
  const stride = Math.ceil((10 * evaluations.length) / evaluations.at(-1));
  const kept = (_, i) => (evaluations.length - 1 - i) % stride === 0;
  const rise = (counts, i) => counts[i] - (counts[i - 1] ?? 0);
  const marks = evaluations.filter(kept);
  const runs = coverage.map((run) => run.filter(kept).map((_, i, counts) => rise(counts, i) / rise(marks, i)));
  return { marks, runs };
}

function overRuns({ marks, runs }) {
  return marks.flatMap((x, i) => {
    const found = runs.filter((run) => i < run.length).map((run) => run[i]);
    return found.length === 0 ? [] : spreadAt(x, found);
  });
}

function spreadAt(x, found) {
  const mean = found.reduce((sum, value) => sum + value) / found.length;
  return { x, y: mean, low: Math.min(...found), high: Math.max(...found), runs: found.length };
}

const describeSpread = (point) => [
  `${number(point.y)} after ${counted(point.x, "evaluation")}`,
  `${interval(point.low, point.high)} over ${counted(point.runs, "run")}`,
];
