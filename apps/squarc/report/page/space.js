// The behaviour space, by pairs of axes.

// Returns a function that follows the switches.
function showSpace(axes, values, substrates) {
  const dimensions = [
    ...values.map((name, column) => ({ name, of: ({ substrate, index }) => substrate.points.values[column][index] })),
    { name: "evaluation", of: ({ substrate, index }) => substrate.points.evaluation[index] },
  ];
  const columns = axes.map((axis) => values.indexOf(axis));
  const pairs = columns.length === 1 ? [[values.length, columns[0]]] : firstPairs(columns);
  const plots = pairs.map((pair) => new Scatter(dimensions, pair));
  const candidates = interleave(substrates);
  let byGene = null;

  function redraw() {
    const marks = marksOf(candidates.filter(({ substrate }) => substrate.shown), byGene);
    for (const plot of plots) plot.show(marks);
  }

  offerGenes(substrates, (chosen) => {
    byGene = chosen;
    chosen?.substrate.switchOn();
    redraw();
  });
  followPointer(plots, values);
  noteSamples(substrates);
  redraw();
  return redraw;
}

// Neighbours come first, so that six plots show as many axes as they can. The menus reach the other pairs.
function firstPairs(columns) {
  const pairs = [];
  for (let gap = 1; gap < columns.length; gap++) {
    for (let i = 0; i + gap < columns.length; i++) pairs.push([columns[i], columns[i + gap]]);
  }
  return pairs.slice(0, 6);
}

// Drawn one after another, the last substrate would bury the others.
function interleave(substrates) {
  return substrates
    .flatMap((substrate) => {
      const { length } = substrate.points.run;
      return Array.from({ length }, (_, index) => ({ substrate, index, depth: (index + 1) / length }));
    })
    .sort((a, b) => a.depth - b.depth);
}

function marksOf(candidates, byGene) {
  const crowded = candidates.length > 3000;
  const layers = { faded: [], usual: [], rare: [] };
  for (const { substrate, index } of candidates) {
    const faded = byGene !== null && byGene.substrate !== substrate;
    // A substrate with a handful of records would be lost among thousands.
    const rare = substrate.measured <= 10;
    layers[faded ? "faded" : rare ? "rare" : "usual"].push({
      substrate,
      index,
      faded,
      outlined: rare,
      colour: faded ? "#dde1e6" : (byGene?.colourOf(index) ?? substrate.colour),
      radius: rare ? 5.5 : crowded ? 1.6 : 2.8,
      alpha: rare || byGene ? 1 : 0.7,
    });
  }
  return Object.values(layers).flat();
}

function noteSamples(substrates) {
  const sampled = substrates.filter(({ points, measured }) => points.run.length < measured);
  if (sampled.length === 0) return;
  const total = (countOf) => number(substrates.reduce((sum, substrate) => sum + countOf(substrate), 0));
  find("#sampled").append(
    `The plots show an even sample, ${total(({ points }) => points.run.length)} of the ` +
      `${total(({ measured }) => measured)} measured candidates; coverage counts them all.`,
  );
}
