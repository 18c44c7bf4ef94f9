// Names the candidate under the pointer and rings it in every plot.

function followPointer(plots, values) {
  const card = find("#candidate");

  function show(marks, event) {
    const mark = marks.at(-1);
    for (const plot of plots) plot.encircle(mark);
    card.hidden = !mark;
    if (!mark) return;
    card.replaceChildren(...describeCandidate(mark, values));
    if (marks.length > 1) card.append(element("small", {}, `and ${number(marks.length - 1)} more at this spot`));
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
    plot.canvas.onmouseleave = () => show([]);
  }
  for (const type of ["scroll", "resize"]) addEventListener(type, () => show([]));
}

function describeCandidate({ substrate: { name, colour, shape, genes, points }, index }, values) {
  const lists = [
    values.map((value, column) => [value, number(points.values[column][index])]),
    genes.map((gene, column) => [gene.name, geneText(gene, points.genes[column][index])]),
  ];
  return [
    swatch({ colour, shape }),
    element("strong", {}, name),
    element("small", {}, `run ${points.run[index]}, evaluation ${points.evaluation[index]}`),
    ...lists.filter((pairs) => pairs.length > 0).map((pairs) => element("dl", {}, ...definitions(pairs))),
  ];
}
