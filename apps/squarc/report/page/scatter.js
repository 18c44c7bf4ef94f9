// A plot of candidates. Chart.js draws only the axes: its element for each point makes 24,000 of them slow.

class Scatter {
  // Each is {substrate, index, colour, radius, alpha, faded, outlined}; later ones lie on top.
  marks = [];

  // `dimensions` are {name, of(mark)}; `pair` holds the indices of the two to start with.
  constructor(dimensions, pair) {
    const menu = (ariaLabel, selectedIndex) => {
      const select = element("select", { ariaLabel }, ...dimensions.map(({ name }) => element("option", {}, name)));
      return Object.assign(select, { selectedIndex, onchange: () => this.show(this.marks) });
    };
    this.dimensions = dimensions;
    this.menus = [menu("Horizontal axis", pair[0]), menu("Vertical axis", pair[1])];
    this.canvas = addFigure("#space", "Candidates in the behaviour space", this.menus[1], "against", this.menus[0]);
    this.ring = element("span", { className: "ring", hidden: true });
    this.canvas.after(this.ring);
    this.chart = new Chart(this.canvas, {
      type: "scatter",
      options: { events: [], scales: { x: linearAxis(""), y: linearAxis("") } },
      plugins: [{ id: "marks", afterDatasetsDraw: (chart) => this.draw(chart) }],
    });
    // As for any other chart, Chart.getChart(canvas) leads to what is plotted.
    this.chart.scatter = this;
  }

  show(marks) {
    this.marks = marks;
    [this.x, this.y] = this.menus.map((menu) => this.dimensions[menu.selectedIndex]);
    for (const side of ["x", "y"]) {
      const values = marks.map(this[side].of);
      const axis = this.chart.options.scales[side];
      axis.title.text = this[side].name;
      axis.suggestedMin = values.reduce((a, b) => Math.min(a, b), 0);
      axis.suggestedMax = values.reduce((a, b) => Math.max(a, b), 0) || (axis.suggestedMin < 0 ? 0 : 1);
    }
    this.chart.update();
  }

  pixelOf(mark) {
    const { x, y } = this.chart.scales;
    return [x.getPixelForValue(this.x.of(mark)), y.getPixelForValue(this.y.of(mark))];
  }

  draw({ ctx: context, currentDevicePixelRatio: ratio }) {
    context.save();
    context.strokeStyle = "white";
    context.lineWidth = 0.6;
    for (const mark of this.marks) {
      const [x, y] = this.pixelOf(mark);
      context.setTransform(ratio * mark.radius, 0, 0, ratio * mark.radius, ratio * x, ratio * y);
      context.globalAlpha = mark.alpha;
      context.fillStyle = mark.colour;
      if (mark.outlined) context.stroke(mark.substrate.shape);
      context.fill(mark.substrate.shape);
    }
    context.restore();
  }

  // The marks nearest to a pixel, if it is close to any, from the bottom up: ranks are whole, so many coincide.
  marksAt(left, top) {
    let least = 12 ** 2;
    let nearest = [];
    for (const mark of this.marks) {
      if (mark.faded) continue;
      const [x, y] = this.pixelOf(mark);
      const distance = (x - left) ** 2 + (y - top) ** 2;
      if (distance < least) [least, nearest] = [distance, []];
      if (distance === least) nearest.push(mark);
    }
    return nearest;
  }

  // The ring is an element, so that moving it redraws no marks.
  encircle(mark) {
    this.ring.hidden = !mark;
    if (!mark) return;
    const [x, y] = this.pixelOf(mark);
    styled(this.ring, { left: `${x}px`, top: `${y}px` });
  }
}
