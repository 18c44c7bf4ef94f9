// Coverage and novelty rate against evaluations.

function showProgress(substrates) {
  const coverage = (run, marks, i) => run[i];
  const noveltyRate = (run, marks, i) => (run[i] - (run[i - 1] ?? 0)) / (marks[i] - (marks[i - 1] ?? 0));
  const chart = (title, y, measure) =>
    addLineChart("#progress", {
      title,
      x: "evaluations in a run",
      y,
      lines: substrates.map((substrate) => ({ substrate, points: overRuns(substrate.progress, measure) })),
      describe: (point) => [
        `${number(point.y)} after ${counted(point.x, "evaluation")}`,
        `${interval(point.low, point.high)} over ${counted(point.runs, "run")}`,
      ],
    });
  return [chart("Coverage", "voxels", coverage), chart("Novelty rate", "new voxels per evaluation", noveltyRate)];
}

function overRuns({ evaluations: marks, coverage: runs }, measure) {
  return marks.flatMap((x, i) => {
    const found = runs.filter((run) => i < run.length).map((run) => measure(run, marks, i));
    if (found.length === 0) return [];
    const mean = found.reduce((sum, value) => sum + value) / found.length;
    return { x, y: mean, low: Math.min(...found), high: Math.max(...found), runs: found.length };
  });
}
