// Candidates {substrate, index of a point} as marks of a scatter plot.

const fadedColour = "#dde1e6";

const isShown = ({ substrate }) => substrate.shown;

// Drawn one after another, the last substrate would bury the others.
function interleave(substrates) {
  return substrates
    .flatMap((substrate) => {
      const { length } = substrate.points.run;
      return Array.from({ length }, (_, index) => ({ substrate, index, depth: (index + 1) / length }));
    })
    .sort((a, b) => a.depth - b.depth);
}

// `colourOf` may give a candidate a colour of its own, or null to fade it.
function marksOf(candidates, colourOf = null) {
  const crowded = candidates.length > 3000;
  const layers = { faded: [], usual: [], rare: [] };
  for (const { substrate, index } of candidates) {
    const colour = colourOf ? colourOf({ substrate, index }) : substrate.colour;
    const faded = colour === null;
    // A substrate with a handful of records would be lost among thousands.
    const rare = substrate.measured <= 10;
    layers[faded ? "faded" : rare ? "rare" : "usual"].push({
      substrate,
      index,
      faded,
      outlined: rare,
      colour: colour ?? fadedColour,
      radius: rare ? 5.5 : crowded ? 1.6 : 2.8,
      alpha: rare || colourOf ? 1 : 0.7,
    });
  }
  return Object.values(layers).flat();
}
