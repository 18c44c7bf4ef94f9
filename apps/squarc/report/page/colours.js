// Colours and shapes that stay distinct with colour blindness.

// Okabe and Ito's palette, without the yellow that vanishes on white.
const palette = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#333333"];

// Five shapes against seven colours tell 35 substrates apart. Each is a path around the origin, about 2 wide.
const shapes = [
  "M1 0A1 1 0 0 0-1 0A1 1 0 0 0 1 0Z",
  "M0-1.3L1.25 .95H-1.25Z",
  "M-.9-.9H.9V.9H-.9Z",
  "M0-1.3L1.2 0L0 1.3L-1.2 0Z",
  "M0 1.3L1.25-.95H-1.25Z",
].map((path) => new Path2D(path));

const dashes = [[], [7, 4], [2, 3], [9, 3, 2, 3]];

const viridis = [
  [68, 1, 84], [71, 45, 123], [59, 82, 139], [44, 114, 142], [33, 145, 140],
  [40, 174, 128], [94, 201, 98], [173, 220, 48], [253, 231, 37],
];

function lookOf(index) {
  return {
    colour: palette[index % palette.length],
    shape: shapes[index % shapes.length],
    dash: dashes[Math.floor(index / palette.length) % dashes.length],
  };
}

// The colour of a share from 0 to 1.
function ramp(share) {
  const place = Math.min(Math.max(share, 0), 1) * (viridis.length - 1);
  const low = Math.min(Math.floor(place), viridis.length - 2);
  return `rgb(${viridis[low].map((from, i) => Math.round(from + (viridis[low + 1][i] - from) * (place - low)))})`;
}

// A sample of a mark for a key, on its line if it has one.
function swatch({ colour, shape = shapes[0], dash }) {
  const canvas = element("canvas", { className: "swatch", width: dash ? 96 : 36, height: 36 });
  const context = canvas.getContext("2d");
  context.translate(canvas.width / 2, canvas.height / 2);
  context.scale(3, 3);
  context.fillStyle = context.strokeStyle = colour;
  if (dash) {
    context.lineWidth = 2;
    context.setLineDash(dash);
    context.stroke(new Path2D("M-16 0H16"));
  }
  context.scale(4.5, 4.5);
  context.fill(shape);
  return canvas;
}

const nameTag = ({ name, colour, shape }) => [swatch({ colour, shape }), element("strong", {}, name)];

// The key of the ramp up to the share `top`, between the texts for its ends.
function rampKey(from, to, top = 1) {
  const background = `linear-gradient(to right, ${viridis.map((_, i) => ramp((top * i) / (viridis.length - 1)))})`;
  const strip = styled(element("span", { className: "ramp" }), { background });
  return element("span", { className: "scale" }, `${from} `, strip, ` ${to}`);
}
