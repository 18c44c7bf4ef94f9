// Names the candidate under the pointer and rings it in every plot.

// `names` has the study's `values` and `tasks`.
function followPointer(plots, names) {
  const card = find("#candidate");

  function show(marks, event) {
    const mark = marks.at(-1);
    if (!mark) return hideCandidate();
    for (const plot of plots) plot.encircle(mark);
    card.hidden = false;
    card.replaceChildren(...describeCandidate(mark, names));
    if (marks.length > 1) card.append(small(`and ${number(marks.length - 1)} more at this spot`));
    const { clientWidth, clientHeight } = document.documentElement;
    const beside = (at, size, room) => `${at + 16 + size <= room ? at + 16 : Math.max(4, at - 16 - size)}px`;
    styled(card, {
      left: beside(event.clientX, card.offsetWidth, clientWidth),
      top: beside(event.clientY, card.offsetHeight, clientHeight),
    });
  }

  for (const plot of plots) {
    // A tap sends mouse events too, and unlike pointer events they do not end when the finger lifts.
    plot.canvas.onmousemove = (event) => show(plot.marksAt(event.offsetX, event.offsetY), event);
    plot.canvas.onmouseleave = hideCandidate;
  }
  for (const type of ["scroll", "resize"]) addEventListener(type, hideCandidate);
}

function hideCandidate() {
  for (const node of document.querySelectorAll("#candidate, .ring")) node.hidden = true;
}

function describeCandidate({ substrate, index }, { values, tasks }) {
  const { genes, points } = substrate;
  const errors = tasks.flatMap(({ name, position }) => [
    [`${name} test`, points.errors[position][index]],
    [`${name} predicted`, points.predicted[position][index]],
  ]);
  const lists = [
    values.map((value, column) => [value, number(points.values[column][index])]),
    errors.filter(([, error]) => error !== null).map(([term, error]) => [term, number(error)]),
    genes.map((gene, column) => [gene.name, geneText(gene, points.genes[column][index])]),
  ];
  return [
    ...nameTag(substrate),
    small(recordText(points.run[index], points.evaluation[index])),
    ...lists.filter((pairs) => pairs.length > 0).map((pairs) => element("dl", {}, ...definitions(pairs))),
  ];
}
