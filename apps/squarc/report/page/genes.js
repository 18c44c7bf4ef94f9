// Colouring the candidates of one substrate by one of its genes. Genes of two substrates may share a name and not a
// range or a meaning, so they never share a scale.

// Fills the menu. `onChange` gets {substrate, colourOf(index of a point)}, or null for colours by substrate.
function offerGenes(substrates, onChange) {
  const menu = find("#colour-by");
  const offered = [];
  for (const substrate of substrates) {
    const group = element("optgroup", { label: substrate.name });
    substrate.genes.forEach((gene, column) => {
      if (gene.type === "seed") return; // Neighbouring seeds have nothing in common.
      group.append(element("option", { value: offered.length }, gene.name));
      offered.push({ substrate, gene, values: substrate.points.genes[column] });
    });
    if (group.children.length > 0) menu.append(group);
  }
  find("#space .controls").hidden = offered.length === 0;

  menu.onchange = () => {
    find("#colour-key").replaceChildren();
    if (menu.value === "") return onChange(null);
    const { substrate, gene, values } = offered[menu.value];
    const { colourOf, key } = gene.type === "categorical" ? choiceScale(gene) : numericScale(gene);
    find("#colour-key").append(element("span", {}, "of ", element("strong", {}, substrate.name)), ...key);
    onChange({ substrate, colourOf: (index) => colourOf(values[index]) });
  };
}

function choiceScale({ choices }) {
  const colourOf = (index) => (choices.length <= palette.length ? palette[index] : ramp(index / (choices.length - 1)));
  const key = choices.map((choice, index) => element("span", {}, swatch({ colour: colourOf(index) }), choice));
  return { colourOf, key };
}

function numericScale({ type, min, max }) {
  const warp = type === "log" ? Math.log : (value) => value;
  const colourOf = (value) => ramp((warp(value) - warp(min)) / (warp(max) - warp(min) || 1));
  const background = `linear-gradient(to right, ${viridis.map((colour) => `rgb(${colour})`)})`;
  const strip = styled(element("span", { className: "ramp" }), { background });
  const scale = element("span", { className: "scale" }, `${number(min)} `, strip, ` ${number(max)}`);
  return { colourOf, key: type === "log" ? [scale, "log scale"] : [scale] };
}

function geneText({ type, choices }, value) {
  if (type === "categorical") return choices[value];
  return type === "seed" ? String(value) : number(value);
}
