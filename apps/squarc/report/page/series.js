// Draws the series of a plugin's figure. Each mark is drawn by itself: a canvas is slow on one path that crosses
// itself thousands of times.

function drawSeries({ ctx: context, scales, chartArea }, allSeries) {
  const count = (mark) => allSeries.reduce((sum, series) => sum + (series.mark === mark ? series.x.length : 0), 0);
  // The distance between marks if they were spread evenly sets their size.
  const spacing = (marks) => Math.sqrt((chartArea.width * chartArea.height) / marks);
  const within = (value, min, max) => Math.min(Math.max(value, min), max);
  const radius = within(spacing(count("points")) / 3, 1.2, 3.5);
  const arrowWidth = within(spacing(count("arrows") / 2) / 12, 0.6, 2);

  for (const { mark, x, y, colour, colours, shape, cell } of allSeries) {
    const pixels = x.map((_, i) =>
      x[i] === null || y[i] === null ? null : [scales.x.getPixelForValue(x[i]), scales.y.getPixelForValue(y[i])],
    );
    const size = cell?.map((step, side) => {
      const scale = side === 0 ? scales.x : scales.y;
      return (step * (side === 0 ? scale.width : scale.height)) / (scale.max - scale.min);
    });
    context.save();
    Object.assign(context, { lineWidth: mark === "line" ? 1.5 : arrowWidth, fillStyle: colour, strokeStyle: colour });
    context.lineCap = mark === "line" ? "round" : "butt";
    pixels.forEach((pixel, i) => {
      if (pixel === null || (mark === "arrows" && i % 2 === 1)) return;
      if (colours.length > 0) context.fillStyle = context.strokeStyle = colours[i] ?? fadedColour;
      if (mark === "line") drawSegment(context, pixel, pixels[i + 1] ?? pixel);
      else if (mark === "arrows") drawArrow(context, pixel, pixels[i + 1] ?? pixel);
      else if (size) drawCell(context, pixel, size);
      else drawPoint(context, pixel, shape, radius);
    });
    context.restore();
  }
}

function drawSegment(context, from, to) {
  context.beginPath();
  context.moveTo(...from);
  context.lineTo(to[0] + 0.01, to[1]); // so that a point between two gaps shows
  context.stroke();
}

function drawArrow(context, from, [x, y]) {
  const length = Math.hypot(x - from[0], y - from[1]);
  if (length === 0) return;
  const head = Math.min(0.45 * length, 3 + 2.5 * context.lineWidth);
  const [dx, dy] = [(head * (x - from[0])) / length, (head * (y - from[1])) / length];
  drawSegment(context, from, [x - 0.9 * dx, y - 0.9 * dy]);
  context.beginPath();
  context.moveTo(x, y);
  for (const side of [-0.45, 0.45]) context.lineTo(x - dx + side * dy, y - dy - side * dx);
  context.fill();
}

// Half a pixel of overlap leaves no seams.
function drawCell(context, [x, y], [width, height]) {
  context.fillRect(x - width / 2 - 0.5, y - height / 2 - 0.5, width + 1, height + 1);
}

function drawPoint(context, [x, y], shape, radius) {
  const ratio = devicePixelRatio;
  context.setTransform(ratio * radius, 0, 0, ratio * radius, ratio * x, ratio * y);
  context.fill(shape);
}
