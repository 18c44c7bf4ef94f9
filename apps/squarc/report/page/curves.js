// The curves that metrics keep, such as memory against delay: a chart for each value.

function showCurves(substrates) {
  const lines = substrates.flatMap((substrate) =>
    (substrate.curves ?? []).map((curve) => ({
      substrate,
      curve,
      points: curve.points.map((y, i) => ({ x: i + 1, y })),
    })),
  );
  find("#curves").hidden = lines.length === 0;
  return unique(lines.map((line) => line.curve.value)).map((value) => {
    const own = lines.filter((line) => line.curve.value === value);
    const { x, y } = own[0].curve;
    const describe = (point, { curve }) => [
      `${y} ${number(point.y)} at ${x} ${number(point.x)}`,
      `${value} ${number(curve.best)}`,
      recordText(curve.run, curve.evaluation),
    ];
    return addLineChart("#curves", { title: value, x, y, lines: own, describe });
  });
}
