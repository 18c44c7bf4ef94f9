// Errors on a log scale. They span decades, a diverging readout gives a huge one, and an error rate can be 0.

// Round values from at or below `min` to at or above `max`, about six of them.
function logTicks(min, max) {
  const decades = Math.log10(max / min);
  const leads = decades > 2.5 ? [1] : decades > 1 ? [1, 2, 5] : [1, 1.5, 2, 3, 5, 7];
  const stride = Math.max(1, Math.ceil(decades / 6));
  const ticks = [];
  for (let power = Math.floor(Math.log10(min)) - stride; !(ticks.at(-1) >= max); power += stride) {
    ticks.push(...leads.map((lead) => Number(`${lead}e${power}`)));
  }
  return ticks.slice(ticks.findLastIndex((tick) => tick <= min), ticks.findIndex((tick) => tick >= max) + 1);
}

function logAxis(text, [min, max]) {
  const ticks = logTicks(min, max).filter((tick) => tick >= min && tick <= max);
  return tickedAxis(text, { type: "logarithmic", min, max, ticks: ticks.length > 1 ? ticks : [min, max] });
}

// A scale for errors, of which null ones are ignored. Those beyond its ends are placed on them, and the ends say so.
function errorScale(errors) {
  const known = Float64Array.from(errors.filter((error) => error !== null)).sort();
  const positive = known.filter((error) => error > 0);
  const quantile = (share) => positive[Math.floor(share * (positive.length - 1))] ?? 1;
  // At an NMSE of 1 a readout is useless, and how much worse it gets is of no interest. A measure that is mostly
  // above 1 is of another kind.
  const high = quantile(0.25) > 1.5 ? quantile(0.9) : Math.min(quantile(1), 1);
  const low = Math.min(Math.max(quantile(0), high / 1e6), high);
  // What is too small for the scale gets a tick to itself.
  const below = known.filter((error) => error < low);
  const ticks = logTicks(below.length > 0 || low === high ? low / 1.5 : low, high);
  const [min, max] = [ticks[0], ticks.at(-1)];
  const label = (tick) => {
    if (tick === min && below.length > 0) return below.at(-1) === 0 ? "0" : `≤ ${number(min)}`;
    return tick === max && known.at(-1) > max ? `≥ ${number(max)}` : number(tick);
  };
  const place = (error) => Math.min(Math.max(error, min), max);
  return {
    place,
    axis: (text) => tickedAxis(text, { type: "logarithmic", min, max, ticks, label }),
    colourOf: (error) => ramp(Math.log(place(error) / min) / Math.log(max / min)),
    key: () => [
      rampKey(label(min), label(max)),
      `log scale with ${twoDigits.format(Math.sqrt(min * max))} in the middle; darker is better`,
    ],
  };
}
