// The key of the substrates, which also shows and hides them in every figure.

function showSwitches(substrates, redraw) {
  const boxes = substrates.map(() => element("input", { type: "checkbox", checked: true, onchange: apply }));
  const labels = substrates.map((substrate, i) => element("label", {}, boxes[i], swatch(substrate), substrate.name));

  function apply() {
    substrates.forEach((substrate, i) => (substrate.shown = boxes[i].checked));
    redraw();
  }

  // For a choice elsewhere that would show nothing with this substrate off.
  substrates.forEach((substrate, i) => (substrate.switchOn = () => boxes[i].checked || boxes[i].click()));

  function setAll(checked) {
    for (const box of boxes) box.checked = checked;
    apply();
  }

  if (substrates.length > 3) {
    find("#switches").append(
      element("button", { onclick: () => setAll(true) }, "All"),
      element("button", { onclick: () => setAll(false) }, "None"),
    );
  }
  find("#switches").append(...labels);
}
