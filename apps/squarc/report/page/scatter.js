// A plot of candidates. Chart.js draws only the axes: its element for each point makes 24,000 of them slow.

class Scatter {
  // Each is {substrate, index, colour, radius, alpha, faded, outlined}; later ones lie on top.
  marks = [];

  // `sides` holds, for x and y, a list of dimensions {name, of(mark), axis?} and gets a menu where it has several.
  // `pair` holds the indices of the two to start with.
  constructor(section, description, { sides, pair = [0, 0], plugins = [] }) {
    this.sides = sides;
    this.menus = ["Horizontal axis", "Vertical axis"].map((ariaLabel, side) => {
      const options = sides[side].map(({ name }) => element("option", {}, name));
      const select = element("select", { ariaLabel }, ...options);
      return Object.assign(select, { selectedIndex: pair[side], onchange: () => this.show(this.marks) });
    });
    const [x, y] = sides.map((list, side) => (list.length > 1 ? this.menus[side] : element("b", {}, list[0].name)));
    this.canvas = addFigure(section, description, y, "against", x);
    this.canvas.closest("figure").classList.add("scatter");
    this.ring = element("span", { className: "ring", hidden: true });
    this.canvas.after(this.ring);
    this.chart = new Chart(this.canvas, {
      type: "scatter",
      options: { events: [], scales: { x: linearAxis(""), y: linearAxis("") } },
      plugins: [{ id: "marks", afterDatasetsDraw: (chart) => this.draw(chart) }, ...plugins],
    });
    // As for any other chart, Chart.getChart(canvas) leads to what is plotted.
    this.chart.scatter = this;
  }

  show(marks) {
    this.marks = marks;
    [this.x, this.y] = this.menus.map((menu, side) => this.sides[side][menu.selectedIndex]);
    const axisOf = ({ name, of, axis }) => {
      if (axis) return axis;
      const [suggestedMin, most] = extent([0, ...marks.map(of)]);
      return { ...linearAxis(name), suggestedMin, suggestedMax: most || (suggestedMin < 0 ? 0 : 1) };
    };
    this.chart.options.scales = { x: axisOf(this.x), y: axisOf(this.y) };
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
    this.ring.hidden = false;
    const [x, y] = this.pixelOf(mark);
    styled(this.ring, { left: `${x}px`, top: `${y}px` });
  }
}
