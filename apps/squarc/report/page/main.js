// Reads the data and starts each part. Nothing else runs on load, so the files can be joined in any order.

addEventListener("DOMContentLoaded", () => {
  const json = find("#data").textContent;
  const { summary, values, substrates } = JSON.parse(json);
  substrates.forEach((substrate, index) => Object.assign(substrate, lookOf(index), { shown: true }));

  showHeader(summary);
  showRanking(summary, substrates);
  showPipeline(json);

  const measured = substrates.filter((substrate) => substrate.measured > 0);
  if (measured.length === 0) {
    find("#figures").hidden = true;
    find("#nothing").hidden = false;
    return;
  }
  setChartDefaults();
  const redraws = [showSpace(summary.axes, values, measured), ...showProgress(measured), ...showCurves(measured)];
  showSwitches(measured, () => redraws.forEach((redraw) => redraw()));
});
