// The layout and the axes of a plugin's figure. Their sizes are fixed, so that equal scales can be worked out before
// the layout is.

const noPadding = { paddingLeft: 0, paddingRight: 0, paddingTop: 0, paddingBottom: 0 };

function figureFrame({ x_label: xLabel, y_label: yLabel, equal_scales: equal }, series) {
  const bare = xLabel === "" && yLabel === "";
  const [padding, left, bottom] = bare ? [2, 0, 0] : [12, 72, 50];
  const ranges = ["x", "y"].map((side, i) => {
    const reach = ({ [side]: values, x, y, cell }) => {
      const [min, max] = extent(values.filter((_, at) => x[at] !== null && y[at] !== null));
      return min <= max ? [min - (cell?.[i] ?? 0) / 2, max + (cell?.[i] ?? 0) / 2] : [];
    };
    const [min, max] = extent(series.flatMap(reach));
    return min <= max ? { middle: (min + max) / 2, span: 1.05 * (max - min) } : { middle: 0, span: 0 };
  });
  const limit = (scale, i) => {
    const room = [scale.chart.width - left, scale.chart.height - bottom].map((size) => Math.max(size - 2 * padding, 1));
    const unitsPerPixel = Math.max(...ranges.map(({ span }, j) => span / room[j])) || 0.01;
    const { middle } = ranges[i];
    const span = equal ? room[i] * unitsPerPixel : ranges[i].span || Math.abs(middle) || 1;
    Object.assign(scale, { min: middle - span / 2, max: middle + span / 2 });
  };
  const axis = (label, i) => ({
    ...linearAxis(label),
    display: !bare,
    afterDataLimits: (scale) => limit(scale, i),
    // Building ticks widens the axis to round numbers.
    afterBuildTicks: (scale) => {
      limit(scale, i);
      scale.ticks = scale.ticks.filter(({ value }) => value >= scale.min && value <= scale.max);
    },
    afterFit: (scale) => Object.assign(scale, i === 0 ? { height: bottom } : { width: left }, noPadding),
  });
  return { layout: { padding, autoPadding: false }, scales: { x: axis(xLabel, 0), y: axis(yLabel, 1) } };
}
