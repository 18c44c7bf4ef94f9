// The ranking, the ranges reached and the failures.

function showRanking({ axes, voxel_size: voxelSize, ranking }, substrates) {
  const entries = ranking.map((entry) => ({ ...entry, look: named(substrates, entry.substrate) }));
  const most = Math.max(1, ...entries.map((entry) => entry.coverage.max));
  find("#voxel").append(voxelSentence(axes, voxelSize));
  find("#ranking tbody").append(...entries.map((entry) => rankingRow(entry, most)));

  const measured = entries.filter((entry) => Object.keys(entry.ranges).length > 0);
  find("#ranges").hidden = measured.length === 0;
  find("#ranges .panels").append(...axes.map((axis) => rangePanel(axis, measured)));

  const failing = entries.filter((entry) => entry.failed > 0);
  find("#failures").hidden = failing.length === 0;
  find("#failures ul").append(...failing.map(failureItem));
}

function voxelSentence(axes, voxelSize) {
  const sizes = axes.map((axis) => number(voxelSize[axis]));
  if (new Set(sizes).size === 1) return `A voxel spans ${sizes[0]} in ${listed(axes)}.`;
  return `A voxel spans ${listed(axes.map((axis, i) => `${sizes[i]} in ${axis}`))}.`;
}

function bar(from, to, background) {
  return styled(element("span", { className: "bar" }), { left: percent(from), width: percent(to - from), background });
}

function rankingRow(entry, most) {
  const { coverage, look, evaluations, planned_evaluations: planned } = entry;
  const cell = (className, ...children) => element("td", { className }, ...children);
  // On a narrow screen the head of the table is hidden and each cell shows its title.
  const figure = (name, title, ...children) => element("td", { className: `number ${name}`, title }, ...children);
  const dots = coverage.runs.map((count, run) =>
    styled(element("span", { className: "dot", title: `run ${run}: ${number(count)}` }), {
      left: percent(count / most),
    }),
  );
  return element(
    "tr",
    {},
    cell("rank", number(entry.rank)),
    cell(
      "substrate",
      ...nameTag(look),
      small(`${entry.type}, ${counted(entry.channels, "channel")}`),
    ),
    figure("mean", "Coverage", tenths.format(coverage.mean)),
    cell("runs", element("div", { className: "track" }, bar(0, coverage.mean / most, look.colour), ...dots)),
    figure("spread", "Min – max", interval(coverage.min, coverage.max)),
    figure("pooled", "Runs pooled", number(coverage.all_runs)),
    figure(
      "evaluations",
      "Evaluations",
      evaluations < planned ? `${number(evaluations)} of ${number(planned)}` : number(evaluations),
      entry.failed > 0 ? element("small", { className: "failed" }, `${number(entry.failed)} failed`) : "",
    ),
  );
}

function rangePanel(axis, entries) {
  const low = Math.min(0, ...entries.map((entry) => entry.ranges[axis].min));
  const high = Math.max(...entries.map((entry) => entry.ranges[axis].max));
  const share = (value) => (value - low) / (high - low || 1);
  // Digits below a thousandth of the axis are clutter.
  const step = 10 ** Math.floor(Math.log10(high - low || 1) - 2);
  const rounded = (value) => (Number.isInteger(value) ? value : Math.round(value / step) * step || 0);
  const cells = entries.flatMap(({ substrate, look, ranges: { [axis]: { min, max } } }) => [
    element("span", { className: "name", title: substrate }, substrate),
    element("div", { className: "track" }, bar(share(min), share(max), look.colour)),
    element("span", { className: "number" }, interval(rounded(min), rounded(max))),
  ]);
  const caption = element("figcaption", {}, axis);
  return element("figure", { className: "card" }, caption, element("div", { className: "ranges" }, ...cells));
}

const reasons = (failures) => failures.map(({ reason, count }) => small(`${number(count)} × ${reason}`));

function failureItem({ substrate, failed, evaluations, failures }) {
  return element(
    "li",
    {},
    element("strong", {}, substrate),
    `: ${number(failed)} of ${counted(evaluations, "evaluation")} failed`,
    ...reasons(failures),
  );
}
